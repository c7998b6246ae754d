"""Telling that two expressions have the same value, without evaluating them."""

from collections.abc import Hashable

from upgradegate._analysis.diff.symbols import CallResult, Reference, Side, Symbols, name_of
from upgradegate._analysis.witness.syntax import unfiltered
from upgradegate._kube.cel import nodes

_OVER_ELEMENTS = ("all", "exists", "exists_one", "filter", "map")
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
            return (
                "has",
                fingerprint(node.operand, scope, side, whole=False),
                node.field,
                differs and side,
            )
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
    return (
        type(node).__name__,
        optionals,
        *(fingerprint(part, scope, side) for part in nodes.children(node)),
    )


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
