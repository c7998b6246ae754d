"""The order in which held objects are tried."""

from types import SimpleNamespace

from upgradegate._gates.group import Group, Predecessor
from upgradegate._gates.table import State
from upgradegate._gates.waiting.wait import Holder, Member
from upgradegate._server.reconcile.releasing import queue_of, withdraws_a_release
from upgradegate._server.reconcile.tracking import Sighting

GROUPS = {
    "first": Group("first", ("widget",)),
    "later": Group("later", ("widget",), after=(Predecessor(group="first"),)),
}
GATES = {"widget": SimpleNamespace(groups=GROUPS)}


def held(name, since, group="first", namespace="shop", **fields):
    holder = Holder(Member("widget", "Widget", namespace, name), State.HELD)
    blank = Sighting._make([""] * len(Sighting._fields))
    return blank._replace(holder=holder, groups=(group,), held_since=since, **fields)


def names(now, *busy, returns=None):
    return [each.holder.member.name for each in queue_of(busy, GATES, returns or {}, now)]


def test_first_come_is_first_served():
    assert names(102, held("b", 102), held("a", 101), held("c", None)) == ["a", "b"]


def test_a_member_with_predecessors_waits_for_its_namespace_to_be_quiet():
    busy = held("api", 100, "later"), held("db", 103), held("other", 107, namespace="lab")

    assert "api" not in names(107, *busy)
    assert "api" in names(108, *busy)


def test_a_namespace_that_is_never_quiet_starves_nobody():
    assert "api" in names(160, held("api", 100, "later"), held("db", 160))


def test_only_an_emergency_starts_during_a_rollback():
    busy = held("a", 1), held("b", 2, is_emergency=True), held("c", 3, namespace="lab")

    assert names(104, *busy, returns={"shop": 100}) == ["b", "c"]
    assert names(105, *busy, returns={"shop": 100}) == ["a", "b", "c"]


def test_the_fix_of_a_failure_settles_as_a_rollback_does():
    rolling = held("a", None, start="10:00")
    failed = rolling._replace(holder=rolling.holder._replace(state=State.BLOCKED))

    assert withdraws_a_release(failed, rolling._replace(start="10:05"))
    assert withdraws_a_release(rolling, rolling._replace(is_returning=True))
    assert not withdraws_a_release(failed, rolling)
    assert not withdraws_a_release(rolling, rolling._replace(start="10:05"))
