"""`maxConcurrent`: a group has so many places, and each rollout takes one."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import islice

from upgradegate._gates.group import Group
from upgradegate._gates.table import State
from upgradegate._gates.waiting.members import Members
from upgradegate._gates.waiting.start import Start
from upgradegate._gates.waiting.wait import Holder, Member, Wait


def take_places(start: Start) -> Wait | None:
    return start.in_each_group(partial(_take_a_place, start))


def place_holders(
    group: Group, namespace: str, members: Members, without: Collection[Member] = ()
) -> Iterator[Holder]:
    """Yield the stored rollouts that a member in `namespace` competes with. Raises LookupFailed."""
    pool = group.pool_of(namespace)
    found = members.of(group, group.only_in(pool), without)
    return (e for e in found if group.pool_of(e.member.namespace) == pool and _holds_a_place(e))


def no_place(group: Group, holders: Sequence[Holder]) -> Wait:
    where = " in a namespace" if group.per_namespace else ""
    limit = f"lets {group.max_concurrent} roll out at a time{where}"
    reason = f"group {group.name} {limit}, and its places are held by"
    return Wait(reason, "when a place is free", group, holders)


def _holds_a_place(holder: Holder) -> bool:
    return holder.state not in (State.COMPLETE, State.BLOCKED)


def _take_a_place(start: Start, group: Group) -> Wait | None:
    if not (limit := group.max_concurrent):
        return None
    namespace = start.member.namespace
    pool = f"group/{group.name}/{group.pool_of(namespace)}"
    holders = start.claims.add(pool, limit, _holds_a_place)
    if len(holders) < limit:
        # Read after the claim: an earlier write whose claim is gone has been stored by now.
        members = start.members.afresh() if start.claims.store else start.members
        counted = {start.member, *(each.member for each in holders)}
        holders += islice(place_holders(group, namespace, members, counted), limit - len(holders))
    if len(holders) < limit:
        return None
    # The next write then finds the group full without taking a place first.
    start.claims.withdraw(pool, in_favour_of=[each.member for each in holders if each.state])
    return no_place(group, holders)
