"""A stream of results, counted as it goes by so that none has to be kept."""

from collections.abc import Collection, Iterable, Iterator

from upgradegate._commands.findings import CheckResult, Severity, Status
from upgradegate._commands.reporters.tally import Tally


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
