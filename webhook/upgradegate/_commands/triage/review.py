"""The end of `lint` and `diff`: the file of accepted findings is used, and the report printed."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from upgradegate._analysis.messages import counted, listed
from upgradegate._commands.findings import CheckResult, Finding, Severity
from upgradegate._commands.options import STALE_ENTRY, WARNING_CODES
from upgradegate._commands.reporters import report
from upgradegate._commands.triage.accepted_file import (
    AcceptedFile,
    Command,
    Section,
    read_accepted,
    write_accepted,
)
from upgradegate._commands.triage.accepting import Audit, accepting
from upgradegate._commands.triage.merging import merged
from upgradegate._kube.files import Document, InputError, is_file, is_folder

accepted_option = click.option(
    "--accepted",
    "accepted_path",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Findings that have been reviewed, and are to pass.",
)
write_accepted_option = click.option(
    "--write-accepted",
    "is_writing",
    is_flag=True,
    help="Add this run's findings to the --accepted file, and drop entries that no longer match.",
)


@dataclass
class Review:
    """One command's use of the file. It is read at once, so that a mistake in it costs no run."""

    command: Command
    path: Path | None
    is_writing: bool
    ignored: Collection[str]
    inputs: Sequence[Path]
    is_partial: bool = False
    """The run sees only some of each CRD's findings, so it takes no entry for stale."""

    def __post_init__(self) -> None:
        self._file = AcceptedFile()
        self._document: Document | None = None
        if self.path is None:
            if self.is_writing:
                raise click.UsageError("--write-accepted needs --accepted FILE.")
        elif is_file(self.path):
            self._file, self._document = read_accepted(self.path)
        elif not self.is_writing:
            raise InputError(str(self.path), "it is not there; --write-accepted makes it")

    def report(self, found: Iterable[CheckResult], output_format: str, **settings: Any) -> int:
        """Print the results, and return the exit code."""
        results = list(found)
        remarks: list[str] = []
        if self.path:
            section: Section = getattr(self._file, self.command)
            audit = Audit(section, results, self.ignored, is_partial=self.is_partial)
            if self.is_writing:
                section = audit.rewritten()
                remarks += self._write(self.path, section)
            results = [*accepting(results, section), *self._stale(section, audit)]
            remarks += self._remarks(results, audit)
        settings |= {"ignorable": WARNING_CODES, "is_ranked": True, "remarks": remarks}
        return report(merged(results), output_format, **settings)

    def _write(self, path: Path, section: Section) -> Iterator[str]:
        rewritten = replace(self._file, **{self.command: section})
        if rewritten != self._file or not self._document:
            write_accepted(path, rewritten)
            yield f"wrote {path}"

    def _stale(self, section: Section, audit: Audit) -> list[CheckResult]:
        if self.is_writing or STALE_ENTRY in self.ignored or not self._document:
            return []
        findings = [
            Finding.at(
                self._document.source,
                self._document.locate(
                    (self.command, "entries", index, "at", entry.at.index(at[0]))
                ),
                STALE_ENTRY,
                f"an accepted finding no longer occurs at {listed(at)}: {entry.finding}",
                severity=Severity.WARNING,
                hint="remove it, or run again with --write-accepted",
            )
            for index, entry in enumerate(section.entries)
            if (at := audit.stale_places(entry))
        ]
        return [CheckResult.judged(self._document.source.name, "", findings)] * bool(findings)

    def _remarks(self, results: Sequence[CheckResult], audit: Audit) -> Iterator[str]:
        if count := sum(len(result.accepted) for result in results):
            yield f"accepted {counted(count, 'finding')}, by {self.path}"
        # A hook names the few files that changed, and says nothing by leaving out the others.
        is_whole = not self.is_partial and all(map(is_folder, self.inputs))
        if is_whole and (unseen := audit.unseen()):
            yield f"{self.path} also has entries for what this run lacks: {listed(unseen)}"
