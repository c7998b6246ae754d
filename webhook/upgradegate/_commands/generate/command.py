"""`upgradegate generate`."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import quote

import click

from upgradegate._analysis.messages import listed
from upgradegate._analysis.witness import constraints_at, fields_of
from upgradegate._commands.generate.drafts import Drafter, VersionDraft
from upgradegate._commands.generate.existing import read_existing
from upgradegate._commands.generate.printing import HEADER, suite_text
from upgradegate._commands.generate.scope import Scope, is_within
from upgradegate._commands.options import (
    EXISTING_OR_PIPED,
    EXISTING_PATH,
    Only,
    jobs_option,
    kube_version_option,
    project_option,
)
from upgradegate._commands.reporters import echo, line_start
from upgradegate._commands.test.discovery import find_suites
from upgradegate._kube.files import MANIFEST_SUFFIXES, InputError, Source, is_file
from upgradegate._kube.files.records import suggest
from upgradegate._kube.releases import KubeVersion
from upgradegate._kube.text import loggable
from upgradegate._schema.definition import SEE_LINT, Crd
from upgradegate._schema.install import require_usable
from upgradegate._schema.install.verdict import lint_crd
from upgradegate._schema.registry import load_crds


@click.command()
@click.argument("paths", type=EXISTING_OR_PIPED, nargs=-1, required=True, metavar="CRD...")
@click.option("--name", metavar="NAME", help="Which CRD, if there are several: its name or kind.")
@click.option(
    "--output-dir",
    "suite_folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Save a suite for each CRD here, as NAME.testsuite.yaml.",
)
@click.option(
    "--only",
    "only_constraints",
    type=click.Choice(Only, case_sensitive=False),
    help="Write cases only for CEL rules, or only for the other constraints.",
)
@click.option(
    "--path",
    "field_paths",
    multiple=True,
    metavar="FIELD",
    help="Write cases only at and below this field, such as spec.ports. May be repeated.",
)
@click.option(
    "--embedded/--no-embedded",
    "walks_embedded",
    help="Also write cases inside pod templates and other large types of Kubernetes.",
)
@click.option(
    "--missing-from",
    "suite_paths",
    type=EXISTING_PATH,
    multiple=True,
    metavar="SUITES",
    help="Write only the cases that this suite, or folder of suites, lacks. May be repeated.",
)
@kube_version_option
@project_option
@jobs_option
def generate(
    paths: tuple[Path, ...],
    name: str | None,
    suite_folder: Path | None,
    only_constraints: Only | None,
    field_paths: tuple[str, ...],
    walks_embedded: bool,
    suite_paths: tuple[Path, ...],
    kube_version: KubeVersion,
    jobs: int | None,
) -> None:
    """Print a suite for a CRD, with cases that break and that pass each constraint and rule.

    What has no case is listed in a comment at its end. The same CRD always gives the same suite,
    for each served version, and its expected errors hold for every supported release.

    Inside a large type of Kubernetes, such as a pod template, only rules get cases unless you give
    --embedded or a --path to it. Coverage counts its other constraints as missed.

    The suite's `crd` is relative to the YAML file that you redirect to, or in a pipe to the working
    folder. An absolute path stays absolute. A CRD from standard input leaves no `crd`, so pass
    --crd to `test`.

    --output-dir replaces only files that this command wrote. The exit code is 0 if each suite was
    written, and otherwise 2.
    """
    crds = _chosen_crds(paths, name, takes_several=bool(suite_folder))
    _require_fields(crds, field_paths)
    scope = Scope(only_constraints, field_paths, walks_embedded)
    write = partial(_write_suite, scope=scope, others=suite_paths, release=kube_version, jobs=jobs)
    if suite_folder is None:
        write(crds[0], _output_file(), lambda text: echo(text.encode()))
        return
    is_whole = True
    for crd in crds:
        file = suite_folder / f"{quote(crd.name, safe='')}.testsuite.yaml"
        try:
            _require_ours(file)
            write(crd, file.resolve(), partial(_save, file))
        except InputError as error:
            echo(f"Error: {loggable(str(error))}", to_stderr=True)
            is_whole = False
    sys.exit(0 if is_whole else 2)


def _write_suite(
    crd: Crd,
    output: Path | None,
    send: Callable[[str], object],
    *,
    scope: Scope,
    others: Sequence[Path],
    release: KubeVersion,
    jobs: int | None,
) -> None:
    require_usable(crd, release)
    if not crd.served_versions:
        raise crd.document.error(["spec", "versions"], "the CRD serves no version")
    existing = read_existing(_existing_suites(others, output), crd, release)
    drafts = list(map(Drafter(crd, release, scope, existing, jobs).draft, crd.served_versions))
    has_cases = any(draft.refusals or draft.accepted for draft in drafts)
    if not has_cases and not any(draft.minimal for draft in drafts):
        raise crd.document.error((), "no object was found that the CRD accepts")
    # A suite with no case could not be run.
    accepted = existing.versions if has_cases else set()
    send(suite_text(crd, _crd_path(crd, output), drafts, scope, accepted=accepted))

    notes = [_summary(drafts, is_rest=bool(others))]
    if copies := [copy for draft in drafts for copy in draft.left_out]:
        count = sum(
            each.keyword != "rule"
            for copy in copies
            for node in copy.parts
            for each in constraints_at(node, release)
        )
        types = listed(sorted({copy.name for copy in copies}), most=3)
        notes.append(f"{count} more constraints inside {types} get cases only with --embedded")
    notes += [
        f"warning: no object was found that {draft.version} accepts, so only refusals are tested"
        for draft in drafts
        if not draft.minimal
    ]
    if lint_crd(crd.document.data, release).errors:
        notes.append(f"warning: Kubernetes {release} would not install this CRD{SEE_LINT}")
    if others and not existing.suites:
        notes.append("warning: no suite of --missing-from is for this CRD")
    for note in notes:
        echo(f"{line_start(crd.name)}: {note}", to_stderr=True)


def _chosen_crds(paths: Sequence[Path], name: str | None, *, takes_several: bool) -> list[Crd]:
    crds, place = load_crds(paths), ", ".join(map(str, paths))
    chosen = [crd for crd in crds if name in (None, crd.name, crd.kind)]
    names = list(dict.fromkeys(crd.name for crd in chosen or crds))
    if not chosen:
        raise InputError(place, f"no CRD here is called {name}{suggest(name or '', names)}")
    if names[1:] and not takes_several:
        advice = f"give --output-dir, or pick with --name: {', '.join(names)}"
        raise InputError(place, f"a suite tests one CRD; {advice}")
    for each in names:
        copies = [crd.document for crd in chosen if crd.name == each]
        if copies[1:]:
            places = (f"{copy.source.name}:{copy.locate().line}" for copy in copies)
            raise InputError(place, f"give one copy of {each}; it is at {', '.join(places)}")
    return chosen


def _require_fields(crds: Sequence[Crd], paths: Sequence[str]) -> None:
    """A misspelt path would give a suite that tests nothing."""
    schemas = (crd.schemas[version] for crd in crds for version in crd.served_versions)
    fields = [field for schema in schemas for field, _ in fields_of(schema)] if paths else []
    for path in paths:
        if not any(is_within(field, path) for field in fields):
            cause = f"no CRD has the field {path}{suggest(path, fields)}"
            raise click.BadParameter(cause, param_hint="--path")


def _require_ours(file: Path) -> None:
    if is_file(file) and not Source.from_file(file).text.startswith(HEADER):
        raise InputError(str(file), "`generate` did not write this file, so it is left alone")


def _save(file: Path, text: str) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(f"{text}\n".encode())
    except OSError as error:
        raise InputError(str(file), f"cannot be written: {error.strerror}") from error


def _output_file() -> Path | None:
    """The file that standard output goes to, if there is one and the system tells."""
    with suppress(OSError, AttributeError):
        descriptor = sys.stdout.fileno()
        if sys.platform == "darwin":
            import fcntl

            name = os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
        else:
            name = os.path.realpath(f"/dev/fd/{descriptor}")
        return Path(name) if is_file(Path(name)) else None
    return None


def _existing_suites(paths: Sequence[Path], output: Path | None) -> list[Path]:
    """Return the suites under the paths, less the output file that the shell has just made."""
    if any(path.resolve() == output for path in paths):
        raise click.UsageError("The new cases are a suite of their own: send them to another file.")
    return [file for path in paths for file in find_suites(path) if file.resolve() != output]


def _crd_path(crd: Crd, output: Path | None) -> str:
    """Return the CRD's path from the suite's folder, or "" if it came through a pipe."""
    file = Path(crd.document.source.name)
    if not is_file(file):
        return ""
    # Output to a log, say, tells nothing of where the suite will be saved.
    if output is None or output.suffix not in MANIFEST_SUFFIXES or file.is_absolute():
        return file.as_posix()
    return Path(os.path.relpath(file.parent.resolve() / file.name, output.parent)).as_posix()


def _summary(drafts: Sequence[VersionDraft], *, is_rest: bool) -> str:
    broken = {each.constraint for draft in drafts for each in draft.refusals}
    reached = [constraint.keyword for constraint in broken if constraint.keyword != "type"]
    every = reached + [each.constraint.keyword for draft in drafts for each in draft.unreached]
    accepted = sum(len(draft.accepted) for draft in drafts)
    if is_rest and not (broken or every or accepted):
        return "the suites lack nothing, so this one has only a minimal object"
    rules, all_rules = reached.count("rule"), every.count("rule")
    text = (
        f"cases break {rules} of {all_rules} CEL rules and "
        f"{len(reached) - rules} of {len(every) - all_rules} other constraints"
    )
    text += " that the suites miss" if is_rest else ""
    has_gaps = reached != every or any(draft.never_accepted for draft in drafts)
    return text + ("; what has no case is listed at the suite's end" if has_gaps else "")
