"""A group of Deployments with real pods, behind the chart's own replicas, account and Leases."""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.e2e.workload import Workload, is_ready, release_of, template
from tests.support.waiting import eventually

LIMIT = 2
MEMBERS = 6


@pytest.fixture
def fleet(cluster, namespace, upgrade):
    names = [f"web-{number}" for number in range(MEMBERS)]
    members = [Workload(cluster, namespace, name, "Deployment", {"replicas": 1}) for name in names]
    for member in members:
        member.create(template(member.name, 0))
    group = {"gates": ["deployment"], "namespaces": [namespace], "maxConcurrent": LIMIT}
    upgrade(f"--set-json=groups.fleet={json.dumps(group)}")
    eventually(lambda: all(member.look().is_at_rest for member in members), timeout=180)
    return members


def upgradegate(*arguments, stdin=None):
    command = [sys.executable, "-m", "upgradegate", *arguments]
    options = {"input": stdin, "capture_output": True, "text": True, "timeout": 120}
    return subprocess.run([*command, f"--kubeconfig={os.environ['KUBECONFIG']}"], **options)


def rolling_out(cluster, namespace):
    """By one list of the pods: the members whose new pod is there and not ready."""
    pods = cluster.request("GET", f"/api/v1/namespaces/{namespace}/pods").body["items"]
    starting = (pod for pod in pods if release_of(pod)[0] == "1" and not is_ready(pod))
    return {pod["metadata"]["labels"]["app"] for pod in starting}


def test_retrying_clients_all_get_through_and_the_limit_holds(cluster, namespace, fleet):
    manifests = [member.look().stored for member in fleet]
    for manifest in manifests:
        name = manifest["metadata"]["name"]
        manifest["metadata"] = {key: manifest["metadata"][key] for key in ("name", "labels")}
        manifest["spec"]["template"] = template(name, 1)
    release = "\n".join(map(json.dumps, manifests))
    checked = upgradegate("check", "--wait=10m", "-n", namespace, "-", stdin=release)
    assert checked.returncode == 1, checked.stderr
    assert (
        f"in one go: group fleet lets 2 roll out at a time, and this release upgrades {MEMBERS}"
        in checked.stdout
    )

    denials, counts = [], set()

    def upgrade(member):
        def is_admitted():
            reply = member.patch({"spec": {"template": template(member.name, 1)}})
            denials.extend([] if reply.ok else [reply.message])
            return reply.ok

        eventually(is_admitted, timeout=300, interval=0.5)
        eventually(lambda: member.look().is_at_rest, timeout=180, interval=0.5)

    with ThreadPoolExecutor(MEMBERS) as clients:
        upgrades = [clients.submit(upgrade, member) for member in fleet]
        while not all(each.done() for each in upgrades):
            counts.add(len(rolling_out(cluster, namespace)))
            time.sleep(0.1)
    for each in upgrades:
        each.result()

    assert max(counts) == LIMIT
    assert denials
    assert [text for text in denials if "its places are held by" not in text] == []


def test_status_names_the_group_and_a_return_passes(cluster, namespace, fleet):
    slow, waiting = fleet[:LIMIT], fleet[LIMIT]
    for member in slow:
        never_ready = template(member.name, 1)
        never_ready["spec"]["containers"][0]["startupProbe"]["initialDelaySeconds"] = 900
        assert member.patch({"spec": {"template": never_ready}}).ok
    eventually(lambda: len(rolling_out(cluster, namespace)) == LIMIT)

    shown = upgradegate("status", f"deployment/{waiting.name}", "-n", namespace).stdout
    assert "denied (group fleet)" in shown
    holders = shown.partition("its places are held by ")[2].strip().split(", ")
    assert sorted(holders) == [f"Deployment {namespace}/{each.name} (RollingOut)" for each in slow]
    assert upgradegate("doctor").returncode == 0

    assert slow[0].rollout("undo").returncode == 0
    eventually(lambda: waiting.patch({"spec": {"template": template(waiting.name, 1)}}).ok)
