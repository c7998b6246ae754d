"""Bounds on a search. They count steps and not time, so every machine finds the same."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import orjson

from upgradegate._kube.objects import JsonObject
from upgradegate._schema.write import ABSENT

# An object with a longer text would not fit in etcd, and a longer list is slow to judge.
LONGEST_TEXT = 2**20 + 1
LONGEST_LIST = 10_001
# Lists inside lists multiply.
MOST_VALUES = 2**15

_Item = TypeVar("_Item")


class EffortSpent(Exception):
    pass


class Effort:
    def __init__(self, steps: int) -> None:
        self._left = steps

    def allow(self, steps: int) -> None:
        self._left = steps

    def spend(self, steps: int = 1) -> None:
        self._left -= steps
        if self._left < 0:
            raise EffortSpent


def fewest_values(schema: JsonObject) -> int:
    """Return how many values, itself included, the keywords ask of any value of a schema."""
    count = 1
    for keyword, least in (("items", "minItems"), ("additionalProperties", "minProperties")):
        if schema.get(least) and type(schema.get(keyword)) is dict:
            count += schema[least] * fewest_values(schema[keyword])
    fields = schema.get("properties") or {}
    for name in set(schema.get("required") or ()):
        count += fewest_values(fields.get(name) or {})
    return count


def key_of(value: Any) -> bytes:
    """Return bytes that are equal for equal JSON."""
    return b"" if value is ABSENT else orjson.dumps(value, option=orjson.OPT_SORT_KEYS)


def distinct(values: Iterable[_Item]) -> Iterator[_Item]:
    seen = set()
    for value in values:
        if (key := key_of(value)) not in seen:
            seen.add(key)
            yield value


def round_robin(sources: Iterable[Iterable[_Item]]) -> Iterator[_Item]:
    """One from each source in turn, so that a long one does not use up the effort."""
    waiting: Iterable[Iterator[_Item]] = map(iter, sources)
    while waiting:
        unfinished = []
        for source in waiting:
            for item in source:
                yield item
                unfinished.append(source)
                break
        waiting = unfinished


def flawless_first(items: Iterable[_Item], flaws: Callable[[_Item], int]) -> Iterator[_Item]:
    """Those without a flaw as they come, and then the others, from the least flawed."""
    flawed = []
    for item in items:
        if count := flaws(item):
            flawed.append((count, item))
        else:
            yield item
    yield from (item for _, item in sorted(flawed, key=lambda pair: pair[0]))
