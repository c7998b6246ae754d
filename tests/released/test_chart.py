"""Chart values, and what `helm upgrade` needs to stay the same."""

import shutil
import subprocess

import pytest
import yaml

from tests.released.holding import FILES, GUIDE, RULE_FILES, lacks, read, run
from tests.support.webhook import CHART

pytestmark = pytest.mark.slow

RENDERED = read("rendered.yaml")


@pytest.fixture
def render(kube_assets):
    def objects(*arguments):
        command = [kube_assets / "helm", "template", "upgradegate", CHART, "-n", "guard"]
        result = subprocess.run([*command, *arguments], capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        found = filter(None, yaml.load_all(result.stdout, yaml.CSafeLoader))
        return {f"{each['kind']}/{each['metadata']['name']}": each for each in found}

    return objects


def config_file(objects):
    return objects["Deployment/upgradegate-webhook"]["spec"]["template"]["metadata"]["annotations"][
        "upgradegate/config.yaml"
    ]


def assert_config_loads(objects, folder):
    (folder / "config.yaml").write_text(config_file(objects))
    result = run("validate", "--config", folder / "config.yaml", "--allow-empty", "-", stdin="")
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize("name", RENDERED)
def test_values_render_the_same_objects(render, name):
    assert lacks(render("--values", FILES / "values" / f"{name}.yaml"), RENDERED[name]) == []


def test_reuse_values_fails_and_names_the_way_to_upgrade(any_helm, tmp_path):
    """It puts the old chart's defaults in place of the new one's."""
    chart = shutil.copytree(CHART, tmp_path / "chart")
    shutil.copy(FILES / "values" / "defaults.yaml", chart / "values.yaml")
    result = subprocess.run([any_helm, "template", chart], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (1, "")
    assert "--reset-then-reuse-values" in result.stderr


def test_the_immutable_fields_stay(render):
    objects = render()
    for component in ("webhook", "reconcile"):
        name = f"upgradegate-{component}"
        labels = {"name": "upgradegate", "instance": "upgradegate", "component": component}
        labels = {f"app.kubernetes.io/{key}": value for key, value in labels.items()}
        assert objects[f"Deployment/{name}"]["spec"]["selector"] == {"matchLabels": labels}
        assert objects[f"ClusterRoleBinding/{name}"]["roleRef"]["name"] == name


def test_values_reach_the_config_file(render):
    objects = render(
        *("--values", FILES / "values" / "self-managed.yaml"),
        f"--set-file=customGates.a={GUIDE / 'gate.yaml'}",
        f"--set-file=customOverlays.a={GUIDE / 'overlay.yaml'}",
    )
    released = list(yaml.safe_load_all((FILES / "chart-config.yaml").read_text()))
    del released[0]["warnIfUngated"]  # The server ignores it.
    assert lacks(list(yaml.safe_load_all(config_file(objects))), released) == []


@pytest.mark.parametrize("form", [str, yaml.safe_load], ids=["text", "mapping"])
def test_gate_and_overlay_files_render_as_custom_ones(render, tmp_path, form):
    values, hooks = {"customGates": {}, "customOverlays": {}}, []
    for file in (*RULE_FILES, GUIDE / "gate.yaml", GUIDE / "overlay.yaml"):
        rule = read(file)
        values[f"custom{rule['kind']}s"][rule["name"]] = form(file.read_text())
        rules = [{"resources": [resource["plural"]]} for resource in rule["resources"]]
        name = f"{rule['kind'].lower()}-{rule['name']}.validate.upgradegate"
        hooks.append({"name": name, "rules": rules})
    (tmp_path / "values.yaml").write_text(yaml.safe_dump(values))

    objects = render("--values", tmp_path / "values.yaml")

    assert lacks(objects["ValidatingWebhookConfiguration/upgradegate"]["webhooks"], hooks) == []
    assert_config_loads(objects, tmp_path)
