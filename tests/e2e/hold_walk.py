"""Random steps on a group that holds, and what its history must never show."""

import json
import random
import time
from collections import Counter
from itertools import count

from tests.e2e.cluster import PATIENCE
from tests.e2e.history import app_of, is_held, upgrading
from tests.e2e.workload import is_leaving, release_of, template
from tests.support.waiting import eventually
from tests.support.webhook import RELEASE

_FREEZE = {"apiVersion": "policy.upgradegate/v1", "kind": "Freeze", "metadata": {"name": "stop"}}
_STEP_SECONDS = 0.7
_CHANCE_OF_THAW = 0.25
_WEIGHTS = {
    "upgrade": 15,
    "upgrade_all": 12,
    "roll_back": 8,
    "restart": 5,
    "scale": 12,
    "evict": 10,
    "pause": 8,
    "freeze": 3,
    "reconfigure": 1,
    "kill_reconcile": 1,
    "kill_webhook": 1,
}


class HoldWalk:
    """`configure` takes changes to the group's settings."""

    def __init__(self, members, configure, seed):
        self.members, self.configure = members, configure
        self.cluster, self.namespace = members[0].cluster, members[0].namespace
        self.random = random.Random(seed)
        self.log, self.tally, self.evicted = [], Counter(), set()
        self._paused, self._is_frozen = set(), False
        self._releases = count(1)
        self._freezes = f"/apis/policy.upgradegate/v1/namespaces/{self.namespace}/freezes"

    def run(self, steps):
        """Each kind of step is taken at least once."""
        names = [*_WEIGHTS, *self.random.choices([*_WEIGHTS], _WEIGHTS.values(), k=steps)]
        self.random.shuffle(names)
        for name in ["upgrade_all", *names]:
            if self._is_frozen and self.random.random() < _CHANCE_OF_THAW:
                self.freeze(None)
            member = self.random.choice(self.members)
            is_admitted = getattr(self, name)(member)
            self.tally[name if is_admitted else f"{name}, not done"] += 1
            self.log.append(f"{time.strftime('%X')} {name} {member.name}: {is_admitted}")
            time.sleep(_STEP_SECONDS)

    def come_to_rest(self):
        self._wait_for_our_pods()
        if self._is_frozen:
            eventually(lambda: self.freeze(None))
        for member in list(self._paused):
            eventually(lambda member=member: self.pause(member))

        def is_at_rest():
            seen = [member.look() for member in self.members]
            return all(each.is_at_rest and not is_held(each.stored) for each in seen)

        eventually(is_at_rest, timeout=PATIENCE, interval=1)

    def upgrade(self, member):
        return member.patch({"spec": {"template": template(member.name, next(self._releases))}}).ok

    def upgrade_all(self, _):
        admitted = list(map(self.upgrade, self.random.sample(self.members, len(self.members))))
        return any(admitted)

    def roll_back(self, member):
        """To the oldest release that has a pod, or else as kubectl does."""
        seen = member.look()
        if not (older := [int(release_of(pod)) for pod in seen.old_pods]):
            return member.rollout("undo").returncode == 0
        return member.patch({"spec": {"template": template(member.name, min(older))}}).ok

    def restart(self, member):
        return member.rollout("restart").returncode == 0

    def scale(self, member):
        size = f"--replicas={self.random.choice([0, 1, 1, 2, 2])}"
        return member.kubectl("scale", member.kind, member.name, size).returncode == 0

    def evict(self, member):
        if not (pods := member.look().pods):
            return False
        metadata = self.random.choice(pods)["metadata"]
        self.evicted.add(metadata["uid"])
        path = f"/api/v1/namespaces/{self.namespace}/pods/{metadata['name']}/eviction"
        return self.cluster.request("POST", path, {"metadata": {"name": metadata["name"]}}).ok

    def pause(self, member):
        """Or resume the one that is paused."""
        member = next(iter(self._paused), member)
        if member.kind != "Deployment":
            return False
        is_paused = member in self._paused
        if is_done := member.patch({"spec": {"paused": not is_paused}}).ok:
            self._paused ^= {member}
            self.tally["resumed"] += is_paused
        return is_done

    def freeze(self, _):
        if self._is_frozen:
            reply = self.cluster.request("DELETE", f"{self._freezes}/stop")
        else:
            reply = self.cluster.request("POST", self._freezes, _FREEZE | {"spec": {"reason": "x"}})
        self._is_frozen ^= reply.ok
        return reply.ok

    def reconfigure(self, _):
        """Stop holding, and begin again with or without a soak."""
        self.configure(hold=False)
        time.sleep(_STEP_SECONDS)
        self.configure(soak=self.random.choice(["0s", "1s", "2s"]))
        return True

    def kill_reconcile(self, _):
        return self._kill("reconcile")

    def kill_webhook(self, _):
        """Both replicas. Pods are evicted, and workloads scaled or resumed, meanwhile."""
        self._kill("webhook")
        for member in self.members:
            self.random.choice([self.evict, self.scale, self.pause])(member)
        self._wait_for_our_pods()
        return True

    def _kill(self, component):
        selector = f"--selector=app.kubernetes.io/component={component}"
        self.cluster.kubectl("-n", RELEASE, "delete", "pods", selector, "--force")
        return True

    def _wait_for_our_pods(self):
        ours = "app.kubernetes.io/component=webhook"

        def is_serving():
            pods = self.cluster.items(RELEASE, "pods", ours)
            states = (state for pod in pods for state in pod["status"].get("containerStatuses", ()))
            return sum(state["ready"] for state in states) >= 2

        eventually(is_serving, timeout=PATIENCE, interval=1)


def faults_in(history, walk, limit):
    """Yield what went wrong, and add to the walk's tally what was seen."""
    seen, leaving, was, lowest = set(), set(), {}, {}
    for source, apps in history.replay():
        name, uid = app_of(source), source["metadata"]["uid"]
        app = apps[name]
        at = f"{name} at {source['metadata']['resourceVersion']}"
        spec, is_now_held = app.stored["spec"], is_held(app.stored)
        # The controller may yet act on any count that was wanted since it last made a pod.
        lowest[name] = min(lowest.get(name, spec["replicas"]), spec["replicas"])
        if source["kind"] != "Pod":
            was_held, was_paused = was.get(name, (False, False))
            was[name] = is_now_held, spec.get("paused", False)
            walk.tally["holds"] += is_now_held and not was_held
            walk.tally["resumes seen"] += was_paused and not spec.get("paused")
        elif uid not in seen:
            seen.add(uid)
            lowest[name] = spec["replicas"]
            walk.tally["pods made while held"] += is_now_held
            walk.tally["pods of an upgrade"] += app.is_upgrading
            if is_now_held and release_of(source) == app.release:
                yield f"{at}: a pod has the held release"
        elif is_leaving(source) and uid not in leaving:
            leaving.add(uid)
            if is_now_held and uid not in walk.evicted and len(app.staying) < lowest[name]:
                yield f"{at}: a held object lost a pod"
        alive = (p for p in app.pods.values() if p["status"]["phase"] in ("Pending", "Running"))
        if spec.get("strategy") == {"type": "Recreate"} and len(set(map(release_of, alive))) > 1:
            yield f"{at}: two releases run under Recreate"
        if len(upgrading(apps)) > limit:
            yield f"{at}: {sorted(upgrading(apps))} roll out together"
    if walk.tally["resumes seen"] != walk.tally["resumed"]:
        yield f"something else has resumed a Deployment: {json.dumps(walk.tally)}"
