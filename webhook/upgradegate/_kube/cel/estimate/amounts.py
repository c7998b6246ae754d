"""Sizes and costs that remember where they came from, so that a large one can be explained."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from math import ceil
from typing import Final, NamedTuple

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
