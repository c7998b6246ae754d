"""The types of objects as a gate sees them: plain JSON, in which a time is a string."""

from collections.abc import Sequence
from functools import cache

from upgradegate._kube.cel.checker.lenient import Fields, record
from upgradegate._kube.cel.checker.types import BOOL, DYN, INT, STRING, Type, list_of, map_of
from upgradegate._schema.tree import Schema

_SCALARS = {"string": STRING, "integer": INT, "boolean": BOOL}
_METADATA = record(
    "metadata",
    {
        **dict.fromkeys(("name", "generateName", "namespace", "uid", "selfLink"), STRING),
        **dict.fromkeys(("resourceVersion", "creationTimestamp", "deletionTimestamp"), STRING),
        **dict.fromkeys(("generation", "deletionGracePeriodSeconds"), INT),
        **dict.fromkeys(("labels", "annotations"), map_of(STRING, STRING)),
        **dict.fromkeys(("ownerReferences", "managedFields"), list_of(DYN)),
        "finalizers": list_of(STRING),
    },
)
_RESOURCE_FIELDS = {"apiVersion": STRING, "kind": STRING, "metadata": _METADATA}

ANY_OBJECT = Fields(
    "the object", _RESOURCE_FIELDS, _RESOURCE_FIELDS.__getitem__, is_open=True
).as_type()


def type_of(nodes: Sequence[Schema], label: str) -> Type:
    """Of a value that fits any one of these schemas, such as a CRD's versions."""
    kinds = {"" if node.int_or_string else node.type for node in nodes}
    if kinds == {"array"} and len(items := _present([node.items for node in nodes])) == len(nodes):
        return list_of(type_of(items, f"{label}[*]"))
    if kinds != {"object"}:
        return _SCALARS.get(kinds.pop(), DYN) if len(kinds) == 1 else DYN
    if len(values := _present([node.additional for node in nodes])) == len(nodes):
        return map_of(STRING, type_of(values, f"{label}[*]"))
    implied = _RESOURCE_FIELDS if any(node.is_resource for node in nodes) else {}

    @cache
    def field_type(name: str) -> Type:
        path = name if nodes[0].parent is None else f"{label}.{name}"
        return implied.get(name) or type_of(children(nodes, name), path)

    names = {*implied, *(name for node in nodes for name in node.properties)}
    return Fields(label, names, field_type, any(map(takes_any_field, nodes))).as_type()


def children(nodes: Sequence[Schema], name: str) -> list[Schema]:
    return _present([node.field(name) for node in nodes])


def takes_any_field(node: Schema) -> bool:
    return node.keeps_unknown_fields or bool(node.raw.get("additionalProperties"))


def _present(nodes: Sequence[Schema | None]) -> list[Schema]:
    return [node for node in nodes if node]
