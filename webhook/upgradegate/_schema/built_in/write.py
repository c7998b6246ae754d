"""A write of a built-in kind: the decoder, its rules for names and finalizers, and the rest."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from upgradegate._kube.go import names
from upgradegate._kube.go.addresses import parse_address
from upgradegate._kube.go.json_decoding import decode_past_errors
from upgradegate._kube.go.text import quote
from upgradegate._kube.objects import DataPath, JsonObject, value_at
from upgradegate._kube.releases import Feature, KubeVersion
from upgradegate._schema import prepare
from upgradegate._schema.built_in.judging import Judgement
from upgradegate._schema.built_in.list_keys import repeated_keys
from upgradegate._schema.built_in.places import Reading
from upgradegate._schema.built_in.table import BuiltInKind, field_history
from upgradegate._schema.errors import ROOT, UnknownField, Violation, bad_request, invalid
from upgradegate._schema.metadata import (
    BUILT_IN_FINALIZERS,
    METADATA,
    NameCheck,
    check_metadata,
    path_segment_problems,
    subdomain_problems,
)
from upgradegate._schema.outcome import WriteResult, refusal_by_size

# The server answers these and stores nothing, so it does not check their metadata.
_NEVER_STORED = {
    "Binding",
    "LocalSubjectAccessReview",
    "SelfSubjectAccessReview",
    "SelfSubjectReview",
    "SelfSubjectRulesReview",
    "SubjectAccessReview",
    "TokenReview",
}


# No server that has these could be asked, so they get only the rules that hold for every kind.
_UNTRIED = {
    "CompositePodGroup",
    "Eviction",
    "EvictionRequest",
    "PodCertificateRequest",
    "PodGroup",
    "ResourcePoolStatusRequest",
    "Workload",
}
_ANY_NAME = {"CertificateSigningRequest", "PodDisruptionBudget", *_UNTRIED}
_ANY_FINALIZER = {"APIService", "Lease", "LeaseCandidate", "PodDisruptionBudget", "RuntimeClass"}
# On a create, any other kind keeps the generation that is sent.
_SETS_GENERATION = {
    *("CronJob", "DaemonSet", "Deployment", "Job", "ReplicaSet", "ReplicationController"),
    *("StatefulSet", "PodDisruptionBudget", "PodTemplate", "PriorityClass"),
    *("EndpointSlice", "Ingress", "IngressClass", "NetworkPolicy"),
    *("DeviceClass", "DeviceTaintRule", "ResourceSlice"),
    *("FlowSchema", "PriorityLevelConfiguration"),
    *_UNTRIED,
}
_SYSTEM_PRIORITIES = ("system-cluster-critical", "system-node-critical")


class Written(NamedTuple):
    """An object, and the paths of its values that are filled in later."""

    data: JsonObject
    unknown: Collection[DataPath] = ()


def check_write(kind: BuiltInKind, new: Written, old: Written | None = None) -> WriteResult:
    """Return the server's answer to a write of a built-in kind.

    Nothing is defaulted, so the result has no stored object even if it has no errors.
    """
    if refusal := refusal_by_size(new.data):
        return refusal
    obj, extra, malformed = decode_past_errors(kind.go_type, new.data)
    errors = [bad_request(ROOT.join(error.parts), str(error)) for error in malformed]
    # A malformed name was read as none, which would be a second error for one mistake.
    is_metadata_whole = all(error.parts[0] != "metadata" for error in malformed)
    if is_metadata_whole and kind.name.kind not in _NEVER_STORED:
        errors += _check_metadata(kind, obj, old.data if old else None)
    unknown = [
        UnknownField(ROOT.join(each.parts), each.known, field_history(kind, each.parts))
        for each in extra
    ]
    if malformed:
        return WriteResult(None, errors, unknown_fields=unknown)
    reading = Reading(kind, obj, new.unknown)
    judgement = Judgement(reading, _read_old(kind, old) if old else None, kind.release)
    errors += (each.error for each in judgement.refused)
    return WriteResult(
        None,
        errors,
        unknown_fields=unknown,
        doubtful=[(each.error, why) for each, why in judgement.doubtful],
        repeated=list(repeated_keys(reading, kind.release)),
    )


def _read_old(kind: BuiltInKind, old: Written) -> Reading:
    """What cannot be decoded is unknown."""
    obj, _, malformed = decode_past_errors(kind.go_type, old.data)
    unknown = [*old.unknown, *(error.parts for error in malformed)]
    return Reading(kind, obj, unknown)


def _check_metadata(
    kind: BuiltInKind, obj: JsonObject, old: JsonObject | None
) -> Iterator[Violation]:
    sent = {"metadata": with_own_name(kind, obj.get("metadata", {}))}
    metadata = prepare.for_create(sent, namespaced=kind.namespaced, has_status=False)["metadata"]
    if old is None and not _sets_generation(kind):
        metadata["generation"] = value_at(obj, ("metadata", "generation")) or 0
    rule = name_rule(kind, obj) if old is None else path_segment_problems
    yield from check_metadata(metadata, METADATA, rule, kind.release)
    kept = value_at(old, ("metadata", "finalizers"))
    yield from unqualified_finalizers(kind, metadata, kept if isinstance(kept, list) else ())


def _sets_generation(kind: BuiltInKind) -> bool:
    if kind.name.kind == "Pod":
        return kind.release.has(Feature.POD_GENERATION)
    if kind.name == ("resource.k8s.io/v1alpha2", "ResourceSlice"):
        return False
    return kind.name.kind in _SETS_GENERATION or kind.name.group == "admissionregistration.k8s.io"


def with_own_name(kind: BuiltInKind, metadata: JsonObject) -> JsonObject:
    """Return the metadata with the name that the kind gives to an unnamed object.

    Two kinds do not name an unnamed object by adding a suffix to its `generateName`.
    """
    if kind.name.kind == "IPAddress" and "generateName" in metadata:
        return {"name": metadata["generateName"]} | metadata
    if kind.name.kind == "LimitRange" and "generateName" not in metadata:
        return {"name": "a-random-uid"} | metadata
    return metadata


def name_rule(kind: BuiltInKind, obj: JsonObject) -> NameCheck:
    """Return the check of a new object's name.

    A name that is already stored only has to fit in a URL.
    """
    spec = obj.get("spec", {})
    if kind.name.kind in _ANY_NAME or kind.name == ("v1", "Event"):
        return path_segment_problems
    if kind.name.group == "rbac.authorization.k8s.io":
        return lambda name, _: path_segment_problems(name, False)
    match kind.name.kind:
        case "Service" if not kind.release.has(Feature.SERVICE_NAMES_START_WITH_DIGITS):
            return partial(names.name_or_prefix, names.dns1035_label)
        case "Job" if not spec.get("manualSelector"):  # the name becomes a label of its pods
            return partial(_short_subdomain, 63)
        case "IPAddress":
            return partial(_ip_address, kind.release)
        case "APIService":
            expected = f"{spec.get('version', '')}.{spec.get('group', '')}"
            return lambda name, _: _api_service(expected, name)
        case "ClusterTrustBundle":
            return partial(_trust_bundle, spec.get("signerName", ""))
    return _RULES.get(kind.name.kind, subdomain_problems)


def unqualified_finalizers(
    kind: BuiltInKind, metadata: JsonObject, kept: Collection[object] = ()
) -> Iterator[Violation]:
    """Yield an error for each finalizer with no domain, except those `kept` from an old object.

    A custom resource gets only a warning for these.
    """
    if (
        kind.name.kind in _ANY_FINALIZER | _UNTRIED
        or kind.name.group == "admissionregistration.k8s.io"
        or kind.name == ("v1", "Event")
    ):
        return
    for index, name in enumerate(metadata.get("finalizers", ())):
        if "/" not in name and name not in BUILT_IN_FINALIZERS and name not in kept:
            detail = "name is neither a standard finalizer name nor is it fully qualified"
            yield invalid(ROOT.child("metadata", "finalizers").index(index), name, detail)


def _short_subdomain(limit: int, name: str, is_prefix: bool) -> Iterator[str]:
    yield from subdomain_problems(name, is_prefix)
    if len(name) > limit and not is_prefix:
        yield f"must be no more than {limit} characters"


def _api_service(expected: str, name: str) -> Iterator[str]:
    if name != expected:
        yield f'must be `spec.version+"."+spec.group`: {quote(expected)}'


def _trust_bundle(signer: str, name: str, is_prefix: bool) -> Iterable[str]:
    start = f"{signer.replace('/', ':')}:" if signer else ""
    if not name.startswith(start):
        return [f"ClusterTrustBundle for signerName {signer} must be named with prefix {start}"]
    return subdomain_problems(name.removeprefix(start), is_prefix)


def _priority_class(name: str, is_prefix: bool) -> Iterator[str]:
    yield from subdomain_problems(name, is_prefix)
    if name.startswith("system-") and name not in _SYSTEM_PRIORITIES and not is_prefix:
        yield "priority class names with 'system-' prefix are reserved for system use only"


def _ip_address(release: KubeVersion, name: str, is_prefix: bool) -> Iterable[str]:
    try:
        address = parse_address(name)[0]
    except ValueError:
        return ["must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)"]
    mapped = getattr(address, "ipv4_mapped", None)
    if mapped and release.has(Feature.NO_MAPPED_IP_NAMES):
        return ["must not be an IPv4-mapped IPv6 address"]
    canonical = f"::ffff:{mapped}" if mapped else str(address)
    return [] if name == canonical else [f"must be in canonical form ({quote(canonical)})"]


def _storage_version(name: str, is_prefix: bool) -> Iterable[str]:
    group, dot, resource = name.rpartition(".")
    if not dot:
        return ["name must be in the form of <group>.<resource>"]
    return [
        *(f"the group segment {problem}" for problem in names.dns1123_subdomain(group)),
        *(f"the resource segment {problem}" for problem in names.dns1035_label(resource)),
    ]


_RULES: dict[str, NameCheck] = {
    "CronJob": partial(_short_subdomain, 52),  # its Jobs' names are 11 characters longer
    "LeaseCandidate": lambda name, _: names.config_key(name),
    "PriorityClass": _priority_class,
    "StorageVersion": _storage_version,
    **dict.fromkeys(
        ("Namespace", "Service", "StatefulSet"), partial(names.name_or_prefix, names.dns1123_label)
    ),
}
