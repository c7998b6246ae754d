"""The suite in docs/suites.md and the workflow in examples/ci pass."""

import re
import shlex

import pytest
from click.testing import CliRunner

from tests.commands.test.samples import EXAMPLE, EXAMPLE_CRD
from tests.support.paths import ROOT
from upgradegate._commands.main import main
from upgradegate._kube.files.reading import read_file

MANUAL = (ROOT / "docs" / "suites.md").read_text()
STEPS = read_file(EXAMPLE / "github-actions.yaml")[0].data["jobs"]["suites"]["steps"]


def invoke(command):
    return CliRunner().invoke(main, shlex.split(command)[1:], catch_exceptions=False)


@pytest.mark.parametrize("suite", re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL), ids=len)
def test_the_manual_s_suites_pass(run, suite):
    assert run("--strict", "--crd", EXAMPLE_CRD, suite=suite).output == "2 passed, 0 failed\n"


def test_the_example_workflow_passes(monkeypatch):
    monkeypatch.chdir(EXAMPLE)
    commands = [step["run"] for step in STEPS if step.get("run", "").startswith("upgradegate ")]
    assert [invoke(command).exit_code for command in commands] == [0, 0]
