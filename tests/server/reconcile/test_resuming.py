"""Resuming deployers with the chart's rights, and the policy that keeps those rights small.

No deployer runs here. Their objects hold the states that the real ones showed.
"""

import json
from itertools import count

import pytest

from tests.gates.situations.model import merged
from tests.server.reconcile.states import application, release
from tests.support.apps import App, override, with_users
from tests.support.crds import crd_of, served_open
from tests.support.gated import collection_of, creatable, must, path_of, write_status
from tests.support.in_cluster import Pod
from tests.support.waiting import eventually
from tests.support.webhook import CHART, RELEASE
from upgradegate._gates.config.loading import load_config
from upgradegate._kube.client.connection import connect
from upgradegate._server.cluster.lookup import LiveLookup
from upgradegate._server.reconcile.deployers import APPLICATIONS, HELM_RELEASES
from upgradegate._server.reconcile.resumer import Resumer

ACCOUNT = f"{RELEASE}-reconcile"
RESET = "reconcile.fluxcd.io/resetAt"
REFRESH = "argocd.argoproj.io/refresh"
CRDS = (
    crd_of("HelmRelease", HELM_RELEASES.group, served_open("v2", subresources={"status": {}})),
    crd_of("Application", APPLICATIONS.group, served_open("v1alpha1")),
)
_names = (f"deployer-{number}" for number in count())


@pytest.fixture(scope="module")
def chart(control_plane):
    """No webhook runs, so the gate is registered to fail open."""
    plane = with_users(control_plane, [], {})
    plane.helm("install", RELEASE, CHART, "--set=gates.deployment.failurePolicy=Ignore")
    accounts = "/api/v1/namespaces/default/serviceaccounts"
    issued = must(plane.request("POST", f"{accounts}/{ACCOUNT}/token", {"spec": {}}))
    plane.tokens["reconcile"] = issued["status"]["token"]
    return plane


@pytest.fixture
def plane(chart):
    for crd in CRDS:
        chart.install_crd(crd)
    for source in (release("released"), application("synced")):
        path = f"{put(chart, source)}?dryRun=All"
        eventually(lambda path=path: "may change" in as_reconcile(chart, path, {"a": 1}).message)
    yield chart
    for source in (release("released"), application("synced")):
        must(chart.request("DELETE", collection_of(source)))


def put(plane, source, refused="web"):
    """Gives its path. `refused` is the Deployment that its status names."""
    text = json.dumps(source).replace("/web ", f"/{refused} ").replace('"web"', f'"{refused}"')
    source = merged(json.loads(text), {"metadata": {"name": next(_names)}})
    body = {**creatable(source), "status": source["status"]}
    must(plane.request("POST", collection_of(source), body))
    if source["kind"] == "HelmRelease":
        write_status(plane, source)
    return path_of(source)


def as_reconcile(plane, path, change):
    return plane.request("PATCH", path, change, token=plane.tokens["reconcile"])


def annotation(plane, path, key):
    return must(plane.request("GET", path))["metadata"].get("annotations", {}).get(key)


def resumer_of(plane, deployer):
    client = connect(plane.kubeconfig_for("default", ACCOUNT))
    return Resumer(deployer, client, load_config(None).gates, LiveLookup(client))


def look(resumer, *times):
    for now in times:
        resumer.read_all()
        resumer.resume_due(now)


def test_reconcile_resumes_kinds_that_appear_after_it_started(chart, tmp_path):
    for crd in CRDS:
        if chart.request("GET", f"/apis/{crd['spec']['group']}").ok:
            chart.remove_crd(crd["metadata"]["name"])
    with Pod(chart, "default", ACCOUNT, tmp_path) as reconcile:
        for crd in CRDS:
            chart.install_crd(crd)
        flux, argo = put(chart, release("denied")), put(chart, application("denied"))
        eventually(lambda: len(reconcile.logs(message="resumed a deployer")) >= 2, timeout=180)
    assert reconcile.logs(level="error") == reconcile.logs(level="warning") == []
    requested = annotation(chart, flux, "reconcile.fluxcd.io/requestedAt")
    assert requested and requested == annotation(chart, flux, RESET)
    assert annotation(chart, argo, REFRESH) == "normal"
    assert list(must(chart.request("GET", argo))["status"]) == ["sync"]


@pytest.mark.parametrize(
    ("deployer", "stalled", "key"),
    [(HELM_RELEASES, release, RESET), (APPLICATIONS, application, REFRESH)],
    ids=["flux", "argo"],
)
@pytest.mark.parametrize("way_out", [{"spec": {"replicas": 0}}, override("app:v3")])
def test_nothing_is_tried_while_the_gate_would_deny(plane, deployer, stalled, key, way_out):
    app = App(plane).rolling_out()
    must(app.write(override("app:v9"), user="admin"))
    path, resumer = put(plane, stalled("denied"), app.name), resumer_of(plane, deployer)
    look(resumer, 0, 1000, 2000)
    assert not annotation(plane, path, key)
    must(app.write(way_out, user="admin"))
    eventually(lambda: look(resumer, 2001) or annotation(plane, path, key))


def test_tries_grow_further_apart_until_something_else_is_deployed(plane):
    path, resumer = put(plane, release("denied a replacement")), resumer_of(plane, HELM_RELEASES)

    def tries(times):
        for now in times:
            before = annotation(plane, path, RESET)
            look(resumer, now)
            if annotation(plane, path, RESET) != before:
                yield now

    assert list(tries(range(0, 2160, 15))) == [15, 45, 105, 225, 465, 945, 1545, 2145]
    must(plane.request("PATCH", f"{path}/status", {"status": {"lastAttemptedRevision": "2"}}))
    assert list(tries([2160, 2175])) == [2175]


def test_an_application_is_refreshed_after_it_has_forgotten_a_refused_diff(plane):
    path, resumer = put(plane, application("denied a diff")), resumer_of(plane, APPLICATIONS)
    look(resumer, 0)
    synced = application("falsely synced")["status"]
    must(plane.request("PATCH", path, {"status": {**synced, "conditions": None}}))
    look(resumer, 1000)
    assert annotation(plane, path, REFRESH) == "normal"
    assert must(plane.request("GET", path))["status"] == synced


def test_a_refused_diff_that_nothing_saw_is_found_at_the_start(plane):
    def synced(name, *changes):
        resources = [{"kind": "Deployment", "namespace": "default", "name": name}]
        return put(
            plane, application("falsely synced", {"status": {"resources": resources}}, *changes)
        )

    gated, ungated = App(plane), App(plane)
    must(ungated.write({"metadata": {"labels": {"upgradegate/gate": None}}}, user="admin"))
    options = {"argocd.argoproj.io/compare-options": "ServerSideDiff=false"}
    path = synced(gated.name)
    others = [
        synced(ungated.name),
        synced("absent"),
        synced(gated.name, {"metadata": {"annotations": options}}),
        synced(gated.name, {"spec": {"destination": {"server": "https://other.example"}}}),
    ]
    resumer = resumer_of(plane, APPLICATIONS)
    look(resumer, 0, 1000)
    assert [each for each in (path, *others) if annotation(plane, each, REFRESH)] == [path]

    resumer.read_all()
    must(plane.request("PATCH", path, {"metadata": {"annotations": {REFRESH: None}}}))
    look(resumer, 2000, 3000)
    assert not annotation(plane, path, REFRESH)


def test_one_that_is_suspended_after_it_was_read_is_left_alone(plane):
    path, resumer = put(plane, release("denied")), resumer_of(plane, HELM_RELEASES)
    look(resumer, 0)
    must(plane.request("PATCH", path, {"spec": {"suspend": True}}))
    resumer.resume_due(1000)
    assert not annotation(plane, path, RESET)


def test_the_policy_lets_reconcile_change_nothing_else(plane):
    owner = {"apiVersion": "v1", "kind": "ConfigMap", "name": "a", "uid": "1"}
    held = {"metadata": {"annotations": {"kept": "1"}, "finalizers": ["example.com/a"]}}
    anywhere = [
        {"spec": {"source": "mine"}},
        {"spec": None},
        {"operation": {"sync": {}}},
        {"metadata": {"labels": {"a": "b"}}},
        {"metadata": {"finalizers": None}},
        {"metadata": {"ownerReferences": [owner]}},
        {"metadata": {"annotations": None}},
        {"metadata": {"annotations": {"kept": "2"}}},
        {"metadata": {"annotations": {"reconcile.fluxcd.io/forceAt": "1"}}},
        override("app:v3"),
    ]
    forget = {"status": {"operationState": None}}
    of_a_status = [
        {"status": None},
        {"status": {"operationState": {"phase": "Running"}}},
        {"status": {"sync": {"status": "Synced"}}},
        {"status": {**forget["status"], "history": []}},
    ]
    flux, argo = (put(plane, each("denied", held)) for each in (release, application))
    attempts = [
        *((flux, change) for change in anywhere),
        *((argo, change) for change in anywhere + of_a_status),
        *(
            (put(plane, application(state)), forget)
            for state in ("synced", "retrying by itself", "denied a manual sync")
        ),
    ]
    for path, change in attempts:
        reply = as_reconcile(plane, path, change)
        assert (reply.status, "upgradegate may change no" in reply.message) == (403, True), change
        must(plane.request("PATCH", f"{path}?dryRun=All", change))
    assert as_reconcile(plane, f"{flux}/status", {"status": {"failures": 0}}).status == 403
    must(as_reconcile(plane, argo, forget))
    for path in (flux, argo):
        must(plane.request("PATCH", path, {"metadata": {"finalizers": None}}))
