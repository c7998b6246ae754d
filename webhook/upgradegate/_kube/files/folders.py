"""The manifest files under some paths."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

SUITE_SUFFIXES = (".testsuite.yaml", ".testsuite.yml")
MANIFEST_SUFFIXES = (".yaml", ".yml", ".json")
PROJECT_FILE = ".upgradegate.yaml"


def is_folder(path: Path) -> bool:
    """Unlike `Path.is_dir`, this says no to a path that may not or cannot be examined."""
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
