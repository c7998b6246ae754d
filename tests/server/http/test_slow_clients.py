import socket
import ssl
from contextlib import ExitStack, closing, suppress

import pytest

from tests.server.http.reviews import open_connection, review_on, review_on_new_connection
from tests.support.certificates import connect
from tests.support.webhook import Webhook
from upgradegate._gates.config.settings import ServerSettings
from upgradegate._server.http.server import MAX_CONNECTIONS

pytestmark = pytest.mark.slow

HEAD = b"POST /validate HTTP/1.1\r\nHost: a\r\nContent-Length: 100\r\n\r\n"
PROBE = b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n"
# Whether each kind of client shakes hands, and what it sends before it stalls.
STALLS = {
    "silent": (False, b""),
    "mid-handshake": (False, b"\x16\x03\x01"),
    "mid-headers": (True, HEAD[:20]),
    "mid-body": (True, HEAD + b"{"),
}
LINGERS = {
    "idle": (True, b""),
    "never-closing": (True, b"GET /healthz HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n"),
}


def stall(webhook, shakes_hands, sent):
    address = ("127.0.0.1", webhook.port)
    connection = connect(webhook) if shakes_hands else socket.create_connection(address, 30)
    connection.sendall(sent)
    return connection


@pytest.fixture(scope="module")
def patient_webhook(tmp_path_factory):
    """It outwaits every client's timeout, so only real concurrency can pass."""
    config = {"server": {"requestTimeoutSeconds": 300}}
    with Webhook(tmp_path_factory.mktemp("webhook"), config=config) as running:
        yield running


@pytest.mark.parametrize(
    ("kind", "count"),
    [
        *((kind, MAX_CONNECTIONS + 20) for kind in ("silent", "mid-handshake", "idle")),
        *((kind, 50) for kind in ("mid-headers", "mid-body", "never-closing")),
    ],
)
def test_stalled_clients_starve_nobody(patient_webhook, kind, count):
    with ExitStack() as clients:
        for _ in range(count):
            clients.enter_context(stall(patient_webhook, *(STALLS | LINGERS)[kind]))
        for _ in range(5):
            review_on_new_connection(patient_webhook)


def test_stalled_clients_are_dropped_and_idle_ones_are_not(tmp_path):
    with Webhook(tmp_path, config={"server": {"requestTimeoutSeconds": 2}}) as webhook:
        used, spare = open_connection(webhook), open_connection(webhook)
        review_on(used)
        for connection in [stall(webhook, *kind) for kind in STALLS.values()]:
            with connection, suppress(ssl.SSLError, ConnectionError):
                while connection.recv(4096):
                    pass
        # Both have now idled for longer than gunicorn's default of 2 s.
        for connection in (used, spare):
            with closing(connection):
                review_on(connection)
        assert len(webhook.logs("dropped a slow client")) == len(STALLS) - 1


def test_a_client_that_stalls_straight_after_a_request_is_dropped(tmp_path):
    config = {"server": {"requestTimeoutSeconds": 1}}
    with Webhook(tmp_path, config=config) as webhook, stall(webhook, True, PROBE) as connection:
        connection.sendall(HEAD[:20])
        with connection.makefile("rb") as replies:
            assert replies.readline().startswith(b"HTTP/1.1 200 ")
            with suppress(ssl.SSLError, ConnectionError):
                replies.read()
        assert webhook.logs("dropped a slow client")


def test_an_idle_connection_is_kept_for_the_setting_which_outlasts_the_apiservers(tmp_path):
    assert ServerSettings().idle_timeout_seconds > 90
    config = {"server": {"idleTimeoutSeconds": 1}}
    with Webhook(tmp_path, config=config) as webhook, connect(webhook) as idle:
        assert idle.recv(1) == b""
