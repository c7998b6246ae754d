"""The merges that a client-side deployer makes before it sends a patch."""

from collections.abc import Sequence
from typing import Any

import orjson

from upgradegate._kube.objects import JsonObject

# Server-side apply identifies ports and spread constraints by these too; a patch does not.
_SECONDARY_KEYS = ("protocol", "whenUnsatisfiable")


def three_way(live: Any, previous: Any, wanted: Any, owned: Sequence[JsonObject] = ()) -> Any:
    """`live` with all of `wanted`, and without what only the `previous` manifest had.

    `owned` is the managers' `fieldsV1` at this place. It shows which lists merge, and by what key.
    Any other list is replaced.
    """
    if isinstance(wanted, dict):
        return _merge_maps(_or_empty(live, dict), _or_empty(previous, dict), wanted, owned)
    if isinstance(wanted, list) and isinstance(live, list):
        return _merge_lists(live, _or_empty(previous, list), wanted, owned)
    return wanted


def _or_empty(value: Any, kind: type) -> Any:
    return value if isinstance(value, kind) else kind()


def _merge_maps(
    live: JsonObject, previous: JsonObject, wanted: JsonObject, owned: Sequence[JsonObject]
) -> JsonObject:
    named = previous | wanted
    merged = {key: value for key, value in live.items() if key not in named}
    for key, value in wanted.items():
        below = [fields[f"f:{key}"] for fields in owned if f"f:{key}" in fields]
        if key == "strategy" and below and _changes_type(live.get(key), value):
            # A Deployment's strategy retains only the keys that are sent, so not its defaults.
            merged[key] = value
        elif value is not None:
            merged[key] = three_way(live.get(key), previous.get(key), value, below)
    return merged


def _changes_type(live: Any, wanted: Any) -> bool:
    return _or_empty(wanted, dict).get("type") not in (None, _or_empty(live, dict).get("type"))


def _merge_lists(
    live: list[Any], previous: list[Any], wanted: list[Any], owned: Sequence[JsonObject]
) -> list[Any]:
    entries = [
        (orjson.loads(name.removeprefix("k:")), below)
        for fields in owned
        for name, below in fields.items()
        if name.startswith("k:")
    ]
    key = next((key for keys, _ in entries for key in keys if key not in _SECONDARY_KEYS), "")
    have, had, want = (_by_key(items, key) for items in (live, previous, wanted))
    if have is None or had is None or want is None:
        return wanted
    # What others added stays ahead of the items that it was ahead of.
    positions = {name: index for index, name in enumerate(have)}
    others = [name for name in have if name not in had and name not in want]
    merged = []
    for name, item in want.items():
        while others and positions[others[0]] < positions.get(name, -1):
            merged.append(have[others.pop(0)])
        below = [fields for keys, fields in entries if keys.get(key) == name]
        merged.append(three_way(have.get(name), had.get(name), item, below))
    return merged + [have[name] for name in others]


def _by_key(items: list[Any], key: str) -> dict[str | int, JsonObject] | None:
    """The items by their merge key. None unless each has a key of its own."""
    keyed = {
        item[key]: item
        for item in items
        if isinstance(item, dict) and isinstance(item.get(key), str | int)
    }
    return keyed if key and len(keyed) == len(items) else None
