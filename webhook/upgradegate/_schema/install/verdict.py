"""What kube-apiserver would say to the creation of a CRD."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from upgradegate._kube.go.json_decoding import DecodeError, decode
from upgradegate._kube.go.text import quote
from upgradegate._kube.objects import JsonObject
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.errors import ROOT, Reason, UnknownField, Violation, bad_request, invalid
from upgradegate._schema.install.conversion import conversion_errors
from upgradegate._schema.install.explained_error import ExplainedError
from upgradegate._schema.install.go_types import CRD_METADATA, crd_type
from upgradegate._schema.install.naming import naming_errors
from upgradegate._schema.install.version_list import version_errors
from upgradegate._schema.tree import Schema

_API_VERSION = "apiextensions.k8s.io/v1"
_KIND = "CustomResourceDefinition"


class LintReport(NamedTuple):
    errors: Sequence[Violation]
    refused_fields: Sequence[UnknownField] = ()
    dropped_fields: Sequence[UnknownField] = ()
    """Unknown, but where the server drops them without a word."""


def is_meant_as_crd(data: object) -> bool:
    """Whether a document is meant to be a CRD.

    Either half of the type is enough, so that a slip in the other does not go unreported.
    """
    return isinstance(data, dict) and (
        data.get("kind") == _KIND or str(data.get("apiVersion")).startswith("apiextensions.k8s.io")
    )


def lint_crd(data: JsonObject, release: KubeVersion) -> LintReport:
    """Return what the server would say to the creation of a CRD.

    The server stops at unknown fields; this goes on to what it would say next.
    """
    kind, api_version = (str(data.get(field) or "") for field in ("kind", "apiVersion"))
    if (kind, api_version) != (_KIND, _API_VERSION):
        path = ROOT.child("apiVersion" if kind == _KIND else "kind")
        detail = f"no matches for kind {quote(kind)} in version {quote(api_version)}"
        hint = f"a CRD is a {_KIND} of {_API_VERSION}"
        return LintReport([ExplainedError(path, Reason.BAD_REQUEST, detail=detail, hint=hint)])
    try:
        crd, extra = decode(crd_type(release), data)
        head, extra_metadata = decode(CRD_METADATA, {"metadata": crd.get("metadata", {})})
    except DecodeError as error:
        detail = f'{_KIND} in version "v1" cannot be handled as a {_KIND}: {error}'
        return LintReport([bad_request(ROOT.join(error.parts), detail)])
    refused: list[UnknownField] = []
    dropped: list[UnknownField] = []
    for parts, known, is_reported in extra_metadata + extra:
        (refused if is_reported else dropped).append(UnknownField(ROOT.join(parts), known))
    spec = crd.get("spec", {})
    errors = [
        *naming_errors(head["metadata"], spec, release),
        *version_errors(spec.get("versions", []), release),
        *conversion_errors(spec),
        *_pruning_errors(spec),
    ]
    return LintReport(errors, refused, dropped)


def _pruning_errors(spec: JsonObject) -> Iterator[Violation]:
    if not spec.get("preserveUnknownFields"):
        return
    path = ROOT.child("spec", "preserveUnknownFields")
    instead = "set x-kubernetes-preserve-unknown-fields to true in spec.versions[*].schema instead"
    yield invalid(path, True, f"cannot set to true, {instead}")
    schemas = (
        entry.get("schema", {}).get("openAPIV3Schema", {}) for entry in spec.get("versions", ())
    )
    if any("default" in node.raw for raw in schemas for node in Schema(raw).subtree()):
        yield invalid(path, True, "must be false in order to use defaults in the schema")
