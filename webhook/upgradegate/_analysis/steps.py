"""Writes to one object, each with the server's answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from upgradegate._kube.objects import JsonObject
from upgradegate._schema.outcome import WriteResult
from upgradegate._schema.write import WritePath

WriteKind: TypeAlias = Literal["create", "update", "status"]
CrdSide: TypeAlias = Literal["", "old", "new"]


@dataclass(frozen=True)
class Step:
    """One write, with strict field validation, and its answer. A create starts afresh."""

    write: WriteKind
    object: JsonObject
    result: WriteResult
    crd: CrdSide = ""

    @property
    def accepted(self) -> bool:
        return self.result.stored is not None

    def as_json(self) -> JsonObject:
        side = {"crd": self.crd} if self.crd else {}
        return {**side, "write": self.write, "object": self.object, "accepted": self.accepted}


Witness: TypeAlias = Sequence[Step]


def send(
    resource: WritePath, write: WriteKind, obj: JsonObject, after: Witness = (), crd: CrdSide = ""
) -> Step:
    """One more write, to the object that the steps in `after` left stored."""
    if write == "create":
        return Step(write, obj, resource.create(obj), crd)
    stored = next(step.result.stored for step in reversed(after) if step.result.stored)
    update = resource.update if write == "update" else resource.update_status
    return Step(write, obj, update(obj, stored), crd)


def replay(resource: WritePath, witness: Witness, crd: CrdSide = "") -> Witness:
    """The same writes under another schema, up to the first that it refuses."""
    steps: list[Step] = []
    for step in witness:
        steps.append(send(resource, step.write, step.object, steps, crd))
        if not steps[-1].accepted:
            break
    return steps


def without_status(obj: JsonObject) -> JsonObject:
    return {name: value for name, value in obj.items() if name != "status"}
