"""Argo Rollouts, Flux and Cluster API, on their real CRDs.

No controller runs here. Each one's writes are made in the order that its source makes them.
"""

import json

import pytest

from tests.gates.situations.model import OPTED_IN, condition, merged
from tests.support.gated import (
    installed,
    must,
    patch,
    path_of,
    read_crd,
    registered,
    try_patch,
    write_status,
)

LABELS = {"app": "web"}
HASH = "rollouts-pod-template-hash"
REVISION = "rollout.argoproj.io/revision"
REPLICA_SETS = "/apis/apps/v1/namespaces/default/replicasets"
STARTS_A_RELEASE = {
    "releaseName": "other",
    "targetNamespace": "other",
    "storageNamespace": "other",
    "kubeConfig": {"secretRef": {"name": "other"}},
    "commonMetadata": {"labels": {"team": "blue"}},
    "postRenderers": [{"kustomize": {"images": [{"name": "web", "newTag": "2"}]}}],
}


@pytest.fixture(scope="module")
def plane(control_plane, tmp_path_factory):
    with registered(control_plane, tmp_path_factory.mktemp("webhook")):
        yield control_plane


@pytest.fixture
def crd(corpus):
    return lambda path: read_crd(corpus / "controllers" / path)


def manifest(api_version, kind, spec):
    metadata = {"name": "web", "namespace": "default", "labels": OPTED_IN}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec}


def apply(plane, source):
    """As a GitOps tool does."""
    path = f"{path_of(source)}?fieldManager=gitops&force=true"
    return plane.request("PATCH", path, source, content_type="application/apply-patch+yaml")


def rollout(mode):
    container = {
        "name": "web",
        "image": "web:1",
        "env": [{"name": "MODE", "value": mode}],
        "resources": {"limits": {"cpu": 0.5, "memory": "1024Mi"}},
        "readinessProbe": {"httpGet": {"port": 80}, "initialDelaySeconds": 0},
    }
    volumes = [{"name": "settings", "configMap": {"name": "web", "defaultmode": 256}}]
    pod = {"containers": [container], "volumes": volumes, "hostNetwork": False, "tolerations": []}
    spec = {
        "selector": {"matchLabels": LABELS},
        "template": {"metadata": {"labels": LABELS}, "spec": pod},
        "strategy": {"canary": {"steps": [{"setWeight": 50}, {"pause": {}}]}},
    }
    return manifest("argoproj.io/v1alpha1", "Rollout", spec)


def as_go_writes_it(plane, template):
    """kubectl's `set` commands go through the controller's Go types, and apply no defaults."""
    carrier = manifest("apps/v1", "Deployment", {"template": template})
    command = "set serviceaccount --local --filename=- --output=json unwanted"
    printed = plane.kubectl(*command.split(), stdin=json.dumps(carrier))
    rewritten = json.loads(printed.stdout)["spec"]["template"]
    del rewritten["spec"]["serviceAccountName"]
    return rewritten


def start_revision(plane, source, number):
    """Argo Rollouts makes the ReplicaSet, then numbers the Rollout and defaults its replicas."""
    live = must(plane.request("GET", path_of(source)))
    template = as_go_writes_it(plane, live["spec"]["template"])
    assert template != live["spec"]["template"]
    labels, numbered = {**LABELS, HASH: f"hash{number}"}, {"annotations": {REVISION: str(number)}}
    owner = {"apiVersion": live["apiVersion"], "kind": "Rollout", "name": "web"}
    owners = [{**owner, "uid": live["metadata"]["uid"]}]
    replica_set = {
        "metadata": {"name": f"web-{number}", "labels": labels, "ownerReferences": owners}
        | numbered,
        "spec": {
            "selector": {"matchLabels": labels},
            "template": merged(template, {"metadata": {"labels": labels}}),
        },
    }
    must(plane.request("POST", REPLICA_SETS, replica_set))
    for change in ({"metadata": numbered}, {"spec": {"replicas": 1}}):
        typed = merged(live, change, {"spec": {"template": None}}, {"spec": {"template": template}})
        reply = plane.request("PUT", path_of(source), typed)
        live = must(reply)
        assert reply.warnings == []
    return {
        "observedGeneration": str(live["metadata"]["generation"]),
        "currentPodHash": labels[HASH],
    }


def test_an_argo_canary_starts_is_applied_again_and_is_reverted(plane, crd):
    stable, canary = rollout(""), rollout("fast")
    with installed(plane, crd("argo-rollouts/rollout-crd.yaml")):
        must(apply(plane, stable))
        status = start_revision(plane, stable, 1)
        write_status(
            plane, {**stable, "status": {**status, "stableRS": "hash1", "phase": "Healthy"}}
        )

        assert apply(plane, canary).warnings == []
        status = start_revision(plane, canary, 2)
        write_status(plane, {**canary, "status": {**status, "phase": "Paused"}})
        again = apply(plane, canary)
        assert (again.ok, again.warnings) == (True, [])

        onwards = apply(plane, rollout("faster"))
        assert onwards.status == 403
        assert "`kubectl argo rollouts undo web -n default --to-revision=1`" in onwards.message
        recorded = must(plane.request("GET", f"{REPLICA_SETS}/web-1"))["spec"]["template"]
        undo = {"spec": {"template": merged(recorded, {"metadata": {"labels": {HASH: None}}})}}
        assert "going back" in try_patch(plane, canary, undo).warnings[0]
        assert "going back" in apply(plane, stable).warnings[0]


def test_a_helm_release_is_corrected_and_then_left_to_finish(plane, crd):
    def release(version, secret):
        chart = {
            "chart": "web",
            "version": version,
            "sourceRef": {"kind": "HelmRepository", "name": "a"},
        }
        values = [{"kind": "Secret", "name": secret}]
        spec = {"interval": "5m", "chart": {"spec": chart}, "valuesFrom": values}
        return manifest("helm.toolkit.fluxcd.io/v2", "HelmRelease", spec)

    def report(generation, *conditions, **status):
        status["conditions"] = [condition(text, generation=generation) for text in conditions]
        write_status(plane, {**mistyped, "status": status})

    mistyped, onwards = release("1.0.0", "typo"), release("2.0.0", "values")
    with installed(plane, crd("flux-helm-controller/helm.toolkit.fluxcd.io_helmreleases.yaml")):
        must(apply(plane, mistyped))
        must(patch(plane, mistyped, {"metadata": {"finalizers": ["finalizers.fluxcd.io"]}}))
        report(1, "Reconciling=True/Progressing", "Ready=False/ValuesError")
        must(apply(plane, release("1.0.0", "values")))

        assert "has not reported on it" in apply(plane, onwards).message
        report(2, "Reconciling=True/Progressing", "Ready=Unknown/Progressing")
        assert "is still rolling out" in apply(plane, onwards).message
        for field, value in STARTS_A_RELEASE.items():
            assert try_patch(plane, mistyped, {"spec": {field: value}}).status == 403, field
        for spec in ({"timeout": "1m"}, {"releaseName": "web"}, {"postRenderers": []}):
            assert try_patch(plane, mistyped, {"spec": spec}).ok, spec
        report(2, "Ready=True/InstallSucceeded", observedGeneration=2)
        assert apply(plane, onwards).ok
        must(patch(plane, onwards, {"metadata": {"finalizers": None}}))


@pytest.mark.parametrize("served", [("v1beta1", "v1beta2"), ("v1beta1",)], ids=", ".join)
def test_a_cluster_is_gated_in_the_newest_version_that_is_served(plane, crd, served):
    clusters = crd("cluster-api/cluster.x-k8s.io_clusters.yaml")
    versions = [each for each in clusters["spec"]["versions"] if each["name"] in served]
    clusters["spec"]["versions"] = [{**each, "storage": each is versions[-1]} for each in versions]
    is_old = served[-1] == "v1beta1"
    topology = {"class": "small"} if is_old else {"classRef": {"name": "small"}}
    spec = {"topology": {**topology, "version": "v1.34.1"}}
    cluster = manifest(f"cluster.x-k8s.io/{served[-1]}", "Cluster", spec)
    upgrading = {"conditions": [condition("TopologyReconciled=False/ClusterUpgrading")]}
    onwards = {"spec": {"topology": {"version": "v1.35.0"}}}
    with installed(plane, clusters, crd("cluster-api/cluster.x-k8s.io_machines.yaml")):
        must(apply(plane, cluster))
        write_status(plane, {**cluster, "status": {"v1beta2": upgrading} if is_old else upgrading})
        denial = patch(plane, cluster, onwards).message
        assert "v1.34.1 is still rolling out" in denial
        assert "disable-update-version-check=true and override" in denial

        # The topology controller fills in references and tracks its hooks with merge patches.
        reference = {"kind": "KubeadmControlPlane", "name": "web"}
        reference |= {} if is_old else {"apiGroup": "controlplane.cluster.x-k8s.io"}
        hooks = {"annotations": {"runtime.cluster.x-k8s.io/pending-hooks": "AfterClusterUpgrade"}}
        must(patch(plane, cluster, {"metadata": hooks, "spec": {"controlPlaneRef": reference}}))

        must(patch(plane, cluster, {"spec": {"paused": True}}))
        assert "the Cluster to be resumed" in " ".join(patch(plane, cluster, onwards).warnings)
