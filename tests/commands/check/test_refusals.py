"""Which refusals `check` lays at a gate's door, and which it waits for."""

import pytest

from upgradegate._commands.check.results import read_refusal
from upgradegate._kube.client.rest import ApiError


@pytest.mark.parametrize(
    ("webhook", "status", "expected"),
    [
        ("gate-deployment.validate.upgradegate", 403, ("denied", True)),
        ("open.by-namespace.gate-deployment.validate.upgradegate", 403, ("denied", True)),
        ("needs-permission.gate-deployment.validate.upgradegate", 403, ("refused", False)),
        ("gate-deployment.validate.upgradegate", 500, ("refused", False)),
        ("overlay-gate-keeper.validate.upgradegate", 403, ("refused", False)),
        ("gate-deployment.example.com", 403, ("refused", False)),
    ],
)
def test_a_denial_is_known_by_its_webhook_entry(webhook, status, expected):
    error = ApiError(f'admission webhook "{webhook}" denied the request: no', status)
    refusal = read_refusal(error)
    assert (refusal.result, refusal.may_clear) == expected
