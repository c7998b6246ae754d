"""What the server refuses in a well-typed expression, going by its constant parts alone."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from upgradegate._kube.cel.checker.inference import Checked, mismatch
from upgradegate._kube.cel.checker.types import Type, is_optional
from upgradegate._kube.cel.compiler import CONVERSIONS, Compiler
from upgradegate._kube.cel.cost import COST_LIMIT
from upgradegate._kube.cel.errors import EvaluationError, Issue
from upgradegate._kube.cel.features import CelFeature, CelFeatures
from upgradegate._kube.cel.format_clauses import CLAUSE, VERBS, misfit_fault, syntax_fault
from upgradegate._kube.cel.nodes import (
    Call,
    Ident,
    ListLiteral,
    Literal,
    MapLiteral,
    Node,
    children,
)
from upgradegate._kube.cel.patterns import PatternError, compile_pattern
from upgradegate._kube.cel.values import go_type_name, type_name

_RUNTIME_NAMES = {
    "duration": "google.protobuf.Duration",
    "null": "null_type",
    "timestamp": "google.protobuf.Timestamp",
}
_GO_POINTERS = {"list": "*types.baseList", "map": "*types.baseMap", "type": "*types.Type"}


def literal_issues(checked: Checked, features: CelFeatures) -> Iterator[Issue]:
    may_be_mixed: set[Node] = set()
    for call, resolved in checked.calls.items():
        if resolved.name == "format":
            may_be_mixed.update(_descendants(call))
            if issue := _format_issue(call, checked.types, features):
                yield issue
        elif _has_invalid_argument(call):
            yield Issue(call.args[0].offset, f"invalid {call.function} argument")
    for node in checked.types:
        if isinstance(node, ListLiteral) and node not in may_be_mixed:
            yield from list(_misfits(node.elements, checked))[:1]
        elif isinstance(node, MapLiteral) and node not in may_be_mixed:
            yield from _misfits(((entry.key, False) for entry in node.entries), checked)
            yield from _misfits(((entry.value, entry.optional) for entry in node.entries), checked)


def _has_invalid_argument(call: Call) -> bool:
    match call.function, call.args:
        case "matches", [Literal(value=str(pattern)), *_]:
            return bool(pattern_fault(pattern))
        case "duration" | "timestamp", [Literal()]:
            return bool(_evaluation_fault(call))
    return False


def _misfits(parts: Iterable[tuple[Node, bool]], checked: Checked) -> Iterator[Issue]:
    """The parts of a list or map that lack the type of the first."""
    first = None
    for part, is_marked in parts:
        found = checked.types[part]
        if is_marked and is_optional(found):
            found = found.params[0]
        first = first or found
        if found != first:
            yield mismatch(part, first, found)


def _descendants(node: Node) -> Iterator[Node]:
    for child in children(node):
        yield child
        yield from _descendants(child)


def preparation_fault(checked: Checked) -> str | None:
    """Why the server could not turn a checked expression into a program."""
    for node, found in checked.types.items():
        if isinstance(node, Call) and (fault := _call_fault(node, checked)):
            return fault
        # A variable that holds a type is taken for the name of one.
        if isinstance(node, Ident) and found.name == "type" and node not in checked.type_names:
            return f"reference to undefined type: {node.name}"
    return None


def pattern_fault(pattern: str) -> str | None:
    try:
        compile_pattern(pattern)
    except PatternError as error:
        return str(error)
    return None


def _evaluation_fault(constant: Node) -> str | None:
    value = _evaluate(constant)
    return str(value) if isinstance(value, EvaluationError) else None


def _call_fault(call: Call, checked: Checked) -> str | None:
    resolved = checked.calls[call]
    match resolved.name, resolved.operands:
        case name, [operand] if name in CONVERSIONS and _is_constant(operand, checked):
            return _evaluation_fault(call)
        case "matches" | "find" | "findAll", [_, operand, *_] if _is_constant(operand, checked):
            pattern = _evaluate(operand)
            return pattern_fault(pattern) if isinstance(pattern, str) else None
        case "_[_]" | "_[?_]", [_, operand] if _is_constant(operand, checked):
            key = _evaluate(operand)
            if not isinstance(key, str | int | float):
                name = _GO_POINTERS.get(type_name(key)) or go_type_name(key)
                return f"invalid qualifier type: {name}"
    return None


def _is_constant(node: Node, checked: Checked) -> bool:
    is_conversion = isinstance(node, Call) and node.function in CONVERSIONS
    if is_conversion or isinstance(node, Literal | ListLiteral | MapLiteral):
        return all(_is_constant(part, checked) for part in children(node))
    return node in checked.type_names


def _evaluate(constant: Node) -> Any:
    if isinstance(constant, Literal):
        return constant.value
    step, _ = Compiler(()).branch(constant)
    try:
        return step([COST_LIMIT])
    except EvaluationError as error:
        return error


def _format_issue(call: Call, types: Mapping[Node, Type], features: CelFeatures) -> Issue | None:
    if CelFeature.FORMAT_STRINGS_CHECKED not in features:
        return None
    if (
        not isinstance(call.target, Literal)
        and CelFeature.CHECK_SKIPS_COMPUTED_FORMATS not in features
    ):
        return Issue(call.offset, "this release crashes on a format string that is not a literal")
    match call.target, call.args:
        case Literal(value=str(template)), [ListLiteral() as arguments]:
            values = [element.value for element in arguments.elements]
        case _:
            return None
    clauses = [clause for clause in CLAUSE.finditer(template) if clause[0] != "%%"]
    for index, clause in enumerate(clauses):
        if index >= len(values):
            is_cut_short = clause[0] == "%"
            fault = "unexpected end of string" if is_cut_short else f"index {index} out of range"
            return Issue(call.offset, fault)
        if syntax := syntax_fault(clause):
            return Issue(call.offset, syntax)
        if misfit := _unprintable(clause["verb"], values[index], types):
            given = _RUNTIME_NAMES.get(types[misfit].name, types[misfit].name)
            return Issue(misfit.offset, misfit_fault(clause["verb"], given))
    if len(values) > len(clauses):
        counts = f"expected {len(clauses)}, got {len(values)}"
        return Issue(call.offset, f"too many arguments supplied to string.format ({counts})")
    return None


def _unprintable(verb: str, value: Node, types: Mapping[Node, Type]) -> Node | None:
    """The value, or the first part of a literal one, that the verb cannot print."""
    if types[value].name not in ("dyn", *VERBS[verb][0].split()):
        return value
    parts = children(value) if isinstance(value, ListLiteral | MapLiteral) else []
    return next(filter(None, (_unprintable(verb, part, types) for part in parts)), None)
