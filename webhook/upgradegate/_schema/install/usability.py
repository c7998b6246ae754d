"""The guard before any use of a schema: the stages take its shape and structure for granted."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from weakref import WeakSet

import orjson

from upgradegate._kube.cel import CelFeatures
from upgradegate._kube.files import Document
from upgradegate._kube.go.json_decoding import DecodeError, decode
from upgradegate._kube.objects import same
from upgradegate._kube.releases import DEFAULT_RELEASE, KubeVersion
from upgradegate._schema.definition import SEE_LINT, Crd
from upgradegate._schema.errors import OMITTED, ROOT, GoValue, UnknownField, Violation
from upgradegate._schema.install import go_types
from upgradegate._schema.install.defaults import default_errors
from upgradegate._schema.install.keywords import (
    missing_map_keys,
    unknown_type,
    unsupported_keywords,
)
from upgradegate._schema.install.repeats import distinct_nodes
from upgradegate._schema.install.rules import compile_rules, typing_fault
from upgradegate._schema.install.structure import structure_errors
from upgradegate._schema.tree import Schema

_known_usable: defaultdict[KubeVersion, WeakSet[Crd]] = defaultdict(WeakSet)


def require_usable(crd: Crd, kube_version: KubeVersion = DEFAULT_RELEASE) -> None:
    """Raise InputError for a CRD that objects cannot be checked against.

    Any other has its `schemas` replaced with what the server decodes, which has no stray null.
    """
    if crd in _known_usable[kube_version]:
        return
    try:
        decoded = decode(go_types.CRD, crd.document.data)[0]
    except DecodeError as refusal:
        raise crd.document.error(refusal.parts, f"{refusal}{SEE_LINT}") from None
    # That an older release would not install a rule is for `lint` to say.
    features = kube_version.stored_cel | DEFAULT_RELEASE.cel
    schemas: dict[str, Schema] = {}
    previous = None
    for index, entry in enumerate(decoded["spec"]["versions"]):
        raw = entry["schema"]["openAPIV3Schema"]
        path = ROOT.join(("spec", "versions", index, "schema", "openAPIV3Schema"))
        schemas[entry["name"]] = schema = Schema(raw, path)
        # A version that was promoted often keeps its schema.
        for error in () if same(raw, previous) else _obstacles(schema, features):
            raise crd.document.error(error.path.parts, _brief(error, kube_version) + SEE_LINT)
        previous = raw
    crd.schemas = schemas
    _known_usable[kube_version].add(crd)


def require_usable_schema(document: Document) -> None:
    """Raise InputError for an unusable schema on its own, or for an unknown keyword in it."""
    try:
        raw, extra = decode(go_types.SCHEMA, document.data)
    except DecodeError as refusal:
        raise document.error(refusal.parts, str(refusal)) from None
    for parts, known, _ in sorted(extra, key=lambda field: not field.is_reported):
        raise document.error(parts, str(UnknownField(ROOT.join(parts), known)), key=True)
    for error in _obstacles(Schema(raw), DEFAULT_RELEASE.cel):
        raise document.error(error.path.parts, _brief(error, DEFAULT_RELEASE))


def _obstacles(root: Schema, features: CelFeatures) -> Iterator[Violation]:
    """Yield the errors that make a schema unusable.

    Only the first counts, since each check relies on those before it.
    """
    nodes = distinct_nodes(root)
    for node in nodes:
        yield from unknown_type(node)
        yield from unsupported_keywords(node)
        yield from missing_map_keys(node)
    yield from structure_errors(nodes, DEFAULT_RELEASE)
    for node in nodes:
        if "default" in node.raw and _holds_resource_fields(node):
            yield from default_errors(node, DEFAULT_RELEASE, unrunnable=[node])
    distinct: dict[object, Schema] = {}
    for node in (each for each in nodes if each.rules):
        distinct.setdefault(node if _has_its_own_types(node) else orjson.dumps(node.raw), node)
    for node in distinct.values():
        yield from filter(None, (each.error for each in compile_rules(node, features)))


def _has_its_own_types(node: Schema) -> bool:
    """Whether the node's place, and not its keywords alone, decides how its rules compile."""
    return bool(typing_fault(node)) or any(step.is_resource_field for step in node.lineage())


def _holds_resource_fields(node: Schema) -> bool:
    """Whether the node's default would set a resource's type or metadata.

    Such a default goes in after metadata is decoded, so no stage would catch its shape.
    """
    is_inside = any(step.is_resource_field for step in node.lineage())
    return is_inside or any(below.is_resource for below in node.subtree())


def _brief(error: Violation, version: KubeVersion) -> str:
    """Return the error as one line, without the copy of a whole rule."""
    if isinstance(error.value, GoValue):
        error = replace(error, value=OMITTED)
    return error.render(version).partition("\n")[0]
