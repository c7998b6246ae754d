"""A CRD that client-side `kubectl apply` cannot keep a copy of in an annotation."""

from typing import Any

import orjson

from upgradegate._analysis.messages import refusal_notes
from upgradegate._analysis.warnings.sites import CrdWarning
from upgradegate._kube.objects import JsonObject
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.errors import ROOT, too_long
from upgradegate._schema.metadata import LAST_APPLIED, MAX_ANNOTATION_BYTES

# Go writes each of these as a six-byte escape.
_ESCAPED = [character.encode() for character in "<>&\u2028\u2029"]


def applied_size(crd: JsonObject) -> int:
    """The bytes of all annotations, once kubectl has added the CRD's JSON and a line break."""
    annotations = dict(crd["metadata"].get("annotations") or {})
    annotations.pop(LAST_APPLIED, None)
    metadata = {key: value for key, value in crd["metadata"].items() if key != "namespace"}
    copy = orjson.dumps(crd | {"metadata": metadata | {"annotations": annotations}})
    escapes = sum(copy.count(character) * (6 - len(character)) for character in _ESCAPED)
    others = sum(len(f"{key}{value or ''}".encode()) for key, value in annotations.items())
    return len(LAST_APPLIED) + len(copy) + escapes + len("\n") + others


def size_warning(crd: JsonObject, release: KubeVersion) -> CrdWarning | None:
    size = applied_size(crd)
    if size <= MAX_ANNOTATION_BYTES:
        return None
    refusal = too_long(ROOT.child("metadata", "annotations"), MAX_ANNOTATION_BYTES)
    hint = "install it with `kubectl apply --server-side`"
    if applied_size(crd | {"spec": _without_descriptions(crd["spec"])}) <= MAX_ANNOTATION_BYTES:
        hint += ", or drop the descriptions (controller-gen's crd:maxDescLen=0)"
    return CrdWarning(
        f"client-side `kubectl apply` fails, as its copy of the CRD takes {size:,} bytes",
        hint,
        notes=refusal_notes([refusal], release),
    )


def _without_descriptions(data: Any) -> Any:
    if type(data) is list:
        return [_without_descriptions(item) for item in data]
    if type(data) is not dict:
        return data
    return {
        key: _without_descriptions(value)
        for key, value in data.items()
        if key != "description" or type(value) is not str
    }
