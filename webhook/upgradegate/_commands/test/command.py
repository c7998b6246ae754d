"""`upgradegate test`."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import click
from click.core import ParameterSource

from upgradegate._commands.findings import CheckResult, Status
from upgradegate._commands.options import (
    EXISTING_PATH,
    crd_option,
    jobs_option,
    kube_version_option,
    output_option,
    project_option,
    server_option,
    unknown_fields_option,
)
from upgradegate._commands.reporters import echo, line_start, report
from upgradegate._commands.test.coverage import (
    Coverage,
    Tally,
    coverage_of,
    gaps,
    lcov,
    percentage,
    summary,
)
from upgradegate._commands.test.discovery import find_suites
from upgradegate._commands.test.session import SuiteOptions, SuiteReport, run_suites, run_suites_on
from upgradegate._kube.files import InputError
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.outcome import FieldValidation


@click.command()
@click.argument("paths", type=EXISTING_PATH, nargs=-1, required=True)
@crd_option
@kube_version_option
@click.option(
    "-k",
    "keyword",
    default="",
    metavar="TEXT",
    help="Run the cases whose name contains this text, in upper or lower case.",
)
@click.option(
    "--strict/--no-strict", help="Fail a suite that has an unknown, repeated or unused key."
)
@unknown_fields_option(FieldValidation.WARN)
@click.option(
    "--update",
    is_flag=True,
    help="Write the actual result into CRD cases that expect nothing; with -k, failing ones too.",
)
@click.option(
    "--coverage",
    "list_gaps",
    is_flag=True,
    help="List the CRDs' constraints, and the gates' states and clauses, that no case covers.",
)
@click.option(
    "--fail-under",
    type=click.FloatRange(0, 100),
    metavar="PERCENT",
    help="Exit with 1 if the coverage is lower.",
)
@click.option(
    "--fail-under-rules",
    type=click.FloatRange(0, 100),
    metavar="PERCENT",
    help="Exit with 1 if the coverage of CEL rules alone is lower.",
)
@click.option(
    "--lcov",
    "lcov_file",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write the coverage to this LCOV tracefile.",
)
@server_option
@project_option
@output_option
@jobs_option
def test(
    paths: tuple[Path, ...],
    crd_paths: tuple[Path, ...],
    kube_version: KubeVersion,
    keyword: str,
    strict: bool,
    unknown_fields: FieldValidation,
    update: bool,
    list_gaps: bool,
    fail_under: float | None,
    fail_under_rules: float | None,
    lcov_file: Path | None,
    server: bool,
    output_format: str,
    jobs: int | None,
) -> None:
    """Run YAML suites against their CRDs or gates, with no cluster.

    In a folder, the suites are *.testsuite.yaml or .yml, and tests/*/*.yaml outside tests/testdata.
    A file that you name is always a suite.

    A suite's CRD comes from --crd, or else from its `crd`. With neither, it is sought in
    ../../zz_generated.crd-manifests, then in the project file's `crds`, and then among the bundled
    ones. A case runs, and is counted, once for each file that has its version and feature gates.

    An unknown key fails its case. A dropped field is a warning that only --unknown-fields strict
    turns into a failure. A case with `expected` may be testing that pruning, so it gets the warning
    only for a likely misspelling.

    --update gives an accepted case `expected`, and a refused case its first error. The file keeps
    its owner and mode, and an interrupted run leaves it whole. A case is left alone, with a
    warning, if its CRD files disagree, if it shares its expectation through a YAML anchor, or if
    its apiVersion or kind is not the CRD's.

    Coverage counts CEL rules, enums, patterns, checked formats, bounds, required fields, set and
    map lists, and each allOf, anyOf, oneOf or not, in the versions that cases used. It leaves out
    types, and whatever provably cannot fail. A rule that ends in an error has failed. Only an
    update passes a rule that reads oldSelf, and a case with initialCRDPatches passes no other
    constraint.

    --server runs CRD suites on the server, and gate suites as usual. It cannot be combined with
    --update or coverage.
    """
    files, results = _find_all_suites(paths)
    measured = list_gaps or any(
        each is not None for each in (fail_under, fail_under_rules, lcov_file)
    )
    if server and (update or measured):
        raise click.UsageError(
            "--update and coverage need to know which constraint failed, which a server does not "
            "say. Run them with --no-server."
        )
    if server:
        from upgradegate._commands.control_plane.programs import release_beside_server

        kube_version = release_beside_server(kube_version)
    # The project's CRDs serve the suites that find none; those of --crd serve every suite.
    source = click.get_current_context().get_parameter_source("crd_paths")
    given, spare = ((), crd_paths) if source is ParameterSource.DEFAULT_MAP else (crd_paths, ())
    options = SuiteOptions(
        given, kube_version, keyword, strict, measured, update, unknown_fields, spare
    )
    try:
        running = _run_on_server(files, options) if server else run_suites(files, options, jobs)
        reports = _collect_reports(running, len(files))
    except InputError as error:
        sys.exit(report([CheckResult.unreadable(error)], output_format))
    results += [result for suite in reports for result in suite.results]
    if not results:
        raise click.BadParameter(f"no case has {keyword!r} in its name", param_hint="-k")
    notes = [
        f"{line_start(str(suite.path))}: updated {suite.updated_cases} of its cases"
        for suite in reports
        if suite.updated_cases
    ]
    tally: Tally = Counter()
    for suite in reports:
        tally.update(suite.coverage)
    coverage = coverage_of(tally)
    shortfalls = _shortfalls(coverage, fail_under, fail_under_rules)
    if list_gaps:
        results += gaps(tally)
    if measured and any(result.status is not Status.UNREADABLE for result in results):
        notes.append("; ".join([summary(coverage), *shortfalls]))
    if lcov_file:
        _write_lcov(lcov_file, lcov(coverage))
    exit_code = report(_then_print_notes(results, notes, output_format), output_format)
    sys.exit(exit_code or int(bool(shortfalls)))


def _run_on_server(files: list[Path], options: SuiteOptions) -> Iterator[SuiteReport]:
    from upgradegate._commands.control_plane.sealed import sealed_plane

    with sealed_plane() as plane:
        yield from run_suites_on(plane, files, options)


def _shortfalls(coverage: Coverage, least: float | None, least_of_rules: float | None) -> list[str]:
    rules = Counter({each: count for each, count in coverage.items() if each.keyword == "rule"})
    demands = ((coverage, least, ""), (rules, least_of_rules, " of CEL rules"))
    return [
        f"{percent:g}%{label} is required"
        for counted, percent, label in demands
        if percent is not None and percentage(counted) < percent
    ]


def _then_print_notes(
    results: list[CheckResult], notes: list[str], output_format: str
) -> Iterator[CheckResult]:
    """Yield the results, then print the notes: to stderr if a program reads the report."""
    yield from results
    for note in notes:
        echo(note, to_stderr=output_format != "text")


def _write_lcov(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8", errors="surrogateescape")
    except OSError as error:
        raise click.BadParameter(f"{path}: {error.strerror}", param_hint="--lcov") from error


def _find_all_suites(paths: Iterable[Path]) -> tuple[list[Path], list[CheckResult]]:
    """Each suite once, and a result for each path that has none."""
    files: dict[str, Path] = {}
    unreadable = []
    for path in paths:
        try:
            files |= {os.path.realpath(file): file for file in find_suites(path)}
        except InputError as error:
            unreadable.append(CheckResult.unreadable(error))
    return list(files.values()), unreadable


def _collect_reports(reports: Iterable[SuiteReport], total: int) -> list[SuiteReport]:
    is_terminal = sys.stderr and sys.stderr.isatty()
    with click.progressbar(
        reports, total, "Running suites", hidden=not is_terminal, file=sys.stderr
    ) as shown:
        return sorted(shown, key=lambda suite: suite.path)
