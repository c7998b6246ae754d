"""A seeded walk of one workload, which holds its gate to what the pods and kubectl show."""

import random
import re
import shlex
import time
from collections import Counter

from tests.e2e.workload import (
    CRASHING,
    GOOD,
    MISSING,
    RESTARTED_AT,
    is_good,
    is_leaving,
    is_ready,
    release_of,
    template,
)
from tests.support.waiting import eventually

OVERRIDE = "upgradegate/override-to"
WAYS_OUT = {"wait": "let it finish", "return": "go back to", "override": OVERRIDE}
# Past this, a new pod cannot be taken for the last of a rollout: its grace period, and ten seconds.
HANDOVER_SECONDS = 13


def commands(text, verb):
    """The arguments of each kubectl command that a message gives in brackets."""
    return [shlex.split(found) for found in re.findall(r"\(kubectl (.*?)\)", text) if verb in found]


class Walk:
    def __init__(self, workload, seed):
        self.workload = workload
        self.tally = Counter()
        self.log = []
        self._random = random.Random(f"{seed} {workload.name}")
        self._release = 0
        # Whether an unready pod can only be a rollout's: nothing was scaled or evicted since idle.
        self._undisturbed = True
        # For each release that replaced an idle one, the template that it replaced.
        self._replaced = {}

    def run(self, steps):
        # Below a partition, a broken first template is there to stay, whatever a gate does.
        first = [GOOD] if self.workload.has_partition else [GOOD, GOOD, MISSING, CRASHING]
        self.workload.create(self._next_template(self._random.choice(first)))
        moves = {self.upgrade: 6, self.break_it: 2, self.undo: 2, self.restart: 2, self.rest: 2}
        if self.workload.kind != "DaemonSet":
            moves[self.scale] = 1
        if self.workload.kind == "Deployment":
            moves[self.pause_or_resume] = 1
        if self.workload.has_partition:
            moves[self.move_partition] = 1
        # Drawn in advance, so that the cluster's timing cannot change a seed's moves.
        plan = self._random.choices(list(moves), list(moves.values()), k=steps)
        for move, seed in [(move, self._random.random()) for move in plan]:
            self._random.seed(seed)
            time.sleep(self._random.choice([0, 0, 1, 3, 6]))
            self._note(move.__name__)
            move()
            self.tally["steps"] += 1

    def upgrade(self):
        self._attempt(self._upgrade_to(GOOD))

    def break_it(self):
        self._attempt(self._upgrade_to(self._random.choice([MISSING, CRASHING])))

    def restart(self):
        """It is never refused, and neither starts an upgrade nor ends one."""
        before = self.workload.look()
        was_idle = self.workload.is_idle(before) and not before.keeps_two_releases
        self._release += 1
        self._undisturbed = False
        metadata = {"annotations": {RESTARTED_AT: str(self._release)}}
        self._edit({"spec": {"template": {"metadata": metadata}}})
        for pause in (0, 2):
            time.sleep(pause)
            reply = self._judge(self._upgrade_to(GOOD))
            assert reply.ok or not was_idle, f"a restart held up an upgrade: {reply.message}"
        self.tally["restarts when idle" if was_idle else "restarts when busy"] += 1
        self._check_the_way_back()

    def undo(self):
        before = self.workload.look()
        was_idle = self.workload.is_idle(before) and not before.keeps_two_releases
        self._replaced.clear()
        result = self.workload.rollout("undo")
        self._note(result.stdout + result.stderr)
        if "denied the request" in result.stderr:
            assert not was_idle, "an idle workload was refused"
            self.tally["undos denied"] += 1
        self._judge(self._upgrade_to(GOOD))

    def scale(self):
        self._undisturbed = False
        self._edit({"spec": {"replicas": self._random.randint(1, 3)}})

    def move_partition(self):
        self._undisturbed = False
        strategy = {"rollingUpdate": {"partition": self._random.randint(0, 2)}}
        self._edit({"spec": {"updateStrategy": strategy}})

    def pause_or_resume(self):
        self._edit({"spec": {"paused": not self.workload.look().paused}})

    def rest(self):
        """Let it finish. Then do what is no rollout, and ask for an upgrade at once."""
        if not is_good(self.workload.look().template):
            self._cure()
        self._finish("")
        if self._lower_partition():
            self._finish("")
        disturbances = ["annotate", "evict"]
        disturbances += {"Deployment": ["scale", "pause"], "StatefulSet": ["scale"]}.get(
            self.workload.kind, []
        )
        idle = self.workload.look()
        # Scaling past a partition makes a template's first pod, and that is a rollout.
        if self.workload.has_partition and not idle.new_pods:
            disturbances.remove("scale")
        disturbance = self._random.choice(disturbances)
        self._note(disturbance)
        if disturbance == "annotate":
            self._edit({"spec": {"revisionHistoryLimit": 10 + self._release}})
        elif disturbance == "pause":
            self._edit({"spec": {"paused": True}})
        else:
            time.sleep(HANDOVER_SECONDS)
            self._undisturbed = False
            if disturbance == "scale":
                self._edit({"spec": {"replicas": idle.wanted % 3 + 1}})
            else:
                victim = self._random.choice(idle.pods)["metadata"]["name"]
                self.workload.kubectl("delete", "pod", victim, "--wait=false")
        for pause in (0, 1, 2):
            time.sleep(pause)
            reply = self.workload.patch(self._upgrade_to(GOOD), dry_run=True)
            assert reply.ok, f"a finished workload was refused: {reply.message}"
            self.tally["judged finished"] += 1

    def _attempt(self, change):
        before = self.workload.look()
        was_idle = self.workload.is_idle(before)
        reply = self._judge(change)
        if reply.ok:
            reply = self.workload.patch(change)
        self._note(reply.message or f"admitted {reply.warnings}")
        if not reply.ok:
            self._try_ways_out(change, reply.message)
        elif was_idle:
            self._replaced = {release_of(change["spec"]["template"]): before.template}
            self._check_the_way_back()

    def _check_the_way_back(self):
        """As `helm rollback` asks, which leaves a restart's annotation where it is."""
        if last_good := self._replaced.get(release_of(self.workload.look().template)):
            reply = self.workload.patch({"spec": {"template": last_good}}, dry_run=True)
            assert reply.ok, f"the last release that finished was refused: {reply.message}"
            self.tally["rollback admitted"] += 1

    def _judge(self, change):
        """Ask in a dry run, and check the answer if the pods said the same before and after."""
        before = self.workload.look()
        was_idle = self.workload.is_idle(before)
        reply = self.workload.patch(change, dry_run=True)
        after = self.workload.look()
        self._note(f"{reply.message or reply.warnings or 'would pass'}\n  {before}\n  {after}")
        assert reply.ok or "cannot move to" in reply.message, reply.message
        assert "unknown" not in f"{reply.message}{reply.warnings}"
        if was_idle and after.is_at_rest and after.keeps_two_releases:
            assert not reply.ok, "a third release was admitted above a partition"
            self.tally["judged partitioned"] += 1
        elif was_idle and after.is_at_rest:
            assert reply.ok, "an idle workload was refused"
            self.tally["judged idle"] += 1
            self._undisturbed = True
        elif (
            all(map(self._is_rolling_well, (before, after))) and self.workload.kubectl_is_waiting()
        ):
            assert not reply.ok, "a new target was admitted during a healthy rollout"
            self.tally["judged rolling out"] += 1
        return reply

    def _is_rolling_well(self, snapshot):
        if snapshot.on_delete or not snapshot.is_healthy:
            return False
        if snapshot.paused and not snapshot.new_pods:
            return False
        is_starting = not all(map(is_ready, snapshot.new_pods))
        return snapshot.is_upgrading or (self._undisturbed and is_starting)

    def _try_ways_out(self, change, denial):
        """Each that the denial names must be admitted, and one is followed to its end."""
        assert "cannot move to" in denial, denial
        self.tally["denials"] += 1
        named = [way for way, words in WAYS_OUT.items() if words in denial.lower()]
        override = {"metadata": {"annotations": {OVERRIDE: denial.rpartition("=")[2]}}}
        reply = self.workload.patch(change | override, dry_run=True)
        assert reply.ok, f"the override was refused: {reply.message}"
        self.tally["override admitted"] += 1
        if "return" in named and not self.workload.look().paused:
            self._run(*commands(denial, "undo"), "--dry-run=server")
            self.tally["return admitted"] += 1
        way = self._random.choice(named)
        self._note(f"way out: {way}")
        if way == "wait":
            self._wait(change, denial)
        elif way == "return":
            self._go_back(denial)
        else:
            self._override(change | override, denial)

    def _wait(self, change, denial):
        """A rollout that turns out to be broken cannot finish, but must then give way."""
        for command in commands(denial, "resume") + commands(denial, "partition"):
            self._run(command)
        if is_good(self.workload.look().template):
            self._finish(denial)
        eventually(lambda: self.workload.patch(change, dry_run=True).ok, timeout=120, interval=1)
        self.tally["wait worked"] += 1

    def _go_back(self, denial):
        for command in commands(denial, "resume"):
            self._run(command)
        warnings = self._run(*commands(denial, "undo"))
        restored = self.workload.look().template
        self._replaced.clear()
        image = re.escape(restored["spec"]["containers"][0]["image"])
        assert re.search(rf"go back to (revision \d+ of )?{image} ", denial)
        if is_good(restored):
            self._finish(denial + warnings)
            self.tally["return worked"] += 1
        else:
            assert "if that worked" in denial, "the advice was to go back to a broken template"
            self.tally["return to a broken template, as warned"] += 1

    def _override(self, change, denial):
        reply = self.workload.patch(change)
        assert reply.ok, f"the override was refused: {reply.message}"
        if is_good(self.workload.look().template):
            self._finish(f"{denial} {reply.warnings}")
            self.tally["override worked"] += 1
        self._edit({"metadata": {"annotations": {OVERRIDE: None}}})

    def _cure(self):
        """A broken template must give way to a good one, with no override."""
        self._resume()
        self._lower_partition()
        change = self._upgrade_to(GOOD)

        def is_admitted():
            reply = self.workload.patch(change)
            return reply.ok and reply

        self._finish(str(eventually(is_admitted, timeout=120, interval=1).warnings))
        self.tally["broken template cured"] += 1

    def _finish(self, advice):
        """Wait until it is rolled out, and delete a pod only where the gate has said to."""
        self._resume()
        probe = self._upgrade_to(GOOD)

        def is_finished():
            nonlocal advice
            snapshot = self.workload.look()
            broken = [pod for pod in snapshot.pods if not is_good(pod) and not is_leaving(pod)]
            for name in (pod["metadata"]["name"] for pod in broken):
                if f"delete pod {name})" in advice or "until it is deleted" in advice:
                    self.workload.kubectl("delete", "pod", name, "--wait=false")
                    self.tally["pods deleted as advised"] += 1
                    self._undisturbed = False
            # Asking again judges every stage of the rollout, and may name another pod.
            reply = self._judge(probe)
            advice += f"{reply.message} {reply.warnings}"
            return self.workload.is_idle(snapshot)

        eventually(is_finished, timeout=180, interval=1.5)
        self._undisturbed = True
        self._note("finished")

    def _lower_partition(self):
        """Only if it stands in the way of the next release."""
        if is_in_the_way := self.workload.look().keeps_two_releases:
            self._edit({"spec": {"updateStrategy": {"rollingUpdate": {"partition": 0}}}})
        return is_in_the_way

    def _resume(self):
        if self.workload.look().paused:
            self._edit({"spec": {"paused": False}})

    def _run(self, command, *flags):
        result = self.workload.cluster.kubectl(*command, *flags, check=False)
        assert result.returncode == 0, f"the advice to run {command} failed: {result.stderr}"
        return result.stderr

    def _edit(self, change):
        reply = self.workload.patch(change)
        assert reply.ok, reply.message
        self._note(change)

    def _next_template(self, quality):
        self._release += 1
        return template(self.workload.name, self._release, quality)

    def _upgrade_to(self, quality):
        return {"spec": {"template": self._next_template(quality)}}

    def _note(self, text):
        self.log.append(f"{time.strftime('%X')} {text}")
