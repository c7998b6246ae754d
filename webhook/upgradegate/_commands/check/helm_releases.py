"""The manifests that Helm keeps of each release, from which it works out its next patch."""

import gzip
import zlib
from base64 import b64decode
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import orjson

from upgradegate._commands.check.manifests import Manifest, read_manifests
from upgradegate._kube.client.rest import ApiError, Client, resource_path
from upgradegate._kube.files import InputError, read_text
from upgradegate._kube.objects import JsonObject


class ReleaseName(NamedTuple):
    namespace: str
    name: str


class StoredReleases:
    """Reads each release once."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._manifests = cache(self._read)

    def previous(self, release: ReleaseName, manifest: Manifest) -> JsonObject | None:
        """Empty for an object that the release lacked, and None if the release cannot be read."""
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
