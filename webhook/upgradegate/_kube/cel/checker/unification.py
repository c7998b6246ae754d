"""Deciding whether two types can be the same, and what that makes of their variables."""

from collections import ChainMap
from collections.abc import MutableMapping, Sequence
from itertools import count

from upgradegate._kube.cel.checker.types import DYN, ERROR, NULL, Type, variable

_NEVER_NULL = frozenset({"bool", "bytes", "double", "int", "list", "map", "string", "type", "uint"})


class Solution:
    """What is known so far about the type variables of one expression."""

    def __init__(self) -> None:
        self._known: dict[Type, Type] = {}
        self._numbers = count()

    def fresh(self) -> Type:
        return variable(f"_var{next(self._numbers)}")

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
        attempt = ChainMap({}, self._known)
        if not all(_fit(attempt, *pair) for pair in zip(found, wanted, strict=True)):
            return False
        self._known.update(attempt.maps[0])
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


def _fit(known: MutableMapping[Type, Type], left: Type, right: Type) -> bool:
    if left == right:
        return True
    if right.is_variable and (right in known or not _occurs(known, right, left)):
        return _bind(known, right, left)
    if left.is_variable:
        return _bind(known, left, right)
    if left in (DYN, ERROR) or right in (DYN, ERROR):
        return True
    if NULL in (left, right):
        return _NEVER_NULL.isdisjoint((left.name, right.name)) and not right.is_variable
    if left.name != right.name:
        return False
    return left.name == "type" or all(
        _fit(known, *pair) for pair in zip(left.params, right.params, strict=True)
    )


def _bind(known: MutableMapping[Type, Type], unknown: Type, value: Type) -> bool:
    """A variable that meets a second type widens to the more general of the two."""
    earlier = known.get(unknown)
    if earlier is not None:
        if not _fit(known, value, earlier):
            return False
        value = more_general(value, earlier)
    if _occurs(known, unknown, value):
        return earlier is not None
    known[unknown] = value
    return True


def _occurs(known: MutableMapping[Type, Type], unknown: Type, within: Type) -> bool:
    if within.is_variable:
        return within == unknown or (within in known and _occurs(known, unknown, known[within]))
    return any(_occurs(known, unknown, param) for param in within.params)
