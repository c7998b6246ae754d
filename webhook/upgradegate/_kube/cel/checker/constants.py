"""Faults in the constant parts of an expression, which the server works out ahead of any data."""

from typing import Any

from upgradegate._kube.cel.checker.inference import Checked
from upgradegate._kube.cel.compiler import Compiler
from upgradegate._kube.cel.cost import COST_LIMIT
from upgradegate._kube.cel.errors import EvaluationError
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

_CONVERSIONS = frozenset(
    {"bool", "bytes", "double", "duration", "dyn", "int", "string", "timestamp", "type", "uint"}
)
_GO_POINTERS = {"list": "*types.baseList", "map": "*types.baseMap", "type": "*types.Type"}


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


def evaluation_fault(constant: Node) -> str | None:
    value = _evaluate(constant)
    return str(value) if isinstance(value, EvaluationError) else None


def _call_fault(call: Call, checked: Checked) -> str | None:
    resolved = checked.calls[call]
    match resolved.name, resolved.operands:
        case name, [operand] if name in _CONVERSIONS and _is_constant(operand, checked):
            return evaluation_fault(call)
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
    is_conversion = isinstance(node, Call) and node.function in _CONVERSIONS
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
