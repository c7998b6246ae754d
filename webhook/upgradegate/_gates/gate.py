"""A gate that is ready to decide: its definition, compiled, with its settings from the config."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Annotated

from upgradegate._gates.definition import (
    Collection,
    Expression,
    GateDefinition,
    Related,
    expressions_in,
)
from upgradegate._gates.group import Group
from upgradegate._gates.restarts import RestartMarkers
from upgradegate._kube.files import Document
from upgradegate._kube.files.records import Between
from upgradegate._kube.objects import JsonObject


class Action(StrEnum):
    """What a gate does with a write that the table denies."""

    DENY = "Deny"
    WARN = "Warn"
    AUDIT = "Audit"
    DISABLED = "Disabled"


@dataclass(frozen=True)
class NamespaceSettings:
    """What the config says of one namespace, for every gate."""

    action: Action | None = None
    # Every object there is covered, as if it had the opt-in label.
    opt_in: bool = False

    def __post_init__(self) -> None:
        if self.action is Action.DISABLED:
            raise ValueError("can have the action Deny, Warn or Audit, but not Disabled")


@dataclass(frozen=True)
class LeaseSettings:
    """Where replicas note the upgrades that are under way. It is the installation's namespace."""

    namespace: str
    # The start of each Lease's name.
    name: str = "upgradegate"
    # The apiserver gives up on a write after 34 s.
    claim_seconds: Annotated[float, Between(1, 600)] = 35.0


@dataclass(frozen=True, eq=False)
class Gate:
    definition: GateDefinition
    document: Document
    # Every gate by name. One answers the others even where the config disables it.
    peers: Mapping[str, "Gate"] = field(default_factory=dict, repr=False)
    groups: Mapping[str, Group] = field(default_factory=dict)
    # Where the installation keeps its Leases, if that is known.
    leases: LeaseSettings | None = None
    action: Action = Action.DENY
    admits_preflight: bool = False
    override_needs_permission: bool = False
    namespaces: Mapping[str, NamespaceSettings] = field(default_factory=dict)
    restart_markers: RestartMarkers = field(default_factory=RestartMarkers().with_defaults)

    @property
    def name(self) -> str:
        return self.definition.name

    @cached_property
    def variables(self) -> dict[str, Expression]:
        return {each.name: each.expression for each in self.definition.variables}

    @cached_property
    def opted_in_namespaces(self) -> frozenset[str]:
        return frozenset(name for name, own in self.namespaces.items() if own.opt_in)

    def action_in(self, namespace: str) -> Action:
        own = self.namespaces.get(namespace)
        return own.action if own and own.action else self.action

    @cached_property
    def reads_field_sets(self) -> bool:
        """Whether its lookups must keep `fieldsV1`, which is bulky."""
        names = (each.gate for each in self.definition.related.values() if each.gate)
        asked = (self.peers[name].reads_field_sets for name in names)
        own = ("fieldsV1" in each for _, each in expressions_in(self.definition))
        return any(own) or any(asked)

    def groups_of(self, old: JsonObject, new: JsonObject | None) -> list[Group]:
        return [each for each in self.groups.values() if each.selects(self.name, old, new)]

    def override_holders(self) -> Sequence[Collection]:
        """The resources whose override annotation it inherits."""
        name = self.definition.override_from
        return self.collections(self.definition.related[name]) if name else ()

    def collections(self, related: Related) -> Sequence[Collection]:
        """The resources that an entry of `related` reads."""
        if related.resource:
            return [related.resource]
        return (self.peers[related.gate] if related.gate else self).definition.resources
