"""Whether a case's last write went as expected, and the expectation that it would meet."""

import json
import re
from collections.abc import Sequence
from difflib import unified_diff
from typing import NamedTuple

from upgradegate._commands.test.shorthand import patched, short_patch
from upgradegate._commands.test.suite import Case
from upgradegate._commands.test.writes import NAME_PREFIX, CaseStep, StepResult
from upgradegate._kube.files import dump_yaml
from upgradegate._kube.objects import JsonObject, same
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.outcome import RULES_NOT_CHECKED
from upgradegate._schema.prepare import GENERATED_SUFFIX

END_OF_ERROR = "$end"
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
    expected = case.expected_errors.get(write.step.error_key or "")
    message = write.outcome.message
    if not expected:
        return Mismatch("Refused", f"{write.step.value} was refused", f"error: {message}")
    if _is_in(expected, message):
        return None
    hint = ""
    if expected.strip() in message:
        hint = "the expected text has a line break or a space at one end; write | as |- and > as >-"
    detail = f"expected: {expected.rstrip()}\n  actual: {message}"
    return Mismatch("OtherError", f"{write.step.value} was refused in other words", detail, hint)


def _is_in(expected: str, message: str) -> bool:
    if expected in message or not expected.endswith(END_OF_ERROR):
        return expected in message
    # After a comma comes the next error's field, or one more of an enum's quoted values.
    text = re.escape(expected.removesuffix(END_OF_ERROR))
    return bool(re.search(rf'{text}(\]?\Z|, [^"])', message))


def _not_refused(expected: str, step: CaseStep, status_error: str = "") -> Mismatch:
    detail = f"expected: {expected.rstrip()}\n  actual: no error"
    hint = ""
    if status_error:
        hint = f"expectedStatusError would match the status update's error: {status_error}"
    return Mismatch("NotRefused", f"{step.value} was accepted", detail, hint)


def _compare(expected: JsonObject, stored: JsonObject, write: StepResult) -> Mismatch | None:
    if same(expected, stored):
        return None
    in_order = json.loads(json.dumps([expected, stored], sort_keys=True))
    before, after = (dump_yaml(obj).splitlines() for obj in in_order)
    diff = "\n".join(unified_diff(before, after, "expected", "stored", lineterm=""))
    hint = "; ".join(write.outcome.warnings)
    return Mismatch("OtherObject", "the stored object is not the expected one", diff, hint)


class Expectation(NamedTuple):
    key: str
    value: str | JsonObject
    as_parts: str | list[str | JsonObject] | None = None
    """A shorter way to write an object."""


def observed(case: Case, writes: Sequence[StepResult], version: KubeVersion) -> Expectation | None:
    """Return an expectation that the case meets under every CRD file, if there is one."""
    for expectation in _candidates(case, writes[0], version):
        if not any(
            judge(case.expecting(expectation.key, expectation.value), write) for write in writes
        ):
            return expectation
    return None


def stored_object(case: Case, stored: JsonObject) -> Expectation:
    """Expect the stored object: as a patch to what was sent, if the case builds on another."""
    key, sent = ("initial", case.initial) if case.updated is None else ("updated", case.updated)
    stored = without_generated(stored)
    patch = None if case.spells_out(key) else short_patch(without_generated(sent), stored)
    if patch is None or not same(without_generated(patched(sent, patch)), stored):
        return Expectation("expected", stored)
    return Expectation("expected", patched(sent, patch), [key, patch] if patch else key)


def _candidates(case: Case, write: StepResult, version: KubeVersion) -> list[Expectation]:
    """Return what a write could be expected to give: each error alone, as their order varies."""
    if write.outcome.stored is not None:
        return [stored_object(case, write.outcome.stored)]
    texts = [error.render(version) for error in write.outcome.errors if error != RULES_NOT_CHECKED]
    metadata = case.initial.get("metadata")
    if not (isinstance(metadata, dict) and metadata.get("name")):
        texts = [max(text.split(NAME_PREFIX + GENERATED_SUFFIX), key=len) for text in texts]
    key = write.step.error_key
    return [Expectation(key, text) for text in texts] if key else []
