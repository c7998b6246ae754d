"""The latency that the webhook adds to a write, and its memory."""

import itertools
import re
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.bench.rows import Row
from tests.gates.situations import olm, openshift
from tests.server.http.reviews import DENIED
from tests.support.control_plane import ControlPlane
from tests.support.gated import must, our_crd, patch, put, try_patch
from tests.support.revisions import extension
from tests.support.webhook import Webhook, register, unregister

CONNECTIONS = 8


def measure():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with Webhook(folder / "alone", workers=2) as webhook:
            yield _memory_after_load(webhook, "no cluster")
        with (
            ControlPlane() as plane,
            Webhook(folder / "connected", workers=2, kubeconfig=plane.kubeconfig) as webhook,
        ):
            yield from _through_the_apiserver(plane, webhook)
            _cause_lookups(plane, webhook)
            yield _memory_after_load(webhook, "with a cluster")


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
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        for response in pool.map(webhook.review, [DENIED] * 10_000):
            assert not response["allowed"]
    processes = [webhook.process.pid, *webhook.worker_ids()]
    summaries = [Path(f"/proc/{process}/smaps_rollup").read_text() for process in processes]
    kibibytes = sum(int(re.search(r"^Pss: +(\d+)", text, re.MULTILINE)[1]) for text in summaries)
    work = f"`serve` with two workers after load, {circumstance} (PSS)"
    return Row(work, "MiB", kibibytes / 1024, target="at most 128")


def _milliseconds(seconds, percentile):
    return 1000 * statistics.quantiles(seconds, n=100)[percentile - 1]
