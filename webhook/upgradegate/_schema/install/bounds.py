"""How large and how many the values of a schema can be. With no bound, a request is the limit."""

from __future__ import annotations

from dataclasses import dataclass
from math import prod
from typing import NamedTuple

from upgradegate._kube.cel.checker import types
from upgradegate._kube.cel.estimate.operands import ELEMENTS, KEYS
from upgradegate._kube.releases import Feature, KubeVersion
from upgradegate._schema.tree import Schema
from upgradegate._schema.tree.declarations import Declaration, is_implied
from upgradegate._schema.write.resource import MAX_REQUEST_BYTES

_CONTENT_BYTES = MAX_REQUEST_BYTES - 2  # less the quotes or brackets
_BYTES_PER_CHARACTER = 4
# The fewest and the most bytes of JSON.
_FORMAT_BYTES = {"date": (12, 12), "date-time": (21, 32), "duration": (3, 32)}
_FEWEST_BYTES = {types.BOOL: 4, types.DOUBLE: 1, types.DYN: 1, types.INT: 1}
_LONGEST_NAMES = {"name": 253, "generateName": 252}


class Bound(NamedTuple):
    """A keyword that limits a value, whether or not the schema has it."""

    node: Schema
    keyword: str

    @property
    def limit(self) -> int | None:
        limit = self.node.raw.get(self.keyword)
        return None if limit is None else max(limit, 0)


@dataclass(frozen=True)
class Extent:
    """A declared value, as the cost estimate sees it."""

    declared: Declaration
    release: KubeVersion

    @property
    def bound(self) -> Bound | None:
        """The keyword that would shrink `max_size`."""
        found, node = self.declared.type, self.declared.node
        is_name = node.key in _LONGEST_NAMES and is_implied(node)
        if is_name and self.release.has(Feature.BOUNDED_RESOURCE_NAMES):
            return _name_bound(node)
        if found in (types.STRING, types.BYTES):
            is_enum = found == types.STRING and node.raw.get("enum") and "maxLength" not in node.raw
            return None if is_enum else Bound(node, "maxLength")
        if found == types.DYN and self.release.has(Feature.MAX_LENGTH_BOUNDS_INT_OR_STRING):
            return Bound(node, "maxLength")
        return _count_bound(node) if self.declared.elements else None

    @property
    def max_size(self) -> int:
        found, raw, bound = self.declared.type, self.declared.node.raw, self.bound
        if bound and bound.limit is not None:
            return bound.limit * (_BYTES_PER_CHARACTER if found in (types.STRING, types.DYN) else 1)
        if found in (types.DURATION, types.TIMESTAMP):
            return _FORMAT_BYTES[raw["format"]][1]
        if found == types.STRING and bound is None:
            return max(len(value.encode()) if type(value) is str else 0 for value in raw["enum"])
        if found in (types.STRING, types.BYTES, types.DYN):
            return _CONTENT_BYTES
        if elements := self.declared.elements:
            punctuation = 1 if raw["type"] == "array" else 6
            return _CONTENT_BYTES // (_fewest_bytes(elements) + punctuation)
        return 0

    def part(self, name: str) -> Extent | _Keys | None:
        declared = self.declared
        if name == KEYS:
            return _Keys() if declared.elements and declared.node.type == "object" else None
        found = declared.elements if name == ELEMENTS else declared.fields.get(name)
        return Extent(found, self.release) if found and found.type else None


class _Keys:
    """The server counts nothing for the length of a map's keys."""

    max_size = 0

    def part(self, name: str) -> None:
        return None


def enclosing_bounds(node: Schema) -> list[Bound]:
    """One for each list and map that the node is in."""
    return [bound for step in node.lineage()[:-1] if (bound := _count_bound(step))]


def most_occurrences(declared: Declaration, enclosing: list[Bound]) -> int:
    limits = [bound.limit for bound in enclosing if bound.limit is not None]
    if len(limits) == len(enclosing):
        return prod(limits)
    return MAX_REQUEST_BYTES // (_fewest_bytes(declared) + 1)


def _name_bound(implied: Schema) -> Bound:
    """As long as a name can be, unless the resource's schema says less."""
    *_, resource, metadata, _ = implied.lineage()
    written = resource.properties.get("metadata")
    name = written.properties.get(implied.key) if written else None
    longest = _LONGEST_NAMES[implied.key]
    limit = min(name.raw.get("maxLength", longest), longest) if name else longest
    return Bound(Schema({"maxLength": limit}, metadata, "properties", implied.key), "maxLength")


def _count_bound(node: Schema) -> Bound | None:
    if node.type == "array":
        return Bound(node, "maxItems")
    is_map = node.type == "object" and "additionalProperties" in node.raw
    return Bound(node, "maxProperties") if is_map else None


def _fewest_bytes(declared: Declaration) -> int:
    found, raw = declared.type, declared.node.raw
    if found in (types.DURATION, types.TIMESTAMP):
        return _FORMAT_BYTES[raw["format"]][0]
    if found is None or found.field is None:
        return _FEWEST_BYTES.get(found or types.STRING, 2)
    return 2 + sum(
        len(name.encode()) + _fewest_bytes(field) + 4
        for name, field in declared.properties.items()
        if name in raw.get("required", ()) and "default" not in field.node.raw and field.type
    )
