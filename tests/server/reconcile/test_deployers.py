"""Which HelmReleases and Applications a gate's refusal has stalled."""

import pytest

from tests.gates.judging import default_config
from tests.gates.situations import openshift
from tests.gates.situations.model import SINCE
from tests.server.reconcile.states import application, release
from upgradegate._server.admission.offline import ObjectsLookup
from upgradegate._server.reconcile.deployers import (
    APPLICATIONS,
    HELM_RELEASES,
    Denied,
    denied_to_helm,
    is_refusal,
)
from upgradegate._server.reconcile.resumer import is_still_denied

WEB = (Denied("Deployment", "default", "web"),)
DELETED = {"metadata": {"deletionTimestamp": SINCE}}


def denied_by(deployer, source):
    stall = deployer.stall_of(source, None)
    return stall and stall.denied


@pytest.mark.parametrize(
    ("state", "change", "denied"),
    [
        ("denied", {}, WEB),
        ("denied a client-side patch", {}, WEB),
        ("denied and rolled back", {}, WEB),
        ("denied a replacement", {}, ()),
        ("webhook down", {}, ()),
        ("denied", {"spec": {"kubeConfig": {"secretRef": {"name": "other"}}}}, ()),
        (
            "denied a client-side patch",
            {"spec": {"targetNamespace": "shop"}},
            (Denied("Deployment", "shop", "web"),),
        ),
        ("retrying by itself", {}, None),
        ("released", {}, None),
        ("timed out", {}, None),
        ("installing", {}, None),
        ("denied", {"spec": {"suspend": True}}, None),
        ("denied", {"metadata": {"generation": 2}}, None),
        ("denied", DELETED, None),
        ("denied", {"status": None}, None),
    ],
)
def test_a_helm_release(state, change, denied):
    assert denied_by(HELM_RELEASES, release(state, change)) == denied


@pytest.mark.parametrize(
    ("state", "change", "denied"),
    [
        ("denied", {}, WEB),
        ("denied a replacement", {}, WEB),
        ("denied a server-side apply", {}, WEB),
        ("denied until the sync timeout", {}, WEB),
        ("webhook down", {}, ()),
        ("denied", {"spec": {"destination": {"server": None, "name": "in-cluster"}}}, WEB),
        ("denied", {"spec": {"destination": {"server": "https://other.example"}}}, ()),
        ("retrying by itself", {}, None),
        ("synced", {}, None),
        ("denied a manual sync", {}, None),
        ("denied and terminated", {}, None),
        ("invalid", {}, None),
        ("denied a diff", {"spec": {"syncPolicy": {"automated": None}}}, ()),
        ("denied", {"spec": {"syncPolicy": {"automated": None}}}, None),
        ("denied", {"spec": {"syncPolicy": {"automated": {"enabled": False}}}}, None),
        (
            "denied",
            {"metadata": {"annotations": {"argocd.argoproj.io/skip-reconcile": "true"}}},
            None,
        ),
        ("denied", {"operation": {"sync": {}}}, None),
        ("denied", {"status": {"sync": {"status": "Synced"}}}, None),
        ("denied", DELETED, None),
        ("denied", {"status": None}, None),
    ],
)
def test_an_application(state, change, denied):
    assert denied_by(APPLICATIONS, application(state, change)) == denied


def test_a_refused_diff_is_remembered_until_a_refresh_is_requested():
    stall = APPLICATIONS.stall_of(application("denied a diff"), None)
    assert stall.fields_to_remove == ()
    for state in ("falsely synced", "denied"):
        assert APPLICATIONS.stall_of(application(state), stall) == stall
    refreshing = {"metadata": {"annotations": {"argocd.argoproj.io/refresh": "normal"}}}
    for state in ("denied a diff", "falsely synced"):
        assert APPLICATIONS.stall_of(application(state, refreshing), stall) is None


def test_a_failed_sync_is_not_remembered():
    stall = APPLICATIONS.stall_of(application("denied"), None)
    assert APPLICATIONS.stall_of(application("synced"), stall) is None


def denial(entry, words):
    return f'admission webhook "{entry}" denied the request: {words}'


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (denial("by-namespace.gate-a.validate.upgradegate", "A cannot move to 2: 1 is"), True),
        (denial("gate-a.validate.upgradegate", "this A has changed or gone since the"), True),
        ('failed calling webhook "by-namespace.gate-a.validate.upgradegate": EOF', True),
        (denial("gate-a.validate.upgradegate", "spec.mode: Unsupported value"), False),
        (denial("needs-permission.gate-a.validate.upgradegate", "giving a gated A the"), False),
        (denial("gate-a.example.com", "A cannot move to 2"), False),
        ('failed calling webhook "needs-permission.gate-a.validate.upgradegate": EOF', False),
        ('failed calling webhook "policy.example.com": EOF', False),
    ],
)
def test_only_what_time_can_end_is_a_refusal(message, expected):
    assert is_refusal(message) is expected


def test_each_object_of_a_helm_error_is_found():
    refusal = denial("gate-a.validate.upgradegate", "Deployment cannot move to 2: 1 is")
    errors = (
        f'cannot patch "web" with kind Deployment: {refusal}',
        'cannot patch "bad" with kind Service: spec.ports: Required value',
        f"server-side apply failed for object shop/api apps/v1, Kind=Deployment: {refusal}",
    )
    found = denied_to_helm(" && ".join(errors), "default")
    assert found == (*WEB, Denied("Deployment", "shop", "api"))


def test_a_cluster_scoped_object_is_found_whatever_namespace_the_deployer_gives():
    rolling = openshift.cluster_version("4.20.1", openshift.UPGRADING, openshift.WORKING)
    denied = Denied("ClusterVersion", "shop", "version")

    assert is_still_denied(denied, "", default_config().gates, ObjectsLookup([rolling]))
