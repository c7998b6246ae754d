"""Mutating a gated write: its hold, its record, and an override that an undo restores."""

from collections.abc import Sequence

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
    gates: Sequence[tuple[Gate, Resource]], context: RequestContext, now: float, *, is_exempt: bool
) -> Verdict | None:
    """Patch an update."""
    try:
        context = verified(context, gates)
    except NotStored:
        return None
    request, reader = context.request, context.reader
    old, new = request.old_object, request.object
    covering = [(gate, resource) for gate, resource in gates if is_covered(gate, new)]
    holding = [each for each in gates if each in covering or hold_of(each[0], old)]
    if not holding or not isinstance(metadata_of(new).get("annotations"), dict | None):
        return None

    # Once stored, a restored override could not be told from a real one.
    is_restored = any(
        gate.action_in(request.namespace) is Action.DENY
        and restores_override(
            WriteScope(gate, Write(resource, old, new), reader, now, skips_optional=True)
        )
        for gate, resource in covering
    )
    if is_restored:
        new = with_value(new, (*_ANNOTATIONS, OVERRIDE_ANNOTATION), None)

    # An object has room for one hold.
    holding = [each for each in holding if each[0].definition.hold]
    for gate, resource in sorted(holding, key=lambda each: not hold_of(each[0], old))[:1]:
        write = Write(resource, old, new)
        # A deployer that would delete after a refusal would also delete when its wait runs out.
        is_safe = holding_groups(gate, write) and not harm_of_refusing(old, new, reader)
        may_hold = request.may_hold and not is_exempt and bool(is_safe)
        new = held_or_released(gate, write, reader, now, may_hold=may_hold)

    records = {
        gate.name: record_after(
            WriteScope(gate, Write(resource, old, lifted(gate, old, new)), reader, now),
            request.user,
            is_held=bool(hold_of(gate, new)),
        )
        for gate, resource in covering
    }
    if records:
        new = with_value(new, (*_ANNOTATIONS, RECORD_ANNOTATION), annotation_for(records, old))
    name = (covering or holding)[0][0].name
    warnings: tuple[str, ...] = (_RESTORED,) if is_restored else ()
    if any(hold_of(gate, new) and _only_restarts(gate, old, new) for gate, _ in holding):
        warnings += (_RESTART_WAITS,)
    return patched(name, request.object, new, warnings)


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
