"""How lookups share reads, wait, stop and bound what they keep."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.gated import must
from tests.support.stub_api import Answer, StubApi, listing
from tests.support.waiting import eventually
from upgradegate._gates.lookup import LookupFailed, Query
from upgradegate._kube.client.connection import connect
from upgradegate._kube.client.list_stream import stream_items
from upgradegate._kube.memory import MIB
from upgradegate._server.cluster import lookup as lookups
from upgradegate._server.cluster.lookup import LiveLookup


def labelled(**labels):
    return Query("", "v1", "configmaps", "default", labels=labels)


def thing(name, size=0, **labels):
    return {"metadata": {"name": name, "labels": labels}, "data": {"a": "x" * size}}


def names(found):
    return [each["metadata"]["name"] for each in found]


@pytest.fixture
def behind_a_read(monkeypatch):
    """Make lookups while an earlier read hangs with its answer chosen, and give their results."""
    monkeypatch.setattr(lookups, "_GATHER_SECONDS", 60)

    def find(client, queries, meanwhile=lambda: None, **limits):
        lookup, joined = LiveLookup(client, **limits), []
        is_read, may_end = threading.Event(), threading.Event()
        stream, join = client.stream, lookup._join

        def hang(*arguments, **options):
            client.stream = stream
            objects = list(stream(*arguments, **options))
            is_read.set()
            may_end.wait(60)
            yield from objects

        def note_join(*arguments):
            joined.append(answer := join(*arguments))
            return answer

        client.stream, lookup._join = hang, note_join
        with ThreadPoolExecutor(len(queries) + 1) as pool:
            pool.submit(lookup.find, queries[0], 120)
            assert is_read.wait(60)
            meanwhile()
            answers = [pool.submit(lookup.find, query, 120) for query in queries]
            eventually(lambda: len(joined) > len(queries))
            may_end.set()
            return [answer.exception() or names(answer.result()) for answer in answers]

    return find


def test_a_shared_read_gives_each_its_own_and_hides_no_write(control_plane, behind_a_read):
    def create(name, **labels):
        path = "/api/v1/namespaces/default/configmaps"
        must(control_plane.request("POST", path, thing(name, **labels)))

    for name, app, tier in [("ax", "a", "x"), ("ay", "a", "y"), ("by", "b", "y"), ("none", "", "")]:
        create(name, app=app, tier=tier)
    wanted = [("a", "x"), ("a", "x"), ("b", "y"), ("c", "y"), ("", "")]
    found = behind_a_read(
        connect(control_plane.kubeconfig),
        [labelled(app=app, tier=tier) for app, tier in wanted],
        meanwhile=lambda: create("newer", app="a", tier="x"),
    )
    assert found == [["ax", "newer"], ["ax", "newer"], ["by"], [], ["none"]]


def test_only_what_is_asked_for_is_read(control_plane):
    source = thing("trimmed", 3, app="trimmed") | {"immutable": True}
    must(control_plane.request("POST", "/api/v1/namespaces/default/configmaps", source))
    client = connect(control_plane.kubeconfig)
    deadline = time.monotonic() + 60
    [sent] = client.stream("/api/v1/configmaps", "app=trimmed", deadline, metadata_only=True)
    assert "data" not in sent
    for fields, rest in [((), {}), (("data.a", "absent.b"), {"data": {"a": "xxx"}})]:
        query = Query("", "v1", "configmaps", None, None, {"app": "trimmed"}, fields, False)
        [found] = LiveLookup(client).find(query, 60)
        [manager] = found.pop("metadata")["managedFields"]
        assert manager["time"]
        assert manager["fieldsV1"] == {"f:data": {}, "f:immutable": {}, "f:metadata": {}}
        assert found == rest


def test_a_burst_costs_a_read_for_each_batch(tmp_path, behind_a_read):
    things = [thing(f"t{number}", app=f"a{number}") for number in range(65)]
    with StubApi(tmp_path, lambda _: listing(things)) as api:
        found = behind_a_read(api.client, [labelled(app=f"a{number}") for number in range(65)])
    assert found == [[f"t{number}"] for number in range(65)]
    assert len(api.calls) == 3


def test_only_a_lookup_that_is_too_large_alone_fails(tmp_path, behind_a_read):
    sizes = {"small": 0, "one": 2 * MIB, "two": 2 * MIB, "huge": 4 * MIB}
    things = [thing(app, size, app=app) for app, size in sizes.items()]
    with StubApi(tmp_path, lambda _: listing(things)) as api:
        queries = [labelled(app=app) for app in sizes]
        *found, failure = behind_a_read(api.client, queries, most_bytes=3 * MIB)
    assert found == [["small"], ["one"], ["two"]]
    assert str(failure) == "the matching configmaps take more memory than the limit of 3 MiB"


def test_a_read_that_hangs_holds_up_no_later_lookup(tmp_path, monkeypatch):
    monkeypatch.setattr(lookups, "_GATHER_SECONDS", 0.01)
    finished = threading.Event()

    def answer(query):
        if query["labelSelector"] == "app=hangs":
            finished.wait(120)
        return listing([thing("b", app="b")])

    with StubApi(tmp_path, answer) as api, ThreadPoolExecutor() as pool:
        lookup = LiveLookup(api.client)
        hanging = pool.submit(lookup.find, labelled(app="hangs"), 120)
        eventually(lambda: api.calls)
        assert names(lookup.find(labelled(app="b"), 60)) == ["b"]
        assert not hanging.done()
        finished.set()


@pytest.mark.parametrize("endless", ["pages", "page"])
def test_a_read_ends_with_its_lookup(tmp_path, endless):
    def one_page():
        yield b'{"items": ['
        while True:
            yield b" " * 1000

    def answer(_):
        return listing([], **{"continue": "on"}) if endless == "pages" else Answer(one_page())

    with StubApi(tmp_path, answer) as api:
        lookup = LiveLookup(api.client)
        with pytest.raises(LookupFailed, match="did not answer"):
            lookup.find(labelled(), 0.3)
        eventually(lambda: not lookup._latest)


def test_retry_after_is_honoured(tmp_path):
    times = []

    def answer(_):
        times.append(time.monotonic())
        return Answer(b"busy", 429, [("Retry-After", "1")]) if len(times) == 1 else listing([])

    with StubApi(tmp_path, answer) as api:
        assert LiveLookup(api.client).find(labelled(), 60) == []
    assert times[1] - times[0] >= 1


def test_a_wait_past_the_deadline_fails_at_once(tmp_path):
    with StubApi(tmp_path, lambda _: Answer(b"busy", 429, [("Retry-After", "600")])) as api:
        with pytest.raises(LookupFailed, match="429: busy"):
            LiveLookup(api.client).find(labelled(), 300)
        assert len(api.calls) == 1


PAGE = {"kind": "L", "items": [{"a": 'é"]}\\', "n": [1.5, 10]}, {}], "metadata": {"continue": "x"}}


@pytest.mark.parametrize("indent", [None, 1])
def test_a_page_reads_the_same_wherever_it_is_cut(indent):
    data = json.dumps(PAGE, ensure_ascii=False, indent=indent).encode()
    for size in range(1, len(data) + 1):
        page, chunks = {}, (data[start : start + size] for start in range(0, len(data), size))
        assert {"items": list(stream_items(chunks, page))} | page == PAGE


def test_a_page_that_is_cut_short_or_is_no_list_is_never_taken_for_one():
    data = json.dumps(PAGE).encode()
    others = [b"{}", b"[]", b"<html>", b'{"metadata": {}}', b'{"metadata": {}, "items": [1]}']
    for broken in [*(data[:end] for end in range(len(data))), data + b"x", *others]:
        with pytest.raises(ValueError, match=r"missing|cut short|is not"):
            list(stream_items([broken], {}))
