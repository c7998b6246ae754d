"""The RBAC that a gate's lookups and holds need.

The chart derives it too, as Helm cannot run Python, and `doctor` must not take on trust the role
that it checks. tests/chart/test_rbac.py holds the two equal.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from upgradegate._gates.definition import Operation
from upgradegate._gates.freezes import FREEZES
from upgradegate._gates.gate import Action, Gate
from upgradegate._gates.group import awaited_groups


class Permission(NamedTuple):
    verb: str
    group: str
    plural: str


def permissions_of(gate: Gate) -> Iterator[Permission]:
    if Operation.UPDATE in gate.definition.operations:  # to confirm a review's stored object
        for each in gate.definition.resources:
            yield Permission("get", each.group, each.plural)
    yield Permission("list", FREEZES.group, FREEZES.plural)
    yield from _for_related(gate)
    # A start reads its own groups, those before them, and those after them.
    for group in awaited_groups(gate.groups).values():
        for name in group.gates:
            yield from permissions_to_read(gate.peers[name], "get", "list")
    for peer in gate.peers.values() if gate.definition.lock else ():
        if peer.definition.lock and peer.action is not Action.DISABLED:
            yield from permissions_to_read(peer, "get")


def permissions_to_read(gate: Gate, *verbs: str) -> Iterator[Permission]:
    """Yield what it takes to fetch a gate's objects by `verbs`, and find their states."""
    for verb, each in product(verbs, gate.definition.resources):
        yield Permission(verb, each.group, each.plural)
    yield from _for_related(gate)


def permissions_to_release(gate: Gate) -> Iterator[Permission]:
    patched = [(each.group, each.plural) for each in gate.definition.resources]
    if gate.definition.hold and gate.definition.hold.keep_replica_sets:
        patched.append(("apps", "replicasets"))
    for verb, (group, plural) in product(("get", "list", "patch"), patched):
        yield Permission(verb, group, plural)


def _for_related(gate: Gate) -> Iterator[Permission]:
    for related in gate.definition.related.values():
        verb = "get" if related.name else "list"
        for each in gate.collections(related):
            yield Permission(verb, each.group, each.plural)
        if related.gate:
            yield from _for_related(gate.peers[related.gate])
