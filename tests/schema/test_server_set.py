"""Writes whose answer depends on the server's own fields, or on its processor."""

import platform

import pytest

from tests.schema.tables.model import INTEGER, RELEASE, TEXT, Table
from tests.support.control_plane import collection_path
from upgradegate import Validator

HUGE = {key: INTEGER | {key: 2**63 - 1} for key in ("maximum", "minimum", "multipleOf")}
TABLE = Table("server-set-fields", HUGE | {"status": TEXT}, [], subresources={"status": {}})
TIME = "2020-01-01T00:00:00Z"
# A write, the metadata that it sends, and words of its refusal.
WRITES = [
    ("create", {"resourceVersion": "5"}, "should not be set"),
    ("create", {"resourceVersion": "0"}, ""),
    ("create", {"resourceVersion": "abc"}, ""),
    ("create", {"uid": "1", "deletionTimestamp": TIME}, ""),
    ("update", {}, ""),
    ("update", {"uid": ""}, ""),
    ("update", {"uid": "1"}, "UID in precondition: 1,"),
    ("update", {"resourceVersion": "1"}, "the object has been modified"),
    ("update", {"deletionTimestamp": TIME}, "field is immutable"),
    ("update", {"deletionGracePeriodSeconds": 0}, "field is immutable"),
    ("update_status", {"uid": "1"}, "UID in precondition: 1,"),
    ("update_status", {"deletionTimestamp": TIME}, ""),
]


def ours(write, metadata, old):
    method = getattr(Validator(TABLE.crd), write)
    if write == "create":
        return method(sent := TABLE.whole({"metadata": {"generateName": "a", **metadata}})), sent
    return method(sent := old | {"metadata": old["metadata"] | metadata}, old=old), sent


@pytest.mark.parametrize(("write", "metadata", "words"), WRITES)
def test_a_field_that_the_server_sets_is_judged(write, metadata, words):
    old = TABLE.whole({"metadata": {"name": "a", "uid": "2", "resourceVersion": "2"}})
    result, _ = ours(write, metadata, old)
    assert (bool(result), words in result.message) == (not words, True)


@pytest.mark.parametrize(
    ("keyword", "words"),
    [
        ("maximum", f"less than or equal to {-(2**63)}"),
        ("minimum", f"greater than or equal to {2**63 - 1}"),
        ("multipleOf", f"must be positive: {-(2**63)}"),
    ],
)
def test_what_a_server_on_either_processor_refuses_does_not_pass(keyword, words):
    assert Validator(TABLE.crd).create(TABLE.whole({keyword: 1})).message.endswith(words)


def test_the_server_says_the_same(control_plane):
    control_plane.install_crd(TABLE.crd)
    collection = collection_path(TABLE.crd)
    old = control_plane.request("POST", collection, TABLE.whole({})).body
    paths = {"update": "/a", "update_status": "/a/status", "create": ""}
    answers = []
    for write, metadata, _ in WRITES:
        result, sent = ours(write, metadata, old)
        method = "POST" if write == "create" else "PUT"
        answers.append((result, control_plane.request(method, collection + paths[write], sent)))
    for keyword in ("maximum", "multipleOf") if platform.machine() == "x86_64" else ("minimum",):
        sent = TABLE.whole({"metadata": {"name": "b"}, keyword: 1})
        reply = control_plane.request("POST", collection, sent)
        answers.append((Validator(TABLE.crd).create(sent), reply))
    for result, reply in answers:
        assert bool(result) == reply.ok, reply.message
        assert result.message == reply.message or control_plane.version != RELEASE
