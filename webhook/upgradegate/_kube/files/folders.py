"""The manifest files under some paths, and the patterns that leave some out."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

SUITE_SUFFIXES = (".testsuite.yaml", ".testsuite.yml")
MANIFEST_SUFFIXES = (".yaml", ".yml", ".json")
PROJECT_FILE = ".upgradegate.yaml"


def is_folder(path: Path) -> bool:
    """Whether the path is a folder.

    Unlike `Path.is_dir`, this says no to a path that may not or cannot be examined.
    """
    return os.path.isdir(path)  # noqa: PTH112


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113


def find_project(folder: Path) -> Path | None:
    """The nearest project file, by a path from `folder`, so that messages read as the user's."""
    try:
        depth = len(folder.resolve().parents)
    except FileNotFoundError:
        return None
    candidates = (Path(folder, *[".."] * up, PROJECT_FILE) for up in range(depth + 1))
    return next(filter(is_file, candidates), None)


def find_manifests(paths: Iterable[Path]) -> Iterator[Path]:
    """Each named file, and the YAML and JSON files under each folder, hidden ones aside.

    What cannot be examined, such as a locked folder, is yielded too: reading it gives the cause.
    """
    for path in paths:
        yield from _under(path) if is_folder(path) else [path]


def _under(root: Path) -> Iterator[Path]:
    unlisted: list[OSError] = []
    for folder, subfolders, names in os.walk(root, onerror=unlisted.append):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        for name in sorted(names):
            if name.lower().endswith(MANIFEST_SUFFIXES) and not name.startswith("."):
                path = Path(folder, name)
                # Opening a named pipe would wait for ever.
                if is_file(path) or not os.path.exists(path):  # noqa: PTH110
                    yield path
    yield from (Path(error.filename) for error in unlisted)


class Glob(NamedTuple):
    """A pattern for files to leave out, as in `.gitignore`."""

    pattern: str
    root: Path | None = None
    """Where it starts. On a command line, that is the working folder or any folder named there."""

    def matches(self, file: Path, given: Path) -> bool:
        """Whether it matches `file`, which was found under `given`, or a folder that holds it."""
        roots = [self.root] if self.root else [Path(), given]
        paths = [below for root in roots if (below := parts_below(root, file))]
        if not self.root and (not paths or self.pattern.startswith(("/", "../"))):
            paths += [file.parts[file.is_absolute() :], absolute(file).parts[1:]]
        matches = _compiled(self.pattern)
        return any(
            matches("/".join(path[:depth]) + "/" * (depth < len(path)))
            for path in paths
            for depth in range(1, len(path) + 1)
        )


def absolute(path: Path) -> Path:
    """Return the absolute path, without `..` and with links left as they are."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def parts_below(root: Path, file: Path) -> tuple[str, ...]:
    """Return the parts of a file's path below a folder, or none if it is not inside."""
    above, parts = absolute(root).parts, absolute(file).parts
    return parts[len(above) :] if parts[: len(above)] == above else ()


@cache
def _compiled(pattern: str) -> Callable[[str], bool]:
    """Return a test of a path. `./a` is `/a`, and a leading `!` or `#` stands for itself."""
    from pathspec import GitIgnoreSpec

    line = re.sub(r"(^\.)?/(\.?/)*", "/", re.sub("^(?=[!#])", r"\\", pattern))
    # pathspec would take `a/**/` for `a` itself too.
    line = re.sub(r"(?<=.)/\*\*/$", "/*/", line)
    try:
        return GitIgnoreSpec.from_lines([line], backend="simple").match_file
    except ValueError:
        # As for git, a malformed pattern matches nothing.
        return lambda _: False
