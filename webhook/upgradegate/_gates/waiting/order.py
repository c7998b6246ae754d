"""`after`: a member waits until every member of its group's predecessors is Complete."""

from itertools import islice

from upgradegate._gates.group import Group
from upgradegate._gates.table import State
from upgradegate._gates.waiting.members import Members
from upgradegate._gates.waiting.start import Start
from upgradegate._gates.waiting.wait import Wait

_MOST_NAMED = 3


def wait_for_predecessors(start: Start) -> Wait | None:
    namespace = start.member.namespace
    return start.in_each_group(
        lambda group: unfinished_predecessor(group, namespace, start.members)
    )


def unfinished_predecessor(group: Group, namespace: str, members: Members) -> Wait | None:
    """Return the wait of a member in `namespace`, if there is one. Raises LookupFailed."""
    for name, earlier in group.predecessors(members.asker.groups):
        found = members.of(earlier, group.only_in(namespace))
        unfinished = (each for each in found if each.state is not State.COMPLETE)
        if holders := list(islice(unfinished, _MOST_NAMED)):
            reason = f"group {group.name} comes after {name}, which is not Complete:"
            return Wait(reason, "when that is Complete", group, holders)
    return None
