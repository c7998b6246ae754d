"""Revisions that operator-controller migrates from a Helm release, and their status.

The apiserver throws away a status that is patched in at CREATE. So a migration is labelled when it
is created, and gains its Succeeded condition with the first write to its status. The controller
then renders the same bundle again as revision 2, which an unready pod would hold open for ever.
"""

import time
from typing import Any

from upgradegate._gates import LookupFailed, Query, Reader, items_at, same_content
from upgradegate._kube.objects import JsonObject, condition_of, owner_uids, timestamp, value_at
from upgradegate._server.admission.review import Request
from upgradegate._server.admission.verdict import Outcome, Verdict

GROUP = "olm.operatorframework.io"
VERSION = "v1"
PLURALS = {
    "ClusterExtensionRevision": "clusterextensionrevisions",
    "ClusterObjectSet": "clusterobjectsets",
}
EXTENSIONS = "clusterextensions"
LABEL = f"{GROUP}/migrated-from-helm"

_RULE = "migration"
_LABEL_POINTER = "/metadata/labels/" + LABEL.replace("/", "~1")


def mutate(request: Request, reader: Reader | None) -> Verdict | None:
    if not _is_about_a_revision(request):
        return None
    if request.operation == "CREATE" and _is_unlabelled_migration(request.object):
        return _label_if_installed(request.object, reader)
    if request.subresource != "status":
        return None
    # A status write may carry any labels and spec, which the apiserver then discards.
    revision = {**request.old_object, "status": request.object.get("status")}
    first = None
    if reader and (name := name_of_first(revision)):
        try:
            found = reader.find(Query(GROUP, VERSION, PLURALS[request.kind], name=name))
        except LookupFailed as failure:
            return _warned(f"this revision could not be compared with {name}: {failure}")
        first = next(iter(found), None)
    return _default_status(revision, request.old_object) if needs_status(revision, first) else None


def validate(request: Request) -> Verdict | None:
    is_edit = request.operation == "UPDATE" and not request.subresource
    if not (_is_about_a_revision(request) and is_edit):
        return None
    if _is_labelled(request.old_object) or not _is_labelled(request.object):
        return None
    message = (
        f"the label {LABEL} cannot be added to the existing revision {request.name}: "
        "it would declare an unfinished rollout done"
    )
    return Verdict(_RULE, Outcome.DENIED, message)


def name_of_first(revision: JsonObject) -> str | None:
    """For a revision 2 that waits for a probe, the revision 1 that `needs_status` must see."""
    is_second = _get(revision, "spec", "revision") == 2 and _is_live(revision)
    if not is_second or condition_of(revision, "Succeeded") or not _failed_probe(revision):
        return None
    owner = _owner_name(revision)
    return owner and f"{owner}-1"


def needs_status(revision: JsonObject, first: JsonObject | None = None) -> bool:
    if condition_of(revision, "Succeeded"):
        return False
    return _only_readopts(revision, first) if first else _is_migrated(revision)


def with_succeeded(revision: JsonObject) -> JsonObject:
    conditions = [*items_at(revision, "status", "conditions"), _new_condition(revision)]
    return {**revision, "status": {**(revision.get("status") or {}), "conditions": conditions}}


def succeeded_patch(revision: JsonObject) -> list[JsonObject]:
    """The same change as a patch, which tests only the facts that made it needed.

    The apiserver itself refuses a second Succeeded condition.
    """
    addition = _add_condition(revision.get("status"), _new_condition(revision))
    facts = {
        "/metadata/uid": revision["metadata"]["uid"],
        "/spec/lifecycleState": revision["spec"].get("lifecycleState"),
    }
    if _is_migrated(revision):
        facts[_LABEL_POINTER] = "true"
    else:
        facts["/status/conditions"] = revision["status"]["conditions"]
    if not addition["path"].endswith("/-"):
        facts[addition["path"]] = None
    return [*({"op": "test", "path": at, "value": fact} for at, fact in facts.items()), addition]


def _only_readopts(second: JsonObject, first: JsonObject) -> bool:
    """Whether `second` changes nothing, and has taken over every object of a migrated `first`.

    Phases are applied in order, and a probe is reported only for one that had no error and no
    collision. So all objects have been taken over just when the probe fails in the last phase.
    """
    is_disowned = _get(condition_of(first, "Succeeded"), "status") not in (None, "True")
    if not _is_migrated(first) or is_disowned or not same_content(second, first):
        return False
    last_phase = items_at(items_at(first, "spec", "phases")[-1], "objects")
    return _failed_probe(second).startswith(tuple(map(_probe_heading, last_phase)))


def _failed_probe(revision: JsonObject) -> str:
    """The controller's message, if a failing probe is all that the revision waits for."""
    available = condition_of(revision, "Available")
    progress = _get(condition_of(revision, "Progressing"), "reason")
    if _get(available, "reason") != "ProbeFailure" or progress in ("Retrying", "Blocked"):
        return ""
    message = str(_get(available, "message"))
    # Every object is outdated for a moment once it is taken over. A healthy one then passes.
    return "" if ".status outdated" in message else message


def _probe_heading(entry: JsonObject) -> str:
    kind, version = (_get(entry, "object", key) for key in ("kind", "apiVersion"))
    namespace, name = (_get(entry, "object", "metadata", key) for key in ("namespace", "name"))
    return f"Object {kind}.{version} {namespace or ''}/{name}: "


def _label_if_installed(revision: JsonObject, reader: Reader | None) -> Verdict | None:
    """operator-controller v1.7.0 also migrates a failed release, which is no success."""
    owner = _owner_name(revision)
    version = _get(revision, "metadata", "annotations", f"{GROUP}/bundle-version")
    if not (owner and version):
        return None
    if reader is None:
        return _left_unlabelled("the webhook has no cluster to read its ClusterExtension from")
    try:
        extensions = reader.find(Query(GROUP, VERSION, EXTENSIONS, name=owner))
    except LookupFailed as failure:
        return _left_unlabelled(f"its ClusterExtension could not be read: {failure}")
    # Its uid also shows that the caller is no stranger.
    extensions = [e for e in extensions if _get(e, "metadata", "uid") in owner_uids(revision)]
    if version not in (_get(each, "status", "install", "bundle", "version") for each in extensions):
        return None
    if any(_is_failing_at(each, version) for each in extensions):
        return _left_unlabelled(f"its ClusterExtension reports an error for {version}")
    if isinstance(_get(revision, "metadata", "labels"), dict):
        patch = _add(_LABEL_POINTER, "true")
    else:
        patch = _add("/metadata/labels", {LABEL: "true"})
    return Verdict(_RULE, Outcome.PATCHED, "labelled as migrated from Helm", patch=[patch])


def _is_failing_at(extension: JsonObject, version: object) -> bool:
    """A change of config can fail with the version that is already installed."""
    return any(
        _get(each, "type") == "Progressing"
        and str(_get(each, "message")).startswith("error for resolved bundle ")
        and f' with version "{version}"' in each["message"]
        for each in items_at(extension, "status", "conditions")
    )


def _left_unlabelled(cause: str) -> Verdict:
    return _warned(f"this revision was not labelled as migrated from Helm, because {cause}")


def _warned(message: str) -> Verdict:
    return Verdict(_RULE, Outcome.WARNED, message, warnings=(message,))


def _default_status(written: JsonObject, stored: JsonObject) -> Verdict | None:
    status = written.get("status")
    if not (
        isinstance(status, dict | None) and isinstance(_get(status, "conditions"), list | None)
    ):
        return None  # The apiserver refuses a status of this shape, and says why.
    # Putting the stored condition back keeps a repeated write from counting as a change.
    condition = condition_of(stored, "Succeeded")
    if condition.get("status") != "True":
        condition = _new_condition(stored)
    patch = _add_condition(status, condition)
    return Verdict(_RULE, Outcome.PATCHED, "added Succeeded=True", patch=[patch])


def _add_condition(status: JsonObject | None, condition: JsonObject) -> JsonObject:
    if status is None:
        return _add("/status", {"conditions": [condition]})
    if status.get("conditions") is None:
        return _add("/status/conditions", [condition])
    return _add("/status/conditions/-", condition)


def _new_condition(revision: JsonObject) -> JsonObject:
    return {
        "type": "Succeeded",
        "status": "True",
        "reason": "Succeeded",
        "message": "Migrated from a Helm release that was already installed.",
        "observedGeneration": _get(revision, "metadata", "generation") or 1,
        "lastTransitionTime": timestamp(time.time()),
    }


def _is_about_a_revision(request: Request) -> bool:
    return request.group == GROUP and request.kind in PLURALS


def _is_migrated(revision: JsonObject) -> bool:
    return _is_first_and_live(revision) and _is_labelled(revision)


def _is_labelled(revision: JsonObject) -> bool:
    return bool(_get(revision, "metadata", "labels", LABEL) == "true")


def _is_first_and_live(revision: JsonObject) -> bool:
    return _get(revision, "spec", "revision") == 1 and _is_live(revision)


def _is_live(revision: JsonObject) -> bool:
    return bool(_get(revision, "spec", "lifecycleState") != "Archived")


def _is_unlabelled_migration(revision: JsonObject) -> bool:
    """A migration adopts objects that exist, so it alone turns collision protection off."""
    if not _is_first_and_live(revision) or _get(revision, "metadata", "labels", LABEL) is not None:
        return False
    key = "collisionProtection"
    protections = [
        _get(entry, key) or _get(phase, key) or _get(revision, "spec", key)
        for phase in items_at(revision, "spec", "phases")
        for entry in items_at(phase, "objects")
    ] or [_get(revision, "spec", key)]
    return all(protection == "None" for protection in protections)


def _owner_name(revision: JsonObject) -> str | None:
    names = [_get(revision, "metadata", "labels", f"{GROUP}/owner-name")] + [
        _get(owner, "name")
        for owner in items_at(revision, "metadata", "ownerReferences")
        if _get(owner, "kind") == "ClusterExtension"
    ]
    return next((name for name in names if name and isinstance(name, str)), None)


def _add(path: str, value: object) -> JsonObject:
    return {"op": "add", "path": path, "value": value}


def _get(value: Any, *keys: str) -> Any:
    """A mutating hook runs before schema validation, so any value may have any shape."""
    return value_at(value, keys)
