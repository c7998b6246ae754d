import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.commands.test.samples import EXAMPLE_CRD
from upgradegate._commands.main import main


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, which holds the Backup CRD as crd.yaml."""
    shutil.copy(EXAMPLE_CRD, tmp_path / "crd.yaml")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def run(folder):
    """Run `upgradegate test`. A `suite` is saved as a.testsuite.yaml and named first."""

    def run(*arguments, suite=None):
        if suite is not None:
            Path("a.testsuite.yaml").write_bytes(suite.encode())
            arguments = ("a.testsuite.yaml", *arguments)
        return CliRunner().invoke(main, ["test", *map(str, arguments)], catch_exceptions=False)

    return run
