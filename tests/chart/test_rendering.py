import json
import re
from base64 import b64decode

import pytest
import yaml

from tests.chart.rendered import config_of, pod
from tests.support.certificates import new_authority
from tests.support.paths import ROOT
from tests.support.webhook import CHART
from upgradegate._gates.gate import Action

pytestmark = pytest.mark.slow

CONFIGURATIONS = [f"{kind}WebhookConfiguration/upgradegate" for kind in ("Mutating", "Validating")]
CA = new_authority().chain_pem()
EVERYTHING = (
    "--set=networkPolicy.enabled=true,monitoring.serviceMonitor=true,monitoring.alerts=true"
)


@pytest.fixture
def ca_file(tmp_path):
    """As a Windows editor saves it."""
    (tmp_path / "ca.crt").write_bytes(b"\xef\xbb\xbf" + CA.replace(b"\n", b"\r\n"))
    return tmp_path / "ca.crt"


def hooks(objects):
    return [hook for name in CONFIGURATIONS for hook in objects[name]["webhooks"]]


def settings_of(objects, folder):
    return config_of(objects, folder).settings


@pytest.mark.parametrize("mode", ["SelfManaged", "CertManager"])
def test_two_renderings_are_the_same_bytes_and_hold_no_key(template, mode):
    first, second = (template(EVERYTHING, f"--set=tls.mode={mode}").stdout for _ in range(2))
    assert "kind: Deployment" in first
    assert first == second
    assert not re.search(r"PRIVATE KEY|kind: Secret|caBundle", first)


def test_a_url_gives_no_workloads(render, ca_file):
    objects = render(
        "--set=webhook.url=https://127.0.0.1:8443/", f"--set-file=tls.caBundle={ca_file}"
    )
    assert set(objects) == {
        "ClusterRole/upgradegate-freeze-admin",
        "ClusterRole/upgradegate-freeze-view",
        "ClusterRole/upgradegate-open",
        "CustomResourceDefinition/freezes.policy.upgradegate",
        "RoleBinding/upgradegate-freezes",
        *CONFIGURATIONS,
    }
    calls = [hook["clientConfig"] for hook in hooks(objects)]
    assert {call["url"] for call in calls} == {
        "https://127.0.0.1:8443/mutate",
        "https://127.0.0.1:8443/validate",
    }
    assert {b64decode(call["caBundle"]) for call in calls} == {CA}


def test_mutation_fails_open_and_validation_closed_for_few_writes(render):
    objects = render()
    mutating, validating = (objects[name]["webhooks"] for name in CONFIGURATIONS)
    assert {hook["failurePolicy"] for hook in mutating} == {"Ignore"}
    left_open = [hook["name"] for hook in validating if hook["failurePolicy"] != "Fail"]
    assert [name for name in left_open if not name.startswith("open.gate-")] == [
        "created.gate-nodepool.validate.upgradegate",
        "gate-revision.validate.upgradegate",
        "freeze.validate.upgradegate",
    ]
    assert all(hook["matchConditions"] and hook["timeoutSeconds"] == 5 for hook in hooks(objects))


def test_the_server_reads_the_rendered_config(render, ca_file, tmp_path):
    settings = settings_of(
        render(
            "--set=gates.nodepool.action=Warn,webhook.timeoutSeconds=1,tls.clientNames={apiserver}",
            f"--set-file=tls.clientCa={ca_file}",
        ),
        tmp_path,
    )
    assert settings.gates["nodepool"].action is Action.WARN
    assert settings.lookup_timeout_seconds == 0.6
    assert settings.server.client_ca_file == "client-ca.crt"
    assert settings.server.client_names == ("apiserver",)
    assert settings.certificates.hosts == ("upgradegate-webhook.guard.svc",)


def test_events_and_surveys_bring_their_rights_only_while_they_are_on(render, tmp_path):
    def found(*arguments):
        objects = render(*arguments)
        settings = settings_of(objects, tmp_path)
        webhook, reconcile = (
            objects[f"ClusterRole/upgradegate-{name}"]["rules"] for name in ("webhook", "reconcile")
        )
        creates = [rule["resources"] for rule in webhook if "create" in rule["verbs"]]
        assert settings.record_events == (["events"] in creates)
        assert bool(settings.survey_seconds) == ("deployments" in yaml.dump(reconcile))
        return settings.record_events, settings.survey_seconds

    assert found() == (True, None)
    assert found(EVERYTHING) == (True, 60)
    assert found(EVERYTHING, "--set=recordEvents=false,monitoring.surveySeconds=0") == (False, None)


@pytest.mark.parametrize("value", ["true", "false"])
def test_the_right_to_resume_comes_only_with_its_policy(render, tmp_path, value):
    objects = render(f"--set=resumeDeployers={value}")
    is_on = value != "false"
    assert settings_of(objects, tmp_path).resume_deployers is is_on
    roles = [each for each in objects.values() if each["kind"] == "ClusterRole"]
    assert ("applications" in yaml.dump(roles)) is is_on
    assert ("ValidatingAdmissionPolicyBinding/upgradegate-resume" in objects) is is_on


def test_with_every_setting_a_client_side_apply_can_still_keep_its_copy(render):
    objects = render(
        "--set=overrides.requirePermission=true,exempt.users={a},exempt.groups={a}",
        "--set=namespaces.a.optIn=true,namespaces.b.action=Warn",
    )
    # Go writes each of these as six characters. An object's annotations may total 256 KiB.
    copies = (re.sub("[<>&]", "." * 6, json.dumps(each)) for each in objects.values())
    assert max(map(len, copies)) < 256 * 1024


def test_a_change_of_config_rolls_both_deployments(render):
    before, after = render(), render("--set=preflight=Allow")
    for component in ("webhook", "reconcile"):
        assert pod(before, component)["metadata"] != pod(after, component)["metadata"]


def test_pods_carry_their_config_so_that_an_upgrade_cannot_overwrite_it(render, ca_file):
    objects = render(f"--set-file=tls.clientCa={ca_file}")
    assert not [name for name in objects if name.startswith("ConfigMap/")]
    for component in ("webhook", "reconcile"):
        template = pod(objects, component)
        items = template["spec"]["volumes"][0]["downwardAPI"]["items"]
        keys = {item["path"]: item["fieldRef"]["fieldPath"].split("'")[1] for item in items}
        files = {file: template["metadata"]["annotations"][keys[file]] for file in keys}
        assert files.pop("client-ca.crt") == CA.decode()
        assert yaml.safe_load(files.pop("config.yaml"))["kind"] == "Config"
        assert not files


def test_a_config_too_large_for_a_pod_needs_a_server_outside(template, render, tmp_path):
    def with_overlay(kibibytes):
        overlay = yaml.safe_load((CHART / "overlays" / "clusterversion-mode.yaml").read_text())
        overlay["schema"]["description"] = "a" * kibibytes * 1024
        (tmp_path / "large.yaml").write_text(yaml.safe_dump(overlay))
        return f"--set-file=customOverlays.a={tmp_path / 'large.yaml'}"

    assert "Deployment/upgradegate-webhook" in render(with_overlay(125))
    assert "less than 128 KiB" in template(with_overlay(128)).stderr
    assert hooks(render(with_overlay(300), "--set=webhook.url=https://127.0.0.1"))


def test_a_security_context_changes_only_the_keys_that_it_names(render):
    objects = render(
        '--set-json=pods.securityContext={"runAsUser": 1000680000, "runAsNonRoot": false}',
        '--set-json=pods.containerSecurityContext={"readOnlyRootFilesystem": false}',
    )
    for component in ("webhook", "reconcile"):
        spec = pod(objects, component)["spec"]
        assert spec["securityContext"] == {
            "runAsUser": 1000680000,
            "runAsNonRoot": False,
            "seccompProfile": {"type": "RuntimeDefault"},
        }
        assert spec["containers"][0]["securityContext"] == {
            "allowPrivilegeEscalation": False,
            "readOnlyRootFilesystem": False,
            "capabilities": {"drop": ["ALL"]},
        }


def test_the_network_values_reach_the_pods_and_the_service(render):
    objects = render(
        "--set=webhook.hostNetwork=true,webhook.port=10260,pods.ipv6=true",
        "--set=service.ipFamilyPolicy=PreferDualStack,service.ipFamilies={IPv6,IPv4}",
    )
    webhook, reconcile = (pod(objects, name)["spec"] for name in ("webhook", "reconcile"))
    assert webhook["hostNetwork"] and "hostNetwork" not in reconcile
    assert webhook["containers"][0]["ports"] == [{"name": "https", "containerPort": 10260}]
    assert "[::]:10260" in webhook["containers"][0]["args"]
    assert "[::]:9464" in reconcile["containers"][0]["args"]
    service = objects["Service/upgradegate-webhook"]["spec"]
    assert service["ipFamilyPolicy"] == "PreferDualStack"
    assert service["ipFamilies"] == ["IPv6", "IPv4"]


def test_cert_manager_issues_the_mounted_secret_and_injects_its_ca(render, tmp_path):
    objects = render("--set=tls.mode=CertManager")
    certificate = objects["Certificate/upgradegate-webhook"]["spec"]
    [secret] = [
        each["secret"] for each in pod(objects, "webhook")["spec"]["volumes"] if "secret" in each
    ]
    assert secret["secretName"] == certificate["secretName"]
    assert certificate["dnsNames"] == ["upgradegate-webhook.guard.svc"]
    assert f"Issuer/{certificate['issuerRef']['name']}" in objects
    for name in CONFIGURATIONS:
        injected = objects[name]["metadata"]["annotations"]["cert-manager.io/inject-ca-from"]
        assert injected == "guard/upgradegate-webhook"
    assert settings_of(objects, tmp_path).certificates is None
    assert "Role/upgradegate-reconcile" not in objects
    with_issuer = render("--set=tls.mode=CertManager,tls.issuerRef.name=mine")
    assert not [name for name in with_issuer if name.startswith("Issuer/")]


def test_the_trial_values_let_no_gate_refuse(render):
    values = ROOT / "examples" / "warn-values.yaml"
    gates = yaml.safe_load(values.read_text())["gates"]

    assert gates == {file.stem: {"action": "Warn"} for file in (CHART / "gates").iterdir()}
    gated = [hook for hook in hooks(render("-f", values)) if "gate-" in hook["name"]]
    assert {hook["failurePolicy"] for hook in gated} == {"Ignore"}


def test_openshifts_service_ca_is_an_existing_secret(render):
    objects = render("-f", ROOT / "examples" / "openshift-values.yaml")
    [name] = objects["Service/upgradegate-webhook"]["metadata"]["annotations"].values()
    assert f"secretName: {name}" in yaml.dump(pod(objects, "webhook"))
    assert all("caBundle" not in hook["clientConfig"] for hook in hooks(objects))
    assert "secrets" not in yaml.dump(objects)


def test_selectors_pick_their_own_pods_whatever_labels_are_added(render):
    objects = render(EVERYTHING, r"--set=pods.labels.app\.kubernetes\.io/name=x,pods.labels.a=b")
    for name, each in objects.items():
        spec = each.get("spec", {})
        if selector := spec.get("selector") or spec.get("podSelector"):
            labels = pod(objects, name.rpartition("-")[2])["metadata"]["labels"]
            assert selector.get("matchLabels", selector).items() < labels.items()
            assert labels["a"] == "b"


@pytest.mark.parametrize("release", ["a" * 53, "1.2", "true"])
def test_any_release_name_gives_valid_names(render, release):
    for each in render(EVERYTHING, release=release).values():
        if each["kind"] != "CustomResourceDefinition":
            assert re.fullmatch(r"[a-z][-a-z0-9]{0,62}", each["metadata"]["name"])
        assert each["metadata"]["labels"]["app.kubernetes.io/instance"] == release
