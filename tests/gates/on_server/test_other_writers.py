"""Writers that a refusal would harm: restarts, injectors, Helm's adoption and Flux's `force`."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest
import yaml

from tests.gates.situations.model import OVERRIDE, merged
from tests.support.apps import LABEL, App, calls, gating, image, offered, with_users
from tests.support.gated import installed, must
from tests.support.injector import Injector
from tests.support.paths import ROOT
from tests.support.waiting import eventually

SETTINGS = {
    "overrides": {"requirePermission": True},
    "namespaces": {"shop": {"optIn": True}},
    "restartMarkers": {"annotations": ["example.com/hash-*"], "env": ["SECRET_DIGEST"]},
}
STRATEGIC = "application/strategic-merge-patch+json"


@pytest.fixture(scope="module")
def plane(control_plane):
    """`patcher` may change a Deployment, but not delete one."""
    rule = {"apiGroups": ["apps"], "resources": ["deployments"], "verbs": ["get", "patch"]}
    role = {"metadata": {"name": "patch"}, "rules": [rule]}
    must(control_plane.request("POST", "/apis/rbac.authorization.k8s.io/v1/clusterroles", role))
    return with_users(control_plane, ["shop"], {"editor": ["edit"], "patcher": ["patch"]})


@pytest.fixture(scope="module")
def webhook(plane, tmp_path_factory):
    with gating(plane, tmp_path_factory.mktemp("webhook"), SETTINGS) as webhook:
        app = App(plane)
        eventually(lambda: app.write(image("ready")).ok)
        yield webhook


def annotation(name):
    return {"metadata": {"annotations": {name: "1"}}}


def container(**fields):
    return {"spec": {"containers": [{"name": "c", **fields}]}}


def variable(name):
    return container(env=[{"name": name, "value": "1"}])


def edit_template(app, change, query=""):
    body = {"spec": {"template": change}}
    reply = app.plane.request("PATCH", app.path + query, body, content_type=STRATEGIC)
    app.settle()
    return reply


RESTARTS = [
    annotation("kubectl.kubernetes.io/restartedAt"),
    annotation("reloader.stakater.com/last-reloaded-from"),
    annotation("example.com/hash-of-secret"),
    variable("STAKATER_TOKEN_SECRET"),
    variable("SECRET_DIGEST"),
]
UPGRADES = [
    annotation("checksum/config"),
    annotation("example-com/hash-of-secret"),
    variable("SECRET_DIGEST_2"),
    {"metadata": {"labels": {"extra": "1"}}},
    {"spec": {"hostname": "other"}},
    {"spec": {"containers": [{"name": "second", "image": "stuck"}]}},
    container(args=["--new"]),
    container(image="v3"),
]


def test_the_apiserver_and_the_webhook_agree_on_what_a_restart_is(plane, webhook):
    app = App(plane).rolling_out()

    for change in UPGRADES:
        with_restart = merged(annotation("kubectl.kubernetes.io/restartedAt"), change)
        assert "cannot move" in edit_template(app, with_restart).message, change
    with webhook.stopped():
        for change in RESTARTS:
            assert edit_template(app, change).ok, change
    assert "cannot move" in edit_template(app, container(image="v3")).message


def test_a_restart_does_not_end_a_rollout_or_spoil_the_way_back(plane, webhook):
    app = App(plane).rolling_out()
    before = calls(plane)

    assert app.rollout("restart").returncode == 0
    assert calls(plane) == before
    assert "requested by admin" in edit_template(app, container(image="v3")).message
    assert "going back" in edit_template(app, container(image="v1")).warnings[0]


def test_a_rollout_that_is_only_a_restart_blocks_no_upgrade(plane, webhook):
    app = App(plane)
    restart = {"spec": {"replicas": 1, "template": RESTARTS[0]}}
    must(app.write(restart))
    must(edit_template(app, RESTARTS[3]))

    assert edit_template(app, container(image="v2")).warnings == []
    assert "cannot move" in edit_template(app, container(image="v3")).message


def test_one_command_opens_the_gates_in_an_outage_and_one_closes_them(plane, webhook):
    app, elsewhere = App(plane).rolling_out(), App(plane, "shop").rolling_out()
    opening, closing = (command.split()[1:] for command in outage_commands())

    def passes(each):
        return edit_template(each, container(image="v3"), "?dryRun=All").ok

    with webhook.stopped():
        assert not passes(app)
        plane.kubectl(*opening)
        eventually(lambda: passes(app) and passes(elsewhere))
        assert app.rollout("undo").returncode == 0
    assert "cannot move" in edit_template(elsewhere, container(image="v3")).message
    with webhook.stopped():
        plane.kubectl(*closing)
        eventually(lambda: not passes(app))
        plane.kubectl(
            "-n", "shop", *(word.replace("clusterrolebinding", "rolebinding") for word in opening)
        )
        eventually(lambda: passes(elsewhere))
        assert not passes(app)
        plane.kubectl("-n", "shop", "delete", "rolebinding", "upgradegate-open")


def outage_commands():
    """As the manual gives them, for a release in the namespace `default`."""
    text = (ROOT / "docs/overrides.md").read_text().replace("\\\n", "")
    lines = [line for line in text.splitlines() if line.startswith("kubectl") and "-open" in line]
    return [line.replace("upgradegate:", "default:") for line in lines]


@pytest.fixture
def injector(plane, webhook, tmp_path):
    """Sets a variable in every write, before or after our own mutation."""
    with Injector(plane, webhook.cert_dir) as injector:
        yield injector


@pytest.mark.parametrize("name", ["a-before", "z-after"])
@pytest.mark.parametrize("changes", ["between the releases", "mid-rollout", "at every write"])
def test_each_way_out_works_beside_an_injector(plane, injector, name, changes):
    injector.register(name, is_counting=changes == "at every write")
    first, second = App(plane), App(plane)
    injector.value += changes == "between the releases"
    for app in (first, second):
        must(app.write({"spec": {"replicas": 0}}))
        body = {"spec": {"replicas": 1, "template": container(image="stuck")}}
        must(plane.request("PATCH", app.path, body, content_type=STRATEGIC))
        app.settle()
    injector.value += changes == "mid-rollout"

    assert "cannot move to v3" in first.kubectl("set", "image", "c=v3").stderr
    assert "going back" in first.rollout("undo", "--to-revision=1").stderr

    value = offered(second.kubectl("set", "env", "A=1").stderr)
    for command in (
        ("annotate", "a=b"),
        ("annotate", "a-"),
        ("rollout", "pause"),
        ("rollout", "resume"),
        ("rollout", "restart"),
    ):
        assert second.kubectl(*command).returncode == 0, command
    assert "cannot move" in second.kubectl("set", "env", "A=1").stderr
    plane.kubectl("annotate", f"deployment/{second.name}", f"{OVERRIDE}={value}")
    assert "admits the move" in second.kubectl("set", "env", "A=1").stderr


def test_giving_up_a_field_is_an_upgrade_though_its_default_has_no_manager(plane, webhook):
    source = {"apiVersion": "apps/v1", "kind": "Deployment", **App(plane).source}
    source = merged(source, {"metadata": {"name": "applied"}, "spec": {"replicas": 1}})
    apply = ("apply", "--server-side", "--filename=-")
    with_field = merged(source, {"spec": {"template": {"spec": {"dnsPolicy": "Default"}}}})
    plane.kubectl(*apply, stdin=json.dumps(with_field))

    for flags in ([], ["--field-manager=kubectl"]):
        result = plane.kubectl(*apply, *flags, stdin=json.dumps(source), check=False)
        assert "cannot move" in result.stderr


def test_the_old_image_with_another_default_is_no_return(plane, webhook):
    source = {"apiVersion": "apps/v1", "kind": "Deployment", **App(plane).source}
    source = merged(source, {"metadata": {"name": "defaulted"}})

    def apply(*changes):
        manifest = json.dumps(merged(source, *changes))
        return plane.kubectl("apply", "--server-side", "-f-", stdin=manifest, check=False).stderr

    apply()
    plane.kubectl("rollout", "status", "deployment/defaulted")
    assert apply(image("stuck"), {"spec": {"replicas": 1}}) == ""

    assert "cannot move" in apply(
        {"spec": {"template": container(image="v1", imagePullPolicy="Never")}}
    )
    assert "going back" in apply()


def test_a_made_up_manager_does_not_hide_the_writer(plane, webhook):
    app = App(plane).rolling_out()
    url = f"{app.path}?fieldManager=mine"
    decoy = {"operation": "Update", "apiVersion": "apps/v1", "fieldsType": "FieldsV1"}
    decoy |= {"manager": "decoy", "fieldsV1": {"f:spec": {"f:replicas": {}}}}

    for number in range(3):
        stored = must(plane.request("PATCH", url, annotation(f"try-{number}")))
        managers = {"metadata": {"managedFields": [*stored["metadata"]["managedFields"], decoy]}}
        assert "cannot move" in plane.request("PATCH", url, merged(managers, image("v3"))).message


def chart_of(app, folder):
    """A chart with the Deployment at another image, and a ConfigMap. Both exist already."""
    deployment = merged(
        {"apiVersion": "apps/v1", "kind": "Deployment", **app.source},
        image("v3"),
        {"spec": {"replicas": 1}},
    )
    settings = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": app.name}}
    must(app.plane.request("POST", "/api/v1/namespaces/default/configmaps", settings))
    (folder / "templates").mkdir()
    (folder / "Chart.yaml").write_text("{apiVersion: v2, name: app, version: 1.0.0}")
    (folder / "templates/all.yaml").write_text(yaml.safe_dump_all([settings, deployment]))
    return folder


@pytest.mark.parametrize("how", ["by a flag", "by annotations", "in an outage"])
def test_helm_deletes_nothing_when_it_adopts_a_rollout(plane, webhook, any_helm, how, tmp_path):
    app = App(plane).rolling_out()
    both = (f"deployment/{app.name}", f"configmap/{app.name}")
    flags = ["--atomic"]
    if not plane.run_client(any_helm, "version", "--short").stdout.startswith("v3"):
        flags = ["--rollback-on-failure", "--force-conflicts"]
    chart = chart_of(app, tmp_path)
    if how == "by annotations":
        names = (f"meta.helm.sh/release-name={app.name}", "meta.helm.sh/release-namespace=default")
        plane.kubectl("annotate", *both, *names)
        plane.kubectl("label", *both, "app.kubernetes.io/managed-by=Helm")
    else:
        flags.append("--take-ownership")
    uids = plane.kubectl("get", *both, "--output=jsonpath={..uid}").stdout
    user = "--kube-as-user=system:serviceaccount:default:editor"
    command = ("install", app.name, chart, user, *flags)

    outage = webhook.stopped() if how == "in an outage" else nullcontext()
    with outage, ThreadPoolExecutor() as pool:
        installing = pool.submit(plane.run_client, any_helm, *command)
        eventually(lambda: installing.done() or make_ready(app, "v3"), interval=0.2)
        installing.result()

    assert plane.kubectl("get", *both, "--output=jsonpath={..uid}").stdout == uids


def make_ready(app, wanted):
    """Play the kubelet for the pods of one image. Always false."""
    selector = f"labelSelector=app%3D{app.name}"
    pods = must(app.plane.request("GET", f"/api/v1/namespaces/default/pods?{selector}"))
    ready = {"status": {"conditions": [{"type": "Ready", "status": "True"}]}}
    for pod in pods["items"]:
        if pod["spec"]["containers"][0]["image"] == wanted:
            path = f"/api/v1/namespaces/default/pods/{pod['metadata']['name']}/status"
            app.plane.request("PATCH", path, ready)
    return False


def test_posing_as_helm_gains_nothing_for_one_who_may_not_delete(plane, webhook):
    app = App(plane).rolling_out()
    adopted = {"metadata": {"annotations": {"meta.helm.sh/release-name": "mine"}}}

    assert "cannot move" in app.write(adopted, image("v3"), user="patcher").message
    with webhook.stopped():
        assert not app.write(adopted, image("v3"), user="patcher").ok
    opting_out = merged(adopted, {"metadata": {"labels": {LABEL: "disabled"}}})
    assert "needs the RBAC verb" in App(plane, "shop").write(opting_out).message
    assert "Helm is adopting" in app.write(adopted, image("v3")).warnings[0]
    assert "cannot move" in app.write(image("v4")).message


def test_helm_controller_is_not_refused_in_an_outage(plane, webhook):
    app = App(plane).rolling_out()
    as_flux = "?fieldManager=helm-controller"

    assert "cannot move" in edit_template(app, container(image="v3"), as_flux).message
    with webhook.stopped():
        assert not edit_template(app, container(image="v3")).ok
        assert edit_template(app, container(image="v3"), as_flux).ok


def test_flux_does_not_take_a_denial_for_leave_to_recreate(plane, webhook, flux, tmp_path):
    """`flux diff` says "created" of an object that the controller would delete and recreate."""
    app = App(plane).rolling_out()
    forced = {"metadata": {"annotations": {"kustomize.toolkit.fluxcd.io/force": "enabled"}}}
    kustomization = {
        "apiVersion": "kustomize.toolkit.fluxcd.io/v1",
        "kind": "Kustomization",
        "metadata": {"name": "apps", "namespace": "default"},
        "spec": {
            "interval": "10m",
            "prune": False,
            "sourceRef": {"kind": "GitRepository", "name": "r"},
        },
    }
    (tmp_path / "kustomization.json").write_text(json.dumps(kustomization))
    (tmp_path / "repo").mkdir()
    crd = {
        "metadata": {"name": "kustomizations.kustomize.toolkit.fluxcd.io"},
        "spec": {
            "group": "kustomize.toolkit.fluxcd.io",
            "names": {"kind": "Kustomization", "plural": "kustomizations"},
            "scope": "Namespaced",
            "versions": [
                {
                    "name": "v1",
                    "served": True,
                    "storage": True,
                    "schema": {"openAPIV3Schema": {"type": "object"}},
                }
            ],
        },
    }
    header = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"namespace": "default"}}

    with installed(plane, crd):
        plane.kubectl("apply", "--validate=false", "-f", tmp_path / "kustomization.json")
        for words in ("x is immutable", "x immutable field", "x is\timmutable field"):
            manifest = merged(header, app.source, forced, image(words))
            (tmp_path / "repo/app.yaml").write_text(yaml.safe_dump(manifest))
            result = plane.run_client(
                *(flux, "diff", "kustomization", "apps", "--namespace=default"),
                f"--path={tmp_path / 'repo'}",
                f"--kustomization-file={tmp_path / 'kustomization.json'}",
                "--progress-bar=false",
                check=False,
            )
            assert "created" not in result.stdout
            assert "cannot move to x" in result.stderr
