"""Patterns for files to leave out, which match as those of `.gitignore` do."""

import os
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple


class Glob(NamedTuple):
    pattern: str
    root: Path | None = None
    """Where it starts. On a command line, that is the working folder or any folder named there."""

    def matches(self, file: Path, given: Path) -> bool:
        """Whether it matches `file`, which was found under `given`, or a folder that holds it."""
        roots = [self.root] if self.root else [Path(), given]
        paths = [below for root in roots if (below := parts_below(root, file))]
        if not self.root and (not paths or self.pattern.startswith(("/", "../"))):
            paths += [file.parts[file.is_absolute() :], absolute(file).parts[1:]]
        steps = [step for step in self.pattern.split("/") if step not in ("", ".")]
        if "/" not in self.pattern.rstrip("/"):
            steps.insert(0, "**")
        return bool(self.pattern) and any(_starts_with(path, steps) for path in paths)


def absolute(path: Path) -> Path:
    """Without `..`, and with links left as they are."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def parts_below(root: Path, file: Path) -> tuple[str, ...]:
    """Empty unless the file is inside the folder."""
    above, parts = absolute(root).parts, absolute(file).parts
    return parts[len(above) :] if parts[: len(above)] == above else ()


def _starts_with(path: Sequence[str], steps: Sequence[str]) -> bool:
    reached = {0}
    for step in steps:
        if step == "**":
            reached = set(range(min(reached, default=len(path) + 1), len(path) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(path) and fnmatchcase(path[at], step)}
    return bool(reached)
