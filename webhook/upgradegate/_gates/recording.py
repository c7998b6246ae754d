"""Bringing an object's record up to date with a write."""

from upgradegate._gates.authorship import as_authored
from upgradegate._gates.decision import Write, scope_of
from upgradegate._gates.gate import Gate
from upgradegate._gates.lookup import Reader
from upgradegate._gates.record import Record, digests_of
from upgradegate._gates.related import Surroundings
from upgradegate._gates.state import assess
from upgradegate._gates.table import State
from upgradegate._gates.target import managed_digest, override_of, stored_target
from upgradegate._kube.objects import timestamp

_LONGEST_TEXT = 253


def record_after(gate: Gate, write: Write, user: str, reader: Reader | None, now: float) -> Record:
    """It comes from the stored record alone, so a writer cannot edit it."""
    assert write.new is not None
    around = Surroundings(reader, now)
    around.reads_optional = True
    current = stored_target(gate, write.old, around.trail)
    requested = stored_target(gate, write.new, around.trail)
    scope = scope_of(gate, write, current, requested, around)
    before, override = scope.record, override_of(write.new) or ""
    after = before._replace(
        target=digests_of(gate, write.new, requested),
        used_override=override if override == before.used_override else "",
    )
    if requested.value == current.value:
        return after

    authored = stored_target(gate, as_authored(write.old, write.new, now), around.trail)
    if authored.is_same_upgrade(current) or scope.holds("continues"):
        has_markers = requested.value != requested.release or current.value != current.release
        if not has_markers or authored.value == current.value:
            return after
        state = assess(scope).state
        return after._replace(
            restarted=before.restarted or state is State.COMPLETE,
            was_blocked=state is State.BLOCKED,
        )

    after = after._replace(
        since=timestamp(now),
        by=user[:_LONGEST_TEXT],
        restarted=False,
        was_blocked=False,
        used_override=override,
    )
    requested = requested._replace(managed_digest=managed_digest(gate, write.new, write.old))
    # What is rolled back has not worked, however well it rolled out.
    if before.is_return(requested) or current.in_effect(gate).value is None:
        return after
    if assess(scope).state is not State.COMPLETE:
        return after
    good = digests_of(gate, write.old, current)
    return after._replace(last_good=good, last_good_name=current.name[:_LONGEST_TEXT])
