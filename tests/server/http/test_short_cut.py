"""Reviews bypass Flask and the logger. Nobody outside should be able to tell."""

import io
import json
import logging
import threading
from types import SimpleNamespace

import pytest
from werkzeug.test import Client

from tests.server.http.reviews import DENIED, assert_denied
from upgradegate._gates.config.loading import load_config
from upgradegate._server import logs as _logs
from upgradegate._server.admission.policy import Policy
from upgradegate._server.http.app import create_app
from upgradegate._server.http.metrics import Metrics


@pytest.fixture
def log(monkeypatch):
    monkeypatch.setattr(_logs._handler, "stream", io.StringIO())
    return _logs._handler.stream


def client_of(record=None):
    config = load_config(None)
    policy = Policy(config, None)
    metrics = Metrics(policy.rule_names, policy.group_names, None)
    return Client(create_app(policy, config.settings.server, metrics, threading.Event(), record))


def fail(*_):
    raise OSError("no space left")


@pytest.mark.parametrize("path", ["/validate", "/validate/without-permission", "/mutate"])
@pytest.mark.parametrize("body", [DENIED, b"nonsense"], ids=["review", "nonsense"])
def test_the_way_through_flask_gives_the_same_reply(log, path, body):
    client = client_of()
    short, long = (
        client.post(data=body, environ_overrides={"PATH_INFO": each}) for each in (path, f"/{path}")
    )
    assert short.status_code == (200 if body is DENIED else 400)
    assert (short.status, short.headers, short.data) == (long.status, long.headers, long.data)


@pytest.mark.parametrize(("method", "status"), [("OPTIONS", 200), ("PUT", 405), ("HEAD", 405)])
def test_another_method_is_told_which_are_allowed(method, status):
    reply = client_of().open("/validate", method=method, data=DENIED)
    assert (reply.status_code, set(reply.allow)) == (status, {"OPTIONS", "POST"})


def test_an_unforeseen_error_is_logged_and_gets_500(caplog):
    assert client_of(record=fail).post("/validate", data=DENIED).status_code == 500
    assert "Exception on /validate [POST]" in caplog.text
    assert "no space left" in caplog.text


def test_a_log_that_cannot_be_written_fails_no_review(monkeypatch):
    monkeypatch.setattr(_logs._handler, "stream", SimpleNamespace(write=fail))
    assert_denied(client_of().post("/validate", data=DENIED).json["response"])


def test_a_line_is_what_a_logger_would_write(log):
    fields, error = {"long": "x" * 5000, "odd": "a\u202e\n", "seconds": 0.5}, ValueError("why")
    _logs.write_line(logging.ERROR, "decision", fields, error)
    record = logging.root.makeRecord(
        "any", logging.ERROR, "", 0, "decision", (), (ValueError, error, None), extra=fields
    )
    direct, logged = map(json.loads, (log.getvalue(), _logs.JsonFormatter().format(record)))
    assert direct | {"time": ""} == logged | {"time": ""}
    assert (direct["level"], direct["exception"]) == ("error", "ValueError: why")
    assert len(direct["long"]) == 2001
