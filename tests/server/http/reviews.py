"""The example review, which is denied with no cluster, and ways to send it."""

import json
from contextlib import closing
from http.client import HTTPConnection

from tests.support.certificates import connect
from tests.support.paths import ROOT

DENIED = (ROOT / "examples" / "reviews" / "overlapping-upgrade.json").read_bytes()
UID = json.loads(DENIED)["request"]["uid"]


def assert_denied(response):
    assert (response["uid"], response["allowed"], response["status"]["code"]) == (UID, False, 403)


def open_connection(webhook, context=None):
    """One connection, which is never silently opened again."""
    connection = HTTPConnection("127.0.0.1")
    connection.sock, connection.auto_open = connect(webhook, context), False
    return connection


def review_on(connection):
    connection.request("POST", "/validate", DENIED)
    reply = connection.getresponse()
    assert_denied(json.load(reply)["response"])
    return reply


def review_on_new_connection(webhook):
    with closing(open_connection(webhook)) as connection:
        review_on(connection)
