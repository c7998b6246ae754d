"""Finding the objects that a write may have to wait for, and the state of each."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from upgradegate._gates.coverage import covered_objects, in_any_version
from upgradegate._gates.definition import Resource
from upgradegate._gates.gate import Gate
from upgradegate._gates.group import Group
from upgradegate._gates.lookup import Reader
from upgradegate._gates.state import Write, WriteScope, assess
from upgradegate._gates.table import State
from upgradegate._gates.target import can_roll_out
from upgradegate._gates.waiting.wait import Holder, Member
from upgradegate._kube.objects import JsonObject, metadata_of, namespace_of


class Members(NamedTuple):
    """The gated objects, as one gate's decision sees them. Each method may raise LookupFailed."""

    asker: Gate
    reader: Reader
    now: float

    def afresh(self) -> "Members":
        return self._replace(reader=self.reader.afresh())

    def of(
        self, group: Group, only_in: str | None, without: Collection[Member] = ()
    ) -> Iterator[Holder]:
        """Yield a group's members, or those in one namespace. A state can cost lookups."""
        for gate in (self.asker.peers[name] for name in group.gates):
            for resource in gate.definition.resources:
                for stored in self._selected(group, gate, resource, only_in):
                    is_wanted = Member.of(gate, resource, stored) not in without
                    if is_wanted and not _is_deleted(stored) and can_roll_out(gate, stored):
                        yield self._holder(gate, resource, stored)

    def claimant(self, member: Member, replaces: str | None) -> Holder | None:
        """Find the object whose version `replaces` was being written, or None if it is gone."""
        gate = self.asker.peers.get(member.gate)
        resources = gate.definition.resources if gate else ()
        resource = next((each for each in resources if each.kind == member.kind), None)
        if not (gate and resource):  # claimed by a replica that has another config
            return Holder(member, None)
        for stored in in_any_version(
            gate, resource, self.reader.find, member.namespace, member.name
        ):
            if metadata_of(stored).get("resourceVersion") == replaces:
                return Holder(member, None)
            return None if _is_deleted(stored) else self._holder(gate, resource, stored)
        return Holder(member, None) if replaces is None else None

    def _selected(
        self, group: Group, gate: Gate, resource: Resource, only_in: str | None
    ) -> Iterator[JsonObject]:
        def within(namespace: str) -> list[JsonObject]:
            return covered_objects(gate, resource, self.reader.find, namespace, group.labels)

        if only_in is None:
            for namespace in group.namespaces or [""]:
                yield from within(namespace)
        elif group.namespaces:
            yield from within(only_in) if only_in in group.namespaces else ()
        else:
            # A gate does not say whether its kind is cluster-scoped, and then no namespace has any.
            found = within(only_in) or within("")
            yield from (each for each in found if namespace_of(each) in (only_in, ""))

    def _holder(self, gate: Gate, resource: Resource, stored: JsonObject) -> Holder:
        def find_state() -> State:
            scope = WriteScope(gate, Write(resource, stored), self.reader, self.now)
            state = assess(scope, only_its_own=True).state
            if scope.trace.failed_lookup:
                # With the time up, every later member would be Unknown too, and get the blame.
                self.reader.remaining()
            return state

        member, version = (
            Member.of(gate, resource, stored),
            metadata_of(stored).get("resourceVersion"),
        )
        return Holder(member, self.reader.once((member, version), find_state))


def _is_deleted(stored: JsonObject) -> bool:
    # Its controller reports no more on its rollout, and a finalizer may keep it for long.
    return bool(metadata_of(stored).get("deletionTimestamp"))
