"""Which constraints of a CRD the cases have made fail, and the reports of any coverage."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from upgradegate._analysis.witness import constraints_of
from upgradegate._commands.findings import CheckResult, Finding, Severity
from upgradegate._commands.test.runner import CaseRun
from upgradegate._kube.files import Position
from upgradegate._kube.objects import DataPath
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.definition import Crd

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


# How many case runs made each constraint fail, those that none did included.
Coverage = Counter[CoverageItem]


def tripped(run: CaseRun) -> set[DataPath | None]:
    """The constraints that failed. A write that only sets the case up counts for nothing."""
    if run.write and run.write.step.error_key:
        return {error.constraint for error in run.write.outcome.errors}
    return set()


def measure(runs: Iterable[CaseRun], release: KubeVersion) -> Coverage:
    """Every constraint of the CRD versions that `runs` used."""
    failures: dict[tuple[Crd, str], Counter[DataPath | None]] = {}
    for run in runs:
        counts = failures.setdefault((run.crd, run.version), Counter())
        counts.update(tripped(run))
    coverage: Coverage = Counter()
    for (crd, version), counts in failures.items():
        file = crd.document.source.name
        for each in constraints_of(crd.schemas[version], release):
            path = each.location
            position = crd.document.locate((*path, "rule") if each.keyword == "rule" else path)
            target = CoverageItem(file, position, each.field, each.keyword, each.value)
            coverage[target] += counts[path]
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


def gaps(coverage: Coverage) -> Iterator[CheckResult]:
    """For each file, a warning at each constraint that no case covered."""
    missed = sorted(constraint for constraint, count in coverage.items() if not count)
    for file, constraints in groupby(missed, lambda constraint: constraint.file):
        yield CheckResult.judged(file, "", [_gap(constraint) for constraint in constraints])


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


def _gap(constraint: CoverageItem) -> Finding:
    file, position, field, keyword, value = constraint
    missed = "reaches this" if keyword in (STATE, CLAUSE) else "makes this fail:"
    message = f"{field or 'the object'}: no case {missed} {keyword} {value}".rstrip()
    return Finding(file, position, "NotCovered", message, Severity.WARNING, field)
