"""Groups that hold, judged by the history of real pods."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.e2e.cluster import APP_IMAGES, ENVIRONMENT, PATIENCE
from tests.e2e.history import History, app_of, is_held, upgrading, version_of
from tests.e2e.hold_walk import HoldWalk, faults_in
from tests.e2e.workload import Workload, release_of, template
from tests.support.fuzzing import fuzz_cases, fuzz_seed
from tests.support.paths import DEPLOYERS
from tests.support.waiting import eventually
from tests.support.webhook import RELEASE

FLEET = Path(__file__).parent / "fleet"
HELMS = {"helm3": DEPLOYERS / "helm", "helm4": "helm"}
HOLDS = {"hold": True, "perNamespace": True}
GROUPS = {
    "database": {"gates": ["statefulset"], "labels": {"tier": "database"}},
    "services": {
        "gates": ["deployment"],
        "labels": {"tier": "service"},
        "after": [{"group": "database"}],
        "maxConcurrent": 2,
        **HOLDS,
    },
    "single": {
        "gates": ["deployment", "statefulset"],
        "labels": {"tier": "single"},
        "maxConcurrent": 1,
        **HOLDS,
    },
}
# A release that no walk reaches.
LAST = 1_000_000
RECREATE = {"strategy": {"type": "Recreate"}}


def flag(**changes):
    return f"--set-json=groups={json.dumps(GROUPS | {'single': GROUPS['single'] | changes})}"


@pytest.fixture(scope="module", autouse=True)
def _groups(upgrade):
    upgrade(flag())


@pytest.fixture
def history(cluster, namespace, tmp_path):
    with History(cluster, namespace, tmp_path) as history:
        yield history


def deploy(helm, namespace, verb, release, **values):
    values |= {"release": release, "image": APP_IMAGES[release % len(APP_IMAGES)]}
    settings = [f"--set={key}={value}" for key, value in values.items()]
    command = [HELMS[helm], verb, "fleet", FLEET, f"--namespace={namespace}", *settings]
    waits = [] if values.get("crashes") else ["--wait", f"--timeout={PATIENCE}s"]
    result = subprocess.run([*command, *waits], env=ENVIRONMENT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result


def members_of_single(cluster, namespace, kinds, first=template):
    members = [Workload(cluster, namespace, name, *kind) for name, kind in kinds.items()]
    for member in members:
        member.create(first(member.name, 0), tier="single")
    for member in members:
        assert member.rollout("status", f"--timeout={PATIENCE}s").returncode == 0
    return members


def take_the_place(member):
    never_ready = template(member.name, LAST)
    never_ready["spec"]["containers"][0]["startupProbe"]["initialDelaySeconds"] = 3600
    assert member.patch({"spec": {"template": never_ready}}).ok
    eventually(lambda: member.look().new_pods, interval=0.5)


def hold(member):
    change = {"op": "replace", "path": "/spec/template", "value": template(member.name, LAST)}
    member.kubectl("patch", member.kind, member.name, "--type=json", f"-p={json.dumps([change])}")
    assert is_held(member.look().stored)


@pytest.mark.parametrize("helm", HELMS)
def test_one_upgrade_rolls_out_in_order_and_returns_after_the_last(
    cluster, namespace, history, helm
):
    values = {"database": "true", "services": 6, "tier": "service"}
    deploy(helm, namespace, "install", 1, **values)

    result = deploy(helm, namespace, "upgrade", 2, **values)

    hook = cluster.request("GET", f"/api/v1/namespaces/{namespace}/configmaps/upgraded").body
    counts, before_the_hook = set(), {}
    for source, apps in history.replay():
        services = upgrading(apps) - {"database"}
        counts.add(len(services))
        assert not services or apps["database"].running == "2"
        if version_of(source) < version_of(hook):
            before_the_hook = {name: app.running for name, app in apps.items()}
    assert max(counts) == 2
    assert list(before_the_hook.values()) == ["2"] * 7
    assert result.stderr.count("is stored, and held until") >= 6


def test_a_crashing_image_reaches_one_member_and_a_rollback_restores_all(
    cluster, namespace, history
):
    def is_halted():
        shown = cluster.upgradegate("status", "-n", namespace, check=False).stdout
        return "Blocked" in shown

    values = {"services": 4, "tier": "single"}
    deploy("helm4", namespace, "install", 1, **values)
    deploy("helm4", namespace, "upgrade", 2, crashes="true", **values)
    eventually(is_halted, timeout=PATIENCE, interval=1)
    held = list(filter(is_held, cluster.items(namespace, "deployments")))
    release = ("annotate", "deployment", held[0]["metadata"]["name"], "upgradegate/hold-")
    assert "is halted by" in cluster.kubectl("-n", namespace, *release, check=False).stderr

    cluster.helm("rollback", "fleet", f"--namespace={namespace}", "--wait")

    pods = [source for source, _ in history.replay() if source["kind"] == "Pod"]
    assert len({app_of(pod) for pod in pods if release_of(pod) == "2"}) == 1
    assert len(held) == 3
    for stored in cluster.items(namespace, "deployments"):
        assert release_of(stored["spec"]["template"]) == "1"
        assert stored["status"]["updatedReplicas"] == stored["status"]["availableReplicas"] == 1
        assert not is_held(stored) and stored["spec"]["progressDeadlineSeconds"] == 600


def test_a_pruned_config_map_starts_its_users_out_of_turn(cluster, namespace):
    def first(name, release):
        made, settings = template(name, release), {"name": "settings"}
        if name == "by-env":
            made["spec"]["containers"][0]["envFrom"] = [{"configMapRef": settings}]
        if name == "by-volume":
            made["spec"]["volumes"] = [{"name": "settings", "configMap": settings}]
            made["spec"]["containers"][0]["volumeMounts"] = [{**settings, "mountPath": "/settings"}]
        return made

    def started_out_of_turn():
        events = cluster.items(namespace, "events")
        ours = (each for each in events if each["reason"] == "UpgradeStartedOutOfTurn")
        return {e["involvedObject"]["name"] for e in ours if '"settings" not found' in e["message"]}

    cluster.kubectl("-n", namespace, "create", "configmap", "settings")
    kinds = dict.fromkeys(("slow", "by-env"), ("Deployment", {}))
    kinds["by-volume"] = ("Deployment", RECREATE)
    slow, *users = members_of_single(cluster, namespace, kinds, first)
    take_the_place(slow)
    for member in users:
        hold(member)

    cluster.kubectl("-n", namespace, "delete", "configmap", "settings")
    cluster.kubectl("-n", namespace, "delete", "pods", "-l", "app in (by-env, by-volume)")

    eventually(lambda: all(each.look().is_at_rest for each in users), timeout=PATIENCE, interval=1)
    eventually(lambda: started_out_of_turn() == {"by-env", "by-volume"}, interval=1)


def test_a_walk_breaks_no_promise_and_an_uninstall_leaves_nothing_held(
    cluster, namespace, history, upgrade
):
    def configure(**changes):
        result = upgrade(flag(**changes), wait=False)
        assert result.returncode == 0, result.stderr

    kinds = {
        "rolling": ("Deployment", {}),
        "wide": ("Deployment", {"replicas": 2}),
        "recreate": ("Deployment", RECREATE),
        "ordered": ("StatefulSet", {"replicas": 2}),
    }
    members = members_of_single(cluster, namespace, kinds)
    walk = HoldWalk(members, configure, fuzz_seed())

    try:
        walk.run(fuzz_cases(20))
        walk.come_to_rest()
    finally:
        faults = list(faults_in(history, walk, limit=1))
        print(*walk.log, dict(sorted(walk.tally.items())), *faults, sep="\n")
    assert not faults and walk.tally["holds"]

    slow, *others = members
    upgrade(flag())
    for member in members:
        assert member.patch({"spec": {"replicas": 1}}).ok
    walk.come_to_rest()
    take_the_place(slow)
    for member in others:
        hold(member)

    cluster.helm("uninstall", RELEASE, f"--namespace={RELEASE}", "--wait")

    assert not any(is_held(each.look().stored) for each in others)
    eventually(lambda: all(each.look().is_at_rest for each in others), timeout=PATIENCE, interval=1)
    assert not [each for each in faults_in(history, walk, limit=4) if "Recreate" in each]
