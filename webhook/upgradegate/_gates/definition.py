"""The `Gate` document. Each field is a key of the file, written there in camelCase."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, is_dataclass
from enum import StrEnum
from typing import Annotated, Any

from upgradegate._gates.table import State
from upgradegate._kube.cel import Program
from upgradegate._kube.files.records import Between, Matching, Name, key_of
from upgradegate._kube.objects import DataPath

Identifier = Annotated[str, Matching(r"[A-Za-z_][A-Za-z0-9_]*", "a CEL identifier")]
BlockedAfterSeconds = Annotated[int, Between(1, 365 * 24 * 3600)]
_DnsLabel = Annotated[str, Matching(r"[a-z]([-a-z0-9]*[a-z0-9])?", "a lower-case name")]
_FieldPath = Annotated[str, Matching(r"[-\w]+(\.[-\w]+)*", "a path, such as spec.replicas")]
_ApiGroup = Annotated[str, Matching(r"[-.a-z0-9]*", "an API group, such as apps")]


class Expression(str):
    """CEL that may give any value. `read_gate` compiles it, and notes where it stands."""

    place: DataPath
    program: Program


class Condition(Expression):
    """CEL that gives true or false."""


class Text(Expression):
    """CEL that gives a string."""


class Labels(Expression):
    """CEL that gives a map of strings."""


class Operation(StrEnum):
    CREATE = "CREATE"
    UPDATE = "UPDATE"


class FailurePolicy(StrEnum):
    """What the apiserver does with a gated write when it cannot reach the webhook."""

    FAIL = "Fail"
    IGNORE = "Ignore"


@dataclass(frozen=True, kw_only=True)
class Collection:
    group: _ApiGroup
    version: _DnsLabel | None = None
    versions: tuple[_DnsLabel, ...] = ()
    plural: _DnsLabel

    def __post_init__(self) -> None:
        if bool(self.version) == bool(self.versions):
            raise ValueError("needs either 'version' or 'versions'")

    @property
    def api_versions(self) -> tuple[str, ...]:
        return (self.version,) if self.version else self.versions


@dataclass(frozen=True, kw_only=True)
class Resource(Collection):
    kind: str


@dataclass(frozen=True)
class PreflightRule:
    when: Condition
    warning: str


@dataclass(frozen=True)
class Related:
    """Objects to look up. By default they have the gated object's resource and namespace."""

    resource: Collection | None = None
    # Another gate, whose objects these are, and which gives the state of each.
    gate: Name | None = None
    namespace: Text | None = None
    name: Text | None = None
    labels: Labels | None = None
    optional: bool = False
    # What to keep of each object, besides its metadata. By default, all of it.
    fields: tuple[_FieldPath, ...] | None = None

    def __post_init__(self) -> None:
        if self.resource and self.gate:
            raise ValueError("can have 'resource' or 'gate', but not both")
        if self.gate and self.fields is not None:
            raise ValueError("cannot have 'fields', as another gate needs whole objects")


@dataclass(frozen=True)
class Variable:
    name: Identifier
    expression: Expression


@dataclass(frozen=True)
class StateRule:
    state: State
    when: Condition
    subject: Text | None = None
    since: Text | None = None
    waiting_for: Text | None = None
    # The rollout is another object's, so groups, locks and restarts leave it out of account.
    only_waits: bool = False
    # It is Blocked by someone's choice, and not by a failure, so it halts no group.
    paused: bool = False

    def __post_init__(self) -> None:
        if self.state is State.HELD:
            raise ValueError("cannot be Held, which only a group makes an object")


@dataclass(frozen=True)
class HigherPatch:
    """A fix is a higher patch of one minor version. By default the targets' names are compared."""

    from_: Text | None = None
    to: Text | None = None


@dataclass(frozen=True)
class WayOut:
    when: Condition | None = None
    advice: Text | None = None


@dataclass(frozen=True)
class WaysOut:
    wait: WayOut = WayOut()
    return_: WayOut = WayOut()
    fix_forward: WayOut = WayOut()
    override: WayOut = WayOut()


@dataclass(frozen=True)
class Remark:
    when: Condition
    text: Text


@dataclass(frozen=True)
class LockRule:
    """Writes that start a rollout under one name go one at a time, unless both are `shared`."""

    name: Text
    shared: bool = False


@dataclass(frozen=True)
class HoldRule:
    """How a stored target is kept from rolling out. Fields are named by their dotted paths."""

    # Why this object cannot be held safely, or nothing.
    obstacle: Text | None = None
    # A value for each field. Null leaves the field as it is.
    set: dict[str, Expression] = field(default_factory=dict)
    # An item to add to each list.
    append: dict[str, Any] = field(default_factory=dict)
    # The fields of the status that the controller may not change meanwhile.
    keep_status: tuple[Identifier, ...] = ()
    # The types of the conditions that are stored as Unknown meanwhile, whatever it reports.
    unknown_conditions: tuple[str, ...] = ()
    # Only the ReplicaSets of the running template may have pods.
    keep_replica_sets: bool = False
    # Someone has paused the object, so that it would not use its turn.
    paused: Condition | None = None
    # An upgrade is held in a state that is `paused` too, as that hides no unfinished rollout.
    while_paused: Condition | None = None
    # Why the object must start out of turn, or nothing.
    emergency: Text | None = None

    def __post_init__(self) -> None:
        if not (self.set or self.append):
            raise ValueError("needs 'set' or 'append'")
        for path in (*self.set, *self.append):
            if not re.fullmatch(r"spec(\.\w+)+", path, re.ASCII):
                raise ValueError(f"can change only a field such as spec.paused, and not {path!r}")


@dataclass(frozen=True, kw_only=True)
class GateDefinition:
    """An expression can use the results of only those above it here."""

    name: Name
    resources: tuple[Resource, ...]
    target: Expression
    operations: tuple[Operation, ...] = (Operation.UPDATE,)
    warns_on_create: bool = False
    opt_in: bool = False
    failure_policy: FailurePolicy = FailurePolicy.FAIL
    blocked_after_seconds: BlockedAfterSeconds | None = None
    target_name: Text | None = None
    preflight: PreflightRule | None = None
    variables: tuple[Variable, ...] = ()
    related: dict[str, Related] = field(default_factory=dict)
    installed: Text | None = None
    states: tuple[StateRule, ...]
    override_from: str | None = None
    owner: str | None = None
    restored_override: Text | None = None
    continues: Condition | None = None
    returns: Condition | None = None
    fixes_forward: Condition | HigherPatch | None = None
    lock: LockRule | None = None
    # Whether a Complete object is well enough for its soak to count.
    healthy: Condition | None = None
    hold: HoldRule | None = None
    ways_out: WaysOut = WaysOut()
    notes: tuple[Remark, ...] = ()
    warnings: tuple[Remark, ...] = ()


def expressions_in(part: object, place: DataPath = ()) -> Iterator[tuple[DataPath, Expression]]:
    """Yield every expression of a definition with its place, in the order of the fields."""
    if isinstance(part, Expression):
        yield place, part
    elif is_dataclass(part):
        yield from expressions_in({key_of(name): each for name, each in vars(part).items()}, place)
    elif isinstance(part, tuple | dict):
        for key, child in part.items() if isinstance(part, dict) else enumerate(part):
            yield from expressions_in(child, (*place, key))


def place_text(place: DataPath) -> str:
    """Spell a place, such as `states[0].when`."""
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in place)[1:]
