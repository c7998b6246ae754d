"""The built-in gates' suites, through a real apiserver that the chart has registered."""

import pytest

from tests.gates.built_in_cases import built_in_cases
from tests.gates.situations import olm, openshift
from tests.support.gated import (
    OUR_CRDS,
    cluster_version_crd,
    installed,
    must,
    put,
    read_crd,
    registered,
    try_patch,
)
from tests.support.replaying import replay


@pytest.fixture(scope="module")
def webhook(control_plane, tmp_path_factory):
    # No pod can be created without it.
    account = {"metadata": {"name": "default"}}
    must(control_plane.request("POST", "/api/v1/namespaces/default/serviceaccounts", account))
    with registered(control_plane, tmp_path_factory.mktemp("webhook")) as running:
        yield running


@pytest.fixture
def plane(control_plane, webhook):
    return control_plane


def test_with_the_webhook_stopped_the_real_crds_still_take_labels(plane, webhook, corpus):
    upgrades = [
        (openshift.cluster_version(None, openshift.INSTALLED), openshift.update_to("4.20.1")),
        (olm.extension("True/Succeeded"), olm.pin("2.2.0")),
    ]
    crds = map(read_crd, (corpus / "olm" / "v1.11.0").glob("*.yaml"))
    with installed(plane, cluster_version_crd(corpus, "Default"), *crds), webhook.stopped():
        for source, upgrade in upgrades:
            put(plane, source)
            assert "failed calling webhook" in try_patch(plane, source, upgrade).message
            assert try_patch(plane, source, {"metadata": {"labels": {"team": "blue"}}}).ok


def assert_replayed(plane, *gates):
    counts, wrong = replay(plane, built_in_cases(*gates))

    assert wrong == []
    assert all(counts[gate, "deny"] and counts[gate, "allow"] for gate in gates), counts


@pytest.mark.parametrize("variant", ["Default", "DevPreviewNoUpgrade"])
def test_cluster_version(plane, corpus, variant):
    with installed(plane, cluster_version_crd(corpus, variant)):
        assert_replayed(plane, "clusterversion")


@pytest.mark.parametrize(
    ("files", "gates"),
    [
        ("olm/v1.[81]*/*", ["clusterextension", "revision"]),
        ("hypershift/*", ["hostedcluster", "nodepool"]),
        ("controllers/argo-rollouts/*", ["argo-rollout", "deployment"]),
        ("controllers/flux-helm-controller/*", ["flux-helmrelease"]),
        ("controllers/cluster-api/*", ["capi-cluster"]),
    ],
    ids=["olm", "hypershift", "argo", "flux", "capi"],
)
def test_custom_kinds(plane, corpus, files, gates):
    # Of two releases of a CRD, the one that sorts first is used: v1.11.0 before v1.8.0.
    crds = map(read_crd, sorted(corpus.glob(f"{files}.yaml"), reverse=True))
    with installed(plane, *{crd["metadata"]["name"]: crd for crd in crds}.values()):
        assert_replayed(plane, *gates)


def test_our_own_crds(plane):
    with installed(plane, *map(read_crd, OUR_CRDS.glob("*.io.yaml"))):
        assert_replayed(plane, "clusterversion", "clusterextension", "revision")


def test_workloads(plane):
    assert_replayed(plane, "deployment", "statefulset", "daemonset")
