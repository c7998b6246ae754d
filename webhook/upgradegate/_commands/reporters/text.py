"""For people: each finding with its line of source, in colour on a terminal."""

from collections.abc import Iterable, Iterator

from click import style

from upgradegate._commands.findings import CheckResult, Finding, Severity
from upgradegate._commands.reporters.finding_text import explanation, headline, line_start
from upgradegate._commands.reporters.ranking import Listed, listing, overview, with_sweeps_folded
from upgradegate._commands.reporters.totals import NOTHING_CHECKED, Run
from upgradegate._kube.text import printable

_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow"}
# How much of a long line, such as minified JSON, is shown on each side of the column.
_CONTEXT = 80


def render(run: Run) -> Iterator[str]:
    found: Iterable[Listed] = listing(run)
    if run.is_ranked:
        found = with_sweeps_folded(list(found))
        yield from overview(found)
    for result, finding in found:
        is_warning = finding.was_warning or finding.severity is Severity.WARNING
        with_code = is_warning and finding.code in run.ignorable
        yield "\n".join(_lines(result, finding, with_code=with_code))
    yield from run.notes()
    if run.alarm:
        yield style(f"{run.alarm}: {NOTHING_CHECKED}", fg=_COLOURS[run.alarm], bold=True)
    colour = "red" if run.exit_code else "yellow" if run.alarm else "green"
    yield style(run.summary, fg=colour, bold=True)


def _lines(result: CheckResult, finding: Finding, *, with_code: bool) -> Iterator[str]:
    colour = _COLOURS[finding.severity]
    place = style(f"{line_start(finding.place)}:", bold=True)
    code = f" [{finding.code}]" if with_code else ""
    yield f"{place} {style(f'{finding.severity}:', fg=colour)} {headline(result, finding)}{code}"
    number = f"{finding.position.line if finding.position else '':>5}"
    margin = " " * len(number)
    if finding.position and finding.source_line:
        before, after = _excerpt(finding.source_line, finding.position.column)
        yield f"{number} | {before}{after}"
        yield f"{margin} | {' ' * len(before)}{style('^', fg=colour)}"
    for line in explanation(result, finding, is_brief=True):
        yield f"{margin} | {line}"


def _excerpt(line: str, column: int) -> tuple[str, str]:
    """The line before the column, and from it on."""
    at = column - 1
    start, end = max(at - _CONTEXT, 0), at + _CONTEXT
    before = ("..." if start else "") + line[start:at]
    after = line[at:end] + ("..." if end < len(line) else "")
    return printable(before.replace("\t", " ")), printable(after.replace("\t", " "))
