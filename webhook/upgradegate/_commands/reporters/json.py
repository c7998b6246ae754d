"""For programs: every result, one to a line, then the totals.

The `code` of a server's error is its cause type, such as `FieldValueRequired`. A witness of `diff`
may update, under the new CRD, an object that the old one stored. If its finding is that data is
dropped silently, every step is accepted.
"""

import json
from collections.abc import Iterable, Iterator

from upgradegate._commands.findings import CheckResult, Finding, Repeat
from upgradegate._commands.reporters.totals import Run, gap_as_json
from upgradegate._kube.objects import JsonObject


def render(run: Run) -> Iterator[str]:
    yield '{"apiVersion": "upgradegate/v1", "kind": "Report", "results": ['
    yield from array_items(map(_result, run))
    yield f"], {json.dumps(run.totals()).removeprefix('{')}"


def array_items(items: Iterable[JsonObject]) -> Iterator[str]:
    """The lines between an array's brackets, in ASCII, without holding the array."""
    previous = ""
    for item in items:
        if previous:
            yield f"  {previous},"
        previous = json.dumps(item)
    if previous:
        yield f"  {previous}"


def _result(result: CheckResult) -> JsonObject:
    return _without_blanks(
        file=result.file,
        name=result.name,
        status=result.status,
        skipReason=result.skip_reason,
        checkedAs=result.checked_as,
        oldFile=result.old_file,
        unknownValues=result.unknown_values or None,
        notChecked=list(map(gap_as_json, result.unchecked)) or None,
        findings=[_finding(finding) for finding in result.findings],
        accepted=[_finding(it.finding) | {"reason": it.reason} for it in result.accepted] or None,
        stored=result.stored,
    )


def _finding(finding: Finding) -> JsonObject:
    return _without_blanks(
        file=finding.file,
        **(finding.position._asdict() if finding.position else {}),
        severity=finding.severity,
        code=finding.code,
        field=finding.field,
        message=finding.message,
        hint=finding.hint,
        detail=finding.detail,
        witness=[step.as_json() for step in finding.witness] or None,
        alsoAt=list(map(_place, finding.repeats)) or None,
        sameAs=finding.same_as and _place(finding.same_as),
    )


def _place(repeat: Repeat) -> JsonObject:
    name, finding = repeat
    position = finding.position._asdict() if finding.position else {}
    return _without_blanks(name=name, file=finding.file, **position, field=finding.field)


def _without_blanks(**fields: object) -> JsonObject:
    return {name: value for name, value in fields.items() if value not in ("", None)}
