"""From a gate and a write to a decision: the write's row and column in the table."""

from typing import NamedTuple

from upgradegate._gates.advice import Advice, advise, remarks
from upgradegate._gates.authorship import as_authored
from upgradegate._gates.change import classify, unusable_overrides
from upgradegate._gates.coverage import is_covered
from upgradegate._gates.definition import Operation, Resource
from upgradegate._gates.gate import Gate
from upgradegate._gates.lookup import LookupFailed, Query, Reader
from upgradegate._gates.related import Surroundings
from upgradegate._gates.scope import Scope, Trail
from upgradegate._gates.state import Rollout, assess
from upgradegate._gates.table import Answer, Change, State, answer_for
from upgradegate._gates.target import (
    Target,
    fresh_override,
    managed_digest,
    override_of,
    read_target,
    stored_target,
)
from upgradegate._gates.wait import Wait
from upgradegate._kube.cel import EvaluationError
from upgradegate._kube.objects import JsonObject

# These pass in every state, and come in bursts, so they are spared the optional lookups.
_ALWAYS_ADMITTED = (Change.CONTINUE, Change.CANCEL, Change.RETURN, Change.OVERRIDE)
_INJECTED = (
    "another admission webhook changed the target in this write. That is not judged as an upgrade, "
    "but it may start a rollout"
)


class Write(NamedTuple):
    """On creation `old` is empty. With no `new`, it stands for any upgrade of `old`."""

    resource: Resource
    old: JsonObject
    new: JsonObject | None = None
    is_dry_run: bool = False


class Decision(NamedTuple):
    answer: Answer
    trail: Trail
    current: Target = Target()
    requested: Target = Target()
    change: Change = Change.CONTINUE
    # None if the write starts nothing, so that the rollout was not looked at.
    rollout: Rollout | None = None
    # Why a write is refused or warned about, where the rollout is not the reason.
    reason: str = ""
    installed: str = ""
    advice: Advice = Advice()
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    lacked_a_cluster: bool = False
    failed_lookup: LookupFailed | None = None
    # The lookups whose objects the texts above may quote.
    quoted: tuple[Query, ...] = ()
    # In a denial: overrides that would not count if they came in this write.
    unusable_overrides: tuple[str, ...] = ()
    # The override is that the object leaves the gate.
    leaves: bool = False
    # Worked out only where the gate has a lock, or the object is in a group.
    starts_a_rollout: bool = False
    lock: str = ""
    wait: Wait | None = None


def decide(gate: Gate, write: Write, reader: Reader | None, now: float) -> Decision | None:
    """None for a write that the gate does not cover. Only `reader` reaches outside."""
    decision = _by_target(gate, write, Surroundings(reader, now))
    if decision and decision.answer is not Answer.DENY and _leaves(gate, write):
        return _on_leaving(gate, write, decision, Surroundings(reader, now))
    return decision


def restores_override(gate: Gate, write: Write, reader: Reader | None, now: float) -> bool:
    """Whether the write's override is only a copy, which an undo has brought back."""
    if not (write.old and write.new and (override := fresh_override(write.old, write.new))):
        return False
    surroundings = Surroundings(reader, now)
    current = stored_target(gate, write.old, surroundings.trail)
    requested = stored_target(gate, write.new, surroundings.trail)
    scope = scope_of(gate, write, current, requested, surroundings)
    return requested.value != current.value and override == scope.text("restoredOverride")


def _leaves(gate: Gate, write: Write) -> bool:
    return write.new is not None and not is_covered(gate, write.new)


def _on_leaving(gate: Gate, write: Write, admitted: Decision, around: Surroundings) -> Decision:
    """Outside the gate any upgrade passes, so leaving is an override where one would be denied."""
    upgrade = _by_target(gate, Write(write.resource, write.old), around)
    if upgrade is None or upgrade.answer is not Answer.DENY:
        return admitted
    return upgrade._replace(
        answer=Answer.AUDIT,
        change=admitted.change,
        requested=admitted.requested if admitted.rollout else upgrade.current,
        warnings=admitted.warnings,
        leaves=True,
    )


def _by_target(gate: Gate, write: Write, surroundings: Surroundings) -> Decision | None:
    trail = surroundings.trail
    current = stored_target(gate, write.old, trail)
    if write.new is None:
        return _by_table(gate, write, current, Target(), surroundings)
    operation = Operation.UPDATE if write.old else Operation.CREATE
    if not (is_covered(gate, write.new) or is_covered(gate, write.old)):
        return None
    if operation not in gate.definition.operations:
        warns = operation is Operation.CREATE and gate.definition.warns_on_create
        return _warnings_alone(gate, write, surroundings) if warns else None
    try:
        requested = read_target(gate, write.new, trail)
    except EvaluationError as error:
        if write.old and write.new.get("spec") == write.old.get("spec"):
            return Decision(Answer.ALLOW, trail)
        reason = f"gate {gate.name} cannot read this object's target: {error}"
        return Decision(Answer.DENY, trail, reason=reason)
    if requested.is_same_upgrade(current):
        return Decision(Answer.ALLOW, trail)
    if (authored := as_authored(write.old, write.new, surroundings.now)) is not write.new:
        own = stored_target(gate, authored, Trail())
        if own.value is not None and own.is_same_upgrade(current):
            return Decision(Answer.WARN, trail, reason=_INJECTED)
        requested = requested._replace(is_injected=not own.is_same_upgrade(requested))
    requested = requested._replace(managed_digest=managed_digest(gate, write.new, write.old))
    if gate.definition.preflight and gate.admits_preflight and requested.is_preflight:
        return Decision(Answer.WARN, trail, reason=gate.definition.preflight.warning)
    current = current.in_effect(gate)
    if requested.value is None and current.value is None:
        return Decision(Answer.ALLOW, trail)
    return _by_table(gate, write, current, requested, surroundings)


def _warnings_alone(gate: Gate, write: Write, surroundings: Surroundings) -> Decision:
    """For a create that the gate does not judge."""
    requested = stored_target(gate, write.new or {}, surroundings.trail)
    surroundings.reads_optional = True
    scope = scope_of(gate, write, Target(), requested, surroundings)
    scope.offer("state", State.COMPLETE.value)
    scope.offer("change", Change.OTHER.value)
    count = 0 if requested.value is None else len(gate.definition.warnings)
    warnings = remarks(scope, "warnings", count)
    return Decision(Answer.ALLOW, scope.trail, warnings=warnings, quoted=(*surroundings.quoted,))


def _by_table(
    gate: Gate, write: Write, current: Target, requested: Target, surroundings: Surroundings
) -> Decision:
    definition = gate.definition
    scope, rollout, change = _find_cell(gate, write, current, requested, surroundings)
    # A rollout may look complete only for want of those lookups, and an override must be on record.
    if change not in _ALWAYS_ADMITTED or rollout.state is State.COMPLETE:
        surroundings.reads_optional = True
        if surroundings.put_off_a_lookup:
            surroundings.trail.forget()
            scope, rollout, change = _find_cell(gate, write, current, requested, surroundings)
    answer = answer_for(change, rollout.state)
    scope.offer("state", rollout.state.value)
    scope.offer("change", change.value)
    is_explained = answer is not Answer.ALLOW or write.new is None
    installed = scope.text("installed") if answer is Answer.DENY or write.new is None else ""
    advice, notes = Advice(), remarks(scope, "notes", len(definition.notes)) if is_explained else ()
    warnings: tuple[str, ...] = ()
    if answer is Answer.DENY:
        advice = advise(scope, rollout.state, current, installed)
    elif write.new is not None:
        warnings = remarks(scope, "warnings", len(definition.warnings))
    may_wait = rollout.state is State.COMPLETE and _takes_turns(gate, write)
    starts = may_wait and change in (Change.OTHER, Change.OVERRIDE)
    may_be_denied = write.new is not None and (starts or answer is Answer.DENY)
    unusable = unusable_overrides(scope, requested) if may_be_denied else ()
    lock = scope.text("lock", "name") if starts and write.new else ""
    return Decision(
        answer,
        surroundings.trail,
        current,
        requested,
        change,
        rollout,
        installed=installed,
        advice=advice,
        notes=notes,
        warnings=warnings,
        lacked_a_cluster=surroundings.lacked_a_cluster,
        failed_lookup=surroundings.failed_lookup,
        quoted=tuple(surroundings.quoted),
        unusable_overrides=unusable,
        starts_a_rollout=starts,
        lock=lock,
    )


def _takes_turns(gate: Gate, write: Write) -> bool:
    return bool(gate.definition.lock or gate.groups_of(write.old, write.new))


def _find_cell(
    gate: Gate, write: Write, current: Target, requested: Target, surroundings: Surroundings
) -> tuple[Scope, Rollout, Change]:
    scope = scope_of(gate, write, current, requested, surroundings)
    rollout = assess(scope)
    # The table admits every change once a rollout is complete, so most need not be told apart.
    is_told_apart = (
        rollout.state is not State.COMPLETE or gate.definition.warnings or _takes_turns(gate, write)
    )
    if write.new is None or not is_told_apart:
        return scope, rollout, Change.OTHER
    overrides = override_of(write.old), override_of(write.new)
    return scope, rollout, classify(scope, rollout.state, current, requested, *overrides)


def scope_of(
    gate: Gate, write: Write, current: Target, requested: Target, surroundings: Surroundings
) -> Scope:
    """The names that a gate's expressions see for a write."""
    written = _without_status(write.new or write.old)
    scope = surroundings.scope(gate, write.resource, write.old or written, current)
    scope["requested"] = requested.value
    scope.offer("written", written)
    return scope


def _without_status(sent: JsonObject) -> JsonObject:
    """The status and the managers' times describe what is stored, so they are not the writer's."""
    written = {key: part for key, part in sent.items() if key != "status"}
    if isinstance(metadata := written.get("metadata"), dict) and "managedFields" in metadata:
        written["metadata"] = {**metadata, "managedFields": []}
    return written
