"""A large group that holds, soaks and halts, with the chart's pods and rights."""

import time

from tests.support.installed import Deployment, install, reconcile_pod, roster_of, webhook_pod
from tests.support.waiting import eventually

SOAK = 4
GROUP = {"gates": ["deployment"], "maxConcurrent": 1, "hold": True, "soak": f"{SOAK}s"}
FAILURE = {"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"}


def test_two_copies_of_reconcile_and_then_one_let_members_go_in_turn(control_plane, tmp_path):
    plane = control_plane
    first, second, third, *_ = (Deployment(plane, f"web-{n}").create() for n in range(21))
    install(plane, {"groups": {"fleet": GROUP}, "webhook": {"timeoutSeconds": 30, "workers": 1}})

    def busy():
        [rows] = roster_of(plane)["busy"].values()
        return {row[3]: row[4] for row in rows}

    with (
        reconcile_pod(plane, tmp_path / "a") as kept,
        webhook_pod(plane, tmp_path / "w") as webhook,
    ):
        with reconcile_pod(plane, tmp_path / "b") as stopped:
            eventually(lambda: roster_of(plane))
            assert all(each.upgrade().ok for each in (first, second, third))
            eventually(lambda: busy() == {first.name: "Unobserved"})
            finished_at = time.time()
            first.finish()
        eventually(lambda: not second.is_held())
        assert time.time() >= finished_at + SOAK

        second.finish(replicas=2, conditions=[FAILURE])
        eventually(lambda: busy() == {second.name: "Blocked"})
        halted_at = time.time()
        eventually(lambda: roster_of(plane)["at"] > halted_at)
        assert third.is_held()

        assert second.upgrade("1.0.0").ok
        assert not second.is_held()
        second.finish()
        eventually(lambda: not third.is_held())

    assert [each.logs(level="error") for each in (kept, stopped, webhook)] == [[], [], []]
