"""Mutating a gated write: its hold, its record, and an override that an undo restores."""

from collections.abc import Sequence
from itertools import chain

from jsonpatch import make_patch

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
    held_or_released,
    hold_of,
    holding_groups,
    is_covered,
    lifted,
    record_after,
    restores_override,
    stored_target,
)
from upgradegate._kube.objects import JsonObject, metadata_of, with_value
from upgradegate._server.admission.context import NotStored, RequestContext, verified
from upgradegate._server.admission.harm import harm_of_refusing
from upgradegate._server.admission.verdict import Outcome, Verdict

_Gates = Sequence[tuple[Gate, Resource]]
_ANNOTATIONS = ("metadata", "annotations")
_RESTORED = (
    f"the annotation {OVERRIDE_ANNOTATION} was left out, because it comes from an earlier "
    "revision; an override with that value must be set before the write"
)
# The validating webhook is not called for a restart.
_RESTART_WAITS = (
    "an upgrade of this object is held, so no pod restarts until its turn. To restart one now, "
    "delete it"
)


def keeps_a_record(gate: Gate) -> bool:
    return Operation.UPDATE in gate.definition.operations


def mutate(
    gates: _Gates, context: RequestContext, now: float, *, is_exempt: bool
) -> Verdict | None:
    """Patch an update."""
    try:
        context = verified(context, gates)
    except NotStored:
        return None
    old, new = context.request.old_object, context.request.object
    covering = [(gate, resource) for gate, resource in gates if is_covered(gate, new)]
    holding = _holding_gate(gates, old, new)
    first = covering[0] if covering else holding
    if not first or not isinstance(metadata_of(new).get("annotations"), dict | None):
        return None

    warnings = []
    # Once stored, a restored override could not be told from a real one.
    if _has_restored_override(covering, context, now):
        new = with_value(new, (*_ANNOTATIONS, OVERRIDE_ANNOTATION), None)
        warnings.append(_RESTORED)
    if holding:
        gate, resource = holding
        write = Write(resource, old, new)
        may_hold = not is_exempt and _may_hold(gate, write, context)
        new = held_or_released(gate, write, context.reader, now, may_hold=may_hold)
        if hold_of(gate, new) and _only_restarts(gate, old, new):
            warnings.append(_RESTART_WAITS)
    new = _with_records(covering, new, context, now)
    return patched(first[0].name, context.request.object, new, tuple(warnings))


def _holding_gate(gates: _Gates, old: JsonObject, new: JsonObject) -> tuple[Gate, Resource] | None:
    """Choose the gate that holds the object, or else one that could. There is room for one hold."""
    holds = (each for each in gates if hold_of(each[0], old))
    could = (each for each in gates if each[0].definition.hold and is_covered(each[0], new))
    return next(chain(holds, could), None)


def _has_restored_override(gates: _Gates, context: RequestContext, now: float) -> bool:
    request = context.request
    old, new = request.old_object, request.object
    return any(
        gate.action_in(request.namespace) is Action.DENY
        and restores_override(
            WriteScope(gate, Write(resource, old, new), context.reader, now, skips_optional=True)
        )
        for gate, resource in gates
    )


def _may_hold(gate: Gate, write: Write, context: RequestContext) -> bool:
    """A deployer that would delete after a refusal would also delete when its wait runs out."""
    is_asked = context.request.may_hold and bool(holding_groups(gate, write))
    return is_asked and not harm_of_refusing(write.old, write.new or {}, context.reader)


def _with_records(
    gates: _Gates, new: JsonObject, context: RequestContext, now: float
) -> JsonObject:
    old = context.request.old_object
    records = {
        gate.name: record_after(
            WriteScope(gate, Write(resource, old, lifted(gate, old, new)), context.reader, now),
            context.request.user,
            is_held=bool(hold_of(gate, new)),
        )
        for gate, resource in gates
    }
    if not records:
        return new
    return with_value(new, (*_ANNOTATIONS, RECORD_ANNOTATION), annotation_for(records, old))


def _only_restarts(gate: Gate, old: JsonObject, new: JsonObject) -> bool:
    current, requested = stored_target(gate, old), stored_target(gate, new)
    return requested.is_same_upgrade(current) and requested.value != current.value


def patched(
    rule: str, sent: JsonObject, wanted: JsonObject, warnings: tuple[str, ...] = ()
) -> Verdict | None:
    """Give the verdict that turns `sent` into `wanted`, or None if there is nothing to say."""
    if patch := make_patch(sent, wanted).patch:
        return Verdict(rule, Outcome.PATCHED, warnings=warnings, patch=patch)
    return Verdict(rule, Outcome.WARNED, warnings=warnings) if warnings else None
