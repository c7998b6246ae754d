"""Prometheus metrics, summed over all workers.

Every series is known in advance and starts at 0, or `increase()` would miss its first event.
"""

import math
import mmap
import threading
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from datetime import datetime
from itertools import accumulate, product
from typing import NamedTuple

from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.utils import floatToGoString

from upgradegate._server.admission import Outcome, Request, Verdict

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, math.inf)
_DECISIONS = "upgradegate_decisions"
_OVERRIDES = "upgradegate_overrides"
_GROUP_WAITS = "upgradegate_group_waits"
_BAD_REQUESTS = "upgradegate_bad_requests"
_SECONDS = "upgradegate_decision_seconds"
# Twice the most workers, as gunicorn starts new ones before it stops the old.
_ROWS = 128


class SharedCounts:
    """Counts that forked workers add to, and that outlive them. Make it before forking.

    Each worker has a row of its own, so none locks another out.
    The memory belongs to no file: a mapped file on a full disk kills its writer with SIGBUS.
    """

    def __init__(self, keys: Iterable[Hashable]) -> None:
        self._columns = {key: column for column, key in enumerate(dict.fromkeys(keys))}
        self._cells = memoryview(mmap.mmap(-1, 8 * _ROWS * len(self._columns))).cast("d")
        self._row_start = 0
        self._lock = threading.Lock()

    def use_row(self, worker_number: int) -> None:
        self._row_start = worker_number % _ROWS * len(self._columns)

    def add(self, key: Hashable, amount: float = 1) -> None:
        """Add to a count. An undeclared key is ignored: no metric is worth a failed review."""
        if (column := self._columns.get(key)) is not None:
            with self._lock:
                self._cells[self._row_start + column] += amount

    def total(self, key: Hashable) -> float:
        return sum(self._cells[self._columns[key] :: len(self._columns)])


class _Counter(NamedTuple):
    name: str
    meaning: str
    labels: tuple[str, ...]
    # The label values of each of its series.
    series: list[tuple[str, ...]]


class Metrics:
    """The webhook's metrics. Make it before forking. `rules` has each hook's rule names."""

    def __init__(
        self,
        rules: Mapping[str, Iterable[str]],
        groups: Iterable[str],
        certificate_expiry: Callable[[], datetime],
    ) -> None:
        self._hooks = list(rules)
        self._certificate_expiry = certificate_expiry
        self._counters = [
            _Counter(
                _DECISIONS,
                "Reviews answered, by the rule that decided and its outcome.",
                ("hook", "rule", "outcome"),
                [each for hook in rules for each in product([hook], rules[hook], Outcome)],
            ),
            _Counter(
                _OVERRIDES,
                "Writes that an override admitted, without dry runs.",
                ("rule",),
                [(rule,) for rule in rules["validate"]],
            ),
            _Counter(
                _GROUP_WAITS,
                "Reviews that a group had no place for, by what came of them.",
                ("group", "outcome"),
                list(product(groups, Outcome)),
            ),
            _Counter(
                _BAD_REQUESTS,
                "Requests refused with no verdict, by HTTP status.",
                ("code",),
                [(code,) for code in ("400", "403", "413", "503")],
            ),
        ]
        self.counts = SharedCounts(
            [(counter.name, *values) for counter in self._counters for values in counter.series]
            + [(_SECONDS, hook, part) for hook in rules for part in (*_BUCKETS, "sum")]
        )
        self._registry = CollectorRegistry()
        self._registry.register(self)

    def count_decision(self, hook: str, request: Request, verdict: Verdict, seconds: float) -> None:
        self.counts.add((_DECISIONS, hook, verdict.rule, verdict.outcome))
        self.counts.add((_SECONDS, hook, _BUCKETS[bisect_left(_BUCKETS, seconds)]))
        self.counts.add((_SECONDS, hook, "sum"), seconds)
        if group := verdict.audit.get("group"):
            self.counts.add((_GROUP_WAITS, group, verdict.outcome))
        if verdict.outcome is Outcome.OVERRIDDEN and verdict.event_message and not request.dry_run:
            self.counts.add((_OVERRIDES, verdict.rule))

    def count_bad_request(self, code: int) -> None:
        self.counts.add((_BAD_REQUESTS, str(int(code))))

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily(
            "upgradegate_certificate_expiry_timestamp_seconds",
            "When the certificate being served expires.",
            self._certificate_expiry().timestamp(),
        )
        for counter in self._counters:
            family = CounterMetricFamily(counter.name, counter.meaning, labels=counter.labels)
            for values in counter.series:
                family.add_metric(values, self.counts.total((counter.name, *values)))
            yield family
        yield self._histogram()

    def render(self) -> bytes:
        return generate_latest(self._registry)

    def _histogram(self) -> Metric:
        meaning = "Time to read and decide a review, lookups included."
        family = HistogramMetricFamily(_SECONDS, meaning, labels=["hook"])
        for hook in self._hooks:
            counts = accumulate(self.counts.total((_SECONDS, hook, bound)) for bound in _BUCKETS)
            buckets = list(zip(map(floatToGoString, _BUCKETS), counts, strict=True))
            family.add_metric([hook], buckets, self.counts.total((_SECONDS, hook, "sum")))
        return family
