"""Dropping the fields that a schema does not know, and the nulls that it does not allow."""

from typing import Any

from upgradegate._kube.objects import DataPath, JsonObject, deep_copy
from upgradegate._schema.errors import ROOT, UnknownField
from upgradegate._schema.tree import RESOURCE_FIELDS, Schema

_NO_FIELDS = Schema({})


def prune(schema: Schema, value: Any, *, is_resource: bool) -> tuple[Any, list[UnknownField]]:
    """Return a copy that the later stages may change, and the unknown fields left out of it."""
    pruner = _Pruner(root_is_resource=is_resource)
    pruned = pruner.copy(schema, value, ())
    return pruned, sorted(pruner.unknown, key=lambda field: field.path.text)


class _Pruner:
    def __init__(self, *, root_is_resource: bool) -> None:
        self._root_is_resource = root_is_resource
        self.unknown: list[UnknownField] = []

    def copy(self, schema: Schema, value: Any, path: DataPath) -> Any:
        if type(value) is dict:
            return self._copy_object(schema, value, path)
        return self._copy_list(schema, value, path) if type(value) is list else value

    def _copy_list(self, schema: Schema, value: list[Any], path: DataPath) -> Any:
        if not schema.items and schema.keeps_unknown_fields:
            return deep_copy(value)
        items = schema.items or _NO_FIELDS
        return [self.copy(items, item, (*path, index)) for index, item in enumerate(value)]

    def _copy_object(self, schema: Schema, value: JsonObject, path: DataPath) -> JsonObject:
        is_resource = schema.embedded_resource or (not path and self._root_is_resource)
        properties, copy = schema.properties, {}
        for name, item in value.items():
            child = properties.get(name) or schema.additional
            if item is None and child and not child.nullable and child.default is None:
                continue
            if is_resource and name in RESOURCE_FIELDS:
                copy[name] = deep_copy(item)
            elif child:
                if type(item) is dict:
                    item = self._copy_object(child, item, (*path, name))
                elif type(item) is list:
                    item = self._copy_list(child, item, (*path, name))
                copy[name] = item
            elif schema.keeps_unknown_fields:
                copy[name] = deep_copy(item)
            elif schema.raw.get("additionalProperties") is not None:
                copy[name] = self.copy(_NO_FIELDS, item, (*path, name))
            else:
                self.unknown.append(UnknownField(ROOT.join((*path, name)), properties))
        return copy
