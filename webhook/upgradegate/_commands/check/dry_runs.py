"""Sending each of a release's writes as a dry run.

Only the apiserver knows what a write becomes after defaults and other webhooks, and the webhook may
read what the caller may not.
"""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from http import HTTPStatus

from upgradegate._commands.check.deployers import ServerSideApply, StoredReleases, plan_update
from upgradegate._commands.check.manifests import Manifest
from upgradegate._commands.check.results import (
    DryRun,
    Refusal,
    Result,
    is_schema_error,
    read_refusal,
)
from upgradegate._commands.live import served_resources, served_versions
from upgradegate._kube.client import APPLY_PATCH, MERGE_PATCH, ApiError, Client, resource_path
from upgradegate._kube.objects import JsonObject

_REQUESTS_AT_ONCE = 4
# Flux and Argo CD always take a field over from another manager.
_MANAGERS_WITHOUT_FORCE = ("helm", "kubectl")
_NOT_ASKED = "no gate was asked, as it does not fit the CRD that is installed now"
# What the apiserver says to a new object that needs another, which the release may yet create.
_MISSING_DEPENDENCY = re.compile(r'"[^"]+" not found$|no PriorityClass with name \S+ was found$')


class DryRunner:
    """Sends a release's dry runs. It caches, so make another to see what has changed since."""

    def __init__(self, client: Client, release: Sequence[Manifest]) -> None:
        self._client = client
        self._served = cache(partial(served_resources, client))
        self._releases = StoredReleases(client)
        self._own_namespaces = {each.name for each in release if each.kind == "Namespace"}
        self._own_quotas = {each.namespace for each in release if each.kind == "ResourceQuota"}
        self._own_crds = {
            _defined_by(each.data): each
            for each in release
            if each.kind == "CustomResourceDefinition"
        }

    def run(self, manifests: Sequence[Manifest]) -> list[DryRun]:
        with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as pool:
            return list(pool.map(self._send, manifests))

    def _send(self, manifest: Manifest) -> DryRun:
        try:
            resource = self._resource(manifest, manifest.version)
            if resource is None:
                return self._not_served(manifest)
            manifest = _with_namespace(manifest, resource)
            stored = self._stored(manifest, manifest.version, resource)
        except ApiError as error:
            return DryRun(manifest, {}, {}).unchecked(str(error), may_clear=error.is_transient)
        try:
            if stored:
                path = _path(manifest, manifest.version, resource, manifest.name)
                return self._update(path, manifest, stored)
            path = _path(manifest, manifest.version, resource)
            written, warnings = self._client.dry_run("POST", path, manifest.data)
            return DryRun(manifest, {}, written, warnings=tuple(warnings))
        except ApiError as error:
            return self._refused(manifest, stored, error)

    def _resource(self, manifest: Manifest, version: str) -> JsonObject | None:
        served = self._served(manifest.group, version)
        return next((each for each in served if each["kind"] == manifest.kind), None)

    def _stored(self, manifest: Manifest, version: str, resource: JsonObject) -> JsonObject:
        """The live object. Empty only if the API answered 404, or is to generate the name."""
        if not manifest.name:
            return {}
        return self._client.find(_path(manifest, version, resource, manifest.name)) or {}

    def _update(self, path: str, manifest: Manifest, stored: JsonObject) -> DryRun:
        write = plan_update(manifest, stored, self._releases.previous)
        if isinstance(write, ServerSideApply):
            written, warnings = self._apply(path, write)
            return DryRun(manifest, stored, written, warnings=tuple(warnings))
        written, warnings = stored, []
        if write.body:
            written, warnings = self._client.dry_run("PATCH", path, write.body, MERGE_PATCH)
        return DryRun(manifest, stored, written, warnings=tuple(warnings), doubt=write.caveat)

    def _apply(self, path: str, write: ServerSideApply) -> tuple[JsonObject, list[str]]:
        send = partial(
            self._client.dry_run, "PATCH", path, write.body, APPLY_PATCH, fieldManager=write.manager
        )
        conflicts = []
        if write.manager in _MANAGERS_WITHOUT_FORCE:
            try:
                return send()
            except ApiError as error:
                if error.status != HTTPStatus.CONFLICT:
                    raise
                conflicts.append(f"{write.manager} will need --force-conflicts: {error}")
        written, warnings = send(force="true")
        return written, warnings + conflicts

    def _not_served(self, manifest: Manifest) -> DryRun:
        if (manifest.group, manifest.kind) in self._own_crds:
            for version in served_versions(self._client, manifest.group):
                if resource := self._resource(manifest, version):
                    placed = _with_namespace(manifest, resource)
                    stored = self._stored(placed, version, resource)
                    doubt = f"{_NOT_ASKED}: it does not serve {manifest.version}"
                    return DryRun(placed, stored, {}, doubt=doubt if stored else "")
            return DryRun(manifest, {}, {})
        message = (
            f"this cluster does not serve {manifest.kind} in {manifest.data['apiVersion']}, "
            "and no CRD for it is among the manifests"
        )
        return DryRun(manifest, {}, {}, Refusal(Result.REFUSED, message))

    def _refused(self, manifest: Manifest, stored: JsonObject, error: ApiError) -> DryRun:
        """Interpret a refusal, allowing for what the release's other writes would have changed."""
        refusal = read_refusal(error)
        if refusal.is_ours or refusal.may_clear or refusal.result is Result.UNCHECKED:
            return DryRun(manifest, stored, {}, refusal)
        needs_its_quota = "exceeded quota" in str(error) and manifest.namespace in self._own_quotas
        if not stored and (needs_its_quota or _MISSING_DEPENDENCY.search(str(error))):
            is_expected = (
                error.status == HTTPStatus.NOT_FOUND and manifest.namespace in self._own_namespaces
            )
            warning = f"it is new, and cannot be created as things stand: {error}"
            return DryRun(manifest, {}, {}, warnings=() if is_expected else (warning,))
        if is_schema_error(error) and self._changes_the_crd(manifest):
            return DryRun(manifest, stored, {}, doubt=f"{_NOT_ASKED}: {error}")
        return DryRun(manifest, stored, {}, refusal)

    def _changes_the_crd(self, manifest: Manifest) -> bool:
        crd = self._own_crds.get((manifest.group, manifest.kind))
        if crd is None:
            return False
        run = self._send(crd)
        return run.written.get("spec") != run.stored.get("spec") or not run.written


def _path(manifest: Manifest, version: str, resource: JsonObject, name: str = "") -> str:
    return resource_path(manifest.group, version, resource["name"], manifest.namespace, name)


def _with_namespace(manifest: Manifest, resource: JsonObject) -> Manifest:
    namespace = manifest.namespace if resource["namespaced"] else ""
    metadata = {key: part for key, part in manifest.data["metadata"].items() if key != "namespace"}
    if namespace:
        metadata["namespace"] = namespace
    return Manifest({**manifest.data, "metadata": metadata}, namespace)


def _defined_by(crd: JsonObject) -> tuple[str, str] | None:
    try:
        return str(crd["spec"]["group"]), str(crd["spec"]["names"]["kind"])
    except (KeyError, TypeError):
        return None
