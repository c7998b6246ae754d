"""How long `doctor` waits for pods."""

from datetime import UTC, datetime, timedelta

import pytest

from upgradegate._commands.doctor.installation import is_starting

NOW = datetime(2026, 3, 14, tzinfo=UTC)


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
