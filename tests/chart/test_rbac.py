"""Helm and `doctor` each derive the RBAC. The chart grants what `doctor` asks for, and no more."""

import json
from itertools import product

import pytest

from tests.chart.rendered import config_of
from tests.gates.guide import blocks
from upgradegate._commands.doctor.permissions import Need, needs_of

RELATED = """
lock: {name: "'one'"}
related:
  apps: {gate: deployment}
  plan: {resource: {group: example.com, version: v1, plural: plans}, name: "'a'"}
"""
VALUES = {
    "defaults": {},
    "all that is optional turned off": {
        "recordEvents": False,
        "resumeDeployers": False,
        "tls": {"mode": "CertManager"},
        "gates": {name: {"action": "Disabled"} for name in ("nodepool", "revision", "daemonset")},
    },
    "a custom gate, groups and a survey": {
        "resumeDeployers": False,
        "monitoring": {"alerts": True},
        "gates": {name: {"action": "Disabled"} for name in ("deployment", "capi-cluster")},
        "customGates": {"a": blocks("yaml")[0] + RELATED},
        "groups": {
            "first": {"gates": ["database"], "maxConcurrent": 1},
            "then": {
                "gates": ["nodepool"],
                "after": [{"group": "first"}, {"gate": "capi-cluster"}],
            },
        },
    },
    "groups that hold, drain, or have a disabled gate": {
        "resumeDeployers": False,
        "gates": {"flux-helmrelease": {"action": "Disabled"}},
        "groups": {
            "apps": {"gates": ["deployment", "daemonset"], "hold": True, "namespaces": ["shop"]},
            "data": {"gates": ["statefulset"], "hold": False},
            "charts": {"gates": ["flux-helmrelease"], "hold": True},
        },
    },
}


def granted(objects, component):
    for binding in objects.values():
        if f"upgradegate-{component}" in [each["name"] for each in binding.get("subjects", ())]:
            namespace = binding["metadata"].get("namespace", "")
            for rule in objects["{kind}/{name}".format(**binding["roleRef"])]["rules"]:
                parts = rule["verbs"], rule["apiGroups"], rule["resources"]
                for verb, group, path, name in product(*parts, rule.get("resourceNames", [""])):
                    resource, _, subresource = path.partition("/")
                    yield Need(verb, group, resource, subresource, namespace, name)


@pytest.mark.parametrize("name", VALUES)
def test_each_account_gets_exactly_what_doctor_checks(render, tmp_path, name):
    (tmp_path / "values.json").write_text(json.dumps(VALUES[name]))
    objects = render("--values", tmp_path / "values.json")
    config = config_of(objects, tmp_path)
    for component in ("webhook", "reconcile"):
        assert set(granted(objects, component)) == needs_of(component, config, "guard")
