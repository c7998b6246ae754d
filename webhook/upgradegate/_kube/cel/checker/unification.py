"""Deciding whether two types can be the same, and what that makes of their variables."""

from collections.abc import Sequence
from itertools import starmap

from upgradegate._kube.cel.checker.types import DYN, ERROR, NULL, Type, variable

_NEVER_NULL = frozenset({"bool", "bytes", "double", "int", "list", "map", "string", "type", "uint"})


class Solution:
    """What is known so far about the type variables of one expression."""

    def __init__(self) -> None:
        self._known: dict[Type, Type] = {}
        self.variables_made = 0

    def fresh(self) -> Type:
        self.variables_made += 1
        return variable(f"_var{self.variables_made - 1}")

    def instantiate(self, generic: Sequence[Type]) -> list[Type]:
        """The same types, with a fresh variable for each of theirs."""
        renamed: dict[Type, Type] = {}

        def rename(part: Type) -> Type:
            if part.is_variable:
                return renamed.get(part) or renamed.setdefault(part, self.fresh())
            return Type(part.name, tuple(map(rename, part.params))) if part.params else part

        return [rename(part) for part in generic]

    def unify(self, found: Sequence[Type], wanted: Sequence[Type]) -> bool:
        """Whether all pairs fit. Nothing is learned from an attempt that fails."""
        if found == wanted:
            return True
        attempt = _Attempt(self._known)
        if not all(starmap(attempt.fit, zip(found, wanted, strict=True))):
            return False
        self._known.update(attempt.learned)
        return True

    def resolve(self, partial: Type, *, otherwise: Type | None = None) -> Type:
        """Fill in the variables that are known, and put `otherwise` for the rest."""
        while partial.is_variable:
            if partial not in self._known:
                return otherwise or partial
            partial = self._known[partial]
        if not partial.params:
            return partial
        params = tuple(self.resolve(param, otherwise=otherwise) for param in partial.params)
        return Type(partial.name, params, partial.field)


def more_general(first: Type, second: Type) -> Type:
    """Of two types that fit, the one that says less."""
    return first if _covers(first, second) else second


def _covers(general: Type, special: Type) -> bool:
    if general == DYN or general.is_variable:
        return True
    return general.name == special.name and (
        general.name == "type" or all(map(_covers, general.params, special.params))
    )


class _Attempt:
    """Fits types together, and keeps what it learns apart from what was known."""

    def __init__(self, known: dict[Type, Type]) -> None:
        self._known = known
        self.learned: dict[Type, Type] = {}

    def fit(self, left: Type, right: Type) -> bool:
        if left == right:
            return True
        if right.is_variable and (self._value_of(right) or not self._occurs(right, left)):
            return self._bind(right, left)
        if left.is_variable:
            return self._bind(left, right)
        if left in (DYN, ERROR) or right in (DYN, ERROR):
            return True
        if NULL in (left, right):
            return _NEVER_NULL.isdisjoint((left.name, right.name)) and not right.is_variable
        if left.name != right.name:
            return False
        return left.name == "type" or all(
            self.fit(*pair) for pair in zip(left.params, right.params, strict=True)
        )

    def _value_of(self, unknown: Type) -> Type | None:
        return self.learned.get(unknown) or self._known.get(unknown)

    def _bind(self, unknown: Type, value: Type) -> bool:
        """A variable that meets a second type widens to the more general of the two."""
        if earlier := self._value_of(unknown):
            if not self.fit(value, earlier):
                return False
            value = more_general(value, earlier)
        if self._occurs(unknown, value):
            return earlier is not None
        self.learned[unknown] = value
        return True

    def _occurs(self, unknown: Type, within: Type) -> bool:
        if within.is_variable:
            value = self._value_of(within)
            return within == unknown or bool(value and self._occurs(unknown, value))
        return bool(within.params) and any(self._occurs(unknown, each) for each in within.params)
