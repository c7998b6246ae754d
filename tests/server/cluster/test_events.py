"""The limits on Events. In the chart's tests, a real apiserver judges their content."""

from collections import Counter
from dataclasses import replace
from threading import Event

import pytest

from tests.support.waiting import eventually
from upgradegate._server.admission.review import Request
from upgradegate._server.admission.verdict import Outcome, Verdict
from upgradegate._server.cluster.events import EventRecorder

DENIED = Verdict("deployment", Outcome.DENIED, event_message="no")
OVERRIDDEN = Verdict("deployment", Outcome.OVERRIDDEN, event_message="yes")
WRITE = Request("1", "UPDATE", "apps", "v1", "Deployment", {}, {}, "web", "shop", user="editor")


class Api:
    """It can hang, and its clock stands still."""

    def __init__(self):
        self.now, self.events, self.answers = 1000.0, [], Event()
        self.answers.set()
        self.record = EventRecorder(self, lambda: self.now).record

    def create(self, _path, event):
        self.answers.wait()
        self.events.append(event)

    def flood(self, prefix):
        for number in range(150):
            self.record(replace(WRITE, name=f"{prefix}-{number}"), DENIED)

    def reasons(self):
        """Events are written in order, so an override marks the end."""
        self.record(replace(WRITE, name="last"), OVERRIDDEN)
        self.answers.set()
        eventually(
            lambda: self.events[-1]["involvedObject"]["name"] == "last" if self.events else 0
        )
        return Counter(event["reason"] for event in self.events[:-1])


@pytest.fixture
def api():
    return Api()


def test_only_real_denials_and_overrides_are_recorded(api):
    would_deny = {"would-deny": "no"}
    api.record(replace(WRITE, dry_run=True), DENIED)
    api.record(WRITE, replace(DENIED, event_message=None))
    api.record(WRITE, replace(DENIED, outcome=Outcome.WARNED))
    api.record(WRITE, replace(DENIED, outcome=Outcome.AUDITED, audit=would_deny))
    api.record(WRITE, replace(DENIED, outcome=Outcome.WARNED, audit=would_deny))

    assert api.reasons() == {"UpgradeWouldBeDenied": 1}


def test_a_repeat_is_recorded_once_a_minute(api):
    for _ in range(5):
        api.record(WRITE, DENIED)
        api.now += 20

    assert api.reasons() == {"UpgradeDenied": 2}


def test_a_flood_of_denials_is_limited_and_leaves_room_for_an_override(api, caplog):
    api.flood("first")
    eventually(lambda: len(api.events) == 100)
    api.now += 10
    api.flood("second")

    assert api.reasons() == {"UpgradeDenied": 110}
    assert caplog.messages == ["dropping Events"]


def test_an_api_that_hangs_holds_up_nobody_and_fills_no_memory(api):
    api.answers.clear()
    for prefix in "abc":
        api.flood(prefix)
        api.now += 1000

    assert api.reasons() == {"UpgradeDenied": 100}


def test_a_requests_text_is_bounded_and_printable(api):
    odd = replace(WRITE, user="\x1b" + "u" * 9000, name="n" * 9000, object={"metadata": 1})
    api.record(odd, replace(DENIED, message="m" * 9000))
    api.reasons()

    assert len(str(api.events[0])) < 5500
    assert api.events[0]["message"].isprintable()
