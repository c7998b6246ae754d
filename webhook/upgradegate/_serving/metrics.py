"""Prometheus metrics, summed over all workers. Every label comes from a fixed set."""

import os
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest, values
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector

from upgradegate._admission.verdict import Verdict

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)


class Metrics:
    """Each process counts in files of its own in `scratch`, which outlive it."""

    def __init__(self, scratch: Path, certificate_expiry: Callable[[], datetime]) -> None:
        # The library has no argument for either, and chose its value class on import.
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(scratch)
        values.ValueClass = values.MultiProcessValue()  # type: ignore[no-untyped-call]
        self._certificate_expiry = certificate_expiry
        self._decisions = Counter(
            "upgradegate_decisions",
            "Reviews answered, by the rule that decided and its outcome.",
            ("hook", "rule", "outcome"),
            registry=None,
        )
        self._seconds = Histogram(
            "upgradegate_decision_seconds",
            "Time to read and decide a review, lookups included.",
            ("hook",),
            registry=None,
            buckets=_BUCKETS,
        )
        self._bad_requests = Counter(
            "upgradegate_bad_requests",
            "Requests refused with no verdict, by HTTP status.",
            ("code",),
            registry=None,
        )
        self._registry = CollectorRegistry()
        self._registry.register(self)
        MultiProcessCollector(self._registry)  # type: ignore[no-untyped-call]

    def count_decision(self, hook: str, verdict: Verdict, seconds: float) -> None:
        self._decisions.labels(hook, verdict.rule, verdict.outcome).inc()
        self._seconds.labels(hook).observe(seconds)

    def count_bad_request(self, code: int) -> None:
        self._bad_requests.labels(int(code)).inc()

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily(
            "upgradegate_certificate_expiry_timestamp_seconds",
            "When the certificate being served expires.",
            self._certificate_expiry().timestamp(),
        )

    def render(self) -> bytes:
        return generate_latest(self._registry)
