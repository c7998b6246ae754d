"""`upgradegate diff`."""

import sys
from pathlib import Path

import click

from upgradegate._commands.diff.releases import read_release, read_since
from upgradegate._commands.diff.results import DiffOptions, diff_releases
from upgradegate._commands.manifests import find_inputs
from upgradegate._commands.options import (
    EXISTING_OR_PIPED,
    allow_empty_option,
    exclude_option,
    ignore_warning_option,
    kube_version_option,
    output_option,
    project_option,
    read_standard_input_once,
    strict_option,
)
from upgradegate._commands.triage.review import Review, accepted_option, write_accepted_option
from upgradegate._kube.files import STANDARD_INPUT, Glob
from upgradegate._kube.releases import KubeVersion


@click.command()
@click.argument("paths", type=EXISTING_OR_PIPED, nargs=-1, metavar="OLD NEW")
@click.option(
    "--base",
    metavar="GIT_REF",
    help="Take the old CRDs from this commit. Give the new ones' paths, or none for this folder.",
)
@click.option(
    "--objects",
    "object_paths",
    type=EXISTING_OR_PIPED,
    multiple=True,
    help="An export of stored objects, to list those that the change harms. May be repeated.",
)
@allow_empty_option
@kube_version_option
@exclude_option
@ignore_warning_option
@accepted_option
@write_accepted_option
@strict_option
@project_option
@output_option
def diff(
    paths: tuple[Path, ...],
    base: str | None,
    object_paths: tuple[Path, ...],
    allow_empty: bool,
    kube_version: KubeVersion,
    excludes: tuple[Glob, ...],
    ignored_warnings: tuple[str, ...],
    accepted_path: Path | None,
    is_writing: bool,
    strict: bool,
    output_format: str,
) -> None:
    """Show what a new release of some CRDs breaks, with the writes that prove it.

    OLD and NEW are files or folders. One of them may be -. CRDs pair by name, and several files
    of one CRD by path and then by annotations. Descriptions, messages, new optional fields and
    other loosenings give no finding.

    The server lets an update keep an unchanged invalid value, so most tightenings leave stored
    objects updatable. Constraints at the root, scale paths, embedded resources, and rules that
    read oldSelf or end in an error can leave an object stuck. --objects takes the output of
    kubectl get KIND -A -o yaml, and leaves out what the old CRD refuses or does not serve.

    An --accepted entry passes one change at its listed places, in every file of that CRD. Its
    checksum covers what its words leave out. No entry is stale under --base HEAD, beside an
    unreadable file, or for a CRD or code that the run leaves out. So remove a deleted CRD's
    entries by hand. --write-accepted keeps reasons, but not comments.

    A merged finding is listed once in text and github, and once for each CRD in junit. Text also
    folds five or more like changes to one keyword. In json the first has alsoAt, and each other
    CRD keeps one with sameAs; sarif has relatedLocations. Accepted findings are counted in text
    and github, listed with their reasons under accepted in json and system-out in junit, and are
    notes with suppressions in sarif.
    """
    read_standard_input_once(*([path] for path in paths), object_paths)
    # HEAD already has a branch's earlier breaks, whose entries a run from further back needs.
    review = Review("diff", accepted_path, is_writing, ignored_warnings, paths, base == "HEAD")
    if base is None:
        if len(paths) != 2:
            raise click.UsageError("Give OLD and NEW, or --base and the paths of the new CRDs.")
        old, new = (read_release(path, excludes, allow_empty) for path in paths)
    elif Path(STANDARD_INPUT) in paths:
        raise click.UsageError("--base pairs files with their past, and standard input has none.")
    else:
        old, new = read_since(base, paths or [Path()], excludes, allow_empty)
    exported = (found for file in find_inputs(object_paths) for found in file.documents())
    results = diff_releases(old, new, exported, DiffOptions(kube_version, ignored_warnings))
    sys.exit(review.report(results, output_format, strict=strict, is_itemized=True))
