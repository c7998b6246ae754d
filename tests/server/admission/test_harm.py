"""Whether helm-controller would answer a refusal by uninstalling."""

import pytest

from tests.gates.situations.model import SINCE
from tests.server.reconcile.states import release
from upgradegate._gates.lookup import LookupFailed, Reader
from upgradegate._server.admission.harm import harm_of_refusing

RETRIES = {"remediation": {"retries": 3}}
UNINSTALLS = {"remediation": {"retries": 3, "strategy": "uninstall"}}
KEEPS_TRYING = {"strategy": {"name": "RetryOnFailure"}}


class Holding:
    def __init__(self, stored):
        self.stored = stored

    def find(self, query, timeout):
        if self.stored is None:
            raise LookupFailed("the API did not answer in time")
        return [self.stored]


def harm(stored, manager="helm-controller"):
    labels = {"helm.toolkit.fluxcd.io/name": "app", "helm.toolkit.fluxcd.io/namespace": "default"}
    old = {"metadata": {"labels": labels}}
    new = {"metadata": {"labels": labels, "managedFields": [{"manager": manager, "time": SINCE}]}}
    return harm_of_refusing(old, new, Reader(Holding(stored), 60))


@pytest.mark.parametrize(
    ("state", "spec", "uninstalls"),
    [
        ("first upgrade", {}, False),
        ("first upgrade", {"upgrade": UNINSTALLS}, True),
        ("first upgrade", {"upgrade": {**UNINSTALLS, **KEEPS_TRYING}}, False),
        ("first upgrade", {"upgrade": RETRIES}, False),
        ("first upgrade", {"install": RETRIES}, False),
        ("installing", {"install": RETRIES}, True),
        ("installing", {"install": {"remediation": {"remediateLastFailure": True}}}, True),
        ("installing", {"install": {**RETRIES, **KEEPS_TRYING}}, False),
        ("installing", {"upgrade": UNINSTALLS}, False),
        # Where the status does not say what is running, either action counts.
        ("released", {"install": RETRIES}, True),
        ("released", {"upgrade": UNINSTALLS}, True),
    ],
)
def test_the_running_action_decides(state, spec, uninstalls):
    assert bool(harm({**release(state), "spec": spec})) is uninstalls


def test_a_release_that_cannot_be_read_may_uninstall():
    assert "unreadable" in harm(None)
    assert harm(None, "kubectl") == ""


def test_a_release_of_the_same_name_in_another_namespace_adopts():
    def owned_from(namespace):
        names = {"meta.helm.sh/release-name": "app", "meta.helm.sh/release-namespace": namespace}
        return {"metadata": {"annotations": names}}

    assert "adopting" in harm_of_refusing(owned_from("a"), owned_from("b"), None)
    assert harm_of_refusing(owned_from("a"), owned_from("a"), None) == ""
