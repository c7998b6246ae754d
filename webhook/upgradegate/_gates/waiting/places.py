"""`maxConcurrent`: a group has so many places, and each rollout takes one."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import islice

from upgradegate._gates.group import Group
from upgradegate._gates.table import State
from upgradegate._gates.waiting.members import Members
from upgradegate._gates.waiting.start import Start
from upgradegate._gates.waiting.wait import Holder, Wait, known_time


def take_places(start: Start) -> Wait | None:
    return start.in_each_group(partial(_take_a_place, start))


def place_holders(group: Group, namespace: str, members: Members) -> list[Holder]:
    """Return the stored rollouts that hold a place for `namespace`. Raises LookupFailed."""
    return members.rivals(group, namespace, _holds_a_place)


def no_place(group: Group, holders: Sequence[Holder]) -> Wait:
    where = " in a namespace" if group.per_namespace else ""
    limit = f"lets {group.max_concurrent} roll out at a time{where}"
    reason = f"group {group.name} {limit}, and its places are held by"
    until = min((each.soaks_until or math.inf for each in holders), default=math.inf)
    return Wait(reason, "when a place is free", group, holders, until=known_time(until))


def _holds_a_place(group: Group, holder: Holder) -> bool:
    # It may have failed since the halt was checked.
    halts = holder.has_failed and group.halts
    is_under_way = holder.state not in (State.COMPLETE, State.HELD, State.BLOCKED)
    return halts or is_under_way or holder.soaks_until is not None


def _take_a_place(start: Start, group: Group) -> Wait | None:
    if not (limit := group.max_concurrent):
        return None
    namespace = start.member.namespace
    pool = f"group/{group.name}/{group.pool_of(namespace)}"
    holders = start.claims.add(pool, limit, partial(_holds_a_place, group), group=group)
    if len(holders) < limit:
        # Read after the claim: an earlier write whose claim is gone has been stored by now.
        members = start.members.afresh() if start.claims.store else start.members
        stored = place_holders(group, namespace, members)
        counted = {start.member, *(each.member for each in holders)}
        # Held objects that have kept their places would otherwise wait for each other for ever.
        if any(each.member == start.member for each in stored):
            counted |= {each.member for each in stored if each.state is State.HELD}
        holders += islice((e for e in stored if e.member not in counted), limit - len(holders))
    if len(holders) < limit:
        return None
    # The next write then finds the group full without taking a place first.
    start.claims.concede(pool, in_favour_of=[each.member for each in holders if each.state])
    return no_place(group, holders)
