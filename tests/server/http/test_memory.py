"""Large reviews wait their turn, and hold up no small one."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.server.http.reviews import DENIED, assert_denied
from tests.support.certificates import connect
from tests.support.revisions import revision
from tests.support.stub_api import StubApi, listing
from tests.support.waiting import eventually
from tests.support.webhook import Webhook
from upgradegate._server.admission.review import MAX_BODY_BYTES, MAX_VALUES, BadReview, count_values
from upgradegate._server.http.intake import MemoryBudget

pytestmark = pytest.mark.slow

LARGEST = DENIED.ljust(MAX_BODY_BYTES)


@pytest.mark.parametrize("item", [b"{}", b"[]", b"0", rb'"\\"', rb'",{[\","'])
def test_values_are_counted_exactly_at_the_limit(item):
    def array(values):
        return b"[%b]" % b",".join([item] * (values - 1))

    assert count_values(array(MAX_VALUES)) == MAX_VALUES
    with pytest.raises(BadReview, match="limit of 250,000"):
        count_values(array(MAX_VALUES + 1))


def test_too_many_values_get_413(webhook):
    reply = webhook.request("POST", "/validate", b"[%b{}]" % (b"{}," * 2_400_000))
    assert (reply.status, b"more JSON values than the limit" in reply.data) == (413, True)


def test_memory_is_reserved_only_while_it_is_free():
    budget, later = MemoryBudget(10), time.monotonic() + 60

    def reserve(size, deadline):
        with budget.reserve(size, deadline):
            return size

    with ThreadPoolExecutor() as pool:
        with budget.reserve(6, later):
            oversized = pool.submit(reserve, 99, later)
            eventually(lambda: budget.has_waiters)
            assert reserve(4, 0) == 4
            with pytest.raises(BadReview, match="timed out"):
                reserve(5, 0)
            assert not oversized.done()
        assert oversized.result() == 99
    assert reserve(10, 0) == 10


def test_more_large_reviews_than_fit_are_all_answered(webhook):
    with ThreadPoolExecutor(4) as pool:
        for response in pool.map(webhook.review, [LARGEST] * 4):
            assert_denied(response)


def test_stalled_large_bodies_starve_nobody(webhook):
    head = b"POST /validate HTTP/1.1\r\nHost: a\r\nContent-Length: %d\r\n\r\n{" % MAX_BODY_BYTES
    with ExitStack() as clients:
        for _ in range(40):
            clients.enter_context(connect(webhook)).sendall(head)
        assert_denied(webhook.review(DENIED))
        assert_denied(webhook.review(LARGEST))
        assert webhook.logs("dropped a slow client")


def test_a_lookup_ends_when_the_caller_stops_listening(tmp_path):
    review = json.loads(DENIED)
    review["request"] |= {
        "operation": "CREATE",
        "kind": {"group": "olm.operatorframework.io", "version": "v1", "kind": "ClusterObjectSet"},
        "object": revision("ClusterObjectSet", "demo", 2),
        "oldObject": None,
    }
    config = {"lookupTimeoutSeconds": 29}
    with (
        StubApi(tmp_path, lambda _: listing([], **{"continue": "on"})) as api,
        Webhook(tmp_path, config=config, kubeconfig=api.kubeconfig) as webhook,
    ):
        assert not webhook.review(review, "/validate?timeout=1s")["allowed"]
        assert webhook.logs("decision")[-1]["seconds"] < 29
