"""The chart with its default values: each pod's own command, config and account."""

import json
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest

from tests.gates.situations import olm
from tests.gates.situations.model import condition, merged
from tests.support.gated import (
    OUR_CRDS,
    must,
    path_of,
    put,
    put_extension,
    read_crd,
    try_create,
    try_patch,
)
from tests.support.in_cluster import Pod
from tests.support.revisions import MIGRATED, conditions_of, extension, migration, revision
from tests.support.waiting import eventually
from tests.support.webhook import CHART
from upgradegate._gates.config.settings import CertificateSettings
from upgradegate._kube.client.connection import connect
from upgradegate._server.reconcile.certificates import check_certificates

NAMESPACE = "guard"
KIND = "ClusterObjectSet"
CONFIGURATIONS = "validatingwebhookconfigurations,mutatingwebhookconfigurations"
CERTIFICATES = CertificateSettings(NAMESPACE, "copied-tls", ("example.svc",), ("upgradegate",))


@pytest.fixture(scope="module")
def cluster(control_plane):
    labels = {f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")}
    namespace = {"metadata": {"name": NAMESPACE, "labels": labels}}
    must(control_plane.request("POST", "/api/v1/namespaces", namespace))
    for path in OUR_CRDS.glob("*.olm.*.yaml"):
        control_plane.install_crd(read_crd(path))
    return control_plane


def helm(cluster, *arguments):
    result = cluster.helm(*arguments, "--namespace", NAMESPACE)
    assert "warning" not in result.stderr.lower()
    cluster.wait_for_webhook_configurations()


def listed(cluster, kinds):
    selector = "--selector=app.kubernetes.io/name=upgradegate"
    return json.loads(cluster.kubectl("get", kinds, selector, "-A", "-ojson").stdout)["items"]


def bundles(cluster):
    hooks = [hook for each in listed(cluster, CONFIGURATIONS) for hook in each["webhooks"]]
    return {hook["clientConfig"].get("caBundle") for hook in hooks}


@pytest.fixture
def release(cluster):
    helm(cluster, "install", "upgradegate", CHART)
    yield
    cluster.helm("uninstall", "upgradegate", "--namespace", NAMESPACE, "--ignore-not-found")
    cluster.wait_for_webhook_configurations()


@contextmanager
def running(cluster, folder):
    """The webhook's pod waits for its Secret, as it does under a kubelet."""
    with (
        Pod(cluster, NAMESPACE, "upgradegate-reconcile", folder / "reconcile") as reconcile,
        Pod(cluster, NAMESPACE, "upgradegate-webhook", folder / "webhook") as webhook,
    ):
        cluster.network.port = webhook.port
        try:
            eventually(lambda: None not in bundles(cluster))
            cluster.wait_for_webhook_configurations()
            yield
        finally:
            cluster.network.port = None
    assert reconcile.logs(level="error") == webhook.logs(level="error") == []


def test_a_first_install_converges_and_survives_upgrade_and_rollback(cluster, release, tmp_path):
    def assert_gated():
        refused = try_create(cluster, merged(revision(KIND, "demo", 3, "2.2.0"), owned))
        assert refused.status == 403
        assert "revision demo-2 (2.1.0)" in refused.message
        assert "demo-2" in try_patch(cluster, owner, olm.pin("2.2.0")).message

    with running(cluster, tmp_path):
        owner, owned = extension("demo"), put_extension(cluster, "demo")
        first = merged(migration(KIND, "demo"), owned)
        assert MIGRATED in put(cluster, first)["metadata"]["labels"]
        eventually(lambda: conditions_of(must(cluster.request("GET", path_of(first)))))
        rolling = {"status": {"conditions": [condition("Progressing=True/RollingOut")]}}
        put(cluster, merged(revision(KIND, "demo", 2, "2.1.0"), rolling))
        assert_gated()

        published = bundles(cluster)
        for change in (
            ("upgrade", "upgradegate", CHART),
            ("upgrade", "upgradegate", CHART, "--server-side=false"),
            (
                "upgrade",
                "upgradegate",
                CHART,
                "--server-side=true",
                "--set=webhook.timeoutSeconds=9",
            ),
            ("rollback", "upgradegate", "1"),
        ):
            helm(cluster, *change)
            assert bundles(cluster) == published
            assert_gated()
        # Each patch of a bundle raises the generation, so one that Helm wiped would show here.
        assert {each["metadata"]["generation"] for each in listed(cluster, CONFIGURATIONS)} == {4}

        helm(cluster, "upgrade", "upgradegate", CHART, "--set=gates.revision.action=Disabled")
        assert try_create(cluster, revision(KIND, "demo", 3, "2.2.0")).ok
        helm(cluster, "rollback", "upgradegate")
        eventually(lambda: bundles(cluster) == published)
        cluster.wait_for_webhook_configurations()
        assert_gated()


@pytest.mark.parametrize("server_side", ["true", "false"])
def test_an_entry_that_an_upgrade_adds_has_its_bundle_with_no_pod_running(cluster, server_side):
    def change(*arguments):
        helm(cluster, *arguments, f"--server-side={server_side}")
        return bundles(cluster)

    upgrade = ("upgrade", "upgradegate", CHART, "--reset-values")
    change("install", "upgradegate", CHART, "--set=gates.deployment.action=Disabled")
    try:
        check_certificates(connect(cluster.kubeconfig), CERTIFICATES, datetime.now(UTC))
        [published] = bundles(cluster)
        assert published
        assert change(*upgrade) == {published}
        assert change(*upgrade, "--set=preflight=Allow") == {published}
        assert change("rollback", "upgradegate") == {published}

        cluster.kubectl("delete", "secret", CERTIFICATES.secret, "-n", NAMESPACE)
        check_certificates(connect(cluster.kubeconfig), CERTIFICATES, datetime.now(UTC))
        [renewed] = bundles(cluster)
        assert change(*upgrade) == {renewed} != {published}
    finally:
        helm(cluster, "uninstall", "upgradegate")


def test_with_no_pod_only_upgrades_are_refused_and_uninstall_is_clean(cluster, release):
    owner = extension("stranded")
    put(cluster, owner)
    assert "failed calling webhook" in try_patch(cluster, owner, olm.pin("2.1.0")).message
    assert try_patch(cluster, owner, {"metadata": {"labels": {"team": "blue"}}}).ok
    helm(
        cluster, "upgrade", "upgradegate", CHART, "--set=image.tag=next,networkPolicy.enabled=true"
    )

    helm(cluster, "uninstall", "upgradegate")
    assert listed(cluster, f"{CONFIGURATIONS},clusterroles,clusterrolebindings,deployments") == []
    assert try_patch(cluster, owner, olm.pin("2.1.0")).ok


def test_the_documented_way_past_a_webhook_that_is_down(cluster, release):
    owner = extension("urgent")
    put(cluster, owner)
    override = {"metadata": {"annotations": {"upgradegate/override-to": "2.1.0"}}}
    assert not try_patch(cluster, owner, olm.pin("2.1.0")).ok
    assert try_patch(cluster, owner, merged(olm.pin("2.1.0"), override)).ok


@pytest.mark.parametrize("user", [{}, {"runAsUser": 1000680000}])
def test_the_pods_pass_the_restricted_level(cluster, release, user):
    pods = f"/api/v1/namespaces/{NAMESPACE}/pods?dryRun=All"
    deployments = listed(cluster, "deployments")
    assert len(deployments) == 2
    for deployment in deployments:
        changes = {"metadata": {"name": "trial"}, "spec": {"securityContext": user}}
        pod = merged(deployment["spec"]["template"], changes)
        reply = cluster.request("POST", pods, pod)
        assert (reply.message, reply.warnings) == ("", [])
        assert pod["spec"]["containers"][0]["securityContext"]["readOnlyRootFilesystem"]
        unconfined = merged(pod, {"spec": {"securityContext": None}})
        assert "violates PodSecurity" in cluster.request("POST", pods, unconfined).message


def test_the_accounts_can_do_no_more_than_they_need(cluster, release):
    def may(component, *question):
        account = f"--as=system:serviceaccount:{NAMESPACE}:upgradegate-{component}"
        return cluster.kubectl("auth", "can-i", account, *question, check=False).returncode == 0

    eventually(lambda: may("reconcile", "get", "secrets/upgradegate-tls", "-n", NAMESPACE))
    assert not may("reconcile", "get", "secrets/other", "-n", NAMESPACE)
    assert not may("reconcile", "create", "secrets", "-n", "default")
    assert not may("reconcile", "patch", "validatingwebhookconfigurations/other")
    assert not may("reconcile", "update", "clusterobjectsets")
    assert not may("webhook", "get", "secrets/upgradegate-tls", "-n", NAMESPACE)
    assert not may("webhook", "update", "clusterobjectsets", "--subresource=status")
