"""Type checking for expressions that only our own engine runs, on plain JSON.

Where the server refuses values of mixed types, this settles for what they have in common. What it
does refuse could only fail, or always be false.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import NamedTuple

from upgradegate._kube.cel.checker.environment import A, B, Signature, functions, methods
from upgradegate._kube.cel.checker.inference import Inference
from upgradegate._kube.cel.checker.types import (
    BOOL,
    DYN,
    ERROR,
    INT,
    NULL,
    STRING,
    Type,
    is_optional,
    list_of,
)
from upgradegate._kube.cel.errors import Issue
from upgradegate._kube.cel.features import GATE_FEATURES, CelFeature
from upgradegate._kube.cel.macros import bind
from upgradegate._kube.cel.nodes import (
    Call,
    Ident,
    Literal,
    MapLiteral,
    Node,
    Select,
    qualified_name,
)
from upgradegate._kube.cel.parser import parse

# By name, the type that a caller's function gives for its arguments' types.
HostTypes = Mapping[str, Callable[[Sequence[Type]], Type]]


@dataclass(frozen=True, eq=False)
class Fields:
    """The keys that a map is known to have. With `is_open`, it may have any others too."""

    label: str
    names: Collection[str]
    type_of: Callable[[str], Type]
    is_open: bool = False

    def __call__(self, name: str) -> Type | None:
        if name in self.names:
            return self.type_of(name)
        return DYN if self.is_open else None

    def as_type(self, values: Type = DYN) -> Type:
        return Type("map", (STRING, values), self)


class MissingField(NamedTuple):
    offset: int
    owner: Fields
    name: str
    # By `has` or `.?`, so that its absence is no error.
    is_guarded: bool


class Inferred(NamedTuple):
    result: Type
    issues: list[Issue]
    missing: list[MissingField]


def record(label: str, fields: Mapping[str, Type]) -> Type:
    return Fields(label, fields, fields.__getitem__).as_type()


def infer_leniently(source: str, variables: Mapping[str, Type], hosts: HostTypes) -> Inferred:
    """Infer the types in an expression, which must compile."""
    inference = _LenientInference(hosts)
    try:
        result = inference.final(inference.visit(parse(source), variables))
    except RecursionError:
        result = DYN
    return Inferred(result, list(dict.fromkeys(inference.issues)), inference.missing)


def join(first: Type, second: Type) -> Type:
    """What is known of a value that has one of two types."""
    if first == second or _says_nothing(second):
        return first
    if _says_nothing(first):
        return second
    if first.name != second.name or len(first.params) != len(second.params):
        return DYN
    params = tuple(map(join, first.params, second.params))
    if isinstance(one := first.field, Fields) and isinstance(other := second.field, Fields):
        names, is_open = {*one.names, *other.names}, one.is_open or other.is_open
        return Fields(one.label, names, partial(_field_of_either, one, other), is_open).as_type()
    return Type(first.name, params)


def _says_nothing(candidate: Type) -> bool:
    """Whether a type stands in for any other, as that of null, `[]` or `{}` does."""
    is_empty = bool(candidate.params) and all(param.is_variable for param in candidate.params)
    return candidate == NULL or candidate.is_variable or (is_empty and candidate.name == "map")


def _field_of_either(one: Fields, other: Fields, name: str) -> Type:
    return reduce(join, filter(None, (one(name), other(name))))


def _list_extensions() -> Iterator[Signature]:
    """The list functions, without the server's demands on the type of the items."""
    yield from methods("sort reverse distinct", list_of(A), to=list_of(A))
    yield from methods("slice", list_of(A), INT, INT, to=list_of(A))
    yield from methods("@sortByAssociatedKeys", list_of(A), list_of(B), to=list_of(A))
    yield from methods("flatten", list_of(A), to=list_of(DYN))
    yield from methods("flatten", list_of(A), INT, to=list_of(DYN))
    yield from functions("lists.range", INT, to=list_of(INT))


def _can_be_equal(left: Type, right: Type) -> bool:
    names = {left.name, right.name}
    is_open = any(side.is_variable or side in (DYN, ERROR, NULL) for side in (left, right))
    return is_open or len(names) == 1 or names <= {"int", "uint", "double"}


class _LenientInference(Inference):
    def __init__(self, hosts: HostTypes) -> None:
        super().__init__(GATE_FEATURES - {CelFeature.LISTS_EXTENSION})
        self.missing: list[MissingField] = []
        self._hosts = hosts
        known = self._functions = dict(self._functions)
        for signature in _list_extensions():
            known[signature.name] = [*known.get(signature.name, ()), signature]

    def _map(self, node: MapLiteral, scope: Mapping[str, Type]) -> Type:
        found, fields = super()._map(node, scope), {}
        for _, key, value, is_marked in node.entries:
            if not (isinstance(key, Literal) and isinstance(key.value, str)):
                return found
            held = self.final(self.types[value])
            fields[key.value] = held.params[0] if is_marked and is_optional(held) else held
        if not fields:
            return found
        return Fields("the map", fields, fields.__getitem__).as_type(found.params[1])

    def _merge(self, common: Type, found: Type) -> Type:
        return join(self._solution.resolve(common), self._solution.resolve(found))

    def _undefined_field(self, node: Node, container: Type, name: str, is_optional: bool) -> Type:
        assert isinstance(container.field, Fields)
        is_guarded = is_optional or (isinstance(node, Select) and node.test_only)
        self.missing.append(MissingField(node.offset, container.field, name, is_guarded))
        return DYN

    def _call(self, node: Call, scope: Mapping[str, Type]) -> Type:
        name = f"{node.target and qualified_name(node.target)}.{node.function}"
        if name in self._hosts:
            return self._hosts[name]([self.final(self.visit(arg, scope)) for arg in node.args])
        match name, node.args:
            case "cel.bind", [Ident(name=variable), value, body]:
                return self.visit(bind(node.offset, variable, value, body), scope)
        return super()._call(node, scope)

    def _overloaded(
        self, node: Call, name: str, operands: Sequence[Node], found: Sequence[Type]
    ) -> Type:
        match name, [self._solution.resolve(each) for each in found]:
            case "_?_:_", [_, if_true, if_false]:
                self._expect(operands[0], BOOL)
                return join(if_true, if_false)
            case "_==_" | "_!=_", [left, right] if _can_be_equal(left, right):
                return BOOL
            case "@in", [item, Type("list" | "map", (held, *_))] if _can_be_equal(item, held):
                return BOOL
            case "_+_", [Type("list" | "dyn") as left, Type("list" | "dyn") as right]:
                return join(left, right)
            case "orValue", [Type("optional_type", (held,)), alternative]:
                return join(held, alternative)
            case "or", [Type("optional_type") as left, Type("optional_type") as right]:
                return join(left, right)
            case "or" | "orValue", [left, right] if DYN in (left, right):
                return DYN
        return super()._overloaded(node, name, operands, found)
