"""Findings as lines of text that a terminal, a log or XML can hold."""

from collections.abc import Iterator

from upgradegate._commands.findings import CheckResult, Finding
from upgradegate._commands.reporters.witness import witness_lines
from upgradegate._kube.text import printable


def line_start(file: str) -> str:
    """GitHub's runner takes a line that starts with `::` for a command."""
    return printable(f"./{file}" if file.lstrip().startswith("::") else file)


def headline(result: CheckResult, finding: Finding) -> str:
    return printable(f"{result.name}: {finding.message}" if result.name else finding.message)


def explanation(result: CheckResult, finding: Finding) -> Iterator[str]:
    """The lines that follow the headline."""
    if finding.detail:
        yield from map(printable, finding.detail.rstrip("\n").split("\n"))
    if finding.witness:
        yield from map(printable, witness_lines(finding))
    if finding.hint:
        yield printable(f"hint: {finding.hint}")
    if result.old_file:
        yield update_note(result)


def update_note(result: CheckResult) -> str:
    return printable(f"checked as an update of the object in {result.old_file}")


def full_message(result: CheckResult, finding: Finding) -> str:
    return "\n".join([headline(result, finding), *explanation(result, finding)])
