"""What operator-controller's revisions hold."""

import base64
import hashlib
from typing import Any

from upgradegate._kube.go.text import marshal
from upgradegate._kube.objects import JsonObject, value_at

_PREFIX = "olm.operatorframework.io/"
# A migration copies this onto its objects, and no other revision does.
_RELEASE = f"{_PREFIX}bundle-release"


def same_content(revision: JsonObject, other: JsonObject) -> bool:
    """Whether two revisions are of one bundle and apply the same objects, phase by phase."""
    if _bundle(revision) != _bundle(other):
        return False
    digests = _digests(revision)
    return any(digests) and digests == _digests(other)


def items_at(value: Any, *keys: str) -> list[Any]:
    """Return the list at a path, or an empty one if anything else is there."""
    found = value_at(value, keys)
    return found if isinstance(found, list) else []


def _bundle(revision: JsonObject) -> list[object]:
    keys = (f"{_PREFIX}bundle-version", f"{_PREFIX}bundle-reference")
    return [value_at(revision, ("metadata", "annotations", key)) for key in keys]


def _digests(revision: JsonObject) -> list[list[str]]:
    phases = items_at(revision, "spec", "phases")
    return [sorted(map(_digest, items_at(phase, "objects"))) for phase in phases]


def _digest(entry: Any) -> str:
    """Return the digest of a phase's object. One in a Secret has it as its key, so none is read."""
    if key := value_at(entry, ("ref", "key")):
        return str(key)
    content: Any = value_at(entry, ("object",))
    annotations = value_at(content, ("metadata", "annotations"))
    if isinstance(annotations, dict) and _RELEASE in annotations:
        rest = {name: text for name, text in annotations.items() if name != _RELEASE}
        content = {**content, "metadata": {**content["metadata"], "annotations": rest}}
    digest = hashlib.sha256(marshal(content).encode()).digest()
    return base64.urlsafe_b64encode(digest).decode().rstrip("=")
