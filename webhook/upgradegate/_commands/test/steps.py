"""The writes of one case, in order, up to the first that is refused."""

from enum import Enum
from typing import NamedTuple

from upgradegate._commands.test.server import CrdApi
from upgradegate._kube.objects import JsonObject
from upgradegate._schema.write.outcome import FieldValidation, WriteResult

# As for any client that does not ask for more: unknown fields are dropped, not refused.
_FIELDS = FieldValidation.WARN
NAME_PREFIX = "test-"


class CaseStep(Enum):
    CREATE = "the create"
    STORE_INITIAL = "the create of initial, which only sets the case up,"
    STORE_INITIAL_STATUS = "the status write of initial, which only sets the case up,"
    UPDATE = "the update"
    UPDATE_STATUS = "the status update"

    @property
    def error_key(self) -> str | None:
        """The key with which a case expects this write to be refused."""
        if self is CaseStep.UPDATE_STATUS:
            return "expectedStatusError"
        return "expectedError" if self in (CaseStep.CREATE, CaseStep.UPDATE) else None


class StepResult(NamedTuple):
    step: CaseStep
    outcome: WriteResult


def create(endpoint: CrdApi, initial: JsonObject) -> StepResult:
    return StepResult(CaseStep.CREATE, endpoint.create(_with_metadata(initial, {}), _FIELDS))


def store(endpoint: CrdApi, initial: JsonObject) -> StepResult:
    created = StepResult(CaseStep.STORE_INITIAL, create(endpoint, initial).outcome)
    return _then_status(endpoint, created, initial, CaseStep.STORE_INITIAL_STATUS)


def update(endpoint: CrdApi, updated: JsonObject, old: JsonObject) -> StepResult:
    sent = _with_metadata(updated, {"name": old["metadata"]["name"]})
    written = StepResult(CaseStep.UPDATE, endpoint.update(sent, old, _FIELDS))
    return _then_status(endpoint, written, updated, CaseStep.UPDATE_STATUS)


def _then_status(
    endpoint: CrdApi, write: StepResult, obj: JsonObject, step: CaseStep
) -> StepResult:
    stored, status = write.outcome.stored, obj.get("status")
    if stored is None or status is None or not endpoint.has_status:
        return write
    return StepResult(step, endpoint.update_status({**stored, "status": status}, stored, _FIELDS))


def _with_metadata(obj: JsonObject, identity: JsonObject) -> JsonObject:
    """The server drops the namespace of a cluster-scoped object, and refuses bad metadata."""
    metadata = {} if obj.get("metadata") is None else obj["metadata"]
    if isinstance(metadata, dict):
        metadata = {**metadata, "generateName": NAME_PREFIX, "namespace": "default", **identity}
    return {**obj, "metadata": metadata}
