"""What the test call tells of objects' waits."""

import json

import pytest

from tests.gates.fleet import group_documents, named
from tests.gates.judging import config_of
from tests.gates.situations.model import merged
from tests.support.workloads import IDLE_DEPLOYMENT, ROLLING_DEPLOYMENT
from upgradegate._gates.lookup import Reader
from upgradegate._server.admission.offline import ObjectsLookup
from upgradegate._server.admission.probe_turns import read_turns, write_turns

FAILED = {"status": {"conditions": [{"type": "Progressing", "reason": "ProgressDeadlineExceeded"}]}}
OBJECTS = [
    named(merged(ROLLING_DEPLOYMENT, FAILED), "db", namespace="data", labels={"tier": "database"}),
    *(named(IDLE_DEPLOYMENT, tier, uid=tier, labels={"tier": tier}) for tier in ("api", "none")),
]
GROUPS = {
    "database": {"gates": ["deployment"], "labels": {"tier": "database"}},
    "api": {"gates": ["deployment"], "labels": {"tier": "api"}, "after": [{"group": "database"}]},
}


@pytest.fixture
def ask(tmp_path):
    gates = config_of(tmp_path, group_documents(GROUPS)).gates

    def answer(question, length=1800):
        reader = Reader(ObjectsLookup(OBJECTS), 60)
        return write_turns(gates, question, "default", reader, None, length)

    return answer


def about(**uids):
    return json.dumps([["deployment", "Deployment", "default", *each] for each in uids.items()])


def test_only_one_who_has_read_an_object_is_told_of_it(ask):
    text = ask(about(api="api", none="guessed", absent=""))

    turn, *others = read_turns([text])
    assert (turn.answer, others) == ("Deny", [None, None])
    assert turn.halt.reason.endswith(
        "database, which is halted by the failure of another Deployment"
    )
    assert "data/" not in text


def test_an_answer_ends_where_the_next_turn_would_not_fit(ask):
    question = about(none="none", api="api")

    assert [each.answer for each in read_turns([ask(question)])] == ["Allow", "Deny"]
    assert [each.answer for each in read_turns([ask(question, length=100)])] == ["Allow"]


@pytest.mark.parametrize("question", ["{", "1", "{}", "[1]", "[[]]", '[["a"]]', "[" * 9999])
def test_a_malformed_question_gets_no_turn(ask, question):
    assert read_turns([ask(question)]) == []
