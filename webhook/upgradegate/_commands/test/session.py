"""A run over many suite files, in several processes when that pays."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from upgradegate._commands.findings import CheckResult, Finding, Severity
from upgradegate._commands.processes import map_in_processes
from upgradegate._commands.test.coverage import Tally, measure
from upgradegate._commands.test.discovery import batches
from upgradegate._commands.test.dropped_fields import dropped_fields
from upgradegate._commands.test.runner import CaseRun, Runner
from upgradegate._commands.test.suite import Suite, is_gate_suite, only_document, read_suite
from upgradegate._commands.test.updating import update_suite
from upgradegate._commands.test.writes import ApiServer
from upgradegate._kube.files import Document, InputError, Source, is_file
from upgradegate._kube.releases import DEFAULT_RELEASE, KubeVersion
from upgradegate._schema.outcome import FieldValidation

if TYPE_CHECKING:
    from upgradegate._commands.control_plane.plane import ThrowawayPlane

# Less than this is done sooner than another process could start.
_BYTES_WORTH_SHARING = 50_000


@dataclass(frozen=True)
class SuiteOptions:
    crd_paths: tuple[Path, ...] = ()
    kube_version: KubeVersion = DEFAULT_RELEASE
    keyword: str = ""
    strict: bool = False
    coverage: bool = False
    update: bool = False
    unknown_fields: FieldValidation = FieldValidation.WARN
    spare_crd_paths: tuple[Path, ...] = ()

    def selects(self, case_name: str) -> bool:
        return self.keyword.lower() in case_name.lower()


@dataclass
class SuiteReport:
    path: Path
    results: list[CheckResult] = field(default_factory=list)
    coverage: Tally = field(default_factory=Counter)
    updated_cases: int = 0


def run_suites(
    paths: Sequence[Path], options: SuiteOptions, jobs: int | None, server: ApiServer | None = None
) -> Iterator[SuiteReport]:
    """Yield a report for each file, in no fixed order. Raises InputError for a bad `--crd`."""
    runner = Runner(options.crd_paths, options.kube_version, server, options.spare_crd_paths)
    sized = sorted(((sum(map(_size, batch)), batch) for batch in batches(paths)), reverse=True)
    worthwhile = 1 + sum(size for size, _ in sized) // _BYTES_WORTH_SHARING

    def run_batch(batch: list[Path]) -> list[SuiteReport]:
        return [run_suite(path, runner, options) for path in batch]

    largest_first = [batch for _, batch in sized]
    for reports in map_in_processes(run_batch, largest_first, jobs, worthwhile=worthwhile):
        yield from reports


def run_suites_on(
    plane: "ThrowawayPlane", paths: Sequence[Path], options: SuiteOptions
) -> Iterator[SuiteReport]:
    """Run CRD suites on a real server. Gates are no part of one, so their suites run as ever."""
    from upgradegate._commands.test.real_server import RealServer

    server = RealServer(plane)
    yield from run_suites(paths, options, 1, server)
    server.uninstall()


def run_suite(path: Path, runner: Runner, options: SuiteOptions) -> SuiteReport:
    try:
        document = only_document(Source.from_file(path))
        if is_gate_suite(document):
            return _run_gate_suite(path, document, options)
        return _run_crd_suite(path, document, runner, options)
    except InputError as error:
        return SuiteReport(path, [CheckResult.unreadable(error)])


def _run_gate_suite(path: Path, document: Document, options: SuiteOptions) -> SuiteReport:
    # Imported here, so that a run of CRD suites does not pay for loading the gate engine.
    from upgradegate._commands.test.gates.coverage import measure_gate
    from upgradegate._commands.test.gates.runner import run_case
    from upgradegate._commands.test.gates.suite import read_gate_suite

    suite = read_gate_suite(document)
    runs = [run_case(case) for case in suite.cases if options.selects(case.name)]
    report = SuiteReport(path, [run.result for run in runs])
    if runs and options.update:
        message = "--update does not write gate suites; a case that fails shows the actual answer"
        finding = Finding(str(path), None, "NotUpdated", message, Severity.WARNING)
        report.results.append(CheckResult.judged(str(path), "", [finding]))
    if runs and options.coverage:
        report.coverage = measure_gate(suite.gate, runs)
    return report


def _run_crd_suite(
    path: Path, document: Document, runner: Runner, options: SuiteOptions
) -> SuiteReport:
    report = SuiteReport(path)
    suite, runs = _run_cases(document, runner, options)
    if not runs:
        return report
    findings = suite.key_findings(strict=options.strict)
    findings += dropped_fields(runs, options.unknown_fields)
    if options.update:
        report.updated_cases, left = update_suite(
            suite, runs, options.kube_version, also_failing=bool(options.keyword)
        )
        findings += left
    if report.updated_cases:
        _, runs = _run_cases(only_document(Source.from_file(path)), runner, options)
    if findings:
        report.results.append(CheckResult.judged(str(path), "", findings))
    several_files = len({run.crd for run in runs}) > 1
    report.results += [run.result(name_the_file=several_files) for run in runs]
    if options.coverage:
        report.coverage = measure(runs, options.kube_version)
    return report


def _run_cases(
    document: Document, runner: Runner, options: SuiteOptions
) -> tuple[Suite, list[CaseRun]]:
    suite = read_suite(document)
    cases = [case for case in suite.cases if options.selects(case.name)]
    return suite, runner.run(suite, cases, runner.crds_for(suite)) if cases else []


def _size(path: Path) -> int:
    return path.stat().st_size if is_file(path) else 0
