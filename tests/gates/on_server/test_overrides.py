"""Overrides, leaving the gate and namespaces, with the real authorizer and controller."""

import json

import pytest

from tests.gates.situations.model import OVERRIDE, RECORD
from tests.support.apps import (
    LABEL,
    App,
    calls,
    gating,
    grant,
    image,
    install,
    offered,
    override,
    with_users,
)
from tests.support.gated import must, our_crd, patch, put
from tests.support.revisions import extension
from tests.support.waiting import eventually

LEAVE = {"metadata": {"labels": {LABEL: None}}}
NEEDS_THE_VERB = 'needs the RBAC verb "override" on deployments.apps'
SETTINGS = {
    "overrides": {"requirePermission": True},
    "namespaces": {
        "lab": {"action": "Warn"},
        "shop": {"optIn": True},
        "prod": {"action": "Deny", "optIn": True},
    },
    "exempt": {
        "users": ["system:serviceaccount:default:operator"],
        "groups": ["system:serviceaccounts:lab"],
    },
    "gates": {"clusterextension": {"action": "Disabled"}},
}


@pytest.fixture(scope="module")
def plane(control_plane):
    """`editor` has the role `edit` everywhere, and `on-call` has the chart's role as well."""
    users = {"editor": ["edit"], "on-call": ["edit", "upgradegate-override"]}
    users |= {"operator": ["edit"], "lab/robot": ["edit"]}
    return with_users(control_plane, SETTINGS["namespaces"], users)


@pytest.fixture(scope="module")
def webhook(plane, tmp_path_factory):
    with gating(plane, tmp_path_factory.mktemp("webhook"), SETTINGS) as webhook:
        app = App(plane)
        eventually(lambda: app.write(override("ready"), user="on-call").ok)
        yield webhook


def test_an_editor_can_neither_override_nor_leave_mid_rollout(plane, webhook):
    app = App(plane).rolling_out()

    assert 'override, if you have the RBAC verb "override" on it,' in app.write(image("v3")).message
    for attempt in (
        [override("v3")],
        [override("v3"), image("v3")],
        [LEAVE],
        [{"metadata": {"labels": {LABEL: "off"}}}],
        [LEAVE, image("v1")],
    ):
        assert NEEDS_THE_VERB in app.write(*attempt).message
    assert "cannot move to v3" in app.write(LEAVE, image("v3")).message
    assert app.write(image("v1")).ok


def test_an_editor_cannot_bring_an_override_into_the_gate(plane, webhook):
    app = App(plane)
    assert app.write(LEAVE).warnings == []
    assert app.write(override("v3")).ok
    assert NEEDS_THE_VERB in app.write({"metadata": {"labels": {LABEL: "enabled"}}}).message

    metadata = {**app.source["metadata"], **override("v3")["metadata"], "name": "another"}
    source, token = {**app.source, "metadata": metadata}, plane.tokens["editor"]
    assert NEEDS_THE_VERB in plane.request("POST", app.collection, source, token=token).message


def test_a_user_with_the_verb_overrides_and_leaves_on_the_record(plane, webhook):
    app = App(plane).rolling_out()

    assert "cannot move to v3" in app.write(override("v9"), image("v3"), user="on-call").message
    assert "admits the move" in app.write(override("v3"), image("v3"), user="on-call").warnings[0]
    assert app.write(override("v4"), user="on-call").ok
    assert "admits the move" in app.write(image("v4")).warnings[0]
    assert app.write(override(None)).ok
    assert "counts as an override" in app.write(LEAVE, user="on-call").warnings[0]
    logged = [
        line["reason"] for line in webhook.logs("decision") if line["outcome"] == "overridden"
    ]
    for words in ("move to v3", "move to v4", "leaving the gate"):
        assert any(words in reason for reason in logged)


def test_an_inherited_override_needs_the_verb_though_its_holder_is_not_gated(plane, webhook):
    plane.install_crd(our_crd("clusterextensions"))
    owner = extension("demo")
    put(plane, owner)
    rule = {"apiGroups": ["*"], "resources": ["clusterextensions"], "verbs": ["patch"]}
    role = {"metadata": {"name": "extensions"}, "rules": [rule]}
    must(plane.request("POST", "/apis/rbac.authorization.k8s.io/v1/clusterroles", role))
    for user in ("editor", "on-call"):
        grant(plane, user, "extensions")
    path = f"/apis/{owner['apiVersion']}/clusterextensions/demo"

    def annotate(user, value):
        return plane.request("PATCH", path, override(value), token=plane.tokens[user])

    eventually(lambda: annotate("on-call", "2.0.0").ok)
    assert 'verb "override" on clusterextensions.olm' in annotate("editor", "3.0.0").message
    assert patch(plane, owner, override("4.0.0")).ok


def test_an_override_that_an_undo_restores_does_not_count(plane, webhook):
    app = App(plane)
    for change in (override("v3"), image("v3"), override(None), image("v4")):
        must(app.write(change, user="on-call"))
    app.rolling_out()

    for user in ("editor", "on-call"):
        denial = app.rollout("undo", "--to-revision=2", user=user).stderr
        assert "cannot move to v3" in denial
    must(app.write(override(offered(denial)), user="on-call"))
    assert "admits the move to v3" in app.rollout("undo", "--to-revision=2").stderr


def test_an_editor_can_go_back_to_a_revision_that_kept_an_override(plane, webhook):
    app = App(plane)
    must(app.write(override("stuck"), user="on-call"))
    must(app.rolling_out().write(override(None)))

    result = app.rollout("undo")

    assert result.returncode == 0, result.stderr
    assert "comes from an earlier revision" in result.stderr
    assert OVERRIDE not in app.stored()["metadata"]["annotations"]


def test_an_override_admits_one_write(plane, webhook):
    app = App(plane).rolling_out()
    must(app.write(override("v3"), user="on-call"))
    assert "admits the move" in app.write(image("v3")).warnings[0]
    must(app.write(override("v4"), image("v4"), user="on-call"))
    must(app.write(image("v1")))

    denial = app.write(image("v4")).message

    assert offered(denial).startswith("sha256-")
    must(app.write(override(offered(denial)), user="on-call"))
    assert "admits the move" in app.write(image("v4")).warnings[0]


def test_a_stored_override_counts_though_the_write_drops_it(plane, webhook):
    app = App(plane).rolling_out()
    must(app.write(override("v3"), user="on-call"))

    assert "admits the move" in app.write(override(None), image("v3")).warnings[0]


def test_an_editor_cannot_make_up_a_return(plane, webhook):
    app = App(plane).rolling_out()
    record = app.stored()["metadata"]["annotations"][RECORD]
    digest = offered(app.write(image("not typeable")).message)
    forged = json.loads(record)
    forged["deployment"]["lastGood"] = [digest]

    for text in (json.dumps(forged), None):
        must(app.write({"metadata": {"annotations": {RECORD: text}}}))
        assert app.stored()["metadata"]["annotations"][RECORD] == record
    assert not app.write(image("not typeable")).ok


def test_a_namespace_does_not_cover_what_is_owned_or_disabled(plane, webhook):
    owner = {"apiVersion": "example.com/v1", "kind": "Operator", "name": "o", "uid": "1"}
    for metadata in ({"ownerReferences": [owner]}, {"labels": {LABEL: "disabled"}}):
        app = App(plane, "shop", labelled=False)
        assert NEEDS_THE_VERB in app.write({"metadata": metadata}).message
        app.rolling_out()
        assert "leaving the gate" in app.write({"metadata": metadata}, user="on-call").warnings[0]

        before = calls(plane)
        assert app.write(override("any"), image("v3")).warnings == []
        assert calls(plane) == before
        must(app.write(override(None)))
        must(app.write({"metadata": {"labels": {LABEL: "enabled"}}}))
        assert "cannot move" in app.write(image("v4")).message

        source = {**app.source, "metadata": {"name": "new", **metadata}}
        url, token = f"{app.collection}?dryRun=All", plane.tokens["editor"]
        assert plane.request("POST", url, source, token=token).ok is ("labels" not in metadata)


def test_an_exempt_writer_is_never_refused(plane, webhook):
    for user in ("operator", "robot"):
        app = App(plane).rolling_out()
        with webhook.stopped():
            assert app.write(image("v3"), user=user).ok
        assert app.write(override("v9"), image("v4"), user=user).warnings == []
        assert not app.write(image("v5")).ok


def test_a_namespace_can_warn_or_cover_objects_without_the_label(plane, webhook):
    warned = App(plane, "lab").rolling_out()
    assert "would be denied" in warned.write(image("v3")).warnings[0]
    assert warned.write(override("v4"), image("v4")).ok

    for labelled in (False, True):
        app = App(plane, "shop", labelled).rolling_out()
        assert app.write(LEAVE).warnings == []
        assert "cannot move" in app.write(image("v3")).message
        assert NEEDS_THE_VERB in app.write(override("v3")).message
    assert App(plane, labelled=False).rolling_out().write(image("v3")).warnings == []


def test_each_write_reaches_one_entry(plane, webhook):
    labelled, unlabelled = App(plane).rolling_out(), App(plane, "shop").rolling_out()
    before = calls(plane)
    for app, user, changes, entries in (
        (labelled, "editor", [image("v3")], {"gate-deployment"}),
        (labelled, "editor", [image("v3"), LEAVE], {"needs-permission.gate-deployment"}),
        (labelled, "editor", [image("v3"), override("v3")], {"needs-permission.gate-deployment"}),
        (labelled, "on-call", [image("v3"), LEAVE], {"gate-deployment"}),
        (labelled, "on-call", [image("v3"), override("v3")], {"open.gate-deployment"}),
        (labelled, "on-call", [override("v4")], set()),
        (unlabelled, "editor", [image("v3")], {"by-namespace.gate-deployment"}),
    ):
        app.write(*changes, user=user)
        after = calls(plane)
        assert set(after - before) == entries
        before = after


def test_with_the_webhook_down_only_a_permitted_fresh_override_passes(plane, webhook):
    app, warned = App(plane).rolling_out(), App(plane, "lab").rolling_out()
    unlabelled = App(plane, "shop", labelled=False).rolling_out()

    with webhook.stopped():
        for each in (app, unlabelled):
            assert "failed calling webhook" in each.write(image("v3"), user="on-call").message
            assert "needs-permission" in each.write(override("v3")).message
            assert "needs-permission" in each.write(override("v3"), image("v3")).message
            assert each.write(override("v3"), image("v3"), user="on-call").ok
            assert not each.write(image("v4"), user="on-call").ok
            assert each.write({"metadata": {"labels": {"team": "blue"}}}).ok
        assert "needs-permission" in app.write(LEAVE).message
        assert app.write(LEAVE, user="on-call").ok
        assert warned.write(image("v3")).ok
        assert warned.write(override("v4")).ok and warned.write(LEAVE).ok


def test_a_gate_that_warns_fails_closed_only_in_a_namespace_that_denies(plane, webhook):
    """With no permission required, anyone may override, or leave, while the webhook is down."""
    apps = {name: App(plane, name).rolling_out() for name in ("default", "prod")}
    install(plane, webhook, {"namespaces": SETTINGS["namespaces"]})
    assert "counts as an override" in App(plane).rolling_out().write(LEAVE).warnings[0]
    leaver = App(plane).rolling_out()

    with webhook.stopped():
        assert leaver.write(LEAVE).ok
        assert not apps["default"].write(image("v3")).ok
        gates = {"deployment": {"action": "Warn"}}
        install(plane, webhook, {"namespaces": SETTINGS["namespaces"], "gates": gates})
        assert apps["default"].write(image("v3")).ok
        assert not apps["prod"].write(image("v3")).ok
        assert apps["prod"].write(override("v3"), image("v3")).ok
    install(plane, webhook, SETTINGS)
