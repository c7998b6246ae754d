"""`onFailure: Halt`: a member that has failed keeps the others from starting."""

from upgradegate._gates.definition import Operation
from upgradegate._gates.group import Group
from upgradegate._gates.waiting.members import Members
from upgradegate._gates.waiting.start import Start
from upgradegate._gates.waiting.wait import Holder, Wait


def wait_for_failures(start: Start) -> Wait | None:
    # Where each upgrade is a new object, it is the fix of the one that failed.
    if Operation.UPDATE not in start.gate.definition.operations:
        return None
    return start.in_each_group(lambda group: halt_in(group, start.member.namespace, start.members))


def halt_in(group: Group, namespace: str, members: Members) -> Wait | None:
    """Return the wait of a member in `namespace`, if there is one. Raises LookupFailed."""
    if not group.halts:
        return None
    if not (failed := members.rivals(group, namespace, _has_failed)):
        return None
    reason = f"group {group.name} is halted by the failure of"
    return Wait(reason, "when that is fixed or rolled back", group, failed)


def _has_failed(_: Group, holder: Holder) -> bool:
    return holder.has_failed
