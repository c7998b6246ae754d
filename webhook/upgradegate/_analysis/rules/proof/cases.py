"""Case analysis: what has been supposed about an unknown object, and trying every alternative."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from typing import Any, Final, TypeAlias, TypeVar

from upgradegate._analysis.automata import NOTHING, covers

_Option = TypeVar("_Option")
_CaseResult = TypeVar("_CaseResult")

# How a value may compare with another: -1 for less, 0 for equal and 1 for greater.
Signs: TypeAlias = frozenset[int]
ANY_SIGN: Final = frozenset({-1, 0, 1})
EQUAL: Final = frozenset({0})
AT_LEAST: Final = frozenset({0, 1})
AT_MOST: Final = frozenset({-1, 0})
Limit: TypeAlias = tuple[Any, Signs]
_LONGEST_COUNTED = 64
# Each comparison of a value is checked against all its earlier ones.
_MOST_COMPARISONS = 256


class Contradiction(Exception):
    """No object is as supposed."""


class TooManyCases(Exception):
    pass


class Assumptions:
    """One case. `script` holds the option to take at each choice; after it, the first is taken."""

    def __init__(self, earlier: Assumptions | None = None, script: Sequence[int] = ()) -> None:
        self.known: dict[Hashable, Any] = dict(earlier.known) if earlier else {}
        self._script = script
        self.choices: list[tuple[int, int]] = []

    def pick(self, options: Sequence[_Option]) -> _Option:
        if not options:
            raise Contradiction
        depth = len(self.choices)
        index = self._script[depth] if depth < len(self._script) else 0
        self.choices.append((index, len(options)))
        return options[index]

    def choose(self, key: Hashable, options: Sequence[Any] = (True, False)) -> Any:
        """Pick an option, and the same one whenever the same key is asked."""
        if key not in self.known:
            self.known[key] = self.pick(options)
        return self.known[key]

    def listed(self, key: Hashable) -> tuple[Any, ...]:
        found: tuple[Any, ...] = self.known.get(key, ())
        return found

    def add(self, key: Hashable, entry: object) -> None:
        self.known[key] = (*self.listed(key), entry)

    def compares(
        self, key: Hashable, wanted: Limit, given: Sequence[Limit] = (), is_whole: bool = False
    ) -> bool:
        """Whether a value is within a bound, in keeping with those that it is known to have."""
        constant, signs = wanted
        bounds = [*given, *self.listed(("bounds", key))]
        if len(bounds) > _MOST_COMPARISONS:
            raise TooManyCases
        possible = {
            sign
            for sign in ANY_SIGN
            if all(any(_agree(constant, sign, at, s, is_whole) for s in ss) for at, ss in bounds)
        }
        options = [(True, possible & signs), (False, possible - signs)]
        holds, left = self.pick([option for option in options if option[1]])
        self.add(("bounds", key), (constant, frozenset(left)))
        return holds

    def matches(self, key: Hashable, pattern: str, given: str, sizes: Sequence[Limit]) -> bool:
        """Whether text that matches `given` matches `pattern`, in keeping with earlier answers."""
        answers = [(given, True), *self.listed(("patterns", key))]
        lengths = _lengths([*sizes, *self.listed(("bounds", ("size", key)))])
        must = any(matched and covers(pattern, other, *lengths) for other, matched in answers)
        cannot = any(
            not matched and covers(other, pattern, *lengths)
            for other, matched in [(NOTHING, False), *answers]
        )
        matched = self.pick([True] * (not cannot) + [False] * (not must))
        self.add(("patterns", key), (pattern, matched))
        return matched


def _lengths(bounds: Sequence[Limit]) -> tuple[int, int | None]:
    """A range that holds every length within the bounds."""
    whole = [(limit, signs) for limit, signs in bounds if type(limit) is int]
    least = max((limit + (0 not in signs) for limit, signs in whole if -1 not in signs), default=0)
    most = (limit - (0 not in signs) for limit, signs in whole if 1 not in signs)
    return min(least, _LONGEST_COUNTED), min(most, default=None)


def _agree(first: Any, first_sign: int, second: Any, second_sign: int, is_whole: bool) -> bool:
    """Whether one value can compare so with both constants."""
    if (type(first) is str) != (type(second) is str):
        return True
    if first == second:
        return first_sign == second_sign
    if first > second:
        return _agree(second, second_sign, first, first_sign, is_whole)
    if first_sign > 0 > second_sign:
        return not (is_whole and type(first) is type(second) is int and second - first == 1)
    return second_sign < 0 or first_sign > 0


class CaseAnalysis:
    """Runs a function once for each way in which its choices can go, within one budget."""

    def __init__(self, most_choices: int) -> None:
        self._choices_left = most_choices

    def cases(
        self, run: Callable[[Assumptions], _CaseResult], earlier: Assumptions | None = None
    ) -> Iterator[tuple[_CaseResult, Assumptions]]:
        script: list[int] = []
        while True:
            if self._choices_left < 0:
                raise TooManyCases
            case = Assumptions(earlier, script)
            results = []
            with suppress(Contradiction):
                results.append(run(case))
            self._choices_left -= 1 + len(case.choices)
            yield from ((result, case) for result in results)
            choices = list(case.choices)
            while choices and choices[-1][0] + 1 == choices[-1][1]:
                choices.pop()
            if not choices:
                return
            script = [index for index, _ in choices]
            script[-1] += 1
