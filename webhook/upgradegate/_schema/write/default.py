"""Filling in defaults, for fields that are left out and for nulls that are not allowed."""

from typing import Any

from upgradegate._kube.objects import deep_copy
from upgradegate._schema.tree import Schema


def apply_defaults(schema: Schema, value: Any) -> Any:
    """Change `value` in place, and return it or the default that replaces it."""
    if value is None and not schema.nullable:
        value = deep_copy(schema.default)
    if type(value) is dict:
        for name, default in schema.defaults.items():
            if name not in value:
                value[name] = deep_copy(default)
        for name, item in value.items():
            if type(item) is not str and (child := schema.field(name)):
                value[name] = apply_defaults(child, item)
    elif type(value) is list and (items := schema.items):
        value[:] = [apply_defaults(items, item) for item in value]
    return value
