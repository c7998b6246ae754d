"""The `GateSuite` document. Each field is a key of the file, written there in camelCase."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from upgradegate._gates import State

# A mapping, a name from `objects`, or a list of those to merge in order.
ObjectParts = Any
# One text, or a list of them.
Texts = Any


class VerdictName(StrEnum):
    ALLOW = "Allow"
    WARN = "Warn"
    OVERRIDE = "Override"
    HOLD = "Hold"
    DENY = "Deny"


@dataclass(frozen=True)
class WriteDefinition:
    verdict: VerdictName
    name: str = ""
    patch: ObjectParts = None
    create: ObjectParts = None
    release: bool = False
    stores: ObjectParts = None
    says: Texts = None
    never_says: Texts = None
    errors: Texts = None

    def __post_init__(self) -> None:
        if (self.patch is not None) + (self.create is not None) + self.release != 1:
            raise ValueError("needs either 'patch' or 'create', or else 'release'")


@dataclass(frozen=True)
class RecordDefinition:
    since: str = ""
    by: str = ""
    last_good: ObjectParts = None
    restarted: bool = False


@dataclass(frozen=True)
class CaseDefinition:
    name: str
    stored: ObjectParts = None
    record: RecordDefinition | None = None
    held: ObjectParts = None
    groups: dict[str, dict[str, Any]] = field(default_factory=dict)
    related: tuple[ObjectParts, ...] = ()
    related_records: dict[str, RecordDefinition] = field(default_factory=dict)
    unreadable: tuple[str, ...] = ()
    now: str | None = None
    config: dict[str, Any] | None = None
    state: State | None = None
    healthy: bool | None = None
    says: Texts = None
    never_says: Texts = None
    errors: Texts = None
    writes: tuple[WriteDefinition, ...] = ()

    def __post_init__(self) -> None:
        about_stored = {"record": self.record, "held": self.held, "healthy": self.healthy}
        for key, value in about_stored.items():
            if value is not None and self.stored is None:
                raise ValueError(f"has {key!r}, but no 'stored' for it to describe")
        expected = self.state or self.says or self.never_says or self.healthy is not None
        describes_stored = self.stored is not None and expected
        if not (self.writes or describes_stored):
            raise ValueError("checks nothing: give it 'writes', or 'stored' and 'state'")


@dataclass(frozen=True)
class SuiteDefinition:
    gate: str
    # Each is read alone, so that one that is written wrongly does not stop the others.
    cases: tuple[Any, ...]
    include: tuple[str, ...] = ()
    objects: dict[str, ObjectParts] = field(default_factory=dict)
