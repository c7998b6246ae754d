"""The resources that a gate or an overlay names: their schemas, and their types in CEL.

A gate sees plain JSON, in which a time is a string.
"""

from collections.abc import Iterator, Sequence
from functools import cache

from upgradegate._commands.findings import Finding, Severity
from upgradegate._commands.manifests import finding_at
from upgradegate._gates import Collection, Resource
from upgradegate._kube.cel.checker import BOOL, DYN, INT, STRING, Type, list_of, map_of
from upgradegate._kube.cel.checker.lenient import Fields, record
from upgradegate._kube.files import Document
from upgradegate._kube.releases import DEFAULT_RELEASE
from upgradegate._schema.built_in import BuiltInKind, kinds_in, schema_of
from upgradegate._schema.install import require_usable
from upgradegate._schema.registry import CrdRegistry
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


def schemas_of(collection: Collection, crds: CrdRegistry) -> list[Schema]:
    """Find a resource's schemas in every CRD file. Raises InputError if one is unusable."""
    schemas = []
    for crd in crds.named(_crd_name(collection), or_bundled=True):
        if versions := [each for each in collection.api_versions if each in crd.schemas]:
            require_usable(crd, DEFAULT_RELEASE)
            schemas += [crd.schemas[version] for version in versions]
    return schemas or [
        schema_of(kind)
        for kind in _built_in(collection)
        if kind.name.version in collection.api_versions
    ]


def misnamed(resource: Resource, entry: Document, crds: CrdRegistry) -> Iterator[Finding]:
    """Report a resource that does not exist. A rule for it would load, and never be asked."""
    by_plural = crds.named(_crd_name(resource), or_bundled=True)
    found = by_plural or crds.defining(resource.group, resource.kind)
    for key, written, known in (
        ("plural", [resource.plural], [crd.plural for crd in found]),
        ("kind", [resource.kind], [crd.kind for crd in found]),
        ("version", resource.api_versions, [name for crd in found for name in crd.versions]),
    ):
        if known and set(written).isdisjoint(known):
            message = f"the CRD's {key} is {' or '.join(dict.fromkeys(known))}, not {written[0]}"
            yield finding_at(entry, (key,), "NoMatch", message)
    if (built_in := _built_in(resource)) and resource.kind != built_in[0].name.kind:
        message = f"the kind of {resource.plural} is {built_in[0].name.kind}, not {resource.kind}"
        yield finding_at(entry, ("kind",), "NoMatch", message)


def unchecked(document: Document, collections: list[Collection]) -> Iterator[Finding]:
    if names := ", ".join(dict.fromkeys(map(_crd_name, collections))):
        message = f"with no CRD, the fields of {names} are not checked"
        yield finding_at(document, ("resources",), "NoCRD", message, severity=Severity.WARNING)


def _built_in(collection: Collection) -> list[BuiltInKind]:
    return [kind for kind in kinds_in(collection.group) if kind.plural == collection.plural]


def _crd_name(collection: Collection) -> str:
    return f"{collection.plural}.{collection.group}".rstrip(".")


def type_of(nodes: Sequence[Schema], label: str) -> Type:
    """The type of a value that fits any one of these schemas, such as a CRD's versions."""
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
