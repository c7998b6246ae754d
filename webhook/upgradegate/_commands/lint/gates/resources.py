"""The schemas of the resources that a gate or an overlay names."""

from collections.abc import Iterator

from upgradegate._commands.findings import Finding, Severity
from upgradegate._commands.manifests.document_findings import finding_at
from upgradegate._gates.definition import Collection, Resource
from upgradegate._kube.files import Document
from upgradegate._kube.releases import DEFAULT_RELEASE
from upgradegate._schema.built_in.schemas import kinds_in, schema_of
from upgradegate._schema.built_in.table import BuiltInKind
from upgradegate._schema.install.usability import require_usable
from upgradegate._schema.registry import CrdRegistry
from upgradegate._schema.tree import Schema


def schemas_of(collection: Collection, crds: CrdRegistry) -> list[Schema]:
    """From each file that has one of its versions. Raises InputError if one is unusable."""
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
    """A rule for a resource that does not exist loads, and is never asked."""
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
