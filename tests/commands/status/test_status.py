"""`upgradegate status`, for an administrator and for a user of one namespace."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.commands import (
    apply,
    deployment,
    finish,
    gating,
    new_namespace,
    new_user,
    register_patiently,
    run,
    start_rollout,
    wait_until_rolling,
)
from tests.support.crds import crd_of, served_open
from tests.support.gated import installed, must
from tests.support.waiting import eventually
from tests.support.webhook import CHART, RELEASE, unregister

VIEW = ("apps", "deployments replicasets", "list get")
EDIT = ("", "configmaps", "get create patch")
WIDGET_GATE = """
apiVersion: upgradegate/v1
kind: Gate
name: widget
resources: [{group: example.com, version: v1, kind: Widget, plural: widgets}]
target: self.spec.version
states: [{state: Blocked, when: "true"}]
notes: [{when: "true", text: "'its controller ignores this version'"}]
"""


@pytest.fixture(scope="module")
def webhook(control_plane, tmp_path_factory):
    with gating(control_plane, tmp_path_factory.mktemp("webhook")) as webhook:
        yield webhook


@pytest.fixture(scope="module")
def plane(control_plane, webhook):
    for namespace in ("busy", "lenient"):
        start_rollout(control_plane, new_namespace(control_plane, namespace), "api")
    return control_plane


def status(kubeconfig, *arguments):
    result = run(kubeconfig, "status", "-ojson", *arguments)
    return json.loads(result.stdout) | {"code": result.exit_code}


def upgrades(report):
    return {f"{each['namespace']}/{each['name']}": each["upgrade"] for each in report["objects"]}


def test_one_object_as_json(plane):
    report = status(plane.kubeconfig, "deploy/api", "-n", "busy")

    [found] = report.pop("objects")
    assert report == {"warnings": [], "errors": [], "code": 0}
    assert found.pop("since").startswith("20")
    assert found.pop("waitingFor") in found.pop("reason")
    assert found == {
        "gate": "deployment",
        "kind": "Deployment",
        "namespace": "busy",
        "name": "api",
        "installed": "example.com/shop:1",
        "target": "example.com/shop:2",
        "preflight": False,
        "state": "RollingOut",
        "notes": [],
        "groups": [],
        **dict.fromkeys(("queue", "soaksUntil", "freeze", "opensAt")),
        "upgrade": "denied",
        "admitted": False,
    }


@pytest.mark.parametrize("kind", ["Deployment", "deployments.apps"])
def test_a_kind_in_all_namespaces_or_in_one(plane, kind):
    assert {"busy/api", "lenient/api"} <= upgrades(status(plane.kubeconfig, kind)).keys()
    assert upgrades(status(plane.kubeconfig, kind, "-n", "busy")) == {"busy/api": "denied"}


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["deploymnet"], "did you mean"),
        (["deploy/absent"], "deploy/absent does not exist, or no gate covers it"),
        (["deploy/busy/api"], "Give a namespace with -n"),
        (["-n", "a/b"], "is not the name of a namespace"),
        (["--wait", "10"], "is not a duration such as 90s"),
    ],
)
def test_a_mistake_exits_2(plane, arguments, complaint):
    result = run(plane.kubeconfig, "status", *arguments)
    assert complaint in result.stderr
    assert result.exit_code == 2


def test_a_user_of_one_namespace_gets_a_table_with_true_answers(plane):
    result = run(new_user(plane, "lenient", "editor", VIEW, EDIT), "status")

    assert " ".join(result.stdout.splitlines()[1].split()) == (
        "Deployment lenient/api example.com/shop:1 example.com/shop:2 RollingOut admitted (Warn)"
    )
    assert result.stderr.splitlines() == [
        "Warning: you may not list all deployments, so only those in lenient are shown",
        "Warning: you may not list daemonsets, statefulsets, so they are not shown",
    ]
    assert result.exit_code == 0


def test_what_a_viewer_cannot_know_is_said(plane):
    report = status(new_user(plane, "busy", "viewer", ("apps", "deployments", "list")), "deploy")

    assert [(each["upgrade"], each["admitted"]) for each in report["objects"]] == [
        ("unknown", None)
    ]
    assert "you may not see whether an upgradegate webhook is registered" in report["warnings"][0]
    assert "assumes the built-in gates" in report["warnings"][1]


def test_a_state_that_depends_on_unreadable_pods_is_told_or_else_in_doubt(plane):
    namespace = new_namespace(plane, "podless")
    start_rollout(plane, namespace, "api")
    editor = new_user(plane, namespace, "editor", VIEW, EDIT)
    viewer = new_user(plane, namespace, "viewer", VIEW)
    pods = f"/api/v1/namespaces/{namespace}/pods"
    listed = must(plane.request("GET", pods))["items"]
    [new] = (each for each in listed if each["spec"]["containers"][0]["image"].endswith(":2"))
    waiting = {"name": "main", "state": {"waiting": {"reason": "ImagePullBackOff"}}}
    path = f"{pods}/{new['metadata']['name']}/status"
    must(plane.request("PATCH", path, {"status": {"containerStatuses": [waiting]}}))

    def seen_by(kubeconfig, *arguments):
        [found] = status(kubeconfig, "deploy/api", "-n", namespace, *arguments)["objects"]
        return found["state"], found["upgrade"], "may be wrong" in found["reason"]

    assert seen_by(plane.kubeconfig) == ("Blocked", "admitted", False)
    assert seen_by(editor, "--wait=1h") == ("Blocked", "admitted", False)
    assert seen_by(viewer) == ("RollingOut", "unknown", True)


def test_a_guess_is_not_complete(plane):
    """A restart counts as Complete unless its pods have failed."""
    namespace = new_namespace(plane, "restarted")
    apply(plane, namespace, deployment("api"))
    finish(plane, namespace, "api")
    plane.kubectl("rollout", "restart", "-n", namespace, "deploy/api")
    wait_until_rolling(plane, namespace, "api")

    def seen_by(name, *rules):
        report = status(new_user(plane, namespace, name, *rules), "deploy/api", "--wait=1ms")
        return report["objects"][0]["state"], report["objects"][0]["waitingFor"], report["code"]

    assert seen_by("editor", VIEW, EDIT) == ("Complete", None, 0)
    state, cause, code = seen_by("viewer", VIEW)
    assert (state, "pods is forbidden" in cause, code) == ("Unknown", True, 1)


def test_waiting_ends_with_the_rollout_or_the_time(plane):
    start_rollout(plane, new_namespace(plane, "slow"), "api")
    arguments = ("deploy/api", "-n", "slow", "--wait")
    assert status(plane.kubeconfig, *arguments, "1ms")["code"] == 1

    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(status, plane.kubeconfig, *arguments, "2m")
        finish(plane, "slow", "api")

    assert (upgrades(waiting.result()), waiting.result()["code"]) == ({"slow/api": "admitted"}, 0)


def test_a_webhook_that_is_down_or_gone_changes_the_answer(plane, webhook):
    editor = new_user(plane, "busy", "editor", VIEW, EDIT)

    def answers():
        return {
            upgrades(status(each, "-n", "busy"))["busy/api"] for each in (plane.kubeconfig, editor)
        }

    with webhook.stopped():
        assert answers() == {"refused (webhook down)"}
    unregister(plane)
    try:
        assert answers() == {"admitted (no webhook)"}
    finally:
        register_patiently(plane, webhook)


def test_the_installed_config_is_read(plane, webhook, tmp_path):
    """Its pods do not run, so the gates fail as their settings say."""
    (tmp_path / "gate.yaml").write_text(WIDGET_GATE)
    widget = {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}}
    namespace = new_namespace(plane, "custom")
    apply(plane, namespace, deployment("api"))
    unregister(plane)
    plane.helm(
        *("install", RELEASE, CHART, f"--set-file=customGates.widget={tmp_path / 'gate.yaml'}"),
        "--set=gates.deployment.action=Warn",
    )
    try:
        plane.wait_for_webhook_configurations()
        with installed(plane, crd_of("Widget", "example.com", served_open("v1"))):
            path = f"/apis/example.com/v1/namespaces/{namespace}/widgets"
            must(plane.request("POST", path, widget | {"spec": {"version": "2"}}))
            eventually(lambda: len(status(plane.kubeconfig, "-n", namespace)["objects"]) == 2)
            report = status(plane.kubeconfig, "-n", namespace)
            blocked = run(plane.kubeconfig, "status", "widget", "--wait=1h")
    finally:
        unregister(plane)
        register_patiently(plane, webhook)

    assert upgrades(report) == {
        "custom/api": "admitted (webhook down)",
        "custom/a": "refused (webhook down)",
    }
    assert report["objects"][1]["notes"] == ["its controller ignores this version"]
    assert "Its controller ignores this version" in blocked.stdout
    assert blocked.exit_code == 1
