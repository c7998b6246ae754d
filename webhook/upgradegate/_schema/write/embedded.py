"""Values marked `x-kubernetes-embedded-resource`: each has its own type and metadata."""

from collections.abc import Iterator
from typing import Any

from upgradegate._kube.go import names
from upgradegate._kube.objects import JsonObject
from upgradegate._kube.releases import Feature, KubeVersion
from upgradegate._schema.errors import (
    ROOT,
    FieldPath,
    UnknownField,
    Violation,
    invalid,
    required,
)
from upgradegate._schema.metadata import (
    MalformedMetadata,
    check_metadata,
    decode_metadata,
    path_segment_problems,
)
from upgradegate._schema.tree import EMBEDDED, Schema, follow, values_with

_TYPE_FIELDS = ("apiVersion", "kind")
_EMPTY = "must not be empty"


def _is_embedded(raw: JsonObject) -> bool:
    return bool(raw.get(EMBEDDED))


def _embedded(schema: Schema, value: Any, path: FieldPath) -> list[tuple[JsonObject, FieldPath]]:
    found = values_with(_is_embedded, schema, value)
    return [(resource, follow(path, at)) for _, resource, at in found if type(resource) is dict]


def decode_embedded(
    schema: Schema, value: Any, version: KubeVersion, path: FieldPath = ROOT
) -> list[UnknownField]:
    """Replace each embedded metadata with its decoded form. Raises MalformedMetadata."""
    unknown: list[UnknownField] = []
    for resource, at in _embedded(schema, value, path):
        for field in _TYPE_FIELDS:
            if type(resource.get(field, "")) is not str:
                raise _malformed(at.child(field), resource[field], "must be a string", version)
        if "metadata" in resource:
            try:
                resource["metadata"], found = decode_metadata(
                    resource["metadata"], at.child("metadata")
                )
            except MalformedMetadata as error:
                raise _malformed(error.path, resource["metadata"], str(error), version) from error
            unknown += found
    return unknown


def _malformed(path: FieldPath, value: Any, cause: str, version: KubeVersion) -> MalformedMetadata:
    return MalformedMetadata(path, invalid(path, value, cause).render(version))


def check_embedded(
    schema: Schema, value: Any, version: KubeVersion, path: FieldPath = ROOT
) -> Iterator[Violation]:
    """Yield the errors of embedded resources, which have been through `decode_embedded`."""
    for resource, at in _embedded(schema, value, path):
        for field in _TYPE_FIELDS:
            if field not in resource:
                yield required(at.child(field)).before(Feature.SHORTER_ERROR_DETAILS, _EMPTY)
        for field in _TYPE_FIELDS:
            if field in resource and (problem := _type_problem(field, resource[field])):
                yield invalid(at.child(field), resource[field], problem)
        if resource.get("metadata"):
            named = {"name": "unnamed", **resource["metadata"]}
            yield from check_metadata(named, at.child("metadata"), path_segment_problems, version)


def _type_problem(field: str, value: str) -> str:
    if not value:
        return _EMPTY
    if field == "apiVersion":
        return f"unexpected GroupVersion string: {value}" if value.count("/") > 1 else ""
    return "".join(names.kind_name(value))
