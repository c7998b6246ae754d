"""A run over many suite files, in several processes when that pays."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from upgradegate._crd.versions import LATEST, KubeVersion
from upgradegate._findings import Finding, Result, Severity
from upgradegate._manifests import InputError, Source
from upgradegate._suites.coverage import Coverage, measure
from upgradegate._suites.discovery import batches
from upgradegate._suites.runner import CaseRun, Runner
from upgradegate._suites.suite import Suite, read_suite
from upgradegate._suites.updating import update_suite

# Less than this is done sooner than other processes could start.
_BYTES_WORTH_SHARING = 100_000


@dataclass(frozen=True)
class Options:
    crd_paths: tuple[Path, ...] = ()
    kube_version: KubeVersion = LATEST
    keyword: str = ""
    strict: bool = False
    coverage: bool = False
    update: bool = False


@dataclass
class SuiteReport:
    path: Path
    results: list[Result] = field(default_factory=list)
    coverage: Coverage = field(default_factory=Counter)
    updated_cases: int = 0


def run_suites(paths: Sequence[Path], options: Options, jobs: int | None) -> Iterator[SuiteReport]:
    """Yield a report for each file, in no fixed order. Raises InputError for a bad `--crd`."""
    runner = Runner(options.crd_paths, options.kube_version)
    sized = sorted(((sum(map(_size, batch)), batch) for batch in batches(paths)), reverse=True)
    workers = min(jobs or os.cpu_count() or 1, len(sized))
    if workers <= 1 or sum(size for size, _ in sized) < _BYTES_WORTH_SHARING:
        yield from (run_suite(path, runner, options) for _, batch in sized for path in batch)
        return
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor(workers) as pool:
        for reports in pool.map(partial(_run_batch, options), [batch for _, batch in sized]):
            yield from reports


def run_suite(path: Path, runner: Runner, options: Options) -> SuiteReport:
    report = SuiteReport(path)
    try:
        suite, runs = _run_file(path, runner, options.keyword)
        if not runs:
            return report
        remarks = _suspect_keys(suite, Severity.ERROR if options.strict else Severity.WARNING)
        if options.update:
            report.updated_cases, left = update_suite(
                suite, runs, options.kube_version, also_failing=bool(options.keyword)
            )
            remarks += left
        if report.updated_cases:
            _, runs = _run_file(path, runner, options.keyword)
    except InputError as error:
        return SuiteReport(path, [Result.unreadable(error)])
    if remarks:
        report.results.append(Result.judged(str(path), "", remarks))
    several_files = len({run.crd for run in runs}) > 1
    report.results += [run.result(name_the_file=several_files) for run in runs]
    if options.coverage:
        report.coverage = measure(runs)
    return report


def _run_file(path: Path, runner: Runner, keyword: str) -> tuple[Suite, list[CaseRun]]:
    suite = read_suite(Source.from_file(path))
    cases = [case for case in suite.cases if keyword.lower() in case.name.lower()]
    return suite, runner.run(suite, cases, runner.crds_for(suite)) if cases else []


def _suspect_keys(suite: Suite, severity: Severity) -> list[Finding]:
    return [
        Finding(warning.file, warning.position, "SuspectKey", warning.cause, severity)
        for warning in suite.warnings
    ]


def _run_batch(options: Options, batch: list[Path]) -> list[SuiteReport]:
    return [run_suite(path, _worker_runner(options), options) for path in batch]


@cache
def _worker_runner(options: Options) -> Runner:
    return Runner(options.crd_paths, options.kube_version)


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0
