"""Checking a literal `format` string against a literal list of arguments."""

import re
from collections.abc import Mapping

from upgradegate._kube.cel.checker.types import Type
from upgradegate._kube.cel.errors import Issue
from upgradegate._kube.cel.features import CelFeature, CelFeatures
from upgradegate._kube.cel.nodes import Call, ListLiteral, Literal, MapLiteral, Node, children

_CLAUSE = re.compile(r"%(?:%|(?:\.(?P<precision>[0-9]*))?(?P<verb>.?))", re.DOTALL)
_HEX = ("int uint string bytes", "only integers, byte buffers, and strings can be formatted as hex")
# By verb: the types that it takes, and what the server says of any other.
_VERBS = {
    "s": (
        "string bool bytes int uint double map list type duration timestamp null",
        "string clause can only be used on strings, bools, bytes, ints, doubles, maps, lists, "
        "types, durations, and timestamps",
    ),
    "d": ("int uint", "decimal clause can only be used on integers"),
    "f": ("double string", "fixed-point clause can only be used on doubles"),
    "e": ("double string", "scientific clause can only be used on doubles"),
    "b": ("int uint bool", "only integers and bools can be formatted as binary"),
    "o": ("int uint", "octal clause can only be used on integers"),
    "x": _HEX,
    "X": _HEX,
}
_RUNTIME_NAMES = {
    "duration": "google.protobuf.Duration",
    "null": "null_type",
    "timestamp": "google.protobuf.Timestamp",
}


def format_issue(call: Call, types: Mapping[Node, Type], features: CelFeatures) -> Issue | None:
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
    clauses = [clause for clause in _CLAUSE.finditer(template) if clause[0] != "%%"]
    for index, clause in enumerate(clauses):
        if index >= len(values):
            is_cut_short = clause[0] == "%"
            fault = "unexpected end of string" if is_cut_short else f"index {index} out of range"
            return Issue(call.offset, fault)
        if syntax := _syntax_fault(clause):
            return Issue(call.offset, syntax)
        if misfit := _misfit(clause["verb"], values[index], types):
            given = _RUNTIME_NAMES.get(types[misfit].name, types[misfit].name)
            complaint = _VERBS[clause["verb"]][1]
            return Issue(misfit.offset, f"error during formatting: {complaint}, was given {given}")
    if len(values) > len(clauses):
        counts = f"expected {len(clauses)}, got {len(values)}"
        return Issue(call.offset, f"too many arguments supplied to string.format ({counts})")
    return None


def _syntax_fault(clause: re.Match[str]) -> str | None:
    if clause[0] == "%":
        return "unexpected end of string"
    if not clause["verb"]:
        fault = "error while parsing precision: could not find end of precision specifier"
    elif clause["precision"] == "":
        fault = (
            "error while parsing precision: error while converting precision to integer: "
            'strconv.Atoi: parsing "": invalid syntax'
        )
    elif clause["verb"] not in _VERBS:
        fault = f'unrecognized formatting clause "{clause["verb"]}"'
    else:
        return None
    return f"could not parse formatting clause: {fault}"


def _misfit(verb: str, value: Node, types: Mapping[Node, Type]) -> Node | None:
    """The value, or the first part of a literal one, that the verb cannot print."""
    if types[value].name not in ("dyn", *_VERBS[verb][0].split()):
        return value
    parts = children(value) if isinstance(value, ListLiteral | MapLiteral) else []
    return next(filter(None, (_misfit(verb, part, types) for part in parts)), None)
