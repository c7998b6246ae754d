"""The findings that a report lists: for `lint` and `diff`, each cause once, in order of harm."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

from upgradegate._analysis.codes import CrdWarningCode, Effect
from upgradegate._analysis.messages import counted, listed
from upgradegate._commands.findings import CheckResult, Finding, Repeat, Severity
from upgradegate._commands.reporters.meanings import meaning
from upgradegate._commands.reporters.totals import Run

Listed: TypeAlias = tuple[CheckResult, Finding]

_RANKS: dict[str, int] = {code: rank for rank, code in enumerate((*Effect, *CrdWarningCode))}
_SMALLEST_SWEEP = 5


def harm_rank(finding: Finding) -> tuple[bool, int, bool]:
    """Return a key that sorts the most harmful first. What cannot be read or installed leads."""
    is_warning = finding.was_warning or finding.severity is Severity.WARNING
    rank = _RANKS.get(finding.code, len(_RANKS) if is_warning else -1)
    # Only a controller writes a status, and it is released together with its CRD.
    return is_warning, rank, bool(finding.cause and finding.cause.field.startswith("status."))


def listing(run: Run) -> Iterator[Listed]:
    found = ((result, each) for result in run for each in result.findings if not each.same_as)
    yield from sorted(found, key=lambda each: harm_rank(each[1])) if run.is_ranked else found


def overview(found: Sequence[Listed]) -> Iterator[str]:
    """Yield a line for each code of a ranked listing."""
    if len(found) < 2:
        return
    yield f"{len(found)} findings, the most harmful first:"
    for (severity, code), count in Counter((it.severity, it.code) for _, it in found).items():
        yield f"  {counted(count, severity)}: {meaning(code)} [{code}]"
    yield ""


def with_sweeps_folded(found: Sequence[Listed]) -> list[Listed]:
    """Fold many like changes to a CRD, such as a new bound on every string, into the first."""
    sweeps: dict[Hashable, list[Listed]] = {}
    for index, (result, finding) in enumerate(found):
        sweep = finding.cause and finding.cause.sweep
        sweeps.setdefault((id(result), sweep) if sweep else index, []).append((result, finding))
    folded = []
    for alike in sweeps.values():
        folded += alike if len(alike) < _SMALLEST_SWEEP else [_as_one(alike)]
    return folded


def _as_one(sweep: Sequence[Listed]) -> Listed:
    (result, first), *rest = sweep
    assert first.cause
    others = [it for _, each in rest for it in (Repeat(result.name, each), *each.repeats)]
    places = [
        each.finding.field if each.name == result.name else f"{each.finding.field} of {each.name}"
        for each in (*others, *first.repeats)
    ]
    note = f"{first.cause.sweep} at {len(places)} more places: {listed(places)}."
    detail = f"{first.detail}\n{note}".lstrip()
    return result, replace(first, detail=detail, repeats=(), hint="-o json has each of them")
