"""The RBAC that a gate's lookups need.

The chart derives it too, as Helm cannot run Python, and `doctor` must not take on trust the role
that it checks. tests/chart/test_rbac.py holds the two equal.
"""

from collections.abc import Iterator
from typing import NamedTuple

from upgradegate._gates.definition import Operation
from upgradegate._gates.freezes import FREEZES
from upgradegate._gates.gate import Action, Gate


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
    for verb, name in _awaited(gate):
        for each in gate.peers[name].definition.resources:
            yield Permission(verb, each.group, each.plural)
        yield from _for_related(gate.peers[name])


def _awaited(gate: Gate) -> Iterator[tuple[str, str]]:
    """Yield the verb and the gate's name for each read of objects that a write may wait for."""
    for group in (each for each in gate.groups.values() if gate.name in each.gates):
        if group.max_concurrent:
            yield from ((verb, name) for verb in ("get", "list") for name in group.gates)
        for _, earlier in group.predecessors(gate.groups):
            yield from (("list", name) for name in earlier.gates)
    if gate.definition.lock:
        enabled = (peer for peer in gate.peers.values() if peer.action is not Action.DISABLED)
        yield from (("get", peer.name) for peer in enabled if peer.definition.lock)


def _for_related(gate: Gate) -> Iterator[Permission]:
    for related in gate.definition.related.values():
        verb = "get" if related.name else "list"
        for each in gate.collections(related):
            yield Permission(verb, each.group, each.plural)
        if related.gate:
            yield from _for_related(gate.peers[related.gate])
