"""Schema overlays as an admission rule."""

from collections.abc import Iterator

import orjson

from upgradegate._gates import Overlay
from upgradegate._kube.objects import metadata_entry, value_at
from upgradegate._kube.releases import DEFAULT_RELEASE
from upgradegate._schema.errors import aggregate
from upgradegate._schema.metadata import LAST_APPLIED
from upgradegate._schema.write import check_overlay
from upgradegate._server.admission.review import Request
from upgradegate._server.admission.verdict import Outcome, Verdict


def check(overlay: Overlay, request: Request) -> Verdict | None:
    """Deny a write that brings in something that the overlay forbids."""
    new, old = request.object, request.old_object or None
    applies = any(value_at(new, path) is not None for path in overlay.constrained)
    if applies and (errors := check_overlay(overlay.schema, new, old)):
        message = (
            f'{request.kind} "{request.name}" is invalid: {aggregate(errors, DEFAULT_RELEASE)}'
        )
        return Verdict(overlay.name, Outcome.DENIED, message)
    if pruned := ", ".join(_pruned_fields(overlay, request)):
        message = (
            f"the applied manifest sets {pruned}, which this cluster's {request.kind} does not "
            "have: the apiserver dropped it, and the rest would take effect without it"
        )
        return Verdict(overlay.name, Outcome.DENIED, message)
    return None


def _pruned_fields(overlay: Overlay, request: Request) -> Iterator[str]:
    """Yield the fields that the apiserver dropped, from client-side apply's copy of its input."""
    text = metadata_entry(request.object, "annotations", LAST_APPLIED)
    if not text or text == metadata_entry(request.old_object, "annotations", LAST_APPLIED):
        return
    try:
        applied = orjson.loads(text)
    except orjson.JSONDecodeError:
        return
    for path in overlay.deny_if_pruned:
        names = path.split(".")
        if value_at(applied, names) is not None and value_at(request.object, names) is None:
            yield path
