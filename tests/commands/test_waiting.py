"""The progress of `--wait`, and how long `doctor` is patient."""

import sys
from datetime import UTC, datetime, timedelta

import pytest

from upgradegate._commands.doctor.installation import is_starting
from upgradegate._commands.live.waiting import Waiter

NOW = datetime(2026, 3, 14, tzinfo=UTC)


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


@pytest.mark.parametrize(
    ("age", "ready", "reason", "expected"),
    [
        (60, 0, "ReplicaSetUpdated", True),
        (5, 1, "NewReplicaSetAvailable", True),
        (60, 1, "NewReplicaSetAvailable", False),
        (3600, 0, "MinimumReplicasUnavailable", False),
        (5, 0, "ProgressDeadlineExceeded", False),
    ],
)
def test_only_a_deployment_that_has_just_changed_is_starting(age, ready, reason, expected):
    condition = {"reason": reason, "lastUpdateTime": (NOW - timedelta(seconds=age)).isoformat()}
    deployment = {
        "metadata": {"creationTimestamp": "2026-01-01T00:00:00Z"},
        "spec": {"replicas": 2},
        "status": {"readyReplicas": ready, "conditions": [condition]},
    }
    assert is_starting(deployment, NOW) is expected
