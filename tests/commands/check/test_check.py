"""`upgradegate check`, with the real Deployment controller."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.gates.situations.model import merged
from tests.support.chart_registry import chart_registry
from tests.support.commands import (
    apply,
    as_stream,
    deployment,
    finish,
    gating,
    new_namespace,
    new_user,
    read_deployment,
    register_patiently,
    run,
    start_rollout,
    wait_until_rolling,
)
from tests.support.crds import crd_of, served_open
from tests.support.gated import installed, must
from tests.support.recipes import checked_upgrade
from tests.support.webhook import unregister

SHOP = Path(__file__).with_name("shop")
SETTINGS = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}}


@pytest.fixture(scope="module")
def webhook(control_plane, tmp_path_factory):
    with gating(control_plane, tmp_path_factory.mktemp("webhook")) as webhook:
        yield webhook


@pytest.fixture(scope="module")
def plane(control_plane, webhook):
    """In the namespace `busy`, `api` is on its way from version 1 to 2."""
    start_rollout(control_plane, new_namespace(control_plane, "busy"), "api")
    return control_plane


def check(plane, *objects, namespace="busy", options=(), kubeconfig=None):
    arguments = ("check", "-n", namespace, *options, "-")
    return run(kubeconfig or plane.kubeconfig, *arguments, stdin=as_stream(*objects))


def start_recipe(plane, *arguments, helm=None, **variables):
    folders = Path(sys.executable).parent, helm.parent if helm else plane.assets, os.defpath
    places = {"PATH": os.pathsep.join(map(str, folders)), "HOME": plane.folder}
    return subprocess.Popen(
        checked_upgrade(*arguments),
        env={**places, "KUBECONFIG": plane.kubeconfig, **variables},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def contents(plane, namespace):
    """What a release consists of, with Helm's own record of it."""
    found = {}
    for prefix, plural in (("api", "configmaps"), ("api", "secrets"), ("apis/apps", "deployments")):
        path = f"/{prefix}/v1/namespaces/{namespace}/{plural}"
        for each in must(plane.request("GET", path))["items"]:
            found[each["metadata"]["name"]] = each.get("spec") or each.get("data")
    return found


def test_the_helm_recipe_changes_nothing_until_all_of_a_release_can_go(plane):
    namespace = new_namespace(plane, "shop")
    release = ("shop", SHOP, "-n", namespace)
    plane.helm("install", *release)
    finish(plane, namespace, "api", "worker")
    plane.helm("upgrade", *release, "--set=version=2")
    finish(plane, namespace, "worker")
    wait_until_rolling(plane, namespace, "api")
    before, upgrade = contents(plane, namespace), (*release, "--set=version=3,migrate=true")

    # Helm's own dry run sees nothing wrong.
    rendered = plane.helm("upgrade", *upgrade, "--dry-run=server", "-ojson").stdout
    refused = run(plane.kubeconfig, "check", "-", stdin=rendered)
    assert refused.exit_code == 1
    denied, admitted, summary = refused.stdout.splitlines()
    assert denied.startswith("denied    Deployment shop/api: Deployment cannot move to ")
    assert admitted == "admitted  Deployment shop/worker: starts a rollout"
    assert summary == "2 of 3 would be admitted, 1 denied"

    with start_recipe(plane, *upgrade) as recipe:
        try:
            assert "Waiting for Deployment shop/api" in recipe.stderr.readline()
            assert contents(plane, namespace) == before
        finally:
            finish(plane, namespace, "api")
        output, errors = recipe.communicate(timeout=120)

    assert recipe.returncode == 0, errors
    assert "3 of 3 would be admitted" in output
    after = contents(plane, namespace)
    assert "migrated-to-3" in after
    assert after["settings"] == {"schema": "3"}
    for name in ("api", "worker"):
        assert after[name]["template"]["spec"]["containers"][0]["image"] == "example.com/shop:3"

    # With `helm template`, hooks and tests are in the output.
    rendered = plane.helm("template", *release, "--is-upgrade", "--set=version=3,migrate=true")
    same = run(plane.kubeconfig, "check", "-n", namespace, "-", stdin=rendered.stdout)
    assert (same.output, same.exit_code) == ("3 of 3 would be admitted, 2 hooks left out\n", 0)


def test_the_helm_recipe_stops_where_no_wait_would_help(plane):
    namespace = new_namespace(plane, "taken")
    apply(plane, namespace, SETTINGS)
    before = contents(plane, namespace)
    upgrade = ("shop", SHOP, "-n", namespace, "--install", "--set=migrate=true")

    with start_recipe(plane, *upgrade) as recipe:
        _, errors = recipe.communicate(timeout=120)

    assert recipe.returncode != 0
    assert "cannot be imported" in errors
    assert contents(plane, namespace) == before


def test_the_helm_recipe_waits_for_another_upgrade_of_the_release(plane, any_helm):
    namespace = new_namespace(plane, f"queue-{secrets.token_hex(4)}")
    release = ("shop", SHOP, "-n", namespace)
    plane.run_client(any_helm, "install", *release)
    finish(plane, namespace, "api", "worker")

    with ThreadPoolExecutor() as pool:
        first = pool.submit(
            plane.run_client, any_helm, "upgrade", *release, "--set=version=2", "--wait"
        )
        for name in ("api", "worker"):
            wait_until_rolling(plane, namespace, name)
        with start_recipe(plane, *release, "--set=version=3", helm=any_helm) as recipe:
            try:
                assert any("Waiting for the other operation" in line for line in recipe.stderr)
                assert contents(plane, namespace)["settings"] == {"schema": "2"}
            finally:
                finish(plane, namespace, "api", "worker")
            _, errors = recipe.communicate(timeout=180)

    assert (first.result().returncode, recipe.returncode) == (0, 0), errors
    assert contents(plane, namespace)["settings"] == {"schema": "3"}
    history = json.loads(plane.helm("history", "shop", "-n", namespace, "-ojson").stdout)
    assert [each["status"] for each in history] == ["superseded", "superseded", "deployed"]


def test_the_helm_recipe_updates_dependencies(plane, any_helm, tmp_path):
    dependency = {"name": "shop", "version": "*", "repository": f"file://{SHOP}"}
    chart = {"apiVersion": "v2", "name": "top", "version": "1.0.0", "dependencies": [dependency]}
    (tmp_path / "Chart.yaml").write_text(json.dumps(chart))
    namespace = new_namespace(plane, f"top-{secrets.token_hex(4)}")
    release = ("top", tmp_path, "-n", namespace, "--install", "--dependency-update")

    with start_recipe(plane, *release, helm=any_helm) as recipe:
        output, errors = recipe.communicate(timeout=120)

    assert recipe.returncode == 0, errors
    assert "3 of 3 would be admitted" in output
    assert {"api", "worker", "settings"} <= contents(plane, namespace).keys()

    shutil.rmtree(tmp_path / "charts")
    rendered = plane.run_client(any_helm, "template", tmp_path, "--dependency-update").stdout
    assert not rendered.startswith("---")
    assert run(plane.kubeconfig, "check", "-n", namespace, "-", stdin=rendered).exit_code == 0


def test_a_chart_from_a_registry(plane, any_helm, tmp_path):
    """From 4.2.1, Helm prints to standard output what these print to standard error."""
    plane.helm("package", SHOP, "--version=1.0.0+a", "--destination", tmp_path)
    namespace = new_namespace(plane, f"oci-{secrets.token_hex(4)}")
    with chart_registry(next(tmp_path.glob("*.tgz")), "shop", "1.0.0+a") as url:
        release = ("shop", url, "--version=1.0.0+a", "--plain-http", "-n", namespace)
        for command in ("template",), ("upgrade", "--install", "--dry-run=server", "-ojson"):
            rendered = plane.run_client(any_helm, *command, *release)
            both = rendered.stderr + rendered.stdout
            assert "Pulled: " in both
            result = run(plane.kubeconfig, "check", "-n", namespace, "-", stdin=both)
            assert result.output.startswith("3 of 3 would be admitted")

        with start_recipe(plane, *release, "--install", helm=any_helm) as recipe:
            _, errors = recipe.communicate(timeout=120)
    assert recipe.returncode == 0, errors


def test_an_object_ahead_of_helms_output_is_not_taken_for_progress(plane):
    text = f"{as_stream(deployment('api', '3'))}\n---\n# Source: a.yaml\n{as_stream(SETTINGS)}"
    result = run(plane.kubeconfig, "check", "-n", "busy", "-", stdin=text)
    assert result.stdout.endswith("1 of 2 would be admitted, 1 denied\n")


def test_the_helm_recipe_checks_the_cluster_that_helm_would_use(plane, tmp_path):
    config = json.loads(plane.kubeconfig.read_text()) | {"current-context": "absent"}
    (tmp_path / "config").write_text(json.dumps(config))
    release = ("shop", SHOP, "-n", new_namespace(plane, "chosen"), "--install")
    variables = {"KUBECONFIG": tmp_path / "config", "HELM_KUBECONTEXT": "test"}

    for flags, code in (["--kube-context=test"], 2), ([], 0):
        with start_recipe(plane, *release, *flags, **variables) as recipe:
            _, errors = recipe.communicate(timeout=120)
        assert recipe.returncode == code, errors
    with start_recipe(plane, *release, **variables, HELM_KUBEASUSER="other") as recipe:
        assert "Choose the cluster" in recipe.communicate(timeout=120)[1]


def test_the_report_as_json(plane):
    release = deployment("api", "3"), SETTINGS
    result = check(plane, *release, options=["-ojson"])

    report = json.loads(result.stdout)
    assert report["objects"][0].pop("message").startswith("Deployment cannot move to")
    common = {
        "namespace": "busy",
        "startsRollout": False,
        "warnings": [],
        "held": False,
        "opensAt": None,
    }
    denied = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "api", "result": "denied"}
    admitted = {"apiVersion": "v1", "kind": "ConfigMap", "name": "settings", "result": "admitted"}
    assert report == {
        "admitted": False,
        "objects": [
            {**denied, **common, "mayClear": True},
            {**admitted, **common, "mayClear": False, "message": None},
        ],
        "clashes": [],
        "warnings": [],
        "summary": {"admitted": 1, "denied": 1, "refused": 0, "unchecked": 0, "hooks": 0},
    }
    assert result.exit_code == 1

    back = json.loads(check(plane, deployment("api", "1"), options=["-ojson"]).stdout)
    assert (back["admitted"], back["objects"][0]["startsRollout"]) == (True, True)


def test_unchanged_and_new_objects_pass_and_nothing_is_stored(plane):
    before = contents(plane, "busy")
    generated = merged(SETTINGS, {"metadata": {"name": None, "generateName": "run-"}})

    result = check(plane, deployment("api", "2"), deployment("new"), SETTINGS, generated)

    assert (result.output, result.exit_code) == ("4 of 4 would be admitted\n", 0)
    assert contents(plane, "busy") == before


def test_a_way_out_passes_with_the_gates_warning(plane):
    back = check(plane, deployment("api", "1"))
    assert "warning   Deployment busy/api: going back, though" in back.stdout
    assert back.exit_code == 0

    denial = check(plane, deployment("api", "3")).stdout
    override = {"upgradegate/override-to": re.search(r"override-to=(\S+)", denial)[1]}
    overridden = merged(deployment("api", "3"), {"metadata": {"annotations": override}})
    assert check(plane, overridden).exit_code == 0
    assert read_deployment(plane, "busy", "api")["metadata"]["generation"] == 2


def test_kubectl_diff_shows_nothing_during_a_rollout(plane):
    release = as_stream(SETTINGS, deployment("api", "3"))
    result = plane.kubectl("diff", "-n", "busy", "-f-", stdin=release, check=False)
    assert (result.returncode, result.stdout) == (2, "")


def test_a_wait_that_runs_out_exits_1(plane):
    result = check(plane, deployment("api", "3"), SETTINGS, options=["--wait=2s"])

    assert result.stderr.startswith("[0:00 of 0:02] Waiting for Deployment busy/api: ")
    assert result.stderr.count("\n") == 1
    assert result.stdout.endswith("1 of 2 would be admitted, 1 denied\n")
    assert result.exit_code == 1


def test_what_the_release_itself_creates_is_no_obstacle(plane):
    crd = crd_of("Widget", "example.com", served_open("v1"))
    widget = {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}}
    namespace = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "fresh"}}

    whole = check(plane, namespace, crd, widget, deployment("api"), namespace="fresh")
    assert (whole.output, whole.exit_code) == ("4 of 4 would be admitted\n", 0)

    without = check(plane, widget, deployment("api"), namespace="fresh")
    assert "refused   Widget fresh/a: this cluster does not serve Widget" in without.stdout
    assert 'namespaces "fresh" not found' in without.stdout
    assert without.stdout.endswith("1 of 2 would be admitted, 1 refused\n")

    older = crd_of("Widget", "example.com", served_open("v1"))
    schema = {"type": "object", "required": ["spec"], "properties": {"spec": {"type": "object"}}}
    older["spec"]["versions"][0]["schema"]["openAPIV3Schema"] = schema
    with installed(plane, older):
        assert check(plane, widget).exit_code == 1
        assert check(plane, crd, widget).exit_code == 0
        assert check(plane, older, widget).exit_code == 1

        stored = widget | {"spec": {}}
        plane.kubectl("apply", "--server-side", "-n", "busy", "-f-", stdin=as_stream(stored))
        grown = stored | {"extra": "x"}
        assert check(plane, grown).exit_code == 1
        assert "no gate was asked" in check(plane, crd, grown).stdout


def test_a_refusal_that_is_not_a_gates_is_named_and_not_waited_for(plane):
    moved = merged(deployment("other", "3"), {"metadata": {"name": "api"}})

    result = check(plane, moved, options=["--wait=1h"])

    assert re.match(r"refused   Deployment busy/api: .*field is immutable", result.stdout)
    assert result.exit_code == 1


def test_a_user_of_one_namespace_needs_only_the_rights_to_deploy(plane):
    rights = (("apps", "deployments", "get patch"), ("", "configmaps", "get create patch"))
    deployer = new_user(plane, "busy", "deployer", *rights)
    denied = run(deployer, "check", "-", stdin=as_stream(deployment("api", "3")))
    assert (denied.stdout.split()[0], denied.stderr, denied.exit_code) == ("denied", "", 1)

    reader = new_user(plane, "busy", "reader", ("apps", "deployments", "get"))
    result = check(plane, deployment("api", "3"), kubeconfig=reader, options=["--wait=1h"])
    assert re.match(r"unchecked Deployment busy/api: .*cannot patch", result.stdout)
    assert "you may not see whether an upgradegate webhook is registered" in result.stderr
    assert result.exit_code == 2


def test_a_gate_in_warn_admits_and_is_quoted(plane):
    start_rollout(plane, new_namespace(plane, "lenient"), "api")

    result = check(plane, deployment("api", "3"), namespace="lenient")

    assert "warning   Deployment lenient/api: would be denied: " in result.stdout
    assert result.exit_code == 0


def test_a_webhook_that_is_down_or_gone_is_reported(plane, webhook):
    user = new_user(plane, "busy", "user", ("apps", "*", "get patch"), ("", "configmaps", "*"))
    with webhook.stopped():
        down = check(plane, deployment("api", "3"))
    assert down.stdout.startswith("refused   Deployment busy/api: failed calling webhook")
    assert "Warning: the webhook does not answer" in down.stderr
    assert down.exit_code == 1

    unregister(plane)
    try:
        for kubeconfig in (plane.kubeconfig, user):
            gone = check(plane, deployment("api", "3"), kubeconfig=kubeconfig)
            assert re.match("Warning: no upgradegate webhook .* nothing is gated", gone.stderr)
            assert gone.stdout.endswith("1 of 1 would be admitted with no gate asked\n")
            assert gone.exit_code == 0
    finally:
        register_patiently(plane, webhook)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "there is no object to check"),
        ("# Source: empty.yaml\n---\n", "there is no object to check"),
        ("a: [", "<stdin>:"),
        ("Release shop has been upgraded", "it has no apiVersion"),
        ("{apiVersion: v1, kind: Pod}", "this Pod has no name"),
        ("{apiVersion: v1, kind: Pod, metadata: {name: 7}}", "metadata.name must be a string"),
    ],
)
def test_input_that_cannot_be_read_exits_2(plane, text, complaint):
    result = run(plane.kubeconfig, "check", "-", stdin=text)
    assert complaint in result.stderr
    assert result.exit_code == 2
