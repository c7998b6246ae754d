"""Refusals that a deployer would answer by deleting the object."""

import re

from upgradegate._gates import LookupFailed, Query, Reader, authors_of
from upgradegate._kube.objects import JsonObject, managers_of, metadata_entry, value_at

RELEASE_NAME = "meta.helm.sh/release-name"
RELEASE_NAMESPACE = "meta.helm.sh/release-namespace"
FLUX_GROUP = "helm.toolkit.fluxcd.io"
# With `force`, Flux deletes and recreates an object whose error has one of these phrases.
_CALLED_IMMUTABLE = re.compile(r"(?<=is)\s(?=immutable)|(?<=immutable)\s(?=field)")
_RUNNING = re.compile(r"Running '([^']+)' action")


def safe_for_flux(refusal: str) -> str:
    return _CALLED_IMMUTABLE.sub("-", refusal)


def harm_of_refusing(old: JsonObject, new: JsonObject, reader: Reader | None) -> str:
    """What the writer would do about a refusal, if that is to delete the object. Else ""."""
    if not old:
        return ""
    if _is_adoption(old, new):
        return "Helm is adopting this object, and a failed install may delete it"
    name, namespace = (
        metadata_entry(new, "labels", f"{FLUX_GROUP}/{key}") for key in ("name", "namespace")
    )
    is_by_flux = any(each.get("manager") == "helm-controller" for each in authors_of(old, new))
    if not (reader and name and namespace and is_by_flux):
        return ""
    try:
        releases = reader.find(Query(FLUX_GROUP, "v2", "helmreleases", namespace, name))
    except LookupFailed:
        return f"HelmRelease {namespace}/{name} is unreadable, and may uninstall on a failure"
    if any(uninstalls_after(action, each) for each in releases for action in _actions_of(each)):
        return f"HelmRelease {namespace}/{name} would uninstall its release on a failure"
    return ""


def _is_adoption(old: JsonObject, new: JsonObject) -> bool:
    """Whether Helm takes the object over. People may set its annotation ahead of the install."""
    keys = RELEASE_NAME, RELEASE_NAMESPACE
    before, after = (
        [metadata_entry(each, "annotations", key) or "" for key in keys] for each in (old, new)
    )
    return bool(after[0]) and (after != before or (_has_met_helm(new) and not _has_met_helm(old)))


def _has_met_helm(source: JsonObject) -> bool:
    return any("helm" in str(each.get("manager")) for each in managers_of(source))


def _actions_of(release: JsonObject) -> list[str]:
    """What it may be doing. `lastAttemptedReleaseAction` is written only once an action is over."""
    conditions = value_at(release, ("status", "conditions")) or ()
    said = (each.get("message", "") for each in conditions if each.get("type") == "Reconciling")
    return _RUNNING.findall(" ".join(said)) or ["install", "upgrade"]


def remediates(action: str, release: JsonObject) -> bool:
    """Whether a HelmRelease undoes a failed `install` or `upgrade`."""
    settings = value_at(release, ("spec", action))
    if value_at(settings, ("strategy", "name")) == "RetryOnFailure":
        return False
    keys = "retries", "remediateLastFailure"
    return any(value_at(settings, ("remediation", key)) for key in keys)


def uninstalls_after(action: str, release: JsonObject) -> bool:
    strategy = value_at(release, ("spec", action, "remediation", "strategy"))
    return remediates(action, release) and (action == "install" or strategy == "uninstall")
