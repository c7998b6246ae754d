"""The status backfill, against the conflicts, expiries and outages of a real apiserver."""

import logging
import threading
from contextlib import contextmanager

import pytest
import urllib3
from prometheus_client import CollectorRegistry

from tests.gates.situations.model import condition, merged
from tests.support.gated import OUR_CRDS, installed, must, path_of, put, read_crd, write_status
from tests.support.in_cluster import Process
from tests.support.revisions import (
    ARCHIVED,
    LABELLED,
    conditions_of,
    migration,
    readoption,
    revision,
)
from tests.support.waiting import eventually
from upgradegate._commands.control_plane.ports import free_port
from upgradegate._kube.client.connection import connect
from upgradegate._kube.client.rest import ApiError
from upgradegate._server.reconcile.backfill import Backfill
from upgradegate._server.reconcile.work_queue import WorkQueue, back_off

KIND = "ClusterObjectSet"
CRD = read_crd(OUR_CRDS / "clusterobjectsets.olm.operatorframework.io.yaml")


@pytest.fixture
def plane(control_plane):
    with installed(control_plane, CRD):
        yield control_plane


@pytest.fixture
def client(control_plane):
    return connect(control_plane.kubeconfig)


def migrate(plane, owner):
    source = merged(migration(KIND, owner), LABELLED)
    put(plane, source)
    return source


def conditions(plane, source):
    return conditions_of(must(plane.request("GET", path_of(source))))


def is_marked(plane, source):
    return conditions(plane, source).get("Succeeded") == "True"


@contextmanager
def backfilling(client):
    """Yields a function that reads a counter."""
    registry, stop = CollectorRegistry(), threading.Event()
    backfill = Backfill(client, registry, stop)
    writer = threading.Thread(target=backfill.write)
    writer.start()
    threading.Thread(target=backfill.watch, args=["clusterobjectsets"], daemon=True).start()
    try:
        yield lambda name: registry.get_sample_value(f"upgradegate_reconcile_{name}_total")
    finally:
        stop.set()
        writer.join()


def race(client, method, interference):
    """Let another write come between each read and the write that follows it."""
    write = getattr(client, method)

    def delayed(*arguments):
        interference()
        return write(*arguments)

    setattr(client, method, delayed)


def conflict():
    raise ApiError("conflict", 409)


def test_a_writer_that_wins_every_race_is_no_error_and_loses_nothing(plane, client, caplog):
    source, reasons = migrate(plane, "demo"), []

    def report_progress():
        reasons.append(f"Step{len(reasons)}")
        progress = condition(f"Progressing=True/{reasons[-1]}")
        write_status(plane, {**source, "status": {"conditions": [progress]}})

    race(client, "replace", report_progress)
    race(client, "patch", report_progress)
    with backfilling(client) as count:
        eventually(lambda: count("writes"))
        assert (count("conflicts"), count("errors")) == (4, 0)
    stored = must(plane.request("GET", path_of(source)))["status"]["conditions"]
    assert {each["reason"] for each in stored} == {reasons[-1], "Succeeded"}
    assert not [record for record in caplog.records if record.levelno > logging.INFO]


def test_conflicts_past_the_last_attempt_are_requeued_without_back_off(plane, client, monkeypatch):
    source, refusals = migrate(plane, "demo"), iter(range(23))
    monkeypatch.setattr(WorkQueue, "failed", lambda *_: pytest.fail("backed off"))

    for method in ("replace", "patch"):
        race(client, method, lambda: next(refusals, None) is None or conflict())
    with backfilling(client) as count:
        eventually(lambda: is_marked(plane, source))
        assert (count("conflicts"), count("errors")) == (23, 0)


def test_a_second_revision_is_marked_only_if_it_takes_over_from_a_migrated_one(plane, client):
    ordinary, second = readoption(KIND, "an-ordinary"), readoption(KIND, "demo")
    migrate(plane, "demo")
    for source in (revision(KIND, "an-ordinary"), ordinary, second):
        put(plane, source)
    with backfilling(client):
        eventually(lambda: is_marked(plane, second))
    assert not is_marked(plane, ordinary)


def test_the_re_read_is_judged_afresh(plane, client):
    archived = migrate(plane, "archived")
    race(client, "replace", lambda: must(plane.request("PATCH", path_of(archived), ARCHIVED)))
    with backfilling(client) as count:
        eventually(lambda: count("conflicts"))
        later = migrate(plane, "later")
        eventually(lambda: is_marked(plane, later))
    assert conditions(plane, archived) == {}


def recreate(plane, source):
    must(plane.request("DELETE", path_of(source)))
    put(plane, revision(KIND, "demo"))


def reporting(text):
    def report(plane, source):
        write_status(plane, {**source, "status": {"conditions": [condition(text)]}})

    return report


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda *_: None, {"Succeeded": "True"}),
        (recreate, {}),
        (lambda plane, source: plane.request("PATCH", path_of(source), ARCHIVED), {}),
        (reporting("Progressing=True"), {"Progressing": "True", "Succeeded": "True"}),
        (reporting("Succeeded=False"), {"Succeeded": "False"}),
    ],
    ids=["nothing", "a namesake", "archived", "a first status", "a verdict"],
)
def test_the_last_attempt_respects_a_change_just_before_it(plane, client, change, expected):
    source, changes = migrate(plane, "demo"), []
    race(client, "replace", conflict)
    race(client, "patch", lambda: changes or changes.append(change(plane, source)))
    with backfilling(client) as count:
        eventually(lambda: changes and conditions(plane, source) == expected)
    assert (conditions(plane, source), count("errors")) == (expected, 0)


def test_other_errors_are_reported_and_retried(plane, client, caplog):
    source, refusals = migrate(plane, "demo"), iter(range(2))

    def fail():
        if next(refusals, None) is not None:
            raise ApiError("etcd is full", 500)

    race(client, "replace", fail)
    with backfilling(client) as count:
        eventually(lambda: is_marked(plane, source))
        assert (count("conflicts"), count("errors")) == (0, 2)
    assert [str(record.cause) for record in caplog.records] == ["etcd is full"] * 2


def test_lists_are_paged(plane, client):
    sources, get, lists = [migrate(plane, f"demo{n}") for n in range(45)], client.get, []
    client.get = lambda path, **options: lists.append(path) or get(path, **options)
    with backfilling(client) as count:
        eventually(lambda: count("writes") == len(sources))
    assert sum("continue=" in path for path in lists) >= 2
    assert all(is_marked(plane, source) for source in sources)


def test_an_expired_watch_is_followed_by_a_list(plane, client, caplog):
    caplog.set_level(logging.INFO)
    watch = client.watch
    client.watch = lambda path, _since, name: watch(path, "1", name)
    with backfilling(client) as count:
        eventually(
            lambda: any("410" in str(vars(record).get("cause")) for record in caplog.records)
        )
        source = migrate(plane, "demo")
        eventually(lambda: is_marked(plane, source))
        assert count("errors") == 0


def test_the_command_idles_then_starts_then_outlives_the_apiserver(control_plane, tmp_path):
    plane, address = control_plane, f"127.0.0.1:{free_port()}"
    arguments = ("reconcile", "--bind", address, "--kubeconfig", plane.kubeconfig)

    def get(route):
        return urllib3.request("GET", f"http://{address}{route}")

    with Process(tmp_path, *arguments) as reconcile:
        # Both kinds of revision, and both deployers.
        eventually(lambda: len(reconcile.logs(message="idle until the resource is served")) == 4)
        assert (get("/healthz").status, get("/other").status) == (200, 404)
        with installed(plane, CRD):
            first = migrate(plane, "first")
            eventually(lambda: is_marked(plane, first))
            assert reconcile.logs(level="error") == []

            plane.stop_apiserver()
            eventually(lambda: reconcile.logs(level="error"))
            assert get("/healthz").status == 200
            plane.start_apiserver()
            second = eventually(lambda: migrate(plane, "second"))
            eventually(lambda: b"upgradegate_reconcile_writes_total 2.0" in get("/metrics").data)
            assert is_marked(plane, second)


def test_the_delay_doubles_up_to_a_limit():
    assert [back_off(failures) for failures in (1, 2, 3, 10, 10**6)] == [0.5, 1, 2, 30, 30]


def test_an_event_does_not_cut_a_delay_short():
    queue = WorkQueue()
    queue.postpone("waiting", 3600)
    for key in ("waiting", "new", "new"):
        queue.add(key)
    assert [queue.take(0), queue.take(0)] == ["new", None]
