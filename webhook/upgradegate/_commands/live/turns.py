"""Completing outlooks with what only the webhook can read, such as pods, members and Freezes."""

from collections.abc import Sequence

from upgradegate._commands.live.enforcement import Enforcement
from upgradegate._commands.live.probing import ask_for_turns
from upgradegate._gates import Answer, GatedObject, LookupFailed, Rollout, State, Wait
from upgradegate._kube.client import ApiError, Client


def with_told_turns(
    client: Client, enforcement: Enforcement, objects: Sequence[GatedObject], namespace: str
) -> list[GatedObject]:
    """Ask, in `namespace`, about each object whose state or waits the caller could not work out.

    If the webhook does not tell, the object waits for a failed lookup, which reads as "unknown".
    """
    unsure = [each for each in objects if enforcement.calls(each.gate) and _is_unsure(each)]
    turns, cause = [], "the webhook did not tell"
    if unsure and not enforcement.is_down:
        try:
            turns = ask_for_turns(client, unsure, namespace)
        except ApiError as error:
            cause = f"the webhook cannot be asked: {error}"
    told = {each.member: turn for each, turn in zip(unsure, turns, strict=False) if turn}

    def completed(gated: GatedObject) -> GatedObject:
        if turn := told.get(gated.member):
            return turn.applied_to(gated)
        if failure := gated.rollout.unread:
            return _in_doubt(gated, failure)
        upgrade = gated.upgrade
        if not (is_asked and upgrade.starts_a_rollout) or (upgrade.wait and upgrade.wait.freeze):
            return gated
        if failure := gated.unread_of_members:
            wait = Wait("the members of its groups cannot be checked, because", failure=failure)
        elif gated.gate.leases or upgrade.answer is Answer.DENY:
            return gated
        else:
            failure = LookupFailed(cause)
            wait = Wait("its groups and Freezes cannot be checked, because", failure=failure)
        return gated._replace(upgrade=upgrade._replace(answer=Answer.DENY, wait=wait))

    is_asked = unsure and not enforcement.is_down
    return list(map(completed, objects))


def _in_doubt(gated: GatedObject, failure: LookupFailed) -> GatedObject:
    """Say that a state was found without a lookup. Nothing counts as Complete on a guess."""
    rollout, notes = gated.rollout, gated.upgrade.notes
    if rollout.state is State.COMPLETE:
        rollout = Rollout.unreadable(failure)
    elif rollout.state is not State.UNKNOWN:
        notes += (f"this state may be wrong, because a related object is unreadable: {failure}",)
    upgrade = gated.upgrade._replace(rollout=rollout, answer=Answer.DENY, wait=None, notes=notes)
    return gated._replace(rollout=rollout, upgrade=upgrade)


def _is_unsure(gated: GatedObject) -> bool:
    if gated.rollout.unread or gated.unread_of_members:
        return True
    wait = gated.upgrade.wait
    # Without the installation's namespace, neither its Leases nor its Freezes can be found.
    is_blind = gated.gate.leases is None or bool(wait and wait.failure)
    return is_blind and (gated.upgrade.starts_a_rollout or bool(gated.groups))
