"""The strings extension's `format`, in the version that Kubernetes pins."""

import math
import re
from typing import Any

from upgradegate._kube.cel.cost import require_room, scan_first
from upgradegate._kube.cel.errors import EvaluationError
from upgradegate._kube.cel.format_clauses import CLAUSE, misfit_fault, syntax_fault
from upgradegate._kube.cel.library.conversions import decode, duration_text, timestamp_text
from upgradegate._kube.cel.library.registry import Library
from upgradegate._kube.cel.nodes import UInt
from upgradegate._kube.cel.values import (
    Duration,
    Timestamp,
    TypeValue,
    entries,
    require_walkable,
    type_name,
)
from upgradegate._kube.go.text import plain, quote

LIBRARY = Library()

_SUPERSCRIPTS = str.maketrans(
    "-0123456789", "\u207b\u2070\u00b9\u00b2\u00b3\u2074\u2075\u2076\u2077\u2078\u2079"
)
_NOT_FINITE = {"NaN": "NaN", "Infinity": "\u221e", "-Infinity": "-\u221e"}


@LIBRARY.method("format", str, list, cost=scan_first)
def _format(template: str, arguments: list[Any]) -> str:
    used = 0

    def fill(clause: re.Match[str]) -> str:
        nonlocal used
        if clause[0] == "%%":
            return "%"
        if used == len(arguments):
            raise EvaluationError(f"index {used} out of range")
        used += 1
        return _written(arguments[used - 1], clause)

    return CLAUSE.sub(fill, template)


def _written(value: Any, clause: re.Match[str]) -> str:
    precision, verb = int((clause["precision"] or "6")[:19]), clause["verb"]
    if verb:
        require_room(precision)
    if fault := syntax_fault(clause):
        raise EvaluationError(fault)
    require_walkable(value)
    if verb == "s":
        return _text(value)
    return _double(value, verb, precision) if verb in "fe" else _digits(value, verb)


def _digits(value: Any, verb: str) -> str:
    kind = type(value)
    if kind in (int, UInt) or (kind is bool and verb == "b"):
        return format(int(value), verb)
    if kind in (str, bytes) and verb in "xX":
        digits: str = (value.encode() if kind is str else value).hex()
        return digits.upper() if verb == "X" else digits
    raise EvaluationError(misfit_fault(verb, type_name(value)))


def _double(value: Any, verb: str, precision: int) -> str:
    """Format a double as the server's American English number printer does."""
    if type(value) is float and not math.isfinite(value):
        value = "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    if type(value) is str and value in _NOT_FINITE:
        return _NOT_FINITE[value].rjust(precision if verb == "e" else 0)
    if type(value) is not float:
        raise EvaluationError(misfit_fault(verb, type_name(value)))
    value += 0.0  # drops the sign of a negative zero
    if verb == "f":
        return f"{value:,.{precision}f}"
    # The server takes the precision of `%e` for a width.
    mantissa, exponent = f"{value:e}".split("e")
    power = exponent.lstrip("+").translate(_SUPERSCRIPTS)
    return f"{mantissa}\u00d710{power}".rjust(precision)


def _text(value: Any) -> str:
    match value:
        case None:
            return "null"
        case list():
            return f"[{', '.join(map(_member, value))}]"
        case dict():
            pairs = sorted((_member(key), _member(item)) for key, item in entries(value))
            return "{" + ", ".join(f"{key}:{item}" for key, item in pairs) + "}"
        case bytes():
            return decode(value)
        case Timestamp():
            return timestamp_text(value)
        case Duration():
            return duration_text(value)
        case TypeValue():
            return value.name
        case str() | int() | float():
            return plain(value)
    raise EvaluationError(misfit_fault("s", type_name(value)))


def _member(value: Any) -> str:
    """A value inside a list or a map, where it is written as CEL source."""
    match value:
        case str():
            return quote(value)
        case bytes():
            return f"b{quote(decode(value))}"
        case float():
            return f"{value:.6f}" if math.isfinite(value) else quote(plain(value))
        case Timestamp():
            return f'timestamp("{_text(value)}")'
        case Duration():
            return f'duration("{_text(value)}")'
    return _text(value)
