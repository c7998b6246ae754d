"""What can go wrong with an expression, in the server's words."""

from collections.abc import Iterable
from typing import NamedTuple

_SHOWN_ISSUES = 100


class Issue(NamedTuple):
    """One complaint about an expression. `offset` counts code points; -1 means nowhere."""

    offset: int
    message: str

    def render(self, source: str) -> str:
        if self.offset < 0:
            return f"ERROR: <input>:-1:0: {self.message}"
        start = source.rfind("\n", 0, self.offset) + 1
        number = source.count("\n", 0, start) + 1
        heading = f"ERROR: <input>:{number}:{self.offset - start + 1}: {self.message}"
        if not source:
            return heading
        line = source[start:].partition("\n")[0].replace("\t", " ")
        column = self.offset - start
        dots = "".join("." if char.isascii() else "\uff0e" for char in line[:column])
        caret = "^" if line[column : column + 1].isascii() else "\uff3e"
        return f"{heading}\n | {line}\n | {dots}{caret}"


class CompileError(Exception):
    """An expression that cannot be run. Its text points at each place, with a caret."""

    def __init__(self, source: str, issues: Iterable[Issue]) -> None:
        self.source = source
        self.issues = sorted(issues, key=lambda issue: issue.offset)
        super().__init__(source, self.issues)

    def __str__(self) -> str:
        lines = [issue.render(self.source) for issue in self.issues[:_SHOWN_ISSUES]]
        if len(self.issues) > _SHOWN_ISSUES:
            lines.append(f"{len(self.issues) - _SHOWN_ISSUES} more errors were truncated")
        return "\n".join(lines)


class EvaluationError(Exception):
    """An expression that has no value for the given data."""


class CostLimitError(EvaluationError):
    """An evaluation that ran over its budget. No operator absorbs this error."""

    def __init__(self) -> None:
        super().__init__("operation cancelled: actual cost limit exceeded")
