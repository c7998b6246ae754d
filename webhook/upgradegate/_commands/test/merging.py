"""The patches of suites: JSON merge patches, in which `$0` can also name an item of a list."""

import re
from typing import Any

import orjson

from upgradegate._kube.objects import DataPath, JsonObject, merge_patch, same

_ITEM = re.compile(r"\$[0-9]{1,9}")


class PartError(Exception):
    """A mistake at `path` in one of the parts of an object."""

    def __init__(self, path: DataPath, cause: str) -> None:
        super().__init__(cause)
        self.path = path


def patched(base: Any, patch: Any, path: DataPath = ()) -> Any:
    """Mappings merge, null removes a key, and anything else replaces. Raises PartError."""
    if not isinstance(patch, dict):
        return patch
    if patch and not isinstance(base, dict) and all(map(_ITEM.fullmatch, patch)):
        return _with_items(base if isinstance(base, list) else [], patch, path)
    merged = dict(base) if isinstance(base, dict) else {}
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = patched(merged.get(key), value, (*path, key))
    return merged


def short_patch(base: JsonObject, obj: JsonObject) -> JsonObject | None:
    """None if no patch can make `obj`, as when that has a new null."""
    patch = _shortened(base, obj)
    try:
        return patch if same(patched(base, patch), obj) else None
    except PartError:
        return None


def _with_items(base: list[Any], patch: JsonObject, path: DataPath) -> list[Any]:
    items = list(base)
    for key, value in patch.items():
        if (index := int(key[1:])) >= len(items):
            raise PartError((*path, key), f"the parts before this one have no item {index} here")
        items[index] = patched(items[index], value, (*path, key))
    return items


def _shortened(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: _shortened(old.get(key), new.get(key)) for key in merge_patch(old, new)}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        changed = (index for index, item in enumerate(new) if not same(old[index], item))
        by_item = {f"${index}": _shortened(old[index], new[index]) for index in changed}
        return min(new, by_item, key=lambda patch: len(orjson.dumps(patch)))
    return new
