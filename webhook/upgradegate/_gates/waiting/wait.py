"""What a write is waiting for, when that is not its own rollout."""

import math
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
    # It is Blocked by someone's choice, and not by a failure.
    is_paused: bool = False
    # The end of its soak, if that is still to come. It is infinite until the object is healthy.
    soaks_until: float | None = None

    @property
    def is_idle(self) -> bool:
        return self.state is State.COMPLETE and self.soaks_until is None

    @property
    def has_failed(self) -> bool:
        return self.state is State.BLOCKED and not self.is_paused


class Wait(NamedTuple):
    """Why a write must wait."""

    # The start of a sentence that the holders, or the failure, complete.
    reason: str
    # The end of the sentence "try again".
    ends: str = ""
    group: Group | None = None
    holders: Sequence[Holder] = ()
    failure: LookupFailed | None = None
    # When it ends, where that is known.
    until: float | None = None
    # The Freeze that it waits for, as `shop/weekend`.
    freeze: str = ""
    # Someone else's words, which complete the sentence in place of holders.
    quote: str = ""


def known_time(until: float) -> float | None:
    return until if math.isfinite(until) else None


def unchecked(group: Group, failure: LookupFailed) -> Wait:
    """The wait for a group whose members cannot be read."""
    return Wait(f"group {group.name} cannot be checked, because", group=group, failure=failure)
