"""Keywords and library calls as plainer CEL, so that one kind of proof serves for all."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial, reduce
from typing import Any

from upgradegate._kube.cel import CompileError, Program, nodes
from upgradegate._kube.objects import JsonObject
from upgradegate._schema.declarations import Declaration
from upgradegate._schema.tree import JUNCTORS, Schema

KEYWORD = "@keyword"
"""A function that cannot fail, and stands for a keyword that has no equal in CEL."""
_SELF = nodes.Ident(0, "self")
_EITHER_TYPE = [{"type": "integer"}, {"type": "string"}]
_INT_OR_STRING_SPELT = (_EITHER_TYPE, [{"anyOf": _EITHER_TYPE}])
_KEYWORDS = (
    *("enum", "required", "properties", "items", "pattern", "format", "multipleOf"),
    *("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"),
    *("minProperties", "maxProperties", "additionalProperties", *JUNCTORS),
)


def junctors_of(node: Schema) -> list[str]:
    """Return the junctors that test more than the node's type. An empty `not` does."""
    idle: list[object] = [None, [], *(_INT_OR_STRING_SPELT if node.int_or_string else ())]
    return [junctor for junctor in JUNCTORS if node.raw.get(junctor) not in idle]


def keyword_rule(
    keyword: str, raw: JsonObject, node: Schema, value: nodes.Node = _SELF
) -> nodes.Node:
    """Return a keyword of `raw` as a rule on `value`, whose structure `node` gives."""
    limit = raw[keyword]
    literal: Callable[[Any], nodes.Node] = partial(nodes.Literal, 0)
    declared = Declaration(node).type
    kind = declared.name if declared else ""
    fields = node.properties
    match keyword, kind:
        case "allOf" | "anyOf", _:
            operator = "_&&_" if keyword == "allOf" else "_||_"
            return _joined(operator, [_branch_rule(branch, node, value) for branch in limit])
        case "oneOf", _:
            tests = [_branch_rule(branch, node, value) for branch in limit]
            counts = [_call("_?_:_", test, literal(1), literal(0)) for test in tests]
            return _call("_==_", reduce(partial(_call, "_+_"), counts, literal(0)), literal(1))
        case "not", _:
            return _call("!_", _branch_rule(limit, node, value))
        case "required", _ if not any(fields[name].nullable for name in limit if name in fields):
            return _joined("_&&_", [nodes.Select(0, value, name, True) for name in limit])
        case "properties", _ if all(name in fields and not fields[name].nullable for name in limit):
            absent = (_call("!_", nodes.Select(0, value, name, True)) for name in limit)
            fit = (
                _branch_rule(limit[name], fields[name], nodes.Select(0, value, name))
                for name in limit
            )
            return _joined("_&&_", list(map(partial(_call, "_||_"), absent, fit)))
        case "enum", "string" | "int" | "bool" if limit:
            return _joined("_||_", [_call("_==_", value, literal(choice)) for choice in limit])
        case "pattern", "string":
            return _call("matches", value, literal(limit))
        case ("minLength" | "maxLength", "string") | ("minItems" | "maxItems", "list"):
            relation = "_>=_" if keyword.startswith("min") else "_<=_"
            return _call(relation, _call("size", value), literal(limit))
        case "minimum" | "maximum", "int" | "double":
            relation = ">" if keyword == "minimum" else "<"
            relation += "" if raw.get(f"exclusive{keyword.title()}") else "="
            return _call(f"_{relation}_", value, literal(int(limit) if kind == "int" else limit))
    strictness = raw.get("exclusiveMinimum"), raw.get("exclusiveMaximum")
    return _call(KEYWORD, value, literal(repr((keyword, limit, strictness))))


def _branch_rule(raw: JsonObject, node: Schema, value: nodes.Node) -> nodes.Node:
    """A junctor's branch as a rule."""
    keywords = (keyword for keyword in _KEYWORDS if raw.get(keyword) is not None)
    return _joined("_&&_", [keyword_rule(keyword, raw, node, value) for keyword in keywords])


def _call(function: str, *operands: nodes.Node) -> nodes.Call:
    return nodes.Call(0, function, operands)


def _joined(operator: str, parts: Sequence[nodes.Node]) -> nodes.Node:
    neutral: nodes.Node = nodes.Literal(0, operator == "_&&_")
    return reduce(partial(_call, operator), parts, neutral)


_LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_NAME_FORMATS: dict[str, tuple[str, int]] = {
    "dns1123Label": (f"^{_LABEL}$", 63),
    "dns1123Subdomain": (rf"^{_LABEL}(\.{_LABEL})*$", 253),
    "dns1035Label": ("^[a-z]([-a-z0-9]*[a-z0-9])?$", 63),
}


def as_pattern(node: nodes.Call) -> nodes.Call | None:
    """Rewrite `format.dns1123Label().validate(text).hasValue()` as a size and a pattern."""
    match node:
        case nodes.Call(_, "hasValue", _, nodes.Call(_, "validate", [text], nodes.Call() as named)):
            if named.function in _NAME_FORMATS:
                pattern, longest = _NAME_FORMATS[named.function]
                is_long = _call("_>_", _call("size", text), nodes.Literal(0, longest))
                is_other = _call("!_", _call("matches", text, nodes.Literal(0, pattern)))
                return _call("_||_", is_long, is_other)
    return None


@lru_cache(maxsize=256)
def program_for(function: str, count: int, is_method: bool) -> Program | None:
    """Compile one call on parameters. Not `sum`, whose result depends on a static type."""
    names = [f"a{index}" for index in range(count)]
    operator = "_ in _" if function == "@in" else function
    if operator.count("_") == count and not operator[0].isalpha():
        source = operator.replace("_", "{}").format(*names)
    elif is_method:
        source = f"a0.{function}({', '.join(names[1:])})"
    else:
        source = f"{function}({', '.join(names)})"
    try:
        return None if function == "sum" else Program(source, parameters=names)
    except CompileError:
        return None
