"""Recordings of the real controllers, replayed through the webhook's rules."""

import json
import re
import time
from dataclasses import replace
from datetime import datetime
from functools import partial

import pytest

from tests.gates.judging import default_config
from tests.gates.situations.model import merged
from tests.support.paths import CORPUS
from upgradegate._server.admission.offline import ObjectsLookup, write_request
from upgradegate._server.admission.policy import Policy

# In these no mutating hook ran, so their revisions lack the label that the gates go by.
STORIES = sorted(
    path.parent.name
    for path in CORPUS.glob("traces/*/steps.jsonl")
    if not path.parent.name.startswith("v17-off-")
)
WRITTEN_BY_PEOPLE = ("ClusterExtension", "ClusterVersion")


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def identity(source):
    return source["kind"], source["metadata"]["name"]


def clusters(events):
    """What the cluster holds before the first event, and after each one."""
    held = {}
    yield held
    for event in events:
        held = {**held, identity(event["object"]): event["object"]}
        if event["type"] == "DELETED":
            del held[identity(event["object"])]
        yield held


def latest_time_in(held):
    """A recording has no clock, so the latest time that its objects tell stands for one."""
    times = re.findall(r'(?:Time|Timestamp)": "([^"]+)"', json.dumps(list(held.values())))
    return datetime.fromisoformat(max(times)).timestamp()


def policy_in(held):
    return Policy(default_config(), ObjectsLookup(held.values()))


def verdict_on(new, held):
    verdict = policy_in(held).validate(write_request(new, held.get(identity(new))))
    assert not verdict.expression_errors
    assert verdict.audit.get("state") != "Unknown", verdict.message
    return verdict


@pytest.mark.parametrize("story", STORIES)
def test_each_labelled_write_gets_its_verdict(corpus, story, monkeypatch):
    history = list(clusters(read_lines(corpus / "traces" / story / "objects.jsonl")))

    for step in read_lines(corpus / "traces" / story / "steps.jsonl"):
        if step.get("right") in ("allow", "deny"):
            held = history[step["afterLine"]]
            [stored] = (each for each in held.values() if each["kind"] in WRITTEN_BY_PEOPLE)
            with monkeypatch.context() as patched:
                patched.setattr(time, "time", partial(latest_time_in, held))
                verdict = verdict_on(merged(stored, step["mergePatch"]), held)

            assert verdict.allowed == (step["right"] == "allow"), (step["note"], verdict.message)


@pytest.mark.parametrize("story", STORIES)
def test_no_write_of_a_controller_is_refused(corpus, story):
    events = read_lines(corpus / "traces" / story / "objects.jsonl")

    for event, held in zip(events, clusters(events), strict=False):
        new = event["object"]
        is_by_a_person = new["kind"] in WRITTEN_BY_PEOPLE and (
            new.get("spec") != held.get(identity(new), new).get("spec")
        )
        if event["type"] != "DELETED" and not is_by_a_person:
            verdict = verdict_on(new, held)

            assert verdict.allowed, verdict.message


@pytest.mark.parametrize(
    ("story", "is_cured"),
    [
        ("mig-unhealthy", True),
        ("v17-on-unhealthy", True),
        ("mig-plain", False),
        ("mig-failed", False),
        ("v17-on-failed", False),
        ("v17-on-pending", False),
        ("box-deadline", False),
    ],
)
def test_only_an_unready_migration_has_its_second_revision_marked(corpus, story, is_cured):
    events = read_lines(corpus / "traces" / story / "objects.jsonl")

    patches = [
        policy_in(held).mutate(replace(write_request(new, old), subresource="status")).patch
        for event, held in zip(events, clusters(events), strict=False)
        if (new := event["object"])["spec"].get("revision") == 2
        and (old := held.get(identity(new)))
    ]

    assert patches
    assert any(patches) is is_cured
