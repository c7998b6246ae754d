"""The results of `validate`, `test`, `lint` and `diff`, before they are given an output format."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from dataclasses import field as dataclass_field
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from upgradegate._kube.files import InputError, Position, Source
from upgradegate._kube.objects import DataPath, JsonObject

if TYPE_CHECKING:
    from upgradegate._analysis.causes import Cause
    from upgradegate._analysis.steps import Witness


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    PARTIAL = "partial"
    """Nothing was found, but too little was checked to say that the server would accept it."""
    SKIPPED = "skipped"
    UNREADABLE = "unreadable"


@dataclass(frozen=True, slots=True)
class Finding:
    """One problem at one place. All text is raw: each reporter escapes it for its own format."""

    file: str
    position: Position | None
    code: str
    """The kind of problem, from a small fixed set, such as `FieldValueRequired`."""
    message: str
    severity: Severity = Severity.ERROR
    field: str = ""
    hint: str = ""
    detail: str = ""
    """Lines to show under the message, such as a diff."""
    source_line: str = ""
    witness: "Witness" = dataclass_field(default=(), hash=False)
    """Writes on one object that show the problem."""
    focus: Sequence[DataPath] = dataclass_field(default=(), hash=False)
    """Fields of that object to show, besides those that change or are refused."""
    path: DataPath = dataclass_field(default=(), compare=False)
    """The place in its document's data, by which a built object's finding is traced to a file."""
    was_warning: bool = False
    """It is an error only because the run is strict."""
    cause: "Cause | None" = None
    repeats: Sequence["Repeat"] = dataclass_field(default=(), hash=False)
    """The findings that are merged into this one."""
    same_as: "Repeat | None" = None
    """The finding of an earlier result that this one is merged into."""

    @classmethod
    def at(cls, source: Source, position: Position, code: str, message: str, **more: Any) -> Self:
        """Return a finding that quotes its line of the source."""
        line = source.line(position.line)
        return cls(source.name, position, code, message, source_line=line, **more)

    @property
    def place(self) -> str:
        return ":".join(map(str, (self.file, *(self.position or ()))))


class Repeat(NamedTuple):
    """A finding of the same cause, after the name of its result."""

    name: str
    finding: Finding


class Accepted(NamedTuple):
    finding: Finding
    reason: str


class Unchecked(NamedTuple):
    """Something that a result does not vouch for. The summary counts the results that share one."""

    what: str
    """A short phrase that follows "not checked:", such as "Helm templates"."""
    flag: str = ""
    """The option that would check it, if one would."""


class CheckResult(NamedTuple):
    """The outcome for one object, test case or CRD; or, with no name, for a whole file.

    Workers send back thousands, and a tuple pickles several times faster than a dataclass.
    """

    file: str
    name: str
    status: Status
    findings: Sequence[Finding] = ()
    skip_reason: str = ""
    stored: JsonObject | None = None
    checked_as: str = ""
    """`create` or `update`, for an object that was checked."""
    old_file: str = ""
    missing_crd: str = ""
    """The kind and group that nothing defines."""
    unknown_values: Sequence[str] = ()
    unchecked: tuple[Unchecked, ...] = ()
    accepted: Sequence[Accepted] = ()

    @property
    def is_remark(self) -> bool:
        """Whether this only holds warnings about a whole file, and so does not count as passed."""
        return self.status is Status.PASSED and not self.name

    def apart_from(self, gap: Unchecked) -> Self:
        """Return this result with a gap that leaves its status as it is."""
        return self if gap in self.unchecked else self._replace(unchecked=(*self.unchecked, gap))

    def short_of(self, gap: Unchecked) -> Self:
        """Return this result with a gap that is too wide for it to count as passed."""
        status = Status.PARTIAL if self.status is Status.PASSED else self.status
        return self.apart_from(gap)._replace(status=status)

    def excusing(
        self, is_excused: Callable[[Finding], bool], gap: Unchecked, **changes: Any
    ) -> Self:
        """Return this result with warnings for the errors that what `gap` leaves out may mend.

        `changes` are other fields of those findings.
        """
        if not any(map(is_excused, self.findings)):
            return self
        findings = [
            replace(each, severity=Severity.WARNING, **changes) if is_excused(each) else each
            for each in self.findings
        ]
        has_error = any(each.severity is Severity.ERROR for each in findings)
        status = self.status if has_error else Status.PARTIAL
        return self._replace(findings=findings, status=status).apart_from(gap)

    def ignoring(self, codes: Collection[str]) -> Self:
        """Return this result without the warnings that have these codes."""
        kept = [f for f in self.findings if f.severity is Severity.ERROR or f.code not in codes]
        return self._replace(findings=kept)

    def strictly(self) -> Self:
        """Return this result with its warnings as errors."""
        if not self.findings or self.status is Status.UNREADABLE:
            return self
        errors = [
            replace(each, severity=Severity.ERROR, was_warning=each.severity is Severity.WARNING)
            for each in self.findings
        ]
        return self._replace(status=Status.FAILED, findings=errors, skip_reason="", stored=None)

    @classmethod
    def judged(
        cls,
        file: str,
        name: str,
        findings: Sequence[Finding],
        stored: JsonObject | None = None,
        **more: Any,
    ) -> Self:
        """Return a result that is failed if any finding is an error. What fails is not stored."""
        if any(finding.severity is Severity.ERROR for finding in findings):
            return cls(file, name, Status.FAILED, findings, **more)
        return cls(file, name, Status.PASSED, findings, stored=stored, **more)

    @classmethod
    def unreadable(cls, error: InputError) -> Self:
        finding = Finding(error.file, error.position, "UnreadableInput", error.cause)
        return cls(error.file, "", Status.UNREADABLE, [finding])
