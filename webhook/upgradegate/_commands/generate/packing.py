"""Many twins in few objects. Each twin comes with an object of its own, and those are merged."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import orjson

from upgradegate._analysis.witness import Draft, NodeValues, Theme, Twin, values_by_node
from upgradegate._kube.objects import JsonObject, same
from upgradegate._schema.tree import Schema
from upgradegate._schema.write import ABSENT

# A reader should take in a case at a glance.
_MOST_MERGED = 24
_MOST_ITEMS = 10
# Well within what etcd stores.
_MOST_BYTES = 2**18
# Twins come in the order of their fields, so an older pack is about another part of the object.
_PACKS_TRIED = 6


class Example(NamedTuple):
    """An accepted draft that shows `twin`. It was made from `base`, which only has the field.

    The draft is empty if none was found. A twin with a `name` is reported if no case shows it.
    """

    twin: Twin
    draft: Draft
    base: JsonObject
    name: str


@dataclass
class Pack:
    """`merged` are the twins that were put in, and `kept` all that count on this pack."""

    draft: Draft
    values: NodeValues
    merged: list[Twin]
    kept: list[Twin]

    @property
    def theme(self) -> Theme:
        return self.merged[0].theme

    @property
    def node(self) -> Schema:
        """The deepest node that has all the merged twins at or below it."""
        first, *others = (twin.node.lineage() for twin in self.merged)
        return [node for node in first if all(node in lineage for lineage in others)][-1]


def packed(examples: Iterable[Example], is_accepted: Callable[[Draft], bool]) -> list[Pack]:
    """Return accepted drafts that together show the twins. One that is not accepted is dropped."""
    by_theme = defaultdict(list)
    for example in examples:
        by_theme[example.twin.theme].append(example)
    packs: list[Pack] = []
    for theme in Theme:
        first = len(packs)
        for example in by_theme[theme]:
            twin, draft = example.twin, example.draft
            if showing := next((pack for pack in packs if twin.is_in(pack.values)), None):
                showing.kept.append(twin)
            if showing or not draft:
                continue
            with_room = [pack for pack in packs[first:] if _has_room(pack, draft)]
            is_merged = any(_add(pack, example, is_accepted) for pack in with_room[-_PACKS_TRIED:])
            if not is_merged and twin.is_in(values := _values(twin, draft)) and is_accepted(draft):
                packs.append(Pack(draft, values, [twin], [twin]))
    return packs


def _values(twin: Twin, draft: Draft) -> NodeValues:
    return values_by_node(twin.node.lineage()[0], *draft)


def _has_room(pack: Pack, draft: Draft) -> bool:
    is_alike = len(pack.draft) == len(draft) and ("status" in pack.draft[0]) == (
        "status" in draft[0]
    )
    is_small = len(pack.merged) < _MOST_MERGED
    return is_alike and is_small and len(orjson.dumps([pack.draft, draft])) < _MOST_BYTES


def _add(pack: Pack, example: Example, is_accepted: Callable[[Draft], bool]) -> bool:
    twin = example.twin
    for draft in _merges(pack.draft, example):
        values = _values(twin, draft)
        if all(each.is_in(values) for each in (twin, *pack.kept[::-1])) and is_accepted(draft):
            pack.draft, pack.values = draft, values
            pack.merged.append(twin)
            pack.kept.append(twin)
            return True
    return False


def _merges(draft: Draft, example: Example) -> Iterator[Draft]:
    """Yield the example merged into the draft's items, and then added to a list as a new item."""
    root, *_ = lineage = example.twin.node.lineage()
    lists = [node for node in lineage[:-1] if node.items]
    # A list that is as long as it may be is short to write only while its items are alike.
    longest = 1 if example.twin.theme is Theme.LONGEST_LISTS else _MOST_ITEMS

    def merged(node: Schema | None, held: Any, new: Any, base: Any) -> Any:
        if node and type(held) is type(new) is dict:
            base = base if type(base) is dict else {}
            result = {name: item for name, item in held.items() if name in new or name not in base}
            for name, item in new.items():
                sides = held.get(name, ABSENT), item, base.get(name, ABSENT)
                result[name] = merged(node.field(name), *sides)
            return result
        if node and type(held) is type(new) is list and len(new) == 1 <= len(held) <= longest:
            if node is extended:
                return held + new
            first = base[0] if type(base) is list and base else ABSENT
            return [*held[:-1], merged(node.items, held[-1], new[0], first)]
        return held if held is not ABSENT and base is not ABSENT and same(new, base) else new

    for extended in (None, *lists[::-1][:2]):  # noqa: B007
        sides = zip(draft, example.draft, strict=True)
        yield [merged(root, held, new, example.base) for held, new in sides]
