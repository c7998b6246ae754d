"""Pairing the parts of an object with those of its stored version, and telling what changed.

An update may keep an invalid value that it leaves unchanged. Objects and maps pair by name, and
map lists by their keys; the items of any other list have no old value.
"""

from collections.abc import Hashable, Iterable
from typing import Any, Final

from upgradegate._kube.objects import identity, same
from upgradegate._schema.tree import Schema

ABSENT: Final = object()


def old_field(old: Any, name: str) -> Any:
    return old.get(name, ABSENT) if type(old) is dict else ABSENT


def old_items(schema: Schema, items: list[Any], old: Any) -> list[Any]:
    """The old value of each of `items`, or ABSENT."""
    if schema.list_type != "map" or type(old) is not list:
        return [ABSENT] * len(items)
    # Of old items with the same key, the first counts.
    by_key = {_key(schema, item): item for item in reversed(old)}
    by_key[None] = ABSENT
    return [by_key.get(_key(schema, item), ABSENT) for item in items]


def _key(schema: Schema, item: Any) -> Hashable:
    """Return a map list item's key, or None unless each key field holds a scalar."""
    values = [old_field(item, name) for name in schema.map_keys]
    if all(type(value) in (str, int, float, bool) for value in values):
        return identity(values)
    return None


def unchanged(schema: Schema, value: Any, old: Any) -> bool:
    """Whether a value is the same as its old one.

    Order in a map list is no change. A field that has no schema always counts as one.
    """
    if type(value) is not type(old):
        return False
    if type(value) is dict:
        return len(value) == len(old) and all(
            (child := schema.field(name)) and unchanged(child, item, old_field(old, name))
            for name, item in value.items()
        )
    if type(value) is list and schema.list_type == "map" and (items := schema.items):
        pairs = zip(value, old_items(schema, value, old), strict=True)
        return len(value) == len(old) and all(unchanged(items, *pair) for pair in pairs)
    return same(value, old)


class Comparison:
    """A value beside its old one. It remembers its answers, as many errors share their parents."""

    def __init__(self, schema: Schema, value: Any, old: Any) -> None:
        self._schema = schema
        self._value = value
        self._old = old
        self._unchanged = unchanged(schema, value, old)
        self._old_items = old_items(schema, value, old) if type(value) is list else []
        self._children: dict[str | int, Comparison | None] = {}

    def leaves_alone(self, path: Iterable[str | int]) -> bool:
        """Whether the value at `path`, or one that holds it, is unchanged."""
        current = self
        for part in path:
            if current._unchanged:
                break
            if part not in current._children:
                current._children[part] = current._child(part)
            if (child := current._children[part]) is None:
                return False
            current = child
        return current._unchanged

    def _child(self, part: str | int) -> "Comparison | None":
        if isinstance(part, int):
            schema, old = self._schema.items, self._old_items[part]
        else:
            schema, old = self._schema.field(part), old_field(self._old, part)
        return Comparison(schema, self._value[part], old) if schema and old is not ABSENT else None
