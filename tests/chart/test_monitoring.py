"""Events, gauges and the monitoring objects, with the chart's own pods and accounts."""

import json
import re

import pytest
import urllib3
from click.testing import CliRunner
from prometheus_client.parser import text_string_to_metric_families

from tests.support.gated import must, our_crd, patch, put, read_crd, try_patch
from tests.support.in_cluster import Pod
from tests.support.revisions import extension
from tests.support.waiting import eventually
from tests.support.webhook import CHART
from upgradegate._commands.main import main

pytestmark = pytest.mark.filterwarnings("ignore::urllib3.exceptions.InsecureRequestWarning")

DEPLOYMENTS = "/apis/apps/v1/namespaces/kube-public/deployments"
VALUES = (
    "--set=monitoring.serviceMonitor=true,monitoring.alerts=true,monitoring.dashboard=true",
    "--set=monitoring.surveySeconds=1,namespaces.kube-public.optIn=true,webhook.timeoutSeconds=30",
)


@pytest.fixture(scope="module")
def plane(control_plane, corpus):
    for path in (corpus / "controllers" / "prometheus-operator").glob("*.yaml"):
        control_plane.install_crd(read_crd(path))
    control_plane.install_crd(our_crd("clusterextensions"))
    result = control_plane.helm("install", "upgradegate", CHART, *VALUES)
    assert "warning" not in result.stderr.lower()
    return control_plane


@pytest.fixture(scope="module")
def pods(plane, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pods")
    with (
        Pod(plane, "default", "upgradegate-reconcile", folder / "reconcile") as reconcile,
        Pod(plane, "default", "upgradegate-webhook", folder / "webhook") as webhook,
    ):
        plane.network.port = webhook.port
        web = deployment(plane, "ready")
        eventually(lambda: try_patch(plane, web, image("v2")).status == 403)
        yield reconcile, webhook


def image(name):
    return {"spec": {"template": {"spec": {"containers": [{"name": "c", "image": name}]}}}}


def deployment(plane, name):
    """No controller runs, so it stays Unobserved."""
    template = {"metadata": {"labels": {"app": name}}, **image("v1")["spec"]["template"]}
    spec = {"selector": {"matchLabels": {"app": name}}, "template": template}
    return must(plane.request("POST", DEPLOYMENTS, {"metadata": {"name": name}, "spec": spec}))


def events(plane, source):
    selector = f"source=upgradegate,involvedObject.uid={source['metadata']['uid']}"
    return must(plane.request("GET", f"/api/v1/events?fieldSelector={selector}"))["items"]


def scrape(scheme, pod):
    with urllib3.PoolManager(cert_reqs="CERT_NONE") as http:
        text = http.request("GET", f"{scheme}://127.0.0.1:{pod.port}/metrics").data.decode()
    return list(text_string_to_metric_families(text))


def values(families, name, **labels):
    samples = (sample for family in families for sample in family.samples)
    return [s.value for s in samples if s.name == name and labels.items() <= s.labels.items()]


def test_a_denial_and_an_override_leave_events_and_a_dry_run_none(plane, pods):
    web = deployment(plane, "web")
    override = {"metadata": {"annotations": {"upgradegate/override-to": "v3"}}, **image("v3")}

    assert try_patch(plane, web, image("dry")).status == 403
    assert try_patch(plane, web, override).ok
    denial = patch(plane, web, image("v2")).message
    assert patch(plane, web, override).ok

    eventually(
        lambda: (
            {each["reason"] for each in events(plane, web)}
            >= {"UpgradeDenied", "UpgradeOverridden"}
        )
    )
    said = {each["reason"]: each["message"] for each in events(plane, web)}
    assert denial.endswith(said["UpgradeDenied"].removeprefix("Write by admin: "))
    assert not any("dry" in each["message"] for each in events(plane, web))
    described = plane.kubectl("describe", "-n", "kube-public", "deployment", "web").stdout
    assert re.search(r"Warning +UpgradeOverridden .* upgradegate +Write by admin", described)
    assert values(scrape("https", pods[1]), "upgradegate_overrides_total", rule="deployment") == [1]


def test_a_cluster_scoped_object_gets_its_event(plane, pods):
    stored = put(plane, extension("demo"))

    def pin(version):
        return patch(plane, stored, {"spec": {"source": {"catalog": {"version": version}}}})

    assert pin("8.0.0").ok
    assert pin("9.0.0").status == 403
    assert eventually(lambda: events(plane, stored))[0]["metadata"]["namespace"] == "default"


def test_the_pods_export_what_the_alerts_and_the_dashboard_ask_for(plane, pods):
    reconcile, webhook = pods
    labels = {"object_namespace": "kube-public", "object": "ready", "state": "Unobserved"}
    eventually(
        lambda: values(scrape("http", reconcile), "upgradegate_rollout_age_seconds", **labels)
    )
    eventually(lambda: set(values(scrape("http", reconcile), "upgradegate_survey_success")) == {1})

    families = scrape("http", reconcile) + scrape("https", webhook)
    exported = {sample.name for family in families for sample in family.samples}
    # There is no group here, and nothing is held.
    exported |= {family.name for family in families if family.type == "gauge"}
    objects = ("prometheusrule/upgradegate-alerts", "configmap/upgradegate-dashboard")
    rule, dashboard = json.loads(plane.kubectl("get", *objects, "-ojson").stdout)["items"]
    assert set(re.findall(r"upgradegate_\w+", f"{rule['spec']} {dashboard['data']}")) <= exported


def test_the_operators_crds_know_every_field(plane):
    manifests = plane.helm("get", "manifest", "upgradegate").stdout
    ours = [each for each in manifests.split("\n---\n") if "monitoring.coreos.com/v1" in each]
    command = ("apply", "--dry-run=server", "--validate=strict", "--filename=-")

    assert len(plane.kubectl(*command, stdin="\n---\n".join(ours)).stdout.splitlines()) == 3


def test_without_the_right_to_create_events_verdicts_go_on_and_doctor_says_so(plane, pods):
    path = "/apis/rbac.authorization.k8s.io/v1/clusterroles/upgradegate-webhook"
    rules = [
        rule for rule in must(plane.request("GET", path))["rules"] if rule["verbs"] != ["create"]
    ]
    must(plane.request("PATCH", path, {"rules": rules}))

    def doctor():
        arguments = ["doctor", "--wait=0s", f"--kubeconfig={plane.kubeconfig}"]
        return CliRunner().invoke(main, arguments).output

    eventually(lambda: re.search("problem +RBAC forbids .* create events", doctor()))
    assert "cannot move" in patch(plane, deployment(plane, "quiet"), image("v2")).message
    assert "403" in eventually(lambda: pods[1].logs(message="dropping Events"))[0]["cause"]
