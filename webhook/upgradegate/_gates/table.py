"""The decision table. Every gate's writes are decided here."""

from enum import StrEnum
from typing import NamedTuple


class State(StrEnum):
    COMPLETE = "Complete"
    UNOBSERVED = "Unobserved"
    ROLLING_OUT = "RollingOut"
    RETRYING = "Retrying"
    BLOCKED = "Blocked"
    # The target is stored, and its rollout is kept from starting until its turn.
    HELD = "Held"
    # A failed lookup or an unreadable status. It must never pass for "no rollout".
    UNKNOWN = "Unknown"


class Change(StrEnum):
    """What a write does to the target."""

    CONTINUE = "Continue"
    CANCEL = "Cancel"
    RETURN = "Return"
    FIX_FORWARD = "FixForward"
    OTHER = "Other"
    OVERRIDE = "Override"


class Answer(StrEnum):
    ALLOW = "Allow"
    WARN = "Warn"
    # A warning, and an entry in the audit log.
    AUDIT = "Audit"
    # The write is stored, and its rollout waits.
    HOLD = "Hold"
    DENY = "Deny"


class _Row(NamedTuple):
    complete: Answer
    in_flight: Answer
    retrying: Answer
    blocked: Answer


ALLOW, WARN, AUDIT, DENY = Answer.ALLOW, Answer.WARN, Answer.AUDIT, Answer.DENY

_TABLE = {
    Change.CONTINUE: _Row(complete=ALLOW, in_flight=ALLOW, retrying=ALLOW, blocked=ALLOW),
    Change.CANCEL: _Row(complete=ALLOW, in_flight=WARN, retrying=WARN, blocked=ALLOW),
    Change.RETURN: _Row(complete=ALLOW, in_flight=WARN, retrying=WARN, blocked=ALLOW),
    Change.FIX_FORWARD: _Row(complete=ALLOW, in_flight=DENY, retrying=WARN, blocked=WARN),
    Change.OTHER: _Row(complete=ALLOW, in_flight=DENY, retrying=DENY, blocked=WARN),
    Change.OVERRIDE: _Row(complete=ALLOW, in_flight=AUDIT, retrying=AUDIT, blocked=ALLOW),
}


def answer_for(change: Change, state: State) -> Answer:
    row = _TABLE[change]
    match state:
        case State.COMPLETE | State.HELD:
            return row.complete
        case State.UNOBSERVED | State.ROLLING_OUT | State.UNKNOWN:
            return row.in_flight
        case State.RETRYING:
            return row.retrying
        case State.BLOCKED:
            return row.blocked
