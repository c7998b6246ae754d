"""Versions as people write them, and ranges in the dialect of operator-controller, Helm and Flux.

A leading `v` is fine, and text that is no version is no error.
"""

import re
from functools import lru_cache
from itertools import takewhile

from upgradegate._kube.cel import EvaluationError
from upgradegate._kube.cel.library.semver import Semver, parse_semver

_NUMBER = r"(?:[0-9]{1,19}|[xX*])"
_TERM = re.compile(
    rf"(?P<operator>[<>=!~^]{{0,2}})v?(?P<numbers>{_NUMBER}(?:\.{_NUMBER}){{0,2}})"
    r"(?P<prerelease>-[-.0-9A-Za-z]+)?(?:\+[-.0-9A-Za-z]+)?"
)
_LONGEST_RANGE = 512
# This bounds what the cache can hold.
_LONGEST_VERSION = 256


def minor(text: str) -> str:
    """Return `4.20` for `4.20.1`, and "" for text that is no version."""
    version = _parse(text)
    return ".".join(map(str, version.numbers[:2])) if version else ""


def is_higher_patch(text: str, than: str) -> bool:
    higher, lower = _parse(text), _parse(than)
    return bool(higher and lower and higher.numbers[:2] == lower.numbers[:2] and lower < higher)


def is_lower(text: str, than: str) -> bool:
    lower, higher = _parse(text), _parse(than)
    return bool(lower and higher and lower < higher)


def in_range(versions: str, version: str) -> bool:
    """Whether a range holds a version. An empty one holds all, and invalid text gives false."""
    if len(versions) > _LONGEST_RANGE:
        return False
    try:
        parsed = parse_semver(version.removeprefix("v"))
        # A list, so that one bad alternative spoils the whole range.
        held = [_meets_all(each, parsed) for each in versions.split("||")] if versions else [True]
    except (EvaluationError, ValueError):
        return False
    return any(held)


def _parse(text: str) -> Semver | None:
    return _parse_cached(text) if len(text) <= _LONGEST_VERSION else None


@lru_cache(maxsize=512)
def _parse_cached(text: str) -> Semver | None:
    try:
        return parse_semver(text, normalize=True)
    except EvaluationError:
        return None


def _meets_all(text: str, version: Semver) -> bool:
    text = re.sub(r"([^\s,]+)\s+-\s+", r">=\1 <=", text)
    text = re.sub(r"(?<=[<>=~^])\s+", "", text)
    terms = [_term(word) for word in re.split(r"[\s,]+", text.strip())]
    met = [_meets(version, *term) for term in terms]
    # A prerelease is only ever chosen by someone who names one.
    return all(met) and (not version.prerelease or any(named.prerelease for _, _, named in terms))


def _term(word: str) -> tuple[str, tuple[int, ...], Semver]:
    """Return the operator, the numbers before any wildcard, and the lowest version with them."""
    if not (term := _TERM.fullmatch(word)):
        raise ValueError(word)
    given = tuple(map(int, takewhile(str.isdigit, term["numbers"].split("."))))
    lowest = ".".join(map(str, (*given, 0, 0, 0)[:3])) + (term["prerelease"] or "")
    return term["operator"], given, parse_semver(lowest)


def _meets(version: Semver, operator: str, given: tuple[int, ...], lowest: Semver) -> bool:
    # `1.2` stands for every 1.2.x, so only that much of the version is compared with it.
    ours, theirs = (
        (version.key, lowest.key) if len(given) == 3 else (version.numbers[: len(given)], given)
    )
    is_reached: bool = version.key >= lowest.key
    match operator:
        case "" | "=":
            return is_reached and ours == theirs
        case "!=":
            return bool(ours != theirs)
        case ">":
            return ours > theirs
        case "<=" | "=<":
            return ours <= theirs
        case ">=" | "=>":
            return is_reached
        case "<":
            return not is_reached
        case "~" | "~>":
            fixed = given[:2]
        case "^":
            fixed = given[: len(list(takewhile(lambda number: number == 0, given))) + 1]
        case _:
            raise ValueError(operator)
    return is_reached and version.numbers[: len(fixed)] == fixed
