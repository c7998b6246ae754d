"""kube-apiserver gives each answer in the tables that the quick tests hold the validator to.

The tables have one release's answers. A server of another is compared with the validator instead.
"""

from contextlib import contextmanager

import pytest

from tests.schema.tables import TABLES
from tests.schema.tables.model import RELEASE, refusal
from tests.support.control_plane import collection_path
from tests.support.other_releases import comparable, parses_otherwise


@pytest.fixture(scope="module")
def plane(control_plane):
    for table in TABLES:
        control_plane.install_crd(table.crd)
    return control_plane


@contextmanager
def stored(plane, table, old):
    """Store an object unchecked, and give its resourceVersion."""
    collection = collection_path(table.crd, "unchecked")
    reply = plane.request("POST", collection, table.whole(old, "unchecked"))
    assert reply.ok, reply.message
    if "deletionTimestamp" in old.get("metadata", {}):
        reply = plane.request("DELETE", f"{collection}/a")
    yield reply.body["metadata"]["resourceVersion"]
    plane.request("PATCH", f"{collection}/a", {"metadata": {"finalizers": None}})
    plane.request("DELETE", f"{collection}/a")


def send(plane, table, case):
    collection, sent = collection_path(table.crd), table.whole(case.sent)
    query = f"?dryRun=All&fieldValidation={case.field_validation.title()}"
    if case.old is None:
        return plane.request("POST", collection + query, sent)
    with stored(plane, table, case.old) as version:
        sent["metadata"] = sent["metadata"] | {"resourceVersion": version}
        subresource = "/status" if case.to_status else ""
        return plane.request("PUT", f"{collection}/a{subresource}{query}", sent)


def servers_answer(plane, table, case):
    reply = send(plane, table, case)
    if reply.ok:
        return case.acceptance(reply.body, reply.warnings)
    if reply.status != 422:
        return refusal([reply.message])
    causes = reply.body["details"]["causes"]
    return refusal({f"{cause['field']}: {cause['message']}" for cause in causes})


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table.name)
def test_the_server_gives_the_answers(plane, table):
    for case in table.cases:
        theirs = servers_answer(plane, table, case)
        if plane.version == RELEASE:
            assert theirs == case.expected_answer, case.name
        elif not parses_otherwise(plane, case.sent):
            ours = table.our_answer(case, plane.version)
            assert without_addresses(theirs) == without_addresses(ours), case.name


def without_addresses(answer):
    return refusal(map(comparable, answer["errors"])) if "errors" in answer else answer
