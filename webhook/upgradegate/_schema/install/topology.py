"""The rules for `x-kubernetes-list-type`, its map keys, and `x-kubernetes-map-type`."""

from collections.abc import Iterator

from upgradegate._schema.errors import (
    OMITTED,
    Violation,
    forbidden,
    invalid,
    not_supported,
    required,
    text_list,
)
from upgradegate._schema.install.wording import missing_or_invalid
from upgradegate._schema.tree.tree import LIST_TYPE, MAP_KEYS, MAP_TYPE, Schema

_MARKERS = {
    MAP_TYPE: ("object", ("atomic", "granular")),
    LIST_TYPE: ("array", ("atomic", "set", "map")),
}
_IF_MAP = f"if {LIST_TYPE} is map"
_IF_PARENT_IS_MAP = f"if parent array's {LIST_TYPE} is map"


def topology_errors(node: Schema) -> Iterator[Violation]:
    for marker, (wanted, choices) in _MARKERS.items():
        if marker in node.raw and node.type != wanted:
            detail = f"must be {wanted} if {marker} is specified"
            yield missing_or_invalid(node.at("type"), node.type, detail)
        if marker in node.raw and node.raw[marker] not in choices:
            yield not_supported(node.at(marker), node.raw[marker], choices)
    list_type, items = node.raw.get(LIST_TYPE), node.items
    if list_type == "map":
        yield from _map_errors(node, items)
    elif node.map_keys:
        at, detail = node.at(LIST_TYPE), f"must be map if {MAP_KEYS} is non-empty"
        yield required(at, detail) if list_type is None else invalid(at, list_type, detail)
    if items and list_type == "set" and node.type == "array":
        yield from _set_errors(items)
    if items and list_type in ("set", "map") and items.nullable:
        yield forbidden(items.at("nullable"), f"cannot be nullable when {LIST_TYPE} is {list_type}")


def _set_errors(items: Schema) -> Iterator[Violation]:
    detail = f"must be atomic as item of a list with {LIST_TYPE}=set"
    shown = items.raw.get(LIST_TYPE)  # in both cases
    if items.type == "array" and shown not in (None, "atomic"):
        yield invalid(items.at(LIST_TYPE), shown, detail)
    if items.type == "object" and items.raw.get(MAP_TYPE) != "atomic":
        yield invalid(items.at(MAP_TYPE), shown, detail)


def _map_errors(node: Schema, items: Schema | None) -> Iterator[Violation]:
    keys = node.map_keys
    if not keys:
        yield required(node.at(MAP_KEYS), f"must not be empty {_IF_MAP}")
    if "items" not in node.raw:
        yield required(node.at("items"), f"must have a schema {_IF_MAP}")
        return
    if items is None:
        yield invalid(node.at("items"), OMITTED, f"must only have a single schema {_IF_MAP}")
        return
    fields = items.properties
    if items.type != "object":
        yield invalid(items.at("type"), items.type, f"must be object {_IF_PARENT_IS_MAP}")
    else:
        at, shown = node.at(MAP_KEYS), text_list(keys)
        if set(keys) - fields.keys():
            yield invalid(at, shown, "entries must all be names of item properties")
        if len(set(keys)) < len(keys):
            yield invalid(at, shown, "must not contain duplicate entries")
    for key in dict.fromkeys(keys):
        if key in fields:
            yield from _key_errors(fields[key], items)


def _key_errors(key: Schema, items: Schema) -> Iterator[Violation]:
    because = f"this property is in {MAP_KEYS}, so it"
    if key.type in ("array", "object") and items.type == "object":
        yield invalid(key.at("type"), items.type, f"must be a scalar type {_IF_PARENT_IS_MAP}")
    if "default" not in key.raw and key.key not in items.raw.get("required", ()):
        yield required(
            key.at("default"), f"{because} must have a default or be a required property"
        )
    if key.nullable:
        yield forbidden(key.at("nullable"), f"{because} cannot be nullable")
