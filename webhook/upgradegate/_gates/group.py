"""Groups: gated objects whose upgrades wait for each other."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Annotated

from upgradegate._gates.lookup import LABEL_VALUE, NAMESPACE
from upgradegate._kube.files.records import Between, Matching, Name
from upgradegate._kube.go.times import parse_duration
from upgradegate._kube.objects import JsonObject, metadata_entry, namespace_of

_Namespace = Annotated[str, Matching(NAMESPACE.pattern, "a namespace's name")]
_LabelValue = Annotated[str, Matching(LABEL_VALUE.pattern, "a label's value")]
_Duration = Annotated[str, Matching(r"([0-9]{1,5}[hms]){1,3}", "a duration such as 90s or 1h30m")]


class OnFailure(StrEnum):
    """Whether a member that has failed keeps the others from starting."""

    HALT = "Halt"
    CONTINUE = "Continue"


@dataclass(frozen=True)
class Predecessor:
    group: Name | None = None
    gate: Name | None = None

    def __post_init__(self) -> None:
        if bool(self.group) == bool(self.gate):
            raise ValueError("needs either 'group' or 'gate'")

    def __str__(self) -> str:
        return f"group {self.group}" if self.group else f"gate {self.gate}"


@dataclass(frozen=True)
class Group:
    """The `Group` document. Each field is a key of the file, written there in camelCase."""

    name: Name
    gates: tuple[Name, ...]
    namespaces: tuple[_Namespace, ...] = ()
    labels: dict[str, _LabelValue] = field(default_factory=dict)
    max_concurrent: Annotated[int, Between(1, 500)] | None = None
    after: tuple[Predecessor, ...] = ()
    per_namespace: bool = False
    hold: bool = False
    settle: _Duration = "5s"
    soak: _Duration | None = None
    on_failure: OnFailure | None = None

    @property
    def halts(self) -> bool:
        """Whether a failure halts it. By default, one that only names a predecessor does not."""
        has_rules = bool(self.max_concurrent or self.after or self.hold or self.soak)
        return self.on_failure is OnFailure.HALT if self.on_failure else has_rules

    @cached_property
    def settle_seconds(self) -> float:
        """How long a held member waits for the rest of a release, or of a rollback."""
        return parse_duration(self.settle) / 1e9

    @cached_property
    def soak_seconds(self) -> float:
        return parse_duration(self.soak) / 1e9 if self.soak else 0

    def selects(self, gate: str, old: JsonObject, new: JsonObject | None) -> bool:
        """Whether a write is to a member. Changing its labels at once does not get it out."""
        return gate in self.gates and any(self._matches(each) for each in (old, new) if each)

    def _matches(self, source: JsonObject) -> bool:
        return (not self.namespaces or namespace_of(source) in self.namespaces) and all(
            metadata_entry(source, "labels", key) == value for key, value in self.labels.items()
        )

    def pool_of(self, namespace: str) -> str:
        """Name the members that one in `namespace` competes with: its namespace's, or all."""
        return namespace if self.per_namespace else ""

    def only_in(self, namespace: str) -> str | None:
        """The one namespace whose objects count for a member there, or None if all do."""
        return namespace if self.per_namespace else None

    def predecessors(self, groups: Mapping[str, "Group"]) -> Iterator[tuple[Predecessor, "Group"]]:
        """Yield the groups that it comes after. A gate stands for that of all its objects."""
        for each in self.after:
            yield each, groups[each.group] if each.group else Group(str(each), (each.gate or "",))

    def successors(self, groups: Mapping[str, "Group"]) -> list["Group"]:
        """Return the groups that come after it."""
        return [g for g in groups.values() if any(e == self for _, e in g.predecessors(groups))]


def awaited_groups(groups: Mapping[str, Group]) -> dict[str, Group]:
    """Return the groups and their predecessors, by name."""
    earlier = (each for group in groups.values() for _, each in group.predecessors(groups))
    return {each.name: each for each in (*groups.values(), *earlier)}
