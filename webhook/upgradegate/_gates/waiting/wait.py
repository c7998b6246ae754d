"""What a write is waiting for, when that is not its own rollout."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from upgradegate._gates.definition import Resource
from upgradegate._gates.gate import Gate
from upgradegate._gates.group import Group
from upgradegate._gates.lookup import LookupFailed
from upgradegate._gates.table import State
from upgradegate._kube.objects import JsonObject, metadata_of, namespace_of


class Member(NamedTuple):
    """The identity of a gated object."""

    gate: str
    kind: str
    namespace: str
    name: str

    @classmethod
    def of(cls, gate: Gate, resource: Resource, source: JsonObject) -> Self:
        name = str(metadata_of(source).get("name", ""))
        return cls(gate.name, resource.kind, namespace_of(source), name)

    def __str__(self) -> str:
        return f"{self.kind} {self.namespace}{'/' if self.namespace else ''}{self.name}"


class Holder(NamedTuple):
    """An object that may hold up others."""

    member: Member
    # None for a write that has been admitted, and is not stored yet.
    state: State | None


class Wait(NamedTuple):
    """Why a write must wait."""

    # The start of a sentence that the holders, or the failure, complete.
    reason: str
    # The end of the sentence "try again".
    ends: str = ""
    group: Group | None = None
    holders: Sequence[Holder] = ()
    failure: LookupFailed | None = None


def unchecked(group: Group, failure: LookupFailed) -> Wait:
    """The wait for a group whose members cannot be read."""
    return Wait(f"group {group.name} cannot be checked, because", group=group, failure=failure)
