"""`after`: a member waits until every member of its group's predecessors has finished."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from upgradegate._gates.group import Group, Predecessor, awaited_groups
from upgradegate._gates.lookup import LookupFailed
from upgradegate._gates.table import State
from upgradegate._gates.waiting.members import Members
from upgradegate._gates.waiting.start import Start
from upgradegate._gates.waiting.wait import Holder, Member, Wait, known_time

_MOST_NAMED = 3


def wait_for_predecessors(start: Start) -> Wait | None:
    def check(group: Group) -> Wait | None:
        wait = unfinished_predecessor(group, start.member.namespace, start.members, start.member)
        return wait or _just_started_predecessor(start, group)

    return start.in_each_group(check)


def unfinished_predecessor(
    group: Group, namespace: str, members: Members, asker: Member | None = None
) -> Wait | None:
    """Return the wait of a member in `namespace`, if there is one. Raises LookupFailed."""
    for name, earlier in group.predecessors(members.asker.groups):
        found = members.busy(earlier, group.only_in(namespace))
        # Held members of both groups would otherwise wait for each other for ever.
        if any(each.member == asker for each in found):
            peers = {e.member for e in members.rivals(group, namespace) if e.state is State.HELD}
            found = [each for each in found if each.member not in peers]
        if any(each.member != asker for each in found):
            return _out_of_order(group, name, found, asker)
    return None


def announce(start: Start) -> None:
    """Note a start for the groups that come after it, and warn if one of them is ahead of it."""
    groups = start.gate.groups
    for earlier in awaited_groups(groups).values():
        if not earlier.selects(start.gate.name, start.write.old, start.write.new):
            continue
        later = earlier.successors(groups)
        # The write is admitted either way, and the roster soon shows it.
        with suppress(LookupFailed):
            if later and start.members.noted_as_busy(earlier) is not None:
                start.claims.note(_pool_of_starts(earlier))
            for group in later if start.write.new else ():
                _warn_if_ahead(start, group)


def _warn_if_ahead(start: Start, later: Group) -> None:
    found = start.members.busy(later, later.only_in(start.member.namespace) or None)
    under_way = (State.UNOBSERVED, State.ROLLING_OUT, State.RETRYING)
    if any(each.state in under_way and each.member != start.member for each in found):
        cure = "" if later.hold else ". Send this upgrade first, or set hold on that group"
        start.audit["out-of-order"] = later.name
        start.warnings.append(
            f"group {later.name} comes after this {start.member.kind}, but is already rolling out, "
            f"so the two now overlap{cure}"
        )


def _just_started_predecessor(start: Start, group: Group) -> Wait | None:
    """Look for a rollout in a large predecessor that is too new for the roster."""
    only_in = group.only_in(start.member.namespace)
    for name, earlier in group.predecessors(start.gate.groups):
        if start.members.noted_as_busy(earlier) is None:
            continue
        for member in start.claims.members_in(_pool_of_starts(earlier)):
            is_wanted = only_in is None or member.namespace in (only_in, "")
            holder = start.members.find(member, earlier) if is_wanted else None
            if holder and not holder.is_idle:
                return _out_of_order(group, name, [holder])
    return None


def _pool_of_starts(group: Group) -> str:
    return f"started/{group.name}"


def _out_of_order(
    group: Group, earlier: Predecessor, busy: Sequence[Holder], asker: Member | None = None
) -> Wait:
    def others() -> Iterator[Holder]:
        return (each for each in busy if each.member != asker)

    is_soaking = all(each.state is State.COMPLETE for each in others())
    lacks, ends = ("is soaking", "has soaked") if is_soaking else ("is not Complete", "is Complete")
    reason = f"group {group.name} comes after {earlier}, which {lacks}:"
    until = max(each.soaks_until or math.inf for each in others()) if is_soaking else math.inf
    named = list(islice(others(), _MOST_NAMED))
    return Wait(reason, f"when that {ends}", group, named, until=known_time(until))
