"""Routes, metrics, annotations and labels, and the verdicts of stored config and gate files."""

from base64 import b64decode

import pytest
import urllib3
import yaml

from tests.released.holding import FILES, GUIDE, RULE_FILES, lacks, read, report, run
from tests.support.in_cluster import Process
from tests.support.waiting import eventually
from tests.support.webhook import Webhook
from upgradegate._commands.control_plane.ports import free_port
from upgradegate._gates.config.loading import load_config

pytestmark = pytest.mark.slow

CLUSTER_VERSION = read("guide/rolling-out.yaml")
UPGRADE = {"spec": read("guide/upgrade.yaml")["spec"]}
OLM = "olm.operatorframework.io"


@pytest.fixture(scope="module")
def webhook(tmp_path_factory):
    """With the released gates and overlays in place of today's."""
    files = (*RULE_FILES, GUIDE / "gate.yaml", GUIDE / "overlay.yaml", FILES / "databases.yaml")
    config = {"include": [str(file) for file in files], "gates": {"database": {"action": "Audit"}}}
    with Webhook(tmp_path_factory.mktemp("webhook"), config=config | {"preflight": "Allow"}) as up:
        yield up


def patched(old, patch):
    if not (isinstance(old, dict) and isinstance(patch, dict)):
        return patch
    return old | {key: patched(old.get(key), value) for key, value in patch.items()}


def update(webhook, old, patch, path="/validate", **fields):
    group, version = old["apiVersion"].split("/")
    request = {
        "uid": "1",
        "operation": "UPDATE",
        "kind": {"group": group, "version": version, "kind": old["kind"]},
        "name": old["metadata"]["name"],
        "namespace": old["metadata"].get("namespace", ""),
        "userInfo": {"username": "admin"},
        "object": patched(old, patch),
        "oldObject": old,
    }
    review = {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview"}
    return webhook.review(review | {"request": request | fields}, path)


def revision(number, version, **labels):
    metadata = {
        "name": f"demo-{number}",
        "labels": {f"{OLM}/owner-name": "demo", **labels},
        "annotations": {f"{OLM}/bundle-version": version},
    }
    spec = {"revision": number, "lifecycleState": "Active", "collisionProtection": "Prevent"}
    return {
        "apiVersion": f"{OLM}/v1",
        "kind": "ClusterObjectSet",
        "metadata": metadata,
        "spec": spec,
    }


@pytest.mark.parametrize("path", ["/validate", "/validate/without-permission"])
def test_a_denial_and_its_audit_annotations(webhook, path):
    audit = {"gate": "clusterversion", "state": "RollingOut", "target": "4.20.1"}
    denial = {"uid": "1", "allowed": False, "auditAnnotations": audit}
    assert lacks(update(webhook, CLUSTER_VERSION, UPGRADE, path), denial) == []


def test_the_override_annotation(webhook):
    override = {"metadata": {"annotations": {"upgradegate/override-to": "4.20.1"}}}
    response = update(webhook, CLUSTER_VERSION, UPGRADE | override)
    expected = {"allowed": True, "warnings": [str], "auditAnnotations": {"override": "4.20.1"}}
    assert lacks(response, expected) == []
    assert webhook.metric("upgradegate_overrides_total", rule="clusterversion") == 1


def test_a_gate_file_replaces_the_built_in_gate_of_its_name(tmp_path):
    gate = read("gates/clusterversion.yaml") | {"states": [{"state": "Complete", "when": "true"}]}
    files = {"gate": gate, "old": CLUSTER_VERSION, "new": patched(CLUSTER_VERSION, UPGRADE)}
    for name, content in files.items():
        (tmp_path / name).write_text(yaml.safe_dump(content))
    write = ("--old", tmp_path / "old", tmp_path / "new")

    assert report("validate", "--webhook", *write)[0] == 1
    assert report("validate", "--config", tmp_path / "gate", *write)[0] == 0


def test_overlay_files_and_preflight_allow(webhook):
    def allows(**desired):
        return update(webhook, CLUSTER_VERSION, {"spec": {"desiredUpdate": desired}})["allowed"]

    assert allows(version="4.21.0", mode="Preflight")
    assert not allows(mode="Other")
    database = read("guide/stored.yaml")
    assert update(webhook, database, {"spec": {"replicas": 5}})["allowed"]
    assert not update(webhook, database, {"spec": {"replicas": 6}})["allowed"]


@pytest.mark.parametrize(
    ("config", "code", "severity"),
    [
        ("guide/gate.yaml", 1, "error"),
        ("chart-config.yaml", 1, "error"),
        ("config.yaml", 0, "warning"),
    ],
)
def test_a_config_file_gates_the_guides_example(config, code, severity):
    files = ("--crd", GUIDE / "crd.yaml", "--old", GUIDE / "stored.yaml", GUIDE / "next.yaml")
    exit_code, found = report("validate", "--config", FILES / config, *files)
    [result] = found["results"]
    assert (exit_code, [each["severity"] for each in result["findings"]]) == (code, [severity])
    assert "16.4" in result["findings"][0]["message"]


def test_a_migrated_revision_gains_its_status(webhook):
    migrated = revision(1, "2.0.0", **{f"{OLM}/migrated-from-helm": "true"})
    response = update(webhook, migrated, {"status": {}}, "/mutate", subResource="status")
    assert b"Succeeded" in b64decode(response["patch"])


def test_routes_metrics_and_the_decision_log(webhook):
    response = update(webhook, read("guide/stored.yaml"), read("guide/next.yaml"))
    assert lacks(response, {"allowed": True, "auditAnnotations": {"would-deny": str}}) == []
    assert [webhook.request("GET", path).status for path in ("/healthz", "/readyz")] == [200, 200]
    assert webhook.request("POST", "/validate", "{}").status == 400

    decision = {"hook": "validate", "rule": "database", "outcome": "audited"}
    assert webhook.metric("upgradegate_decisions_total", **decision) == 1
    assert webhook.metric("upgradegate_decision_seconds_bucket", hook="validate", le="+Inf")
    assert webhook.metric("upgradegate_bad_requests_total", code="400") == 1
    assert webhook.metric("upgradegate_certificate_expiry_timestamp_seconds")
    assert (
        b'upgradegate_group_waits_total{group="second",outcome='
        in webhook.request("GET", "/metrics").data
    )
    texts = "time level uid operation group kind namespace object subresource user reason"
    line = decision | dict.fromkeys(texts.split(), str)
    line |= {"dryRun": False, "allowed": True, "seconds": float}
    assert lacks(webhook.logs("decision"), [line]) == []


def test_serve_takes_a_kubeconfig_and_the_charts_config(tmp_path, unreachable):
    (config := tmp_path / "config.yaml").write_text((FILES / "chart-config.yaml").read_text())
    webhook = Webhook(tmp_path, config=config, kubeconfig=unreachable)
    assert run("certs", "--out", tmp_path / "client").exit_code == 0
    (tmp_path / "client" / "ca.crt").rename(tmp_path / "client-ca.crt")
    with webhook:
        assert webhook.request("POST", "/validate", "{}").status == 403


def test_reconciles_flags_routes_and_metrics(tmp_path, unreachable):
    address = f"127.0.0.1:{free_port()}"
    flags = ("--bind", address, "--config", FILES / "config.yaml", "--kubeconfig", unreachable)
    with Process(tmp_path, "reconcile", *flags) as reconcile:
        eventually(lambda: reconcile.logs(message="started"))
        assert urllib3.request("GET", f"http://{address}/healthz").status == 200
        metrics = urllib3.request("GET", f"http://{address}/metrics").data.decode()
    for name in ("writes", "conflicts", "errors"):
        assert f"\nupgradegate_reconcile_{name}_total" in metrics
    gauges = "rollouts rollout_age_seconds group_members group_max_concurrent survey_success"
    for name in gauges.split():
        assert f"# TYPE upgradegate_{name} gauge" in metrics


def test_a_function_that_calls_any_built_in_one_loads(tmp_path):
    arities = yaml.safe_load((FILES / "functions.yaml").read_text())
    calls = ", ".join(f"{name}({', '.join(['x'] * count)})" for name, count in arities.items())
    function = {"name": "every", "parameters": ["x"], "expression": f"[{calls}]"}
    header = {"apiVersion": "upgradegate/v1", "kind": "Functions", "name": "mine"}
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump({**header, "functions": [function]}))

    assert load_config(tmp_path / "mine.yaml").gates
