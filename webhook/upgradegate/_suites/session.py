"""A run over many suite files, in several processes when that pays."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from upgradegate._crd.versions import LATEST, KubeVersion
from upgradegate._findings import Finding, Result, Severity
from upgradegate._manifests import InputError, Source
from upgradegate._suites.discovery import batches
from upgradegate._suites.runner import Runner
from upgradegate._suites.suite import Suite, read_suite

# Less than this is done sooner than other processes could start.
_BYTES_WORTH_SHARING = 100_000


@dataclass(frozen=True)
class Options:
    crd_paths: tuple[Path, ...] = ()
    kube_version: KubeVersion = LATEST
    keyword: str = ""
    strict: bool = False


@dataclass
class SuiteReport:
    path: Path
    results: list[Result] = field(default_factory=list)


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
        suite = read_suite(Source.from_file(path))
        cases = [case for case in suite.cases if options.keyword.lower() in case.name.lower()]
        if cases:
            report.results += _remarks(suite, strict=options.strict)
            crds = runner.crds_for(suite)
            runs = runner.run(suite, cases, crds)
            report.results += [run.result(name_the_file=len(crds) > 1) for run in runs]
    except InputError as error:
        report.results.append(Result.unreadable(error))
    return report


def _remarks(suite: Suite, *, strict: bool) -> list[Result]:
    severity = Severity.ERROR if strict else Severity.WARNING
    findings = [
        Finding(warning.file, warning.position, "SuspectKey", warning.cause, severity)
        for warning in suite.warnings
    ]
    return [Result.judged(str(suite.path), "", findings)] if findings else []


def _run_batch(options: Options, batch: list[Path]) -> list[SuiteReport]:
    return [run_suite(path, _worker_runner(options), options) for path in batch]


@cache
def _worker_runner(options: Options) -> Runner:
    return Runner(options.crd_paths, options.kube_version)


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0
