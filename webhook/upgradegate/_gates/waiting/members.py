"""Finding the objects that a write may have to wait for, and the state of each."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from upgradegate._gates.coverage import each_covered, in_any_version
from upgradegate._gates.definition import Resource
from upgradegate._gates.gate import Gate
from upgradegate._gates.group import Group
from upgradegate._gates.lookup import LookupFailed, Query, Reader
from upgradegate._gates.record import Record
from upgradegate._gates.state import Write, WriteScope, assess
from upgradegate._gates.table import State
from upgradegate._gates.target import can_roll_out
from upgradegate._gates.waiting.roster import READ_LIVE, known_until, read_roster
from upgradegate._gates.waiting.soak import end_of, end_of_soak
from upgradegate._gates.waiting.wait import Holder, Member
from upgradegate._kube.objects import JsonObject, metadata_of, namespace_of


class Observation(NamedTuple):
    """What groups need to know of one stored object."""

    holder: Holder
    record: Record
    is_healthy: bool


def observe(scope: WriteScope) -> Observation:
    """Find the state of an object's own rollout."""
    rollout = assess(scope, only_its_own=True)
    member = Member.of(scope.gate, scope.write.resource, scope.write.old)
    is_idle = rollout.state in (State.COMPLETE, State.HELD)
    is_healthy = is_idle and scope.holds(scope.gate.definition.healthy, default=True)
    return Observation(Holder(member, rollout.state, rollout.is_paused), scope.record, is_healthy)


def counts_as_member(gate: Gate, stored: JsonObject) -> bool:
    # A deleted object's controller reports no more, and a finalizer may keep it for long.
    return not metadata_of(stored).get("deletionTimestamp") and can_roll_out(gate, stored)


class Members(NamedTuple):
    """The gated objects, as one gate's decision sees them. Each method may raise LookupFailed."""

    asker: Gate
    reader: Reader
    now: float

    def afresh(self) -> "Members":
        return self._replace(reader=self.reader.afresh())

    def busy(self, group: Group, only_in: str | None) -> list[Holder]:
        """Return a group's members that are not idle. `only_in` leaves out other namespaces."""

        def find() -> list[Holder]:
            noted = self.noted_as_busy(group)
            found = (
                self._listed(group, only_in)
                if noted is None
                else self._noted(group, noted, only_in)
            )
            return [each for each in found if not each.is_idle]

        return self.reader.once(("busy", group.name, only_in), find)

    def rivals(
        self, group: Group, namespace: str, counts: Callable[[Group, Holder], bool] | None = None
    ) -> list[Holder]:
        """Return the busy members that share limits with one in `namespace`, and that count."""
        pool = group.pool_of(namespace)

        def find() -> list[Holder]:
            found = self.busy(group, group.only_in(pool))
            alike = (each for each in found if group.pool_of(each.member.namespace) == pool)
            return [each for each in alike if not counts or counts(group, each)]

        return self.reader.once((counts, group.name, pool), find)

    def noted_as_busy(self, group: Group) -> Sequence[Holder] | None:
        """Return the roster's entries for a group, or None if the group must be listed."""
        try:
            roster = read_roster(self.asker.leases, self.reader)
        except LookupFailed:
            return None
        return roster.busy_in(group, self.asker, self.now) if roster else None

    def find(self, member: Member, group: Group | None, replaces: str | None = "") -> Holder | None:
        """Read one member, or None if it is gone.

        `replaces` is the version that a claim's write replaces, which is None for a create.
        """
        gate = self.asker.peers.get(member.gate)
        resources = gate.definition.resources if gate else ()
        resource = next((each for each in resources if each.kind == member.kind), None)
        if not (gate and resource):  # named by a replica that has another config
            return Holder(member, None)
        for stored in in_any_version(
            gate, resource, self.reader.find, member.namespace, member.name
        ):
            if metadata_of(stored).get("resourceVersion") == replaces:
                return Holder(member, None)
            is_deleted = metadata_of(stored).get("deletionTimestamp")
            return None if is_deleted else self._holder(gate, resource, stored, group)
        return Holder(member, None) if replaces is None else None

    def _noted(
        self, group: Group, noted: Sequence[Holder], only_in: str | None
    ) -> Iterator[Holder]:
        """Yield the roster's entries. If few are under way, each is read again."""
        wanted = [e for e in noted if only_in is None or e.member.namespace in (only_in, "")]
        are_few = sum(each.state is not State.HELD for each in wanted) <= READ_LIVE
        roster = read_roster(self.asker.leases, self.reader)
        assert roster
        for each in wanted:
            if are_few and each.state is not State.HELD:
                yield from filter(None, [self.find(each.member, group)])
            elif group.soak and (soak := roster.soaks.get(each.member)):
                yield self._soaking(each, end_of(soak, group))
            else:
                yield each

    def _listed(self, group: Group, only_in: str | None) -> Iterator[Holder]:
        for gate in (self.asker.peers[name] for name in group.gates):
            for resource in gate.definition.resources:
                for stored in self._selected(group, gate, resource, only_in):
                    if counts_as_member(gate, stored):
                        yield self._holder(gate, resource, stored, group)

    def _selected(
        self, group: Group, gate: Gate, resource: Resource, only_in: str | None
    ) -> Iterator[JsonObject]:
        def find(query: Query) -> Sequence[JsonObject]:
            # A gate does not say whether its kind is cluster-scoped.
            is_unsure = bool(only_in and not group.namespaces)
            return self.reader.find(replace(query, may_be_cluster_scoped=is_unsure, is_packed=True))

        for namespace in group.namespaces or [only_in or ""]:
            if only_in in (None, namespace):
                found = each_covered(gate, resource, find, namespace, group.labels)
                yield from (e for e in found if only_in is None or namespace_of(e) in (only_in, ""))

    def _holder(
        self, gate: Gate, resource: Resource, stored: JsonObject, group: Group | None
    ) -> Holder:
        def look() -> Observation:
            scope = WriteScope(gate, Write(resource, stored), self.reader, self.now)
            observation = observe(scope)
            if scope.trace.failed_lookup:
                # With the time up, every later member would be Unknown too, and get the blame.
                self.reader.remaining()
                self.reader.unread_of_members.append(scope.trace.failed_lookup)
            return observation

        member, version = (
            Member.of(gate, resource, stored),
            metadata_of(stored).get("resourceVersion"),
        )
        holder, record, is_healthy = self.reader.once((member, version), look)
        if not (group and group.soak and holder.state in (State.COMPLETE, State.HELD)):
            return holder
        roster = read_roster(self.asker.leases, self.reader)
        until = end_of_soak(group, member, holder.state, record, roster)
        # Since the roster was written, nobody has watched its health.
        is_unproven = not is_healthy and until > (known_until(roster, member) or self.now)
        return self._soaking(holder, math.inf if is_unproven else until)

    def _soaking(self, holder: Holder, until: float) -> Holder:
        is_soaking = holder.state in (State.COMPLETE, State.HELD) and until > self.now
        return holder._replace(soaks_until=until) if is_soaking else holder
