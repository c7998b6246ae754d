"""A gated workload with real pods, and what those pods say of its rollout.

Nothing here asks a gate. Each template has an annotation that says whether it works.
"""

from dataclasses import dataclass

from tests.e2e.cluster import APP_IMAGES

GOOD, MISSING, CRASHING = "good", "missing", "crashing"
RESTARTED_AT = "kubectl.kubernetes.io/restartedAt"


def template(name, release, quality=GOOD):
    container = {
        "name": "app",
        "image": APP_IMAGES[release % len(APP_IMAGES)],
        "imagePullPolicy": "IfNotPresent",
        "command": ["sh", "-c", "exit 1" if quality == CRASHING else "sleep 86400"],
        # Keeps a pod unready for a while, and costs nothing once it has passed.
        "startupProbe": {
            "exec": {"command": ["true"]},
            "initialDelaySeconds": 3,
            "periodSeconds": 1,
            "timeoutSeconds": 20,
            "failureThreshold": 30,
        },
    }
    if quality == MISSING:
        container |= {"image": f"missing:{release}", "imagePullPolicy": "Never"}
    annotations = {"release": str(release), "quality": quality}
    return {
        "metadata": {"labels": {"app": name}, "annotations": annotations},
        "spec": {"terminationGracePeriodSeconds": 1, "containers": [container]},
    }


def release_of(source):
    """Of a template, or a pod that was made from it. A restart does not change it."""
    return source["metadata"]["annotations"]["release"]


def revision_of(source):
    return release_of(source), source["metadata"]["annotations"].get(RESTARTED_AT)


def ordinal_of(pod):
    return int(pod["metadata"]["name"].rpartition("-")[2])


def is_good(source):
    return source["metadata"]["annotations"]["quality"] == GOOD


def is_ready(pod):
    conditions = pod["status"].get("conditions", [])
    return any((entry["type"], entry["status"]) == ("Ready", "True") for entry in conditions)


def is_leaving(pod):
    return "deletionTimestamp" in pod["metadata"]


@dataclass(frozen=True)
class Snapshot:
    stored: dict
    pods: list

    @property
    def template(self):
        return self.stored["spec"]["template"]

    @property
    def paused(self):
        return self.stored["spec"].get("paused", False)

    @property
    def on_delete(self):
        return self._strategy.get("type") == "OnDelete"

    @property
    def wanted(self):
        if self.stored["kind"] == "DaemonSet":
            return self.stored["status"]["desiredNumberScheduled"]
        return self.stored["spec"]["replicas"]

    @property
    def new_pods(self):
        return [pod for pod in self._covered if revision_of(pod) == revision_of(self.template)]

    @property
    def old_pods(self):
        return [pod for pod in self._covered if revision_of(pod) != revision_of(self.template)]

    @property
    def is_upgrading(self):
        """A pod is due to be replaced, and not only to restart it."""
        return any(release_of(pod) != release_of(self.template) for pod in self.old_pods)

    @property
    def keeps_two_releases(self):
        """Below its partition, so that a new release would be the third."""
        kept = [pod for pod in self.pods if self._partition and ordinal_of(pod) < self._partition]
        return len(set(map(release_of, kept))) > 1

    @property
    def is_at_rest(self):
        """Every pod is there and ready, and none is due to be replaced."""
        return (
            len(self.pods) == self.wanted
            and all(is_ready(pod) and not is_leaving(pod) for pod in self.pods)
            and (self.on_delete or not self.old_pods)
        )

    @property
    def is_healthy(self):
        return is_good(self.template) and all(map(is_good, self.pods))

    @property
    def _strategy(self):
        return self.stored["spec"].get("updateStrategy", {})

    @property
    def _partition(self):
        return self._strategy.get("rollingUpdate", {}).get("partition", 0)

    @property
    def _covered(self):
        """The pods that a rollout is to replace, or has made."""
        pods = [pod for pod in self.pods if not is_leaving(pod)]
        if self.stored["kind"] != "StatefulSet":
            return pods
        return [pod for pod in pods if self._partition <= ordinal_of(pod) < self.wanted]

    def __str__(self):
        pods = [
            f"{pod['metadata']['name']} {revision_of(pod)} good={is_good(pod)} "
            f"ready={is_ready(pod)} leaving={is_leaving(pod)}"
            for pod in self.pods
        ]
        return f"{revision_of(self.template)} paused={self.paused} {self.stored['status']} {pods}"


class Workload:
    def __init__(self, cluster, namespace, name, kind, settings):
        self.cluster, self.namespace, self.name, self.kind = cluster, namespace, name, kind
        self.has_partition = "partition" in settings.get("updateStrategy", {}).get(
            "rollingUpdate", {}
        )
        self._settings = settings
        self._collection = f"/apis/apps/v1/namespaces/{namespace}/{kind.lower()}s"

    def create(self, first, **labels):
        metadata = {"name": self.name, "labels": {"upgradegate/gate": "enabled", **labels}}
        spec = {"selector": {"matchLabels": {"app": self.name}}, "template": first}
        body = {"metadata": metadata, "spec": spec | self._settings}
        reply = self.cluster.request("POST", self._collection, body)
        assert reply.ok, reply.message

    def patch(self, change, *, dry_run=False):
        query = "?dryRun=All" if dry_run else ""
        return self.cluster.request("PATCH", f"{self._collection}/{self.name}{query}", change)

    def kubectl(self, *arguments):
        return self.cluster.kubectl("-n", self.namespace, *arguments, check=False)

    def rollout(self, verb, *flags):
        return self.kubectl("rollout", verb, f"{self.kind}/{self.name}", *flags)

    def look(self):
        stored = self.cluster.request("GET", f"{self._collection}/{self.name}").body
        path = f"/api/v1/namespaces/{self.namespace}/pods?labelSelector=app%3D{self.name}"
        return Snapshot(stored, self.cluster.request("GET", path).body["items"])

    def kubectl_is_waiting(self):
        return self.rollout("status", "--watch=false").stdout.lower().startswith("waiting")

    def is_idle(self, snapshot):
        return snapshot.is_at_rest and (snapshot.on_delete or not self.kubectl_is_waiting())
