"""`--update`: writing what really happened into a suite's file."""

import codecs
from collections.abc import Sequence

from upgradegate._commands.findings import Finding, Severity
from upgradegate._commands.test.editing import with_expectations
from upgradegate._commands.test.expectations import Expectation, observed
from upgradegate._commands.test.runner import CaseRun, by_case
from upgradegate._commands.test.suite import Case, Suite, only_document, read_suite
from upgradegate._kube.files import InputError, Source
from upgradegate._kube.files.replacing import replace_file
from upgradegate._kube.releases import KubeVersion

_CaseUpdate = tuple[Case, Expectation]


def update_suite(
    suite: Suite, runs: Sequence[CaseRun], version: KubeVersion, *, also_failing: bool
) -> tuple[int, list[Finding]]:
    """Write the actual results. Return how many, and why others were left. Raises InputError."""
    changes: list[_CaseUpdate] = []
    skipped = []
    for case, case_runs in by_case(runs):
        failing = also_failing and any(run.failure for run in case_runs)
        writes = [run.write for run in case_runs if run.write and run.write.step.error_key]
        if (case.has_expectation and not failing) or len(writes) < len(case_runs):
            continue
        if any(map(_writes_another_type, case_runs)):
            skipped.append(_not_updated(case, "an object's apiVersion or kind is not the CRD's"))
        elif expectation := observed(case, writes, version):
            changes.append((case, expectation))
        else:
            skipped.append(
                _not_updated(case, "its CRD files give different results; use featureGates")
            )
    text = _edited(suite, changes)
    if text is None:
        tied = {id(case): case for case in _uneditable(suite, changes)}
        skipped += [
            _not_updated(case, "its text is shared or laid out unusually") for case in tied.values()
        ]
        changes = [change for change in changes if id(change[0]) not in tied]
        text = _edited(suite, changes)
    if text is None:
        raise suite.document.error((), "the suite cannot be updated without changing other cases")
    if changes:
        _save(suite, text)
    return len(changes), skipped


def _writes_another_type(run: CaseRun) -> bool:
    """Return whether the case sends another kind, whose error would test nothing of the CRD."""
    wanted = f"{run.crd.group}/{run.version}", run.crd.kind
    objects = filter(None, (run.case.initial, run.case.updated))
    return any((obj.get("apiVersion"), obj.get("kind")) != wanted for obj in objects)


def _edited(suite: Suite, changes: Sequence[_CaseUpdate]) -> str | None:
    """The new text, if reading it back gives these changes and no others."""
    source = suite.document.source
    if not changes:
        return source.text
    text = with_expectations(source.text, changes)
    changed = {id(case): case.expecting(new.key, new.value) for case, new in changes}
    try:
        cases = read_suite(only_document(Source(source.name, text))).cases
    except InputError:
        return None
    return text if cases == [changed.get(id(case), case) for case in suite.cases] else None


def _uneditable(suite: Suite, changes: Sequence[_CaseUpdate]) -> list[Case]:
    """The changes that cannot be made, found by bisection, since each try parses the file."""
    if len(changes) == 1:
        return [changes[0][0]]
    halves = changes[: len(changes) // 2], changes[len(changes) // 2 :]
    failing = [half for half in halves if _edited(suite, half) is None]
    return [case for half in failing for case in _uneditable(suite, half)]


def _not_updated(case: Case, reason: str) -> Finding:
    message = f'"{case.name}" was not updated: {reason}'
    file = case.document.source.name
    return Finding(file, case.document.locate(), "NotUpdated", message, Severity.WARNING)


def _save(suite: Suite, text: str) -> None:
    path = suite.path.resolve()
    try:
        # Opened for writing, since a rename would replace even a read-only file.
        with path.open("r+b") as file:
            before = file.read()
        if before.removeprefix(codecs.BOM_UTF8) != suite.document.source.text.encode():
            raise InputError(str(suite.path), "the file changed during the run, and was left alone")
        encoding = "utf-8-sig" if before.startswith(codecs.BOM_UTF8) else "utf-8"
        replace_file(path, text.encode(encoding))
    except OSError as error:
        raise InputError(str(suite.path), f"cannot write the file: {error.strerror}") from error
