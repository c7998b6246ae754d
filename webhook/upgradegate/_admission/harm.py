"""Refusals that a deployer would answer by deleting the object."""

import re
from contextlib import suppress

from upgradegate._crd.values import value_at
from upgradegate._files import JsonObject
from upgradegate._gates import LookupFailed, Query, Reader
from upgradegate._gates.authorship import authors_of, managers_of
from upgradegate._gates.metadata import metadata_entry

_RELEASE_NAME = "meta.helm.sh/release-name"
_FLUX_GROUP = "helm.toolkit.fluxcd.io"
# With `force`, Flux deletes and recreates an object whose error has one of these phrases.
_CALLED_IMMUTABLE = re.compile(r"(?<=is)\s(?=immutable)|(?<=immutable)\s(?=field)")


def safe_for_flux(refusal: str) -> str:
    return _CALLED_IMMUTABLE.sub("-", refusal)


def harm_of_refusing(old: JsonObject, new: JsonObject, reader: Reader | None) -> str:
    """What the writer would do about a refusal, if that is to delete the object. Else ""."""
    if not old:
        return ""
    if _is_adoption(old, new):
        return "Helm is adopting this object, and a failed install may delete it"
    name, namespace = (
        metadata_entry(new, "labels", f"{_FLUX_GROUP}/{key}") for key in ("name", "namespace")
    )
    is_by_flux = any(each.get("manager") == "helm-controller" for each in authors_of(old, new))
    if reader and name and namespace and is_by_flux:
        with suppress(LookupFailed):
            releases = reader.find(Query(_FLUX_GROUP, "v2", "helmreleases", namespace, name))
            if any(map(_uninstalls_on_failure, releases)):
                return f"HelmRelease {namespace}/{name} would uninstall its release on a failure"
    return ""


def _is_adoption(old: JsonObject, new: JsonObject) -> bool:
    """The chart's CEL asks the same. People may set Helm's annotation ahead of the install."""
    before, after = (metadata_entry(each, "annotations", _RELEASE_NAME) for each in (old, new))
    return bool(after) and (after != before or (_has_met_helm(new) and not _has_met_helm(old)))


def _has_met_helm(source: JsonObject) -> bool:
    return any("helm" in str(each.get("manager")) for each in managers_of(source))


def _uninstalls_on_failure(release: JsonObject) -> bool:
    is_install = value_at(release, ("status", "lastAttemptedReleaseAction")) == "install"
    action = value_at(release, ("spec", "install" if is_install else "upgrade"))
    if value_at(action, ("strategy", "name")) == "RetryOnFailure":
        return False
    retries, last, strategy = (
        value_at(action, ("remediation", key))
        for key in ("retries", "remediateLastFailure", "strategy")
    )
    return bool(retries or last) and (is_install or strategy == "uninstall")
