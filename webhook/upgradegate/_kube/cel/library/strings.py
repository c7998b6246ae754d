"""The standard string tests, version 2 of the strings extension, and Kubernetes' regex library."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any

from upgradegate._kube.cel.cost import (
    regex_cost,
    require_room,
    scan,
    scan_first,
    scan_first_twice,
    scan_product,
    traversal,
)
from upgradegate._kube.cel.errors import EvaluationError
from upgradegate._kube.cel.features import CelFeature
from upgradegate._kube.cel.library.registry import Library
from upgradegate._kube.cel.patterns import Pattern, PatternError, compile_pattern
from upgradegate._kube.cel.values import require_walkable
from upgradegate._kube.go.text import ESCAPES, plain, trim_space

LIBRARY = Library()

_QUOTING = str.maketrans(ESCAPES)
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_TO_LOWER = str.maketrans(_LETTERS.upper(), _LETTERS)
_TO_UPPER = str.maketrans(_LETTERS, _LETTERS.upper())

for _name, _test in {"startsWith": str.startswith, "endsWith": str.endswith}.items():
    LIBRARY.method(_name, str, str, cost=lambda _, affix: scan_first(affix))(_test)
    LIBRARY.method(_name, str, str, cost=scan_first, until=CelFeature.COST_OF_AFFIX)(_test)
LIBRARY.method("lowerAscii", str, cost=scan_first)(lambda text: text.translate(_TO_LOWER))
LIBRARY.method("upperAscii", str, cost=scan_first)(lambda text: text.translate(_TO_UPPER))
LIBRARY.method("trim", str, cost=scan_first)(trim_space)
LIBRARY.function("strings.quote", str, cost=scan_first)(
    lambda text: f'"{text.translate(_QUOTING)}"'
)


LIBRARY.method("contains", str, str, cost=scan_product)(str.__contains__)


def _require_index(index: int, last: int) -> None:
    if not 0 <= index <= last:
        raise EvaluationError(f"index out of range: {index}")


@LIBRARY.method("charAt", str, int)
def _char_at(text: str, index: int) -> str:
    _require_index(index, len(text))
    return text[index : index + 1]


def _search_backwards(text: str, part: str, start: int) -> int:
    return text.rfind(part, 0, start + len(part)) if start < len(text) else -1


def _declare_search(name: str, search: Callable[[str, str, int], int]) -> None:
    """Declare a search for each release: its answer to a start outside the text differs."""
    declare = partial(LIBRARY.method, name, str, str, int, cost=traversal)

    @declare()
    def checked(text: str, part: str, start: int) -> int:
        _require_index(min(start, 0), 0)
        return search(text, part, start) if part else min(start, len(text))

    @declare(until=CelFeature.STRICTER_ARGUMENTS)
    def unchecked_for_empty_part(text: str, part: str, start: int) -> int:
        return checked(text, part, start) if part else start

    @declare(until=CelFeature.SEARCH_PAST_THE_END)
    def refusing_the_end(text: str, part: str, start: int) -> int:
        if part:
            _require_index(start, len(text) - 1)
        return unchecked_for_empty_part(text, part, start)


def _declare_whole_search(
    name: str, search: Callable[[str, str], int], start_if_empty: int, until: CelFeature
) -> None:
    LIBRARY.method(name, str, str, cost=traversal)(search)

    @LIBRARY.method(name, str, str, cost=traversal, until=until)
    def unless_empty(text: str, part: str) -> int:
        if part and not text:
            _require_index(start_if_empty, -1)
        return search(text, part)


_declare_search("indexOf", str.find)
_declare_search("lastIndexOf", _search_backwards)
_declare_whole_search("indexOf", str.find, 0, CelFeature.SEARCH_PAST_THE_END)
_declare_whole_search("lastIndexOf", str.rfind, -1, CelFeature.LAST_INDEX_IN_EMPTY_STRING)


@LIBRARY.method("substring", str, int, cost=scan_first)
def _suffix(text: str, start: int) -> str:
    _require_index(start, len(text))
    return text[start:]


@LIBRARY.method("substring", str, int, int, cost=scan_first)
def _substring(text: str, start: int, end: int) -> str:
    if start > end:
        raise EvaluationError(f"invalid substring range. start: {start}, end: {end}")
    _require_index(start, len(text))
    _require_index(end, len(text))
    return text[start:end]


@LIBRARY.method("replace", str, str, str, cost=scan_first_twice)
@LIBRARY.method("replace", str, str, str, int, cost=scan_first_twice)
def _replace(text: str, old: str, new: str, limit: int = -1) -> str:
    count = text.count(old)
    require_room((count if limit < 0 else min(count, limit)) * len(new))
    return text.replace(old, new, limit)


@LIBRARY.method("split", str, str, cost=scan_first_twice)
@LIBRARY.method("split", str, str, int, cost=scan_first_twice)
def _split(text: str, separator: str, limit: int = -1) -> list[str]:
    if limit == 0:
        return []
    if separator:
        return text.split(separator, max(limit - 1, -1))
    return [*text[: limit - 1], text[limit - 1 :]] if 0 < limit < len(text) else list(text)


def _join_cost(items: list[Any], separator: str = "") -> int:
    length = sum(len(item) for item in items if type(item) is str)
    return scan((length + len(separator) * max(len(items) - 1, 0)) * 2)


@LIBRARY.method("join", list, cost=_join_cost)
@LIBRARY.method("join", list, str, cost=_join_cost)
def _join(items: list[Any], separator: str = "") -> str:
    for item in items:
        if type(item) is not str:
            require_walkable(item)
            raise EvaluationError(f"join: invalid input: {plain(item)}")
    return separator.join(items)


def _search_cost(text: str, pattern: str, *_: int) -> int:
    return regex_cost(len(text), len(pattern))


def _compiled(pattern: str, prefix: str = "") -> Pattern:
    try:
        return compile_pattern(pattern)
    except PatternError as error:
        raise EvaluationError(f"{prefix}{error}") from None


@LIBRARY.function("matches", str, str, until=CelFeature.COST_OF_GLOBAL_MATCHES)
@LIBRARY.function("matches", str, str, cost=_search_cost)
@LIBRARY.method("matches", str, str, cost=_search_cost)
def _matches(text: str, pattern: str) -> bool:
    return _compiled(pattern).matches(text)


@LIBRARY.method("findAll", str, str, cost=_search_cost)
@LIBRARY.method("findAll", str, str, int, cost=_search_cost)
def _find_all(text: str, pattern: str, limit: int = -1) -> list[str]:
    matches = _compiled(pattern, "Illegal regex: ").find_all(text)
    return list(islice(matches, None if limit < 0 else limit))


@LIBRARY.method("find", str, str, cost=_search_cost)
def _find(text: str, pattern: str) -> str:
    return "".join(_find_all(text, pattern, 1))
