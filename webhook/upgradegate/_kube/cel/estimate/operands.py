"""What the estimate knows about a value. Sizes and costs remember their causes, to be explained."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from math import ceil
from typing import Final, NamedTuple, Protocol

from upgradegate._kube.cel.checker.types import Type
from upgradegate._kube.cel.nodes import Node

CEILING: Final = 2**64 - 1


class Unsized(NamedTuple):
    """A value whose size the server cannot bound, by its offset in the source."""

    offset: int


@dataclass(frozen=True, slots=True)
class Amount:
    """A range of sizes or costs, up to CEILING. `causes` are what lies behind `most`."""

    most: int
    least: int = 0
    causes: frozenset[Hashable] = frozenset()

    @classmethod
    def exactly(cls, number: int) -> Amount:
        return cls(number, number)

    def __add__(self, other: Amount | int) -> Amount:
        other = Amount.exactly(other) if isinstance(other, int) else other
        return self._with(other, self.most + other.most, self.least + other.least)

    def __mul__(self, other: Amount) -> Amount:
        return self._with(other, self.most * other.most, self.least * other.least)

    def __or__(self, other: Amount) -> Amount:
        """Either of two amounts."""
        return self._with(other, max(self.most, other.most), min(self.least, other.least))

    def scaled(self, factor: float) -> Amount:
        """Multiply and round up, in floating point as on the server."""
        return self._with(self, ceil(self.most * factor), ceil(self.least * factor))

    def _with(self, other: Amount, most: int, least: int) -> Amount:
        causes = self.causes | other.causes if most else frozenset()
        return Amount(min(most, CEILING), min(least, CEILING), causes)


NOTHING: Final = Amount(0)
ONE: Final = Amount.exactly(1)


ELEMENTS: Final = "@items"
KEYS: Final = "@keys"


class Place(Hashable, Protocol):
    """A part of the schema that bounds a value."""

    @property
    def max_size(self) -> int: ...

    def part(self, name: str) -> Place | None:
        """A field, or the ELEMENTS or KEYS of a list or map."""


class SchemaTrail(NamedTuple):
    """How far a value has been followed through the schema.

    The server keeps a value's path and reads all but its first name from `self`. So any first
    step leads to `root`, even one from a computed value, such as to the items of a `split`.
    """

    root: Place
    place: Place | None = None
    has_started: bool = False

    def then(self, name: str) -> SchemaTrail:
        if not self.has_started:
            return SchemaTrail(self.root, self.root, True)
        return SchemaTrail(self.root, self.place and self.place.part(name), True)

    @property
    def size(self) -> Amount | None:
        if self.place is None:
            return None
        return Amount(self.place.max_size, causes=frozenset([self.place]))


class Entries(NamedTuple):
    """The sizes of what a list or map built by the expression holds."""

    is_list: bool
    keys: Amount
    values: Amount


@dataclass(frozen=True, slots=True)
class Operand:
    node: Node
    type: Type
    cost: Amount
    trail: SchemaTrail
    known_size: Amount | None
    entries: Entries | None = None

    @property
    def size(self) -> Amount:
        return self.known_size or self.unbounded

    @property
    def element_size(self) -> Amount:
        size = self.trail.then(ELEMENTS).size if self.trail.has_started else None
        return size or self.unbounded

    @property
    def unbounded(self) -> Amount:
        return Amount(CEILING, causes=frozenset([Unsized(self.node.offset)]))


def either_entries(first: Operand, second: Operand) -> Entries | None:
    if first.entries is None or second.entries is None:
        return None
    keys = first.entries.keys | second.entries.keys
    return Entries(first.entries.is_list, keys, first.entries.values | second.entries.values)
