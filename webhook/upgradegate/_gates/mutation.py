"""What the webhook changes in a gated write: it keeps the record, and drops a restored override."""

from upgradegate._gates.authorship import as_authored
from upgradegate._gates.record import Record, digests_of
from upgradegate._gates.state import WriteScope, assess
from upgradegate._gates.table import State
from upgradegate._gates.target import fresh_override, managed_digest, override_of, stored_target
from upgradegate._kube.objects import timestamp, value_at

_LONGEST_TEXT = 253


def restores_override(scope: WriteScope) -> bool:
    """Whether the write's override is only a copy, which an undo has brought back."""
    override = fresh_override(scope.write.old, scope.write.new or {})
    if not override or scope.requested.value == scope.current.value:
        return False
    return override == scope.text(scope.gate.definition.restored_override)


def record_after(scope: WriteScope, user: str, *, is_held: bool) -> Record:
    """Bring the record up to date. It comes from the stored one, so a writer cannot edit it."""
    gate, old, new = scope.gate, scope.write.old, scope.write.new or {}
    current, requested = stored_target(gate, old), scope.requested
    before, override = scope.record, override_of(new) or ""
    after = before._replace(
        target=digests_of(gate, new, requested),
        used_override=override if override == before.used_override else "",
    )
    rule = gate.definition.hold
    had_turn = bool(rule and scope.hold and not is_held and not scope.holds(rule.paused))
    if scope.hold and not is_held and requested.is_same_upgrade(current):
        # Its rollout, and with it every deadline, starts only now.
        return after._replace(since=timestamp(scope.now), used_override=override, had_turn=had_turn)
    if requested.value == current.value:
        return after

    authored = stored_target(gate, as_authored(old, new, scope.now))
    continues = not scope.hold and scope.holds(gate.definition.continues)
    if authored.is_same_upgrade(current) or continues:
        has_markers = requested.value != requested.release or current.value != current.release
        if not has_markers or authored.value == current.value:
            return after
        state = assess(scope).state
        return after._replace(
            restarted=before.restarted or state is State.COMPLETE,
            was_blocked=state is State.BLOCKED,
        )

    requested = requested._replace(managed_digest=managed_digest(gate, new, old))
    is_withdrawn = bool(scope.hold and not requested.digests.isdisjoint(scope.hold.running))
    after = after._replace(
        since=timestamp(scope.now),
        by=user[:_LONGEST_TEXT],
        # Pods that never left their template have at most a restart to finish.
        restarted=is_withdrawn and bool(value_at(requested.value, ("spec", "containers"))),
        was_blocked=False,
        had_turn=had_turn and not is_withdrawn,
        used_override=override,
    )
    # What is rolled back has not worked, however well it rolled out.
    if before.is_return(requested) or scope.current.value is None:
        return after
    if assess(scope).state is not State.COMPLETE:
        return after
    good = digests_of(gate, old, current)
    return after._replace(last_good=good, last_good_name=current.name[:_LONGEST_TEXT])
