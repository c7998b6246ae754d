"""Running `check` and `status` against Deployments that the real controller rolls out.

No kubelet runs, so a rollout stays where it is until `finish` reports its pods as ready.
"""

import json
from contextlib import contextmanager

from click.testing import CliRunner

from tests.support.gated import must
from tests.support.waiting import eventually
from tests.support.webhook import Webhook, register
from upgradegate._commands.main import main


@contextmanager
def gating(plane, folder):
    """The controllers, and a registered webhook that only warns in the namespace `lenient`."""
    plane.start_controller_manager("deployment", "replicaset")
    config = {"lookupTimeoutSeconds": 25, "namespaces": {"lenient": {"action": "Warn"}}}
    with Webhook(folder, config=config, kubeconfig=plane.kubeconfig) as webhook:
        register_patiently(plane, webhook)
        yield webhook


def register_patiently(plane, webhook):
    register(plane, webhook, "--set=webhook.timeoutSeconds=30")


def run(kubeconfig, *arguments, stdin=None):
    arguments = [*map(str, arguments), f"--kubeconfig={kubeconfig}"]
    return CliRunner().invoke(main, arguments, input=stdin, catch_exceptions=False)


def as_stream(*objects):
    return "\n".join(map(json.dumps, objects))


def new_namespace(plane, name):
    must(plane.request("POST", "/api/v1/namespaces", {"metadata": {"name": name}}))
    accounts = f"/api/v1/namespaces/{name}/serviceaccounts"
    must(plane.request("POST", accounts, {"metadata": {"name": "default"}}))
    plane.publish_root_ca(name)
    return name


def new_user(plane, namespace, name, *rules):
    """The kubeconfig of an account with these rights there, each (group, plurals, verbs)."""
    metadata = {"name": name, "namespace": namespace}
    rbac = "rbac.authorization.k8s.io"
    rules = [
        {"apiGroups": [group], "resources": plurals.split(), "verbs": verbs.split()}
        for group, plurals, verbs in rules
    ]
    binding = {
        "roleRef": {"apiGroup": rbac, "kind": "Role", "name": name},
        "subjects": [{"kind": "ServiceAccount", **metadata}],
    }
    for prefix, plural, body in (
        ("api", "serviceaccounts", {}),
        (f"apis/{rbac}", "roles", {"rules": rules}),
        (f"apis/{rbac}", "rolebindings", binding),
    ):
        path = f"/{prefix}/v1/namespaces/{namespace}/{plural}"
        must(plane.request("POST", path, {"metadata": metadata, **body}))
    [group], (plural, *_), (verb, *_) = rules[0].values()
    question = {
        "user": f"system:serviceaccount:{namespace}:{name}",
        "resourceAttributes": {
            "namespace": namespace,
            "group": group,
            "resource": plural,
            "verb": verb,
        },
    }
    reviews = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
    eventually(lambda: plane.request("POST", reviews, {"spec": question}).body["status"]["allowed"])
    return plane.kubeconfig_for(namespace, name)


def deployment(name, version="1", **container):
    labels = {"app": name}
    containers = [{"name": "main", "image": f"example.com/shop:{version}", **container}]
    template = {"metadata": {"labels": labels}, "spec": {"containers": containers}}
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": name, "labels": {"upgradegate/gate": "enabled"}},
        "spec": {"selector": {"matchLabels": labels}, "template": template},
    }


def apply(plane, namespace, *objects):
    plane.kubectl("apply", "-n", namespace, "-f-", stdin=as_stream(*objects))


def read_deployment(plane, namespace, name):
    return must(plane.request("GET", f"/apis/apps/v1/namespaces/{namespace}/deployments/{name}"))


def _status(plane, namespace, name):
    stored = read_deployment(plane, namespace, name)
    assert stored["status"].get("observedGeneration") == stored["metadata"]["generation"]
    return stored["status"]


def wait_until_rolling(plane, namespace, name):
    eventually(lambda: _status(plane, namespace, name).get("replicas") == 2)


def finish(plane, namespace, *names):
    pods = f"/api/v1/namespaces/{namespace}/pods"
    ready = {"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}

    def is_finished(name):
        for pod in must(plane.request("GET", f"{pods}?labelSelector=app%3D{name}"))["items"]:
            plane.request("PATCH", f"{pods}/{pod['metadata']['name']}/status", ready)
        status = _status(plane, namespace, name)
        counts = {status.get(key) for key in ("replicas", "updatedReplicas", "availableReplicas")}
        return counts == {1}

    for name in names:
        eventually(lambda name=name: is_finished(name), interval=0.1)


def start_rollout(plane, namespace, name):
    """From version 1 to version 2."""
    apply(plane, namespace, deployment(name))
    finish(plane, namespace, name)
    apply(plane, namespace, deployment(name, "2"))
    wait_until_rolling(plane, namespace, name)
