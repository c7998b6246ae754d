"""Workload gates, against the statuses that a real kube-controller-manager writes.

No kubelet runs, so the tests report pods as ready themselves. tests/e2e has real pods.
"""

import pytest

from tests.gates.situations.model import condition, merged
from tests.support.gated import (
    collection_of,
    creatable,
    must,
    patch,
    path_of,
    registered,
    try_patch,
)
from tests.support.waiting import eventually
from tests.support.workloads import running, workload

NODES = "/api/v1/nodes"
PODS = "/api/v1/namespaces/default/pods"
COUNTS = (
    *("replicas", "updatedReplicas", "availableReplicas"),
    *("currentNumberScheduled", "updatedNumberScheduled", "numberAvailable"),
)


@pytest.fixture(scope="module")
def plane(control_plane, tmp_path_factory):
    control_plane.kubectl("create", "serviceaccount", "default")
    for name in "abc":
        # The apiserver taints a new node as not ready.
        must(control_plane.request("POST", NODES, {"metadata": {"name": name}}))
        must(control_plane.request("PATCH", f"{NODES}/{name}", {"spec": {"taints": None}}))
    control_plane.start_controller_manager("deployment", "replicaset", "statefulset", "daemonset")
    with registered(control_plane, tmp_path_factory.mktemp("webhook")):
        yield control_plane


class Workload:
    """Three pods of 1.0.0, fully rolled out."""

    def __init__(self, plane, kind, name, **settings):
        self.plane, self.name = plane, name
        size = {} if kind == "DaemonSet" else {"replicas": 3}
        self.source = workload(kind, "1.0.0", name, **size, **settings)
        must(plane.request("POST", collection_of(self.source), creatable(self.source)))
        self.finish()

    def running(self, version):
        return running(version, self.name)

    def edit(self, change):
        reply = patch(self.plane, self.source, change)
        assert reply.ok, reply.message
        eventually(self.status)
        return reply

    def try_upgrade(self, version="3.0.0"):
        return try_patch(self.plane, self.source, self.running(version))

    def status(self):
        """The status, once it is about the current spec."""
        stored = must(self.plane.request("GET", path_of(self.source)))
        assert stored["status"].get("observedGeneration") == stored["metadata"]["generation"]
        return stored["status"]

    def pod_paths(self):
        pods = must(self.plane.request("GET", f"{PODS}?labelSelector=app%3D{self.name}"))["items"]
        return [f"{PODS}/{pod['metadata']['name']}" for pod in pods]

    def report_pods(self, ready, count=None):
        conditions = [condition(f"Ready={ready}", generation=None)]
        status = {"phase": "Running", "conditions": conditions}
        for path in self.pod_paths()[:count]:
            self.plane.request("PATCH", f"{path}/status", {"status": status})

    def replace_pods(self, version):
        """Until every pod is of this version, and none is ready."""
        self.edit(self.running(version))
        eventually(
            lambda: self.status().get("updatedReplicas") == self.status().get("replicas") == 3
        )

    def finish(self):
        def is_finished():
            self.report_pods(ready=True)
            status = self.status()
            counts = [status[key] for key in COUNTS if key in status]
            is_current = status.get("currentRevision") == status.get("updateRevision")
            return counts == [3, 3, 3] and is_current

        eventually(is_finished, interval=0.2)


RECREATE = {"type": "Recreate"}
KINDS = pytest.mark.parametrize("kind", ["Deployment", "StatefulSet", "DaemonSet"])
SCALABLE_KINDS = pytest.mark.parametrize("kind", ["Deployment", "StatefulSet"])


@KINDS
def test_an_upgrade_waits_for_the_one_before(plane, kind):
    app = Workload(plane, kind, f"waits-{kind.lower()}")

    assert app.edit(app.running("2.0.0")).warnings == []
    denial = app.try_upgrade().message
    assert "example.com/web:2.0.0 is still rolling out (since 20" in denial
    assert "go back to example.com/web:1.0.0" in denial

    app.finish()
    assert app.try_upgrade().ok


@KINDS
def test_a_restart_neither_ends_a_rollout_nor_spoils_the_way_back(plane, kind):
    app = Workload(plane, kind, f"undo-{kind.lower()}")
    app.edit(app.running("2.0.0"))

    plane.kubectl("rollout", "restart", kind, app.name)
    denial = app.try_upgrade().message
    undo = plane.kubectl("rollout", "undo", kind, app.name, "--to-revision=1")

    assert "go back to example.com/web:1.0.0" in denial
    assert "--to-revision=1" in denial
    assert "going back" in undo.stderr


@SCALABLE_KINDS
def test_an_unready_pod_and_scaling_are_no_rollout(plane, kind):
    app = Workload(plane, kind, f"scale-{kind.lower()}")

    app.report_pods(ready=False, count=1)
    eventually(lambda: app.status()["readyReplicas"] == 2)
    assert app.try_upgrade().ok

    app.finish()
    app.edit({"spec": {"replicas": 5}})
    eventually(lambda: app.status()["replicas"] > 3)
    assert app.try_upgrade().ok


@SCALABLE_KINDS
def test_an_upgrade_may_follow_at_once_on_an_edit_that_is_no_rollout(plane, kind):
    app = Workload(plane, kind, f"at-once-{kind.lower()}")

    for replicas in range(4, 8):
        must(patch(plane, app.source, {"spec": {"replicas": replicas}}))
        assert app.try_upgrade().message == ""


def test_a_daemon_set_is_rolling_out_until_its_last_node_is_ready(plane):
    app = Workload(plane, "DaemonSet", "last-node")
    app.edit(app.running("2.0.0"))

    for updated in (1, 2, 3):
        eventually(lambda count=updated: app.status().get("updatedNumberScheduled") == count)
        assert f"{updated} are updated" in app.try_upgrade().message
        app.report_pods(ready=True)

    app.finish()
    assert app.try_upgrade().ok


def test_a_deployment_past_its_deadline_can_be_replaced(plane):
    app = Workload(plane, "Deployment", "stuck")
    app.edit(merged(app.running("2.0.0"), {"spec": {"progressDeadlineSeconds": 1}}))

    # On a busy machine the deadline passes before the first pod is made, and then starts again.
    eventually(lambda: "timed out" in " ".join(app.try_upgrade().warnings))


def test_edits_to_a_paused_deployment_add_up(plane):
    app = Workload(plane, "Deployment", "paused")
    app.edit({"spec": {"paused": True}})
    app.edit(app.running("2.0.0"))
    app.edit(app.running("2.1.0"))

    app.edit({"spec": {"paused": False}})

    assert "example.com/web:2.1.0 is still rolling out" in app.try_upgrade().message


@pytest.mark.parametrize("strategy", ["Recreate", "RollingUpdate"])
def test_after_an_undo_the_failed_template_is_not_installed(plane, strategy):
    app = Workload(plane, "Deployment", f"undone-{strategy.lower()}", strategy={"type": strategy})
    app.edit(app.running("2.0.0"))
    eventually(lambda: app.status().get("updatedReplicas"))
    app.report_pods(ready=False)

    plane.kubectl("rollout", "undo", "deployment", app.name)
    eventually(app.status)

    denial = app.try_upgrade("2.0.0")
    assert denial.status == 403
    assert "go back to" not in denial.message


def test_a_rollback_that_sticks_can_be_undone(plane):
    app = Workload(plane, "Deployment", "redone")
    app.edit(app.running("2.0.0"))
    app.finish()
    app.edit(app.running("1.0.0"))

    assert "going back" in app.try_upgrade("2.0.0").warnings[0]


def test_a_pause_does_not_hide_a_rollout(plane):
    app = Workload(plane, "Deployment", "hidden", strategy=RECREATE)
    app.replace_pods("2.0.0")

    for paused in (True, False):
        app.edit({"spec": {"paused": paused}})
        assert "go back to example.com/web:1.0.0" in app.try_upgrade().message


def test_a_recreate_is_under_way_while_its_old_pods_terminate(plane):
    app = Workload(plane, "Deployment", "terminating", strategy=RECREATE)
    for path in app.pod_paths():
        must(plane.request("PATCH", path, {"metadata": {"finalizers": ["example.com/slow"]}}))
    app.edit(app.running("2.0.0"))
    eventually(lambda: "replicas" not in app.status())

    assert "go back to example.com/web:1.0.0" in app.try_upgrade().message


def test_a_rollout_with_no_deadline_is_seen(plane):
    endless = {"strategy": RECREATE, "progressDeadlineSeconds": 2**31 - 1}
    app = Workload(plane, "Deployment", "endless", **endless)
    app.replace_pods("2.0.0")
    assert app.try_upgrade().status == 403

    app.finish()
    assert app.try_upgrade().ok
