"""What the server itself sets, keeps and clears in a decoded object before validating it."""

from collections.abc import Hashable

from upgradegate._kube.go.text import quote
from upgradegate._kube.objects import JsonObject, identity, same
from upgradegate._schema.errors import ROOT, BadRequest

# Offline there is no clock and no storage, so a created object has none of these.
SET_BY_THE_SERVER = (
    "uid",
    "resourceVersion",
    "selfLink",
    "generation",
    "creationTimestamp",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
    "managedFields",
)
# The server appends five random characters; these are among those that it could choose.
GENERATED_SUFFIX = "xxxxx"
_MAX_GENERATED_NAME = 63


def require_type(sent: JsonObject, api_version: str) -> None:
    if not sent.get("kind") or not isinstance(sent["kind"], str):
        raise BadRequest(ROOT.child("kind"), "Object 'Kind' is missing")
    if sent.get("apiVersion") != api_version:
        raise BadRequest(
            ROOT.child("apiVersion"),
            f"the API version in the data ({sent.get('apiVersion', '')}) does not match the "
            f"expected API version ({api_version})",
        )


def drop_repeated_owners(metadata: JsonObject) -> list[str]:
    """Remove owner references that repeat an earlier one exactly, and return the warning."""
    if "ownerReferences" not in metadata:
        return []
    kept: dict[Hashable, JsonObject] = {}
    repeats = [
        owner["uid"]
        for owner in metadata["ownerReferences"]
        if kept.setdefault(identity(owner), owner) is not owner
    ]
    if not repeats:
        return []
    metadata["ownerReferences"] = list(kept.values())
    return [
        ".metadata.ownerReferences contains duplicate entries; API server dedups owner references "
        "in 1.20+, and may reject such requests as early as 1.24; please fix your requests; "
        f"duplicate UID(s) observed: {', '.join(repeats)}"
    ]


def placed(metadata: JsonObject, *, namespaced: bool) -> JsonObject:
    """Give metadata the namespace that its scope calls for."""
    if namespaced:
        metadata.setdefault("namespace", "default")
    else:
        metadata.pop("namespace", None)
    return metadata


def for_create(obj: JsonObject, *, namespaced: bool, has_status: bool) -> JsonObject:
    metadata = placed(_client_fields(obj["metadata"]), namespaced=namespaced)
    if "name" not in metadata and "generateName" in metadata:
        prefix = metadata["generateName"][: _MAX_GENERATED_NAME - len(GENERATED_SUFFIX)]
        metadata["name"] = prefix + GENERATED_SUFFIX
    obj["metadata"] = {**metadata, "generation": 1}
    if has_status:
        obj.pop("status", None)
    return obj


def for_update(obj: JsonObject, *, old: JsonObject, has_status: bool) -> JsonObject:
    _require_same_object(obj["metadata"], old["metadata"])
    if has_status:
        _take_status(obj, old)
    kept = (*SET_BY_THE_SERVER, "name", "namespace")
    metadata = _client_fields(obj["metadata"])
    metadata.pop("namespace", None)
    metadata |= {field: value for field, value in old["metadata"].items() if field in kept}
    if not same({**obj, "metadata": None}, {**old, "metadata": None}):
        metadata["generation"] += 1
    return {**obj, "metadata": metadata}


def for_status_update(obj: JsonObject, *, old: JsonObject) -> JsonObject:
    _require_same_object(obj["metadata"], old["metadata"])
    return _take_status(dict(old), obj)


def differs(key: str, metadata: JsonObject, old: JsonObject) -> bool:
    """Whether both have a field, and disagree. What a stored object leaves out is not known."""
    return key in metadata and key in old and metadata[key] != old[key]


def require_current(metadata: JsonObject, old: JsonObject, group: str, plural: str) -> None:
    """Raise BadRequest if an update is for another life of the object, or an earlier state."""
    conflict = f"Operation cannot be fulfilled on {plural}.{group} {quote(old.get('name', ''))}"
    if differs("uid", metadata, old):
        key = "/".join(filter(None, (group, plural, old.get("namespace"), old.get("name"))))
        raise BadRequest(
            ROOT.child("metadata", "uid"),
            f"{conflict}: StorageError: invalid object, Code: 4, Key: /registry/{key}, "
            "ResourceVersion: 0, AdditionalErrorMsg: Precondition failed: "
            f"UID in precondition: {metadata['uid']}, UID in object meta: {old['uid']}",
        )
    if differs("resourceVersion", metadata, old):
        raise BadRequest(
            ROOT.child("metadata", "resourceVersion"),
            f"{conflict}: the object has been modified; "
            "please apply your changes to the latest version and try again",
        )


def has_resource_version(metadata: JsonObject) -> bool:
    """Whether storage would find one. It takes what is no uint64 for none."""
    digits = metadata.get("resourceVersion", "").lstrip("0")
    return digits.isascii() and digits.isdigit() and len(digits) <= 20 and int(digits) < 2**64


def _client_fields(metadata: JsonObject) -> JsonObject:
    return {field: value for field, value in metadata.items() if field not in SET_BY_THE_SERVER}


def _take_status(obj: JsonObject, source: JsonObject) -> JsonObject:
    if "status" in source:
        obj["status"] = source["status"]
    else:
        obj.pop("status", None)
    return obj


def _require_same_object(metadata: JsonObject, old: JsonObject) -> None:
    """Raise BadRequest if an update names another object.

    A name or a namespace that is left out means the stored object's.
    """
    if "name" in old and metadata.get("name", old["name"]) != old["name"]:
        raise BadRequest(
            ROOT.child("metadata", "name"),
            f"the name of the object ({metadata['name']}) does not match the name on the URL "
            f"({old['name']})",
        )
    if "namespace" in old and metadata.get("namespace", old["namespace"]) != old["namespace"]:
        raise BadRequest(
            ROOT.child("metadata", "namespace"),
            "the namespace of the provided object does not match the namespace sent on the request",
        )
