"""`upgradegate generate`."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click

from upgradegate._commands.generate.drafts import Drafter, VersionDraft, read_existing
from upgradegate._commands.generate.printing import suite_text
from upgradegate._commands.options import (
    EXISTING_OR_PIPED,
    EXISTING_PATH,
    jobs_option,
    kube_version_option,
)
from upgradegate._commands.project import project_option
from upgradegate._commands.reporters import echo, line_start
from upgradegate._commands.test.discovery import find_suites
from upgradegate._kube.files import MANIFEST_SUFFIXES, InputError, is_file, suggest
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.definition import SEE_LINT, Crd
from upgradegate._schema.install import require_usable
from upgradegate._schema.install.verdict import lint_crd
from upgradegate._schema.registry import load_crds


@click.command()
@click.argument("path", type=EXISTING_OR_PIPED, metavar="CRD")
@click.option("--name", metavar="NAME", help="Which CRD, if there are several: its name or kind.")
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
    path: Path,
    name: str | None,
    suite_paths: tuple[Path, ...],
    kube_version: KubeVersion,
    jobs: int | None,
) -> None:
    """Print a suite for a CRD: a minimal object, and a case that breaks each constraint and rule.

    What no case was found for is listed in a comment at its end.
    """
    crd = _only_crd(path, name)
    require_usable(crd, kube_version)
    if not crd.served_versions:
        raise crd.document.error(["spec", "versions"], "the CRD serves no version")
    output = _output_file()
    existing = read_existing(_existing_suites(suite_paths, output), crd, kube_version)
    drafts = list(
        map(Drafter(crd, kube_version, existing.covered, jobs).draft, crd.served_versions)
    )
    if not any(draft.minimal or draft.refusals for draft in drafts):
        raise crd.document.error((), "no object was found that the CRD accepts")
    # A suite with no case could not be run.
    accepted = existing.accepted if any(draft.refusals for draft in drafts) else set()
    echo(suite_text(crd, _crd_path(crd, output), drafts, accepted=accepted).encode())

    notes = [_summary(drafts, is_rest=bool(suite_paths))]
    notes += [
        f"warning: no object was found that {draft.version} accepts, so only refusals are tested"
        for draft in drafts
        if not draft.minimal
    ]
    if lint_crd(crd.document.data, kube_version).errors:
        notes.append(f"warning: Kubernetes {kube_version} would not install this CRD{SEE_LINT}")
    if suite_paths and not existing.suites:
        notes.append("warning: no suite of --missing-from is for this CRD")
    for note in notes:
        echo(f"{line_start(crd.name)}: {note}", to_stderr=True)


def _only_crd(path: Path, name: str | None) -> Crd:
    crds = load_crds([path])
    chosen = [crd for crd in crds if name in (None, crd.name, crd.kind)]
    names = list(dict.fromkeys(crd.name for crd in chosen or crds))
    if not chosen:
        raise InputError(str(path), f"no CRD here is called {name}{suggest(name or '', names)}")
    if names[1:]:
        raise InputError(str(path), f"a suite tests one CRD; pick with --name: {', '.join(names)}")
    if chosen[1:]:
        places = (f"{crd.document.source.name}:{crd.document.locate().line}" for crd in chosen)
        raise InputError(str(path), f"give one copy of {names[0]}; it is at {', '.join(places)}")
    return chosen[0]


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
    reached = [each.constraint.keyword for draft in drafts for each in draft.refusals]
    every = reached + [each.constraint.keyword for draft in drafts for each in draft.unreached]
    if is_rest and not every:
        return "the suites lack nothing, so this one has only a minimal object"
    rules, all_rules = reached.count("rule"), every.count("rule")
    text = (
        f"cases break {rules} of {all_rules} CEL rules and "
        f"{len(reached) - rules} of {len(every) - all_rules} other constraints"
    )
    text += " that the suites miss" if is_rest else ""
    return text + ("; the rest are listed at the suite's end" if reached != every else "")
