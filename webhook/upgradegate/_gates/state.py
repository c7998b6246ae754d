"""Where a rollout stands, by its gate's rules."""

from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from upgradegate._gates.lookup import LookupFailed
from upgradegate._gates.scope import Scope, spec_changed_at
from upgradegate._gates.table import State
from upgradegate._kube.cel import EvaluationError


class Rollout(NamedTuple):
    """The texts are empty where the gate or the object does not say."""

    state: State
    subject: str = ""
    since: str = ""
    # For the state Unknown, why it is unknown.
    waiting_for: str = ""
    # The limit in seconds, if it is Blocked only for having run past that.
    overdue_after: int | None = None
    requested_by: str = ""


def assess(scope: Scope, *, only_its_own: bool = False) -> Rollout:
    """The first state whose condition holds. If none does, the rollout is complete."""
    for index, rule in enumerate(scope.gate.definition.states):
        if only_its_own and rule.only_waits:
            continue
        try:
            holds = scope.test("states", index, "when")
        except LookupFailed as failure:
            if scope.record.restarted and not rule.only_waits:
                continue
            return Rollout(State.UNKNOWN, waiting_for=f"a related object is unreadable: {failure}")
        except EvaluationError as error:
            place = f"states[{index}] of gate {scope.gate.name}"
            cause = f"the status does not have the expected shape: {error}, in {place}"
            return Rollout(State.UNKNOWN, waiting_for=cause)
        if holds:
            texts = [scope.text("states", index, key) for key in ("subject", "since", "waitingFor")]
            rollout = _blocked_if_overdue(Rollout(rule.state, texts[0], texts[1], texts[2]), scope)
            return rollout if rule.only_waits else _as_recorded(rollout, scope)
    return Rollout(State.COMPLETE)


def _as_recorded(rollout: Rollout, scope: Scope) -> Rollout:
    """Says who asked for the rollout, and keeps the state that a restart found."""
    if rollout.state is State.COMPLETE:
        return rollout
    if scope.record.restarted and rollout.state is not State.BLOCKED:
        return Rollout(State.COMPLETE)
    state = State.BLOCKED if scope.record.was_blocked else rollout.state
    return rollout._replace(state=state, requested_by=scope.record.by)


def _blocked_if_overdue(rollout: Rollout, scope: Scope) -> Rollout:
    """A new spec restarts the clock, or else the write after an admitted one would pass too."""
    limit = scope.gate.definition.blocked_after_seconds
    if not limit or rollout.state not in (State.UNOBSERVED, State.ROLLING_OUT, State.RETRYING):
        return rollout
    starts = []
    for text in (rollout.since, spec_changed_at(scope["self"])):
        with suppress(ValueError):
            starts.append(datetime.fromisoformat(text).timestamp())
    if starts and scope.now - max(starts) > limit:
        return rollout._replace(state=State.BLOCKED, overdue_after=limit)
    return rollout
