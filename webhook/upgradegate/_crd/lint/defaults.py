"""A default must be a value that its own schema would store unchanged."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import reduce
from operator import getitem
from typing import Any, cast

from upgradegate._crd.errors import FieldError, FieldPath, Reason, aggregate
from upgradegate._crd.lint.tree import EMBEDDED, INT_OR_STRING, Node
from upgradegate._crd.lint.wording import invalid
from upgradegate._crd.metadata.decoding import MalformedMetadata
from upgradegate._crd.metadata.embedded import check_embedded, decode_embedded
from upgradegate._crd.openapi import check_openapi
from upgradegate._crd.openapi.formats import is_known_format
from upgradegate._crd.prune import prune
from upgradegate._crd.ratchet import ABSENT
from upgradegate._crd.rules import check_rules
from upgradegate._crd.schema import Schema
from upgradegate._crd.values import deep_copy
from upgradegate._crd.versions import KubeVersion
from upgradegate._manifests import JsonObject

_GO_NUMBERS = {"integer": "int64", "number": "float64"}
_BARE_RESOURCE = {"apiVersion": "validation/v1", "kind": "Validation"}


def default_errors(
    node: Node, version: KubeVersion, unrunnable: Collection[Node]
) -> Iterator[FieldError]:
    """`unrunnable` are the nodes with a rule, at any depth, that does not compile."""
    # The server does not look at the defaults of a map's values.
    if "default" not in node.raw or any(
        step.keyword == "additionalProperties" for step in node.lineage()
    ):
        return
    schema = Schema(node.raw | {EMBEDDED: True} if node.is_resource else node.raw)
    value, path = deep_copy(node.raw["default"]), node.at("default")
    if surroundings := _path_from_resource(node):
        errors = _resource_field_errors(node, surroundings, version)
    else:
        if prune(schema, value, is_resource=node.is_resource)[1]:
            yield invalid(path, node.raw["default"], "must not have unknown fields")
        errors = _embedded_errors(schema, value, node, version)
    errors = errors or list(_keyword_errors(schema, value, path))
    if not errors and node not in unrunnable:
        errors = _rule_errors(schema, value, node, version)
    yield from errors


def _keyword_errors(schema: Schema, value: Any, path: FieldPath) -> Iterator[FieldError]:
    """The server checks a default as it does an object, but first strips no unknown format."""
    for error in check_openapi(schema, value, path=path):
        below = error.path.text.removeprefix(path.text)
        if below.startswith("["):
            error = replace(error, path=replace(error.path, text=f"{path.text}.{below}"))
        if error.constraint and error.constraint[-1] == "type" and error.value != "null":
            raw = reduce(getitem, error.constraint[:-1], cast(Any, schema.raw))
            if raw.get("format") and not is_known_format(raw["format"]):
                yield from _beside_format(error, raw)
                continue
        yield error


def _beside_format(wrong_type: FieldError, raw: JsonObject) -> Iterator[FieldError]:
    """A format takes the place of the type in the message, and lets any text or list pass."""
    if wrong_type.value not in ("string", "array"):
        found = _GO_NUMBERS.get(str(wrong_type.value), "")
        subject = wrong_type.detail.rpartition(" must be of type ")[0]
        detail = f'{subject} must be of type {raw["format"]}: "{found}"'
        yield replace(wrong_type, value=found, detail=detail)
    elif raw.get("type") in _GO_NUMBERS or raw.get(INT_OR_STRING):
        yield wrong_type


def _rule_errors(schema: Schema, value: Any, node: Node, version: KubeVersion) -> list[FieldError]:
    """As an update from itself, with nothing forgiven, and then as a create."""
    path = node.at("default")
    forgiven: list[FieldError] = []
    errors = check_rules(schema, value, value, path=path, version=version, ratcheted=forgiven)
    return errors + forgiven or check_rules(schema, value, ABSENT, path=path, version=version)


def _embedded_errors(
    schema: Schema, value: Any, node: Node, version: KubeVersion
) -> list[FieldError]:
    path = node.at("default")
    try:
        decode_embedded(schema, value, version, path)
    except MalformedMetadata as malformed:
        return [FieldError(malformed.path, Reason.BAD_REQUEST, detail=str(malformed))]
    return list(check_embedded(schema, value, path))


def _path_from_resource(node: Node) -> list[Node]:
    """For a node in a resource's type or metadata, the steps from that resource. Else empty."""
    steps: list[Node] = []
    for step in node.lineage():
        if step.is_resource:
            steps = []
        elif steps or step.is_resource_field:
            steps.append(step)
    return steps


def _resource_field_errors(node: Node, steps: list[Node], version: KubeVersion) -> list[FieldError]:
    """Put the default in a resource that has nothing else, and check that."""
    resource = deep_copy(node.raw["default"])
    for step in reversed(steps):
        resource = [resource] if step.keyword == "items" else {step.key: resource}
    resource = _BARE_RESOURCE | resource
    schema = Schema({EMBEDDED: True})
    try:
        decode_embedded(schema, resource, version)
        errors = list(check_embedded(schema, resource))
        problem = aggregate(errors, version) if errors else ""
    except MalformedMetadata as malformed:
        problem = str(malformed)
    detail = f"must result in valid metadata: {problem}"
    return [invalid(node.at("default"), node.raw["default"], detail)] if problem else []
