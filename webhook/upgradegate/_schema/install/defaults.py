"""A default must be a value that its own schema would store unchanged."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

import orjson

from upgradegate._kube.objects import deep_copy
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.errors import Violation, aggregate, bad_request, invalid
from upgradegate._schema.metadata import MalformedMetadata
from upgradegate._schema.tree import EMBEDDED, INT_OR_STRING, Schema
from upgradegate._schema.write import (
    ABSENT,
    Formats,
    check_embedded,
    check_openapi,
    check_rules,
    decode_embedded,
    prune,
)

_BARE_RESOURCE = {"apiVersion": "validation/v1", "kind": "Validation"}


def default_errors(
    node: Schema, version: KubeVersion, unrunnable: Collection[Schema]
) -> Iterator[Violation]:
    """Yield the errors in a node's default.

    `unrunnable` are the nodes with a rule, at any depth, that does not compile.
    """
    # The server does not look at the defaults of a map's values.
    if "default" not in node.raw or any(
        step.keyword == "additionalProperties" for step in node.lineage()
    ):
        return
    # On its own, so that it inherits nothing from a list that holds it.
    schema = Schema(node.raw | {EMBEDDED: True} if node.is_resource else node.raw)
    value, path = deep_copy(node.default), node.at("default")
    if surroundings := _path_from_resource(node):
        errors = _resource_field_errors(node, surroundings, version)
    else:
        if prune(schema, value, is_resource=node.is_resource)[1]:
            yield invalid(path, node.default, "must not have unknown fields")
        errors = _embedded_errors(schema, value, node, version)
    errors = errors or list(_keyword_errors(node, value, version))
    if not errors and node not in unrunnable:
        errors = _rule_errors(node, value, version)
    yield from errors


def _keyword_errors(node: Schema, value: Any, version: KubeVersion) -> Iterator[Violation]:
    """Yield the errors of a default against the OpenAPI keywords.

    The server checks a default almost as it does an object, but gives int-or-string no type.
    """
    raw = node.raw
    if INT_OR_STRING.encode() in orjson.dumps(raw):
        raw = deep_copy(raw)
        for below in Schema(raw).subtree():
            below.raw.pop(INT_OR_STRING, None)
    path, formats = node.at("default"), Formats(version, in_default=True)
    for error in check_openapi(Schema(raw), value, formats=formats, path=path):
        if (rest := error.path.text.removeprefix(path.text)).startswith("["):
            error = replace(error, path=error.path._replace(text=f"{path.text}.{rest}"))
        yield error


def _rule_errors(node: Schema, value: Any, version: KubeVersion) -> list[Violation]:
    """Return a default's rule errors: as an unratcheted update from itself, then as a create."""
    path = node.at("default")
    ratcheted: list[Violation] = []
    errors = check_rules(node, value, value, path=path, version=version, ratcheted=ratcheted)
    return errors + ratcheted or check_rules(node, value, ABSENT, path=path, version=version)


def _embedded_errors(
    schema: Schema, value: Any, node: Schema, version: KubeVersion
) -> list[Violation]:
    path = node.at("default")
    try:
        decode_embedded(schema, value, version, path)
    except MalformedMetadata as malformed:
        return [bad_request(malformed.path, str(malformed))]
    return list(check_embedded(schema, value, version, path))


def _path_from_resource(node: Schema) -> list[Schema]:
    """Return the steps from a resource to a node in its type or metadata, or else none."""
    steps: list[Schema] = []
    for step in node.lineage():
        if step.is_resource:
            steps = []
        elif steps or step.is_resource_field:
            steps.append(step)
    return steps


def _resource_field_errors(
    node: Schema, steps: list[Schema], version: KubeVersion
) -> list[Violation]:
    """Put the default in a resource that has nothing else, and check that."""
    resource = deep_copy(node.default)
    for step in reversed(steps):
        resource = [resource] if step.keyword == "items" else {step.key: resource}
    resource = _BARE_RESOURCE | resource
    schema = Schema({EMBEDDED: True})
    try:
        decode_embedded(schema, resource, version)
        errors = list(check_embedded(schema, resource, version))
        problem = aggregate(errors, version) if errors else ""
    except MalformedMetadata as malformed:
        problem = str(malformed)
    detail = f"must result in valid metadata: {problem}"
    return [invalid(node.at("default"), node.default, detail)] if problem else []
