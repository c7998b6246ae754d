"""Leases that are busy or damaged. tests/gates/on_server/test_groups.py has real ones."""

import json
import time
from unittest.mock import Mock

import pytest

from upgradegate._gates.gate import LeaseSettings
from upgradegate._gates.lookup import LookupFailed
from upgradegate._gates.waiting.claims import Claim
from upgradegate._gates.waiting.wait import Member
from upgradegate._kube.client.rest import ApiError
from upgradegate._server.cluster.leases import LeaseClaims

MEMBER = Member("deployment", "Deployment", "shop", "web")
SOON = int(time.time()) + 3000
ENTRY = {"pool": "p", **MEMBER._asdict(), "replaces": "1", "expires": SOON, "shared": False}
BUSY = ApiError("too many requests", 429, retry_after=2)


def store_with(text):
    lease = {"metadata": {"annotations": {"upgradegate/claims": text}}}
    client = Mock(**{"find.return_value": lease})
    return LeaseClaims(client, LeaseSettings("default")), client, lease


def test_a_busy_api_is_asked_again_after_its_pause_while_there_is_time(monkeypatch):
    monkeypatch.setattr("upgradegate._server.cluster.retrying.time", clock := Mock())
    store, client, lease = store_with(json.dumps([ENTRY]))
    client.find.side_effect = [BUSY, lease, BUSY, lease, lease, BUSY]
    client.replace.side_effect = [BUSY, lease]

    assert store.read("p", 60) == [Claim(MEMBER, "1", SOON)]
    store.revise("p", lambda claims: [], 60)
    with pytest.raises(LookupFailed, match="too many requests"):
        store.read("p", 1.9)

    assert client.replace.call_count == 2
    assert [call.args for call in clock.sleep.call_args_list] == [(2,)] * 3


@pytest.mark.parametrize("key", [*ENTRY, "yieldsTo"])
@pytest.mark.parametrize("value", [[], {}, 1e18])
def test_a_damaged_claim_is_dropped_and_the_others_are_kept(key, value):
    store, _, lease = store_with(json.dumps([ENTRY | {key: value}, None, [], {}, ENTRY]))

    store.revise("p", lambda claims: claims, 60)

    assert json.loads(lease["metadata"]["annotations"]["upgradegate/claims"]) == [ENTRY]


@pytest.mark.parametrize("text", ["", "[", "null", "7", '{"a": 1}', '"text"'])
def test_a_damaged_annotation_is_mended(text):
    store, _, _ = store_with(text)
    claim = Claim(MEMBER, None, SOON, is_shared=True, is_repeat=True, yields_to="another")

    store.revise("p", lambda claims: [*claims, claim], 60)

    assert store.read("p", 60) == [claim]
