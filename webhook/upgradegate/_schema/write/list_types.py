"""Set lists hold each value once, and map lists each key."""

from collections.abc import Hashable, Iterator
from typing import Any

from upgradegate._kube.objects import JsonObject, identity
from upgradegate._schema.errors import ROOT, Reason, Violation, invalid
from upgradegate._schema.tree import LIST_TYPE, Breadcrumbs, Schema, follow, values_with


def check_list_types(schema: Schema, value: Any) -> list[Violation]:
    return [
        error
        for list_schema, items, crumbs in values_with(_is_unique_list, schema, value)
        if type(items) is list
        for error in _check_list(list_schema, items, crumbs)
    ]


def _is_unique_list(raw: JsonObject) -> bool:
    return raw.get(LIST_TYPE) in ("set", "map")


def _check_list(schema: Schema, items: list[Any], crumbs: Breadcrumbs) -> Iterator[Violation]:
    keys = items
    if schema.list_type == "map":
        for index, item in enumerate(items):
            if item is not None and type(item) is not dict:
                detail = "must be an object for an array of list-type map"
                yield invalid(follow(ROOT, crumbs).index(index), item, detail)
                return
        keys = [
            {name: item[name] for name in schema.map_keys if name in item} if item else {}
            for item in items
        ]
    counts: dict[Hashable, int] = {}
    for index, key in enumerate(map(identity, keys) if len(keys) > 1 else ()):
        counts[key] = counts.get(key, 0) + 1
        if counts[key] == 2:  # the server reports no later repeat
            path, constraint = follow(ROOT, crumbs).index(index), (*schema.location, LIST_TYPE)
            yield Violation(path, Reason.DUPLICATE, keys[index], "", constraint)
