"""Suites as pytest collectors, and their cases as tests."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import pytest

from upgradegate._commands.findings import Finding, Severity
from upgradegate._commands.project import Project, read_project
from upgradegate._commands.test.dropped_fields import dropped_fields
from upgradegate._commands.test.runner import Runner
from upgradegate._commands.test.suite import Case, is_gate_suite, only_document, read_suite
from upgradegate._kube.files import Document, InputError, Source, find_project, is_url
from upgradegate._kube.files.downloads import PinnedUrl
from upgradegate._kube.releases import DEFAULT_RELEASE, KubeVersion
from upgradegate._schema.outcome import FieldValidation


class _Check(NamedTuple):
    """One case. `explain_failures` runs it."""

    name: str
    document: Document
    explain_failures: Callable[[], list[str]]


class SuiteFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            document = only_document(Source.from_file(self.path))
            if is_gate_suite(document):
                checks = _gate_checks(document)
            else:
                checks = _crd_checks(document, _runner(self.config), _project(self.config))
        except InputError as error:
            raise self.CollectError(str(error)) from None
        seen: Counter[str] = Counter()
        for check in checks:
            name = check.name if check.name.isprintable() else ascii(check.name)[1:-1]
            seen[name] += 1
            name += f" #{seen[name]}" if seen[name] > 1 else ""
            yield CaseItem.from_parent(self, name=name, check=check)


class CaseItem(pytest.Item):
    def __init__(self, *, check: _Check, **node: Any) -> None:
        super().__init__(**node)
        self._check = check

    def runtest(self) -> None:
        if failures := self._check.explain_failures():
            pytest.fail("\n\n".join(failures), pytrace=False)

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, self._check.document.locate().line - 1, self.name


def _crd_checks(document: Document, runner: Runner, project: Project) -> list[_Check]:
    suite = read_suite(document)
    crds = runner.crds_for(suite)
    key_failures = _warn_or_explain(suite.key_findings(strict=bool(project.strict)))
    unknown_fields = project.unknown_fields or FieldValidation.WARN

    def run(case: Case) -> list[str]:
        files: dict[Finding, list[str]] = {}
        runs = runner.run(suite, [case], crds)
        for each in runs:
            if each.failure:
                files.setdefault(each.failure, []).append(each.crd.document.source.name)
        dropped = _warn_or_explain(dropped_fields(runs, unknown_fields))
        return [*map(_explain, files, files.values()), *dropped]

    # An error in collection would stop every other test too.
    checks = [_Check("The suite's keys", document, lambda: key_failures)] if key_failures else []
    return checks + [_Check(case.name, case.document, partial(run, case)) for case in suite.cases]


def _warn_or_explain(findings: Iterable[Finding]) -> list[str]:
    """Issues the warnings, and returns the text of the errors."""
    failures = []
    for finding in findings:
        if finding.severity is Severity.ERROR:
            failures.append(_explain(finding))
        else:
            line = finding.position.line if finding.position else 1
            warnings.warn_explicit(finding.message, UserWarning, finding.file, line)
    return failures


def _gate_checks(document: Document) -> list[_Check]:
    from upgradegate._commands.test.gates.runner import run_case
    from upgradegate._commands.test.gates.suite import FaultyCase, GateCase, read_gate_suite

    def run(case: GateCase | FaultyCase) -> list[str]:
        return list(map(_explain, run_case(case).result.findings))

    cases = read_gate_suite(document).cases
    return [_Check(case.name, case.document, partial(run, case)) for case in cases]


def _explain(failure: Finding, crd_files: Sequence[str] = ()) -> str:
    lines = [f"{failure.place}: {failure.message}", failure.detail]
    lines += [failure.hint and f"hint: {failure.hint}", *(f"CRD: {file}" for file in crd_files)]
    return "\n".join(filter(None, lines))


@cache
def _project(config: pytest.Config) -> Project:
    file = find_project(config.rootpath)
    return read_project(file) if file else Project()


@cache
def _runner(config: pytest.Config) -> Runner:
    project = _project(config)
    release = config.getini("upgradegate_kube_version") or project.kube_version or DEFAULT_RELEASE
    try:
        version = KubeVersion.parse(str(release))
    except ValueError as error:
        raise InputError(str(config.inipath), f"upgradegate_kube_version: {error}") from error
    spare = [PinnedUrl.parse(crd).fetch() if is_url(crd) else Path(crd) for crd in project.crds]
    return Runner(config.getini("upgradegate_crds"), version, spare_crd_paths=spare)
