"""`upgradegate lint`."""

import sys
from pathlib import Path

import click

from upgradegate._analysis.codes import OFF_BY_DEFAULT
from upgradegate._commands.lint.results import lint_paths
from upgradegate._commands.options import (
    MANIFESTS,
    crd_option,
    exclude_option,
    ignore_warning_option,
    kube_version_option,
    output_option,
    read_standard_input_once,
    strict_option,
    warning_code,
)
from upgradegate._commands.project import project_option
from upgradegate._commands.triage.review import Review, accepted_option, write_accepted_option
from upgradegate._kube.files import Glob
from upgradegate._kube.releases import KubeVersion


@click.command()
@click.argument("paths", type=MANIFESTS, nargs=-1, required=True, metavar="PATH... | -")
@crd_option
@kube_version_option
@exclude_option
@ignore_warning_option
@click.option(
    "--enable-warning",
    "enabled_warnings",
    type=warning_code,
    multiple=True,
    metavar="CODE",
    help=f"Give a warning that is off by default: {', '.join(OFF_BY_DEFAULT)}. May be repeated.",
)
@accepted_option
@write_accepted_option
@strict_option
@project_option
@output_option
def lint(
    paths: tuple[Path, ...],
    crd_paths: tuple[Path, ...],
    kube_version: KubeVersion,
    excludes: tuple[Glob, ...],
    ignored_warnings: tuple[str, ...],
    enabled_warnings: tuple[str, ...],
    accepted_path: Path | None,
    is_writing: bool,
    strict: bool,
    output_format: str,
) -> None:
    """Check CRDs as kube-apiserver would when they are created, with no cluster.

    A CRD that installs gets a warning for each hidden fault, with writes that show it.
    Gates, functions, overlays and configs are checked too, against the CRDs of their kinds.
    """
    read_standard_input_once(paths, crd_paths)
    ignored = {*ignored_warnings, *(set(OFF_BY_DEFAULT) - set(enabled_warnings))}
    review = Review("lint", accepted_path, is_writing, ignored, paths)
    found = lint_paths(paths, kube_version, crd_paths, excludes, ignored)
    results = (result.ignoring(ignored) for result in found)
    sys.exit(review.report(results, output_format, strict=strict))
