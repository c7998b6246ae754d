"""A gate that is ready to decide: its definition, compiled, with its settings from the config."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from upgradegate._gates.definition import Collection, GateDefinition, Related
from upgradegate._gates.group import Group
from upgradegate._gates.restarts import RestartMarkers
from upgradegate._kube.cel import Program
from upgradegate._kube.files import Document
from upgradegate._kube.objects import DataPath, JsonObject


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


@dataclass(frozen=True, eq=False)
class Gate:
    definition: GateDefinition
    document: Document
    # Each expression, by its place in the document.
    programs: Mapping[DataPath, Program]
    # The place of each variable's expression.
    variables: Mapping[str, DataPath]
    # Every gate by name. One answers the others even where the config disables it.
    peers: Mapping[str, "Gate"] = field(default_factory=dict, repr=False)
    groups: Mapping[str, Group] = field(default_factory=dict)
    action: Action = Action.DENY
    admits_preflight: bool = False
    override_needs_permission: bool = False
    uses_leases: bool = False
    namespaces: Mapping[str, NamespaceSettings] = field(default_factory=dict)
    restart_markers: RestartMarkers = field(default_factory=RestartMarkers().with_the_usual)

    @property
    def name(self) -> str:
        return self.definition.name

    @cached_property
    def opted_in_namespaces(self) -> frozenset[str]:
        return frozenset(name for name, own in self.namespaces.items() if own.opt_in)

    def action_in(self, namespace: str) -> Action:
        own = self.namespaces.get(namespace)
        return own.action if own and own.action else self.action

    @cached_property
    def reads_field_sets(self) -> bool:
        """`fieldsV1` is bulky, so lookups keep it only for a gate that names it."""
        names = (each.gate for each in self.definition.related.values() if each.gate)
        asked = (self.peers[name].reads_field_sets for name in names)
        return "fieldsV1" in repr(self.definition) or any(asked)

    def groups_of(self, old: JsonObject, new: JsonObject | None) -> list[Group]:
        return [each for each in self.groups.values() if each.selects(self.name, old, new)]

    def override_holders(self) -> Sequence[Collection]:
        """The resources whose override annotation it inherits."""
        name = self.definition.override_from
        return self.collections(self.definition.related[name]) if name else ()

    def collections(self, related: Related) -> Sequence[Collection]:
        if related.resource:
            return [related.resource]
        return (self.peers[related.gate] if related.gate else self).definition.resources


def place_text(place: DataPath) -> str:
    """Such as `states[0].when`."""
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in place)[1:]
