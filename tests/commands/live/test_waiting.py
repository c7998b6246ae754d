"""The progress of `--wait`."""

import sys

import pytest

from upgradegate._commands.live.waiting import Waiter


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)


def show(*rounds):
    with Waiter(600) as wait:
        assert all(wait.pause(reasons) for reasons in rounds)
        assert not wait.pause([])


def test_a_log_gets_each_reason_once(capsys):
    show(["a", "b\x1b"], ["a"], ["c"])
    assert [line.partition("] ")[2] for line in capsys.readouterr().err.splitlines()] == [
        "Waiting for a",
        "Waiting for b\\x1b",
        "Waiting for c",
    ]


def test_a_terminal_gets_one_line_that_fits_and_is_cleared(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "45")
    show(["a" * 99, "b"], ["b"])
    drawn = capsys.readouterr().err.split("\r\x1b[K")
    assert [line.partition("] ")[2] for line in drawn] == [
        "",
        "Waiting for (1 of 2) aaaaaaa",
        "Waiting for b",
        "",
    ]
