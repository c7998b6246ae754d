"""`lint` refuses a gate exactly when the real apiserver refuses the chart's registration of it."""

import json
import re

import yaml
from click.testing import CliRunner

from tests.gates.server_expressions import TARGETS, gate_with
from tests.support.paths import ROOT
from upgradegate._commands.main import main

_CONFIGURATIONS = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations"


def test_lint_and_the_apiserver_agree(control_plane):
    variants = [{"target": target} for target in TARGETS]
    variants += [{"target": target, "operations": ["CREATE"]} for target in TARGETS]
    variants += [
        {"preflight": {"when": when, "warning": "a check"}}
        for when in ("self.spec.mode in ['a', 1]", "self.spec.mode in ['a', 'b']")
    ]
    gates = {f"probe-{i}": gate_with(name=f"probe-{i}", **keys) for i, keys in enumerate(variants)}
    values = json.dumps({"customGates": gates})
    rendered = control_plane.helm("template", ROOT / "charts/upgradegate", "-f-", stdin=values)
    [registration] = [
        each
        for each in yaml.load_all(rendered.stdout, yaml.CSafeLoader)
        if each and each["kind"] == "ValidatingWebhookConfiguration"
    ]
    release = "1." + control_plane.request("GET", "/version").body["minor"]

    by_server, by_lint = {}, {}
    for name, gate in gates.items():
        hooks = [
            each for each in registration["webhooks"] if re.search(rf"\b{name}\b", each["name"])
        ]
        alone = {**registration, "webhooks": hooks}
        assert hooks
        reply = control_plane.request("POST", f"{_CONFIGURATIONS}?dryRun=All", alone)
        assert reply.ok or "compilation failed" in reply.message, reply.message
        result = CliRunner().invoke(
            main, ["lint", "--kube-version", release, "-"], json.dumps(gate)
        )
        assert result.exit_code == 0 or "would refuse to register" in result.output, result.output
        by_server[str(gate)], by_lint[str(gate)] = reply.ok, result.exit_code == 0

    assert by_lint == by_server
    assert set(by_server.values()) == {True, False}
