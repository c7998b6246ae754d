"""Which writes are held, and when a hold ends.

The mutating webhook applies the answer, and the validating one works it out again. So a write that
passed while the first was down cannot claim a hold, or slip out of one.
"""

from upgradegate._gates.change import classify
from upgradegate._gates.coverage import is_covered
from upgradegate._gates.decision import Decision, decide_alone, holding_groups, obstacle_to_holding
from upgradegate._gates.gate import Gate
from upgradegate._gates.group import Group
from upgradegate._gates.hold import HOLD_ANNOTATION, Hold, hold_of, lifted, with_hold
from upgradegate._gates.lookup import LookupFailed, Reader
from upgradegate._gates.record import RECORD_ANNOTATION, digests_of
from upgradegate._gates.state import Write, WriteScope
from upgradegate._gates.table import Change, State
from upgradegate._gates.target import managed_digest
from upgradegate._kube.cel import EvaluationError
from upgradegate._kube.objects import JsonObject, metadata_entry, metadata_of, same, value_at

_LONGEST_NAME = 253


def held_or_released(
    gate: Gate,
    write: Write,
    reader: Reader | None,
    now: float,
    *,
    may_hold: bool = True,
    alone: Decision | None = None,
) -> JsonObject:
    """Return an update's object as it must be stored: with a hold, or with no trace of one.

    Without `may_hold`, a new target is not held. `alone` is the answer of `decide_alone` to the
    write, if the caller has it already.
    """
    assert write.new is not None
    plain = write._replace(new=lifted(gate, write.old, write.new))
    assert plain.new is not None
    groups = holding_groups(gate, plain)
    if not (gate.definition.hold and is_covered(gate, plain.new)):
        return plain.new
    if not (groups or hold_of(gate, write.old)):
        return plain.new
    scope = WriteScope(gate, plain, reader, now)
    if not (may_hold or scope.requested.is_same_upgrade(scope.current)):
        return plain.new
    is_wanted = _stays_held(scope, write.new) if scope.hold else _needs_a_turn(scope, alone)
    if not is_wanted or obstacle_to_holding(scope):
        return plain.new
    try:
        return with_hold(gate, plain.new, _hold_for(scope, groups))
    except (EvaluationError, LookupFailed):
        return plain.new


def is_as_held(
    alone: Decision, gate: Gate, write: Write, reader: Reader | None, now: float
) -> bool:
    """Whether an update that has or ends a hold is what the mutating webhook makes of it."""
    assert write.new is not None
    sent = hold_of(gate, write.new)
    if not (write.old and (sent or hold_of(gate, write.old))):
        return True
    versions = {metadata_of(each).get("resourceVersion") for each in (write.old, write.new)}
    # The object has changed since, so the apiserver will repeat this write, unless it is denied.
    if len(versions - {None}) > 1:
        return True
    # A new target with no hold is judged as any start is.
    expected = held_or_released(gate, write, reader, now, may_hold=bool(sent), alone=alone)
    # Another replica may have worded the reason, from another config.
    holds = [each and each._replace(since=0, reason="") for each in (sent, hold_of(gate, expected))]
    return holds[0] == holds[1] and same(expected.get("spec"), write.new.get("spec"))


def _needs_a_turn(scope: WriteScope, alone: Decision | None) -> bool:
    decision = alone or decide_alone(scope.gate, scope.write, scope.reader, scope.now)
    if not (decision and decision.change is Change.OTHER):
        return False
    rule = scope.gate.definition.hold
    assert rule
    return decision.starts_a_rollout or (
        decision.starts_when_resumed and scope.holds(rule.while_paused)
    )


def _stays_held(scope: WriteScope, sent: JsonObject) -> bool:
    managed = managed_digest(scope.gate, sent, scope.write.old)
    requested = scope.requested._replace(managed_digest=managed)
    if classify(scope, State.HELD, requested) is not Change.OTHER:
        return False
    # A deployer that replaces the whole object drops both annotations, and means nothing by it.
    hold, record, stored_record = (
        metadata_entry(source, "annotations", key)
        for source, key in (
            (sent, HOLD_ANNOTATION),
            (sent, RECORD_ANNOTATION),
            (scope.write.old, RECORD_ANNOTATION),
        )
    )
    is_removed = hold is None and (record is not None or stored_record is None)
    # An injector may change the target in any write, and so in a release too.
    is_as_authored = bool(managed) and managed == managed_digest(scope.gate, scope.write.old)
    return not (is_removed and (requested.value == scope.current.value or is_as_authored))


def _hold_for(scope: WriteScope, groups: list[Group]) -> Hold:
    """Work out the hold for a write. Raises EvaluationError or LookupFailed."""
    gate, old, rule = scope.gate, scope.write.old, scope.gate.definition.hold
    assert rule
    values = {path: scope.evaluate(expression) for path, expression in rule.set.items()}
    fields = {
        path: {"was": value_at(scope.write.new, path.split(".")), "held": value}
        for path, value in values.items()
        if value is not None
    }
    uid, version = (metadata_of(old).get(key, "") for key in ("uid", "resourceVersion"))
    if scope.hold:
        # A deployer's rewrite must change nothing, or it would show as drift.
        is_same = same(fields, scope.hold.fields)
        return scope.hold if is_same else scope.hold._replace(fields=fields, replaced=version)
    reason = "its turn in " + " and ".join(map(_terms_of, groups))
    running = list(digests_of(gate, old, scope.current))
    installed = scope.current.name[:_LONGEST_NAME]
    return Hold(reason, gate.name, round(scope.now, 3), running, installed, fields, uid, version)


def _terms_of(group: Group) -> str:
    terms = [f"after {each}" for each in group.after]
    terms += [f"{group.max_concurrent} at a time"] if group.max_concurrent else []
    return f"group {group.name}" + (f" ({', '.join(terms)})" if terms else "")
