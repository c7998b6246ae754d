"""The call that `doctor` and `helm test` make through the apiserver, to the chart's own pods."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from copy import deepcopy
from datetime import UTC, datetime

import pytest

from tests.support.commands import new_namespace, new_user, run
from tests.support.gated import must
from tests.support.in_cluster import Pod
from tests.support.waiting import eventually
from tests.support.webhook import CHART, RELEASE
from upgradegate._commands.control_plane.ports import free_port
from upgradegate._commands.live.enforcement import find_enforcement
from upgradegate._kube.client.connection import connect

NAMESPACE = "guard"
COMPONENTS = ("reconcile", "webhook")


@pytest.fixture(scope="module")
def first_doctor(control_plane, tmp_path_factory):
    """Installs the chart, and gives the result of a `doctor` that began before its pods did."""
    plane, folder = control_plane, tmp_path_factory.mktemp("pods")
    labels = {"pod-security.kubernetes.io/enforce": "restricted"}
    namespace = {"metadata": {"name": NAMESPACE, "labels": labels}}
    must(plane.request("POST", "/api/v1/namespaces", namespace))
    plane.helm("install", RELEASE, CHART, "-n", NAMESPACE, "--set=webhook.timeoutSeconds=30")
    command = [sys.executable, "-m", "upgradegate", "doctor", f"--kubeconfig={plane.kubeconfig}"]
    with ExitStack() as stack:
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        doctor = stack.enter_context(subprocess.Popen(command, **pipes))
        stack.callback(doctor.kill)
        progress = doctor.stderr.readline()
        for name in COMPONENTS:
            pod = stack.enter_context(Pod(plane, NAMESPACE, f"{RELEASE}-{name}", folder / name))
        plane.network.port = pod.port
        for name in COMPONENTS:
            path = f"/apis/apps/v1/namespaces/{NAMESPACE}/deployments/{RELEASE}-{name}/status"
            ready = {"type": "Available", "status": "True", "lastUpdateTime": now()}
            status = {"replicas": 1, "readyReplicas": 1, "conditions": [ready]}
            must(plane.request("PATCH", path, {"status": status}))
        yield progress, doctor.communicate(timeout=150)[0]


def now():
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"


@pytest.fixture
def plane(control_plane, first_doctor):
    return control_plane


def test_doctor_waits_for_pods_that_are_starting(first_doctor):
    progress, output = first_doctor
    assert "Waiting for the Deployment upgradegate-" in progress
    assert "ok       the apiserver called the webhook, which answered" in output
    assert output.endswith("0 problems found\n")


def test_doctor_finds_a_service_that_leads_to_a_closed_port(plane, monkeypatch):
    """A new address for the Service, as the apiserver keeps its connections to the old one."""
    monkeypatch.setattr(plane.network, "port", free_port())
    path = f"/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/{RELEASE}"
    hooks = must(plane.request("GET", path))["webhooks"]
    moved = deepcopy(hooks)
    moved[-1]["clientConfig"]["service"]["port"] = 444
    must(plane.request("PATCH", path, {"webhooks": moved}))
    try:
        plane.wait_for_webhook_configurations()
        result = run(plane.kubeconfig, "doctor", "--wait=0")
    finally:
        must(plane.request("PATCH", path, {"webhooks": hooks}))
        plane.wait_for_webhook_configurations()

    assert "problem  the apiserver cannot call the webhook: failed calling" in result.stdout
    assert "targetPort" in result.stdout
    assert result.stdout.endswith("1 problem found\n")


def test_a_missing_right_is_a_problem_even_for_an_optional_lookup(plane):
    path = f"/apis/rbac.authorization.k8s.io/v1/clusterroles/{RELEASE}-webhook"
    rules = must(plane.request("GET", path))["rules"]
    others = [rule for rule in rules if rule["resources"] != ["pods"]]
    must(plane.request("PATCH", path, {"rules": others}))

    def refused():
        result = run(plane.kubeconfig, "doctor", "--wait=0")
        text = "problem  RBAC forbids guard/upgradegate-webhook to list pods\n"
        return text in result.stdout and result

    assert eventually(refused).exit_code == 1
    must(plane.request("PATCH", path, {"rules": rules}))


def test_the_charts_rights_let_a_team_prove_itself(plane):
    namespace = new_namespace(plane, "team")
    team = new_user(plane, namespace, "team", ("", "configmaps", "get create patch"))

    told = find_enforcement(connect(team), [namespace])

    assert (told.reported_in, told.custom, told.config_warnings) == ({namespace}, {}, ())
    assert "deployment" in {gate.name for gate in told.gates}


def test_helm_test_calls_with_the_least_rights(plane):
    name = f"{RELEASE}-test"
    path = f"/api/v1/namespaces/{NAMESPACE}/pods/{name}"
    config_maps = f"/api/v1/namespaces/{NAMESPACE}/configmaps"
    with ThreadPoolExecutor() as pool:
        helm = pool.submit(plane.helm, "test", RELEASE, "-n", NAMESPACE, "--timeout=90s")
        spec = eventually(lambda: plane.request("GET", path).body.get("spec"))
        kubeconfig = plane.kubeconfig_for(NAMESPACE, spec["serviceAccountName"])
        result = run(kubeconfig, *spec["containers"][0]["args"])
        elsewhere = run(kubeconfig, "doctor", "--call-only=other", "--wait=0")
        account = f"--as=system:serviceaccount:{NAMESPACE}:{name}"
        other = plane.kubectl("create", "configmap", "a", "-n", NAMESPACE, account, check=False)
        phase = "Failed" if result.exit_code else "Succeeded"
        must(plane.request("PATCH", f"{path}/status", {"status": {"phase": phase}}))

    assert (
        result.stdout
        == "ok       the apiserver called the webhook, which answered\n0 problems found\n"
    )
    assert "Succeeded" in helm.result().stdout
    assert ("no server answered" in elsewhere.stdout, elsewhere.exit_code) == (True, 1)
    assert "forbidden" in other.stderr
    assert plane.request("GET", f"{config_maps}/upgradegate-probe").status == 404
    assert (
        plane.request("GET", f"/api/v1/namespaces/{NAMESPACE}/serviceaccounts/{name}").status == 404
    )


def test_a_real_write_with_the_probes_label_is_not_sent_to_the_webhook(plane):
    config_map = {"metadata": {"name": "real", "labels": {"upgradegate/probe": "any"}}}
    path = "/api/v1/namespaces/default/configmaps"
    assert plane.request("POST", f"{path}?dryRun=All", config_map).warnings
    assert plane.request("POST", path, config_map).warnings == []
