"""What came of one object's dry run, and what that means for the release."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from http import HTTPStatus
from typing import NamedTuple

from upgradegate._commands.check.manifests import Manifest
from upgradegate._commands.live import failed_call
from upgradegate._gates import Gate, Operation, is_covered, stored_target
from upgradegate._kube.client import ApiError
from upgradegate._kube.objects import JsonObject

_OUR_DENIAL = re.compile(
    r'admission webhook "([^"]+)\.validate\.upgradegate" denied the request: (.*)',
    re.DOTALL,
)
# Not the entries that refuse an override to a user who lacks the permission.
_GATE_ENTRY = re.compile(r"(?!needs-permission\.)(.*\.)?gate-[^.]+")
_OPENING = re.compile(r": upgrades are frozen until ([-0-9]{10}T[:0-9]{8}Z), by Freeze ")
_RBAC = re.compile(r'forbidden: User ".*" cannot ')
# Server-side apply answers 500 to a field that the schema lacks.
_NOT_IN_THE_SCHEMA = "failed to create typed patch object"


class Result(StrEnum):
    ADMITTED = "admitted"
    # By a gate.
    DENIED = "denied"
    # By anything else, such as an immutable field, or a webhook that is down.
    REFUSED = "refused"
    # The apiserver could not be asked, or something that the answer depends on cannot be read.
    UNCHECKED = "unchecked"


class Refusal(NamedTuple):
    result: Result
    message: str
    # Whether waiting could bring another answer.
    may_clear: bool = False
    is_ours: bool = False
    # When the freeze that denies it ends, if that is known.
    opens_at: str | None = None

    def outlasts(self, deadline: float) -> bool:
        return bool(self.opens_at and datetime.fromisoformat(self.opens_at).timestamp() > deadline)


@dataclass(frozen=True)
class DryRun:
    """One object's write, and what the apiserver said to it."""

    # Its namespace is empty if the kind is cluster-scoped.
    manifest: Manifest
    # Empty for a new object.
    stored: JsonObject
    # As the apiserver would store it. Empty if it did not say.
    written: JsonObject
    refusal: Refusal | None = None
    warnings: tuple[str, ...] = ()
    # Why the real write may get another answer than the dry run.
    doubt: str = ""
    # What its rollout waits for, if the write is stored with a hold.
    held_until: str = ""

    def unchecked(self, cause: str, *, may_clear: bool = False) -> "DryRun":
        return replace(self, refusal=Refusal(Result.UNCHECKED, cause, may_clear))

    @property
    def kind(self) -> tuple[str, str]:
        return self.manifest.group, self.manifest.kind

    @property
    def result(self) -> Result:
        return self.refusal.result if self.refusal else Result.ADMITTED

    @property
    def title(self) -> str:
        manifest = self.manifest
        name = manifest.name or f"{manifest.data['metadata']['generateName']}*"
        return f"{manifest.kind} {'/'.join(filter(None, (manifest.namespace, name)))}"


def read_refusal(error: ApiError) -> Refusal:
    """Tell who refused a write, and whether waiting could help."""
    text = str(error)
    if denial := _OUR_DENIAL.search(text):
        is_gate = bool(_GATE_ENTRY.fullmatch(denial[1])) and error.status == HTTPStatus.FORBIDDEN
        result = Result.DENIED if is_gate else Result.REFUSED
        opening = _OPENING.search(denial[2])
        opens_at = opening[1] if opening else None
        return Refusal(result, denial[2], may_clear=is_gate, is_ours=True, opens_at=opens_at)
    if failure := failed_call(error):
        return Refusal(Result.REFUSED, failure, may_clear=True, is_ours=True)
    if "failed calling webhook" in text:
        return Refusal(Result.REFUSED, text, may_clear=True)
    if error.is_transient and not (is_schema_error(error) or "denied the request" in text):
        return Refusal(Result.UNCHECKED, text, may_clear=True)
    if error.status == HTTPStatus.UNAUTHORIZED or _RBAC.search(text):
        return Refusal(Result.UNCHECKED, text)
    return Refusal(Result.REFUSED, text)


def is_schema_error(error: ApiError) -> bool:
    """Whether it is the kind's schema that refuses the object."""
    return error.status == HTTPStatus.UNPROCESSABLE_ENTITY or _NOT_IN_THE_SCHEMA in str(error)


def starts_a_rollout(gates: Iterable[Gate], run: DryRun) -> bool:
    """Whether an admitted write starts a gated rollout."""
    operation = Operation.UPDATE if run.stored else Operation.CREATE
    return bool(run.written) and any(
        (is_covered(gate, run.stored) or is_covered(gate, run.written))
        and changes_target(gate, run)
        for gate in gates
        if operation in gate.definition.operations
        and any((each.group, each.kind) == run.kind for each in gate.definition.resources)
    )


def changes_target(gate: Gate, run: DryRun) -> bool:
    """Whether the write asks for a new target. A mere restart does not."""
    current, requested = (
        stored_target(gate, source).in_effect(gate) for source in (run.stored, run.written)
    )
    return requested.value is not None and not requested.is_same_upgrade(current)
