"""The keywords that judge one value, where Kubernetes differs from JSON Schema."""

import math
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from upgradegate._kube.cel import compile_pattern
from upgradegate._kube.go import text as go_text
from upgradegate._kube.objects import JsonObject, same
from upgradegate._kube.releases import Feature, KubeVersion
from upgradegate._schema.tree import Schema
from upgradegate._schema.write.openapi.formats import Formats, NumberRange, Test

Number = int | float

NOT_POSITIVE = "must be positive"

TYPE_NAMES: dict[type, str] = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
}
_GO_NUMBER_TYPES = {"integer": "int64", "number": "float64"}
_FITS_EVERY_TYPE = range(-(2**31), 2**31)
# What Go makes of a float past int64. Each keyword takes the processor that refuses more.
_OVERFLOW_ON_AMD64 = -(2**63)
_OVERFLOW_ON_ARM64 = 2**63 - 1


class Complaint(NamedTuple):
    """One failure of a keyword.

    The server may show something other than the value, and blame another keyword.
    """

    message: str
    shown: object = None
    keyword: str = ""


Complaints = list[Complaint]


class Keyword(NamedTuple):
    """How one keyword is checked.

    `check` takes the keyword's setting, all of `settings`, and a value of one of `types`.
    """

    check: Callable[[Any, JsonObject, Any], Complaints]
    types: Collection[type]


def settings(node: Schema, formats: Formats) -> JsonObject:
    """The node's `KEYWORDS` as a release reads them. The last three entries only ride along."""
    types = ("integer", "string") if node.int_or_string else (node.type,) if node.type else ()
    kept_format = formats.kept(node)
    read = {
        **node.raw,
        "type": types if types or kept_format else None,
        "format": formats.test(kept_format) if kept_format else None,
        "range": formats.number_range(node),
        "pattern": node.raw.get("pattern") or None,
        "enum": node.raw.get("enum") or None,
        "required": None if formats.in_patch and not node.is_nested else node.raw.get("required"),
    }
    present = {name: read[name] for name in KEYWORDS if read.get(name) is not None}
    return {**present, "node": node, "kept_format": kept_format, "version": formats.version}


def type_name(value: Any) -> str:
    return TYPE_NAMES[type(value)]


def _type(types: tuple[str, ...], schema: JsonObject, value: Any) -> Complaints:
    actual = TYPE_NAMES[type(value)]
    if actual in types:
        return []
    wanted = ",".join(types)
    if value is None:
        return [] if schema["node"].nullable or not types else _wrong_type(wanted, actual)
    if actual == "integer" and "number" in types:
        return []
    if actual == "number" and "integer" in types and _is_nearly_whole(value, schema["version"]):
        return []
    if (name := schema["kept_format"]) and name != _GO_NUMBER_TYPES.get(actual):
        # With a format, the server names it in place of the type, and lets lists pass as text.
        if actual not in ("string", "array"):
            return _wrong_type(name, _GO_NUMBER_TYPES.get(actual, ""))
        if not _GO_NUMBER_TYPES.keys() & types:
            return []
    return _wrong_type(wanted, actual)


def _wrong_type(wanted: str, actual: str) -> Complaints:
    return [Complaint(f"must be of type {wanted}: {go_text.quote(actual)}", shown=actual)]


def _is_nearly_whole(number: float, version: KubeVersion) -> bool:
    """Whether a float passes for an integer.

    The server allows for rounding, at first only just above a positive whole number.
    """
    if not abs(number) < 2**53:
        return False
    if version.has(Feature.NEAREST_WHOLE_NUMBER):
        return number % 1 == 0 or abs(number - round(number)) < 1e-9 * abs(round(number))
    whole = math.trunc(number)
    return number == whole or (whole > 0 and (number - whole) / (number + whole) < 1e-9)


def _format(test: Test, schema: JsonObject, value: Any) -> Complaints:
    return [] if test(value) else _wrong_type(schema["kept_format"], value)


def _range(room: NumberRange, schema: JsonObject, value: Any) -> Complaints:
    return _out_of_range("Checked", value, schema)


def _out_of_range(role: str, number: Number, schema: JsonObject) -> Complaints:
    if "range" not in schema or schema["range"].holds(number):
        return []
    return [Complaint(f"{role} value must be of type {schema['range']}", keyword="range")]


def _pattern(pattern: str, schema: JsonObject, value: Any) -> Complaints:
    if compile_pattern(pattern).matches(value):
        return []
    return [Complaint(f"should match '{pattern}'")]


def _enum(choices: list[Any], schema: JsonObject, value: Any) -> Complaints:
    if type(value) is str and value in choices:
        return []
    if value is not None and any(same(_converted(value, choice), choice) for choice in choices):
        return []
    return [Complaint("")]


def _converted(value: Any, like: Any) -> Any:
    """Return the value in the type of an enum's choice.

    Go converts a value to each choice's type: a fraction is cut, and a number is a rune.
    """
    if type(value) is float and type(like) is int:
        return int(value)
    if type(value) is int and type(like) is str:
        return chr(value) if 0 <= value <= 0x10FFFF else "\ufffd"
    return value


def _required(names: list[str], schema: JsonObject, value: Any) -> Complaints:
    missing = []
    for name in names:  # A comprehension costs a call, and this runs for most objects.
        if name not in value:
            missing.append(Complaint(name))
    return missing


def _like(value: Number, bound: Number, overflow: int = _OVERFLOW_ON_AMD64) -> Number:
    """Return a bound in the type of the value.

    The server keeps a bound as a float, and against an integer cuts it down to an integer too.
    """
    bound = float(bound)
    if type(value) is not int:
        return bound
    return max(int(bound), -(2**63)) if bound < 2**63 else overflow


def _limit(name: str, relation: str, sign: int, overflow: int) -> Any:
    role, exclusive_keyword = f"{name} boundary", f"exclusive{name}"

    def check(bound: Number, schema: JsonObject, value: Any) -> Complaints:
        if (
            type(value) is type(bound) is int
            and bound in _FITS_EVERY_TYPE
            and sign * value < sign * bound
        ):
            return []
        found = _out_of_range(role, float(bound), schema)
        value = float(value) if found else value
        bound = _like(value, bound, overflow)
        exclusive = schema["node"].raw.get(exclusive_keyword)
        if sign * value > sign * bound or (exclusive and value == bound):
            wanted = f"{relation} than{'' if exclusive else ' or equal to'}"
            found.append(Complaint(f"should be {wanted} {go_text.plain(bound)}", shown=value))
        return found

    return check


def _multiple_of(factor: Number, schema: JsonObject, value: Any) -> Complaints:
    found = _out_of_range("MultipleOf", float(factor), schema)
    value = float(value) if found else value
    factor = _like(value, factor)
    if factor <= 0:
        found.append(Complaint(NOT_POSITIVE, shown=factor))
    elif not _is_multiple(value, factor, schema["version"]):
        found.append(Complaint(f"should be a multiple of {go_text.plain(factor)}", shown=value))
    return found


def _is_multiple(value: Number, factor: Number, version: KubeVersion) -> bool:
    if type(value) is int:
        return value % factor == 0
    return _is_nearly_whole(1 / factor * value if factor < 1 else value / factor, version)


KEYWORDS = {
    "type": Keyword(_type, TYPE_NAMES),
    "format": Keyword(_format, [str]),
    "range": Keyword(_range, [int, float]),
    "pattern": Keyword(_pattern, [str]),
    "enum": Keyword(_enum, TYPE_NAMES),
    "required": Keyword(_required, [dict]),
    "multipleOf": Keyword(_multiple_of, [int, float]),
    "minimum": Keyword(_limit("Minimum", "greater", -1, _OVERFLOW_ON_ARM64), [int, float]),
    "maximum": Keyword(_limit("Maximum", "less", 1, _OVERFLOW_ON_AMD64), [int, float]),
}
