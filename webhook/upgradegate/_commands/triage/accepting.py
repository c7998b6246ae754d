"""Matching a run's findings with the entries that accept them."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from upgradegate._analysis.causes import Cause
from upgradegate._commands.findings import Accepted, CheckResult, Finding, Severity, Status
from upgradegate._commands.triage.accepted_file import Entry, Section


class _Claim(NamedTuple):
    """One finding at one place, as an entry spells it."""

    code: str
    finding: str
    checksum: str
    place: str

    @classmethod
    def of(cls, entry: Entry, place: str) -> "_Claim":
        return cls(entry.code, entry.finding.strip(), entry.checksum, place)


def _subject(result: CheckResult) -> str:
    return result.name.removeprefix("CustomResourceDefinition ").replace(" ", "/")


def _subject_at(place: str) -> str:
    return place.partition(" ")[0]


def _claims(result: CheckResult, finding: Finding) -> list[_Claim]:
    """Return what entries must have to accept a finding. None can accept an invalid CRD."""
    if not (finding.cause or finding.severity is Severity.WARNING) or not result.name:
        return []
    cause = finding.cause or Cause(finding.message)
    checksum = sha256(cause.unsaid.encode()).hexdigest()[:12] if cause.unsaid else ""
    place = f"{_subject(result)} {cause.field}".rstrip()
    places = [f"{place} ({version})" for version in cause.versions] or [place]
    return [_Claim(str(finding.code), cause.words.strip(), checksum, each) for each in places]


def accepting(results: Sequence[CheckResult], section: Section) -> Iterator[CheckResult]:
    """Set aside each finding that has an entry for all its versions, and judge the rest anew."""
    reasons = {_Claim.of(each, at): each.reason for each in section.entries for at in each.at}
    for result in results:
        left, accepted = [], []
        for finding in result.findings:
            claims = _claims(result, finding)
            if claims and all(claim in reasons for claim in claims):
                accepted.append(Accepted(finding, reasons[claims[0]]))
            else:
                left.append(finding)
        if accepted:
            result = CheckResult.judged(result.file, result.name, left, accepted=accepted)
        yield result


class Audit:
    """What one run tells of the entries. It tells nothing of a CRD or a code that it left out."""

    def __init__(
        self,
        section: Section,
        results: Sequence[CheckResult],
        ignored: Collection[str],
        *,
        is_partial: bool,
    ) -> None:
        self._section, self._ignored, self._is_partial = section, ignored, is_partial
        self._found: dict[_Claim, Hashable] = {}
        self._seen: Counter[str] = Counter()
        self._invalid: set[str] = set()
        for result in results:
            self._seen[_subject(result)] += result.status is not Status.SKIPPED
            for finding in result.findings:
                claims = _claims(result, finding)
                # The claims of one cause and one wording can share an entry, and so a reason.
                key = finding.cause and finding.cause.key
                self._found |= {each: (each._replace(place=""), key) for each in claims}
                if not claims:
                    self._invalid.add(_subject(result))
        # A file that cannot be read may hold any CRD, or the old release of one.
        self._is_partial |= any(result.status is Status.UNREADABLE for result in results)

    def stale_places(self, entry: Entry) -> list[str]:
        if self._is_partial or entry.code in self._ignored:
            return []
        return [
            place
            for place in entry.at
            if _Claim.of(entry, place) not in self._found
            and self._is_seen(subject := _subject_at(place))
            and subject not in self._invalid
        ]

    def unseen(self) -> list[str]:
        """The CRDs that have entries, and that the run lacks in whole or in part."""
        return [each for each in _subjects(self._section.entries) if not self._is_seen(each)]

    def _is_seen(self, subject: str) -> bool:
        return self._seen[subject] >= self._section.copies.get(subject, 1)

    def rewritten(self) -> Section:
        """Return the entries without what is stale, and with all that the run has found."""
        entries = []
        for entry in self._section.entries:
            stale = set(self.stale_places(entry))
            if places := tuple(place for place in entry.at if place not in stale):
                entries.append(replace(entry, at=places))
        known = {_Claim.of(entry, place) for entry in entries for place in entry.at}
        # A reason was given for its own places, so a new place joins only an entry that has none.
        blank = {
            self._found.get(_Claim.of(entry, entry.at[0])): index
            for index, entry in enumerate(entries)
            if not entry.reason
        }
        added: dict[Hashable, list[_Claim]] = {}
        for claim in sorted(self._found.keys() - known):
            added.setdefault(self._found[claim], []).append(claim)
        for group, claims in added.items():
            places = tuple(claim.place for claim in claims)
            if group in blank:
                entry = entries[blank[group]]
                entries[blank[group]] = replace(entry, at=tuple(sorted(entry.at + places)))
            else:
                code, words, checksum, _ = claims[0]
                entries.append(Entry(code=code, finding=words, checksum=checksum, at=places))
        copies = {
            each: max(self._seen[each], self._section.copies.get(each, 1))
            for each in _subjects(entries)
        }
        return Section(entries=tuple(entries), copies={k: n for k, n in copies.items() if n > 1})


def _subjects(entries: Sequence[Entry]) -> list[str]:
    return sorted({_subject_at(place) for entry in entries for place in entry.at})
