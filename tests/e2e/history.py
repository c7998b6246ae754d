"""Every change to a namespace's workloads and pods, in the order in which they were stored."""

import json
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field

from tests.e2e.cluster import ENVIRONMENT
from tests.e2e.workload import is_leaving, is_ready, release_of
from tests.support.waiting import eventually

HOLD = "upgradegate/hold"
_COLLECTIONS = (
    "/api/v1/namespaces/{}/pods",
    "/apis/apps/v1/namespaces/{}/deployments",
    "/apis/apps/v1/namespaces/{}/statefulsets",
)


def is_held(stored):
    return HOLD in stored["metadata"].get("annotations", {})


def version_of(stored):
    """One etcd numbers the writes to every kind."""
    return int(stored["metadata"]["resourceVersion"])


@dataclass
class App:
    """A workload at one moment. Releases are numbered in the order in which they are first sent."""

    stored: dict = field(default_factory=dict)
    pods: dict = field(default_factory=dict)
    # The last release that had every pod.
    running: str | None = None
    newest: int = 0

    @property
    def release(self):
        return release_of(self.stored["spec"]["template"])

    @property
    def staying(self):
        return [pod for pod in self.pods.values() if not is_leaving(pod)]

    @property
    def is_upgrading(self):
        """It has begun to make pods of its newest release, and has not finished."""
        is_new = self.running not in (None, self.release) and int(self.release) == self.newest
        return is_new and self.release in map(release_of, self.staying)

    def note(self, kind, source):
        if source["kind"] != "Pod":
            self.stored = source
            self.newest = max(self.newest, int(self.release))
        elif kind == "DELETED":
            del self.pods[source["metadata"]["uid"]]
        else:
            self.pods[source["metadata"]["uid"]] = source
        if self.stored and not is_held(self.stored):
            are_new = {self.release} == set(map(release_of, self.staying))
            is_serving = are_new and any(map(is_ready, self.staying))
            if is_serving or not self.stored["spec"]["replicas"]:
                self.running = self.release


class History:
    """Use as a context manager, before anything is created."""

    def __init__(self, cluster, namespace, folder):
        self._cluster = cluster
        paths = (each.format(namespace) for each in _COLLECTIONS)
        self._logs = {path: folder / path.rpartition("/")[2] for path in paths}
        self._watches = []

    def __enter__(self):
        for path, log in self._logs.items():
            since = version_of(self._cluster.request("GET", path).body)
            command = ["kubectl", "get", "--raw", f"{path}?watch=true&resourceVersion={since}"]
            with log.open("w") as output:
                self._watches.append(subprocess.Popen(command, env=ENVIRONMENT, stdout=output))
        return self

    def __exit__(self, *_):
        for watch in self._watches:
            watch.kill()
            watch.wait()

    def replay(self):
        """Yield each changed object, with all the apps as that change left them."""
        apps = defaultdict(App)
        events = [event for path in self._logs for event in self._events(path)]
        for event in sorted(events, key=lambda each: version_of(each["object"])):
            source = event["object"]
            apps[app_of(source)].note(event["type"], source)
            yield source, apps

    def _events(self, path):
        latest = max(map(version_of, self._cluster.request("GET", path).body["items"]), default=0)

        def read():
            return list(map(json.loads, self._logs[path].read_text().split("\n")[:-1]))

        eventually(lambda: max((version_of(e["object"]) for e in read()), default=0) >= latest)
        return read()


def app_of(source):
    metadata = source["metadata"]
    return metadata["labels"]["app"] if source["kind"] == "Pod" else metadata["name"]


def upgrading(apps):
    return {name for name, app in apps.items() if app.stored and app.is_upgrading}
