"""The record, kept by the mutating webhook and read by the validating one."""

import json
import re

import jsonpatch
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.gates.judging import config_of
from tests.gates.situations.model import OVERRIDE, RECORD, SINCE, annotated, merged, resource
from upgradegate._server.admission.offline import ObjectsLookup, write_request
from upgradegate._server.admission.policy import Policy

GATE = """
apiVersion: upgradegate/v1
kind: Gate
name: widget
resources: [{group: example.com, version: v1, kind: Widget, plural: widgets}]
target: self.spec.template
targetName: self.spec.template.spec.containers[0].image
states:
  - {state: Blocked, when: "status.phase == 'Blocked'"}
  - {state: RollingOut, when: "status.phase == 'RollingOut'", since: record.since}
"""


def image(name, **fields):
    return {"spec": {"template": {"spec": {"containers": [{"image": name, **fields}]}}}}


def restart(time):
    annotations = {"kubectl.kubernetes.io/restartedAt": time}
    return {"spec": {"template": {"metadata": {"annotations": annotations}}}}


def phase(name):
    return {"status": {"phase": name}}


IDLE = merged(resource("example.com/v1", "Widget", "web", {}), image("v1"), phase("Complete"))


@pytest.fixture(scope="module")
def policy(tmp_path_factory):
    return Policy(config_of(tmp_path_factory.mktemp("config"), GATE), ObjectsLookup([]))


class Widget:
    """Stored as an apiserver would store it. Each change of its spec starts a rollout."""

    def __init__(self, policy):
        self.policy, self.stored = policy, IDLE

    def write(self, *patches):
        sent = merged(self.stored, *patches)
        patch = self.policy.mutate(write_request(sent, self.stored)).patch
        new = jsonpatch.apply_patch(sent, list(patch))
        verdict = self.policy.validate(write_request(new, self.stored))
        if verdict.allowed:
            self.store(new)
        return verdict

    def store(self, *patches):
        """As while the webhook is down."""
        new = merged(self.stored, *patches)
        is_started = new["spec"] != self.stored["spec"]
        self.stored = merged(new, phase("RollingOut")) if is_started else new

    def roll_out(self, name):
        assert self.write(image(name)).allowed
        self.store(phase("Complete"))


@pytest.fixture
def widget(policy):
    return Widget(policy)


def offered(verdict):
    return re.search(rf"{OVERRIDE}=(\S+)$", verdict.message)[1]


def test_only_the_last_complete_target_is_a_return(widget):
    widget.roll_out("v2")
    widget.write(image("broken"))
    widget.store(phase("Blocked"))
    widget.write(image("v3"))

    for other in (image("v1"), image("broken"), image("v2", args=["new"])):
        assert not widget.write(other).allowed
    assert "going back" in widget.write(image("v2")).message


def test_what_was_rolled_back_is_not_good(widget):
    widget.roll_out("v2")
    widget.write(image("v1"))

    assert not widget.write(image("v2")).allowed


def test_a_denial_says_since_when(widget):
    widget.write(image("v2"))
    since = json.loads(widget.stored["metadata"]["annotations"][RECORD])["widget"]["since"]
    widget.write(restart("1"))

    assert f"v2 is still rolling out (since {since})" in widget.write(image("v3")).message


def test_restarts_hold_up_no_upgrade_and_end_no_rollout(widget):
    for time in "12":
        assert widget.write(restart(time)).outcome == "allowed"
    assert widget.write(image("v2")).outcome == "allowed"
    assert widget.write(restart("3")).outcome == "allowed"

    assert not widget.write(image("v3")).allowed
    assert "going back" in widget.write(image("v1")).message


def test_a_restart_does_not_hold_up_the_fix_of_a_blocked_rollout(widget):
    widget.write(image("broken"))
    widget.store(phase("Blocked"))
    for time in "12":
        widget.write(restart(time))

    assert "broken is blocked" in widget.write(image("v3")).message
    assert not widget.write(image("v4")).allowed


def test_a_restart_that_is_blocked_shows_as_blocked(widget):
    widget.write(restart("1"))
    widget.store(phase("Blocked"))

    assert "blocked" in widget.write(image("v2")).message


@pytest.mark.parametrize("store", [Widget.write, Widget.store], ids=["seen", "in an outage"])
def test_any_change_of_target_uses_an_override_up(widget, store):
    widget.write(image("v2"))
    widget.write(annotated("v3"))
    store(widget, image("v1"))

    assert not widget.write(image("v3")).allowed


def test_a_denial_always_offers_an_override_that_works(widget):
    widget.write(image("v2"))
    for _ in range(4):
        wanted = image("not typeable")
        widget.write(annotated(offered(widget.write(wanted))))
        assert widget.write(wanted).outcome == "overridden"
        widget.write(image("v1"))


def test_an_override_that_is_removed_and_set_again_counts_again(widget):
    widget.write(image("v2"))
    widget.write(annotated("v3"), image("v3"))
    widget.write(image("v1"))
    widget.write(annotated(None))
    widget.write(annotated("v3"))

    assert widget.write(image("v3")).outcome == "overridden"


def test_a_record_from_another_object_or_target_says_nothing_of_this_one(widget):
    widget.write(restart("1"))
    recorded = widget.stored

    for change in ({"metadata": {"uid": "a-copy"}}, image("v2")):
        widget.stored = merged(recorded, change)
        assert not widget.write(image("v3")).allowed


def test_a_managed_field_is_the_writers_if_the_write_dates_no_manager(policy):
    def managed(*fields):
        owned = {"f:spec": {f"f:{name}": {} for name in fields}}
        entry = {"apiVersion": "example.com/v1", "time": SINCE, "fieldsV1": owned}
        return {"metadata": {"managedFields": [entry]}}

    stored = merged(IDLE, phase("RollingOut"), managed("template"))
    new = merged(stored, image("v2"), managed("template", "replicas"))

    assert not policy.validate(write_request(new, stored)).allowed


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | st.sampled_from(["", "a", "example.com/v1"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(
                [
                    "target",
                    "lastGood",
                    "since",
                    "f:template",
                    "f:spec",
                    "f:containers",
                    "k:{",
                    "k:{}",
                ]
            ),
            inner,
            max_size=3,
        )
    ),
    max_leaves=8,
)


@given(ANY_JSON, ANY_JSON, ANY_JSON)
def test_a_damaged_record_or_list_of_managers_crashes_nothing(policy, entry, before, after):
    def managed(fields, time):
        manager = {"apiVersion": "example.com/v1", "time": time, "fieldsV1": {"f:spec": fields}}
        return {"metadata": {"managedFields": [manager, entry]}}

    own = {"uid": IDLE["metadata"]["uid"], **entry} if isinstance(entry, dict) else entry
    record = {"metadata": {"annotations": {RECORD: json.dumps({"widget": own})}}}
    stored = merged(IDLE, phase("RollingOut"), record, managed(before, "1"))
    request = write_request(merged(stored, image("v2"), managed(after, "2")), stored)

    assert policy.validate(request).crash is None
    assert policy.mutate(request).crash is None
