"""Pruning, defaults, keywords and list types in one pass, for an object that has no fault.

The pass either gives what the stages would, or gives up and leaves the object to them. It gives up
on every fault, and on what is rare and subtle: nulls, unknown fields, embedded resources, and a
value that passes for another type, as a list does for text with a format.
"""

from typing import Any

from upgradegate._kube.objects import JsonObject, deep_copy
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.errors import ROOT
from upgradegate._schema.tree.tree import EMBEDDED, PRESERVES_UNKNOWN, Schema, once_per_schema
from upgradegate._schema.tree.walk import reaches
from upgradegate._schema.write.list_types import check_list, is_unique_list
from upgradegate._schema.write.openapi import Formats
from upgradegate._schema.write.openapi.screen import screen_for

_ANYTHING = Schema({PRESERVES_UNKNOWN: True})
_ANY_TEXT = Schema({"type": "string"})
_LEAF_TYPES = {"string": (str,), "integer": (int,), "number": (int, float), "boolean": (bool,)}
_NOT_NULL = (str, int, float, bool, list, dict)


class _GiveUpError(Exception):
    pass


class _Place:
    """A place in an object. Places are built when a value first reaches them.

    This one takes no value at all.
    """

    def __init__(self, schema: Schema, formats: Formats) -> None:
        self._schema = schema
        self._formats = formats
        self._screen = screen_for(schema, formats)
        self.remembered_type: type | None = None
        self.remembered = self._screen.remembered

    def take(self, value: Any) -> Any:
        """A copy of the value with its defaults, which passes the keywords and the list types."""
        raise _GiveUpError


class _Leaf(_Place):
    """Its schema has no fields or items."""

    def __init__(self, schema: Schema, formats: Formats) -> None:
        super().__init__(schema, formats)
        self.remembered_type = self._screen.remembered_type
        untyped = _NOT_NULL if schema.keeps_unknown_fields else ()
        self._types = (int, str) if schema.int_or_string else _LEAF_TYPES.get(schema.type, untyped)

    def take(self, value: Any) -> Any:
        kind = type(value)
        if kind not in self._types or not self._screen.passes(value):
            raise _GiveUpError
        return deep_copy(value) if kind is dict or kind is list else value


class _Metadata(_Place):
    """It is already a decoded copy, and is not pruned."""

    def take(self, value: Any) -> Any:
        if not self._screen.passes(value):
            raise _GiveUpError
        return value


class _List(_Place):
    def __init__(self, schema: Schema, items: Schema, formats: Formats) -> None:
        super().__init__(schema, formats)
        self._objections = self._screen.objections(list)
        self._is_unique = is_unique_list(schema.raw)
        self._take_item = _place(items, formats).take

    def take(self, value: Any) -> Any:
        if type(value) is not list:
            raise _GiveUpError
        copy = list(map(self._take_item, value))
        for objection in self._objections:
            if objection(copy):
                raise _GiveUpError
        if self._is_unique and any(check_list(self._schema, copy, ROOT)):
            raise _GiveUpError
        return copy


class _Object(_Place):
    def __init__(self, schema: Schema, formats: Formats) -> None:
        super().__init__(schema, formats)
        self._objections = self._screen.objections(dict)
        self._defaults = schema.defaults
        self._fields: dict[str, _Place] = {}
        self._other: _Place | None = None

    def take(self, value: Any) -> Any:
        if type(value) is not dict:
            raise _GiveUpError
        copy, fields = value.copy(), self._fields
        for name in self._defaults:
            if name not in copy:
                copy[name] = self._defaults[name]
        for name, item in copy.items():
            field = fields.get(name) or self._field(name)
            # Most fields are scalars that were seen before, and those are spared even a call.
            if type(item) is not field.remembered_type or item not in field.remembered:
                copy[name] = field.take(item)
        for objection in self._objections:
            if objection(copy):
                raise _GiveUpError
        return copy

    def _field(self, name: str) -> _Place:
        schema = self._schema
        if child := schema.properties.get(name):
            return self._fields.setdefault(name, _place(child, self._formats))
        if self._other is None:
            if not (schema.additional or schema.keeps_unknown_fields):
                raise _GiveUpError
            self._other = _place(schema.additional or _ANYTHING, self._formats)
        return self._other


class OnePass(_Object):
    """The root of a resource, whose type and metadata need no schema."""

    def __init__(self, schema: Schema, version: KubeVersion) -> None:
        formats = Formats(version)
        super().__init__(schema, formats)
        for name in ("apiVersion", "kind"):
            self._fields[name] = _place(schema.field(name) or _ANY_TEXT, formats)
        metadata = schema.field("metadata") or _ANYTHING
        is_plain = not schema.embedded_resource and not reaches(metadata, _is_more_than_keywords)
        self._fields["metadata"] = (_Metadata if is_plain else _Place)(metadata, formats)

    def decode(self, sent: JsonObject, metadata: JsonObject) -> JsonObject | None:
        """The object with its decoded metadata and its defaults, or None to ask the stages."""
        if sent.get("metadata") is None:
            return None
        try:
            decoded: JsonObject = self.take({**sent, "metadata": metadata})
        except _GiveUpError:
            return None
        return decoded

    def vouches_for(self, prepared: JsonObject, decoded: JsonObject) -> bool:
        """Whether what `decode` gave still has no fault, now that the server has set its fields."""
        try:
            for name, item in prepared.items():
                is_replaced = name not in decoded or item is not decoded[name]
                if is_replaced and (self._fields.get(name) or self._field(name)).take(item) != item:
                    return False
        except _GiveUpError:
            return False
        return not any(objection(prepared) for objection in self._objections)


one_pass_for = once_per_schema(OnePass)


def _place(schema: Schema, formats: Formats) -> _Place:
    if schema.embedded_resource:
        return _Place(schema, formats)
    if schema.type == "object":
        return _Object(schema, formats)
    if schema.type == "array" and schema.items:
        return _List(schema, schema.items, formats)
    if schema.properties or schema.additional or schema.items or is_unique_list(schema.raw):
        return _Place(schema, formats)
    return _Leaf(schema, formats)


def _is_more_than_keywords(raw: JsonObject) -> bool:
    return "default" in raw or EMBEDDED in raw or is_unique_list(raw)
