"""Set lists hold each value once, and map lists each key."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any

from upgradegate._kube.objects import JsonObject, identity
from upgradegate._schema.errors import ROOT, FieldPath, Reason, Violation, invalid
from upgradegate._schema.tree import LIST_TYPE, Breadcrumbs, Schema, follow, values_with


def check_list_types(schema: Schema, value: Any, path: FieldPath = ROOT) -> list[Violation]:
    return [
        error
        for list_schema, items, crumbs in values_with(_is_unique_list, schema, value)
        if type(items) is list
        for error in _check_list(list_schema, items, path, crumbs)
    ]


def _is_unique_list(raw: JsonObject) -> bool:
    return raw.get(LIST_TYPE) in ("set", "map")


def _check_list(
    schema: Schema, items: list[Any], root: FieldPath, crumbs: Breadcrumbs
) -> Iterator[Violation]:
    if schema.list_type == "map":
        for index, item in enumerate(items):
            if item is not None and type(item) is not dict:
                detail = "must be an object for an array of list-type map"
                yield invalid(follow(root, crumbs).index(index), item, detail)
                return
    if len(items) < 2:
        return
    keys = items
    if schema.list_type == "map":
        keys = [
            {name: item[name] for name in schema.map_keys if name in item} if item else {}
            for item in items
        ]
    for index in _first_repeats(list(map(identity, keys))):
        constraint = (*schema.location, LIST_TYPE)
        path = follow(root, crumbs).index(index)
        yield Violation(path, Reason.DUPLICATE, keys[index], "", constraint)


def _first_repeats(keys: list[Hashable]) -> Iterator[int]:
    """Yield the index of each key's second occurrence: the server reports no later one."""
    if len(set(keys)) == len(keys):
        return
    seen: Counter[Hashable] = Counter()
    for index, key in enumerate(keys):
        seen[key] += 1
        if seen[key] == 2:
            yield index
