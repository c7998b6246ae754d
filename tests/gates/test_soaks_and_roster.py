"""Halts, soaks and large groups: what `reconcile` tracks, and what decisions make of its roster."""

import json
import math
from unittest.mock import Mock

import pytest

from tests.gates.fleet import named, part
from tests.gates.situations.model import merged
from tests.gates.stored_cluster import Cluster
from tests.support.revisions import extension, revision
from tests.support.workloads import IDLE_DEPLOYMENT, ROLLING_DEPLOYMENT, running
from upgradegate._gates.decision import decide
from upgradegate._gates.holding import held_or_released
from upgradegate._gates.lookup import Reader
from upgradegate._gates.mutation import record_after
from upgradegate._gates.record import RECORD_ANNOTATION, annotation_for
from upgradegate._gates.state import Write, WriteScope
from upgradegate._gates.surveying import survey
from upgradegate._gates.table import State
from upgradegate._gates.waiting.roster import ROSTER_ANNOTATION, Roster, encoded, read_roster
from upgradegate._gates.waiting.wait import Member
from upgradegate._server.reconcile.groups import dates_by_gate, has_fallen_behind
from upgradegate._server.reconcile.tracking import Tracker, sight

LEASES = "---\napiVersion: upgradegate/v1\nkind: Config\nleases: {namespace: ours}"
ONE = {"gates": ["deployment"], "maxConcurrent": 1}
SOAKING = {"g": ONE | {"soak": "10m"}}
ORDERED = {
    "db": {"gates": ["deployment"], "labels": {"tier": "db"}},
    "api": {"gates": ["deployment"], "labels": {"tier": "api"}, "after": [{"group": "db"}]},
}
ROLLING, DONE = ({"status": each["status"]} for each in (ROLLING_DEPLOYMENT, IDLE_DEPLOYMENT))
DONE = merged(DONE, {"status": {"conditions": []}})
FAILURE = {"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"}
FAILED = merged(ROLLING, {"status": {"conditions": [FAILURE]}})
FINISHED = {"type": "Progressing", "status": "True", "reason": "NewReplicaSetAvailable"}
UNHEALTHY = {"status": {"availableReplicas": 0, "readyReplicas": 0, "conditions": [FINISHED]}}


class Fleet(Cluster):
    """Deployments, each named for its tier, and a `reconcile` that watches while it is up."""

    def __init__(self, folder, clock, groups, *names):
        super().__init__(folder, groups, more=LEASES)
        self.clock, self.members = clock, {}
        self.gate = next(each for each in self.config.gates if each.name == "deployment")
        self.resource = self.gate.definition.resources[0]
        self.tracker, self.lags = None, {}
        for name in names:
            labels = {"tier": name.partition("-")[0]}
            self.put(named(IDLE_DEPLOYMENT, name, labels=labels, uid=name, resourceVersion="0"))
        self.restart()

    @property
    def reader(self):
        return Reader(self, 60)

    def restart(self):
        self.tracker = Tracker(self.gate.peers)
        self.tracker.recall(read_roster(self.gate.leases, self.reader))
        self.see(*self.members.values())

    def see(self, *changed):
        if not self.tracker:
            return
        for each in changed:
            sighting = sight(self.gate, self.resource, each, self.reader, self.clock.now)
            self.tracker.note(Member.of(self.gate, self.resource, each), sighting, self.clock.now)
        annotations = {ROSTER_ANNOTATION: encoded(self.roster())}
        metadata = {"name": "upgradegate-roster", "namespace": "ours", "annotations": annotations}
        self.store({"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": metadata})

    def roster(self):
        dates = {name: self.clock.now - self.lags.get(name, 0) for name in self.gate.peers}
        return self.tracker.roster(dates)

    def put(self, source, *patches):
        version = str(int(source["metadata"]["resourceVersion"]) + 1)
        stored = merged(source, *patches, {"metadata": {"resourceVersion": version}})
        self.members[stored["metadata"]["name"]] = stored
        self.store(stored)
        self.see(stored)

    def report(self, name, status):
        self.put(self.members[name], status)

    def write(self, name, version, *status):
        """Store a new image as the mutating webhook would, whatever the other would say."""
        old, now = self.members[name], self.clock.now
        write = Write(self.resource, old, merged(old, running(version)))
        new = held_or_released(self.gate, write, self.reader, now)
        scope = WriteScope(self.gate, write, self.reader, now)
        record = record_after(scope, "ann", is_held="upgradegate/hold" in json.dumps(new))
        noted = {RECORD_ANNOTATION: annotation_for({"deployment": record}, old)}
        self.put(new, {"metadata": {"annotations": noted}}, *status)

    def wait(self, seconds):
        self.clock.now += seconds
        self.see()

    def wait_of(self, name):
        self.calls.clear()
        write = Write(self.resource, self.members[name])
        return decide(self.gate, write, self.reader, self.clock.now, self).wait

    def ask(self, name, version="9.0.0"):
        return self.upgrade(self.members[name], running(version))


@pytest.fixture
def fleet_of(tmp_path, clock):
    return lambda groups, *names: Fleet(tmp_path, clock, groups, *names)


@pytest.fixture
def soaking(fleet_of):
    """`a` has just finished, and must soak for 600 s."""
    fleet = fleet_of(SOAKING, "a", "b")
    fleet.write("a", "2.0.0", ROLLING)
    fleet.wait(100)
    fleet.report("a", DONE)
    return fleet


def many(tier, count=25):
    return [f"{tier}-{number}" for number in range(count)]


@pytest.mark.parametrize("idle", [0, 25])
def test_a_failure_halts_the_group_but_no_rollback(fleet_of, idle):
    fleet = fleet_of(
        ORDERED | {"db": ORDERED["db"] | {"onFailure": "Halt"}},
        "db-a",
        "db-b",
        "db-c",
        "api",
        *many("db", idle),
    )
    for name in ("db-b", "api"):
        fleet.write(name, "2.0.0", DONE)
    fleet.write("db-a", "2.0.0", FAILED)

    assert "db is halted by the failure of Deployment default/db-a" in fleet.ask("db-c").message
    assert "default/db-a (Blocked)" in fleet.ask("api").message
    assert all(fleet.ask(name, "1.1.0").allowed for name in ("db-a", "db-b", "api"))
    fleet.write("db-a", "1.1.0", DONE)
    assert fleet.ask("db-c").allowed


@pytest.mark.parametrize("idle", [0, 25])
def test_a_pause_halts_nothing(fleet_of, idle):
    fleet = fleet_of({"g": ONE}, "a", "b", *many("idle", idle))
    fleet.write("a", "2.0.0", {"spec": {"paused": True}, "status": {"updatedReplicas": 0}})

    assert fleet.tracker.busy()[0].holder.state is State.BLOCKED
    assert fleet.ask("b").allowed


def test_an_order_that_is_defeated_is_warned_of(fleet_of):
    fleet = fleet_of(ORDERED, "db", "api")
    assert fleet.ask("db").warnings == ()
    fleet.write("api", "2.0.0", ROLLING)

    verdict = fleet.ask("db")

    assert (verdict.allowed, verdict.audit["out-of-order"]) == (True, "api")
    assert "set hold on that group" in verdict.warnings[0]


def test_a_soak_counts_from_completion_and_starts_over_after_ill_health(soaking, clock):
    assert soaking.wait_of("b").until == clock.now + 600
    soaking.wait(500)
    soaking.report("a", UNHEALTHY)
    soaking.wait(500)
    assert soaking.wait_of("b").until is None
    soaking.report("a", DONE)
    soaking.wait(599)
    assert "default/a (soaking until" in soaking.ask("b").message
    soaking.wait(2)
    assert soaking.wait_of("b") is None

    soaking.report("a", UNHEALTHY)
    soaking.wait(100)
    assert soaking.wait_of("b") is None
    assert soaking.roster().soaks == {}


def test_a_restart_carries_a_soak_on(soaking, clock):
    until = clock.now + 600
    clock.now += 300
    soaking.restart()

    assert soaking.wait_of("b").until == until


def test_a_soak_that_nobody_watched_does_not_end_in_ill_health(soaking, clock):
    soaking.tracker = None
    soaking.report("a", UNHEALTHY)
    clock.now += 700
    assert soaking.wait_of("b")
    soaking.restart()
    soaking.wait(10)
    assert soaking.wait_of("b")


def test_a_rollout_that_nobody_saw_soaks_from_the_restart(fleet_of, clock):
    fleet = fleet_of(SOAKING, "a", "b")
    fleet.tracker = None
    fleet.write("a", "2.0.0", DONE)
    clock.now += 700
    assert fleet.wait_of("b").holders[0].soaks_until == math.inf
    fleet.restart()
    assert fleet.wait_of("b").until == clock.now + 600


def test_a_rollback_does_not_soak(soaking):
    soaking.write("a", "1.1.0", DONE)

    assert soaking.wait_of("b") is None


def test_a_hold_and_its_undoing_leave_a_soak_as_it_was(fleet_of, clock):
    fleet = fleet_of({"g": SOAKING["g"] | {"hold": True}}, "b")
    fleet.put(
        named(ROLLING_DEPLOYMENT, "a", uid="a", resourceVersion="0"), {"spec": {"strategy": {}}}
    )
    fleet.report("a", DONE)
    until = clock.now + 600

    for version, state in [("2.0.0", State.HELD), ("1.1.0", State.COMPLETE)]:
        fleet.wait(100)
        fleet.write("a", version)
        fleet.report("a", DONE)
        wait = fleet.wait_of("b")
        assert (wait.holders[0].state, wait.until) == (state, until)


def test_a_large_group_is_listed_only_without_a_recent_roster(fleet_of, clock):
    fleet = fleet_of({"g": ONE}, "a", "b", *many("idle"))
    fleet.write("a", "2.0.0", ROLLING)

    def names_read():
        assert [each.member.name for each in fleet.wait_of("b").holders] == ["a"]
        return {call.name for call in fleet.calls if call.plural == "deployments"}

    assert names_read() == {"a"}
    clock.now += 18
    assert names_read() == {None}


@pytest.mark.parametrize(
    ("gates", "lagging", "is_listed"),
    [
        (["deployment"], "statefulset", False),
        (["deployment"], "deployment", True),
        (["deployment", "statefulset"], "statefulset", True),
    ],
)
def test_a_watch_that_lags_costs_only_its_own_groups(fleet_of, gates, lagging, is_listed):
    fleet = fleet_of({"g": ONE | {"gates": gates}}, "a", "b", *many("idle"))
    fleet.lags = {lagging: 60}
    fleet.write("a", "2.0.0", ROLLING)

    assert [each.member.name for each in fleet.wait_of("b").holders] == ["a"]
    assert any(e.plural == "deployments" and not e.name for e in fleet.calls) is is_listed


def test_a_gate_is_as_late_as_its_latest_kind():
    known_until = {("revision", "Old"): 5, ("revision", "New"): 9, ("deployment", "Deployment"): 7}

    assert dates_by_gate(known_until) == {"revision": 5, "deployment": 7}


@pytest.mark.parametrize(
    ("stored", "is_behind"),
    [
        ({"a": 104, "b": 100}, False),
        ({"a": 110, "b": 100}, True),
        ({"a": 110, "b": 90}, False),
        ({"a": 999, "b": 100}, False),
        ({"c": 110}, False),
    ],
    ids=["level", "ahead", "ahead and behind", "with a wrong clock", "with another config"],
)
def test_the_roster_is_left_only_to_a_copy_that_knows_more(stored, is_behind):
    ours, theirs = (Roster(dates, {}, {}) for dates in ({"a": 100, "b": 100}, stored))

    assert has_fallen_behind(ours, theirs, step=5, now=110) is is_behind


def test_a_large_predecessor_counts_before_the_roster_shows_it(fleet_of):
    fleet = fleet_of(ORDERED, "api", *many("db"))
    fleet.tracker = None
    assert fleet.ask("db-3").allowed
    fleet.write("db-3", "9.0.0", ROLLING)

    assert "default/db-3 (RollingOut)" in fleet.ask("api").message


def test_an_object_that_cannot_be_judged_is_not_idle(fleet_of):
    fleet = fleet_of({"g": ONE})
    broken = Mock(**{"find.side_effect": RuntimeError})
    rolling = named(ROLLING_DEPLOYMENT, "a", resourceVersion="1")

    assert sight(fleet.gate, fleet.resource, rolling, broken, 0).holder.state is State.UNKNOWN


def test_a_survey_makes_no_call_for_each_extension(tmp_path):
    def calls_among(count):
        names = many("demo", count)
        succeeded = {"status": part("revision", "first")["status"]}
        revisions = [revision("ClusterObjectSet", name) | succeeded for name in names]
        revisions.append(revision("ClusterObjectSet", names[-1], 2, "2.1.0"))
        groups = {"g": {"gates": ["clusterextension"], "maxConcurrent": 1}}
        cluster = Cluster(tmp_path, groups, *map(extension, names), *revisions)
        gate = next(each for each in cluster.config.gates if each.name == "clusterextension")

        found = list(survey(gate, gate.definition.resources[0], cluster, 60))

        assert [e.name for e in found if e.rollout.state is not State.COMPLETE] == names[-1:]
        assert all(each.upgrade.wait for each in found[:-1])
        return len(cluster.calls)

    assert calls_among(15) == calls_among(30)
