"""What the chart derives from gate and overlay files."""

import json
import subprocess

import pytest
import yaml

from tests.gates.guide import blocks
from tests.gates.judging import config_of, default_config
from tests.support.webhook import CHART
from upgradegate._gates.coverage import OPT_IN_LABEL, OPT_IN_VALUE

GATE = blocks("yaml")[0]


@pytest.fixture
def helm(kube_assets):
    def run(*arguments, values=None):
        command = [kube_assets / "helm", *map(str, arguments)]
        return subprocess.run(
            command, input=json.dumps(values or {}), capture_output=True, text=True
        )

    return run


@pytest.fixture
def render(helm):
    def run(values=None, chart=CHART):
        result = helm("template", chart, "--values=-", values=values)
        assert result.returncode == 0, result.stderr
        return list(filter(None, yaml.load_all(result.stdout, yaml.CSafeLoader)))

    return run


def of_kind(objects, kind):
    return [each for each in objects if each["kind"] == kind]


def config_text(objects):
    pod = of_kind(objects, "Deployment")[0]["spec"]["template"]
    return pod["metadata"]["annotations"]["upgradegate/config.yaml"]


def hooks(objects):
    [configuration] = of_kind(objects, "ValidatingWebhookConfiguration")
    return {hook["name"].split(".")[0]: hook for hook in configuration["webhooks"]}


def grants(objects):
    rules = [rule for role in of_kind(objects, "ClusterRole") for rule in role["rules"]]
    return {(verb, name) for rule in rules for verb in rule["verbs"] for name in rule["resources"]}


def test_the_packaged_chart_registers_the_gates_that_the_server_loads(helm, render, tmp_path):
    assert helm("package", CHART, "--destination", tmp_path).returncode == 0
    objects = render(chart=next(tmp_path.glob("*.tgz")))

    gates = default_config().gates
    for gate in (gate.definition for gate in gates):
        hook = hooks(objects)[f"gate-{gate.name}"]
        selector = {"matchLabels": {OPT_IN_LABEL: OPT_IN_VALUE}} if gate.opt_in else {}
        assert (hook["failurePolicy"], hook["objectSelector"]) == (gate.failure_policy, selector)
        assert [(rule["resources"], rule["operations"]) for rule in hook["rules"]] == [
            ([resource.plural], list(gate.operations)) for resource in gate.resources
        ]


def test_a_disabled_gates_lock_needs_no_permission(render):
    objects = render({"gates": {"nodepool": {"action": "Disabled"}}})

    assert ("get", "nodepools") not in grants(objects)


def test_only_a_gate_that_denies_fails_closed_and_a_disabled_one_leaves_nothing(render):
    actions = {"clusterversion": "Warn", "nodepool": "Audit", "flux-helmrelease": "Disabled"}

    objects = render({"gates": {name: {"action": action} for name, action in actions.items()}})

    policies = [hooks(objects).get(f"gate-{name}", {}).get("failurePolicy") for name in actions]
    assert policies == ["Ignore", "Ignore", None]
    assert ("get", "helmcharts") not in grants(objects)


def test_settings_and_the_newer_keys_reach_the_registration_and_the_server(render, tmp_path):
    gate = GATE.replace("version: v1,", "versions: [v2, v1],") + (
        "failurePolicy: Ignore\nrelated: {apps: {gate: deployment}}\nreturns: my.never()\n---\n"
        "apiVersion: upgradegate/v1\nkind: Functions\nname: my\n"
        "functions: [{name: never, expression: 'false'}]\n"
    )
    settings = {
        "deployment": {"action": "Disabled"},
        "argo-rollout": {"action": "Disabled"},
        "nodepool": {"failurePolicy": "Ignore", "blockedAfterSeconds": 8_640_000},
    }

    objects = render({"customGates": {"a": gate}, "gates": settings})

    assert hooks(objects)["gate-database"]["rules"][0]["apiVersions"] == ["v2", "v1"]
    for name in ("gate-database", "gate-nodepool"):
        assert hooks(objects)[name]["failurePolicy"] == "Ignore"
    assert grants(objects) >= {("list", "deployments"), ("list", "replicasets")}
    loaded = {each.name: each for each in config_of(tmp_path, config_text(objects)).gates}
    assert loaded["nodepool"].definition.blocked_after_seconds == 8_640_000


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setting", "path", "drained"),
    [
        ({}, None, ()),
        ({"hold": False}, "/mutate", ("database",)),
        ({"hold": True}, "/mutate/holding", ()),
    ],
)
def test_only_the_key_hold_adds_entries_and_rights(render, tmp_path, setting, path, drained):
    gate = GATE + "hold: {set: {spec.frozen: 'true'}, keepStatus: [seen]}"
    group = {"gates": ["database", "daemonset"], "namespaces": ["shop"], **setting}

    objects = render({"customGates": {"a": gate}, "groups": {"a": group}})

    entries = {hook["name"]: hook for each in objects for hook in each.get("webhooks", ())}
    added = [name for name in entries if "hold" in name or "held" in name]
    assert config_of(tmp_path, config_text(objects)).settings.drain_holds == drained
    assert (
        (("patch", "databases") in grants(objects)) == bool(of_kind(objects, "Job")) == bool(path)
    )
    assert not grants(objects) & {("patch", "daemonsets"), ("patch", "replicasets")}
    mutating = entries["gate-database.mutate.upgradegate"]
    assert mutating["clientConfig"]["service"]["path"] == (path or "/mutate")
    if not path:
        assert added == []
        return
    status, held = (entries[name] for name in added)
    assert status["rules"][0]["resources"] == ["databases/status"]
    assert status["namespaceSelector"]["matchExpressions"][0]["values"] == ["shop"]
    assert "object[?'spec'][?'frozen'] !=" in held["matchConditions"][0]["expression"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "gate",
    [yaml.safe_load(GATE), GATE, "\ufeff" + f"--- # note\n{GATE}---\n".replace("\n", "\r\n")],
    ids=["a mapping", "text", "text saved on Windows"],
)
def test_a_custom_gate_reaches_the_registration_and_the_server(render, tmp_path, gate):
    objects = render({"customGates": {"a": gate}})

    assert "gate-database" in hooks(objects)
    loaded = config_of(tmp_path, config_text(objects))
    assert loaded.gates[-1].definition == config_of(tmp_path, GATE).gates[-1].definition


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"gates": {"nodepol": {"action": "Warn"}}}, "gates.nodepol: there is no such gate"),
        ({"customGates": {"a": "a: b: c"}}, "customGates.a is not YAML"),
        ({"customOverlays": {"a": GATE}}, "kind Overlay"),
        ({"customGates": {"a": GATE.replace("target:", "installed:")}}, "needs target"),
        ({"customGates": {"a": GATE + "related: {a: {gate: database}}"}}, "leads back to it"),
        ({"customGates": {"a": GATE.replace("databases", "'*'")}}, "a lower-case name"),
        ({"customGates": {"a": GATE.replace("example.com", "'*'")}}, "no wildcard"),
        (
            {"customGates": {"a": GATE + "related: {a: {resource: {group: '', plural: '*'}}}"}},
            "no wildcard",
        ),
        ({"customGates": {"a": GATE, "b": GATE}}, "b: another Gate is already called database"),
        ({"groups": {"a": {"gates": ["nodepool"], "hold": "yes"}}}, "/groups/a/hold"),
        ({"groups": {"a": {"maxConcurrent": 1}}}, "groups.a needs gates"),
        ({"customGates": {"a": GATE.replace("example.com", "apiextensions.k8s.io")}}, "CRDs"),
    ],
)
def test_bad_values_stop_the_rendering(helm, values, cause):
    result = helm("template", CHART, "--values=-", values=values)

    assert result.returncode != 0
    assert cause in result.stderr
