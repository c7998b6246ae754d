"""How a command ends when it cannot finish, and what else it prints outside a report."""

import pytest
from click.testing import CliRunner

from upgradegate._commands.main import main
from upgradegate._commands.validate.checker import Checker
from upgradegate._kube.files.reading import read_text
from upgradegate._kube.files.writing import dump_yaml

COMMANDS = "##[error]a ##vso[task.b] ##teamcity[c]"


@pytest.mark.parametrize(("error", "exit_code"), [(KeyboardInterrupt, 130), (MemoryError, 2)])
def test_a_run_that_is_cut_short_does_not_exit_as_for_a_finding(error, exit_code, monkeypatch):
    def fail(*_):
        raise error

    monkeypatch.setattr(Checker, "check_file", fail)
    assert CliRunner().invoke(main, ["validate", "-"], input="a: 1").exit_code == exit_code


@pytest.mark.parametrize("arguments", [["a.yaml"], ["--no-project", "--old", COMMANDS, "a.yaml"]])
def test_an_error_line_is_no_command_to_a_ci_runner(arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".upgradegate.yaml").write_text(f'"{COMMANDS}": 1')
    result = CliRunner().invoke(main, ["validate", *arguments])
    assert (result.exit_code, COMMANDS.replace("[", r"\x5b") in result.stderr) == (2, True)


def test_printed_yaml_is_no_command_to_a_ci_runner_and_reads_back():
    data = {f"a{COMMANDS}": f"b\n{COMMANDS}\n"}
    assert "[" not in dump_yaml(data)
    assert read_text(dump_yaml(data), "a.yaml")[0].data == data
