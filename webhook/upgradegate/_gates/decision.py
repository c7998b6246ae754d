"""The decision on a write: its target, the state, the change, the table, and reasons to wait."""

from collections.abc import Mapping
from typing import NamedTuple

from upgradegate._gates.advice import Advice, advise, advise_waiting, remarks
from upgradegate._gates.authorship import as_authored
from upgradegate._gates.change import classify, usable_override
from upgradegate._gates.coverage import is_covered
from upgradegate._gates.definition import Operation
from upgradegate._gates.gate import Action, Gate
from upgradegate._gates.group import Group
from upgradegate._gates.hold import hold_of, lifted
from upgradegate._gates.lookup import LookupFailed, Reader
from upgradegate._gates.scope import Trace
from upgradegate._gates.state import Rollout, Write, WriteScope, assess, installed_in
from upgradegate._gates.table import Answer, Change, State, answer_for
from upgradegate._gates.target import Target, managed_digest, read_target, stored_target
from upgradegate._gates.waiting import freeze, halt, lock, order, places
from upgradegate._gates.waiting.claims import ClaimStore
from upgradegate._gates.waiting.start import Start
from upgradegate._gates.waiting.wait import Wait
from upgradegate._kube.cel import EvaluationError
from upgradegate._kube.objects import namespace_of

# Those that only look come first, so that a write which must wait takes nothing.
_REASONS_TO_WAIT = (
    freeze.wait_for_freezes,
    order.wait_for_predecessors,
    halt.wait_for_failures,
    places.take_places,
    lock.take_lock,
    order.announce,
)
# A write that is held, or whose object is paused, starts nothing yet and waits for no other object.
_REASONS_NOT_TO_STORE = (freeze.wait_for_freezes,)
_UPGRADES = (Change.OTHER, Change.OVERRIDE)
_IDLE = (State.COMPLETE, State.HELD)
# These pass in every state, and come in bursts, so they are spared the optional lookups.
_ALWAYS_ADMITTED = (Change.CONTINUE, Change.CANCEL, Change.RETURN, Change.OVERRIDE)
_INJECTED = (
    "another admission webhook changed the target in this write. That is not judged as an upgrade, "
    "but it may start a rollout"
)


class Decision(NamedTuple):
    """An answer, with all that a message about it may say."""

    answer: Answer
    trace: Trace
    # Why a write is refused or warned about, where the rollout is not the reason.
    reason: str = ""
    # None if the write starts nothing, so that the rollout was not looked at.
    rollout: Rollout | None = None
    change: Change = Change.CONTINUE
    current: Target = Target()
    requested: Target = Target()
    installed: str = ""
    advice: Advice = Advice()
    # The value of the annotation that would admit the write.
    override: str = ""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    # The override is that the object leaves the gate.
    leaves: bool = False
    wait: Wait | None = None
    # For the audit log, and for choosing an Event.
    audit: Mapping[str, str] = {}

    @property
    def starts_a_rollout(self) -> bool:
        """Whether it upgrades an idle object. Only such a write waits for other objects."""
        is_idle = self.rollout is not None and self.rollout.state in _IDLE
        return is_idle and self.change in _UPGRADES

    @property
    def starts_when_resumed(self) -> bool:
        """Whether it upgrades an object that someone has paused. That mends no failure."""
        return bool(self.rollout and self.rollout.is_paused and self.change in _UPGRADES)


def decide(
    gate: Gate, write: Write, reader: Reader | None, now: float, claims: ClaimStore | None = None
) -> Decision | None:
    """Decide a write, or return None if the gate does not cover it.

    It reaches the cluster only through `reader` and `claims`.
    """
    alone = decide_alone(gate, write, reader, now)
    return with_waits(alone, gate, write, reader, now, claims) if alone else None


def with_waits(
    decision: Decision,
    gate: Gate,
    write: Write,
    reader: Reader | None,
    now: float,
    claims: ClaimStore | None,
) -> Decision:
    """Finish what `decide_alone` began: look for reasons to wait, and take the write's places."""
    if not (decision.starts_a_rollout or decision.starts_when_resumed):
        return decision
    if reader is None:
        decision.trace.lacked_a_cluster |= bool(gate.groups_of(write.old, write.new))
        return decision

    start = Start(gate, write, reader, now, claims, decision.trace)
    starts_later = decision.answer is Answer.HOLD or decision.starts_when_resumed
    if not starts_later and (emergency := start.emergency()):
        return decision._replace(answer=Answer.AUDIT, reason=emergency, audit={"hold": "emergency"})
    checks = _REASONS_NOT_TO_STORE if starts_later else _REASONS_TO_WAIT
    wait = next(filter(None, (check(start) for check in checks)), None)
    if wait and decision.change is Change.OVERRIDE:
        return decision._replace(answer=Answer.AUDIT, wait=wait)
    if wait:
        start.claims.withdraw_all()
        return _waiting(decision._replace(reason="", audit={}), start, wait)
    # The lock's last holder may have been stored, and reported on, since the state was found.
    latest = decide_alone(gate, write, reader.afresh(), now) if lock.is_taken(start) else None
    if latest and latest.answer is Answer.DENY:
        start.claims.withdraw_all()
        return latest
    warnings = (*decision.warnings, *start.warnings)
    return decision._replace(warnings=warnings, audit={**decision.audit, **start.audit})


def _waiting(decision: Decision, start: Start, wait: Wait) -> Decision:
    """Deny a write that must wait. For any upgrade, say instead whether it would be held."""
    notes = decision.notes
    if wait.group and holding_groups(start.gate, start.write):
        if obstacle := obstacle_to_holding(start.scope()):
            notes = (*notes, f"it cannot be held until then, because {obstacle}")
        elif start.write.new is None:
            return decision._replace(answer=Answer.HOLD, wait=wait)
    advice = advise_waiting(start.gate, wait)
    return decision._replace(answer=Answer.DENY, wait=wait, advice=advice, notes=notes, warnings=())


def holding_groups(gate: Gate, write: Write) -> list[Group]:
    """Return the object's groups that hold, where its gate would otherwise deny."""
    is_strict = gate.action_in(namespace_of(write.old)) is Action.DENY
    groups = gate.groups_of(write.old, write.new) if is_strict and write.old else ()
    return [each for each in groups if each.hold]


def obstacle_to_holding(scope: WriteScope) -> str:
    """Say why an object cannot be held safely, or nothing if it can."""
    if not (rule := scope.gate.definition.hold):
        return f"no safe way is known to hold a {scope.write.resource.kind}"
    try:
        return str(scope.evaluate(rule.obstacle) or "") if rule.obstacle else ""
    except (EvaluationError, LookupFailed) as error:
        return f"gate {scope.gate.name} cannot tell whether that is safe: {error}"


def decide_alone(gate: Gate, write: Write, reader: Reader | None, now: float) -> Decision | None:
    """Decide a write as if it had no other object to wait for."""
    if write.new is None:
        return _by_table(gate, write, Target(), reader, now)
    if not (is_covered(gate, write.new) or is_covered(gate, write.old)):
        return None
    if (Operation.UPDATE if write.old else Operation.CREATE) not in gate.definition.operations:
        warns = not write.old and gate.definition.warns_on_create
        return _warnings_alone(WriteScope(gate, write, reader, now)) if warns else None

    hold = hold_of(gate, write.new) if write.old else None
    ends_a_hold = not hold and bool(hold_of(gate, write.old))
    is_leaving = not is_covered(gate, write.new)
    write = write._replace(new=lifted(gate, write.old, write.new))
    found = _requested_upgrade(gate, write, now, ends_a_hold=ends_a_hold)
    is_upgrade = isinstance(found, Target)
    decision = _by_table(gate, write, found, reader, now) if isinstance(found, Target) else found
    if ends_a_hold:
        return decision._replace(audit={"hold": "ended"})
    if hold and (decision.starts_a_rollout or decision.starts_when_resumed):
        return decision._replace(answer=Answer.HOLD, reason=hold.reason, audit={"hold": "begun"})
    if decision.answer is Answer.DENY or not is_leaving:
        return decision

    # Outside the gate any upgrade passes, so leaving is an override where one would be denied.
    upgrade = _by_table(gate, Write(write.resource, write.old), Target(), reader, now)
    if upgrade.answer is not Answer.DENY:
        return decision
    return upgrade._replace(
        answer=Answer.AUDIT,
        change=decision.change,
        requested=decision.requested if is_upgrade else upgrade.current,
        warnings=decision.warnings,
        leaves=True,
    )


def _requested_upgrade(
    gate: Gate, write: Write, now: float, *, ends_a_hold: bool
) -> Target | Decision:
    """Return the new target, or else the decision on a write that is no upgrade."""
    assert write.new is not None
    trace = Trace()
    current = stored_target(gate, write.old, trace)
    try:
        requested = read_target(gate, write.new, trace)
    except EvaluationError as error:
        if write.old and write.new.get("spec") == write.old.get("spec"):
            return Decision(Answer.ALLOW, trace)
        reason = f"gate {gate.name} cannot read this object's target: {error}"
        return Decision(Answer.DENY, trace, reason)
    if requested.is_same_upgrade(current):
        return requested if ends_a_hold else Decision(Answer.ALLOW, trace)
    if not ends_a_hold and (authored := as_authored(write.old, write.new, now)) is not write.new:
        own = stored_target(gate, authored)
        if own.value is not None and own.is_same_upgrade(current):
            return Decision(Answer.WARN, trace, _INJECTED)
        requested = requested._replace(is_injected=not own.is_same_upgrade(requested))
    if gate.definition.preflight and gate.admits_preflight and requested.is_preflight:
        return Decision(Answer.WARN, trace, gate.definition.preflight.warning)
    if requested.value is None and current.in_effect(gate).value is None:
        return Decision(Answer.ALLOW, trace)
    return requested._replace(managed_digest=managed_digest(gate, write.new, write.old))


def _by_table(
    gate: Gate, write: Write, requested: Target, reader: Reader | None, now: float
) -> Decision:
    scope = WriteScope(gate, write, reader, now, skips_optional=write.new is not None)
    rollout, change = _find_cell(scope, requested)
    # A rollout may look complete only for want of a lookup, and an override must be on record.
    scope.skips_optional = change in _ALWAYS_ADMITTED and rollout.state not in _IDLE
    if scope.trace.skipped_a_lookup and not scope.skips_optional:
        scope = WriteScope(gate, write, reader, now)
        rollout, change = _find_cell(scope, requested)
    answer = answer_for(change, rollout.state)
    decision = Decision(answer, scope.trace, "", rollout, change, scope.current, requested)
    return _explained(decision, rollout.state, scope)


def _find_cell(scope: WriteScope, requested: Target) -> tuple[Rollout, Change]:
    """Find the table's column and row."""
    rollout = assess(scope)
    is_a_write = scope.write.new is not None
    return rollout, classify(scope, rollout.state, requested) if is_a_write else Change.OTHER


def _explained(decision: Decision, state: State, scope: WriteScope) -> Decision:
    """Add the gate's own words. Each may cost a lookup, so only those that will be shown."""
    definition = scope.gate.definition
    scope.given |= {"state": state.value, "change": decision.change.value}
    is_denied, is_a_write = decision.answer is Answer.DENY, scope.write.new is not None
    installed = installed_in(scope) if is_denied or not is_a_write else ""
    has_notes = decision.answer is not Answer.ALLOW or not is_a_write
    may_wait = decision.starts_a_rollout or decision.starts_when_resumed
    may_be_denied = is_a_write and (is_denied or may_wait)
    return decision._replace(
        installed=installed,
        notes=remarks(scope, definition.notes) if has_notes else (),
        advice=advise(scope, state, installed) if is_denied else Advice(),
        warnings=remarks(scope, definition.warnings) if is_a_write and not is_denied else (),
        override=usable_override(scope, decision.requested) if may_be_denied else "",
    )


def _warnings_alone(scope: WriteScope) -> Decision:
    """Give the gate's warnings for a create that it does not judge."""
    scope.given |= {"state": State.COMPLETE.value, "change": Change.OTHER.value}
    listed = () if scope.requested.value is None else scope.gate.definition.warnings
    return Decision(Answer.ALLOW, scope.trace, warnings=remarks(scope, listed))
