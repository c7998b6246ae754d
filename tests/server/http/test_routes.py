import json
import re
import ssl

import pytest

from tests.server.http.reviews import DENIED, UID, assert_denied, open_connection, review_on
from tests.support.certificates import connect
from upgradegate._server.admission.review import MAX_BODY_BYTES


def changed(**fields):
    review = json.loads(DENIED)
    review["request"] |= fields
    return review


def test_denies_the_example_with_no_cluster(webhook):
    reply = webhook.request("POST", "/validate?timeout=5s", DENIED)
    assert reply.headers["Content-Type"] == "application/json"
    assert_denied(reply.json()["response"])


def test_mutate_answers_too(webhook):
    response = webhook.review(DENIED, "/mutate")

    assert (response["uid"], response["allowed"], response["patchType"]) == (UID, True, "JSONPatch")


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "/healthz", 200),
        ("GET", "/readyz", 200),
        ("GET", "/metrics", 200),
        ("GET", "/validate", 405),
        ("POST", "/other", 404),
    ],
)
def test_routes(webhook, method, path, status):
    assert webhook.request(method, path).status == status


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "cannot be read as JSON"),
        (b"\xff\xfe{}", "cannot be read as JSON"),
        (b"[" * 100_000, "cannot be read as JSON"),
        (b"{}", "not an AdmissionReview"),
        (json.dumps(changed(uid=7)).encode(), "request.uid must be a string"),
    ],
    ids=["empty", "not UTF-8", "deep", "another kind", "wrong type"],
)
def test_a_bad_body_gets_400_with_the_cause(webhook, body, cause):
    reply = webhook.request("POST", "/validate", body)
    assert (reply.status, reply.headers["Content-Type"]) == (400, "text/plain; charset=utf-8")
    assert cause in reply.data.decode()


def test_a_broken_chunk_gets_400(webhook):
    with connect(webhook) as connection:
        connection.sendall(
            b"POST /validate HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n"
        )
        assert connection.recv(100).startswith(b"HTTP/1.1 400 ")


def test_a_chunked_body_is_read(webhook):
    reply = webhook.request("POST", "/validate", iter([DENIED[:99], DENIED[99:]]), chunked=True)
    assert_denied(reply.json()["response"])


def test_a_body_at_the_limit_is_read(webhook):
    assert_denied(webhook.review(DENIED.ljust(MAX_BODY_BYTES)))


def test_an_oversized_body_is_refused_before_it_is_sent(webhook):
    with connect(webhook) as connection:
        connection.sendall(b"POST /validate HTTP/1.1\r\nHost: a\r\nContent-Length: 9999999\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 413 ")


@pytest.mark.parametrize("chunked", [False, True])
def test_a_client_that_sends_all_of_an_oversized_body_reads_why(webhook, chunked):
    reply = webhook.request("POST", "/validate", b" " * 2 * MAX_BODY_BYTES, chunked=chunked)
    assert (reply.status, reply.headers["Connection"]) == (413, "close")
    assert b"larger than the limit of 7 MiB" in reply.data


def test_a_connection_outlives_a_bad_review(webhook):
    connection = open_connection(webhook)
    connection.request("POST", "/validate", b"nonsense")
    connection.getresponse().read()
    assert review_on(connection).headers["Connection"] == "keep-alive"
    connection.close()


@pytest.mark.parametrize("at_once", [False, True], ids=["back to back", "in one write"])
def test_requests_that_do_not_wait_for_replies_are_each_answered(webhook, at_once):
    requests = [
        b"POST /other HTTP/1.1\r\nHost: a\r\nContent-Length: 6\r\n\r\nunread",
        b"POST /validate HTTP/1.1\r\nHost: a\r\nContent-Length: 4\r\n\r\nread",
        b"HEAD /healthz HTTP/1.1\r\nHost: a\r\n\r\n",
        b"GET /validate HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n",
    ]
    with connect(webhook) as connection, connection.makefile("rb") as replies:
        for part in [b"".join(requests)] if at_once else requests:
            connection.sendall(part)
        assert re.findall(rb"HTTP/1.1 (\d+)", replies.read()) == [b"404", b"400", b"200", b"405"]


def test_strict_x509_checks_accept_the_local_certificate(webhook):
    context = ssl.create_default_context(cafile=webhook.ca_file)
    context.verify_flags |= ssl.VERIFY_X509_STRICT
    with connect(webhook, context) as connection:
        assert ("IP Address", "127.0.0.1") in connection.getpeercert()["subjectAltName"]


def test_a_decision_is_one_log_line_with_no_object_body(webhook):
    user = 'eve"\n{"forged": true}'
    review = changed(uid="logged", userInfo={"username": user})
    review["request"]["object"]["spec"]["upstream"] = "a-private-value"
    response = webhook.review(review)
    [line] = [line for line in webhook.logs() if line.get("uid") == "logged"]
    assert line.items() >= {"rule": "clusterversion", "outcome": "denied", "user": user}.items()
    assert (line["kind"], line["object"]) == ("ClusterVersion", "version")
    assert line["reason"] == response["status"]["message"]
    assert "a-private-value" not in webhook.log_file.read_text()


def test_a_huge_field_is_shortened_in_the_log(webhook):
    webhook.review(changed(name="n" * 1_000_000))
    assert len(json.dumps(webhook.logs("decision")[-1])) < 5000


def test_no_request_adds_a_metric_label(webhook):
    def series_after(word):
        webhook.review(changed(name=word, kind={"group": word, "version": word, "kind": word}))
        webhook.request("POST", "/validate", word)
        webhook.request("POST", f"/{word}", word)
        lines = webhook.request("GET", "/metrics").data.splitlines()
        return {line.rpartition(b" ")[0] for line in lines}

    assert series_after("first") == series_after("second")


def test_counters_exist_before_their_first_event(webhook):
    lines = webhook.request("GET", "/metrics").data.decode().splitlines()
    for rule in ("none", "migration", "clusterversion", "clusterversion-mode"):
        series = f'upgradegate_decisions_total{{hook="validate",outcome="error",rule="{rule}"}}'
        assert f"{series} 0.0" in lines
    assert 'upgradegate_bad_requests_total{code="403"} 0.0' in lines


def test_control_characters_reach_neither_a_denial_nor_the_log(webhook):
    text = "a\x1b[2J\x00\x7f\x9b\u202e\u2028\U000e0001b"
    review = changed(name=text)
    review["request"]["object"]["spec"]["desiredUpdate"]["mode"] = text
    message = webhook.review(review)["status"]["message"]
    assert r'"a\x1b[2J\x00\x7f\x9b\u202e\u2028\U000e0001b" is invalid' in message
    assert message.isprintable()
    assert webhook.log_file.read_text().replace("\n", "").isprintable()
    line = webhook.logs("decision")[-1]
    assert (line["object"], line["reason"]) == (text, message)
