"""The write that an object's own deployer would send, going by the traces that it left."""

import gzip
import zlib
from base64 import b64decode
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import orjson

from upgradegate._commands.check.manifests import Manifest, read_manifests
from upgradegate._commands.manifests.appliers import last_applied, main_manager
from upgradegate._commands.manifests.merging import three_way
from upgradegate._kube.client import ApiError, Client, resource_path
from upgradegate._kube.files import InputError, read_text
from upgradegate._kube.objects import JsonObject, managers_of, merge_patch, metadata_entry
from upgradegate._schema.metadata import LAST_APPLIED, MAX_ANNOTATION_BYTES
from upgradegate._server.admission import RELEASE_NAME, RELEASE_NAMESPACE


class ReleaseName(NamedTuple):
    namespace: str
    name: str


class ServerSideApply(NamedTuple):
    body: JsonObject
    manager: str


class ClientSidePatch(NamedTuple):
    """A JSON merge patch. A deployer with an empty one sends nothing."""

    body: JsonObject
    caveat: str = ""


def plan_update(
    manifest: Manifest,
    live: JsonObject,
    previous_in: Callable[[ReleaseName, Manifest], JsonObject | None],
) -> ServerSideApply | ClientSidePatch:
    """The write that takes `live` to the manifest. `previous_in` gives Helm's last manifest."""
    managers = managers_of(live)
    release = _helm_release(live, managers)
    wanted = _as_helm_sends(manifest.data, release) if release else manifest.data
    if (main := main_manager(wanted, managers)).get("operation") == "Apply":
        return ServerSideApply(wanted, main["manager"])

    # Only the built-in kinds have a strategic merge. A custom resource's lists are replaced.
    is_built_in = "." not in manifest.group or manifest.group.endswith(".k8s.io")
    owned = [entry.get("fieldsV1", {}) for entry in managers] if is_built_in else []
    if release is None:
        merged = three_way(live, last_applied(live), _as_kubectl_sends(wanted), owned)
        return ClientSidePatch(merge_patch(live, merged))
    previous, caveat = previous_in(release, manifest), ""
    if previous is None:
        caveat = (
            f"the Secret of the Helm release {'/'.join(release)} cannot be read, "
            "so a field that this manifest drops was not seen as a change"
        )
    if previous and not is_built_in:
        # For these, Helm compares its two manifests, and leaves what others have changed.
        return ClientSidePatch(merge_patch(_as_helm_sends(previous, release), wanted))
    return ClientSidePatch(merge_patch(live, three_way(live, previous, wanted, owned)), caveat)


def _helm_release(live: JsonObject, managers: Sequence[JsonObject]) -> ReleaseName | None:
    """The release that owns the object, unless kubectl has applied it since."""

    def last_write_by_owner_of(annotation: str) -> str:
        return max(
            (
                str(entry.get("time", ""))
                for entry in managers
                if f"f:{annotation}"
                in entry.get("fieldsV1", {}).get("f:metadata", {}).get("f:annotations", {})
            ),
            default="",
        )

    namespace, name = (
        metadata_entry(live, "annotations", key) for key in (RELEASE_NAMESPACE, RELEASE_NAME)
    )
    went_to_kubectl = last_write_by_owner_of(LAST_APPLIED) > last_write_by_owner_of(RELEASE_NAME)
    return ReleaseName(namespace, name) if namespace and name and not went_to_kubectl else None


def _as_kubectl_sends(data: JsonObject) -> JsonObject:
    """The manifest with its last-applied copy, in which an overlay sees pruned fields."""
    copy = orjson.dumps(data)
    # Whatever wrote an object of this size, such as a large CRD, made no copy.
    if len(copy) > MAX_ANNOTATION_BYTES:
        return data
    return _with(data, "annotations", {LAST_APPLIED: copy.decode()})


def _as_helm_sends(data: JsonObject, release: ReleaseName) -> JsonObject:
    owner = {RELEASE_NAME: release.name, RELEASE_NAMESPACE: release.namespace}
    labelled = _with(data, "labels", {"app.kubernetes.io/managed-by": "Helm"})
    return _with(labelled, "annotations", owner)


def _with(data: JsonObject, section: str, entries: dict[str, str]) -> JsonObject:
    metadata = data["metadata"]
    return {**data, "metadata": {**metadata, section: (metadata.get(section) or {}) | entries}}


class StoredReleases:
    """The manifests that Helm keeps of each release, from which it works out its next patch."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._manifests = cache(self._read)

    def previous(self, release: ReleaseName, manifest: Manifest) -> JsonObject | None:
        """The object's last manifest: empty if it had none, None if the release is unreadable."""
        stored = self._manifests(release)
        if stored is None:
            return None
        return next((each.data for each in stored if _identity(each) == _identity(manifest)), {})

    def _read(self, release: ReleaseName) -> list[Manifest] | None:
        # $HELM_DRIVER chooses between the two.
        for plural in ("secrets", "configmaps"):
            with suppress(
                ApiError, InputError, KeyError, ValueError, OSError, EOFError, zlib.error
            ):
                return self._read_from(plural, release)
        return None

    def _read_from(self, plural: str, release: ReleaseName) -> list[Manifest]:
        path = resource_path("", "v1", plural, release.namespace)
        labels = {"owner": "helm", "name": release.name}
        # Helm upgrades from the last revision that was deployed, or else from the very last.
        revisions = self._client.items(path, labels | {"status": "deployed"})
        revisions = revisions or self._client.items(path, labels)
        last = max(revisions, key=lambda each: int(each["metadata"]["labels"]["version"]))
        text = last["data"]["release"]
        packed = b64decode(b64decode(text) if plural == "secrets" else text)
        manifest = orjson.loads(gzip.decompress(packed)).get("manifest", "")
        return list(read_manifests(read_text(manifest, release.name), release.namespace))


def _identity(manifest: Manifest) -> tuple[str, ...]:
    return manifest.group, manifest.kind, manifest.namespace, manifest.name
