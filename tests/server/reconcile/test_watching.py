"""What the list-and-watch loop does when a watch ends. test_backfill.py has a real apiserver."""

from unittest.mock import Mock

import pytest

from upgradegate._kube.client.rest import ApiError
from upgradegate._server.reconcile.watching import list_and_watch, watch_in_steps


def follow(*watches):
    """Each of `watches` is one watch's events, or its error. The loop stops after the last."""
    client, stop, calls = Mock(**{"watch.side_effect": watches}), Mock(), Mock()
    stop.is_set = lambda: stop.wait.call_count == len(watches)
    calls.relist.side_effect = map(str, range(len(watches)))
    handlers = {name: getattr(calls, name) for name in ("relist", "on_event", "on_failure")}
    list_and_watch(client, "/apis/apps/v1/deployments", stop, retry_seconds=3, **handlers)
    return client, calls, [call.args[0] for call in stop.wait.call_args_list]


def test_each_watch_starts_from_a_new_list():
    client, calls, _ = follow(["a", "b"], ApiError("too old", 410), ["c"])
    assert [call.args[1] for call in client.watch.call_args_list] == ["0", "1", "2"]
    assert [call.args[0] for call in calls.on_event.call_args_list] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("status", "failures"), [(404, 0), (410, 0), (429, 0), (403, 1), (None, 1)]
)
def test_an_unserved_resource_and_an_expired_or_throttled_watch_are_no_failures(status, failures):
    _, calls, _ = follow(ApiError("no", status))
    assert calls.on_failure.call_count == failures


def test_pauses_grow_to_a_limit_and_start_over_after_a_good_watch():
    down = ApiError("unreachable")
    *_, pauses = follow(down, down, down, down, [], down, ApiError("not served", 404))
    assert pauses == [0.5, 1, 2, 3, 1, 0.5, 3]


def test_short_watches_carry_on_and_only_one_that_ends_on_time_proves_anything(monkeypatch):
    clock, stop, client, current = Mock(), Mock(), Mock(), []
    # When each begins and ends: on time, cut short, far behind, and on time.
    clock.time.side_effect = [0, 1, 1, 2, 3, 30, 30, 35]
    monkeypatch.setattr("upgradegate._server.reconcile.watching.time", clock)
    event = {"object": {"metadata": {"resourceVersion": "8"}}}
    client.watch.side_effect = [[], [event], [], []]
    stop.is_set = lambda: client.watch.call_count == 4

    events = watch_in_steps(client, "/path", "7", stop, seconds=5, on_current=current.append)

    assert list(events) == [event]
    assert [call.args[1] for call in client.watch.call_args_list] == ["7", "7", "8", "8"]
    assert current == [1, 35]
