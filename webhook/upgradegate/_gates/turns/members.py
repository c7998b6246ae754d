"""Finding the objects that a write may have to wait for, and the state of each."""

from collections.abc import Collection, Iterator

from upgradegate._gates.definition import Resource
from upgradegate._gates.gate import Gate
from upgradegate._gates.group import Group
from upgradegate._gates.listing import covered_objects, in_any_version
from upgradegate._gates.lookup import Reader
from upgradegate._gates.related import Surroundings
from upgradegate._gates.scope import Trail
from upgradegate._gates.state import assess
from upgradegate._gates.table import State
from upgradegate._gates.target import can_roll_out, stored_target
from upgradegate._gates.turns.claims import Claim
from upgradegate._gates.wait import Holder, Member
from upgradegate._kube.objects import JsonObject, metadata_of, namespace_of


def member_of(gate: Gate, resource: Resource, source: JsonObject) -> Member:
    name = str(metadata_of(source).get("name", ""))
    return Member(gate.name, resource.kind, namespace_of(source), name)


def members(
    group: Group,
    asker: Gate,
    reader: Reader,
    now: float,
    only_in: str | None,
    without: Collection[Member] = (),
) -> Iterator[Holder]:
    """Lazily, as a state can cost lookups. Raises LookupFailed.

    `only_in` is a namespace, and leaves out the members of every other.
    """
    for gate in (asker.peers[name] for name in group.gates):
        for resource in gate.definition.resources:
            for stored in _selected(group, gate, resource, reader, only_in):
                is_wanted = member_of(gate, resource, stored) not in without
                if is_wanted and not _is_deleted(stored) and can_roll_out(gate, stored):
                    yield _holder(gate, resource, stored, reader, now)


def _selected(
    group: Group, gate: Gate, resource: Resource, reader: Reader, only_in: str | None
) -> Iterator[JsonObject]:
    def within(namespace: str) -> list[JsonObject]:
        return covered_objects(gate, resource, reader.find, namespace, group.labels)

    if only_in is None:
        for namespace in group.namespaces or [""]:
            yield from within(namespace)
    elif group.namespaces:
        yield from within(only_in) if only_in in group.namespaces else ()
    else:
        # A gate does not say whether its kind is cluster-scoped, and then no namespace has any.
        found = within(only_in) or within("")
        yield from (each for each in found if namespace_of(each) in (only_in, ""))


def claimant(claim: Claim, asker: Gate, reader: Reader, now: float) -> Holder | None:
    """None if the object is gone. Raises LookupFailed."""
    member = claim.member
    gate = asker.peers.get(member.gate)
    resources = gate.definition.resources if gate else ()
    resource = next((each for each in resources if each.kind == member.kind), None)
    if not (gate and resource):  # claimed by a replica that has another config
        return Holder(member, None)
    for stored in in_any_version(gate, resource, reader.find, member.namespace, member.name):
        if metadata_of(stored).get("resourceVersion") == claim.replaces:
            return Holder(member, None)
        return None if _is_deleted(stored) else _holder(gate, resource, stored, reader, now)
    return Holder(member, None) if claim.replaces is None else None


def _is_deleted(stored: JsonObject) -> bool:
    """Its controller reports no more on its rollout, and a finalizer may keep it for long."""
    return bool(metadata_of(stored).get("deletionTimestamp"))


def _holder(
    gate: Gate, resource: Resource, stored: JsonObject, reader: Reader, now: float
) -> Holder:
    member = member_of(gate, resource, stored)

    def work_out() -> State:
        surroundings = Surroundings(reader, now)
        surroundings.reads_optional = True
        scope = surroundings.scope(gate, resource, stored, stored_target(gate, stored, Trail()))
        state = assess(scope, only_its_own=True).state
        if surroundings.failed_lookup:
            # With the time up, every later member would be Unknown too, and get the blame.
            reader.remaining()
        return state

    return Holder(
        member, reader.once((member, metadata_of(stored).get("resourceVersion")), work_out)
    )
