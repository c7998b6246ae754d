"""Which files are suites."""

import os
from collections.abc import Iterable
from pathlib import Path

from upgradegate._kube.files import SUITE_SUFFIXES, InputError, find_manifests, is_folder


def is_suite(path: Path) -> bool:
    """Return whether its path makes a file a suite. `tests/testdata` holds Go's fixtures."""
    folder = Path(os.path.normpath(path.absolute())).parent
    in_tests_folder = folder.parent.name == "tests" and folder.name != "testdata"
    return (in_tests_folder and path.suffix == ".yaml") or path.name.endswith(SUITE_SUFFIXES)


def find_suites(path: Path) -> list[Path]:
    """The suites under a folder. A file that is named is a suite, whatever it is called."""
    if not is_folder(path):
        return [path]
    # A folder among these could not be listed, and may hide suites.
    found = find_manifests([path])
    if suites := [each for each in found if is_suite(each) or is_folder(each)]:
        return suites
    raise InputError(str(path), "no suite is here: looked for tests/*/*.yaml and *.testsuite.yaml")


def batches(suites: Iterable[Path]) -> list[list[Path]]:
    """Group suites for the processes. Those of one folder under `tests` share CRD files."""
    grouped: dict[Path, list[Path]] = {}
    for path in suites:
        key = path if path.name.endswith(SUITE_SUFFIXES) else path.parent
        grouped.setdefault(key, []).append(path)
    return list(grouped.values())
