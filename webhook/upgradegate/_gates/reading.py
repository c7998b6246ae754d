"""From a `Gate` document to a gate whose expressions have all compiled."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter

from upgradegate._gates.definition import GateDefinition
from upgradegate._gates.expressions import RESERVED_NAMES, GateSlot, slots
from upgradegate._gates.gate import Gate
from upgradegate._kube.cel import CompileError, HostFunction, Program
from upgradegate._kube.files import Document
from upgradegate._kube.files.records import read_record
from upgradegate._kube.objects import DataPath


def read_gate(document: Document, functions: Mapping[str, HostFunction]) -> Gate:
    """Raises InputError at the first thing that is wrong."""
    definition = read_record(GateDefinition, document)
    places = _declared_names(definition, document)
    programs = {slot.place: _compile(slot, functions, document) for slot in slots(definition)}
    uses: dict[str, set[str]] = defaultdict(set)
    for place, program in programs.items():
        if place[0] in ("related", "variables"):
            uses[places[place[:2]]] |= program.names_used
    if cycle := find_cycle(uses):
        place = next(place for place, name in places.items() if name == cycle[0])
        raise document.error(place, f"{cycle[0]} depends on itself: {' -> '.join(cycle)}")
    variables = {
        variable.name: ("variables", index, "expression")
        for index, variable in enumerate(definition.variables)
    }
    return Gate(definition, document, programs, variables)


def find_cycle(uses: Mapping[str, Iterable[str]]) -> list[str]:
    """Names that each use the next, the last being the first again. Empty if there are none."""
    try:
        TopologicalSorter({name: sorted(used) for name, used in uses.items()}).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def _declared_names(definition: GateDefinition, document: Document) -> dict[DataPath, str]:
    places: dict[DataPath, str] = {("related", name): name for name in definition.related}
    places |= {("variables", i): each.name for i, each in enumerate(definition.variables)}
    taken = set(RESERVED_NAMES)
    for place, name in places.items():
        if name in taken:
            raise document.error(place, f"the name {name!r} is already taken")
        taken.add(name)
    for key, entry in (("overrideFrom", definition.override_from), ("owner", definition.owner)):
        if entry not in (None, *definition.related):
            raise document.error([key], f"{key} must name an entry of related")
    return places


def _compile(slot: GateSlot, functions: Mapping[str, HostFunction], document: Document) -> Program:
    key = slot.place[-1]
    try:
        program = Program(slot.source or "", variables=slot.names, functions=functions)
    except CompileError as error:
        raise document.error(slot.place, f"{key} does not compile: {error}") from error
    if slot.runs_in_apiserver and (called := sorted(program.names_used & functions.keys())):
        cause = f"the apiserver runs {key} too, and does not have {called[0]}"
        raise document.error(slot.place, cause)
    return program
