"""Holds, against kubectl and the real controllers. No kubelet runs, so tests report on pods."""

import json
import subprocess
import sys

import pytest

from tests.gates.fleet import group_documents
from tests.gates.situations.model import condition, merged
from tests.support.gated import must, patch, path_of
from tests.support.injector import Injector
from tests.support.waiting import eventually
from tests.support.webhook import Webhook, register
from tests.support.workloads import running, workload
from upgradegate._gates.hold import HOLD_ANNOTATION
from upgradegate._server.tls.folder import LOOPBACK_HOSTS, write_local_certificate

PODS = "/api/v1/namespaces/default/pods"
GROUPS = {"all": {"gates": ["deployment", "statefulset"], "maxConcurrent": 1, "hold": True}}
WAYS = {
    "rolling": ("Deployment", {"progressDeadlineSeconds": 900}),
    "recreate": ("Deployment", {"strategy": {"type": "Recreate"}}),
    "stateful": ("StatefulSet", {"podManagementPolicy": "Parallel"}),
}


class App:
    """Two ready pods of version 1."""

    def __init__(self, plane, name, kind, settings):
        self.plane, self.name = plane, name
        self.source = workload(kind, "1", name, replicas=2, **settings)
        self.send("1", "apply", "--server-side")
        self.come_to(["1", "1"])

    def send(self, version, *command):
        manifest = json.dumps(merged(self.source, running(version, self.name)))
        return self.plane.kubectl(*command, "-f", "-", stdin=manifest).stderr

    def kubectl(self, *command, flags=()):
        return self.plane.kubectl(*command, f"{self.source['kind']}/{self.name}", *flags)

    def stored(self):
        return must(self.plane.request("GET", path_of(self.source)))

    def is_held(self):
        return HOLD_ANNOTATION in self.stored()["metadata"].get("annotations", {})

    def pods(self):
        return must(self.plane.request("GET", f"{PODS}?labelSelector=app%3D{self.name}"))["items"]

    def come_to(self, versions):
        def has_come():
            ready = {"phase": "Running", "conditions": [condition("Ready=True", generation=None)]}
            pods = self.pods()
            for pod in pods:
                path = f"{PODS}/{pod['metadata']['name']}/status"
                self.plane.request("PATCH", path, {"status": ready})
            images = [pod["spec"]["containers"][0]["image"].rpartition(":")[2] for pod in pods]
            available = self.stored()["status"].get("availableReplicas", 0)
            return images == versions and available == len(versions)

        eventually(has_come, interval=0.2)


@pytest.fixture(scope="module")
def plane(control_plane, tmp_path_factory):
    """The group's only place is taken by a rollout that never ends."""
    plane, folder = control_plane, tmp_path_factory.mktemp("webhook")
    plane.kubectl("create", "serviceaccount", "default")
    plane.start_controller_manager("deployment", "replicaset", "statefulset")
    (folder / "groups.yaml").write_text(group_documents(GROUPS))
    config = {"lookupTimeoutSeconds": 25, "include": [str(folder / "groups.yaml")]}
    config["leases"] = {"namespace": "default"}
    with Webhook(folder, config=config, kubeconfig=plane.kubeconfig) as webhook:
        groups = f"--set-json=groups={json.dumps(GROUPS)}"
        register(plane, webhook, "--set=webhook.timeoutSeconds=30", groups)
        options = (f"--config={folder / 'config.json'}", f"--kubeconfig={plane.kubeconfig}")
        with subprocess.Popen([sys.executable, "-m", "upgradegate", "reconcile", *options]) as loop:
            try:
                slow = App(plane, "slow", "Deployment", {"progressDeadlineSeconds": 3600})
                must(patch(plane, slow.source, running("2", "slow")))
                eventually(lambda: len(slow.pods()) == 3)
                yield plane
            finally:
                loop.kill()


@pytest.fixture(params=WAYS)
def app(plane, request):
    app = App(plane, request.param, *WAYS[request.param])
    yield app
    plane.request("DELETE", path_of(app.source))


def test_a_hold_outlasts_rewrites_and_scaling_and_its_ways_out_work(app):
    def settings():
        return {key: part for key, part in app.stored()["spec"].items() if key != "template"}

    before, pods = settings(), {pod["metadata"]["uid"] for pod in app.pods()}
    assert "is stored, and held" in app.send("2", "apply", "--server-side")
    app.kubectl("rollout", "undo", flags=["--to-revision=1"])
    assert (app.is_held(), settings()) == (False, before)
    eventually(lambda: "Waiting" not in app.kubectl("rollout", "status").stdout)

    warning = app.send("3", "apply", "--server-side", "--force-conflicts")
    held = app.stored()["spec"]
    for command in (["apply", "--server-side"], ["apply"], ["replace"]):
        app.send("3", *command)
        assert (app.is_held(), app.stored()["spec"]) == (True, held)
    assert "no pod restarts until its turn" in app.kubectl("rollout", "restart").stderr
    assert "Waiting" in app.kubectl("rollout", "status", flags=["--watch=false"]).stdout
    assert {pod["metadata"]["uid"] for pod in app.pods()} == pods

    for count in (3, 0, 2):
        app.kubectl("scale", flags=[f"--replicas={count}"])
        app.come_to(["1"] * count)

    app.kubectl("annotate", flags=[warning.split()[-1]])
    assert (app.is_held(), settings()) == (False, before)
    app.come_to(["3", "3"])


@pytest.mark.parametrize("name", ["a-injector", "z-injector"], ids=["before", "after"])
def test_an_injector_that_changes_every_write_neither_ends_nor_prolongs_a_hold(
    plane, tmp_path, name
):
    write_local_certificate(tmp_path, LOOPBACK_HOSTS)
    release = {"metadata": {"annotations": {HOLD_ANNOTATION: None}}}
    with Injector(plane, tmp_path) as injector:
        injector.register(name, is_counting=True)
        app = App(plane, name, *WAYS["rolling"])
        app.send("2", "apply", "--server-side")
        app.kubectl("label", flags=["team=shop"])
        assert app.is_held()

        assert "its places are held by" in patch(plane, app.source, release).message
        app.send("1", "apply", "--server-side")
        assert (app.is_held(), app.stored()["spec"]["progressDeadlineSeconds"]) == (False, 900)
    plane.request("DELETE", path_of(app.source))
