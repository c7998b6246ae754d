"""Values that break a keyword, and values that mend one."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from upgradegate._analysis.witness.candidates import Candidates, is_scalar
from upgradegate._analysis.witness.clues import (
    NO_CLUES,
    SIZE_STEPS,
    Clues,
    Spared,
    clues_at,
    joined,
)
from upgradegate._analysis.witness.drafts import keyword_problems, node_of_part, with_part
from upgradegate._analysis.witness.effort import LONGEST_TEXT, distinct, round_robin
from upgradegate._kube.objects import DataPath
from upgradegate._schema.tree import JUNCTORS, LIST_TYPE, Schema
from upgradegate._schema.write import ABSENT

_JUNCTOR_TRIES = 60


def breaks(candidates: Candidates, node: Schema, place: DataPath, value: Any) -> bool:
    if value is ABSENT:
        return False
    if is_scalar(node):
        # These are remembered, and mending asks about the same few texts again and again.
        found = candidates.problems(node, value)
    else:
        found = keyword_problems(node, value, candidates.version)
    return any(problem.slot.node is node and problem.place == place for problem in found)


def breaking_values(
    candidates: Candidates, node: Schema, place: DataPath, current: Any
) -> Iterator[Any]:
    """Yield values that break a keyword, first those that break nothing else at the node."""
    keyword = str(place[0])
    limit = node.raw[keyword]
    values: Iterator[Any]
    if keyword == "required":
        name = limit[place[1]]
        values = iter([with_part(current, name, ABSENT)] if type(current) is dict else [])
    elif is_scalar(node):
        values = chain(_just_past(node, keyword), candidates.of_type(node, current, NO_CLUES))
    elif keyword in SIZE_STEPS:
        # Defaults count towards an object's size.
        sizes = [limit + SIZE_STEPS[keyword]] + [0] * (keyword == "minProperties")
        values = (candidates.resized(node, current, size) for size in sizes)
    elif keyword == LIST_TYPE:
        start = current[:-2]
        values = ([*start, item, item] for item in islice(candidates.new_items(node, start), 3))
    else:
        values = _around_junctors(candidates, node, current)
    broken = (
        each
        for each in distinct(values)
        if each is not None and breaks(candidates, node, place, each)
    )
    return candidates.ranked(node, broken, (*node.location, *place))


def mending_values(
    candidates: Candidates,
    node: Schema,
    place: DataPath,
    current: Any,
    spared: Spared,
) -> Iterator[Any]:
    keyword = str(place[0]) if place else ""
    if keyword == "required":
        name = node.raw[keyword][place[1]]
        yield current | {name: candidates.plain(node_of_part(node, name))}
    elif is_scalar(node):
        size = Clues(sizes=(len(current),) if type(current) is str else ())
        values = candidates.values(node, current, size | spared.clues)
        yield from (
            each
            for each in candidates.ranked(node, values, spared.location)
            if not breaks(candidates, node, place, each)
        )
    elif keyword == "type" or type(current) not in (list, dict):
        yield candidates.plain(node)
    elif keyword == "enum":
        yield from node.raw[keyword]
    elif keyword == LIST_TYPE:
        yield from _without_repeats(candidates, node, current)
    else:
        is_size = keyword in SIZE_STEPS
        sized = [candidates.resized(node, current, node.raw[keyword])] if is_size else []
        values = chain(filter(None, sized), _around_junctors(candidates, node, current))
        yield from (each for each in values if not breaks(candidates, node, place, each))


def sized_values(candidates: Candidates, current: Any, *, node: Schema, size: int) -> Iterator[Any]:
    """Yield values of exactly this size, the likeliest to be accepted first."""
    if is_scalar(node):
        texts = chain(["a" * size], candidates.of_type(node, current, Clues(sizes=(size,))))
        sized = (text for text in texts if type(text) is str and len(text) == size)
        yield from islice(candidates.ranked(node, sized), 3) if size <= LONGEST_TEXT else ()
    elif (resized := candidates.resized(node, current, size)) is not None:
        # A rule on a list often wants its items to differ.
        if node.rules and node.items and resized and type(resized[0]) is dict:
            yield _differing_throughout(candidates, node.items, resized)
        yield resized


def _differing_throughout(candidates: Candidates, item: Schema, items: list[Any]) -> list[Any]:
    """Return copies of the first item that differ in each field that has enough values."""
    columns = {}
    for name, value in items[0].items():
        # A text's series is `a`, `a1`, `a2`, which is regular only from its second.
        start = int(type(value) is str)
        series = candidates.series(node_of_part(item, name))
        column = list(islice(series, start, start + len(items)))
        if len(column) == len(items):
            columns[name] = column
    rows = range(len(items))
    return [items[0] | {name: column[row] for name, column in columns.items()} for row in rows]


def last_within(node: Schema, keyword: str) -> float:
    """Return the number at `minimum` or `maximum`, or if that is not allowed, the next one in."""
    limit, inwards = node.raw[keyword], 1 if keyword == "minimum" else -1
    is_exclusive = node.raw.get(f"exclusive{keyword.title()}")
    step = node.raw.get("multipleOf") or (0 if node.type == "number" else 1)
    if not step:
        number = limit + inwards / 1024 if is_exclusive else limit
    else:
        number = -inwards * (-inwards * limit // step) * step
        number += inwards * step if is_exclusive and number == limit else 0
    return int(number) if number % 1 == 0 else float(number)


def _just_past(node: Schema, keyword: str) -> list[Any]:
    limit = node.raw[keyword]
    if keyword in SIZE_STEPS:
        size = limit + SIZE_STEPS[keyword]
        return ["a" * size] if size <= LONGEST_TEXT else []
    if keyword == "type":
        return [node.raw.get("minimum", 1) + 0.5]
    if keyword in ("minimum", "maximum") and abs(limit) < 2**63 - 1:
        return [limit, limit + (1 if keyword == "maximum" else -1)]
    return []


def _without_repeats(candidates: Candidates, node: Schema, items: list[Any]) -> Iterator[Any]:
    """The list with other keys in its last item or its first, or else with other items."""
    each = node_of_part(node, 0)
    for index in (len(items) - 1, 0):
        for name in node.map_keys:
            for key in islice(candidates.series(node_of_part(each, name)), len(items) + 1):
                if type(items[index]) is dict:
                    yield with_part(items, index, items[index] | {name: key})
    kept = list(distinct(items))
    yield candidates.resized(node, kept, len(items)) or kept
    yield kept


def _around_junctors(candidates: Candidates, node: Schema, current: Any) -> Iterator[Any]:
    """Values with the fields that no branch, one branch or all of them require, and changes."""
    branches = [child for child in node.children if child.keyword in JUNCTORS]
    starts = [current]
    if type(current) is dict:
        wanted = [_required_in(branch) for branch in _alternatives(node)]
        every = [name for names in wanted for name in names]
        own = node.raw.get("required") or ()
        bare = {name: value for name, value in current.items() if name in own or name not in every}
        for names in (*wanted, [], every):
            added = {
                name: current.get(name, candidates.plain(node_of_part(node, name)))
                for name in names
            }
            starts.append(bare | added)
    starts = list(distinct(starts))
    clues = joined(map(clues_at, branches))
    changed = round_robin(candidates.of_type(node, start, clues) for start in starts)
    return chain(starts, islice(changed, _JUNCTOR_TRIES * len(starts)))


def _alternatives(node: Schema) -> Iterator[Schema]:
    """The branches of the node's junctors, and of junctors inside those."""
    for child in node.children:
        if child.keyword in JUNCTORS:
            yield child
            yield from _alternatives(child)


def _required_in(branch: Schema) -> list[str]:
    nested = [child for child in branch.children if child.keyword in ("allOf", "anyOf", "oneOf")]
    return [
        *(branch.raw.get("required") or ()),
        *(name for each in nested[:1] for name in _required_in(each)),
    ]
