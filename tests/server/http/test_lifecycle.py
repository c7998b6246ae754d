"""New certificates, lost workers and shutdown, each while calls go on."""

import os
import signal
from contextlib import closing
from functools import partial

import pytest

from tests.server.http.reviews import (
    DENIED,
    assert_denied,
    open_connection,
    review_on,
    review_on_new_connection,
)
from tests.support.certificates import (
    DAY,
    connect,
    files_of,
    mount,
    new_authority,
    new_pair,
    served_certificate,
)
from tests.support.traffic import SteadyLoad
from tests.support.waiting import eventually
from tests.support.webhook import Webhook

pytestmark = pytest.mark.slow

AUTHORITY = new_authority()


@pytest.fixture
def webhook(tmp_path):
    mount(tmp_path / "certs", files_of(AUTHORITY, new_pair(AUTHORITY)))
    with Webhook(tmp_path, workers=2, config={"server": {"shutdownDelaySeconds": 3}}) as running:
        eventually(lambda: len(running.worker_ids()) == 2)
        yield running


def load_on(webhook):
    def review_on_kept_connection():
        assert_denied(webhook.review(DENIED))

    return SteadyLoad(review_on_kept_connection, partial(review_on_new_connection, webhook))


def replace_workers(webhook):
    killed = set(webhook.worker_ids())
    for worker in killed:
        os.kill(worker, signal.SIGKILL)
    eventually(lambda: len(set(webhook.worker_ids()) - killed) == len(killed))
    webhook.http.clear()


def test_a_swapped_secret_is_served_and_no_call_fails(webhook):
    with load_on(webhook) as load:
        for days in range(40, 45):
            pair = new_pair(AUTHORITY, lifetime=days * DAY)
            mount(webhook.cert_dir, files_of(AUTHORITY, pair))
            assert served_certificate(webhook) == pair.certificate
            load.wait_for_more(10)
    expiry = webhook.metric("upgradegate_certificate_expiry_timestamp_seconds")
    assert expiry == pair.expiry.timestamp()


def test_the_last_good_pair_stays_even_in_workers_that_never_saw_its_files(webhook):
    good = new_pair(AUTHORITY)
    mount(webhook.cert_dir, files_of(AUTHORITY, good))
    assert served_certificate(webhook) == good.certificate
    mount(webhook.cert_dir, files_of(AUTHORITY, new_pair(AUTHORITY)) | {"tls.key": good.key_pem()})
    assert {served_certificate(webhook) for _ in range(10)} == {good.certificate}
    replace_workers(webhook)
    assert served_certificate(webhook) == good.certificate
    assert "does not belong" in webhook.logs("keeping the last good certificate")[0]["cause"]


def test_killed_workers_are_replaced_and_their_counts_are_kept(webhook):
    for _ in range(2):
        replace_workers(webhook)
        for _ in range(15):
            review_on_new_connection(webhook)
    labels = {"hook": "validate", "rule": "clusterversion", "outcome": "denied"}
    assert webhook.metric("upgradegate_decisions_total", **labels) == 30
    assert webhook.metric("upgradegate_decision_seconds_count", hook="validate") == 30
    assert len(webhook.logs("decision")) == 30


def test_sigterm_goes_unready_first_and_serves_on(webhook):
    with closing(open_connection(webhook)) as kept:
        assert review_on(kept).headers["Connection"] == "keep-alive"
        with load_on(webhook) as load:
            load.wait_for_more()
            webhook.process.send_signal(signal.SIGTERM)
            eventually(lambda: webhook.request("GET", "/readyz").status == 503)
            load.wait_for_more(10)
        assert review_on(kept).headers["Connection"] == "close"
    assert webhook.process.wait(timeout=60) == 0


def test_a_request_in_flight_is_answered_after_the_listener_has_stopped(tmp_path):
    with Webhook(tmp_path) as webhook, connect(webhook) as idle, connect(webhook) as busy:
        busy.sendall(
            b"POST /validate HTTP/1.1\r\nHost: a\r\nContent-Length: %d\r\n\r\n" % len(DENIED)
        )
        webhook.process.send_signal(signal.SIGTERM)
        assert idle.recv(1) == b""
        busy.sendall(DENIED)
        assert busy.recv(100).startswith(b"HTTP/1.1 200 ")
        assert webhook.process.wait(timeout=60) == 0


def test_ctrl_c_does_not_wait_for_a_stalled_client(tmp_path):
    with Webhook(tmp_path) as webhook, connect(webhook) as stalled:
        stalled.sendall(b"POST /val")
        review_on_new_connection(webhook)
        webhook.process.send_signal(signal.SIGINT)
        assert webhook.process.wait(timeout=60) == 0
    assert {line["level"] for line in webhook.logs()} == {"info"}
