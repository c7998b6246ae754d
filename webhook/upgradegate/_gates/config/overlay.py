"""The `Overlay` document: constraints on a kind whose CRD someone else owns."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from upgradegate._gates.definition import Resource
from upgradegate._kube.files import Document
from upgradegate._kube.files.records import Matching, Name, read_record
from upgradegate._kube.objects import JsonObject
from upgradegate._schema.errors import ROOT
from upgradegate._schema.install import require_usable_schema
from upgradegate._schema.tree import Schema

_DottedPath = Annotated[str, Matching(r"[^.]+(\.[^.]+)*", "field names joined by dots")]


@dataclass(frozen=True)
class _Definition:
    """The `Overlay` document."""

    name: Name
    resources: tuple[Resource, ...]
    schema: JsonObject
    deny_if_pruned: tuple[_DottedPath, ...] = ()


@dataclass(frozen=True)
class Overlay:
    name: str
    resources: tuple[Resource, ...]
    schema: Schema
    constrained: tuple[tuple[str, ...], ...]
    deny_if_pruned: tuple[str, ...]


def read_overlay(document: Document) -> Overlay:
    """Read an overlay. Raises InputError at the first thing that is wrong."""
    definition = read_record(_Definition, document)
    require_usable_schema(document.child("schema"))
    schema = Schema(definition.schema, ROOT.child("schema"))
    constrained = tuple(_constrained_paths(schema, ()))
    return Overlay(
        definition.name, definition.resources, schema, constrained, definition.deny_if_pruned
    )


def _constrained_paths(schema: Schema, path: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """The outermost schemas that do more than hold fields. The chart matches on the same ones."""
    if schema.raw.keys() - {"type", "description"} != {"properties"}:
        yield path
        return
    for name, field in schema.properties.items():
        yield from _constrained_paths(field, (*path, name))
