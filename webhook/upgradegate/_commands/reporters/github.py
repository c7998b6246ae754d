"""GitHub Actions workflow commands, which put each finding on its line of a pull request."""

from collections.abc import Iterator

from upgradegate._commands.findings import Finding
from upgradegate._commands.reporters.finding_text import full_message
from upgradegate._commands.reporters.ranking import listing
from upgradegate._commands.reporters.totals import NOTHING_CHECKED, Run
from upgradegate._kube.text import printable

_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def render(run: Run) -> Iterator[str]:
    for result, finding in listing(run):
        message = full_message(result, finding).translate(_IN_MESSAGE)
        yield f"::{finding.severity} {_properties(finding)}::{message}"
    yield from run.notes()
    if run.alarm:
        yield f"::{run.alarm} title=NothingChecked::{NOTHING_CHECKED}"
    yield run.summary


def _properties(finding: Finding) -> str:
    place = "line={},col={},".format(*finding.position) if finding.position else ""
    return f"file={printable(finding.file).translate(_IN_PROPERTY)},{place}title={finding.code}"
