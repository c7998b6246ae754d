"""The syntax tree. Nodes hash by identity, so a pass can keep its findings in a dict.

`offset` is where the server reports a node: an operator's own token, a call's opening
parenthesis, a selection's dot. Operators are calls, named as in the CEL specification:
`_+_`, `_&&_`, `!_`, `-_`, `@in`, `_?_:_`, `_[_]`, `_[?_]`, and `_?._` with the field as a
string literal.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

ACCUMULATOR = "@result"


class UInt(int):
    """CEL's unsigned integer. A plain `int` is its signed one."""

    __slots__ = ()


@dataclass(eq=False, repr=False)
class Literal:
    """A number, a string, bytes, a boolean or null."""

    offset: int
    value: bool | int | UInt | float | str | bytes | None


@dataclass(eq=False, repr=False)
class Ident:
    """The name of a variable or a type."""

    offset: int
    name: str


@dataclass(eq=False, repr=False)
class Select:
    """`operand.field`."""

    offset: int
    operand: Node
    field: str
    test_only: bool = False  # has(operand.field)


@dataclass(eq=False, repr=False)
class Call:
    """A call. In `sets.contains(a, b)` the parser takes `sets` for the target."""

    offset: int
    function: str
    args: Sequence[Node]
    target: Node | None = None


class Element(NamedTuple):
    value: Node
    optional: bool = False


@dataclass(eq=False, repr=False)
class ListLiteral:
    """`[a, ?b]`."""

    offset: int
    elements: Sequence[Element]


class Entry(NamedTuple):
    offset: int
    key: Node
    value: Node
    optional: bool = False


@dataclass(eq=False, repr=False)
class MapLiteral:
    """`{a: b, ?c: d}`."""

    offset: int
    entries: Sequence[Entry]


@dataclass(eq=False, repr=False)
class MessageLiteral:
    """`Name{field: value}`, with each field's name as a string literal."""

    offset: int
    name: str
    entries: Sequence[Entry]


@dataclass(eq=False, repr=False)
class Comprehension:
    """A macro, expanded to the fold that the specification defines for it.

    With two variables, the first is the index or key and the second the value.
    `macro`, `predicate` and `transform` say what was written, so that evaluation need not
    interpret the fold. The macro `bind` has an empty range and only names `initial`.
    """

    offset: int
    macro: str
    range: Node
    variables: Sequence[str]
    accumulator: str
    initial: Node
    condition: Node
    step: Node
    result: Node
    predicate: Node | None = None
    transform: Node | None = None


Node: TypeAlias = (
    Literal | Ident | Select | Call | ListLiteral | MapLiteral | MessageLiteral | Comprehension
)


def children(node: Node) -> Sequence[Node]:
    match node:
        case Select():
            return [node.operand]
        case Call():
            return node.args if node.target is None else [node.target, *node.args]
        case ListLiteral():
            return [element.value for element in node.elements]
        case MapLiteral() | MessageLiteral():
            return [part for entry in node.entries for part in (entry.key, entry.value)]
        case Comprehension():
            return [node.range, node.initial, node.condition, node.step, node.result]
    return []


def qualified_name(node: Node) -> str | None:
    """The dotted name that a chain of selections spells, if it starts at an identifier."""
    fields = []
    while isinstance(node, Select) and not node.test_only:
        fields.append(node.field)
        node = node.operand
    return ".".join([node.name, *reversed(fields)]) if isinstance(node, Ident) else None
