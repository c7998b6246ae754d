"""One stored object's outlook: what an upgrade would meet, and how it stands in its groups."""

from contextlib import suppress
from functools import cache
from typing import NamedTuple, Self

from upgradegate._gates.decision import Decision, decide, holding_groups
from upgradegate._gates.definition import Operation, Resource
from upgradegate._gates.gate import Gate
from upgradegate._gates.group import Group
from upgradegate._gates.hold import hold_of
from upgradegate._gates.lookup import LookupFailed, Reader
from upgradegate._gates.state import Rollout, Write, WriteScope
from upgradegate._gates.table import State
from upgradegate._gates.waiting.claims import Claim, ClaimStore, Revision
from upgradegate._gates.waiting.halt import halt_in
from upgradegate._gates.waiting.members import Members
from upgradegate._gates.waiting.wait import Member, Wait
from upgradegate._kube.objects import JsonObject, metadata_of

_PASSED_OVER = "it is paused or otherwise not ready for its turn, so others go first"


class GatedObject(NamedTuple):
    gate: Gate
    kind: str
    # With its namespace, if it has one.
    name: str
    upgrade: Decision
    rollout: Rollout
    groups: tuple[str, ...]
    uid: str = ""
    held_since: float | None = None
    # The end of its soak, if that is still to come. It is infinite until the object is healthy.
    soaks_until: float | None = None
    # The failure, its own or another's, that keeps its group from going on.
    halt: Wait | None = None
    # A failed lookup that the state of a member of its groups may depend on.
    unread_of_members: LookupFailed | None = None

    @property
    def namespace(self) -> str:
        return self.name.rpartition("/")[0]

    @property
    def member(self) -> Member:
        return Member(self.gate.name, self.kind, self.namespace, self.name.rpartition("/")[2])


class Snapshot(Reader):
    """Lookups for many objects at once. Nothing is admitted on them, so none is made again."""

    @classmethod
    def of(cls, reader: Reader) -> Self:
        """Make one that has the time that is left to `reader`. Raises LookupFailed."""
        return cls(reader._lookup, reader.remaining())

    def afresh(self) -> Self:
        return self


class ClaimsSeenOnce:
    """A store's claims, of which each pool is read once. It is only for looking."""

    def __init__(self, store: ClaimStore, timeout: float) -> None:
        self.lifetime = store.lifetime

        @cache
        def read(pool: str) -> list[Claim] | LookupFailed:
            try:
                return store.read(pool, timeout)
            except LookupFailed as failure:
                return failure

        self._read = read

    def read(self, pool: str, timeout: float) -> list[Claim]:
        if isinstance(found := self._read(pool), LookupFailed):
            raise found
        return found

    def revise(self, pool: str, revision: Revision, timeout: float) -> None:
        raise LookupFailed("these claims can only be read")


def look_at(
    gate: Gate,
    resource: Resource,
    stored: JsonObject,
    reader: Reader,
    now: float,
    claims: ClaimStore | None = None,
) -> GatedObject:
    write, member = Write(resource, stored), Member.of(gate, resource, stored)
    upgrade = decide(gate, write, reader, now, claims)
    assert upgrade and upgrade.rollout
    rollout, hold, rule = upgrade.rollout, hold_of(gate, stored), gate.definition.hold
    if hold and rule and holding_groups(gate, write):
        scope = WriteScope(gate, write, reader, now, trace=upgrade.trace)
        if scope.holds(rule.paused):
            rollout = rollout._replace(is_paused=True)
            upgrade = upgrade._replace(notes=(*upgrade.notes, _PASSED_OVER))
    groups, members = gate.groups_of(stored, None), Members(gate, reader, now)
    soaks_until = halt = None
    # The decision has met the same failure, and reports it.
    with suppress(LookupFailed):
        if Operation.UPDATE in gate.definition.operations:
            halts = (_failure_ahead(each, member.namespace, members) for each in groups)
            halt = next(filter(None, halts), None)
        if rollout.state is State.COMPLETE:
            ends = (_soaks_in(each, member.namespace, members).get(member) for each in groups)
            soaks_until = max(filter(None, ends), default=None)
    return GatedObject(
        gate,
        resource.kind,
        "/".join(filter(None, (member.namespace, member.name))),
        upgrade,
        rollout,
        tuple(each.name for each in groups),
        str(metadata_of(stored).get("uid", "")),
        hold.since if hold else None,
        soaks_until,
        halt,
        next(iter(reader.unread_of_members), None) if groups else None,
    )


def _soaks_in(group: Group, namespace: str, members: Members) -> dict[Member, float | None]:
    def find() -> dict[Member, float | None]:
        return {each.member: each.soaks_until for each in members.rivals(group, namespace)}

    key = "soaks", group.name, group.pool_of(namespace)
    return members.reader.once(key, find) if group.soak else {}


def _failure_ahead(group: Group, namespace: str, members: Members) -> Wait | None:
    """Find a failure in the group, or in one that it waits for, however far back."""

    def find() -> Wait | None:
        if halt := halt_in(group, namespace, members):
            return halt
        for name, earlier in group.predecessors(members.asker.groups):
            busy = members.busy(earlier, group.only_in(namespace))
            failed = [each for each in busy if each.has_failed]
            for held_in in sorted({e.member.namespace for e in busy if e.state is State.HELD}):
                if not failed and (further := _failure_ahead(earlier, held_in, members)):
                    failed = list(further.holders)
            if failed:
                reason = f"group {group.name} comes after {name}, which is halted by the failure of"
                return Wait(reason, "when that is fixed or rolled back", group, failed)
        return None

    return members.reader.once(("failure ahead", group.name, group.pool_of(namespace)), find)
