"""Adding up costs from the leaves of a checked expression to its root."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_
from typing import NamedTuple

from upgradegate._kube.cel.checker.inference import Checked
from upgradegate._kube.cel.checker.types import Type, is_optional
from upgradegate._kube.cel.cost import NEW_LIST, NEW_MAP
from upgradegate._kube.cel.estimate.operands import (
    ELEMENTS,
    KEYS,
    NOTHING,
    ONE,
    Amount,
    Entries,
    Operand,
    Place,
    SchemaTrail,
    either_entries,
)
from upgradegate._kube.cel.estimate.prices import price
from upgradegate._kube.cel.features import CelFeature, CelFeatures
from upgradegate._kube.cel.nodes import (
    Call,
    Comprehension,
    Ident,
    ListLiteral,
    Literal,
    MapLiteral,
    Node,
    Select,
)

_SCALARS = frozenset({"bool", "double", "duration", "int", "timestamp", "uint"})


class _Local(NamedTuple):
    trail: SchemaTrail
    size: Amount | None = None
    entries: Entries | None = None


_Scope = Mapping[str, _Local]


def estimate_cost(checked: Checked, root: Place, features: CelFeatures) -> Amount:
    """The cost of one evaluation, where `root` describes `self`."""
    return _Traversal(checked, SchemaTrail(root), features).visit(checked.tree, {}).cost


class _Traversal:
    def __init__(self, checked: Checked, start: SchemaTrail, features: CelFeatures) -> None:
        self._checked = checked
        self._start = start
        self._seen: dict[Node, Operand] = {}
        self._features = features
        self._follows_sizes = CelFeature.COST_FOLLOWS_SIZES in features

    def visit(self, node: Node, scope: _Scope) -> Operand:
        if node not in self._seen:  # `optMap` holds its target twice
            self._seen[node] = self._estimate(node, scope)
        return self._seen[node]

    def _estimate(self, node: Node, scope: _Scope) -> Operand:
        match node:
            case Literal(value=str(text) | bytes(text)):
                return self._operand(node, NOTHING, size=Amount.exactly(len(text)))
            case Ident() if node.name in scope:
                trail, size, entries = scope[node.name]
                operand = self._operand(node, ONE, trail=trail, entries=entries)
                return replace(operand, known_size=operand.known_size or size)
            case _ if isinstance(node, Ident) or node in self._checked.type_names:
                return self._operand(node, ONE, trail=self._start.then(""))
            case Select():
                return self._select(node, self.visit(node.operand, scope))
            case Call():
                return self._call(node, scope)
            case ListLiteral():
                values = [self.visit(element.value, scope) for element in node.elements]
                return self._container(node, NEW_LIST, None, values)
            case MapLiteral():
                keys = [self.visit(entry.key, scope) for entry in node.entries]
                values = [self.visit(entry.value, scope) for entry in node.entries]
                return self._container(node, NEW_MAP, keys, values)
            case Comprehension():
                return self._comprehension(node, scope)
        return self._operand(node, NOTHING, size=ONE)

    def _operand(
        self,
        node: Node,
        cost: Amount,
        *,
        size: Amount | None = None,
        trail: SchemaTrail | None = None,
        entries: Entries | None = None,
    ) -> Operand:
        found, trail = self._checked.types[node], trail or self._start
        size = size or trail.size or (ONE if self._is_scalar(found) else None)
        return Operand(node, found, cost, trail, size, entries if self._follows_sizes else None)

    def _is_scalar(self, found: Type) -> bool:
        if self._follows_sizes and is_optional(found):
            return self._is_scalar(found.params[0])
        return found.name in _SCALARS

    def _select(self, node: Select, container: Operand) -> Operand:
        if node.test_only:
            return self._operand(node, container.cost)
        is_charged = container.type.field is not None or container.type.name == "map"
        cost = container.cost + int(is_charged)
        return self._operand(node, cost, trail=container.trail.then(node.field))

    def _container(
        self, node: Node, base: int, keys: Sequence[Operand] | None, values: Sequence[Operand]
    ) -> Operand:
        entries = Entries(keys is None, ONE if keys is None else _any_size(keys), _any_size(values))
        cost = _total([*(keys or ()), *values]) + base
        return self._operand(node, cost, size=Amount.exactly(len(values)), entries=entries)

    def _call(self, node: Call, scope: _Scope) -> Operand:
        name, parts, overloads = self._checked.calls[node]
        operands = [self.visit(part, scope) for part in parts]
        cost = _total(operands)
        match name, operands:
            case "_&&_" | "_||_", _:
                return self._operand(node, cost)
            case "_?_:_", [condition, first, second]:
                cost, size = condition.cost + (first.cost | second.cost), first.size | second.size
                return self._operand(node, cost, size=size, entries=either_entries(first, second))
            case "dyn", [value] if self._follows_sizes:
                return self._operand(node, cost + 1, size=value.known_size, entries=value.entries)
            case "_[_]", [container, _] if not is_optional(overloads[0].params[0]):
                held = container.entries.values if container.entries else None
                return self._operand(
                    node, cost + 1, size=held, trail=container.trail.then(ELEMENTS)
                )
        prices = [price(signature, operands, self._features) for signature in overloads]
        sizes = [found.result_size for found in prices if found.result_size]
        return self._operand(
            node,
            cost + (reduce(or_, [found.cost for found in prices]) if prices else ONE),
            size=reduce(or_, sizes) if sizes else None,
            entries=either_entries(*operands) if name == "_+_" else None,
        )

    def _comprehension(self, node: Comprehension, scope: _Scope) -> Operand:
        over, initial = self.visit(node.range, scope), self.visit(node.initial, scope)
        outer = dict(scope)
        if self._follows_sizes:
            outer[node.accumulator] = _Local(initial.trail, initial.known_size, initial.entries)
        elif node.macro != "bind":
            outer[node.accumulator] = _Local(self._start)
        result = self.visit(node.result, outer)
        cost = _total([over, initial, result])
        if node.macro == "bind" and self._follows_sizes:
            return self._operand(node, cost, size=result.known_size, entries=result.entries)
        inner = outer | dict(zip(node.variables, self._loop_variables(node, over), strict=True))
        condition, step = self.visit(node.condition, inner), self.visit(node.step, inner)
        cost += over.size * (condition.cost + step.cost)
        if isinstance(node.initial, ListLiteral | MapLiteral) and node.macro != "bind":
            return self._operand(node, cost, size=over.size, entries=step.entries)
        return self._operand(node, cost)

    def _loop_variables(self, node: Comprehension, over: Operand) -> list[_Local]:
        entries = over.entries
        is_list = entries.is_list if entries else over.type.name == "list"
        if not self._follows_sizes and over.type.name not in ("list", "map"):
            return [_Local(self._start)]
        key = _Local(over.trail.then("@indices" if is_list else KEYS), entries and entries.keys)
        value = _Local(over.trail.then(ELEMENTS), entries and entries.values)
        return [key, value] if len(node.variables) > 1 else [value if is_list else key]


def _total(operands: Iterable[Operand]) -> Amount:
    return sum((operand.cost for operand in operands), NOTHING)


def _any_size(operands: Sequence[Operand]) -> Amount:
    return reduce(or_, [operand.size for operand in operands] or [NOTHING])
