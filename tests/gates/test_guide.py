"""The steps of docs/custom-gates.md, word for word."""

import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.gates.guide import blocks, write_files, write_stored
from upgradegate._commands.main import main

SESSIONS = [block.removeprefix("$ ").split("\n", 1) for block in blocks("console")]


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    write_files(tmp_path)
    monkeypatch.chdir(tmp_path)


def run(command):
    return CliRunner().invoke(main, shlex.split(command)[1:], catch_exceptions=False)


@pytest.mark.parametrize(("command", "output"), SESSIONS)
def test_a_command_prints_what_the_page_shows(command, output):
    assert run(command).output == output


def test_the_misspelt_field_gets_the_finding_on_the_page():
    gate = Path("gate.yaml")
    gate.write_text(gate.read_text().replace("status.?version\n", "status.verison\n"))

    assert blocks("text")[0] in run(SESSIONS[0][0]).output


def test_the_upgrade_gets_the_denial_on_the_page(tmp_path):
    stored = write_stored(tmp_path)
    Path("next.yaml").write_text(stored.read_text().replace("16.4", "17.0"))

    result = run(blocks("sh")[0])

    assert result.exit_code == 1
    assert " ".join(blocks("text")[1].split()) in result.output


def test_the_overlay_limits_replicas(tmp_path):
    stored = write_stored(tmp_path)
    Path("next.yaml").write_text(stored.read_text().replace('"16.4"', '"16.4", "replicas": 6'))

    result = run(blocks("sh")[0].replace("gate.yaml", "overlay.yaml"))

    assert result.exit_code == 1
    assert "spec.replicas in body should be less than or equal to 5" in result.output
