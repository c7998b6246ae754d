import sys
from dataclasses import replace
from functools import reduce

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from tests.gates.built_in_cases import built_in_writes
from tests.gates.judging import default_config, settings, update
from tests.gates.situations import olm
from tests.gates.situations.model import annotated, merged
from tests.gates.situations.openshift import UPGRADING, WORKING, cluster_version, update_to
from tests.support.fuzzing import fuzz_cases
from tests.support.paths import ROOT
from upgradegate._gates.lookup import LookupFailed
from upgradegate._server.admission.offline import ObjectsLookup, write_request
from upgradegate._server.admission.policy import Policy
from upgradegate._server.admission.review import parse_review, render_review

ROLLING = cluster_version("4.20.1", UPGRADING, WORKING)
UPGRADE = update_to("4.21.0")
EXTENSION = olm.extension("True/Succeeded")


class Recording:
    """A lookup that finds nothing, or raises."""

    def __init__(self, error=None):
        self.error = error
        self.calls = []

    def find(self, query, timeout):
        self.calls.append((query, timeout))
        if self.error:
            raise self.error
        return []


@pytest.mark.parametrize("page", ["README.md", "docs/rules.md"])
def test_the_example_gets_the_denial_in_the_docs(page):
    request = parse_review((ROOT / "examples/reviews/overlapping-upgrade.json").read_bytes())

    verdict = Policy(default_config(), None).validate(request)

    assert (verdict.allowed, verdict.code, verdict.warnings) == (False, 403, ())
    assert f"```text {verdict.message} ```" in " ".join((ROOT / page).read_text().split())


@pytest.mark.parametrize(
    ("action", "outcome", "warns"),
    [("Warn", "warned", True), ("Audit", "audited", False), ("Disabled", "allowed", False)],
)
def test_an_action_other_than_deny_admits(tmp_path, action, outcome, warns):
    config = settings(tmp_path, f"gates: {{clusterversion: {{action: {action}}}}}")

    verdict = update(ROLLING, UPGRADE, config=config)

    assert (verdict.allowed, verdict.outcome, bool(verdict.warnings)) == (True, outcome, warns)
    assert ("would-deny" in verdict.audit) == (action != "Disabled")


@pytest.mark.parametrize(
    "fields", [{"subresource": "status"}, {"operation": "DELETE"}, {"group": "other.io"}]
)
def test_other_requests_are_admitted(fields):
    request = replace(write_request(merged(ROLLING, UPGRADE), ROLLING), **fields)

    assert Policy(default_config(), None).validate(request).outcome == "allowed"


def test_every_rule_that_refuses_is_heard():
    verdict = update(ROLLING, update_to("4.21.0", mode=""))

    assert 'Unsupported value: ""' in verdict.message
    assert "still rolling out" in verdict.message


def test_a_failed_lookup_denies_with_its_cause_and_is_not_repeated():
    lookup = Recording(LookupFailed("forbidden by RBAC"))

    verdict = update(EXTENSION, olm.pin("2.2.0"), lookup=lookup)

    assert (verdict.allowed, verdict.code, verdict.audit["state"]) == (False, 403, "Unknown")
    assert "forbidden by RBAC" in verdict.message
    assert len(lookup.calls) == 1


@pytest.mark.parametrize("patches", [[olm.pin("2.0.0")], [olm.pin("2.2.0"), annotated("2.2.0")]])
def test_a_failed_lookup_does_not_stop_a_return_or_an_override(patches):
    verdict = update(EXTENSION, *patches, lookup=Recording(LookupFailed("the API is down")))

    assert verdict.allowed
    assert "the API is down" in verdict.warnings[0]


def test_the_lookups_of_a_request_share_one_deadline(tmp_path):
    lookup, config = Recording(), settings(tmp_path, "lookupTimeoutSeconds: 20")

    update(EXTENSION, olm.pin("2.2.0"), lookup=lookup, config=config)

    first, second, for_freezes = (timeout for _, timeout in lookup.calls)
    assert 20 > first > second > for_freezes


@pytest.mark.parametrize("name", ["a,b!=c", "a" * 64])
def test_a_name_that_is_no_label_value_never_reaches_a_selector(name):
    lookup = Recording()

    update(merged(EXTENSION, {"metadata": {"name": name}}), olm.pin("2.2.0"), lookup=lookup)

    assert [(query.plural, query.labels) for query, _ in lookup.calls] == [("freezes", {})]


def test_with_no_cluster_the_verdict_says_so():
    request = write_request(merged(EXTENSION, olm.pin("2.2.0")), EXTENSION)

    verdict = Policy(default_config(), None).validate(request)

    assert verdict.allowed
    assert "no cluster is configured" in verdict.warnings[0]


def test_a_crash_becomes_a_refusal():
    crash = ZeroDivisionError("private detail")

    verdict = update(EXTENSION, olm.pin("2.2.0"), lookup=Recording(crash))

    assert (verdict.allowed, verdict.code, verdict.crash) == (False, 500, crash)
    assert b'"uid":"abc"' in render_review("abc", verdict)
    assert "private detail" not in verdict.message


def test_a_crash_while_mutating_admits_the_write_unchanged():
    migrating = {"spec": {"collisionProtection": "None"}}
    request = write_request(merged(olm.revision("ClusterObjectSet", 1, "2.0.0"), migrating))

    verdict = Policy(default_config(), Recording(ZeroDivisionError())).mutate(request)

    assert (verdict.allowed, verdict.patch, type(verdict.crash)) == (True, (), ZeroDivisionError)


@pytest.mark.parametrize(
    "status",
    ["done", [], {"history": "x"}, {"history": [1]}, {"history": [{}]}, {"conditions": [None]}],
)
def test_an_oddly_shaped_status_is_denied_with_the_reason(status):
    stored = merged(cluster_version(None, UPGRADING), {"status": status})

    verdict = update(stored, UPGRADE)

    assert (verdict.outcome, verdict.audit["state"]) == ("denied", "Unknown")
    assert "the status does not have the expected shape" in verdict.message


def test_deep_nesting_is_denied_with_the_reason():
    nested = reduce(lambda inner, _: [inner], range(sys.getrecursionlimit()), [])

    verdict = update(ROLLING, update_to("4.21.0", image=nested, mode=nested))

    assert (verdict.outcome, verdict.crash) == ("denied", None)
    assert "nested too deeply" in verdict.message


def test_a_long_message_is_cut_to_one_line():
    stored = cluster_version("4.20.1", UPGRADING, ("Progressing=True", "a\nb " * 10_000))

    message = update(stored, UPGRADE).message

    assert len(message) < 600
    assert "\n" not in message


_ODD = st.sampled_from([None, True, -1, 1.5, "", "x", [], [None], [[]], [{}], {}, {"type": {}}])


def _damaged(draw, value):
    """The value, with one part of it replaced."""
    if not (value and isinstance(value, dict | list)) or draw(st.integers(0, 5)) == 5:
        return draw(_ODD)
    key = draw(st.sampled_from(list(value if isinstance(value, dict) else range(len(value)))))
    copy = value.copy()
    copy[key] = _damaged(draw, value[key])
    return copy


@pytest.mark.slow
@hypothesis_settings(max_examples=fuzz_cases(500))
@given(st.data())
def test_no_shape_of_object_crashes_a_rule(data):
    writes = built_in_writes()
    new, stored, related = writes[data.draw(st.integers(0, len(writes) - 1), label="write")]
    objects = [new, stored, *related]
    index = data.draw(st.integers(0, len(objects) - 1))
    part = data.draw(st.sampled_from(["metadata", "spec", "status"]))
    objects[index] = {**objects[index], part: _damaged(data.draw, objects[index].get(part))}
    new, old, *related = objects
    request = write_request(new, old if stored else None)

    verdict = Policy(default_config(), ObjectsLookup(related)).validate(request)

    assert verdict.crash is None
    assert verdict.allowed or verdict.message
