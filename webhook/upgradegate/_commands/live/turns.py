"""Completing outlooks with what only the webhook can see: other members, claims and Freezes."""

from collections.abc import Sequence

from upgradegate._commands.live.enforcement import Enforcement
from upgradegate._commands.live.probing import ask_for_turns
from upgradegate._gates import Answer, GatedObject, LookupFailed, Wait
from upgradegate._kube.client import ApiError, Client


def with_told_turns(
    client: Client, enforcement: Enforcement, objects: Sequence[GatedObject], namespace: str
) -> list[GatedObject]:
    """Ask, in `namespace`, about each object whose waits the caller could not work out.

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
        upgrade = gated.upgrade
        is_denied = upgrade.answer is Answer.DENY
        if gated.gate.leases or is_denied or not upgrade.starts_a_rollout:
            return gated
        wait = Wait(
            "its groups and Freezes cannot be checked, because", failure=LookupFailed(cause)
        )
        return gated._replace(upgrade=upgrade._replace(answer=Answer.DENY, wait=wait))

    is_asked = unsure and not enforcement.is_down
    return list(map(completed, objects) if is_asked else objects)


def _is_unsure(gated: GatedObject) -> bool:
    wait = gated.upgrade.wait
    # Without the installation's namespace, neither its Leases nor its Freezes can be found.
    is_blind = gated.gate.leases is None or bool(wait and wait.failure)
    return is_blind and (gated.upgrade.starts_a_rollout or bool(gated.groups))
