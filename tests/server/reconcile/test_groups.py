"""Groups that hold, soak, halt and keep an order, with the chart's pods and rights."""

import time

import pytest

from tests.support.gated import must
from tests.support.installed import Deployment, install, reconcile_pod, roster_of, webhook_pod
from tests.support.waiting import eventually

SOAK = 4
GROUPS = {
    "fleet": {"maxConcurrent": 1, "hold": True, "soak": f"{SOAK}s"},
    "db": {},
    "api": {"after": [{"group": "db"}], "perNamespace": True},
}
FAILURE = {"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"}


@pytest.fixture(scope="module")
def plane(control_plane, tmp_path_factory):
    groups = {
        name: {"gates": ["deployment"], "labels": {"group": name}, **keys}
        for name, keys in GROUPS.items()
    }
    install(control_plane, {"groups": groups, "webhook": {"timeoutSeconds": 30, "workers": 1}})
    with (
        reconcile_pod(control_plane, tmp_path_factory.mktemp("reconcile")) as reconcile,
        webhook_pod(control_plane, tmp_path_factory.mktemp("webhook")) as webhook,
    ):
        yield control_plane
    assert reconcile.logs(level="error") == webhook.logs(level="error") == []


def member(plane, group, number=0):
    return Deployment(plane, f"{group}-{number}").create({"metadata": {"labels": {"group": group}}})


def test_an_order_that_is_defeated_leaves_a_warning_and_an_event(plane):
    db, api = member(plane, "db"), member(plane, "api")
    assert api.upgrade().ok

    assert "the two now overlap" in db.upgrade().warnings[0]

    path = "/api/v1/namespaces/default/events?fieldSelector=reason=UpgradeOutOfOrder"
    [event] = eventually(lambda: must(plane.request("GET", path))["items"])
    assert event["involvedObject"]["name"] == db.name
    assert "group api comes after" in event["message"]


def test_two_copies_of_reconcile_and_then_one_let_a_large_group_go_in_turn(plane, tmp_path):
    first, second, third, *_ = (member(plane, "fleet", number) for number in range(21))
    eventually(lambda: (roster := roster_of(plane)) and roster["busy"])

    def busy():
        [rows] = roster_of(plane)["busy"].values()
        return {row[3]: row[4] for row in rows}

    # New objects soak too.
    eventually(lambda: not busy())
    with reconcile_pod(plane, tmp_path) as other:
        assert all(each.upgrade().ok for each in (first, second, third))
        eventually(lambda: busy() == {first.name: "Unobserved"})
        finished_at = time.time()
        first.finish()
    eventually(lambda: not second.is_held())
    assert time.time() >= finished_at + SOAK
    assert other.logs(level="error") == []

    second.finish(replicas=2, conditions=[FAILURE])
    eventually(lambda: busy() == {second.name: "Blocked"})
    halted_at = time.time()
    eventually(lambda: roster_of(plane)["at"]["deployment"] > halted_at)
    assert third.is_held()

    assert second.upgrade("1.0.0").ok
    assert not second.is_held()
    second.finish()
    eventually(lambda: not third.is_held())
