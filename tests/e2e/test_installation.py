"""The chart as it was installed: its accounts, its image, and a first denial."""

from tests.e2e.cluster import IMAGE, PATIENCE
from tests.e2e.workload import template
from tests.support.waiting import eventually
from tests.support.webhook import RELEASE
from upgradegate._commands.main import main

# `serve` and `reconcile` are the chart's own pods.
COMMANDS = """
schemas=$(python -c 'import upgradegate_schemas as it; print(*it.__path__)')
upgradegate certs --out certs
upgradegate lint $schemas/crds $schemas/gates/deployment.yaml
upgradegate diff $schemas/crds $schemas/crds
upgradegate test $schemas/suites/clusterversion-mode.testsuite.yaml $schemas/gates/nodepool.testsuite.yaml
upgradegate generate $schemas/crds --name ClusterExtensionRevision > a.yaml && upgradegate test a.yaml
echo '{apiVersion: config.openshift.io/v1, kind: ClusterVersion, metadata: {name: version}}' > bad.yaml
upgradegate validate bad.yaml | grep 'spec: Required value'
echo '{apiVersion: v1, kind: ConfigMap, metadata: {name: new}}' | upgradegate check -
upgradegate status
upgradegate doctor
"""  # noqa: E501


def test_doctor_and_helm_test_pass(cluster):
    report = cluster.upgradegate("doctor").stdout
    for account in ("webhook", "reconcile"):
        assert f"RBAC lets {RELEASE}/{RELEASE}-{account} do all that it needs" in report

    assert "Succeeded" in cluster.helm("test", RELEASE, f"--namespace={RELEASE}").stdout


def test_an_overlap_is_denied_and_recorded_by_the_charts_account(cluster, namespace, rolling_out):
    """A failed lookup would make the state Unknown, and the message another."""
    reply = rolling_out.patch({"spec": {"template": template(rolling_out.name, 3)}})

    assert reply.status == 403
    assert "is still rolling out" in reply.message
    eventually(lambda: "UpgradeDenied" in {e["reason"] for e in cluster.items(namespace, "events")})
    assert rolling_out.name in cluster.upgradegate("status", "-n", namespace).stdout
    assert rolling_out.rollout("undo").returncode == 0


def test_every_command_works_in_the_image(cluster, namespace):
    """The Dockerfile deletes parts of its libraries."""
    script = "".join(f"upgradegate {name} --help\n" for name in main.list_commands(None)) + COMMANDS
    container = {"name": "main", "image": IMAGE, "command": ["sh", "-exc", script]}
    pod = {"metadata": {"name": "a"}, "spec": {"restartPolicy": "Never", "containers": [container]}}
    pods = f"/api/v1/namespaces/{namespace}/pods"
    rights = ("--clusterrole=cluster-admin", f"--serviceaccount={namespace}:default")

    def outcome():
        phase = cluster.request("GET", f"{pods}/a").body["status"]["phase"]
        return phase in ("Succeeded", "Failed") and phase

    cluster.kubectl("create", "clusterrolebinding", namespace, *rights)
    try:
        assert cluster.request("POST", pods, pod).ok
        phase = eventually(outcome, timeout=2 * PATIENCE, interval=1)
    finally:
        cluster.kubectl("delete", "clusterrolebinding", namespace)
    assert phase == "Succeeded", cluster.kubectl("logs", "-n", namespace, "a", "--tail=40").stdout
