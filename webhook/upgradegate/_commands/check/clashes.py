"""Upgrades that would each be admitted alone, but not together."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from upgradegate._gates import (
    Answer,
    Gate,
    Group,
    Member,
    PrivateClaims,
    Reader,
    Start,
    Wait,
    Write,
    decide_alone,
    take_lock,
)


class Upgrade(NamedTuple):
    gate: Gate
    write: Write
    # False for one that passes whatever its groups say, such as a return, or one that is held.
    must_wait: bool
    # False for one whose object already holds a place.
    takes_a_place: bool = True

    @property
    def member(self) -> Member:
        return Member.of(self.gate, self.write.resource, self.write.new or self.write.old)

    def is_in(self, group: Group) -> bool:
        return group.selects(self.gate.name, self.write.old, self.write.new)


def lock_waits(
    upgrades: Sequence[Upgrade], reader: Reader, now: float
) -> Iterator[tuple[Upgrade, Wait]]:
    """Yield those that would find their lock taken, if the earlier ones were just admitted."""
    claims = PrivateClaims()
    for each in (each for each in upgrades if each.gate.definition.lock):
        decision = decide_alone(each.gate, each.write, reader, now)
        if decision and decision.starts_a_rollout and decision.answer is not Answer.HOLD:
            wait = take_lock(Start(each.gate, each.write, reader, now, claims, decision.trace))
            if wait and each.must_wait:
                yield each, wait


def queues(group: Group, upgrades: Sequence[Upgrade]) -> Iterator[list[Upgrade]]:
    """Yield each pool's upgrades that take a place, up to the last that must wait."""
    pools: dict[str, list[Upgrade]] = defaultdict(list)
    for each in upgrades:
        if each.takes_a_place and each.is_in(group):
            pools[group.pool_of(each.member.namespace)].append(each)
    for queue in pools.values():
        while queue and not queue[-1].must_wait:
            queue.pop()
        if queue:
            yield queue


def clashes(groups: Mapping[str, Group], upgrades: Sequence[Upgrade]) -> Iterator[str]:
    """Yield the reasons why a group would never admit them together."""
    positions = {each.member: index for index, each in enumerate(upgrades)}
    for group in groups.values():
        # A predecessor that is not known has no members among these.
        after = tuple(each for each in group.after if each.gate or each.group in groups)
        for queue in queues(group, upgrades):
            if group.max_concurrent and len(queue) > group.max_concurrent:
                yield (
                    f"group {group.name} lets {group.max_concurrent} roll out at a time, and this "
                    f"release upgrades {len(queue)}: {_listed([each.member for each in queue])}. "
                    "Upgrade them in batches"
                )
            waiting = [each.member for each in queue if each.must_wait]
            pool = group.pool_of(waiting[-1].namespace)
            for name, earlier in replace(group, after=after).predecessors(groups):
                first = [
                    each.member
                    for each in upgrades
                    if each.is_in(earlier) and group.pool_of(each.member.namespace) in (pool, "")
                    # An object that is only created afterwards holds nothing up.
                    if each.write.old or positions[each.member] < positions[waiting[-1]]
                ]
                if first and len({*first, *waiting}) > 1:
                    yield (
                        f"group {group.name} comes after {name}, and this release upgrades both. "
                        f"Upgrade {_listed(first)} first, and then {_listed(waiting)}"
                    )


def _listed(members: Sequence[Member]) -> str:
    return ", ".join(map(str, members))
