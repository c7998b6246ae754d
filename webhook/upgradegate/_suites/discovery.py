"""Which files are suites."""

import os
from collections.abc import Iterable
from pathlib import Path

from upgradegate._manifests import InputError, find_manifests

_SUFFIX = ".testsuite.yaml"


def is_suite(path: Path) -> bool:
    in_tests_folder = path.suffix == ".yaml" and ancestor(path, 2).name == "tests"
    return in_tests_folder or path.name.endswith(_SUFFIX)


def find_suites(path: Path) -> list[Path]:
    """The suites under a folder. A file that is named is a suite, whatever it is called."""
    if not path.is_dir():
        return [path]
    if suites := [file for file in find_manifests([path]) if is_suite(file)]:
        return suites
    raise InputError(str(path), f"no suite is here: looked for tests/*/*.yaml and *{_SUFFIX}")


def batches(suites: Iterable[Path]) -> list[list[Path]]:
    """The suites of one folder under `tests` share CRD files, so they go to one process."""
    grouped: dict[Path, list[Path]] = {}
    for path in suites:
        grouped.setdefault(path if path.name.endswith(_SUFFIX) else path.parent, []).append(path)
    return list(grouped.values())


def ancestor(path: Path, levels: int) -> Path:
    """The absolute path of a folder above `path`, which may itself start with `..`."""
    return Path(os.path.normpath(path.absolute().joinpath(*[".."] * levels)))
