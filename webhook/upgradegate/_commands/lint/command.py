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
    project_option,
    read_standard_input_once,
    strict_option,
    warning_code,
)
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

    The checks cover names, versions, the structural schema, list types, patterns, defaults and
    rules. Defaults are checked once the schema is structural, and rules once the defaults are
    valid. Messages use the server's names, such as spec.validation for a schema that all
    versions share.

    A CRD that installs gets a warning for each hidden fault, with writes that show it. Left out
    are a constraint whose job another does, a test that plainly asks for the field that it reads,
    a rule escaped only by removing a list item, a map entry, or a field that is described as
    deprecated or removable, and a rule that compares an enum with '' or oldSelf, or narrows it.

    Gates, functions, overlays, groups and configs are checked too, against the CRDs of their
    kinds. A field counts if any CRD file, listed version or supported release has it, and a gate
    can use the functions and gates of any file in the run. These are errors:

    \b
    - Anything that would stop serve from starting.
    - A kind, plural or version that does not match the CRD.
    - A field that the CRD lacks. Outside hold, this is only a warning if
      has() or .? guards it, or if denyIfPruned lists it.
    - A wrong type, as in status.?version == 'a'. A time is a string.
    - A target or preflight.when that matchConditions would refuse.
    """
    read_standard_input_once(paths, crd_paths)
    ignored = {*ignored_warnings, *(set(OFF_BY_DEFAULT) - set(enabled_warnings))}
    review = Review("lint", accepted_path, is_writing, ignored, paths)
    found = lint_paths(paths, kube_version, crd_paths, excludes, ignored)
    results = (result.ignoring(ignored) for result in found)
    sys.exit(review.report(results, output_format, strict=strict))
