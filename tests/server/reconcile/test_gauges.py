"""The gauges that `reconcile` makes of a survey."""

import json
import time
from unittest.mock import Mock

import pytest

from tests.gates.judging import config_of
from tests.gates.situations.model import merged
from upgradegate._gates.lookup import LookupFailed
from upgradegate._gates.record import Record, annotation_for
from upgradegate._gates.target import stored_target
from upgradegate._kube.objects import timestamp
from upgradegate._server.admission.offline import ObjectsLookup
from upgradegate._server.reconcile.gauges import MOST_SERIES, RolloutGauges

GATE = """
apiVersion: upgradegate/v1
kind: Gate
name: widget
resources: [{group: example.com, version: v1, kind: Widget, plural: widgets}]
target: self.spec.version
states:
  - {state: Blocked, when: current == 'bad'}
  - {state: RollingOut, when: "!status.done", since: status.since}
hold: {set: {spec.wait: "true"}}
---
{apiVersion: upgradegate/v1, kind: Group, name: widgets, gates: [widget], hold: true, soak: 1h}
"""
AGE = "upgradegate_rollout_age_seconds"
HOLD_AGE = "upgradegate_hold_age_seconds"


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


def held(source, since):
    fields = {"reason": "", "gate": "widget", "since": since, "running": [], "installed": ""}
    hold = json.dumps(fields | {"fields": {}, "uid": "", "replaced": ""})
    return merged(source, {"metadata": {"annotations": {"upgradegate/hold": hold}}})


def test_a_hold_has_its_own_age_which_its_rollout_does_not_inherit(survey):
    waiting = survey(100, held(widget("a"), since=40))
    assert (waiting(HOLD_AGE, "object"), waiting(AGE, "object")) == ({"a": 60}, {})

    released = survey(200, widget("a"))
    assert (released(HOLD_AGE, "object"), released(AGE, "object")) == ({}, {"a": 0})


def test_a_failure_halts_its_group(survey):
    assert survey(0, widget("a"))("upgradegate_group_halted", "group") == {"widgets": 0}
    assert survey(0, widget("a", "bad"))("upgradegate_group_halted", "group") == {"widgets": 1}


def test_a_member_soaks_for_its_groups_time(survey, tmp_path):
    gate, done = config_of(tmp_path, GATE).gates[-1], widget("a", done=True)
    record = Record((stored_target(gate, done).digest,), since=timestamp(time.time()))
    annotations = {"upgradegate/rollout": annotation_for({"widget": record}, done)}
    soaking = merged(done, {"metadata": {"annotations": annotations}})

    found = survey(0, soaking, widget("b", done=True))
    assert found("upgradegate_group_soaking", "group") == {"widgets": 1}


def test_freezes_count_while_they_are_in_force(survey):
    def freeze(namespace, **spec):
        header = {"apiVersion": "policy.upgradegate/v1", "kind": "Freeze"}
        metadata = {"name": "a", "namespace": namespace}
        return {**header, "metadata": metadata, "spec": {"reason": "none", **spec}}

    minute = [{"from": "1970-01-01T00:01:00Z", "until": "1970-01-01T00:02:00Z"}]
    freezes = freeze("upgradegate", during=minute), freeze("shop"), freeze("b", during="invalid")

    assert survey(90, *freezes)("upgradegate_freezes", "scope") == {"cluster": 1, "namespace": 2}
    assert survey(150, *freezes)("upgradegate_freezes", "scope") == {"cluster": 0, "namespace": 2}
