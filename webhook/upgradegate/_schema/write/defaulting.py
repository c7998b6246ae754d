"""Filling in defaults, for fields that are left out and for nulls that are not allowed."""

from typing import Any

from upgradegate._kube.objects import JsonObject, deep_copy
from upgradegate._schema.tree import Schema, Subtree, subtree_with

_SCALARS = frozenset({str, int, float, bool})


def apply_defaults(schema: Schema, value: Any) -> Any:
    """Change `value` in place, and return it or the default that replaces it."""
    return _fill(subtree_with(schema, _has_default), value)


def _has_default(raw: JsonObject) -> bool:
    return raw.get("default") is not None


def _fill(node: Subtree, value: Any) -> Any:
    schema = node.schema
    if value is None and not schema.nullable:
        value = deep_copy(schema.default)
    if type(value) is dict:
        for name, default in schema.defaults.items():
            if name not in value:
                value[name] = default if type(default) is str else deep_copy(default)
        properties, additional = node.properties, node.additional
        for name, item in value.items():
            if type(item) not in _SCALARS and (child := properties.get(name, additional)):
                value[name] = _fill(child, item)
    elif type(value) is list and (items := node.items):
        for index, item in enumerate(value):
            value[index] = _fill(items, item)
    return value
