"""The gauges that `reconcile` makes of a survey."""

from unittest.mock import Mock

import pytest

from tests.gates.judging import config_of
from upgradegate._gates.lookup import LookupFailed
from upgradegate._server.admission.offline import ObjectsLookup
from upgradegate._server.reconcile.gauges import MOST_SERIES, RolloutGauges

GATE = """
apiVersion: upgradegate/v1
kind: Gate
name: widget
resources: [{group: example.com, version: v1, kind: Widget, plural: widgets}]
target: self.spec.version
states: [{state: RollingOut, when: "!status.done", since: status.since}]
"""
AGE = "upgradegate_rollout_age_seconds"


def widget(name, version="1", since="", done=False):
    header = {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": name}}
    return {**header, "spec": {"version": version}, "status": {"done": done, "since": since}}


@pytest.fixture
def survey(tmp_path):
    """Surveys the objects, or meets the error, at a time. Gives a metric's values by one label."""
    lookup, clock = Mock(), Mock()
    gauges = RolloutGauges(config_of(tmp_path, GATE).gates[-1:], lookup, clock)

    def run(now, *objects, error=None):
        clock.return_value, lookup.find.side_effect = now, error or ObjectsLookup(objects).find
        gauges.refresh()
        samples = {family.name: family.samples for family in gauges.collect()}
        return lambda name, label: {each.labels[label]: each.value for each in samples[name]}

    return run


def test_an_age_counts_from_the_earliest_sign_of_this_target(survey):
    first = survey(100, widget("a", since="1970-01-01T00:01:00Z"), widget("b"), widget("c"))
    assert first(AGE, "object") == {"a": 40, "b": 0, "c": 0}

    later = survey(200, widget("a", since="1970-01-01T00:03:00Z"), widget("b"), widget("c", "2"))
    assert later(AGE, "object") == {"a": 140, "b": 100, "c": 0}

    assert survey(300, widget("a", done=True))(AGE, "object") == {}


def test_only_the_oldest_have_a_series_and_all_are_counted(survey):
    survey(0, widget("zz-oldest"))

    found = survey(9, *(widget(f"w{n}") for n in range(MOST_SERIES + 20)), widget("zz-oldest"))

    assert len(found(AGE, "object")) == MOST_SERIES
    assert found(AGE, "object")["zz-oldest"] == 9
    assert found("upgradegate_rollouts", "state")["RollingOut"] == MOST_SERIES + 21


@pytest.mark.parametrize("error", [LookupFailed("the API is down"), RecursionError()])
def test_a_failed_survey_keeps_the_last_and_says_so(survey, error):
    survey(0, widget("a"))

    failed = survey(60, error=error)

    assert failed(AGE, "object") == {"a": 60}
    assert failed("upgradegate_survey_success", "gate") == {"widget": 0}
    assert survey(120)("upgradegate_survey_success", "gate") == {"widget": 1}
