"""Overrides that nobody typed: leaving the gate, and an undo."""

import re
from dataclasses import replace

import jsonpatch
import pytest

from tests.gates.judging import config_of
from tests.gates.situations.model import OVERRIDE, annotated, merged
from upgradegate._server.admission.offline import ObjectsLookup, write_request
from upgradegate._server.admission.policy import Policy

CONFIG = """
apiVersion: upgradegate/v1
kind: Gate
name: widget
resources: [{group: example.com, version: v1, kind: Widget, plural: widgets}]
optIn: true
target: self.spec.template
targetName: self.spec.template.image
installed: "'v1'"
related: {copies: {}}
restoredOverride: |
  copies.filter(c, c.spec.template == requested)[?0].metadata.annotations['upgradegate/override-to']
states:
  - {state: Blocked, when: "status.phase == 'Blocked'"}
  - {state: Retrying, when: "status.phase == 'Retrying'"}
  - {state: RollingOut, when: "size(copies) > 0 && status.phase == 'RollingOut'"}
---
apiVersion: upgradegate/v1
kind: Config
namespaces: {lab: {action: Warn}}
"""
ROLLING = {
    "apiVersion": "example.com/v1",
    "kind": "Widget",
    "metadata": {"name": "web", "namespace": "shop", "labels": {"upgradegate/gate": "enabled"}},
    "spec": {"template": {"image": "v2"}},
    "status": {"phase": "RollingOut"},
}
LEAVE = {"metadata": {"labels": {"upgradegate/gate": None}}}


@pytest.fixture(scope="module")
def policy(tmp_path_factory):
    copy = merged(ROLLING, image("v3"), annotated("v3"))
    return Policy(config_of(tmp_path_factory.mktemp("config"), CONFIG), ObjectsLookup([copy]))


def write(stored, *patches):
    return replace(write_request(merged(stored, *patches), stored), plural="widgets")


def image(name):
    return {"spec": {"template": {"image": name}}}


def annotations_after(policy, request):
    patch = list(policy.mutate(request).patch)
    return jsonpatch.apply_patch(request.object, patch)["metadata"]["annotations"]


def offered(verdict):
    return re.search(rf"{OVERRIDE}=(\S+)$", verdict.message)[1]


@pytest.mark.parametrize(
    ("phase", "counts"),
    [
        ("Complete", False),
        ("Blocked", False),
        ("Retrying", True),
        ("RollingOut", True),
        (None, True),
    ],
)
@pytest.mark.parametrize("also", [{}, image("v1")], ids=["alone", "going back"])
def test_leaving_is_an_override_wherever_an_upgrade_is_denied(policy, phase, counts, also):
    request = write(merged(ROLLING, {"status": {"phase": phase}}), LEAVE, also)

    verdict, refusal = policy.validate(request), policy.validate_without_permission(request)

    assert verdict.outcome == ("overridden" if counts else "allowed")
    assert verdict.audit.get("override") == ("upgradegate/gate-" if counts else None)
    assert refusal.allowed is not counts
    assert "override" not in refusal.audit


def test_anothers_override_does_not_let_a_user_leave(policy):
    request = write(merged(ROLLING, annotated("v4")), LEAVE, image("v4"))

    assert "Keep the label" in policy.validate_without_permission(request).message


def test_no_permission_is_needed_where_nothing_is_denied(policy):
    stored = merged(ROLLING, {"metadata": {"namespace": "lab"}})

    for change in (LEAVE, annotated("v4")):
        assert policy.validate_without_permission(write(stored, change)).allowed


def test_a_restored_override_is_dropped_and_would_not_count(policy):
    undo = write(ROLLING, image("v3"), annotated("v3"))

    assert OVERRIDE not in annotations_after(policy, undo)
    value = offered(policy.validate(undo))
    assert value.startswith("sha256-")
    in_the_write = write(ROLLING, image("v3"), annotated(value))
    assert annotations_after(policy, in_the_write)[OVERRIDE] == value
    assert policy.validate(in_the_write).outcome == "overridden"


@pytest.mark.parametrize("restored", ["v3", "v0", None])
def test_an_override_set_before_an_undo_counts_whatever_the_undo_restores(policy, restored):
    undo = write(merged(ROLLING, annotated("v3")), image("v3"), annotated(restored))

    assert policy.validate(undo).outcome == "overridden"


def test_an_override_from_outside_the_gate_needs_the_permission_when_the_object_joins(policy):
    outside = merged(ROLLING, LEAVE, annotated("v4"))
    joining = write(outside, {"metadata": {"labels": {"upgradegate/gate": "enabled"}}})

    assert "Leave the annotation out" in policy.validate_without_permission(joining).message
