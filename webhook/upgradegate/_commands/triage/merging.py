"""One finding for each cause."""

from collections.abc import Hashable, Iterable
from dataclasses import replace

from upgradegate._commands.findings import CheckResult, Finding, Repeat
from upgradegate._commands.reporters import harm_rank


def merged(results: Iterable[CheckResult]) -> list[CheckResult]:
    """Give the most telling finding of each cause all the others as its repeats.

    Each other CRD keeps one finding of the cause, which names that one, so that no result
    fails without a finding.
    """
    folded = [_folded(result) for result in results]
    firsts: dict[Hashable, Repeat] = {}
    later: dict[Hashable, list[Repeat]] = {}
    found = (Repeat(result.name, finding) for result in folded for finding in result.findings)
    for own in sorted(found, key=lambda each: _rank(each.finding)):
        key = _key(own.finding)
        if firsts.setdefault(key, own) is not own:
            later.setdefault(key, []).extend([own, *own.finding.repeats])

    def linked(finding: Finding) -> Finding:
        key = _key(finding)
        if firsts[key].finding is not finding:
            return replace(finding, same_as=firsts[key])
        return replace(finding, repeats=[*finding.repeats, *later.get(key, ())])

    return [result._replace(findings=list(map(linked, result.findings))) for result in folded]


def _folded(result: CheckResult) -> CheckResult:
    alike: dict[Hashable, list[Finding]] = {}
    for finding in sorted(result.findings, key=_rank):
        alike.setdefault(_key(finding), []).append(finding)
    findings = [
        replace(first, repeats=[Repeat(result.name, each) for each in rest])
        for first, *rest in alike.values()
    ]
    findings.sort(key=lambda each: (harm_rank(each), each.position or ()))
    return result._replace(findings=findings)


def _rank(finding: Finding) -> tuple[int, ...]:
    return finding.cause.rank if finding.cause else ()


def _key(finding: Finding) -> Hashable:
    key = finding.cause and finding.cause.key
    return id(finding) if key is None else (finding.code, key)
