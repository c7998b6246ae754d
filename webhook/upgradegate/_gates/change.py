"""What a write does to the target: its row in the table."""

from contextlib import suppress

from upgradegate._gates.definition import HigherPatch
from upgradegate._gates.lookup import LookupFailed
from upgradegate._gates.natives import versions
from upgradegate._gates.state import WriteScope
from upgradegate._gates.table import Change, State
from upgradegate._gates.target import Target, override_of
from upgradegate._kube.cel import EvaluationError


def classify(scope: WriteScope, state: State, requested: Target) -> Change:
    """Find the row of a write that changes the target."""
    if requested.value is None:
        return Change.CANCEL
    if _is_overridden(scope, requested):
        # The annotation may be left from long ago. But an override must not wait to find out.
        with scope.without_lookups():
            return _needing_no_override(scope, requested) or Change.OVERRIDE
    if change := _needing_no_override(scope, requested):
        return change
    # In no other state does the table tell a fix from any other target.
    if state is State.RETRYING and _fixes_forward(scope, requested):
        return Change.FIX_FORWARD
    return Change.OVERRIDE if _inherits_override(scope, requested) else Change.OTHER


def usable_override(scope: WriteScope, requested: Target) -> str:
    """The override for a denial to offer: not one that is used up, or that an undo restores."""
    definition = scope.gate.definition
    # Most denials are spared the expression, as no object that was read has a fitting override.
    read = (each for name in definition.related for each in scope.get(name, ()))
    may_restore = any(requested.is_named_by(override_of(each)) for each in read)
    restored = scope.text(definition.restored_override) if may_restore else ""
    return requested.override_value(scope.current, unusable=(scope.record.used_override, restored))


def _needing_no_override(scope: WriteScope, requested: Target) -> Change | None:
    # The gate's own rules would take a target that was only ever held for one that has run.
    if scope.hold:
        return None if requested.digests.isdisjoint(scope.hold.running) else Change.RETURN
    if scope.holds(scope.gate.definition.continues):
        return Change.CONTINUE
    is_return = scope.record.is_return(requested) or _returns(scope, requested)
    return Change.RETURN if is_return else None


def _is_overridden(scope: WriteScope, requested: Target) -> bool:
    stored, sent = override_of(scope.write.old), override_of(scope.write.new or {})
    spent = scope.current.name, scope.record.used_override
    # The stored one counts even if the write drops it, as an undo and Flux's apply do.
    if requested.is_named_by(stored) and stored not in spent:
        return True
    is_fresh = sent != stored and requested.is_named_by(sent)
    return is_fresh and sent != scope.text(scope.gate.definition.restored_override)


def _returns(scope: WriteScope, requested: Target) -> bool:
    definition = scope.gate.definition
    if definition.returns:
        return scope.holds(definition.returns)
    is_renamed = requested.name not in ("", scope.current.name)
    return is_renamed and requested.name == scope.text(definition.installed)


def _fixes_forward(scope: WriteScope, requested: Target) -> bool:
    rule = scope.gate.definition.fixes_forward
    if not isinstance(rule, HigherPatch):
        return scope.holds(rule)
    return versions.is_higher_patch(
        scope.text(rule.to, default=requested.name),
        than=scope.text(rule.from_, default=scope.current.name),
    )


def _inherits_override(scope: WriteScope, requested: Target) -> bool:
    if name := scope.gate.definition.override_from:
        with suppress(EvaluationError, LookupFailed):
            holders = scope.objects(name)
            return any(requested.is_named_by(override_of(holder)) for holder in holders)
    return False
