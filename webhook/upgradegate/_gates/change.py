"""What a write does to the target: its row in the table."""

from contextlib import suppress

from upgradegate._gates.definition import HigherPatch
from upgradegate._gates.lookup import LookupFailed
from upgradegate._gates.natives import versions
from upgradegate._gates.scope import Scope
from upgradegate._gates.table import Change, State
from upgradegate._gates.target import Target, override_of
from upgradegate._kube.cel import EvaluationError


def classify(
    scope: Scope,
    state: State,
    current: Target,
    requested: Target,
    stored: str | None,
    sent: str | None,
) -> Change:
    """`stored` and `sent` are the override annotation, before and after the write."""
    if requested.value is None:
        return Change.CANCEL
    if _is_overridden(scope, stored, sent, current, requested):
        # The annotation may be left from long ago. But an override must not wait to find out.
        with scope.without_lookups():
            return _needing_no_override(scope, current, requested) or Change.OVERRIDE
    if change := _needing_no_override(scope, current, requested):
        return change
    # In no other state does the table tell a fix from any other target.
    if state is State.RETRYING and _fixes_forward(scope, current, requested):
        return Change.FIX_FORWARD
    return Change.OVERRIDE if _inherits_override(scope, requested) else Change.OTHER


def _needing_no_override(scope: Scope, current: Target, requested: Target) -> Change | None:
    if scope.holds("continues"):
        return Change.CONTINUE
    is_return = scope.record.is_return(requested) or _returns(scope, current, requested)
    return Change.RETURN if is_return else None


def _is_overridden(
    scope: Scope, stored: str | None, sent: str | None, current: Target, requested: Target
) -> bool:
    # The stored one counts even if the write drops it, as an undo and Flux's apply do.
    if requested.is_named_by(stored) and stored not in (current.name, scope.record.used_override):
        return True
    return sent != stored and requested.is_named_by(sent) and sent != scope.text("restoredOverride")


def unusable_overrides(scope: Scope, requested: Target) -> tuple[str, ...]:
    """What a denial must not offer: a value that is used up, or that an undo restores."""
    definition = scope.gate.definition
    # Most denials are spared the expression, as no object that was read has a fitting override.
    read = (each for name in definition.related for each in scope.get(name, ()))
    may_restore = definition.restored_override and any(
        requested.is_named_by(override_of(each)) for each in read
    )
    return scope.record.used_override, scope.text("restoredOverride") if may_restore else ""


def _returns(scope: Scope, current: Target, requested: Target) -> bool:
    if scope.gate.definition.returns:
        return scope.holds("returns")
    return requested.name not in ("", current.name) and requested.name == scope.text("installed")


def _fixes_forward(scope: Scope, current: Target, requested: Target) -> bool:
    if not isinstance(scope.gate.definition.fixes_forward, HigherPatch):
        return scope.holds("fixesForward")
    return versions.is_higher_patch(
        scope.text("fixesForward", "to", default=requested.name),
        than=scope.text("fixesForward", "from", default=current.name),
    )


def _inherits_override(scope: Scope, requested: Target) -> bool:
    if name := scope.gate.definition.override_from:
        with suppress(EvaluationError, LookupFailed):
            holders = scope.objects(name)
            return any(requested.is_named_by(override_of(holder)) for holder in holders)
    return False
