"""Schema overlays: constraints on a kind whose CRD someone else owns."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import orjson

from upgradegate._admission.review import Request
from upgradegate._admission.verdict import Outcome, Verdict
from upgradegate._crd.errors import aggregate
from upgradegate._crd.lint.usability import require_usable_schema
from upgradegate._crd.overlay import check_overlay
from upgradegate._crd.schema import Schema
from upgradegate._crd.values import value_at
from upgradegate._crd.versions import LATEST
from upgradegate._manifests import Document, JsonObject
from upgradegate._rollout.gate import Resource
from upgradegate._rollout.records import Matching, Name, read_record
from upgradegate._rollout.target import metadata_entry

LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"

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

    def check(self, request: Request) -> Verdict | None:
        """None if the write brings in nothing that the overlay forbids."""
        new, old = request.object, request.old_object or None
        applies = any(value_at(new, path) is not None for path in self.constrained)
        if applies and (errors := check_overlay(self.schema, new, old)):
            message = f'{request.kind} "{request.name}" is invalid: {aggregate(errors, LATEST)}'
            return Verdict(self.name, Outcome.DENIED, message)
        if pruned := ", ".join(self._pruned_fields(request)):
            message = (
                f"the applied manifest sets {pruned}, which this cluster's {request.kind} does not "
                "have: the apiserver dropped it, and the rest would take effect without it"
            )
            return Verdict(self.name, Outcome.DENIED, message)
        return None

    def _pruned_fields(self, request: Request) -> Iterator[str]:
        """Pruning comes before any webhook, but client-side apply leaves a copy of its input."""
        text = metadata_entry(request.object, "annotations", LAST_APPLIED)
        if not text or text == metadata_entry(request.old_object, "annotations", LAST_APPLIED):
            return
        try:
            applied = orjson.loads(text)
        except orjson.JSONDecodeError:
            return
        for path in self.deny_if_pruned:
            names = path.split(".")
            if value_at(applied, names) is not None and value_at(request.object, names) is None:
                yield path


def read_overlay(document: Document) -> Overlay:
    """Raises InputError at the first thing that is wrong."""
    definition = read_record(_Definition, document)
    require_usable_schema(document.child("schema"))
    schema = Schema(definition.schema, ("schema",))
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
