"""The pytest plugin that collects CRD and gate suites.

pytest loads this in every project where the package is installed, so it imports nothing more until
`upgradegate_suites` is set.
"""

from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("upgradegate_suites", "Suites to collect: files or folders", type="paths")
    parser.addini("upgradegate_crds", "CRDs for those suites, as with --crd", type="paths")
    parser.addini("upgradegate_kube_version", "The Kubernetes release to answer as, such as 1.33")


def pytest_configure(config: pytest.Config) -> None:
    # A misspelt name would otherwise leave a green run that tested no suite.
    for root in config.getini("upgradegate_suites"):
        from upgradegate._commands.test.discovery import find_suites
        from upgradegate._kube.files import InputError

        if not root.exists():
            raise pytest.UsageError(f"upgradegate_suites: {root} does not exist")
        try:
            find_suites(root)
        except InputError as error:
            raise pytest.UsageError(f"upgradegate_suites: {error}") from None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    roots = [root.resolve() for root in parent.config.getini("upgradegate_suites")]
    if not any(file_path.resolve().is_relative_to(root) for root in roots):
        return None
    from upgradegate._commands.test.discovery import is_suite

    if file_path.resolve() not in roots and not is_suite(file_path):
        return None
    from upgradegate._commands.test.pytest_items import SuiteFile

    return SuiteFile.from_parent(parent, path=file_path)
