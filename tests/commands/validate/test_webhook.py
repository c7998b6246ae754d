import json

import pytest
import yaml

from tests.commands.validate.running import check, invoke, validate, widget, write
from tests.gates.fleet import group_documents, named
from tests.gates.situations.model import merged, without
from tests.support.commands import as_stream
from tests.support.paths import ROOT
from tests.support.workloads import IDLE_DEPLOYMENT, running

EXAMPLES = ROOT / "examples" / "validate"
UPGRADE = (EXAMPLES / "upgrade.yaml").read_text()
MID_ROLLOUT = ("--old", EXAMPLES / "rolling-out.yaml")
OVERLAY = """
apiVersion: upgradegate/v1
kind: Overlay
name: small-widgets
resources: [{group: example.com, version: v1, kind: Widget, plural: widgets}]
schema:
  type: object
  properties:
    spec: {type: object, properties: {size: {type: integer, maximum: 3}}}
"""


def test_an_overlapping_upgrade_is_denied_at_the_edit_when_asked():
    new = write("new.yaml", UPGRADE)
    assert validate(*MID_ROLLOUT, new).statuses == ["passed"]
    report = validate("--webhook", *MID_ROLLOUT, new)
    assert (report.exit_code, report.places) == (1, ["new.yaml:9:14"])
    assert "4.19.7" in report.finding["message"]


def test_the_webhooks_warnings_do_not_fail_the_run():
    new = write("new.yaml", UPGRADE.replace("4.20.1", "4.19.2"))
    report = validate("--webhook", *MID_ROLLOUT, new)
    assert (report.exit_code, {each["severity"] for each in report.findings}) == (0, {"warning"})


def test_a_config_brings_its_own_rules():
    report = check(widget("size: 4"), "--config", write("overlay.yaml", OVERLAY))
    assert "less than or equal to 3" in report.finding["message"]


@pytest.mark.parametrize(
    ("spec", "status"),
    [("size: ${SIZE}", "partial"), ("size: 4\nnote: ${NOTE}", "failed")],
)
def test_an_overlay_judges_all_but_the_unknown_values(spec, status):
    assert check(widget(spec), "--config", write("overlay.yaml", OVERLAY)).statuses == [status]


def test_a_bad_config_stops_the_run():
    config = write("overlay.yaml", OVERLAY.replace("name:", "nmae:"))
    result = invoke("--config", config, "crd.yaml")
    assert result.exit_code == 2
    assert "overlay.yaml:4:1" in result.stderr


def revision(number, **more):
    metadata = {
        "name": f"demo-{number}",
        "labels": {"olm.operatorframework.io/owner-name": "demo"},
        "annotations": {"olm.operatorframework.io/bundle-version": f"{number}.0.0"},
    }
    spec = {"revision": number, "lifecycleState": "Active", "collisionProtection": "Prevent"}
    head = {"apiVersion": "olm.operatorframework.io/v1", "kind": "ClusterObjectSet"}
    return json.dumps({**head, "metadata": metadata, "spec": spec, **more})


def test_old_objects_and_earlier_input_serve_as_related_objects():
    succeeded = {"conditions": [{"type": "Succeeded", "status": "True"}]}
    first = write("1.json", revision(1, status=succeeded))
    second, third = (write(f"{number}.json", revision(number)) for number in (2, 3))
    assert validate("--webhook", first, second, third).statuses == ["passed", "passed", "failed"]
    report = validate("--webhook", "--old", first, "--old", second, third)
    assert "demo-2" in report.finding["message"]


def deployment(image, **more):
    labels = {"upgradegate/gate": "enabled"}
    template = {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [{"image": image}]}}
    spec = {"replicas": 2, "selector": {"matchLabels": {"app": "web"}}, "template": template}
    metadata = {"name": "web", "labels": labels, "generation": 2}
    head = {"apiVersion": "apps/v1", "kind": "Deployment"}
    return json.dumps({**head, "metadata": metadata, "spec": spec, **more})


@pytest.mark.parametrize(
    ("image", "status"),
    [
        ("web:2", "passed"),
        ("web:3", "failed"),
        ("web:${TAG}", "partial"),
        ("${NAME}:2", "partial"),
        ("web:3.${PATCH}", "failed"),
        ("${NAME}:3", "failed"),
    ],
)
def test_a_built_in_kind_is_gated_as_written(image, status):
    rolling = {"observedGeneration": 2, "replicas": 3, "updatedReplicas": 1}
    old = write("old.json", deployment("web:2", status=rolling))
    assert validate("--webhook", "--old", old, "-", stdin=deployment(image)).statuses == [status]


@pytest.mark.parametrize(
    ("cpu", "codes"),
    [
        (0.5, []),
        ("500m", []),
        ("600m", ["Denied"]),
        ("${CPU}", ["LeftToUnknown"]),
        ("0.${N}", ["LeftToUnknown"]),
    ],
)
def test_the_defaults_in_an_export_are_no_upgrade(cpu, codes):
    def with_pod(container, **pod):
        containers = [{"name": "web", "image": "web:2"} | container]
        spec = {"template": {"spec": {"containers": containers, **pod}}}
        return merged(json.loads(deployment("web:2")), {"spec": spec})

    stored = {"resources": {"requests": {"cpu": "500m"}}, "imagePullPolicy": "IfNotPresent"}
    rolling = {"observedGeneration": 2, "replicas": 3, "updatedReplicas": 1}
    export = with_pod(stored, dnsPolicy="ClusterFirst") | {"status": rolling}
    manifest = with_pod({"resources": {"requests": {"cpu": cpu}}})
    files = write("old.json", json.dumps(export)), write("new.json", json.dumps(manifest))

    assert [each["code"] for each in validate("--webhook", "--old", *files).findings] == codes


PAUSABLE = """
apiVersion: upgradegate/v1
kind: Gate
name: gadget
resources: [{group: example.com, version: v1, kind: Gadget, plural: gadgets}]
target: self.spec.version
states: [{state: Complete, when: "true"}]
warnings:
  - when: written.metadata.?annotations.paused.hasValue()
    text: "'it is paused'"
"""


@pytest.mark.parametrize(("options", "is_warned_of"), [([], True), (["--literal"], False)])
def test_a_gate_sees_an_annotation_that_an_apply_keeps(options, is_warned_of):
    head = {"apiVersion": "example.com/v1", "kind": "Gadget", "metadata": {"name": "a"}}
    first, second = (head | {"spec": {"version": each}} for each in "12")
    applied = {"kubectl.kubernetes.io/last-applied-configuration": json.dumps(first)}
    export = merged(first, {"metadata": {"uid": "u", "annotations": applied | {"paused": ""}}})
    files = write("old.json", json.dumps(export)), write("new.json", json.dumps(second))
    config = "--config", write("gate.yaml", PAUSABLE)
    report = validate(*options, *config, "--ignore-missing-crds", "--old", *files)
    assert any("it is paused" in each["message"] for each in report.findings) == is_warned_of


@pytest.mark.parametrize(
    ("options", "severity"),
    [
        ([], "error"),
        (["--unknown-fields", "ignore"], "warning"),
        (["--unknown-fields", "ignore", "--webhook"], "error"),
    ],
)
def test_a_mode_that_the_crd_would_prune_is_never_dropped_in_silence(options, severity):
    crd = yaml.safe_load(
        (ROOT / "schemas/crds/clusterversions.config.openshift.io.yaml").read_text()
    )
    spec = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
    del spec["properties"]["desiredUpdate"]["properties"]["mode"]
    write("crd.yaml", json.dumps(crd))
    finding = check(UPGRADE + "    mode: Preflight\n", *options).finding
    assert (finding["field"], finding["severity"]) == ("spec.desiredUpdate.mode", severity)
    assert "real upgrade" in finding["hint"]


def upgrade_two(config, *others):
    """Validate an upgrade of two idle Deployments, after `others`."""
    old = [named(IDLE_DEPLOYMENT, "a"), named(IDLE_DEPLOYMENT, "b", namespace=None)]
    new = [without(merged(each, running("2")), "status") for each in old]
    files = write("old.json", as_stream(*old)), write("new.json", as_stream(*others, *new))
    return validate("--webhook", "--config", write("config.yaml", config), "--old", *files)


def test_a_group_that_holds_admits_all_of_a_release():
    group = {"gates": ["deployment"], "maxConcurrent": 1, "hold": True}

    report = upgrade_two(group_documents({"apps": group}))

    assert report.exit_code == 0
    assert ["held until its turn" in each["message"] for each in report.findings] == [True, True]


@pytest.mark.parametrize(
    ("namespace", "denials"), [("default", 2), ("upgradegate", 2), ("other", 0), (None, 2)]
)
def test_a_freeze_in_the_input_denies_what_it_covers(namespace, denials):
    header = {"apiVersion": "policy.upgradegate/v1", "kind": "Freeze", "spec": {"reason": "Sale"}}
    freeze = merged(header, {"metadata": {"name": "sale", "namespace": namespace}})

    report = upgrade_two("apiVersion: upgradegate/v1\nkind: Config\n", freeze)

    assert ["frozen" in each["message"] for each in report.findings] == [True] * denials
