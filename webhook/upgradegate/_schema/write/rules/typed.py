"""JSON data as the values that its schema makes of it in a rule."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeAlias

from upgradegate._kube.cel import (
    Duration,
    EvaluationError,
    PartialObject,
    Timestamp,
    UnorderedList,
    Unreadable,
    equals,
)
from upgradegate._kube.go import times
from upgradegate._kube.go.encodings import decode_base64
from upgradegate._kube.go.text import go_type
from upgradegate._kube.objects import JsonObject
from upgradegate._kube.releases import Feature, KubeVersion
from upgradegate._schema.declarations import escape
from upgradegate._schema.tree import PRESERVES_UNKNOWN, Schema, once_per_schema

Converter: TypeAlias = Callable[[Any], Any]

_STRING: JsonObject = {"type": "string"}
_FORMATS: dict[str, tuple[str, Callable[[str], Any]]] = {
    "byte": ("byte formatted string", decode_base64),
    "date": ("date formatted string", lambda text: Timestamp(*times.parse_time(text, times.DATE))),
    "date-time": (
        "date-time formatted string",
        lambda text: Timestamp(*times.parse_date_time(text)),
    ),
    "duration": ("duration", lambda text: Duration(times.parse_wordy_duration(text))),
}
_EXPECTED: dict[str, tuple[tuple[type, ...], str]] = {
    "array": ((list,), "an array for the provided schema with type=array"),
    "boolean": ((bool,), "bool, got {}"),
    "int-or-string": ((int, str), "XIntOrString value to be either a string or integer"),
    "integer": ((int,), "int, got {}"),
    "number": ((int, float), "float, got {}"),
    "object": ((dict,), "a map for the provided schema with type=object"),
    "string": ((str,), "string, got {}"),
}


@once_per_schema
def converter(schema: Schema, version: KubeVersion) -> Converter | None:
    """Return what turns a value of this schema into a rule's value, or None if it has no type.

    Types are checked here, as an update may keep values from before the schema changed.
    """
    expected = _EXPECTED.get("int-or-string" if schema.int_or_string else schema.type)
    if expected is None:
        return None
    kinds, description = expected
    convert = _by_type(schema, version)

    def guard(value: Any) -> Any:
        if type(value) in kinds:
            return convert(value) if convert else value
        if value is not None:
            return Unreadable(f"invalid data, expected {description.format(go_type(value))}")
        if schema.nullable:
            return None
        return Unreadable("invalid data, got null for schema with nullable=false")

    return guard


def _by_type(schema: Schema, version: KubeVersion) -> Converter | None:
    match "" if schema.int_or_string else schema.type:
        case "object" if schema.additional and not (schema.properties or schema.is_resource):
            convert = converter(schema.additional, version)
            return convert and (lambda data: {key: convert(item) for key, item in data.items()})
        case "object":
            return _object(schema, version)
        case "array" if schema.items:
            return _list(schema, converter(schema.items, version), version)
        case "string" if schema.format in _FORMATS:
            return _formatted(*_FORMATS[schema.format])
        case "number":
            return float
    return None


def _formatted(description: str, parse: Callable[[str], Any]) -> Converter:
    def convert(text: str) -> Any:
        try:
            return parse(text)
        except ValueError as error:
            return Unreadable(f"Invalid {description} {text}: {error}")

    return convert


def _list(schema: Schema, convert_item: Converter | None, version: KubeVersion) -> Converter | None:
    def items(data: list[Any]) -> list[Any]:
        return list(map(convert_item, data)) if convert_item else data

    by_value = version.has(Feature.UNORDERED_LISTS_BY_VALUE)
    if schema.list_type == "set":
        return lambda data: TypedSetList(items(data)) if by_value else SetList(items(data), data)
    if schema.list_type == "map":
        # The server looks for each key under its escaped name, and so misses any that has one.
        key_names = [name for name in schema.map_keys if escape(name) in (name, None)]
        kind = StrictMapList if by_value else MapList
        return lambda data: kind(items(data), key_names)
    return items if convert_item else None


def _object(schema: Schema, version: KubeVersion) -> Converter:
    fields = _resource_fields(schema) if schema.is_resource else schema.properties
    aliases = {name: alias for name in fields if (alias := escape(name)) and alias != name}
    known = {*fields, *aliases.values()}
    plain_types = {name: _plain_type(fields[name]) for name in fields.keys() - aliases.keys()}
    # A field's converter is built when an object first needs it.
    converters: dict[str, Converter | None] = {}

    def convert_object(data: dict[str, Any]) -> dict[str, Any]:
        typed, hides_a_field = data.copy(), False
        for name, item in data.items():
            if type(item) is plain_types.get(name):
                continue
            if item is None or name not in fields:
                hides_a_field = True
                continue
            if name not in converters:
                converters[name] = converter(fields[name], version)
            if convert := converters[name]:
                typed[name] = convert(item)
            if name in aliases:
                typed[aliases[name]] = typed[name]
        return _hide(typed, known, version) if hides_a_field else typed

    return convert_object


def _plain_type(schema: Schema) -> type | None:
    """Return the type of the values that need no conversion under this schema, if there is one."""
    if schema.int_or_string or schema.format in _FORMATS:
        return None
    return {"boolean": bool, "integer": int, "string": str}.get(schema.type)


def _resource_fields(schema: Schema) -> dict[str, Schema]:
    """Return a resource's fields, with the type and names that its schema need not declare."""
    metadata = schema.properties.get("metadata")
    declared = (metadata.raw.get("properties") if metadata else None) or {}
    implied: JsonObject = {
        "type": "object",
        "properties": declared | {"name": _STRING, "generateName": _STRING},
        PRESERVES_UNKNOWN: True,
    }
    fields = {"apiVersion": _STRING, "kind": _STRING, "metadata": implied}
    return schema.properties | {
        name: Schema(raw, schema, "properties", name) for name, raw in fields.items()
    }


def _hide(data: dict[str, Any], known: set[str], version: KubeVersion) -> dict[str, Any]:
    """Put null fields, and those that the schema does not name, out of a rule's reach."""
    hidden = {name: item for name, item in data.items() if item is None or name not in known}
    if not hidden:
        return data
    comparable = version.has(Feature.NULL_FIELDS_COMPARE_EQUAL) or known.isdisjoint(hidden)
    visible = {name: item for name, item in data.items() if name not in hidden}
    return PartialObject(visible, hidden, comparable=comparable)


class SetList(UnorderedList):
    """A set list of its items as stored, so a date or a whole `number` matches nothing."""

    def __init__(self, items: Sequence[Any], stored: Sequence[Any]) -> None:
        super().__init__(items)
        self._stored = stored

    def has_items(self, items: list[Any]) -> bool:
        return set(map(_member, self._stored)).issuperset(map(_member, items))

    def merged(self, items: list[Any]) -> list[Any]:
        members = set(map(_member, self._stored))
        added = [item for key, item in {_member(x): x for x in items}.items() if key not in members]
        return SetList([*self, *added], [*self._stored, *added])


def _member(item: Any) -> tuple[type, Any]:
    if isinstance(item, (dict, list, bytes)):
        kind = go_type(item)
        raise EvaluationError(f"internal error: runtime error: hash of unhashable type {kind}")
    return type(item), item


class TypedSetList(UnorderedList):
    """A set list whose members are its items as rules see them."""

    def has_items(self, items: list[Any]) -> bool:
        return set(map(_scalar, self)) == set(map(_scalar, items))

    def merged(self, items: list[Any]) -> list[Any]:
        members = set(map(_scalar, self))
        added = [item for key, item in {_scalar(x): x for x in items}.items() if key not in members]
        return TypedSetList([*self, *added])


def _scalar(item: Any) -> tuple[type, Any, int]:
    if isinstance(item, (dict, list)):
        raise EvaluationError("listSet operations are only supported on lists of scalar values")
    # One instant, written in two zones, is two members.
    return type(item), item, item.offset if type(item) is Timestamp else 0


class MapList(UnorderedList):
    def __init__(self, items: Sequence[Any], key_names: Sequence[str]) -> None:
        super().__init__(items)
        self._key_names = key_names

    def has_items(self, items: list[Any]) -> bool:
        by_key = {self._key(item): item for item in self}
        return all(
            (key := self._key(item)) in by_key and equals(by_key[key], item) for item in items
        )

    def merged(self, items: list[Any]) -> list[Any]:
        result = type(self)(self, self._key_names)
        positions = {self._key(item): position for position, item in enumerate(self)}
        for item in items:
            if (position := positions.get(self._key(item))) is None:
                result.append(item)
            else:
                result[position] = item
        return result

    def _key(self, item: Any) -> Hashable:
        if not isinstance(item, dict):
            return None
        return tuple(_member(item.get(name)) for name in self._key_names)


class StrictMapList(MapList):
    """A map list that is equal only to a list with every one of its keys."""

    def has_items(self, items: list[Any]) -> bool:
        return super().has_items(items) and set(map(self._key, items)) == set(map(self._key, self))
