"""`upgradegate test`."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click

from upgradegate._cli.options import (
    EXISTING_PATH,
    crd_option,
    jobs_option,
    kube_version_option,
    output_option,
)
from upgradegate._cli.reporters import report
from upgradegate._crd.versions import KubeVersion
from upgradegate._findings import Result
from upgradegate._manifests import InputError
from upgradegate._suites.discovery import find_suites
from upgradegate._suites.session import Options, SuiteReport, run_suites


@click.command()
@click.argument("paths", type=EXISTING_PATH, nargs=-1, required=True)
@crd_option
@kube_version_option
@click.option("-k", "keyword", default="", metavar="TEXT", help="Run the cases whose name has it.")
@click.option("--strict", is_flag=True, help="Fail a suite that has an unknown or repeated key.")
@output_option
@jobs_option
def test(
    paths: tuple[Path, ...],
    crd_paths: tuple[Path, ...],
    kube_version: KubeVersion,
    keyword: str,
    strict: bool,
    output_format: str,
    jobs: int | None,
) -> None:
    """Run YAML suites against their CRDs, with no cluster.

    In a folder, the suites are tests/*/*.yaml and *.testsuite.yaml.
    """
    files, results = _find(paths)
    options = Options(crd_paths, kube_version, keyword, strict)
    reports = _gather(run_suites(files, options, jobs), len(files))
    results += [result for suite in reports for result in suite.results]
    if not results:
        raise click.BadParameter(f"no case has {keyword!r} in its name", param_hint="-k")
    sys.exit(report(results, output_format))


def _find(paths: Iterable[Path]) -> tuple[list[Path], list[Result]]:
    """Each suite once, and a result for each path that has none."""
    files: dict[Path, Path] = {}
    unreadable = []
    for path in paths:
        try:
            files |= {file.resolve(): file for file in find_suites(path)}
        except InputError as error:
            unreadable.append(Result.unreadable(error))
    return list(files.values()), unreadable


def _gather(reports: Iterable[SuiteReport], total: int) -> list[SuiteReport]:
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track

        # Without auto_refresh there is no drawing thread for the workers to be forked from.
        console = Console(stderr=True)
        reports = track(
            reports, "Running suites", total, auto_refresh=False, console=console, transient=True
        )
    return sorted(reports, key=lambda suite: suite.path)
