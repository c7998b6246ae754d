import json

import pytest

from tests.gates.judging import create, update
from tests.gates.situations.model import merged
from tests.gates.situations.openshift import UPGRADED, cluster_version, update_to

STORED = cluster_version("4.20.1", UPGRADED)


def mode(value):
    return update_to("4.21.0", mode=value)


def applied(text):
    return {"metadata": {"annotations": {"kubectl.kubernetes.io/last-applied-configuration": text}}}


@pytest.mark.parametrize("value", ["", "InvalidMode", "preflight"])
def test_a_bad_mode_is_refused_in_the_servers_words(value):
    error = f'spec.desiredUpdate.mode: Unsupported value: "{value}": supported values: "Preflight"'

    for verdict in (update(STORED, mode(value)), create(merged(STORED, mode(value)))):
        assert not verdict.allowed
        assert verdict.message == f'ClusterVersion "version" is invalid: {error}'


@pytest.mark.parametrize("value", ["Preflight", None])
def test_a_good_mode_is_admitted(value):
    assert update(STORED, mode(value)).allowed


def test_an_unchanged_bad_mode_does_not_block_other_edits():
    stored = merged(STORED, update_to("4.20.1", mode="Bad"))

    assert update(stored, update_to("4.21.0")).allowed
    assert not update(stored, update_to("4.20.1", mode="Worse")).allowed


@pytest.mark.parametrize("value", ["Preflight", ""])
def test_an_applied_mode_that_was_pruned_is_refused(value):
    verdict = update(STORED, update_to("4.21.0"), applied(json.dumps(mode(value))))

    assert not verdict.allowed
    assert "sets spec.desiredUpdate.mode" in verdict.message


@pytest.mark.parametrize("text", [json.dumps(mode(None)), "{", "[]", '{"spec": 1}'])
def test_an_annotation_that_asks_for_no_mode_is_ignored(text):
    assert update(STORED, update_to("4.21.0"), applied(text)).allowed


def test_an_applied_mode_can_be_kept_and_later_patched_away():
    write = merged(mode("Preflight"), applied(json.dumps(mode("Preflight"))))

    assert update(STORED, write).allowed
    assert update(merged(STORED, write), mode(None)).allowed
