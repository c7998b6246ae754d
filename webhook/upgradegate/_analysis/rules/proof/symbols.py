"""The values of a rule whose object is unknown, and fingerprints that tell equal ones."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Final, Literal, NamedTuple, TypeAlias

from upgradegate._analysis.pairs import ANYTHING, NodePair, kept_field
from upgradegate._analysis.rules.proof.cases import AT_LEAST, AT_MOST, EQUAL, Limit
from upgradegate._analysis.rules.syntax import (
    QUANTIFIERS,
    field_named,
    properties_by_spelling,
    unfiltered,
)
from upgradegate._kube.cel import nodes
from upgradegate._kube.cel.checker import types
from upgradegate._schema.declarations import Declaration, escape
from upgradegate._schema.tree import Schema

Side: TypeAlias = Literal["old", "new"]
FAILS: Final = object()
"""An evaluation error."""


@dataclass(frozen=True, eq=False)
class Reference:
    """A value in the object. `key` starts with `self` or `oldSelf`, and leads to it."""

    key: tuple[Hashable, ...]
    pair: NodePair

    def name_on(self, side: Side, *, whole: bool = True) -> Hashable:
        """Return a name that both sides share only if both give a rule the same value."""
        differs = self.pair.reads_otherwise if whole else self.pair.is_retyped_for_rules
        return (self.key, side) if differs else self.key

    def child(self, name: str) -> Reference:
        old, new = (kept_field(node, name) or ANYTHING for node in (self.pair.old, self.pair.new))
        return Reference((*self.key, name), NodePair(old, new, self.pair, name))

    def element(self, label: Hashable) -> Reference:
        pair = self.pair.elements or NodePair(ANYTHING, ANYTHING, self.pair)
        return Reference((*self.key, ("element", label)), pair)

    def json_name(self, spelt: str) -> str:
        """The field that a rule names so."""
        return properties_by_spelling(self.pair.new).get(spelt) or field_named(self.pair.old, spelt)

    @property
    def is_list(self) -> bool:
        return self.pair.old.type == "array"


class Known(NamedTuple):
    value: Any


class CallResult(NamedTuple):
    """The result of a call, of which only its name is known."""

    name: Hashable
    is_size: bool = False
    of: Reference | None = None
    """What it is the size of."""


class OptionalValue(NamedTuple):
    """An optional: a value, or None."""

    held: Any


# What each variable stands for.
Symbols: TypeAlias = Mapping[str, Any]
_SIZES = {"string": "Length", "array": "Items"}


class Defaulted:
    """A default that stands in for an absent field."""

    def __init__(self, node: Schema, data: Any) -> None:
        self._node, self.data = node, data

    def seen(self) -> Any:
        is_plain = Declaration(self._node).type in (types.STRING, types.BOOL, types.INT)
        return Known(self.data) if is_plain else self

    def field(self, spelt: str) -> Any:
        name = next((name for name in self.data if spelt in (name, escape(name))), None)
        if name is None or self.data[name] is None:
            return None
        return Defaulted(self._node.field(name) or ANYTHING, self.data[name]).seen()


def type_of(value: Any) -> types.Type | None:
    if not isinstance(value, Reference) or value.pair.is_retyped_for_rules:
        return None
    may_be_null = value.pair.name is None and value.pair.old.nullable
    return None if may_be_null else Declaration(value.pair.old).type


def is_typed(value: Any) -> bool:
    """Whether the type checker has seen to it that the value suits the function."""
    if isinstance(value, CallResult):
        return value.is_size
    return type(value) is Known or type_of(value) not in (None, types.DYN)


def is_plain_text(place: Reference) -> bool:
    return type_of(place) == types.STRING


def bounds_of(value: Any, *, only_blocking: bool) -> Iterator[Limit]:
    """Yield the old keywords' limits on a number or a size. Only upper sizes are blocking."""
    if isinstance(value, CallResult) and value.is_size:
        yield 0, AT_LEAST
        if value.of and (value.of.is_list or is_plain_text(value.of)):
            node = value.of.pair.old
            lower = [] if only_blocking else [("min", AT_LEAST)]
            for keyword, signs in (*lower, ("max", AT_MOST)):
                if (limit := node.raw.get(keyword + _SIZES[node.type])) is not None:
                    yield limit, signs
    elif not only_blocking and type_of(value) in (types.INT, types.DOUBLE):
        raw = value.pair.old.raw
        for keyword, signs in (("Minimum", AT_LEAST), ("Maximum", AT_MOST)):
            if (limit := raw.get(keyword.lower())) is not None:
                # Against an integer, the server cuts a bound down to an integer too.
                limit = int(limit) if raw["type"] == "integer" else limit
                yield limit, signs - EQUAL if raw.get(f"exclusive{keyword}") else signs


def name_of(value: Any, side: Side) -> Hashable:
    match value:
        case Reference():
            return value.name_on(side)
        case CallResult():
            return value.name
        case OptionalValue():
            return "optional", name_of(value.held, side)
        case Known(list() | dict() | str() | bytes() | int() | float() | None as plain):
            return "known", repr(plain)
        case Known(other):
            return "known", type(other).__name__, getattr(other, "key", object())
    return value  # type: ignore[no-any-return]


_OVER_ELEMENTS = (*QUANTIFIERS, "filter", "map")
# How many loops enclose an expression. It is kept in the scope, under a name that no variable has.
_DEPTH = " depth"


def fingerprint(node: nodes.Node, scope: Symbols, side: Side, *, whole: bool = True) -> Hashable:
    """Expressions with one fingerprint have the same value, whichever schema they are in.

    Layout and the names of variables do not count. Unless `whole`, only the value's size is used.
    """
    if place := _place_of(node, scope):
        return place.name_on(side, whole=whole), _defaults_on_the_way(node, scope, side)
    match node:
        case nodes.Literal():
            return type(node.value).__name__, node.value
        case nodes.Ident():
            return name_of(scope.get(node.name, node.name), side)
        case nodes.Select(test_only=True) if holder := _place_of(node.operand, scope):
            pair = holder.child(holder.json_name(node.field)).pair
            differs = pair.default_matters and None in (pair.old.default, pair.new.default)
            operand = fingerprint(node.operand, scope, side, whole=False)
            return "has", operand, node.field, differs and side
        case nodes.Select():
            return node.test_only, fingerprint(node.operand, scope, side), node.field
        case nodes.Comprehension() if node.macro in _OVER_ELEMENTS and len(node.variables) == 1:
            return _loop_fingerprint(node, scope, side, whole)
        case nodes.Comprehension():
            bound = dict.fromkeys([*node.variables, node.accumulator])
            inner = {**scope, **{name: CallResult(("bound", name)) for name in bound}}
            outside = [fingerprint(part, scope, side) for part in (node.range, node.initial)]
            inside = [
                fingerprint(part, inner, side) for part in (node.condition, node.step, node.result)
            ]
            return *bound, *outside, *inside
        case nodes.Call():
            label, whole = (node.function, node.target is None), node.function != "size"
            parts = (fingerprint(part, scope, side, whole=whole) for part in nodes.children(node))
            return label if whole else "size", *parts
    entries = node.elements if isinstance(node, nodes.ListLiteral) else node.entries
    optionals = tuple(entry.optional for entry in entries)
    parts = (fingerprint(part, scope, side) for part in nodes.children(node))
    return type(node).__name__, optionals, *parts


def _loop_fingerprint(
    node: nodes.Comprehension, scope: Symbols, side: Side, whole: bool
) -> Hashable:
    place = _place_of(unfiltered(node.range), scope)
    label = "each", 1 + scope.get(_DEPTH, 0)
    variable = place.element(label) if place and place.is_list else CallResult(label)
    inner = {**scope, node.variables[0]: variable, _DEPTH: label[1]}
    is_read_whole = place is None or (whole and node.macro == "filter")
    body = (part and fingerprint(part, inner, side) for part in (node.predicate, node.transform))
    parts = [next(body)] if node.macro == "filter" else body
    return node.macro, fingerprint(node.range, scope, side, whole=is_read_whole), *parts


def _place_of(node: nodes.Node, scope: Symbols) -> Reference | None:
    if isinstance(node, nodes.Ident):
        value = scope.get(node.name)
        return value if isinstance(value, Reference) else None
    if isinstance(node, nodes.Select) and not node.test_only:
        holder = _place_of(node.operand, scope)
        return holder and holder.child(holder.json_name(node.field))
    return None


def _defaults_on_the_way(node: nodes.Node, scope: Symbols, side: Side) -> Side | None:
    while isinstance(node, nodes.Select):
        if (place := _place_of(node, scope)) and place.pair.default_matters:
            return side
        node = node.operand
    return None
