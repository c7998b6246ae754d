"""What the webhook tells a caller who is not the apiserver, and a user with few rights."""

import json

import pytest
import yaml

from tests.gates.fleet import group_documents
from tests.gates.situations.model import merged
from tests.support.apps import App, image, install, override, with_users
from tests.support.gated import must
from tests.support.waiting import eventually
from tests.support.webhook import Webhook

GROUPS = {"one": {"gates": ["deployment"], "namespaces": ["red", "blue"], "maxConcurrent": 1}}
RBAC = "/apis/rbac.authorization.k8s.io/v1"


@pytest.fixture(scope="module")
def plane(control_plane):
    """`blue-team` may patch the Deployments of its own namespace, and read nothing else."""
    plane = with_users(control_plane, ["red", "blue"], {"editor": ["edit"], "blue-team": []})
    rule = {"apiGroups": ["apps"], "resources": ["deployments"], "verbs": ["get", "patch"]}
    must(
        plane.request(
            "POST", f"{RBAC}/clusterroles", {"metadata": {"name": "patch"}, "rules": [rule]}
        )
    )
    account = "--serviceaccount=default:blue-team"
    plane.kubectl("-n", "blue", "create", "rolebinding", "team", "--clusterrole=patch", account)
    return plane


@pytest.fixture(scope="module")
def webhook(plane, tmp_path_factory):
    folder = tmp_path_factory.mktemp("webhook")
    settings = {"lookupTimeoutSeconds": 25, "leases": {"namespace": "default"}}
    header = yaml.safe_dump({"apiVersion": "upgradegate/v1", "kind": "Config", **settings})
    (folder / "config.yaml").write_text(f"{header}---\n{group_documents(GROUPS)}")
    with Webhook(folder, config=folder / "config.yaml", kubeconfig=plane.kubeconfig) as webhook:
        install(plane, webhook, {"groups": GROUPS})
        yield webhook


def review_of(old, *patches):
    request = {
        "uid": "1",
        "operation": "UPDATE",
        "kind": {"group": "apps", "version": "v1", "kind": "Deployment"},
        "resource": {"resource": "deployments"},
        "name": old["metadata"]["name"],
        "namespace": old["metadata"]["namespace"],
        "userInfo": {"username": "framed", "groups": ["system:masters"]},
        "oldObject": old,
        "object": merged(old, *patches),
    }
    return {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}


def messages(plane, app):
    path = f"/api/v1/namespaces/{app.namespace}/events"
    events = must(plane.request("GET", f"{path}?fieldSelector=source=upgradegate"))["items"]
    return [each["message"] for each in events if each["involvedObject"]["name"] == app.name]


def test_a_made_up_review_learns_nothing_records_nothing_and_takes_no_place(plane, webhook):
    rolling, idle = App(plane).rolling_out(), App(plane, "red")
    guesses = [
        merged(app.stored(), guess)
        for app in (rolling, idle)
        for guess in (
            {"metadata": {"uid": "a-guess"}},
            {"metadata": {"uid": None}},
            {"metadata": {"name": "absent"}},
            image("a-guess"),
        )
    ]

    reviews = [
        review_of(old, image("v3"), more) for old in guesses for more in ({}, override("v3"))
    ]
    for path in ("/validate", "/validate/without-permission", "/mutate", "/mutate/holding"):
        [answer] = {json.dumps(webhook.review(each, path)) for each in reviews}
        assert "stuck" not in answer and "patch" not in answer

    assert (
        must(plane.request("GET", "/apis/coordination.k8s.io/v1/namespaces/default/leases"))[
            "items"
        ]
        == []
    )
    assert webhook.metric("upgradegate_overrides_total") == 0
    # Events are written in order, so a real one marks the end.
    assert not rolling.write(image("v3"), user="admin").ok
    assert len(eventually(lambda: messages(plane, rolling))) == 1
    assert "framed" not in plane.kubectl("get", "events", "--all-namespaces", "-o", "json").stdout


def test_a_denial_names_only_what_its_user_may_read(plane, webhook):
    red, blue = App(plane, "red").rolling_out(), App(plane, "blue")

    hidden = eventually(
        lambda: "cannot move" in (m := blue.write(image("v2"), user="blue-team").message) and m
    )
    shown = blue.write(image("v2"), user="admin").message

    assert "held by another Deployment" in hidden and "red" not in hidden
    assert f"held by Deployment red/{red.name}" in shown
    eventually(lambda: len(messages(plane, blue)) == 2)
    assert "red/" not in str(messages(plane, blue))

    must(
        blue.write(
            override("stuck"), {"spec": {"replicas": 1, **image("stuck")["spec"]}}, user="admin"
        )
    )
    assert "--to-revision" in blue.write(image("v3"), user="admin").message
    bare = blue.write(image("v3"), user="blue-team").message
    assert "Details are left out" in bare and "--to-revision" not in bare


def test_a_rollback_passes_a_full_group(plane, webhook):
    for namespace in ("red", "blue"):
        plane.kubectl("-n", namespace, "delete", "deployments", "--all")
    done = App(plane, "blue")
    must(done.write(image("v2"), user="admin"))
    App(plane, "red").rolling_out()

    assert "its places are held" in done.write(image("v3"), user="admin").message
    assert done.write(image("v1"), user="admin").ok
    assert "its places are held" in done.write(image("v2"), user="admin").message
