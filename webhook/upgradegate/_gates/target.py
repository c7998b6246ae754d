"""What an object asks for, and the names by which an override or a record refers to that."""

import hashlib
import json
import re
from collections.abc import Container
from typing import Any, NamedTuple

from upgradegate._gates.authorship import managed_part
from upgradegate._gates.definition import Operation
from upgradegate._gates.gate import Gate
from upgradegate._gates.restarts import without_restarts
from upgradegate._gates.scope import Scope, Trace
from upgradegate._kube.cel import EvaluationError
from upgradegate._kube.objects import JsonObject, metadata_entry

OVERRIDE_ANNOTATION = "upgradegate/override-to"
OVERRIDE_VERB = "override"

# Short enough to type, and safe in a shell without quotes.
_TYPEABLE = re.compile(r"[-+.,/:@\w]{1,80}", re.ASCII)
# An override that is used up cannot be set anew with the same value, so a digest has two spellings.
_SECOND_SPELLING = "-again"


class Target(NamedTuple):
    """What an object asks for. A `value` of None asks for nothing, and `name` may be empty."""

    value: Any = None
    # The value without restart markers. Two targets with one release are one upgrade.
    release: Any = None
    name: str = ""
    is_preflight: bool = False
    # Of a requested target: a digest that no injected field changes, and whether the write has any.
    managed_digest: str = ""
    is_injected: bool = False

    @property
    def digest(self) -> str:
        canonical = json.dumps(self.release, sort_keys=True, default=str)
        return f"sha256-{hashlib.sha256(canonical.encode()).hexdigest()[:12]}"

    @property
    def digests(self) -> set[str]:
        return {self.digest, self.managed_digest} - {""}

    def is_same_upgrade(self, other: "Target") -> bool:
        return (self.release, self.is_preflight) == (other.release, other.is_preflight)

    def in_effect(self, gate: Gate) -> "Target":
        """This target, or none if it was admitted as a mere check."""
        return Target() if self.is_preflight and gate.admits_preflight else self

    def override_value(self, replaced: "Target", unusable: Container[str] = ()) -> str:
        """The override for it: its name, unless that is hard to type, ambiguous or `unusable`."""
        digest = (self.is_injected and self.managed_digest) or self.digest
        names = [self.name] if self.name != replaced.name and _TYPEABLE.fullmatch(self.name) else []
        usable = (each for each in (*names, digest) if each not in unusable)
        return next(usable, digest + _SECOND_SPELLING)

    def is_named_by(self, override: str | None) -> bool:
        if not override:
            return False
        return override == self.name or override.removesuffix(_SECOND_SPELLING) in self.digests


def read_target(gate: Gate, source: JsonObject, trace: Trace) -> Target:
    """Read an object's target. Raises EvaluationError if it lacks the shape the gate expects."""
    definition, scope = gate.definition, Scope(gate, source, trace)
    value = scope.evaluate(definition.target)
    is_preflight = bool(definition.preflight and scope.evaluate(definition.preflight.when) is True)
    own_name = value if isinstance(value, str) else ""
    name = "" if value is None else scope.text(definition.target_name, default=own_name)
    return Target(value, without_restarts(value, gate.restart_markers), name, is_preflight)


def stored_target(gate: Gate, stored: JsonObject, trace: Trace | None = None) -> Target:
    """Read an object's target. One that is unreadable counts as none, so that it can be mended."""
    try:
        return read_target(gate, stored, trace or Trace()) if stored else Target()
    except EvaluationError:
        return Target()


def managed_digest(gate: Gate, new: JsonObject, old: JsonObject | None = None) -> str:
    """The digest of the target without the fields that webhooks injected, or "" if it has none."""
    part = managed_part(new, old)
    target = Target() if part is new else stored_target(gate, part)
    return "" if target.value is None else target.digest


def can_roll_out(gate: Gate, stored: JsonObject) -> bool:
    """Whether it has or can get a target. Where each upgrade is a new object, it cannot change."""
    is_updated = Operation.UPDATE in gate.definition.operations
    return is_updated or stored_target(gate, stored).value is not None


def override_of(source: JsonObject) -> str | None:
    return metadata_entry(source, "annotations", OVERRIDE_ANNOTATION)


def fresh_override(old: JsonObject, new: JsonObject) -> str | None:
    """The override that a write sets or changes. The chart's CEL asks the same."""
    override = override_of(new)
    return override if override and override != override_of(old) else None
