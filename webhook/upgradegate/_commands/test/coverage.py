"""Which constraints of a CRD the cases have made fail and pass, and the reports of any coverage."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from itertools import groupby
from typing import NamedTuple

from upgradegate._analysis.steps import without_status
from upgradegate._analysis.witness import (
    Constraint,
    NodeValues,
    constraints_of,
    is_checked,
    is_transition,
    values_by_node,
)
from upgradegate._commands.findings import CheckResult, Finding, Severity
from upgradegate._commands.test.runner import CaseRun
from upgradegate._commands.test.writes import CaseStep, StepResult
from upgradegate._kube.files import Position
from upgradegate._kube.objects import DataPath
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.definition import Crd
from upgradegate._schema.tree import Schema

# The keywords under which the parts of a gate are counted.
STATE, CLAUSE = "state", "clause"
_GROUPS = {"rule": "CEL rules", "enum": "enums", STATE: "gate states", CLAUSE: "gate clauses"}
_OTHERS = "other constraints"
_CRD_GROUPS = (_GROUPS["rule"], _GROUPS["enum"], _OTHERS)
_GATE_GROUPS = (_GROUPS[STATE], _GROUPS[CLAUSE])


class CoverageItem(NamedTuple):
    file: str
    position: Position
    field: str
    keyword: str
    value: str


class Side(Enum):
    """What cases must do to a constraint. A part of a gate only has to be reached."""

    FAILS = "makes this fail"
    PASSES = "passes this"
    REACHED = "reaches this"


# How many case runs showed each side of each item, the sides that none did included.
Tally = Counter[tuple[CoverageItem, Side]]
# For each item, the count of its least shown side.
Coverage = Counter[CoverageItem]


def tripped(run: CaseRun) -> set[DataPath | None]:
    """The constraints that failed. A write that only sets the case up counts for nothing."""
    if run.write and run.write.step.error_key:
        return {error.constraint for error in run.write.outcome.errors}
    return set()


def values_sent(write: StepResult, crd: Crd, version: str) -> NodeValues:
    """Return what a write had checked, so without a status that only the subresource takes."""
    is_status_write = write.step in (CaseStep.STORE_INITIAL_STATUS, CaseStep.UPDATE_STATUS)
    takes_status = is_status_write or not crd.resource(version).has_status
    sent = write.sent if takes_status else without_status(write.sent)
    old = write.previous.outcome.stored if write.previous else None
    return values_by_node(crd.schemas[version], sent, old)


def accepted_values(run: CaseRun) -> Iterator[NodeValues]:
    """Yield the values of each write that the CRD accepted, those that set the case up included."""
    write = run.write
    while write and (write.step.error_key or not run.case.patches):
        if write.outcome.stored:
            yield values_sent(write, run.crd, run.version)
        write = write.previous


def _passed(run: CaseRun, by_node: Mapping[Schema, list[Constraint]]) -> set[DataPath | None]:
    return {
        constraint.location
        for values in accepted_values(run)
        for node, pairs in values.items()
        for constraint in by_node.get(node, ())
        # What was stored under a patched CRD may be let through only because it is unchanged.
        if not run.case.patches or is_transition(constraint)
        if any(is_checked(constraint, pair) for pair in pairs)
    }


def measure(runs: Iterable[CaseRun], release: KubeVersion) -> Tally:
    """Both sides of every constraint of the CRD versions that `runs` used."""
    by_version: dict[tuple[Crd, str], list[CaseRun]] = {}
    for run in runs:
        by_version.setdefault((run.crd, run.version), []).append(run)
    tally: Tally = Counter()
    for (crd, version), its_runs in by_version.items():
        constraints = list(constraints_of(crd.schemas[version], release))
        by_node = {node: list(some) for node, some in groupby(constraints, lambda each: each.node)}
        failures = Counter(path for run in its_runs for path in tripped(run))
        passes = Counter(path for run in its_runs for path in _passed(run, by_node))
        for each in constraints:
            path, file = each.location, crd.document.source.name
            position = crd.document.locate((*path, "rule") if each.keyword == "rule" else path)
            item = CoverageItem(file, position, each.field, each.keyword, each.value)
            tally[item, Side.FAILS] += failures[path]
            tally[item, Side.PASSES] += passes[path]
    return tally


def coverage_of(tally: Tally) -> Coverage:
    coverage: Coverage = Counter()
    for (item, _), count in tally.items():
        coverage[item] = min(count, coverage.get(item, count))
    return coverage


def percentage(coverage: Coverage) -> float:
    return 100 * len(+coverage) / len(coverage) if coverage else 100


def summary(coverage: Coverage) -> str:
    total, covered = (
        Counter(_GROUPS.get(constraint.keyword, _OTHERS) for constraint in constraints)
        for constraints in (coverage, +coverage)
    )
    names = [name for kind in (_CRD_GROUPS, _GATE_GROUPS) if total.keys() & kind for name in kind]
    parts = (f"{covered[name]} of {total[name]} {name}" for name in names or _CRD_GROUPS)
    # Rounded down, so that 100.0% means all.
    rounded = 1000 * covered.total() // total.total() / 10 if coverage else percentage(coverage)
    return f"Coverage {rounded}%: {', '.join(parts)}"


def gaps(tally: Tally) -> Iterator[CheckResult]:
    """For each file, a warning at each constraint that lacks a side."""
    missed: dict[CoverageItem, list[Side]] = {}
    for item, side in (key for key, count in tally.items() if not count):
        missed.setdefault(item, []).append(side)
    for file, items in groupby(sorted(missed), lambda item: item.file):
        yield CheckResult.judged(file, "", [_gap(item, missed[item]) for item in items])


def lcov(coverage: Mapping[CoverageItem, int]) -> str:
    """A tracefile. A line that holds several constraints counts as its least covered."""
    records = []
    for file, in_file in groupby(sorted(coverage), lambda constraint: constraint.file):
        lines = {
            line: min(coverage[constraint] for constraint in on_line)
            for line, on_line in groupby(in_file, lambda constraint: constraint.position.line)
        }
        records += [f"SF:{file}", *(f"DA:{line},{count}" for line, count in lines.items())]
        records += [f"LF:{len(lines)}", f"LH:{sum(map(bool, lines.values()))}", "end_of_record"]
    return "".join(f"{record}\n" for record in records)


def _gap(item: CoverageItem, sides: list[Side]) -> Finding:
    file, position, field, keyword, value = item
    missed = "makes this fail or pass" if sides[1:] else sides[0].value
    missed += "" if Side.REACHED in sides else ":"
    message = f"{field or 'the object'}: no case {missed} {keyword} {value}".rstrip()
    return Finding(file, position, "NotCovered", message, Severity.WARNING, field)
