"""What `make chart` writes: the chart's copies of `schemas/`, and its golden renderings."""

import json
import os
import shutil
import subprocess

import yaml

from tests.support.paths import ROOT

CHART = ROOT / "charts" / "upgradegate"
GOLDEN = ROOT / "tests" / "chart" / "golden"
# For each folder of the chart, the files of `schemas/` that it copies.
FOLDERS = {
    "gates": "gates/*.yaml",
    "overlays": "overlays/*.yaml",
    "definitions": "crds/*.upgradegate.yaml",
}
GOLDEN_VALUES = {
    "defaults": {},
    "permission-and-namespace": {
        "overrides": {"requirePermission": True},
        "namespaces": {"shop": {"optIn": True}},
    },
}


def wanted_copies():
    """Each file's content, by its path in the chart."""
    return {
        f"{folder}/{path.name}": path.read_bytes()
        for folder, pattern in FOLDERS.items()
        for path in (ROOT / "schemas").glob(pattern)
        if not path.name.endswith(".testsuite.yaml")
    }


def present_copies():
    paths = [path for folder in FOLDERS for path in CHART.glob(f"{folder}/*")]
    return {path.relative_to(CHART).as_posix(): path.read_bytes() for path in paths}


def golden_rendering(helm, values):
    """A line for each webhook entry and RBAC rule, with the CEL of one gate's entries in full."""
    command = [helm, "template", "upgradegate", CHART, "--namespace=upgradegate", "--values=-"]
    text = subprocess.check_output(command, input=json.dumps(values), text=True)
    lines = [f"# `make chart` writes this, for the values {json.dumps(values)}"]
    objects = filter(None, yaml.load_all(text, yaml.CSafeLoader))
    for each in sorted(objects, key=lambda each: (each["kind"], each["metadata"]["name"])):
        lines.append(f"{each['kind']}/{each['metadata']['name']}")
        lines += (f"  {_rule(rule, 'verbs')}" for rule in each.get("rules", ()))
        for hook in each.get("webhooks", ()):
            lines += _entry(hook)
    return "\n".join(lines) + "\n"


def _rule(rule, actions):
    resources = ",".join(rule["resources"] + rule.get("resourceNames", []))
    return f"{','.join(rule[actions])} {rule['apiGroups'][0]}/{resources}"


def _entry(hook):
    rules = "; ".join(_rule(rule, "operations") for rule in hook["rules"])
    path = hook["clientConfig"]["service"]["path"]
    yield f"  {hook['name']}: {hook['failurePolicy']} {path} {rules}"
    if "gate-deployment." in hook["name"]:
        for key in sorted(hook.keys() & {"objectSelector", "namespaceSelector"}):
            yield f"    {key}: {json.dumps(hook[key])}"
        for condition in hook["matchConditions"]:
            yield f"    {condition['name']}:"
            yield from (f"      {line}" for line in condition["expression"].splitlines())


if __name__ == "__main__":
    copies = wanted_copies()
    for name in present_copies().keys() - copies.keys():
        (CHART / name).unlink()
    for name, content in copies.items():
        (CHART / name).write_bytes(content)
    helm = shutil.which("helm", path=os.environ.get("KUBEBUILDER_ASSETS")) or "helm"
    for name, values in GOLDEN_VALUES.items():
        (GOLDEN / f"{name}.txt").write_text(golden_rendering(helm, values))
