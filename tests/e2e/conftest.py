"""Tests with real pods. They run only when this folder is named, on the cluster in KUBECONFIG."""

import os

import pytest

from tests.e2e.cluster import IMAGE, PATIENCE, Cluster
from tests.e2e.workload import Workload, template
from tests.support.waiting import eventually
from tests.support.webhook import CHART, RELEASE


@pytest.fixture(scope="session")
def cluster():
    """With the chart installed. A release that is already there is used as it is, and kept."""
    if not os.environ.get("KUBECONFIG"):
        pytest.skip("needs KUBECONFIG to name a cluster with a node; see CONTRIBUTING.md")
    cluster = Cluster()
    release = (RELEASE, f"--namespace={RELEASE}")
    if cluster.helm("status", *release, check=False).returncode == 0:
        yield cluster
        return
    repository, _, tag = IMAGE.rpartition(":")
    image = (f"--set=image.repository={repository}", f"--set-string=image.tag={tag}")
    # On a busy machine, the pods' small share of the CPU does not meet the default timeout.
    options = ("--set=webhook.timeoutSeconds=30", "--create-namespace", "--wait")
    try:
        cluster.helm("install", *release, CHART, *image, *options)
        yield cluster
    finally:
        cluster.helm("uninstall", *release, "--ignore-not-found")


@pytest.fixture(scope="module")
def upgrade(cluster, tmp_path_factory):
    """Upgrades to the first values and the given flags. The module ends on the first values."""
    release = (RELEASE, f"--namespace={RELEASE}")
    first = tmp_path_factory.mktemp("release") / "values.yaml"
    first.write_text(cluster.helm("get", "values", *release, "--output=yaml").stdout)

    def run(*flags, wait=True):
        """With `wait`, it must succeed, and no old pod is left to answer."""
        command = ("upgrade", "--install", *release, CHART, f"--values={first}", *flags)
        if not wait:
            return cluster.helm(*command, check=False)
        result = cluster.helm(*command, "--wait")
        eventually(cluster.has_no_old_pods, timeout=PATIENCE, interval=1)
        return result

    yield run
    run()


@pytest.fixture
def rolling_out(cluster, namespace):
    """A gated Deployment on its way from release 1 to 2, whose new pod is slow to start."""
    workload = Workload(cluster, namespace, "shop", "Deployment", {"replicas": 1})
    first, second = (template(workload.name, release) for release in (1, 2))
    del first["spec"]["containers"][0]["startupProbe"]
    second["spec"]["containers"][0]["startupProbe"]["initialDelaySeconds"] = 3600
    workload.create(first)
    assert workload.rollout("status", f"--timeout={PATIENCE}s").returncode == 0
    reply = workload.patch({"spec": {"progressDeadlineSeconds": 3600, "template": second}})
    assert reply.ok, reply.message
    eventually(lambda: workload.look().new_pods, timeout=PATIENCE, interval=0.5)
    return workload


@pytest.fixture
def namespace(cluster):
    """A new namespace, which goes with all that is in it."""
    created = cluster.request("POST", "/api/v1/namespaces", {"metadata": {"generateName": "e2e-"}})
    assert created.ok, created.message
    name = created.body["metadata"]["name"]
    path = f"/api/v1/namespaces/{name}"
    eventually(lambda: cluster.request("GET", f"{path}/serviceaccounts/default").ok)
    yield name
    cluster.request("DELETE", path)
