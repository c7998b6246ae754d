"""`validate` and `test` where files, streams or the locale are not what they should be."""

import errno
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.commands.test.samples import EXAMPLE_CRD, backup, save, suite_of
from upgradegate._commands.main import main

COMMANDS = ("validate", "test")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Holds one thing that passes for each command."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(EXAMPLE_CRD, "crd.yaml")
    save("a.testsuite.yaml", suite_of({"initial": backup()}))
    save("good.yaml", backup(metadata={"name": "a"}, volume="日本"))


def summary_of(*arguments):
    result = CliRunner().invoke(main, [*arguments, "-o", "json"], catch_exceptions=False)
    results = json.loads(result.stdout)["results"]
    statuses = [each["status"] for each in results if each["file"] != "crd.yaml"]
    return result.exit_code, statuses.count("passed"), statuses.count("unreadable")


def shell(line, **environment):
    command = f"{shlex.quote(sys.executable)} -m upgradegate {line}"
    return subprocess.run(command, shell=True, capture_output=True, env=os.environ | environment)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_folder_that_cannot_be_listed_does_not_pass(command, monkeypatch):
    # Faked, because permissions do not hold root back.
    def scandir(path, list_folder=os.scandir):
        if Path(path).name == "locked":
            raise PermissionError(errno.EACCES, "Permission denied", path)
        return list_folder(path)

    Path("locked").mkdir()
    monkeypatch.setattr(os, "scandir", scandir)
    assert summary_of(command, ".") == (2, 1, 1)


@pytest.mark.parametrize("command", COMMANDS)
def test_links_that_loop_do_not_stop_the_other_files(command):
    Path("b.testsuite.yaml").symlink_to("b.testsuite.yaml")
    Path("here").symlink_to(".")
    assert summary_of(command, ".") == (2, 1, 1)


def test_a_name_that_cannot_be_examined_does_not_stop_the_other_files():
    assert summary_of("validate", "a" * 300, ".") == (2, 1, 1)


def test_a_narrow_locale_spells_out_a_finding_and_leaves_a_stored_object_alone():
    save("bad.yaml", backup(metadata={"name": "b"}, copies="日本"))
    report = shell("validate .", PYTHONIOENCODING="latin-1")
    assert (report.returncode, report.stderr) == (1, b"")
    assert rb"copies: \u65e5\u672c" in report.stdout
    stored = shell("validate --print-stored .", PYTHONIOENCODING="latin-1")
    assert "volume: 日本\n" in stored.stdout.decode()


def test_closed_streams_are_no_crash():
    assert b"the input is empty" in shell("validate - <&-").stdout
    assert shell("test . 2>&-").stdout == b"1 passed, 0 failed\n"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("command", COMMANDS)
def test_a_full_disk_is_not_mistaken_for_a_finding(command):
    done = shell(f"{command} . >/dev/full", PYTHONUNBUFFERED="")
    assert done.returncode not in (0, 1)
    assert b"cannot write the report: No space left" in done.stderr
    assert b"Traceback" not in done.stderr
