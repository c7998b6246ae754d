"""Reviews that cannot be believed. test_strangers.py has a real apiserver."""

from dataclasses import replace

import pytest

from tests.gates.judging import default_config, settings
from tests.gates.situations import olm
from tests.gates.situations.model import annotated, merged
from tests.gates.situations.openshift import UPGRADING, WORKING, cluster_version, update_to
from tests.support.revisions import extension, owned_by, revision
from upgradegate._gates.lookup import LookupFailed
from upgradegate._gates.waiting.claims import PrivateClaims
from upgradegate._server.admission.offline import ObjectsLookup, write_request
from upgradegate._server.admission.policy import Policy

ROLLING = cluster_version("4.20.1", UPGRADING, WORKING)
KIND = "ClusterObjectSet"
UNFINISHED = olm.revision(KIND, 2, "2.1.0", "Progressing=True/RollingOut")


class Permissive:
    def allows(self, *_):
        return True


class Down:
    def find(self, query, timeout):
        raise LookupFailed("the API is down")


class Counted(PrivateClaims):
    taken = 0

    def revise(self, *arguments):
        self.taken += 1
        return super().revise(*arguments)


def policy_for(*stored, config=None, lookup=None, claims=None):
    return Policy(config or default_config(), lookup or ObjectsLookup(stored), claims, Permissive())


def upgrade(stored, *patches):
    return write_request(merged(stored, update_to("4.21.0"), *patches), stored)


def test_a_review_is_judged_by_the_stored_object_and_not_by_its_own_account():
    told = {**ROLLING, "status": {}}

    verdict = policy_for(ROLLING).validate(upgrade(told))

    assert "4.20.1 is still rolling out" in verdict.message == verdict.event_message


def test_while_the_api_is_down_an_override_passes_but_leaves_no_event():
    policy = policy_for(lookup=Down())

    assert "still rolling out" in policy.validate(upgrade(ROLLING)).message
    overridden = policy.validate(upgrade(ROLLING, annotated("4.21.0")))
    assert (overridden.outcome, overridden.event_message) == ("overridden", None)


def test_a_client_certificate_spares_the_comparison(tmp_path):
    config = settings(tmp_path, "server: {clientCaFile: ca.crt}")

    assert "still rolling out" in policy_for(config=config).validate(upgrade(ROLLING)).event_message


@pytest.mark.parametrize("change", [annotated("any"), update_to("4.21.0", mode="")])
def test_the_refusal_of_a_create_leaves_no_event(change):
    request = replace(write_request(merged(ROLLING, change)), plural="clusterversions")

    verdict = policy_for().validate_without_permission(request)

    assert (verdict.allowed, verdict.event_message) == (False, None)


@pytest.mark.parametrize("knows_the_uid", [True, False])
def test_a_new_revision_is_trusted_only_with_its_owners_uid(knows_the_uid):
    new = revision(KIND, "demo", 3, "2.2.0")
    request = write_request(new if knows_the_uid else merged(new, owned_by("demo", "a-guess")))
    claims = Counted()

    denial = policy_for(extension("demo"), UNFINISHED).validate(request)
    assert policy_for(extension("demo"), claims=claims).validate(request).allowed

    assert not denial.allowed
    found = "2.1.0" in denial.message, bool(denial.event_message), bool(claims.taken)
    assert found == (knows_the_uid,) * 3
