"""From a `Gate` document to a gate whose expressions have all compiled."""

from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter

from upgradegate._gates.definition import Expression, GateDefinition, expressions_in
from upgradegate._gates.gate import Gate
from upgradegate._kube.cel import CompileError, HostFunction, Program
from upgradegate._kube.files import Document
from upgradegate._kube.files.records import read_record
from upgradegate._kube.objects import DataPath

_RESERVED_NAMES = ("self", "status", "conditions", "generation", "current", "requested")
# A gate's own name hides any of these, so a later release can add one and break no gate.
_GIVEN_NAMES = ("written", "now", "specChangedAt", "held", "record", "restartMarkers")


def read_gate(document: Document, functions: Mapping[str, HostFunction]) -> Gate:
    """Read and compile a gate. Raises InputError at the first thing that is wrong."""
    definition = read_record(GateDefinition, document)
    places = _declared_names(definition, document)
    for place, expression in expressions_in(definition):
        expression.place = place
        expression.program = _compile(expression, definition, functions, document)
    gate = Gate(definition, document)
    uses = {
        name: {used for _, each in expressions_in(part) for used in each.program.names_used}
        for name, part in {**gate.variables, **definition.related}.items()
    }
    if cycle := find_cycle(uses):
        cause = f"{cycle[0]} depends on itself: {' -> '.join(cycle)}"
        raise document.error(places[cycle[0]], cause)
    return gate


def runs_in_apiserver(expression: Expression) -> bool:
    """Whether the chart also puts it in `matchConditions`."""
    return expression.place[0] in ("target", "preflight")


def find_cycle(uses: Mapping[str, Iterable[str]]) -> list[str]:
    """Find names that each use the next, the last being the first again."""
    try:
        TopologicalSorter({name: sorted(used) for name, used in uses.items()}).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def _declared_names(definition: GateDefinition, document: Document) -> dict[str, DataPath]:
    declared: list[tuple[str, DataPath]] = [
        (name, ("related", name)) for name in definition.related
    ]
    declared += [(each.name, ("variables", i)) for i, each in enumerate(definition.variables)]
    places: dict[str, DataPath] = {}
    for name, place in declared:
        if name in (*_RESERVED_NAMES, "installed", *places):
            raise document.error(place, f"the name {name!r} is already taken")
        places[name] = place
    for key, entry in (("overrideFrom", definition.override_from), ("owner", definition.owner)):
        if entry not in (None, *definition.related):
            raise document.error([key], f"{key} must name an entry of related")
    return places


def _visible_names(expression: Expression, gate: GateDefinition) -> list[str]:
    given = [*_RESERVED_NAMES, *_GIVEN_NAMES, *gate.related]
    variables = [each.name for each in gate.variables]
    match expression.place:
        case ("target" | "targetName" | "preflight", *_):
            return ["self"]
        case ("variables", int(index), _):
            return given + variables[:index]
        case ("related" | "installed", *_):
            return given + variables
        case ("waysOut" | "notes", *_):
            return [*given, *variables, "installed", "state"]
        case ("warnings", *_):
            return [*given, *variables, "installed", "state", "change"]
    return [*given, *variables, "installed"]


def _compile(
    expression: Expression,
    gate: GateDefinition,
    functions: Mapping[str, HostFunction],
    document: Document,
) -> Program:
    key, names = expression.place[-1], _visible_names(expression, gate)
    try:
        program = Program(expression, variables=names, functions=functions)
    except CompileError as error:
        raise document.error(expression.place, f"{key} does not compile: {error}") from error
    if runs_in_apiserver(expression) and (called := sorted(program.names_used & functions.keys())):
        cause = f"the apiserver runs {key} too, and does not have {called[0]}"
        raise document.error(expression.place, cause)
    return program
