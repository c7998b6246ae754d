"""`check` passes nothing that it could not see, and a team of one namespace gets true answers."""

import json
from itertools import count

import pytest

from tests.gates.situations.model import merged, without
from tests.support.commands import (
    apply,
    as_stream,
    deployment,
    finish,
    new_namespace,
    new_user,
    run,
    start_rollout,
    wait_until_rolling,
)
from tests.support.crds import crd_of, served_open
from tests.support.gated import installed, must
from tests.support.waiting import eventually
from tests.support.webhook import Webhook, register
from upgradegate._kube.client.rest import ApiError, Client

TEAM = (("apps", "deployments replicasets", "*"), ("", "pods configmaps secrets", "*"))
SETTINGS = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}}
WIDGET_GATE = {
    "apiVersion": "upgradegate/v1",
    "kind": "Gate",
    "name": "widget",
    "resources": [{"group": "example.com", "version": "v1", "kind": "Widget", "plural": "widgets"}],
    "target": "self.spec.version",
    "states": [
        {"state": "RollingOut", "when": "self.spec.version == 'slow'"},
        {"state": "Complete", "when": "true"},
    ],
}
GROUPS = {
    "database": {"labels": {"tier": "database"}},
    "api": {"labels": {"tier": "api"}, "after": [{"group": "database"}]},
    "pair": {"labels": {"tier": "pair"}, "maxConcurrent": 2, "namespaces": ["ours", "theirs"]},
    "single": {"labels": {"tier": "single"}, "maxConcurrent": 1},
    "confidential": {"maxConcurrent": 9, "namespaces": ["theirs"]},
    "widgets": {"gates": ["widget"], "maxConcurrent": 1},
    # More than the apiserver lets the warnings of one answer hold.
    **{f"a-{n}": {"labels": {"a": "x" * 60}, "maxConcurrent": 1} for n in range(40)},
}
SHARED = {
    "namespaces": {"whole": {"optIn": True}},
    "exempt": {"users": ["system:serviceaccount:exempt:robot"]},
    "restartMarkers": {"annotations": ["example.com/reload"]},
}
NAMES = (f"team-{number}" for number in count())


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    header = {"apiVersion": "upgradegate/v1"}
    settings = {"lookupTimeoutSeconds": 25, "server": {"shutdownDelaySeconds": 0}}
    settings |= SHARED
    groups = (
        {**header, "kind": "Group", "name": name, "gates": ["deployment"], **group}
        for name, group in GROUPS.items()
    )
    path = tmp_path_factory.mktemp("config") / "config.json"
    path.write_text(as_stream({**header, "kind": "Config", **settings}, WIDGET_GATE, *groups))
    path.with_name("gate.json").write_text(json.dumps(WIDGET_GATE))
    return path


@pytest.fixture(scope="module")
def webhook(control_plane, config):
    control_plane.start_controller_manager("deployment", "replicaset")
    with Webhook(config.parent, config=config, kubeconfig=control_plane.kubeconfig) as webhook:
        custom = f"--set-file=customGates.widget={config.with_name('gate.json')}"
        values = config.with_name("values.json")
        values.write_text(json.dumps(SHARED | {"webhook": {"timeoutSeconds": 30}}))
        register(control_plane, webhook, f"--values={values}", custom)
        yield webhook


@pytest.fixture(scope="module")
def plane(control_plane, webhook):
    return control_plane


def member(name, tier, version="1"):
    return merged(deployment(name, version), {"metadata": {"labels": {"tier": tier}}})


def settled(plane, *objects, namespace=None):
    namespace = new_namespace(plane, namespace or next(NAMES))
    apply(plane, namespace, *objects)
    finish(plane, namespace, *(each["metadata"]["name"] for each in objects))
    return namespace


def check(kubeconfig, *objects, options=()):
    return run(kubeconfig, "check", *options, "-", stdin=as_stream(*objects))


@pytest.fixture(scope="module")
def ordered(plane):
    """A namespace, and a release that upgrades both sides of an order there."""
    namespace = settled(plane, member("db", "database"), member("front", "api"))
    return namespace, (member("db", "database", "2"), member("front", "api", "2"))


@pytest.mark.parametrize("status", [None, 401, 403, 429, 500, 503])
@pytest.mark.parametrize("ending", ["/apis/apps/v1", "/deployments/api", "/deployments?dryRun=All"])
def test_only_a_404_means_new(plane, monkeypatch, status, ending):
    send = Client._open

    def failing(client, method, path, *rest):
        if path.endswith(ending):
            raise ApiError('forbidden: User "a" cannot get it' if status == 403 else "no", status)
        return send(client, method, path, *rest)

    monkeypatch.setattr(Client, "_open", failing)
    result = check(plane.kubeconfig, deployment("api"))
    assert result.stdout.endswith("0 of 1 would be admitted, 1 unchecked\n")
    assert result.exit_code == 2


def test_a_new_object_that_would_be_refused_does_not_pass(plane):
    namespace = new_namespace(plane, next(NAMES))
    quotas, full = f"/api/v1/namespaces/{namespace}/resourcequotas", {"configmaps": "1"}
    must(plane.request("POST", quotas, {"metadata": {"name": "q"}, "spec": {"hard": full}}))
    must(plane.request("PATCH", f"{quotas}/q/status", {"status": {"hard": full, "used": full}}))

    def refused():
        result = check(plane.kubeconfig, SETTINGS, options=["-n", namespace])
        return "exceeded quota" in result.stdout and result

    assert eventually(refused).exit_code == 1
    larger = {**SETTINGS, "kind": "ResourceQuota", "metadata": {"name": "q"}}
    larger = without(larger, "data") | {"spec": {"hard": {"configmaps": "9"}}}
    assert check(plane.kubeconfig, larger, SETTINGS, options=["-n", namespace]).exit_code == 0
    for needs in {"serviceAccountName": "later"}, {"priorityClassName": "later"}:
        spec = deployment("a")["spec"]["template"]["spec"] | needs
        pod = {**SETTINGS, "kind": "Pod", "spec": spec}
        result = check(plane.kubeconfig, pod, options=["-n", namespace])
        assert ("it is new" in result.stdout, result.exit_code) == (True, 0)


def test_a_team_learns_of_an_order(plane, ordered):
    namespace, release = ordered
    team = new_user(plane, namespace, "team", *TEAM)

    both = check(team, *release)
    assert "cannot be admitted in one go: group api comes after group database" in both.stdout
    assert (both.stderr, both.exit_code) == ("", 1)
    assert check(team, release[0], member("front", "api"), SETTINGS).exit_code == 0

    new = member("cache", "database")
    assert [check(team, *each).exit_code for each in ((new, release[1]), (release[1], new))] == [
        1,
        0,
    ]


@pytest.mark.parametrize(
    ("rights", "cause"),
    [
        ((TEAM[0],), "the groups cannot be read"),
        ((TEAM[0], ("", "configmaps", "create patch")), 'cannot get resource "configmaps"'),
    ],
)
def test_groups_that_cannot_be_judged_leave_a_release_unchecked(plane, ordered, rights, cause):
    namespace, release = ordered
    user = new_user(plane, namespace, next(NAMES), *rights)

    both = check(user, *release, options=["--wait=1h"])
    assert (cause in both.stdout, both.exit_code) == (True, 2), both.stdout
    assert check(user, release[0], member("front", "api")).exit_code == 0


def test_a_team_learns_how_many_places_others_hold_but_not_who(plane):
    ours = settled(plane, member("a", "pair"), member("b", "pair"), namespace="ours")
    theirs = settled(plane, member("secret", "pair"), member("other", "pair"), namespace="theirs")
    team = new_user(plane, ours, "team", *TEAM)
    release = member("a", "pair", "2"), member("b", "pair", "2")
    assert check(team, *release).exit_code == 0

    apply(plane, theirs, member("secret", "pair", "2"))
    wait_until_rolling(plane, theirs, "secret")
    result = check(team, *release)
    assert "Deployment ours/a (just admitted), and 1 outside this release" in result.stdout
    assert result.stdout.endswith("1 of 2 would be admitted, 1 denied\n")

    apply(plane, theirs, member("other", "pair", "2"))
    wait_until_rolling(plane, theirs, "other")
    shown = run(team, "status", "deploy/a")
    assert "denied (group pair)" in shown.stdout
    assert "places are held by another Deployment, another Deployment" in shown.stdout
    assert theirs not in shown.output


def test_a_new_member_takes_a_place(plane):
    namespace = settled(plane, member("old", "single"))
    release = member("new", "single"), member("old", "single", "2")

    assert check(plane.kubeconfig, *release, options=["-n", namespace]).exit_code == 1
    applied = plane.kubectl("apply", "-n", namespace, "-f-", stdin=as_stream(*release), check=False)
    assert "group single lets 1 roll out" in applied.stderr


def agrees(plane, kubeconfig, *release):
    """Whether the release passes, which `check` must have said of the real writes."""
    said = check(kubeconfig, *release)
    arguments = (f"--kubeconfig={kubeconfig}", "apply", "-f-")
    applied = plane.kubectl(*arguments, stdin=as_stream(*release), check=False)
    assert said.exit_code == applied.returncode, said.output + applied.stderr
    return applied.returncode == 0


def pair_of(version, **changes):
    both = member("db", "database", version), member("front", "api", version)
    return [merged(each, changes) for each in both]


def test_restarts_and_returns_need_no_turn(plane):
    namespace = settled(plane, *pair_of("1"))
    team = new_user(plane, namespace, "team", *TEAM)
    for each in pair_of("2"):
        apply(plane, namespace, each)
        finish(plane, namespace, each["metadata"]["name"])

    assert agrees(plane, team, *pair_of("1"))
    finish(plane, namespace, "db", "front")

    marked = {"template": {"metadata": {"annotations": {"example.com/reload": "now"}}}}
    assert check(team, *pair_of("1", spec=marked)).output == "2 of 2 would be admitted\n"
    assert agrees(plane, team, *pair_of("1", spec=marked))
    shown = json.loads(run(team, "status", "deploy", "-ojson").stdout)["objects"]
    assert [(each["state"], each["upgrade"]) for each in shown] == [("Complete", "admitted")] * 2

    assert not agrees(plane, team, *pair_of("3"))
    finish(plane, namespace, "db")


def test_an_exempt_writer_needs_no_turn(plane, config):
    namespace = settled(plane, *pair_of("1"), namespace="exempt")
    robot, team = (new_user(plane, namespace, name, *TEAM) for name in ("robot", "team"))
    with_the_config = [f"--config={config}"]

    assert check(team, *pair_of("2"), options=with_the_config).exit_code == 1
    assert "you are exempt" in check(robot, *pair_of("2"), options=with_the_config).stderr
    assert agrees(plane, robot, *pair_of("2"))
    assert "admitted (exempt)" in run(robot, "status", "deploy/db").stdout
    assert "denied" in run(team, "status", "deploy/db").stdout
    finish(plane, namespace, "db", "front")


def test_an_opted_in_namespace_leaves_out_what_has_an_owner(plane):
    unlabelled = {"labels": {"upgradegate/gate": None}}
    namespace = settled(plane, *pair_of("1", metadata=unlabelled), namespace="whole")
    team = new_user(plane, namespace, "team", *TEAM)
    assert check(team, *pair_of("2", metadata=unlabelled)).exit_code == 1

    owners = {"ownerReferences": [{"apiVersion": "v1", "kind": "Pod", "name": "a", "uid": "1"}]}
    apply(plane, namespace, *pair_of("1", metadata=unlabelled | owners))
    assert agrees(plane, team, *pair_of("2", metadata=unlabelled | owners))
    assert "No gated objects" in run(team, "status", "deploy").stdout


def widget(name, version, **spec):
    header = {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": name}}
    return {**header, "spec": {"version": version, **spec}}


def test_a_custom_gate_in_a_group_needs_its_definition(plane, config):
    namespace = new_namespace(plane, next(NAMES))
    options = ["-n", namespace]
    with installed(plane, crd_of("Widget", "example.com", served_open("v1"))):
        apply(plane, namespace, widget("a", "1"), widget("b", "1"))
        release = widget("a", "2"), widget("b", "2")

        blind = check(plane.kubeconfig, *release, options=options)
        assert ("the custom gate widget" in blind.stdout, blind.exit_code) == (True, 2)
        assert check(plane.kubeconfig, release[0], widget("b", "1"), options=options).exit_code == 0
        told = check(plane.kubeconfig, *release, options=[*options, f"--config={config}"])
        assert ("in one go" in told.stdout, told.exit_code) == (True, 1)


def test_a_gated_object_that_needs_the_releases_crd_is_unchecked(plane, config):
    namespace = new_namespace(plane, next(NAMES))
    newer = crd_of("Widget", "example.com", served_open("v1"))
    newer["spec"]["versions"].append({**served_open("v2"), "storage": False})
    older = crd_of("Widget", "example.com", served_open("v1"))
    spec = {"type": "object", "properties": {"version": {"type": "string", "enum": ["slow"]}}}
    schema = {"type": "object", "properties": {"spec": spec}}
    older["spec"]["versions"][0]["schema"]["openAPIV3Schema"] = schema
    with installed(plane, older):
        apply(plane, namespace, widget("a", "slow"))
        for version in ("v1", "v2"):
            upgrade = widget("a", "2") | {"apiVersion": f"example.com/{version}"}
            options = ["-n", namespace, f"--config={config}"]
            result = check(plane.kubeconfig, newer, upgrade, options=options)
            assert f"unchecked Widget {namespace}/a: no gate was asked" in result.stdout
            assert result.exit_code == 2


def test_an_unreadable_helm_release_matters_only_during_a_rollout(plane):
    namespace = new_namespace(plane, next(NAMES))
    start_rollout(plane, namespace, "api")
    owner = ("meta.helm.sh/release-name=shop", f"meta.helm.sh/release-namespace={namespace}")
    copy = "kubectl.kubernetes.io/last-applied-configuration-"
    plane.kubectl("annotate", "-n", namespace, "deployment/api", *owner, copy)
    user = new_user(plane, namespace, "user", TEAM[0], ("", "configmaps", "*"))

    during = check(user, deployment("api", "2"))
    finish(plane, namespace, "api")
    after = check(user, deployment("api", "2"))

    assert "cannot be read" in during.stdout
    assert "cannot be read" in after.stdout
    assert (during.exit_code, after.exit_code) == (2, 0)


def made_up_probe(webhook, namespace, data):
    metadata = {"name": "p", "namespace": namespace, "labels": {"upgradegate/probe": "any"}}
    request = {
        "uid": "1",
        "operation": "CREATE",
        "dryRun": True,
        "namespace": namespace,
        "kind": {"group": "", "version": "v1", "kind": "ConfigMap"},
        "object": {**SETTINGS, "metadata": metadata, "data": data},
    }
    review = {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}
    return webhook.review(review)["warnings"]


def test_a_probe_is_told_only_of_the_namespace_that_it_can_prove(plane, webhook):
    own, other = new_namespace(plane, next(NAMES)), new_namespace(plane, next(NAMES))
    path = f"/api/v1/namespaces/{own}/configmaps/kube-root-ca.crt"
    proof = must(plane.request("GET", path))["metadata"]["uid"]

    for namespace, data in (
        (own, None),
        (own, {"proof": ""}),
        (own, {"proof": ["x"], "page": 1}),
        (own, {"proof": "é", "group": "single"}),
        (own, {"proof": proof, "group": "confidential"}),
        (other, {"proof": proof}),
        ("absent", {"proof": proof}),
        ("", {"proof": proof}),
    ):
        assert made_up_probe(webhook, namespace, data) == ["upgradegate answers"]

    pages = (made_up_probe(webhook, own, {"proof": proof, "page": str(n)}) for n in range(1, 9))
    told = "".join(text.partition(": ")[2] for page in pages for text in page[1:])
    assert len(told) > 4096
    assert json.loads(told)["groups"].keys() == GROUPS.keys() - {"pair", "confidential"}
    assert "theirs" not in told
