"""A CRD's own metadata, and the names that it gives to its resource."""

from collections.abc import Iterable, Iterator

from upgradegate._kube.go import names
from upgradegate._kube.go.urls import parse_request_uri
from upgradegate._kube.objects import JsonObject
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.errors import ROOT, Violation, invalid, not_supported, required
from upgradegate._schema.install.crd_errors import all_in_one
from upgradegate._schema.metadata import check_metadata, subdomain_problems

_APPROVAL = "api-approved.kubernetes.io"
_SEE_POLICY = "see https://github.com/kubernetes/enhancements/pull/1111"
_SCOPES = ("Cluster", "Namespaced")
_SPEC = ROOT.child("spec")


def naming_errors(
    metadata: JsonObject, spec: JsonObject, version: KubeVersion
) -> Iterator[Violation]:
    group, scope = spec.get("group", ""), spec.get("scope")
    wanted_name = f"{spec.get('names', {}).get('plural', '')}.{group}"
    yield from _metadata_errors(metadata, wanted_name, version)
    yield from _group_errors(group)
    yield from _approval_errors(group, metadata.get("annotations", {}).get(_APPROVAL))
    yield from _name_errors(spec.get("names", {}))
    if not scope:
        yield required(_SPEC.child("scope"))
    elif scope not in _SCOPES:
        yield not_supported(_SPEC.child("scope"), scope, _SCOPES)


def _metadata_errors(
    metadata: JsonObject, wanted_name: str, version: KubeVersion
) -> Iterator[Violation]:
    def name_problems(name: str, is_prefix: bool) -> Iterable[str]:
        yield from subdomain_problems(name, is_prefix)
        if name != wanted_name:
            yield 'must be spec.names.plural+"."+spec.group'

    # The server sets the generation itself, and drops the namespace of what has none.
    kept = {key: metadata[key] for key in metadata.keys() - {"generation", "namespace"}}
    return check_metadata(kept, ROOT.child("metadata"), name_problems, version)


def _group_errors(group: str) -> list[Violation]:
    path = _SPEC.child("group")
    if not group:
        return [required(path)]
    undotted = [] if "." in group else ["should be a domain with at least one dot"]
    return all_in_one(path, group, names.dns1123_subdomain(group) or undotted)


def _approval_errors(group: str, approval: str | None) -> Iterator[Violation]:
    if not f".{group}".endswith((".k8s.io", ".kubernetes.io")):
        return
    path = ROOT.child("metadata", "annotations").key(_APPROVAL)
    demand = f'protected groups must have approval annotation "{_APPROVAL}"'
    if not approval:
        yield required(path, f"{demand}, {_SEE_POLICY}")
    elif not approval.startswith("unapproved") and not _is_link(approval):
        choice = 'with either a URL or a reason starting with "unapproved"'
        yield invalid(path, approval, f"{demand} {choice}, {_SEE_POLICY}")


def _is_link(text: str) -> bool:
    try:
        url = parse_request_uri(text)
    except ValueError:
        return False
    return bool(url.scheme and url.host)


def _name_errors(written: JsonObject) -> Iterator[Violation]:
    path, kind = _SPEC.child("names"), written.get("kind", "")
    given = {
        "plural": written.get("plural", ""),
        "singular": written.get("singular") or kind.lower(),
        "kind": kind,
        "listKind": written.get("listKind") or (kind and f"{kind}List"),
    }
    for field, name in given.items():
        if not name:
            yield required(path.child(field))
        else:
            check = names.kind_name if field in ("kind", "listKind") else names.dns1035_label
            yield from all_in_one(path.child(field), name, check(name))
    if kind and kind == given["listKind"]:
        yield invalid(path.child("listKind"), kind, "kind and listKind may not be the same")
    for field in ("shortNames", "categories"):
        for index, name in enumerate(written.get(field, ())):
            yield from all_in_one(path.child(field).index(index), name, names.dns1035_label(name))
