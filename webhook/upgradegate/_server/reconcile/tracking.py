"""What `reconcile` knows of each member of a group, for the roster and the queue."""

import logging
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from threading import Lock
from typing import NamedTuple

import orjson

from upgradegate._gates import (
    READ_LIVE,
    Gate,
    Group,
    Holder,
    Member,
    Reader,
    Record,
    Resource,
    Roster,
    Soak,
    State,
    Write,
    WriteScope,
    awaited_groups,
    counts_as_member,
    emergency_of,
    encoded,
    end_of,
    hold_of,
    is_covered,
    is_unseen,
    key_of,
    known_until,
    observe,
    started_at,
)
from upgradegate._kube.objects import JsonObject, metadata_of

_log = logging.getLogger(__name__)
# A finished soak stays in the roster until no reader can take its rollout for one not yet seen.
_SOAK_KEPT_SECONDS = 60
# An object's annotations may take 256 KiB.
_LONGEST_ROSTER = 240_000


class Sighting(NamedTuple):
    """One version of a member, and what was found of it."""

    holder: Holder
    resource: Resource
    version: str
    groups: tuple[str, ...]
    # From its record.
    start: str
    is_returning: bool
    is_healthy: bool
    held_since: float | None
    # It is held, and must not wait for its turn.
    is_emergency: bool
    # As JSON, which takes a fifth of the memory. An idle member is not kept.
    stored: bytes


def sight(
    gate: Gate, resource: Resource, stored: JsonObject, reader: Reader, now: float
) -> Sighting | None:
    """Look at an object, or return None if it is neither a member nor held."""
    if not (is_covered(gate, stored) and counts_as_member(gate, stored)):
        return None
    every = awaited_groups(gate.groups).values()
    groups = tuple(each.name for each in every if each.selects(gate.name, stored, None))
    if not (groups or hold_of(gate, stored)):
        return None
    member, version = Member.of(gate, resource, stored), metadata_of(stored)["resourceVersion"]
    try:
        scope = WriteScope(gate, Write(resource, stored), reader, now)
        holder, record, is_healthy = observe(scope)
        hold, is_emergency = scope.hold, bool(emergency_of(scope))
    # One object must neither end the process, nor pass for idle.
    except Exception:
        _log.exception("cannot find the state", extra={"object": str(member)})
        holder, record, hold = Holder(member, State.UNKNOWN), Record(), None
        is_healthy = is_emergency = False
    return Sighting(
        holder,
        resource,
        version,
        groups,
        record.since,
        record.is_returning,
        is_healthy,
        held_since=hold.since if hold else None,
        is_emergency=is_emergency,
        stored=b"" if holder.is_idle else orjson.dumps(stored),
    )


class Tracker:
    """The latest sighting of each member. Safe to share between threads."""

    def __init__(self, gates: Mapping[str, Gate]) -> None:
        self._gates = gates
        self._groups = awaited_groups(next(iter(gates.values())).groups)
        self._earlier: Roster | None = None
        self._lock = Lock()
        self._sightings: dict[Member, Sighting] = {}
        self._busy: set[Member] = set()
        self._sizes: Counter[str] = Counter()
        self._soaks: dict[Member, Soak] = {}

    def recall(self, earlier: Roster | None) -> None:
        """Carry on the soaks in the roster that another process left. Call it before any other."""
        self._earlier, self._soaks = earlier, dict(earlier.soaks) if earlier else {}

    def latest(self, member: Member) -> Sighting | None:
        return self._sightings.get(member)

    def busy(self) -> list[Sighting]:
        """Return the members that are not Complete."""
        with self._lock:
            return [self._sightings[each] for each in self._busy]

    def is_soaking(self, member: Member) -> bool:
        return member in self._soaks

    def note(
        self,
        member: Member,
        sighting: Sighting | None,
        now: float,
        *,
        replacing: Sighting | None = None,
    ) -> None:
        """Record a sighting, or with None that it is gone. With `replacing`, only over that one."""
        with self._lock:
            before = self._sightings.get(member)
            if replacing and replacing is not before:
                return
            self._sizes.subtract(before.groups if before else ())
            self._busy.discard(member)
            if not sighting:
                self._sightings.pop(member, None)
                self._soaks.pop(member, None)
                return
            self._sightings[member] = sighting
            self._sizes.update(sighting.groups)
            if not sighting.holder.is_idle:
                self._busy.add(member)
            self._time_soak(before, sighting, now)

    def forget_all_but(self, gate: Gate, resource: Resource, listed: Collection[Member]) -> None:
        with self._lock:
            known = [*self._sightings, *self._soaks]
        for member in known:
            if (member.gate, member.kind) == (gate.name, resource.kind) and member not in listed:
                self.note(member, None, 0)

    def roster(self, dates: Mapping[str, float]) -> Roster:
        """Make the roster, given for each gate the time up to which every change has been noted."""
        with self._lock:
            for member, soak in list(self._soaks.items()):
                if self._end_of(member, soak) + _SOAK_KEPT_SECONDS < dates.get(member.gate, 0):
                    del self._soaks[member]
            soaks = dict(sorted(self._soaks.items()))
            large = [g for g in self._groups.values() if self._sizes[g.name] > READ_LIVE]
            noted = [self._sightings.get(each) for each in sorted({*self._busy, *soaks})]
        busy = {
            key_of(group, self._gates): self._entries(group, filter(None, noted), soaks, dates)
            for group in large
        }
        roster = Roster(dates, busy, soaks)
        return roster if len(encoded(roster)) <= _LONGEST_ROSTER else roster._replace(busy={})

    def _soak_seconds(self, sighting: Sighting) -> float:
        return max((self._groups[name].soak_seconds for name in sighting.groups), default=0)

    def _end_of(self, member: Member, soak: Soak) -> float:
        sighting = self._sightings.get(member)
        if not sighting or soak.steady_since is None:
            return math.inf
        return soak.steady_since + self._soak_seconds(sighting)

    def _time_soak(self, before: Sighting | None, sighting: Sighting, now: float) -> None:
        member, state = sighting.holder.member, sighting.holder.state
        soak = self._soaks.get(member)
        if not self._soak_seconds(sighting):
            soak = None
        elif state is State.HELD:
            pass  # It still runs its previous target, whose soak goes on.
        elif sighting.is_returning:
            # A rollback does not soak, but going back from a hold changes nothing that runs.
            was_held = before and before.holder.state is State.HELD
            is_kept = soak and (was_held or soak.start == sighting.start)
            soak = soak._replace(start=sighting.start) if soak and is_kept else None
        elif self._is_new_rollout(before, sighting, soak, now):
            soak = Soak(sighting.start, None)
        if not soak:
            self._soaks.pop(member, None)
            return
        # A soak that ran out while no process was watching counts only if the member is healthy.
        watched_until = now if before else known_until(self._earlier, member) or now
        if self._end_of(member, soak) > watched_until:
            steady_since = (soak.steady_since or now) if sighting.is_healthy else None
            soak = soak._replace(steady_since=steady_since)
        self._soaks[member] = soak

    def _is_new_rollout(
        self, before: Sighting | None, sighting: Sighting, soak: Soak | None, now: float
    ) -> bool:
        if before:
            return before.start != sighting.start or before.holder.state is State.HELD
        if soak:
            return soak.start != sighting.start
        if sighting.holder.state not in (State.COMPLETE, State.UNKNOWN):
            return True
        if as_of := known_until(self._earlier, sighting.holder.member):
            return is_unseen(sighting.start, as_of)
        return started_at(sighting.start) + self._soak_seconds(sighting) > now

    def _entries(
        self,
        group: Group,
        noted: Iterable[Sighting],
        soaks: Mapping[Member, Soak],
        dates: Mapping[str, float],
    ) -> list[Holder]:
        """Return a group's busy members, without those that would change no decision."""
        later = group.successors(self._groups)
        by_namespace = any(each.per_namespace for each in (group, *later))
        most = (group.max_concurrent or 0) + READ_LIVE + 1
        alike: defaultdict[object, list[Holder]] = defaultdict(list)
        for holder in (each.holder for each in noted if group.name in each.groups):
            soak, as_of = soaks.get(holder.member), dates[holder.member.gate]
            is_soaking = bool(group.soak and soak and end_of(soak, group) > as_of)
            if is_soaking or (later if holder.state is State.HELD else not holder.is_idle):
                place = holder.member.namespace if by_namespace else ""
                alike[place, holder.state, holder.is_paused, is_soaking].append(holder)
        return [holder for holders in alike.values() for holder in holders[:most]]
