"""The fields of an overlay that its kind's CRD does not have."""

from collections.abc import Iterator, Sequence

from upgradegate._commands.findings import Finding, Severity
from upgradegate._commands.lint.gates.resources import (
    children,
    misnamed,
    schemas_of,
    takes_any_field,
    unchecked,
)
from upgradegate._gates import Overlay
from upgradegate._kube.files import Document, did_you_mean
from upgradegate._schema.registry import CrdRegistry
from upgradegate._schema.tree import Schema


def lint_overlay(overlay: Overlay, document: Document, crds: CrdRegistry) -> Iterator[Finding]:
    for index, resource in enumerate(overlay.resources):
        yield from misnamed(resource, document.child("resources", index), crds)
    found = [(resource, schemas_of(resource, crds)) for resource in overlay.resources]
    yield from unchecked(document, [resource for resource, schemas in found if not schemas])
    if not all(schemas for _, schemas in found):
        return
    roots = [schema for _, schemas in found for schema in schemas]
    for node, path, known in _absent(overlay.schema, roots, ()):
        field = ".".join(path)
        # The overlay expects some clusters to lack these.
        is_foreseen = any(f"{each}.".startswith(f"{field}.") for each in overlay.deny_if_pruned)
        yield Finding.at(
            document.source,
            document.locate(node.location, key=True),
            "UnknownField",
            f"the CRD has no field {field}, so the server prunes it",
            severity=Severity.WARNING if is_foreseen else Severity.ERROR,
            field=field,
            hint=did_you_mean(path[-1], known),
        )


def _absent(
    node: Schema, owners: Sequence[Schema], path: tuple[str, ...]
) -> Iterator[tuple[Schema, tuple[str, ...], list[str]]]:
    """Each field that none of `owners` has, with the names that they do have."""
    for name, field in node.properties.items():
        if name in ("apiVersion", "kind", "metadata") and any(o.is_resource for o in owners):
            continue
        if theirs := children(owners, name):
            yield from _absent(field, theirs, (*path, name))
        elif not any(map(takes_any_field, owners)):
            yield field, (*path, name), [known for owner in owners for known in owner.properties]
    theirs = [each for owner in owners if (each := owner.items or owner.additional)]
    if theirs and (held := node.items or node.additional):
        yield from _absent(held, theirs, (*path, "*"))
