"""The roster: what `reconcile` has seen of the groups, kept in a Lease.

It names the members that are not idle, so that a decision need not list a large group. It also says
since when each new rollout has been healthy, which no status does.

So the webhook needs no cache. Claims cover the roster's lag.
"""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import orjson

from upgradegate._gates.gate import Gate, LeaseSettings
from upgradegate._gates.group import Group
from upgradegate._gates.lookup import Query, Reader
from upgradegate._gates.table import State
from upgradegate._gates.waiting.wait import Holder, Member
from upgradegate._kube.objects import JsonObject, metadata_entry

ROSTER_ANNOTATION = "upgradegate/roster"
# So many objects are cheap to read. A group no larger is listed, which shows even a create at once.
READ_LIVE = 20


class Soak(NamedTuple):
    """One rollout's soak."""

    # The record's `since`, which tells one rollout from the next.
    start: str
    # Since when it has been Complete and healthy, if it is.
    steady_since: float | None


class Roster(NamedTuple):
    # By gate, as each has its own watches. Every change to its objects before this time is in it.
    dates: Mapping[str, float]
    # By `key_of`, for large groups only.
    busy: Mapping[str, Sequence[Holder]]
    soaks: Mapping[Member, Soak]

    def date_of(self, group: Group) -> float:
        """Return the time up to which it has all of a group, which is 0 if it lacks a gate."""
        return min((self.dates.get(name, 0) for name in group.gates), default=0)

    def busy_in(self, group: Group, asker: Gate, now: float) -> Sequence[Holder] | None:
        """Return a group's members that are not idle, or None if the group must be listed."""
        # A start that it has not seen must still have its claim.
        is_recent = asker.leases and abs(now - self.date_of(group)) < asker.leases.claim_seconds / 2
        return self.busy.get(key_of(group, asker.peers)) if is_recent else None


def known_until(roster: Roster | None, member: Member) -> float:
    """Return the time up to which `reconcile` has watched a member, or 0 if it never has."""
    return roster.dates.get(member.gate, 0) if roster else 0


def key_of(group: Group, gates: Mapping[str, Gate]) -> str:
    """Identify a group with its settings, as replicas differ while the config changes."""
    covered = [sorted(gates[name].opted_in_namespaces) for name in group.gates]
    return hashlib.sha256(repr((group, covered)).encode()).hexdigest()[:12]


def roster_query(leases: LeaseSettings) -> Query:
    return Query("coordination.k8s.io", "v1", "leases", leases.namespace, f"{leases.name}-roster")


def read_roster(leases: LeaseSettings | None, reader: Reader) -> Roster | None:
    """Read the roster, or None if there is none or it is damaged. Raises LookupFailed."""
    found = reader.find(roster_query(leases)) if leases else []
    return reader.once(ROSTER_ANNOTATION, lambda: roster_in(found[0])) if found else None


def encoded(roster: Roster) -> str:
    busy = {
        key: [[*each.member, each.state, each.is_paused] for each in holders]
        for key, holders in roster.busy.items()
    }
    soaks = [[*member, *soak] for member, soak in roster.soaks.items()]
    return orjson.dumps({"at": roster.dates, "busy": busy, "soaks": soaks}).decode()


def roster_in(lease: JsonObject) -> Roster | None:
    try:
        data = orjson.loads(metadata_entry(lease, "annotations", ROSTER_ANNOTATION) or "")
        busy = {
            key: [Holder(_member(row), State(row[4]), bool(row[5])) for row in rows]
            for key, rows in data["busy"].items()
        }
        soaks = {
            _member(row): Soak(str(row[4]), None if row[5] is None else float(row[5]))
            for row in data["soaks"]
        }
        return Roster({gate: float(at) for gate, at in data["at"].items()}, busy, soaks)
    except (AttributeError, LookupError, TypeError, ValueError):
        return None


def _member(row: Sequence[Any]) -> Member:
    return Member(*map(str, row[:4]))
