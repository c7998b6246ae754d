"""The `Gate` document. Each field is a key of the file, written there in camelCase."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated

from upgradegate._gates.table import State
from upgradegate._kube.files.records import Between, Matching, Name

Expression = str
Identifier = Annotated[str, Matching(r"[A-Za-z_][A-Za-z0-9_]*", "a CEL identifier")]
BlockedAfterSeconds = Annotated[int, Between(1, 365 * 24 * 3600)]
_DnsLabel = Annotated[str, Matching(r"[a-z]([-a-z0-9]*[a-z0-9])?", "a lower-case name")]
_FieldPath = Annotated[str, Matching(r"[-\w]+(\.[-\w]+)*", "a path, such as spec.replicas")]
_ApiGroup = Annotated[str, Matching(r"[-.a-z0-9]*", "an API group, such as apps")]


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
    when: Expression
    warning: str


@dataclass(frozen=True)
class Related:
    """Objects to look up. By default they have the gated object's resource and namespace."""

    resource: Collection | None = None
    # Another gate, whose objects these are, and which gives the state of each.
    gate: Name | None = None
    namespace: Expression | None = None
    name: Expression | None = None
    labels: Expression | None = None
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
    when: Expression
    subject: Expression | None = None
    since: Expression | None = None
    waiting_for: Expression | None = None
    # The rollout is another object's, so groups, locks and restarts leave it out of account.
    only_waits: bool = False


@dataclass(frozen=True)
class HigherPatch:
    """A fix is a higher patch of one minor version. By default the targets' names are compared."""

    from_: Expression | None = None
    to: Expression | None = None


@dataclass(frozen=True)
class WayOut:
    when: Expression | None = None
    advice: Expression | None = None


@dataclass(frozen=True)
class WaysOut:
    wait: WayOut = WayOut()
    return_: WayOut = WayOut()
    fix_forward: WayOut = WayOut()
    override: WayOut = WayOut()


@dataclass(frozen=True)
class Remark:
    when: Expression
    text: Expression


@dataclass(frozen=True)
class LockRule:
    """Writes that start a rollout under one name go one at a time, unless both are `shared`."""

    name: Expression
    shared: bool = False


@dataclass(frozen=True)
class GateDefinition:
    name: Name
    resources: tuple[Resource, ...]
    target: Expression
    states: tuple[StateRule, ...]
    operations: tuple[Operation, ...] = (Operation.UPDATE,)
    warns_on_create: bool = False
    opt_in: bool = False
    failure_policy: FailurePolicy = FailurePolicy.FAIL
    blocked_after_seconds: BlockedAfterSeconds | None = None
    target_name: Expression | None = None
    preflight: PreflightRule | None = None
    related: dict[str, Related] = field(default_factory=dict)
    override_from: str | None = None
    owner: str | None = None
    restored_override: Expression | None = None
    variables: tuple[Variable, ...] = ()
    installed: Expression | None = None
    continues: Expression | None = None
    returns: Expression | None = None
    fixes_forward: Expression | HigherPatch | None = None
    lock: LockRule | None = None
    ways_out: WaysOut = WaysOut()
    notes: tuple[Remark, ...] = ()
    warnings: tuple[Remark, ...] = ()
