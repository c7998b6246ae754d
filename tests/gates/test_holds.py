"""Holds, as the two webhooks make, judge and end them."""

import json
from dataclasses import replace
from unittest.mock import patch

import jsonpatch
import pytest

from tests.gates.fleet import group_documents
from tests.gates.judging import config_of
from tests.gates.situations.model import OPTED_IN, RECORD, annotated, condition, merged, resource
from tests.support.workloads import running, workload
from upgradegate._gates.hold import HOLD_ANNOTATION
from upgradegate._gates.lookup import Reader
from upgradegate._gates.replica_sets import needed_change
from upgradegate._gates.state import assess
from upgradegate._server.admission.offline import ObjectsLookup, write_request
from upgradegate._server.admission.policy import Policy

GATE = """
apiVersion: upgradegate/v1
kind: Gate
name: widget
resources: [{group: example.com, version: v1, kind: Widget, plural: widgets}]
optIn: true
target: self.spec.version
states: [{state: RollingOut, when: status.version != current}]
hold:
  set: {spec.window: "'never'"}
  keepStatus: [observedGeneration]
  obstacle: "written.spec.?urgent.orValue(false) ? 'it is urgent' : ''"
  emergency: status.?trouble
---
"""
GROUP = {
    "gates": ["widget", "deployment", "statefulset", "flux-helmrelease"],
    "maxConcurrent": 1,
    "hold": True,
}
RELEASE = {"metadata": {"annotations": {HOLD_ANNOTATION: None}}}
DESIRED = "deployment.kubernetes.io/desired-replicas"
RECREATE = {"type": "Recreate"}
ROLLING = {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": "25%", "maxUnavailable": "25%"}}


def widget(name, version, installed):
    spec, status = {"version": version, "window": "nightly"}, {"version": installed}
    metadata = {"namespace": "default", "labels": OPTED_IN, "resourceVersion": "1"}
    return resource("example.com/v1", "Widget", name, spec, status, **metadata)


def version(name):
    return {"spec": {"version": name}}


IDLE, RIVAL = widget("web", "1", "1"), widget("rival", "2", "1")


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    return config_of(tmp_path_factory.mktemp("config"), GATE + group_documents({"all": GROUP}))


class Stored:
    """One object, written as the apiserver would write it. `others` are the rest of the cluster."""

    def __init__(self, config, source, *others):
        self.config, self.object, self.others = config, source, list(others)

    @property
    def policy(self):
        return Policy(self.config, ObjectsLookup([self.object, *self.others]))

    @property
    def hold(self):
        return self.object["metadata"].get("annotations", {}).get(HOLD_ANNOTATION)

    def mutated(self, sent, old, **request):
        verdict = self.policy.mutate(replace(write_request(sent, old), **request))
        return jsonpatch.apply_patch(sent, list(verdict.patch))

    def put(self, sent, calls=1):
        for _ in range(calls):
            sent = self.mutated(sent, self.object)
        verdict = self.policy.validate(write_request(sent, self.object))
        assert verdict.expression_errors == ()
        if verdict.allowed and sent != self.object:
            number = str(int(self.object["metadata"]["resourceVersion"]) + 1)
            self.object = merged(sent, {"metadata": {"resourceVersion": number}})
        return verdict

    def patch(self, *patches, calls=1):
        return self.put(merged(self.object, *patches), calls)


@pytest.fixture
def held(config):
    stored = Stored(config, IDLE, RIVAL)
    [stored.warning] = stored.patch(version("2")).warnings
    return stored


def test_the_target_is_stored_as_sent_and_the_writer_is_told(held):
    assert held.object["spec"] == {"version": "2", "window": "never"}
    assert json.loads(held.hold)["reason"] == "its turn in group all (1 at a time)"
    assert "2 is stored, and held until its turn in group all" in held.warning


@pytest.mark.parametrize("calls", [1, 2], ids=["once", "reinvoked"])
def test_a_release_puts_back_the_latest_value_of_a_field(config, calls):
    stored = Stored(config, IDLE)
    stored.patch(version("2"), calls=calls)
    stored.patch(version("3"), {"spec": {"window": "weekly"}}, calls=calls)
    assert stored.object["spec"] == {"version": "3", "window": "never"}

    assert stored.patch(RELEASE, calls=calls).allowed
    assert (stored.hold, stored.object["spec"]) == (None, {"version": "3", "window": "weekly"})


def test_a_release_out_of_turn_is_denied(held):
    assert "its places are held by Widget default/rival" in held.patch(RELEASE).message
    assert held.hold


@pytest.mark.parametrize("source", ["warning", "denial"])
def test_the_override_works_as_printed(held, source):
    message = held.warning if source == "warning" else held.patch(RELEASE).message

    assert held.patch(annotated(message.rpartition("=")[2])).allowed
    assert (held.hold, held.object["spec"]["window"]) == (None, "nightly")


def test_going_back_to_what_runs_ends_the_hold(held):
    held.patch(version("3"))
    held.patch(version("2"))
    assert held.hold

    assert held.patch(version("1")).allowed
    assert (held.hold, held.object["spec"]) == (None, IDLE["spec"])


def test_a_deployers_rewrite_changes_nothing(held):
    before = held.object

    assert held.patch({"spec": {"window": "nightly"}}).allowed
    assert held.patch({"metadata": {"annotations": None}, "spec": {"window": "nightly"}}).allowed
    assert held.object == before


def test_a_manifest_saved_during_a_hold_does_not_bring_it_back(held):
    saved, held.others = held.object, []
    held.patch(RELEASE)

    annotations = saved["metadata"]["annotations"]
    held.patch({"spec": saved["spec"], "metadata": {"annotations": annotations}})

    assert (held.hold, held.object["spec"]["window"]) == (None, "nightly")


def test_an_overlap_is_denied_even_with_a_forged_hold(config, held):
    rolling = Stored(config, widget("web", "5", "1"))
    forged = {"metadata": {"annotations": {HOLD_ANNOTATION: held.hold}}}
    unmutated = write_request(merged(rolling.object, version("6"), forged), rolling.object)

    assert "still rolling out" in rolling.patch(version("6"), forged).message
    assert not rolling.policy.validate(unmutated).allowed


def test_no_hold_is_lifted_behind_the_mutating_webhook(held):
    for change in (RELEASE, {"spec": {"window": "now"}}):
        verdict = held.policy.validate(write_request(merged(held.object, change), held.object))
        assert "has not applied the hold" in verdict.message


def test_the_validating_webhook_finds_the_state_of_a_held_write_once(config):
    stored = Stored(config, IDLE)
    sent = stored.mutated(merged(IDLE, version("2")), IDLE)

    with patch("upgradegate._gates.decision.assess", wraps=assess) as assessed:
        verdict = stored.policy.validate(write_request(sent, IDLE))

    assert (verdict.outcome, assessed.call_count) == ("held", 1)


def test_a_write_that_the_apiserver_will_repeat_is_not_denied(config):
    stored = Stored(config, IDLE)
    sent = stored.mutated(merged(IDLE, version("2")), IDLE)
    latest = merged(IDLE, {"metadata": {"resourceVersion": "2"}})

    assert stored.policy.validate(write_request(sent, latest)).allowed


def test_what_cannot_be_held_is_denied_with_the_reason(config):
    verdict = Stored(config, IDLE, RIVAL).patch(version("2"), {"spec": {"urgent": True}})

    assert "It cannot be held until then, because it is urgent" in verdict.message


def test_an_emergency_starts_out_of_turn(held):
    held.object = merged(held.object, {"status": {"trouble": "its licence has run out"}})

    [warning] = held.patch(RELEASE).warnings

    assert (held.hold, warning) == (None, "2 starts out of turn, because its licence has run out")


def test_the_status_does_not_show_the_target_as_seen(held):
    reported = merged(held.object, {"status": {"observedGeneration": 2, "load": 7}})

    kept = held.mutated(reported, held.object, subresource="status")

    assert kept["status"] == {"version": "1", "load": 7}


def at_rest(kind, **spec):
    counts = dict.fromkeys(("replicas", "updatedReplicas", "readyReplicas", "availableReplicas"), 2)
    metadata = {"uid": "web", "generation": 1, "resourceVersion": "1"}
    status = {"observedGeneration": 1, **counts}
    return merged(workload(kind, "1", replicas=2, **spec), {"metadata": metadata, "status": status})


def replica_set(release, replicas, **annotations):
    owner = {"kind": "Deployment", "name": "web", "uid": "web"}
    metadata = {"uid": release, "ownerReferences": [owner], "annotations": annotations or None}
    source = workload("ReplicaSet", release, replicas=replicas)
    return merged(source, {"metadata": {**metadata, "name": release, "labels": {"app": "web"}}})


def held_workload(config, kind="Deployment", **spec):
    stored = Stored(config, at_rest(kind, **spec), RIVAL, replica_set("1", 2))
    assert stored.patch(running("2")).allowed and stored.hold
    return stored


@pytest.mark.parametrize(
    ("strategy", "release", "before", "sent", "wanted", "allowed"),
    [
        (ROLLING, "2", 0, 1, 2, 0),
        (ROLLING, "1", 2, 5, 5, 5),
        (ROLLING, "1", 2, 0, 0, 0),
        (RECREATE, "2", 0, 2, 2, 0),
        (RECREATE, "1", 2, 0, 2, 2),
        (RECREATE, "1", 2, 0, 0, 0),
        (RECREATE, "1", 2, 1, 1, 1),
    ],
)
def test_only_the_running_template_has_pods(
    config, strategy, release, before, sent, wanted, allowed
):
    stored = held_workload(config, strategy=strategy)
    stored.object = merged(stored.object, {"spec": {"replicas": wanted}})

    kept = stored.mutated(replica_set(release, sent), replica_set(release, before))

    assert kept["spec"]["replicas"] == allowed


def test_a_kept_replica_set_still_shows_the_controller_that_it_was_scaled(config):
    stored = held_workload(config, strategy=RECREATE)
    old, sent = replica_set("1", 3, **{DESIRED: "3"}), replica_set("1", 0, **{DESIRED: "2"})

    kept = stored.mutated(sent, old)

    assert (kept["spec"]["replicas"], kept["metadata"]["annotations"][DESIRED]) == (3, "3")


def test_a_late_write_starts_no_withdrawn_or_replaced_template(config):
    stored = held_workload(config, strategy=RECREATE)
    stored.others = []
    stored.patch(running("3"))
    assert stored.patch(RELEASE).allowed

    counts = [
        stored.mutated(replica_set(n, 2), replica_set(n, 0))["spec"]["replicas"] for n in "123"
    ]

    assert counts == [0, 0, 2]


def test_a_paused_recreate_deployment_has_its_running_set_marked(config):
    stored = held_workload(config, strategy=RECREATE, paused=True)
    gate = next(each for each in config.gates if each.name == "deployment")

    _, marked = needed_change(gate, stored.object, Reader(ObjectsLookup(stored.others), 60))

    assert marked == replica_set("1", 2, **{HOLD_ANNOTATION: "running"})
    assert not needed_change(gate, stored.object, Reader(ObjectsLookup([marked]), 60))


def test_a_deployment_that_is_paused_after_its_release_keeps_its_place(config):
    stored = held_workload(config, strategy=RECREATE)
    stored.others.remove(RIVAL)
    stored.patch(RELEASE)
    stored.patch({"spec": {"paused": True}, "status": {"updatedReplicas": 0}})
    behind = Stored(config, IDLE, stored.object, *stored.others)
    behind.patch(version("2"))

    assert "held by Deployment default/web (RollingOut)" in behind.patch(RELEASE).message


def test_a_suspended_helm_release_that_is_upgraded_and_resumed_waits_for_its_turn(config):
    def chart(number):
        return {"spec": {"chart": {"spec": {"chart": "web", "version": number}}}}

    history = [{"version": 1, "status": "deployed", "chartName": "web", "chartVersion": "1.0.0"}]
    history[0]["lastDeployed"] = "2026-03-14T09:00:00Z"
    conditions = [condition(f"{name}=True") for name in ("Ready", "Released")]
    status = {"observedGeneration": 1, "history": history, "conditions": conditions}
    metadata = {"namespace": "default", "labels": OPTED_IN, "resourceVersion": "1"}
    spec = chart("1.0.0")["spec"] | {"suspend": True}
    source = resource("helm.toolkit.fluxcd.io/v2", "HelmRelease", "web", spec, status, **metadata)
    stored = Stored(config, source, RIVAL)

    assert stored.patch(chart("2.0.0")).outcome == "held"
    assert stored.patch({"spec": {"suspend": None}}).allowed
    assert "held by Widget default/rival" in stored.patch(RELEASE).message
    stored.others = []
    assert stored.patch(RELEASE).allowed
    assert stored.object["spec"] == chart("2.0.0")["spec"]


@pytest.mark.parametrize("kind", ["Deployment", "StatefulSet"])
def test_a_withdrawn_upgrade_is_held_again_while_a_pod_is_starting(config, kind):
    stored = held_workload(config, kind)
    revision = merged(replica_set("2", 0), {"kind": "ControllerRevision", "revision": 2})
    stored.others.append({**revision, "data": running("2")})
    stored.patch(running("1"), {"metadata": {"generation": 3}, "status": {"readyReplicas": 1}})
    assert not stored.hold

    assert stored.patch(running("2")).allowed and stored.hold


def test_a_restart_that_a_pause_has_stopped_lets_no_upgrade_past_the_queue(config):
    stored = Stored(config, at_rest("Deployment"), RIVAL, replica_set("1", 2))
    marker = {"annotations": {"kubectl.kubernetes.io/restartedAt": "now"}}
    stored.patch({"spec": {"template": {"metadata": marker}}})
    stored.patch({"spec": {"paused": True}, "status": {"updatedReplicas": 0}})

    assert stored.patch(running("2")).allowed and stored.hold


def test_a_restart_waits_with_the_hold_and_says_so(config):
    stored = held_workload(config, strategy=ROLLING)
    marker = {"annotations": {"kubectl.kubernetes.io/restartedAt": "now"}}
    restart = {"spec": {"template": {"metadata": marker}}}
    request = write_request(merged(stored.object, restart), stored.object)

    [warning] = stored.policy.mutate(request).warnings

    assert stored.patch(restart).allowed
    assert stored.hold and "no pod restarts until its turn" in warning


def test_a_release_passes_an_injector_that_changes_every_write(config):
    def injected(value):
        return {"spec": {"template": {"metadata": {"annotations": {"agent": value}}}}}

    fields = {"f:spec": {"f:template": {"f:spec": {"f:containers": {}}}}}
    manager = {"manager": "helm", "apiVersion": "apps/v1", "fieldsV1": fields}
    first = merged(at_rest("Deployment"), injected("1"), {"metadata": {"managedFields": [manager]}})
    stored = Stored(config, first)
    stored.patch(running("2"), injected("2"))
    assert stored.hold

    assert stored.patch(RELEASE, injected("3"), calls=2).allowed
    assert not stored.hold and RECORD in stored.object["metadata"]["annotations"]


def waiting(message):
    return {"containerStatuses": [{"state": {"waiting": {"message": message}}}]}


@pytest.mark.parametrize("kind", ["Deployment", "StatefulSet"])
@pytest.mark.parametrize(
    ("status", "event", "starts"),
    [
        (waiting('configmap "settings-1" not found'), "", True),
        (waiting("couldn't find key port in Secret default/login"), "", True),
        ({}, 'MountVolume.SetUp failed for volume "a" : secret "login-1" not found', True),
        ({}, "driver name disk.example.com not found in the list of registered CSI drivers", False),
        (waiting("back-off 10s restarting failed container"), "", False),
        ({"phase": "Running"}, 'secret "login-1" not found', False),
    ],
)
def test_only_a_pod_that_lacks_what_it_needs_is_an_emergency(config, kind, status, event, starts):
    stored = held_workload(config, kind)
    owner = {"uid": "1" if kind == "Deployment" else "web"}
    metadata = {"namespace": "default", "labels": {"app": "web"}, "ownerReferences": [owner]}
    pod = resource("v1", "Pod", "web-0", {}, {"phase": "Pending", **status}, **metadata)
    about = {"involvedObject": {"uid": pod["metadata"]["uid"]}, "reason": "FailedMount"}
    stored.others += [pod, {**pod, "kind": "Event", **about, "message": event}]
    stored.object = merged(stored.object, {"status": {"readyReplicas": 1, "availableReplicas": 1}})

    assert stored.patch(RELEASE).allowed is starts


def test_a_deployment_that_has_lost_its_replica_set_starts(config):
    stored = held_workload(config)
    stored.object = merged(stored.object, {"status": {"replicas": None, "availableReplicas": None}})
    assert not stored.patch(RELEASE).allowed

    stored.others = [RIVAL]
    assert "no ReplicaSet of its running template is left" in stored.patch(RELEASE).message


def test_a_hold_that_is_forged_where_no_group_holds_is_dropped_or_denied(tmp_path, held):
    stored = Stored(config_of(tmp_path, GATE), IDLE)
    forged = merged(IDLE, {"metadata": {"annotations": {HOLD_ANNOTATION: held.hold}}})

    assert not stored.policy.validate(write_request(forged, IDLE)).allowed
    assert stored.put(forged).allowed
    assert stored.hold is None


def test_held_members_of_both_sides_of_an_order_take_turns(tmp_path):
    later = {"gates": ["widget"], "after": [{"gate": "widget"}], "labels": {"tier": "api"}}
    config = config_of(tmp_path, GATE + group_documents({"later": later | {"hold": True}}))
    tier = {"metadata": {"labels": {"tier": "api"}}}
    first, second = (Stored(config, merged(widget(name, "1", "1"), tier)) for name in "ab")
    assert [each.patch(version("2")).outcome for each in (first, second)] == ["held", "held"]

    first.others = [second.object]
    assert first.patch(RELEASE).allowed
    second.others = [first.object]
    assert "default/a (RollingOut)" in second.patch(RELEASE).message
