"""How each deployer shows that a refusal made it give up, and what makes it try again."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from upgradegate._kube.objects import (
    JsonObject,
    condition_of,
    metadata_entry,
    metadata_of,
    namespace_of,
    value_at,
)
from upgradegate._server.admission import FLUX_GROUP

# An overlay's denial, or one for want of a permission, would only come again.
_REFUSAL = re.compile(
    r'failed calling webhook "(?!needs-permission)(?:[\w-]+\.)*gate-[\w.-]+\.validate\.upgradegate"'
    r'|admission webhook "[\w.-]+\.validate\.upgradegate" denied the request: '
    r"(?:(?P<kind>\w+) cannot move to |this \w+ has changed or gone )"
)
# How Helm names the object before a server-side and a client-side error. A replacement has no name.
_HELMS_SUBJECT = re.compile(
    r'(?:for object (?P<namespace>[^/\s]*)/(?P<applied>\S+) \S+ Kind=\w+|patch "(?P<patched>\S+)" '
    r"with kind \w+): \Z"
)
_THIS_CLUSTER = "https://kubernetes.default.svc", "in-cluster"
_REFRESH = "argocd.argoproj.io/refresh"
_COMPARE_OPTIONS = "argocd.argoproj.io/compare-options"


class Denied(NamedTuple):
    """An object whose upgrade a gate denied."""

    kind: str
    namespace: str
    name: str


def is_refusal(message: str) -> bool:
    """Whether it holds a denial that time can end, or a failed call to a gate."""
    return bool(_REFUSAL.search(message))


def is_denial(message: str) -> bool:
    return any(found["kind"] for found in _REFUSAL.finditer(message))


def denied_to_helm(message: str, namespace: str) -> tuple[Denied, ...]:
    """The denied objects that Helm's message names. `namespace` is the release's."""
    return tuple(
        Denied(found["kind"], named["namespace"] or namespace, named["applied"] or named["patched"])
        for found in _REFUSAL.finditer(message)
        if found["kind"] and (named := _HELMS_SUBJECT.search(message, 0, found.start()))
    )


class Stall(NamedTuple):
    """A deployer that has given up because of a refusal."""

    # What it was deploying. Something else gets a fresh start, however often this has failed.
    revision: str
    message: str
    # Only those that are known to be in this cluster.
    denied: tuple[Denied, ...] = ()
    # As JSON pointers. They would keep it from trying again.
    fields_to_remove: tuple[str, ...] = ()


class Deployer(NamedTuple):
    group: str
    version: str
    plural: str
    # From the object, and the stall of its version before.
    stall_of: Callable[[JsonObject, Stall | None], Stall | None]
    # The annotations that ask for another try, given a text that no earlier request had.
    request: Callable[[str], dict[str, str]]
    # The objects whose denial would have left no sign on it by now.
    may_hide: Callable[[JsonObject], list[Denied]] = lambda _: []

    def patch(self, source: JsonObject, stall: Stall, token: str) -> list[JsonObject]:
        """The patch that resumes it. It conflicts with any write since `source`, as a suspend."""
        metadata = metadata_of(source)
        fields = {
            "resourceVersion": metadata["resourceVersion"],
            "annotations": {**metadata.get("annotations", {}), **self.request(token)},
        }
        return [
            *({"op": "add", "path": f"/metadata/{k}", "value": v} for k, v in fields.items()),
            *({"op": "remove", "path": path} for path in stall.fields_to_remove),
        ]


def _stall_of_release(release: JsonObject, _earlier: Stall | None) -> Stall | None:
    generation = metadata_of(release).get("generation")
    stalled, released = (condition_of(release, name) for name in ("Stalled", "Released"))
    message = released.get("message", "")
    if not (
        stalled.get("status") == "True"
        and stalled.get("reason") in ("RetriesExceeded", "MissingRollbackTarget")
        and released.get("observedGeneration") == generation
        and is_refusal(message)
        and not _at(release, "spec.suspend")
        and not _at(release, "metadata.deletionTimestamp")
    ):
        return None
    attempt = [_at(release, f"status.lastAttempted{key}") for key in ("Revision", "ConfigDigest")]
    denied = denied_to_helm(message, _at(release, "spec.targetNamespace") or namespace_of(release))
    return Stall(str(attempt), message, () if _at(release, "spec.kubeConfig") else denied)


def _stall_of_application(application: JsonObject, earlier: Stall | None) -> Stall | None:
    if not _is_reconciled(application):
        return None
    return _failed_diff(application, earlier) or _failed_sync(application)


def _failed_diff(application: JsonObject, earlier: Stall | None) -> Stall | None:
    """The stall from a refused server-side diff, which lasts until a refresh is requested.

    Argo CD caches such a diff as no difference, and soon reports Synced with no error.
    """
    if metadata_entry(application, "annotations", _REFRESH):
        return None
    if is_refusal(message := condition_of(application, "ComparisonError").get("message", "")):
        return Stall(_revisions(application, "status.sync"), message)
    return earlier if earlier and not earlier.fields_to_remove else None


def _diffs_taken_for_synced(application: JsonObject) -> list[Denied]:
    """The objects of one that reports Synced. The controller's own setting does not show in it."""
    options = metadata_entry(application, "annotations", _COMPARE_OPTIONS) or ""
    if not (
        _at(application, "status.sync.status") == "Synced"
        and "ServerSideDiff=false" not in options
        and not metadata_entry(application, "annotations", _REFRESH)
        and _is_reconciled(application)
        and _deploys_here(application)
    ):
        return []
    return [
        Denied(each.get("kind", ""), each.get("namespace", ""), each.get("name", ""))
        for each in _at(application, "status.resources") or ()
    ]


def _failed_sync(application: JsonObject) -> Stall | None:
    sync = _at(application, "status.operationState") or {}
    results = _at(sync, "syncResult.resources") or ()
    failures = [each for each in results if each.get("status") == "SyncFailed"]
    ending = sync.get("message", "")
    message = " ".join([ending, *(each.get("message", "") for each in failures)])
    if not (
        sync.get("phase") in ("Failed", "Error")
        and is_refusal(message)
        and _at(sync, "operation.initiatedBy.automated")
        and (not ending.startswith("Operation terminat") or "controller sync timeout" in ending)
        and _at(application, "status.sync.status") == "OutOfSync"
        and not application.get("operation")
        and _syncs_by_itself(application)
    ):
        return None
    denied = tuple(
        Denied(each["kind"], each["namespace"], each["name"])
        for each in failures
        if is_denial(each.get("message", ""))
    )
    revisions, is_here = _revisions(sync, "syncResult"), _deploys_here(application)
    return Stall(revisions, message, denied if is_here else (), ("/status/operationState",))


def _deploys_here(application: JsonObject) -> bool:
    places = (_at(application, f"spec.destination.{key}") for key in ("server", "name"))
    return any(place in _THIS_CLUSTER for place in places)


def _syncs_by_itself(application: JsonObject) -> bool:
    automated = _at(application, "spec.syncPolicy.automated")
    return automated is not None and automated.get("enabled") is not False


def _is_reconciled(application: JsonObject) -> bool:
    skip = metadata_entry(application, "annotations", "argocd.argoproj.io/skip-reconcile")
    return skip in (None, "false") and not _at(application, "metadata.deletionTimestamp")


def _revisions(source: JsonObject, path: str) -> str:
    return str([_at(source, f"{path}.{key}") for key in ("revision", "revisions")])


def _at(source: JsonObject, path: str) -> Any:
    return value_at(source, tuple(path.split(".")))


# The chart's admission policy allows these writes and no others.
HELM_RELEASES = Deployer(
    FLUX_GROUP,
    "v2",
    "helmreleases",
    _stall_of_release,
    lambda token: {f"reconcile.fluxcd.io/{key}": token for key in ("requestedAt", "resetAt")},
)
# Without the refresh, Argo CD would not look again until its next poll.
APPLICATIONS = Deployer(
    "argoproj.io",
    "v1alpha1",
    "applications",
    _stall_of_application,
    lambda _: {_REFRESH: "normal"},
    _diffs_taken_for_synced,
)
DEPLOYERS = HELM_RELEASES, APPLICATIONS
