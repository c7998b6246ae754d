"""The parts of a schema that are copies of Kubernetes' own large types, such as a pod template.

A CRD does not say where a type came from, so a copy is known by the names of its fields.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from upgradegate._kube.go import json_decoding as go
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.built_in import KindName, find_kind
from upgradegate._schema.tree import Schema

_KINDS = ("PodTemplate", "PersistentVolumeClaim", "Service")
# A smaller type, such as a condition, takes few cases, and a project's own may well look like it.
_FEWEST_FIELDS = 15
_LEAST_LIKENESS = 0.9


class UpstreamCopy(NamedTuple):
    """A copy of the type `name`. `parts` are the nodes below `node` that the type has too."""

    node: Schema
    name: str
    parts: list[Schema]


def upstream_copies(node: Schema) -> Iterator[UpstreamCopy]:
    """Yield the outermost copies at or below a node."""
    if node.parent and (copy := _as_copy(node)):
        yield copy
        return
    for child in filter(None, (*node.properties.values(), node.items or node.additional)):
        yield from upstream_copies(child)


def _as_copy(node: Schema) -> UpstreamCopy | None:
    names = node.properties.keys()
    copies = (
        UpstreamCopy(node, struct.name, list(_shared_parts(node, struct)))
        for struct in (_structs() if names else ())
        if 2 * len(names & struct.fields.keys()) > max(len(names), len(struct.fields))
    )
    best = max(copies, key=lambda copy: len(copy.parts), default=None)
    if best is None:
        return None
    shared = _count_fields(best.parts)
    least = max(_FEWEST_FIELDS, _LEAST_LIKENESS * _count_fields(node.subtree()[1:]))
    return best if shared >= least else None


def _count_fields(nodes: list[Schema]) -> int:
    return sum(node.keyword == "properties" for node in nodes)


def _shared_parts(node: Schema, go_type: go.GoType) -> Iterator[Schema]:
    pairs = []
    if isinstance(go_type, go.Struct):
        fields = go_type.fields
        pairs = [(child, fields[name]) for name, child in node.properties.items() if name in fields]
    elif isinstance(go_type, go.Container) and (element := node.items or node.additional):
        pairs = [(element, go_type.element)]
    for child, child_type in pairs:
        yield child
        yield from _shared_parts(child, child_type)


@cache
def _structs() -> list[go.Struct]:
    kinds = (find_kind(KindName("v1", kind), max(KubeVersion)) for kind in _KINDS)
    pending = [kind.go_type for kind in kinds if kind]
    found: dict[str, go.Struct] = {}
    for each in pending:
        if isinstance(each, go.Container):
            pending.append(each.element)
        elif isinstance(each, go.Struct) and each.name not in found:
            found[each.name] = each
            pending += each.fields.values()
    return list(found.values())
