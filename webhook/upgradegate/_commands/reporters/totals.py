"""A stream of results, counted as it goes by so that none has to be kept."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from upgradegate._commands.findings import CheckResult, Severity, Status
from upgradegate._kube.objects import JsonObject
from upgradegate._kube.text import printable

NOTHING_CHECKED = "nothing was checked: every document was skipped"


class Tally:
    def __init__(self, *, has_old_objects: bool, may_be_empty: bool) -> None:
        self._has_old_objects = has_old_objects
        self._may_be_empty = may_be_empty
        self._skip_reasons: Counter[str] = Counter()
        self._missing_crds: Counter[str] = Counter()
        self._checked_as = {"create": 0, "update": 0}
        self._partly_unknown = 0
        self._has_a_verdict = False

    def add(self, result: CheckResult) -> None:
        if result.status is Status.SKIPPED:
            self._skip_reasons[result.skip_reason] += 1
        else:
            self._has_a_verdict = True
        if result.missing_crd:
            self._missing_crds[result.missing_crd] += 1
        if result.checked_as:
            self._checked_as[result.checked_as] += 1
        self._partly_unknown += bool(result.unknown_values)

    @property
    def checked_nothing(self) -> bool:
        return not (self._has_a_verdict or self._may_be_empty)

    def lines(self) -> Iterator[str]:
        for reason, count in self._skip_reasons.most_common():
            yield f"skipped {count}: {reason}"
        for kind, count in sorted(self._missing_crds.items()):
            yield f"no CRD for {count}: {printable(kind)}"
        if self._partly_unknown:
            yield f"checked {self._partly_unknown} apart from encrypted or ${{VAR}} values"
        if self._has_old_objects:
            yield "checked {create} as creates and {update} as updates".format(**self._checked_as)

    def as_json(self) -> JsonObject:
        return {
            "skipReasons": self._skip_reasons,
            "missingCrds": self._missing_crds,
            "checkedAs": self._checked_as,
        }


class Run:
    def __init__(
        self,
        results: Iterable[CheckResult],
        tally: Tally | None = None,
        *,
        strict: bool = False,
        ignorable: Collection[str] = (),
    ) -> None:
        self._results = map(CheckResult.strictly, results) if strict else results
        self._strict = strict
        self.tally = tally
        self.ignorable = ignorable
        """The codes that the command's `--ignore-warning` takes."""
        self.counts = dict.fromkeys(Status, 0)

    def __iter__(self) -> Iterator[CheckResult]:
        for result in self._results:
            self.counts[result.status] += not result.is_remark
            if self.tally:
                self.tally.add(result)
            yield result

    @property
    def notes(self) -> list[str]:
        """The lines that go above the totals."""
        return list(self.tally.lines()) if self.tally else []

    @property
    def alarm(self) -> Severity | None:
        """How grave it is that nothing was checked, if nothing was."""
        if self.tally and self.tally.checked_nothing:
            return Severity.ERROR if self._strict else Severity.WARNING
        return None

    @property
    def summary(self) -> str:
        return ", ".join(
            f"{count} {status}"
            for status, count in self.counts.items()
            if count or status in (Status.PASSED, Status.FAILED)
        )

    @property
    def exit_code(self) -> int:
        if self.counts[Status.UNREADABLE]:
            return 2
        return 1 if self.counts[Status.FAILED] or self.alarm is Severity.ERROR else 0
