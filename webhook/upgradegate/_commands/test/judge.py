"""Whether a case's last write went as the case expects."""

from typing import NamedTuple

from upgradegate._commands.test.case import Case
from upgradegate._commands.test.steps import CaseStep, StepResult
from upgradegate._kube.files import dump_yaml
from upgradegate._kube.objects import JsonObject, same

_GENERATED_METADATA = {
    "name",
    "generateName",
    "namespace",
    "uid",
    "resourceVersion",
    "generation",
    "selfLink",
    "creationTimestamp",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
    "managedFields",
}


class Mismatch(NamedTuple):
    code: str
    message: str
    detail: str = ""
    hint: str = ""


def judge(case: Case, write: StepResult) -> Mismatch | None:
    stored = write.outcome.stored
    if case.expected_error and write.step is CaseStep.UPDATE_STATUS:
        return _not_refused(case.expected_error, CaseStep.UPDATE, write.outcome.message)
    if stored is None:
        return _judge_refusal(case, write)
    if case.expected_error:
        return _not_refused(case.expected_error, write.step)
    if case.expected_status_error and write.step is CaseStep.UPDATE_STATUS:
        return _not_refused(case.expected_status_error, write.step)
    if case.expected is not None:
        return _compare(without_generated(case.expected), without_generated(stored), write)
    if case.expected_status_error:
        hint = "that takes a status in updated, and a CRD with the status subresource"
        return Mismatch("NotRefused", "no status update was made, so none was refused", hint=hint)
    return None


def without_generated(obj: JsonObject) -> JsonObject:
    """An object without the metadata that the runner and the server make up."""
    metadata = obj.get("metadata") or {}
    if isinstance(metadata, dict):
        metadata = {key: item for key, item in metadata.items() if key not in _GENERATED_METADATA}
    if metadata:
        return {**obj, "metadata": metadata}
    return {key: value for key, value in obj.items() if key != "metadata"}


def _judge_refusal(case: Case, write: StepResult) -> Mismatch | None:
    expectations = {
        "expectedError": case.expected_error,
        "expectedStatusError": case.expected_status_error,
    }
    expected = expectations.get(write.step.error_key or "")
    message = write.outcome.message
    if not expected:
        return Mismatch("Refused", f"{write.step.value} was refused", f"error: {message}")
    if expected in message:
        return None
    hint = ""
    if expected.strip() in message:
        hint = "the expected text has a line break or a space at one end; write | as |- and > as >-"
    detail = f"expected: {expected.rstrip()}\n  actual: {message}"
    return Mismatch("OtherError", f"{write.step.value} was refused in other words", detail, hint)


def _not_refused(expected: str, step: CaseStep, status_error: str = "") -> Mismatch:
    detail = f"expected: {expected.rstrip()}\n  actual: no error"
    hint = ""
    if status_error:
        hint = f"expectedStatusError would match the status update's error: {status_error}"
    return Mismatch("NotRefused", f"{step.value} was accepted", detail, hint)


def _compare(expected: JsonObject, stored: JsonObject, write: StepResult) -> Mismatch | None:
    if same(expected, stored):
        return None
    from difflib import unified_diff

    before, after = (dump_yaml(_sorted(obj)).splitlines() for obj in (expected, stored))
    diff = "\n".join(unified_diff(before, after, "expected", "stored", lineterm=""))
    hint = "; ".join(write.outcome.warnings)
    return Mismatch("OtherObject", "the stored object is not the expected one", diff, hint)


def _sorted(value: object) -> object:
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value)}
    return [_sorted(item) for item in value] if isinstance(value, list) else value
