"""JUnit XML: a test suite for each file, a test case for each result."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from upgradegate._commands.findings import CheckResult, Finding, Severity, Status
from upgradegate._commands.reporters.finding_text import full_message, update_note
from upgradegate._commands.reporters.totals import Run
from upgradegate._kube.text import printable

# Stands for a line break, which is written as a reference: no text of a user's may start a line
# of a CI log. `printable` has removed the character itself.
_BREAK = "\0"


def render(run: Run) -> Iterator[str]:
    # The totals come first in this format, so the suites have to wait, as text.
    suites = [_suite(file, list(results)) for file, results in groupby(run, lambda r: r.file)]
    totals = " ".join(f'{name}="{count}"' for name, count in _totals(run.counts).items())
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield f'<testsuites name="upgradegate" {totals}>'
    yield from suites
    yield "</testsuites>"


def _totals(counts: Mapping[Status, int]) -> dict[str, str]:
    return {
        "tests": str(sum(counts.values())),
        "failures": str(counts[Status.FAILED]),
        "errors": str(counts[Status.UNREADABLE]),
    }


def _suite(file: str, results: Sequence[CheckResult]) -> str:
    cases = [result for result in results if not result.is_remark]
    counts = Counter(result.status for result in cases)
    skipped = counts[Status.SKIPPED] + counts[Status.PARTIAL]
    suite = Element("testsuite", _totals(counts), name=printable(file), skipped=str(skipped))
    suite.extend(map(_case, cases))
    if remarks := [_text(result, result.findings) for result in results if result.is_remark]:
        SubElement(suite, "system-out").text = _BREAK.join(remarks)
    indent(suite, level=1)
    return f"  {tostring(suite).decode()}".replace(_BREAK, "&#10;")


def _case(result: CheckResult) -> Element:
    case = Element(
        "testcase", name=printable(result.name or result.file), classname=printable(result.file)
    )
    errors = [finding for finding in result.findings if finding.severity is Severity.ERROR]
    warnings = [finding for finding in result.findings if finding.severity is Severity.WARNING]
    if result.status is Status.SKIPPED:
        SubElement(case, "skipped", message=printable(result.skip_reason))
    elif result.status is Status.PARTIAL:
        gaps = "; ".join(gap.what for gap in result.unchecked)
        SubElement(case, "skipped", message=printable(f"not checked: {gaps}"))
    elif errors:
        tag = "error" if result.status is Status.UNREADABLE else "failure"
        problem = SubElement(case, tag, message=printable(errors[0].message), type=errors[0].code)
        problem.text = _text(result, errors)
    notes = [_text(result, warnings)] * bool(warnings) + [
        printable(f"{finding.place}: accepted: {finding.message}" + f" ({reason})" * bool(reason))
        for finding, reason in result.accepted
    ]
    if notes:
        SubElement(case, "system-out").text = _BREAK.join(notes)
    elif result.old_file and not errors:
        SubElement(case, "system-out").text = update_note(result)
    return case


def _text(result: CheckResult, findings: Sequence[Finding]) -> str:
    return "\n".join(
        f"{printable(finding.place)}: {finding.severity}: {full_message(result, finding)}"
        for finding in findings
    ).replace("\n", _BREAK)
