"""The webhook's throughput, the latency that it adds to a write, and its memory."""

import itertools
import json
import re
import selectors
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from tests.bench.rows import Row
from tests.gates.situations import olm, openshift
from tests.server.http.reviews import DENIED, assert_denied
from tests.support.certificates import connect
from tests.support.control_plane import ControlPlane
from tests.support.gated import must, our_crd, patch, put, try_patch
from tests.support.revisions import extension
from tests.support.webhook import Webhook, register, unregister

CONNECTIONS = 8
ROUNDS = 9
BASELINES = {"stock": "on gunicorn's stock threaded worker", "ours": "on our worker"}
# As the apiserver sends it: with no spaces.
BODY = json.dumps(json.loads(DENIED), separators=(",", ":")).encode()
REQUEST = (
    b"POST /validate HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    b"Content-Length: %d\r\n\r\n%s" % (len(BODY), BODY)
)


def measure():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from _beside_an_empty_app(folder)
        with Webhook(folder / "alone", workers=2) as webhook:
            yield _memory_after_load(webhook, "no cluster")
        with (
            ControlPlane() as plane,
            Webhook(folder / "connected", workers=2, kubeconfig=plane.kubeconfig) as webhook,
        ):
            yield from _through_the_apiserver(plane, webhook)
            _cause_lookups(plane, webhook)
            yield _memory_after_load(webhook, "with a cluster")


def _beside_an_empty_app(folder):
    with ExitStack() as running:
        webhook = running.enter_context(Webhook(folder / "webhook"))
        assert_denied(webhook.review(BODY))
        servers = [webhook]
        for name in BASELINES:
            empty = Webhook(folder / name, cert_dir=webhook.cert_dir)
            arguments = (str(empty.port), empty.cert_dir, name)
            empty.command = [sys.executable, "-m", "tests.bench.empty_app", *arguments]
            servers.append(running.enter_context(empty))
        rounds = [[_load(server, 2000) for server in servers] for _ in range(ROUNDS)]
    (rate, tail), *baselines = (
        [statistics.median(result[figure] for result in side) for figure in range(2)]
        for side in zip(*rounds, strict=True)
    )
    for worker, (its_rate, its_tail) in zip(BASELINES.values(), baselines, strict=True):
        work = f"Denying {len(BODY) // 1000} KB, beside an empty Flask app {worker}"
        yield Row(f"{work}: throughput", "requests/s", rate, its_rate, "at least 0.75")
        yield Row(f"{work}: p99", "ms", tail, its_tail, "at most 1.5")


def _load(server, count):
    """Requests a second, and p99 in ms. Raw sockets keep the client's own cost small."""
    latencies, sent_at = [], {}
    with ExitStack() as stack:
        selector = stack.enter_context(selectors.DefaultSelector())
        idle = [stack.enter_context(connect(server)) for _ in range(CONNECTIONS)]
        for connection in idle:
            # One call first, or the session ticket would look like a reply to the selector.
            connection.sendall(REQUEST)
            while not _read_reply(connection):
                pass
            selector.register(connection, selectors.EVENT_READ)
        started = time.perf_counter()
        while len(latencies) < count:
            for connection in idle:
                sent_at[connection] = time.perf_counter()
                connection.sendall(REQUEST)
            idle = [key.fileobj for key, _ in selector.select() if _read_reply(key.fileobj)]
            latencies += [time.perf_counter() - sent_at[connection] for connection in idle]
        return len(latencies) / (time.perf_counter() - started), _milliseconds(latencies, 99)


def _read_reply(connection):
    """Read what has come, and say whether it ends a reply: the head may come alone."""
    data = connection.recv(65536)
    assert data.startswith((b"HTTP/1.1 200 ", b"{")), data
    return data.rstrip().endswith(b"}")


def _through_the_apiserver(plane, webhook):
    settled = openshift.cluster_version(None, openshift.INSTALLED)
    plane.install_crd(our_crd("clusterversions"))
    put(plane, settled)

    def upgrades(count):
        for _ in range(count):
            started = time.perf_counter()
            must(patch(plane, settled, openshift.update_to("4.20.1")))
            yield time.perf_counter() - started
            must(patch(plane, settled, {"spec": {"desiredUpdate": None}}))

    gated, plain = [], []
    for _ in range(5):
        plain += itertools.islice(upgrades(210), 10, None)
        register(plane, webhook)
        gated += itertools.islice(upgrades(210), 10, None)
        calls = webhook.metric("upgradegate_decisions_total")
        must(patch(plane, settled, {"spec": {"channel": f"stable-{calls:.0f}"}}))
        assert webhook.metric("upgradegate_decisions_total") == calls > 0
        unregister(plane)
    for percentile in (50, 99):
        with_it, without = (_milliseconds(side, percentile) for side in (gated, plain))
        work = f"An admitted upgrade through kube-apiserver, beside no webhook: p{percentile}"
        yield Row(work, "ms", with_it, without, f"reported: {with_it - without:+.1f} ms")


def _cause_lookups(plane, webhook):
    for plural in ("clusterextensions", "clusterobjectsets"):
        plane.install_crd(our_crd(plural))
    owner = extension("demo")
    put(plane, owner)
    register(plane, webhook)
    for _ in range(200):
        must(try_patch(plane, owner, olm.pin("2.1.0")))


def _memory_after_load(webhook, circumstance):
    for _ in range(5):
        _load(webhook, 2000)
    processes = [webhook.process.pid, *webhook.worker_ids()]
    summaries = [Path(f"/proc/{process}/smaps_rollup").read_text() for process in processes]
    kibibytes = sum(int(re.search(r"^Pss: +(\d+)", text, re.MULTILINE)[1]) for text in summaries)
    work = f"`serve` with two workers after load, {circumstance} (PSS)"
    return Row(work, "MiB", kibibytes / 1024, target="at most 128")


def _milliseconds(seconds, percentile):
    return 1000 * statistics.quantiles(seconds, n=100)[percentile - 1]
