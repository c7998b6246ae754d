"""The dry run of `check` must leave each object as the real helm or kubectl then leaves it."""

import json

import pytest

from tests.gates.situations.model import merged
from tests.support.commands import as_stream, deployment, new_namespace, new_user, run
from tests.support.crds import crd_of, served_open
from tests.support.gated import must
from upgradegate._commands.check.dry_runs import DryRunner
from upgradegate._commands.check.manifests import Manifest
from upgradegate._kube.client.connection import connect_like_kubectl

STRATEGIC = "application/strategic-merge-patch+json"


def env(*names):
    return [{"name": name, "value": "x"} for name in names]


def pod(**spec):
    return {"spec": {"template": {"spec": spec}}}


def main_container(**fields):
    return pod(containers=[{"name": "main", "image": "example.com/shop:1", **fields}])


def widget(name, **spec):
    return {
        "apiVersion": "example.com/v1",
        "kind": "Widget",
        "metadata": {"name": name},
        "spec": spec,
    }


RESTART = {"spec": {"template": {"metadata": {"annotations": {"restartedAt": "noon"}}}}}
SIDECAR = pod(containers=[{"name": "proxy", "image": "example.com/proxy:1"}])
PORTS = [{"containerPort": 53, "protocol": "UDP"}, {"containerPort": 53, "protocol": "TCP"}]
VOLUME = {"name": "data", "configMap": {"name": "a"}}
# The first manifest, what someone else then patches, and the second manifest.
DEPLOYMENTS = {
    "same": ({}, None, {}),
    "restarted": ({}, RESTART, {}),
    "injected": ({}, SIDECAR, main_container(image="example.com/shop:2")),
    "drops-a-field": (main_container(args=["a"]), None, {}),
    "drops-an-item": (main_container(env=env("A", "B")), None, main_container(env=env("B"))),
    "reorders": (main_container(env=env("A", "B")), None, main_container(env=env("B", "C", "A"))),
    "shares-a-list": (
        main_container(env=env("A", "B")),
        pod(containers=[{"name": "main", "env": env("THEIRS")}]),
        main_container(env=env("B", "C")),
    ),
    "keeps-a-default": (main_container(image="example.com/shop"), None, {}),
    "drops-an-account": (pod(serviceAccountName="a"), None, {}),
    "two-protocols": (main_container(ports=PORTS), None, main_container(ports=PORTS)),
    "drops-a-port": (
        main_container(ports=[{"containerPort": 80}, {"containerPort": 81}]),
        None,
        main_container(ports=[{"containerPort": 81}]),
    ),
    "other-volume": (pod(volumes=[VOLUME]), None, pod(volumes=[{"name": "data", "emptyDir": {}}])),
    "recreates": (
        {"spec": {"strategy": {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": 1}}}},
        None,
        {"spec": {"strategy": {"type": "Recreate"}}},
    ),
    "scaled": ({}, {"spec": {"replicas": 4}}, {}),
    "drifted": ({}, main_container(image="example.com/shop:hotfix"), {}),
}
STORIES = [
    *(
        (merged(deployment(name), first), drift, merged(deployment(name), second))
        for name, (first, drift, second) in DEPLOYMENTS.items()
    ),
    (widget("drops", version="1", extra={"a": 1}), None, widget("drops", version="2")),
    (widget("drifted", version="1"), {"spec": {"version": "9"}}, widget("drifted", version="1")),
]


def with_helm(*options):
    def deploy(plane, namespace, objects, folder):
        (folder / "templates").mkdir(exist_ok=True)
        (folder / "Chart.yaml").write_text("{apiVersion: v2, name: stories, version: 1.0.0}")
        (folder / "templates/all.yaml").write_text("\n---\n".join(map(json.dumps, objects)))
        plane.helm("upgrade", "--install", "stories", folder, "-n", namespace, *options)

    return deploy


def with_kubectl(*options):
    def deploy(plane, namespace, objects, _folder):
        plane.kubectl("apply", "-n", namespace, "-f-", *options, stdin=as_stream(*objects))

    return deploy


DEPLOYERS = {
    "helm-three-way": with_helm("--server-side=false"),
    "helm-server-side": with_helm("--force-conflicts"),
    "kubectl": with_kubectl(),
    "other-server-side": with_kubectl("--server-side", "--force-conflicts", "--field-manager=flux"),
}


@pytest.fixture(scope="module")
def plane(control_plane):
    control_plane.install_crd(crd_of("Widget", "example.com", served_open("v1")))
    return control_plane


def path_in(namespace, source):
    plural, name = f"{source['kind'].lower()}s", source["metadata"]["name"]
    return f"/apis/{source['apiVersion']}/namespaces/{namespace}/{plural}/{name}"


@pytest.mark.parametrize("name", DEPLOYERS)
def test_the_dry_run_is_the_write_that_follows(plane, tmp_path, name):
    deploy, namespace = DEPLOYERS[name], new_namespace(plane, name)
    firsts, drifts, seconds = zip(*STORIES, strict=True)
    deploy(plane, namespace, firsts, tmp_path)
    for source, drift in zip(firsts, drifts, strict=True):
        if drift:
            path = f"{path_in(namespace, source)}?fieldManager=someone"
            content_type = STRATEGIC if source["kind"] == "Deployment" else None
            must(plane.request("PATCH", path, drift, content_type=content_type))
    release = [Manifest(source, namespace) for source in seconds]

    runs = DryRunner(connect_like_kubectl(plane.kubeconfig), release).run(release)
    deploy(plane, namespace, seconds, tmp_path)

    assert [run.refusal for run in runs if run.refusal] == []
    assert {run.title: run.written["spec"] for run in runs} == {
        run.title: must(plane.request("GET", path_in(namespace, source)))["spec"]
        for run, source in zip(runs, seconds, strict=True)
    }
    conflicts = [each.manifest.name for each in runs if "--force-conflicts" in str(each.warnings)]
    assert conflicts == ["drifted"] * 2 * (name == "helm-server-side")


def test_a_helm_release_that_cannot_be_read_is_reported(plane, tmp_path):
    namespace = new_namespace(plane, "secretive")
    DEPLOYERS["helm-three-way"](plane, namespace, [deployment("api")], tmp_path)
    user = new_user(plane, namespace, "user", ("apps", "deployments", "get patch"))

    result = run(user, "check", "-", stdin=as_stream(deployment("api")))

    assert "Helm release secretive/stories cannot be read" in result.stdout


def test_an_object_too_large_for_kubectl_apply_passes(plane):
    large = widget("large", text="x" * 300_000)
    plane.kubectl("create", "-f-", stdin=as_stream(large))
    assert run(plane.kubeconfig, "check", "-", stdin=as_stream(large)).exit_code == 0
