"""The chart's two pods on a control plane, and Deployments whose controller the test plays."""

import json
from contextlib import contextmanager

from tests.gates.situations.model import merged
from tests.support.gated import collection_of, creatable, must, path_of, write_status
from tests.support.in_cluster import Pod
from tests.support.waiting import eventually
from tests.support.webhook import CHART, RELEASE
from tests.support.workloads import running, workload

ROSTER = f"/apis/coordination.k8s.io/v1/namespaces/default/leases/{RELEASE}-claims-roster"


def install(plane, values):
    plane.helm("install", RELEASE, CHART, "--values=-", stdin=json.dumps(values))


def reconcile_pod(plane, folder):
    return Pod(plane, "default", f"{RELEASE}-reconcile", folder)


@contextmanager
def webhook_pod(plane, folder):
    """`reconcile` must be running, to make its certificate."""

    def is_trusted(kind):
        path = f"/apis/admissionregistration.k8s.io/v1/{kind}webhookconfigurations/{RELEASE}"
        hooks = must(plane.request("GET", path))["webhooks"]
        return all("caBundle" in each["clientConfig"] for each in hooks)

    with Pod(plane, "default", f"{RELEASE}-webhook", folder) as pod:
        plane.network.port = pod.port
        eventually(lambda: is_trusted("validating") and is_trusted("mutating"))
        plane.wait_for_webhook_configurations()
        yield pod


def roster_of(plane):
    lease = plane.request("GET", ROSTER)
    return lease.ok and json.loads(lease.body["metadata"]["annotations"]["upgradegate/roster"])


class Deployment:
    def __init__(self, plane, name):
        self.plane, self.name = plane, name
        self.source = workload("Deployment", "1.0.0", name)

    def create(self, *patches):
        source = creatable(merged(self.source, *patches))
        must(self.plane.request("POST", collection_of(source), source))
        self.finish()
        return self

    def read(self):
        return must(self.plane.request("GET", path_of(self.source)))

    def upgrade(self, version="2.0.0"):
        change = running(version, self.name)
        content_type = "application/strategic-merge-patch+json"
        return self.plane.request("PATCH", path_of(self.source), change, content_type=content_type)

    def is_held(self):
        return "upgradegate/hold" in self.read()["metadata"].get("annotations", {})

    def finish(self, **status):
        counts = ("replicas", "updatedReplicas", "readyReplicas", "availableReplicas")
        generation = self.read()["metadata"]["generation"]
        done = {"observedGeneration": generation, "conditions": [], **dict.fromkeys(counts, 1)}
        return write_status(self.plane, self.source | {"status": done | status})
