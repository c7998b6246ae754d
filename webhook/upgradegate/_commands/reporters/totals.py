"""A stream of results, counted as it goes by so that none has to be kept."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from upgradegate._commands.findings import Accepted, CheckResult, Severity, Status, Unchecked
from upgradegate._kube.objects import JsonObject
from upgradegate._kube.text import printable

NOTHING_CHECKED = "nothing was checked: every document was skipped"


def gap_as_json(gap: Unchecked) -> JsonObject:
    return {key: value for key, value in gap._asdict().items() if value}


class Run:
    """The results of one command, and how to report them.

    `ignorable` are the codes that its `--ignore-warning` takes. With `is_itemized`, the totals say
    why documents were skipped, and how the others were checked. With `is_ranked`, findings wait for
    the last result, to be listed in order of harm.
    """

    def __init__(
        self,
        results: Iterable[CheckResult],
        *,
        strict: bool = False,
        ignorable: Collection[str] = (),
        is_itemized: bool = False,
        has_old_objects: bool = False,
        may_be_empty: bool = True,
        is_ranked: bool = False,
        remarks: Sequence[str] = (),
    ) -> None:
        self.results = results
        self.strict = strict
        self.ignorable = ignorable
        self.is_itemized = is_itemized
        self.has_old_objects = has_old_objects
        self.may_be_empty = may_be_empty
        self.is_ranked = is_ranked
        self.remarks = remarks
        self.counts = dict.fromkeys(Status, 0)
        self._skip_reasons: Counter[str] = Counter()
        self._missing_crds: Counter[str] = Counter()
        self._unchecked: Counter[Unchecked] = Counter()
        self._checked_as = {"create": 0, "update": 0}
        self._has_a_verdict = False
        self.accepted: list[tuple[CheckResult, Accepted]] = []

    def __iter__(self) -> Iterator[CheckResult]:
        for result in map(CheckResult.strictly, self.results) if self.strict else self.results:
            self.counts[result.status] += not result.is_remark
            if result.status is Status.SKIPPED:
                self._skip_reasons[result.skip_reason] += 1
            else:
                self._has_a_verdict = True
            if result.missing_crd:
                self._missing_crds[result.missing_crd] += 1
            if result.checked_as:
                self._checked_as[result.checked_as] += 1
            for gap in result.unchecked:
                self._unchecked[gap] += 1
            if result.accepted:
                self.accepted += ((result, each) for each in result.accepted)
            yield result

    def notes(self) -> Iterator[str]:
        """The lines that go above the totals."""
        yield from map(printable, self.remarks)
        if not self.is_itemized:
            return
        for reason, count in self._skip_reasons.most_common():
            yield f"skipped {count}: {reason}"
        for kind, count in sorted(self._missing_crds.items()):
            yield f"no CRD for {count}: {printable(kind)}"
        if self.has_old_objects:
            yield "checked {create} as creates and {update} as updates".format(**self._checked_as)
        if self._unchecked:
            gaps = (
                f"{what} ({count}, use {flag})" if flag else f"{what} ({count})"
                for (what, flag), count in self._unchecked.most_common()
            )
            yield printable(f"not checked: {'; '.join(gaps)}")

    def totals(self) -> JsonObject:
        items = {
            "skipReasons": self._skip_reasons,
            "missingCrds": self._missing_crds,
            "checkedAs": self._checked_as,
            "notChecked": [
                gap_as_json(gap) | {"count": count} for gap, count in self._unchecked.most_common()
            ],
        }
        counts = {key: n for key, n in self.counts.items() if n or key is not Status.PARTIAL}
        return {"summary": counts, **(items if self.is_itemized else {})}

    @property
    def alarm(self) -> Severity | None:
        """How grave it is that nothing was checked, if nothing was."""
        if self._has_a_verdict or self.may_be_empty:
            return None
        return Severity.ERROR if self.strict else Severity.WARNING

    @property
    def summary(self) -> str:
        return ", ".join(
            f"{count} {'partly checked' if status is Status.PARTIAL else status}"
            for status, count in self.counts.items()
            if count or status in (Status.PASSED, Status.FAILED)
        )

    @property
    def exit_code(self) -> int:
        if self.counts[Status.UNREADABLE]:
            return 2
        return 1 if self.counts[Status.FAILED] or self.alarm is Severity.ERROR else 0
