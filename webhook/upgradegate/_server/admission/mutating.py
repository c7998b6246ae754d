"""Mutating a gated write: keeping its record, and dropping an override that an undo restores."""

from collections.abc import Sequence

from jsonpointer import escape

from upgradegate._gates import (
    OVERRIDE_ANNOTATION,
    RECORD_ANNOTATION,
    Action,
    Gate,
    Operation,
    Resource,
    Write,
    WriteScope,
    annotation_for,
    is_covered,
    record_after,
    restores_override,
)
from upgradegate._kube.objects import JsonObject, metadata_of
from upgradegate._server.admission.context import NotStored, RequestContext, verified
from upgradegate._server.admission.verdict import Outcome, Verdict

_RESTORED = (
    f"the annotation {OVERRIDE_ANNOTATION} was left out, because it comes from an earlier "
    "revision; an override with that value must be set before the write"
)


def keeps_a_record(gate: Gate) -> bool:
    return Operation.UPDATE in gate.definition.operations


def annotate(
    gates: Sequence[tuple[Gate, Resource]], context: RequestContext, now: float
) -> Verdict | None:
    """Patch an update's annotations."""
    try:
        context = verified(context, gates)
    except NotStored:
        return None
    request, reader = context.request, context.reader
    old, new = request.old_object, request.object
    covering = [(gate, resource) for gate, resource in gates if is_covered(gate, new)]
    sent = metadata_of(new).get("annotations")
    if not covering or not isinstance(sent, dict | None):
        return None
    wanted = dict(sent or {})
    # Once stored, a restored override could not be told from a real one.
    is_restored = any(
        gate.action_in(request.namespace) is Action.DENY
        and restores_override(
            WriteScope(gate, Write(resource, old, new), reader, now, skips_optional=True)
        )
        for gate, resource in covering
    )
    if is_restored:
        del wanted[OVERRIDE_ANNOTATION]
        new = {**new, "metadata": {**new["metadata"], "annotations": dict(wanted)}}
    records = {
        gate.name: record_after(
            WriteScope(gate, Write(resource, old, new), reader, now), request.user
        )
        for gate, resource in covering
    }
    wanted[RECORD_ANNOTATION] = annotation_for(records, old)
    if wanted == sent:
        return None
    warnings = (_RESTORED,) if is_restored else ()
    return Verdict(
        covering[0][0].name, Outcome.PATCHED, warnings=warnings, patch=_patch(sent, wanted)
    )


def _patch(sent: JsonObject | None, wanted: JsonObject) -> list[JsonObject]:
    path = "/metadata/annotations"
    if sent is None:
        return [{"op": "add", "path": path, "value": wanted}]
    removals = [{"op": "remove", "path": f"{path}/{escape(k)}"} for k in sent if k not in wanted]
    record = wanted[RECORD_ANNOTATION]
    return [
        *removals,
        {"op": "add", "path": f"{path}/{escape(RECORD_ANNOTATION)}", "value": record},
    ]
