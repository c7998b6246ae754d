"""The decision on a write, once its groups and its gate's lock have had their say."""

from upgradegate._gates.advice import advise_waiting
from upgradegate._gates.decision import Decision, Write, decide
from upgradegate._gates.definition import FailurePolicy
from upgradegate._gates.gate import Gate
from upgradegate._gates.lookup import Reader
from upgradegate._gates.table import Answer, Change
from upgradegate._gates.turns.claims import Claims
from upgradegate._gates.turns.members import member_of
from upgradegate._gates.turns.turn import Turn
from upgradegate._kube.objects import metadata_of


def decide_in_turn(
    gate: Gate, write: Write, reader: Reader | None, now: float, claims: Claims | None = None
) -> Decision | None:
    """They only add refusals, and only for a write that starts a rollout on an idle object."""
    decision = decide(gate, write, reader, now)
    if not (decision and decision.starts_a_rollout):
        return decision
    groups = gate.groups_of(write.old, write.new)
    if reader is None:
        return decision._replace(lacked_a_cluster=decision.lacked_a_cluster or bool(groups))
    is_override = decision.change is Change.OVERRIDE
    turn = Turn(
        gate,
        member_of(gate, write.resource, write.old or write.new or {}),
        metadata_of(write.old).get("resourceVersion"),
        reader,
        claims,
        now,
        only_looks=write.is_dry_run or write.new is None,
    )
    wait = turn.in_groups(groups)
    if not wait and claims and gate.definition.lock and decision.lock:
        wait = turn.lock(decision.lock, is_shared=gate.definition.lock.shared)
        if wait and wait.failure and gate.definition.failure_policy is FailurePolicy.IGNORE:
            unlocked = f"its lock was not taken, because {wait.failure}"
            return decision._replace(warnings=(*decision.warnings, unlocked))
        # The lock's last holder may have been stored, and reported on, since the first look.
        again = None if wait else decide(gate, write, reader.afresh(), now)
        if again and again.answer is Answer.DENY:
            turn.give_up()
            return again
    if wait is None:
        return decision
    if is_override:
        return decision._replace(answer=Answer.AUDIT, wait=wait)
    turn.give_up()
    advice = advise_waiting(gate, wait)
    return decision._replace(answer=Answer.DENY, wait=wait, advice=advice, warnings=())
