"""Built-in kinds as OpenAPI schemas, so that `lint` can type a gate as it does with a CRD."""

from functools import cache

from upgradegate._kube.go import json_decoding as go
from upgradegate._kube.objects import JsonObject
from upgradegate._schema.built_in.table import BuiltInKind, find_kind, releases_by_kind
from upgradegate._schema.tree import PRESERVES_UNKNOWN, Schema

_TYPES: dict[tuple[type, ...], str] = {(str,): "string", (int,): "integer", (bool,): "boolean"}


@cache
def kinds_in(group: str) -> list[BuiltInKind]:
    """Return a group's kinds in every release: a gate may read a field that only some have."""
    return [
        kind
        for name, releases in releases_by_kind().items()
        if name.group == group
        for release in releases
        if (kind := find_kind(name, release))
    ]


def schema_of(kind: BuiltInKind) -> Schema:
    return Schema(_as_openapi(kind.go_type, ()))


def _as_openapi(go_type: go.GoType, holders: tuple[str, ...]) -> JsonObject:
    """Return the schema of a Go type. A struct that holds itself is open from there on."""
    match go_type:
        case go.Struct(name=name, fields=fields) if name not in holders:
            properties = {
                key: _as_openapi(field, (*holders, name)) for key, field in fields.items()
            }
            return {"type": "object", "properties": properties}
        case go.Container(accepts=accepts, element=element) if accepts is list:
            return {"type": "array", "items": _as_openapi(element, holders)}
        case go.Container(element=element):
            return {"type": "object", "additionalProperties": _as_openapi(element, holders)}
        case go.Scalar(accepts=types) if types in _TYPES:
            return {"type": _TYPES[types]}
    return {PRESERVES_UNKNOWN: True}
