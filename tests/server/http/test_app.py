"""The Flask app and its log, with no server."""

import json
import logging
import threading
from types import SimpleNamespace

import pytest
from werkzeug.test import Client

from tests.server.http.reviews import DENIED, assert_denied
from upgradegate._gates.config.loading import load_config
from upgradegate._server.admission.policy import Policy
from upgradegate._server.http.app import create_app
from upgradegate._server.http.metrics import Metrics
from upgradegate._server.logs import JsonFormatter


def client_of(record=None):
    config = load_config(None)
    policy = Policy(config, None)
    metrics = Metrics(policy.rule_names, policy.group_names, None)
    return Client(create_app(policy, config.settings.server, metrics, threading.Event(), record))


def fail(*_):
    raise OSError("no space left")


@pytest.mark.parametrize(("method", "status"), [("OPTIONS", 200), ("PUT", 405), ("HEAD", 405)])
def test_another_method_is_told_which_are_allowed(method, status):
    reply = client_of().open("/validate", method=method, data=DENIED)
    assert (reply.status_code, set(reply.allow)) == (status, {"OPTIONS", "POST"})


def test_an_unforeseen_error_is_logged_and_gets_500(caplog):
    assert client_of(record=fail).post("/validate", data=DENIED).status_code == 500
    assert "Exception on /validate [POST]" in caplog.text
    assert "no space left" in caplog.text


def test_a_log_that_cannot_be_written_fails_no_review(monkeypatch, caplog, capsys):
    caplog.set_level(logging.INFO)
    broken = logging.StreamHandler(SimpleNamespace(write=fail))
    with monkeypatch.context() as patch:
        patch.setattr(logging.root, "handlers", [broken])
        assert_denied(client_of().post("/validate", data=DENIED).json["response"])
    assert "no space left" in capsys.readouterr().err


def test_a_log_line_is_shortened_and_escaped_and_has_the_exception(caplog):
    fields = {"long": "x" * 5000, "odd": "a\u202e\n"}
    logging.getLogger(__name__).error("decision", extra=fields, exc_info=ValueError("why"))
    text = JsonFormatter().format(caplog.records[0])
    line = json.loads(text)
    assert text.isprintable()
    assert (line["level"], line["exception"]) == ("error", "ValueError: why")
    assert (len(line["long"]), line["odd"]) == (2001, fields["odd"])
