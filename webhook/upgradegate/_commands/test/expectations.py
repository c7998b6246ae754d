"""The expectation that describes what really happened to a case."""

from collections.abc import Sequence
from typing import NamedTuple

from upgradegate._commands.test.case import Case
from upgradegate._commands.test.judge import judge, without_generated
from upgradegate._commands.test.merging import patched, short_patch
from upgradegate._commands.test.steps import NAME_PREFIX, StepResult
from upgradegate._kube.objects import JsonObject, same
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.write.prepare import GENERATED_SUFFIX
from upgradegate._schema.write.validation import RULES_NOT_CHECKED


class Expectation(NamedTuple):
    key: str
    value: str | JsonObject
    as_parts: str | list[str | JsonObject] | None = None
    """A shorter way to write an object."""


def observed(case: Case, writes: Sequence[StepResult], version: KubeVersion) -> Expectation | None:
    """One that holds for the case's write under every CRD file, if there is any."""
    for expectation in _candidates(case, writes[0], version):
        if not any(
            judge(case.expecting(expectation.key, expectation.value), write) for write in writes
        ):
            return expectation
    return None


def stored_object(case: Case, stored: JsonObject) -> Expectation:
    """For a case that builds on another object, as a patch to what the case sent."""
    key, sent = ("initial", case.initial) if case.updated is None else ("updated", case.updated)
    stored = without_generated(stored)
    patch = None if case.spells_out(key) else short_patch(without_generated(sent), stored)
    if patch is None or not same(without_generated(patched(sent, patch)), stored):
        return Expectation("expected", stored)
    return Expectation("expected", patched(sent, patch), [key, patch] if patch else key)


def _candidates(case: Case, write: StepResult, version: KubeVersion) -> list[Expectation]:
    """Of several errors only one can be expected, as the server lists them in no fixed order."""
    if write.outcome.stored is not None:
        return [stored_object(case, write.outcome.stored)]
    texts = [error.render(version) for error in write.outcome.errors if error != RULES_NOT_CHECKED]
    metadata = case.initial.get("metadata")
    if not (isinstance(metadata, dict) and metadata.get("name")):
        texts = [max(text.split(NAME_PREFIX + GENERATED_SUFFIX), key=len) for text in texts]
    key = write.step.error_key
    return [Expectation(key, text) for text in texts] if key else []
