"""Changing upgradegate itself while it is being asked. Each test sets the values that it needs."""

import re
import time
from base64 import b64decode
from functools import partial

from tests.e2e.cluster import PATIENCE
from tests.e2e.workload import template
from tests.support.traffic import SteadyLoad
from tests.support.waiting import eventually
from tests.support.webhook import RELEASE
from upgradegate._server.tls.certificates import read_certificates

CONFIGURATIONS = "validatingwebhookconfigurations,mutatingwebhookconfigurations"
OURS = f"app.kubernetes.io/instance={RELEASE}"
WEBHOOK = f"{OURS},app.kubernetes.io/component=webhook"
SECRET = f"/api/v1/namespaces/{RELEASE}/secrets/{RELEASE}-tls"
GATE = """
apiVersion: upgradegate/v1
kind: Gate
name: settings
resources: [{group: "", version: v1, kind: ConfigMap, plural: configmaps}]
optIn: true
target: self.data.version
states: [{state: RollingOut, when: "current == '1'"}]
"""


def overlap(workload):
    return workload.patch({"spec": {"template": template(workload.name, 3)}}, dry_run=True)


def assert_denied(workload):
    reply = overlap(workload)
    assert "is still rolling out" in reply.message, reply


def custom_gate(folder, text):
    (folder / "gate.yaml").write_text(text)
    return f"--set-file=customGates.settings={folder / 'gate.yaml'}"


def test_no_call_fails_while_the_pods_and_then_the_ca_are_replaced(cluster, upgrade, rolling_out):
    def trusted():
        hooks = [hook for c in cluster.items("", CONFIGURATIONS, OURS) for hook in c["webhooks"]]
        bundles = (b64decode(hook["clientConfig"]["caBundle"]) for hook in hooks)
        return {ca for bundle in bundles for ca in read_certificates(bundle)}

    def old_ca_is_gone():
        # A change to a pod makes the kubelet refresh its files now, and not within a minute or so.
        stamp = f"example.com/refreshed={time.time()}"
        cluster.kubectl("-n", RELEASE, "annotate", "pods", "-l", WEBHOOK, "--overwrite", stamp)
        return not trusted() & first

    ask = partial(assert_denied, rolling_out)
    with SteadyLoad(ask, ask, pause=0.1) as load:
        upgrade("--set=tls.selfManaged.overlapSeconds=20")
        load.wait_for_more()
        first = trusted()
        assert cluster.request("PATCH", SECRET, {"data": {"ca.key": None}}).ok
        eventually(old_ca_is_gone, timeout=PATIENCE, interval=3)
        load.wait_for_more()
    print(f"{load.count} calls")


def test_a_gate_that_is_turned_on_fails_no_call_and_ends_up_denying(
    cluster, namespace, upgrade, rolling_out, tmp_path
):
    def note(name, ask):
        reply = ask()
        assert reply.ok or "cannot move to" in reply.message, reply.message
        answers[name] += "a" if reply.ok else "d"

    upgrade("--set=gates.deployment.action=Disabled")
    settings = f"/api/v1/namespaces/{namespace}/configmaps"
    metadata = {"name": "a", "labels": {"upgradegate/gate": "enabled"}}
    assert cluster.request("POST", settings, {"metadata": metadata, "data": {"version": "1"}}).ok
    change = {"data": {"version": "2"}}
    questions = {
        "built-in": partial(overlap, rolling_out),
        "custom": partial(cluster.request, "PATCH", f"{settings}/a?dryRun=All", change),
    }
    answers = dict.fromkeys(questions, "")

    with SteadyLoad(*(partial(note, *each) for each in questions.items()), pause=0.05) as load:
        load.wait_for_more()
        upgrade(custom_gate(tmp_path, GATE))
        load.wait_for_more()

    # Admitted while the gate is off and by the old pods, and denied by the new ones.
    for name, story in answers.items():
        assert re.fullmatch("a[ad]*d{3}", story), name
        print(name, {answer: story.count(answer) for answer in "ad"})


def test_a_bad_config_leaves_the_old_pods_working(cluster, upgrade, rolling_out, tmp_path):
    def states():
        pods = cluster.items(RELEASE, "pods", WEBHOOK)
        return [state for pod in pods for state in pod["status"].get("containerStatuses", ())]

    assert upgrade(custom_gate(tmp_path, GATE + "installed: 1 +"), wait=False).returncode == 0
    eventually(lambda: any(each["restartCount"] for each in states()), timeout=PATIENCE, interval=1)
    cluster.kubectl("-n", RELEASE, "delete", "pods", "-l", WEBHOOK)

    eventually(lambda: sum(each["ready"] for each in states()) == 2, timeout=PATIENCE, interval=1)
    eventually(lambda: assert_denied(rolling_out) or True)
    assert "does not compile" in cluster.upgradegate("doctor", "--wait=1s", check=False).stdout


def test_the_webhook_serves_from_the_host_network_as_any_user(cluster, upgrade, rolling_out):
    upgrade(
        "--set=webhook.hostNetwork=true,webhook.port=10260,webhook.replicas=1,pods.ipv6=true",
        "--set=pods.securityContext.runAsUser=1000680000",
    )

    [pod] = cluster.items(RELEASE, "pods", WEBHOOK)
    assert pod["status"]["podIP"] == pod["status"]["hostIP"]
    assert_denied(rolling_out)


def test_uninstall_stops_the_gating_and_a_new_install_works(cluster, upgrade, rolling_out):
    cluster.helm("uninstall", RELEASE, f"--namespace={RELEASE}", "--wait")

    kinds = "deployments,services,configmaps,serviceaccounts,roles,rolebindings,clusterroles"
    assert cluster.items(RELEASE, f"{kinds},clusterrolebindings,{CONFIGURATIONS}", OURS) == []
    assert cluster.request("GET", SECRET).ok
    eventually(lambda: overlap(rolling_out).ok)
    upgrade()
    eventually(lambda: assert_denied(rolling_out) or True)
