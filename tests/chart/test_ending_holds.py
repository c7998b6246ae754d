"""Nothing stays held after an outage, a deleted group or an uninstall, with the chart's own pods.

No kubelet runs, so the rollout of `blocker` never ends, and no other member's turn comes.
"""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial

import pytest

from tests.support.commands import finish, new_namespace, run
from tests.support.gated import must, path_of
from tests.support.in_cluster import Pod, arguments_of
from tests.support.waiting import eventually
from tests.support.webhook import CHART
from tests.support.workloads import workload
from upgradegate._kube.objects import deep_copy

HOLD = "upgradegate/hold"
GROUP = {"gates": ["deployment", "statefulset"], "maxConcurrent": 1, "hold": True, "soak": "1s"}
VALUES = {"groups": {"apps": GROUP}, "webhook": {"timeoutSeconds": 30, "shutdownDelaySeconds": 0}}
NO_GROUP = {"webhook": VALUES["webhook"]}
MUTATING = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/upgradegate"


@pytest.fixture
def cluster(control_plane):
    for name in ("guard", "shop"):
        new_namespace(control_plane, name)
    control_plane.start_controller_manager(
        "deployment", "replicaset", "statefulset", "serviceaccount"
    )
    yield control_plane
    control_plane.reset()


def upgrade(cluster, values, *flags, check=True):
    command = ("upgrade", "--install", "upgradegate", CHART, "-n", "guard", "--values=-")
    result = cluster.helm(*command, "--reset-values", *flags, stdin=json.dumps(values), check=check)
    cluster.wait_for_webhook_configurations()
    return result


def pod(cluster, component, folder):
    return Pod(cluster, "guard", f"upgradegate-{component}", folder / component)


@contextmanager
def webhook_up(cluster, folder):
    with pod(cluster, "webhook", folder) as webhook:
        cluster.network.port = webhook.port
        try:
            eventually(lambda: all("caBundle" in each["clientConfig"] for each in entries(cluster)))
            cluster.wait_for_webhook_configurations()
            yield
        finally:
            cluster.network.port = None


def entries(cluster):
    return must(cluster.request("GET", MUTATING))["webhooks"]


class App:
    """A workload that a deployer applies on the server. It is complete at version 1."""

    def __init__(self, cluster, kind, name, **spec):
        self.cluster, self.kind, self.name, self.spec = cluster, kind, name, spec
        self.apply("1")
        if kind == "Deployment":
            finish(cluster, "shop", name)
        else:
            eventually(lambda: self.stored()["status"].get("observedGeneration"))
        self.first = self.stored()

    def source(self, version):
        source = workload(self.kind, version, self.name, **self.spec)
        return source | {"metadata": source["metadata"] | {"namespace": "shop"}}

    def apply(self, version):
        path = f"{path_of(self.source(version))}?fieldManager=deployer"
        applied = {"content_type": "application/apply-patch+yaml"}
        return self.cluster.request("PATCH", path, self.source(version), **applied)

    def stored(self):
        return must(self.cluster.request("GET", path_of(self.source("1"))))

    def is_held(self):
        return HOLD in self.stored()["metadata"].get("annotations", {})

    def hold(self):
        must(self.apply("2"))
        assert self.is_held()
        if self.kind == "Deployment":
            eventually(
                lambda: any(HOLD in e["metadata"]["annotations"] for e in self.replica_sets())
            )

    def replica_sets(self):
        path = f"/apis/apps/v1/namespaces/shop/replicasets?labelSelector=app%3D{self.name}"
        return must(self.cluster.request("GET", path))["items"]

    def assert_as_if_never_held(self):
        def owners(source):
            managed = source["metadata"]["managedFields"]
            return {e["manager"]: e["fieldsV1"] for e in managed if "subresource" not in e}

        stored = self.stored()
        assert not self.is_held()
        assert stored["spec"] | {"template": None} == self.first["spec"] | {"template": None}
        assert stored["spec"]["template"]["spec"]["containers"][0]["image"].endswith(":2")
        assert owners(stored) == owners(self.first)
        return True


def held_apps(cluster, folder):
    blocker = App(cluster, "Deployment", "blocker")
    apps = [
        App(cluster, "Deployment", "web", progressDeadlineSeconds=99),
        App(cluster, "Deployment", "single", strategy={"type": "Recreate"}),
        App(cluster, "StatefulSet", "data", replicas=0),
    ]
    upgrade(cluster, VALUES)
    with pod(cluster, "reconcile", folder) as reconcile, webhook_up(cluster, folder):
        must(blocker.apply("2"))
        eventually(lambda: not blocker.is_held())
        assert_holds_need_their_entries(cluster, apps[0])
        for each in apps:
            each.hold()
    assert reconcile.logs(level="error") == []
    return apps


def complaints(cluster):
    """What `doctor` says of holds and of RBAC."""
    lines = run(cluster.kubeconfig, "doctor", "--wait=0").output.splitlines()
    found = [line for line in lines if line.startswith(("problem", "warning"))]
    return [line for line in found if any(w in line for w in ("hold", "held", "roster", "RBAC"))]


def assert_holds_need_their_entries(cluster, late):
    """Take the entries of holds away from pods that hold, as before an upgrade has added them."""
    before = entries(cluster)
    kept = [each for each in deep_copy(before) if "hold" not in each["name"]]
    for each in kept:
        each["clientConfig"]["service"]["path"] = "/mutate"
    restore = partial(cluster.request, "PATCH", f"{MUTATING}?fieldManager=helm")
    must(restore({"webhooks": kept}))
    cluster.wait_for_webhook_configurations()
    assert "lets 1 roll out at a time" in late.apply("2").message
    text = "\n".join(complaints(cluster))
    assert "group apps holds nothing, as no entry of deployment asks for that" in text
    assert "gate statefulset lack the entries status.hold-statefulset.mutate.upgradegate" in text
    must(restore({"webhooks": before}))
    cluster.wait_for_webhook_configurations()


def test_release_needs_no_webhook_and_an_uninstall_leaves_nothing_held(cluster, tmp_path):
    web, single, data = held_apps(cluster, tmp_path)

    result = run(cluster.kubeconfig, "release", "deploy/web", "-n", "shop")
    assert (result.exit_code, result.output) == (0, "released Deployment shop/web\n")
    web.assert_as_if_never_held()
    eventually(lambda: [each["spec"]["replicas"] for each in web.replica_sets()] == [1, 1])
    assert single.is_held()
    assert run(cluster.kubeconfig, "release", "deploy/absent").exit_code == 2
    assert (
        run(cluster.kubeconfig, "release", "--all", "-n", "default").output == "Nothing is held.\n"
    )
    account = cluster.kubeconfig_for("guard", "upgradegate-reconcile")
    refused = run(account, "release", "sts/data", "-n", "shop")
    assert (refused.exit_code, "failed calling webhook" in refused.stderr) == (1, True)

    cluster.kubectl("delete", "validatingwebhookconfiguration", "upgradegate")
    assert "shop/single is held, and nothing will release it" in "\n".join(complaints(cluster))
    upgrade(cluster, VALUES, "--force-conflicts")

    path = "/apis/batch/v1/namespaces/guard/jobs/upgradegate-uninstall"
    with ThreadPoolExecutor() as pool:
        uninstall = pool.submit(cluster.helm, "uninstall", "upgradegate", "-n", "guard")
        job = eventually(lambda: must(cluster.request("GET", path)))
        *arguments, _, kubeconfig = arguments_of(
            cluster, "guard", job["spec"]["template"], tmp_path
        )
        result = run(kubeconfig, *arguments)
        now = job["metadata"]["creationTimestamp"]
        conditions = [{"type": e, "status": "True"} for e in ("SuccessCriteriaMet", "Complete")]
        status = {"startTime": now, "completionTime": now, "conditions": conditions}
        must(cluster.request("PATCH", f"{path}/status", {"status": status}))
        uninstall.result()
    assert result.exit_code == 0, result.output
    for each in (single, data):
        each.assert_as_if_never_held()
    assert HOLD not in cluster.kubectl("get", "replicasets", "-A", "-ojson").stdout
    assert "upgradegate-" not in cluster.kubectl("get", "clusterroles,clusterrolebindings").stdout


def test_a_rollback_waits_for_no_pod_and_doctor_names_the_holds_that_it_leaves(cluster, tmp_path):
    data = App(cluster, "StatefulSet", "data", replicas=0)
    upgrade(cluster, NO_GROUP)
    upgrade(cluster, VALUES)
    with ExitStack() as running:
        # It stops once it has made the certificate, so that nothing is released in its turn.
        with pod(cluster, "reconcile", tmp_path):
            running.enter_context(webhook_up(cluster, tmp_path))
        data.hold()

    cluster.helm("rollback", "upgradegate", "-n", "guard", "--timeout=30s")
    cluster.wait_for_webhook_configurations()

    assert "shop/data is held, and nothing will release it" in "\n".join(complaints(cluster))
    assert run(cluster.kubeconfig, "release", "--all").exit_code == 0
    data.assert_as_if_never_held()


def test_holds_drain_after_their_group_is_deleted_or_their_gate_disabled(cluster, tmp_path):
    def has_rights():
        path = "/apis/rbac.authorization.k8s.io/v1/clusterroles/upgradegate-release"
        return cluster.request("GET", path).ok

    apps = [App(cluster, "Deployment", "web"), App(cluster, "StatefulSet", "data", replicas=0)]
    opted_in = {"namespaces": {"shop": {"optIn": True}}}
    upgrade(cluster, VALUES | opted_in)
    with ExitStack() as running:
        # It stops once it has made the certificate, so that nothing is released yet.
        with pod(cluster, "reconcile", tmp_path):
            running.enter_context(webhook_up(cluster, tmp_path))
        for each in apps:
            each.hold()
        refusal = upgrade(cluster, VALUES, check=False).stderr
        assert "holds objects in shop, and this upgrade takes away that namespace's" in refusal

    draining = NO_GROUP | opted_in | {"gates": {"statefulset": {"action": "Disabled"}}}
    for _ in range(2):
        upgrade(cluster, draining)
        assert has_rights()
    with webhook_up(cluster, tmp_path), pod(cluster, "reconcile", tmp_path) as reconcile:
        for each in apps:
            eventually(each.assert_as_if_never_held)
    assert reconcile.logs(level="error") == []

    upgrade(cluster, draining)
    assert not has_rights()
    assert not any("hold" in each["name"] for each in entries(cluster))


@pytest.mark.parametrize("arguments", [[], ["deploy"], ["deploy/a", "--all"], ["a/b/c"]])
def test_releasing_more_than_named_objects_must_be_asked_for(arguments, tmp_path):
    (tmp_path / "kubeconfig").touch()
    result = run(tmp_path / "kubeconfig", "release", *arguments)
    assert (result.exit_code, "KIND/NAME" in result.stderr.splitlines()[-1]) == (2, True)
