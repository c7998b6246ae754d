"""The expressions of a gate: where each stands, what it can see, and what it must give."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from upgradegate._gates.definition import GateDefinition, HigherPatch
from upgradegate._kube.objects import DataPath

RESERVED_NAMES = ("self", "status", "conditions", "generation", "current", "requested", "installed")
# These are not reserved, because gate files that define them must go on loading.
_SHADOWABLE_NAMES = ("written", "now", "specChangedAt", "record", "restartMarkers")


class Gives(Enum):
    ANYTHING = auto()
    BOOL = auto()
    TEXT = auto()
    LABELS = auto()


class GateSlot(NamedTuple):
    place: DataPath
    source: str | None
    names: tuple[str, ...]
    gives: Gives
    runs_in_apiserver: bool = False


def slots(definition: GateDefinition) -> Iterator[GateSlot]:
    """Only those that hold an expression."""
    return (slot for slot in _all_slots(definition) if slot.source is not None)


def _all_slots(gate: GateDefinition) -> Iterator[GateSlot]:
    yield GateSlot(("target",), gate.target, ("self",), Gives.ANYTHING, runs_in_apiserver=True)
    yield GateSlot(("targetName",), gate.target_name, ("self",), Gives.TEXT)
    if gate.preflight:
        when = gate.preflight.when
        yield GateSlot(("preflight", "when"), when, ("self",), Gives.BOOL, runs_in_apiserver=True)
    names = (*(name for name in RESERVED_NAMES if name != "installed"), *_SHADOWABLE_NAMES)
    names = (*names, *gate.related)
    for index, variable in enumerate(gate.variables):
        yield GateSlot(
            ("variables", index, "expression"), variable.expression, names, Gives.ANYTHING
        )
        names = (*names, variable.name)
    for name, related in gate.related.items():
        yield GateSlot(("related", name, "namespace"), related.namespace, names, Gives.TEXT)
        yield GateSlot(("related", name, "name"), related.name, names, Gives.TEXT)
        yield GateSlot(("related", name, "labels"), related.labels, names, Gives.LABELS)
    yield GateSlot(("installed",), gate.installed, names, Gives.TEXT)
    names = (*names, "installed")
    for index, rule in enumerate(gate.states):
        yield GateSlot(("states", index, "when"), rule.when, names, Gives.BOOL)
        yield GateSlot(("states", index, "subject"), rule.subject, names, Gives.TEXT)
        yield GateSlot(("states", index, "since"), rule.since, names, Gives.TEXT)
        yield GateSlot(("states", index, "waitingFor"), rule.waiting_for, names, Gives.TEXT)
    yield GateSlot(("restoredOverride",), gate.restored_override, names, Gives.TEXT)
    yield GateSlot(("continues",), gate.continues, names, Gives.BOOL)
    yield GateSlot(("returns",), gate.returns, names, Gives.BOOL)
    if isinstance(gate.fixes_forward, HigherPatch):
        yield GateSlot(("fixesForward", "from"), gate.fixes_forward.from_, names, Gives.TEXT)
        yield GateSlot(("fixesForward", "to"), gate.fixes_forward.to, names, Gives.TEXT)
    else:
        yield GateSlot(("fixesForward",), gate.fixes_forward, names, Gives.BOOL)
    if gate.lock:
        yield GateSlot(("lock", "name"), gate.lock.name, names, Gives.TEXT)
    yield from _wording_slots(gate, (*names, "state"))


def _wording_slots(gate: GateDefinition, names: tuple[str, ...]) -> Iterator[GateSlot]:
    for key, way in (
        ("wait", gate.ways_out.wait),
        ("return", gate.ways_out.return_),
        ("fixForward", gate.ways_out.fix_forward),
        ("override", gate.ways_out.override),
    ):
        yield GateSlot(("waysOut", key, "when"), way.when, names, Gives.BOOL)
        yield GateSlot(("waysOut", key, "advice"), way.advice, names, Gives.TEXT)
    for key, remarks, visible in (
        ("notes", gate.notes, names),
        ("warnings", gate.warnings, (*names, "change")),
    ):
        for index, remark in enumerate(remarks):
            yield GateSlot((key, index, "when"), remark.when, visible, Gives.BOOL)
            yield GateSlot((key, index, "text"), remark.text, visible, Gives.TEXT)
