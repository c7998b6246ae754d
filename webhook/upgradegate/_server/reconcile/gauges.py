"""Gauges of the gated objects' rollouts, from a survey that is repeated."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from threading import Event
from typing import NamedTuple

from prometheus_client.core import GaugeMetricFamily, Metric

from upgradegate._gates import (
    FREEZES,
    Gate,
    GatedObject,
    Lookup,
    LookupFailed,
    State,
    cluster_wide_namespace,
    read_freeze,
    survey,
)
from upgradegate._kube.objects import namespace_of

_log = logging.getLogger(__name__)
# For each gate, the oldest unfinished rollouts get a series each, and so do the oldest holds.
MOST_SERIES = 100
_TIMEOUT_SECONDS = 60


class _Unfinished(NamedTuple):
    started: float
    kind: str
    namespace: str
    name: str
    state: State


class _Findings(NamedTuple):
    """One gate's survey."""

    counts: Counter[State]
    # By the object and the digest of its target.
    unfinished: dict[tuple[str, str, str], _Unfinished]
    # By group and state.
    members: Counter[tuple[str, State]]
    # By group.
    soaking: Counter[str]
    halted: set[str]
    is_current: bool = True

    @classmethod
    def empty(cls) -> "_Findings":
        return cls(Counter(), {}, Counter(), Counter(), set())


class RolloutGauges:
    """A Prometheus collector. A scrape reads the last survey, and calls nobody."""

    def __init__(
        self, gates: Sequence[Gate], lookup: Lookup, clock: Callable[[], float] = time.time
    ) -> None:
        self._gates = gates
        self._lookup = lookup
        self._clock = clock
        self._findings: dict[str, _Findings] = {}
        self._freezes: Counter[str] = Counter()

    def keep_current(self, pause_seconds: float, stop: Event) -> None:
        while not stop.is_set():
            self.refresh()
            stop.wait(pause_seconds)

    def refresh(self) -> None:
        """Survey each gate. One that fails keeps its last figures, so no alert ends by mistake."""
        for gate in self._gates:
            findings = self._findings.get(gate.name, _Findings.empty())
            try:
                findings = self._survey(gate, findings)
            # Whatever an object does to a survey, this process must go on renewing certificates.
            except Exception as error:
                fields = {"gate": gate.name, "cause": str(error)}
                is_crash = not isinstance(error, LookupFailed)
                _log.error(
                    "cannot survey rollouts", extra=fields, exc_info=error if is_crash else None
                )
                findings = findings._replace(is_current=False)
            self._findings = {**self._findings, gate.name: findings}
        try:
            self._freezes = self._freezes_in_force()
        except Exception as error:
            _log.error("cannot survey Freezes", extra={"cause": str(error)})

    def collect(self) -> Iterator[Metric]:
        counts = GaugeMetricFamily(
            "upgradegate_rollouts", "Gated objects in each state.", labels=("gate", "state")
        )
        # Prometheus gives the label `namespace` to the pod that it scrapes.
        ages = GaugeMetricFamily(
            "upgradegate_rollout_age_seconds",
            f"Ages of each gate's {MOST_SERIES} oldest unfinished rollouts, less any time held.",
            labels=("gate", "kind", "object_namespace", "object", "state"),
        )
        holds = GaugeMetricFamily(
            "upgradegate_hold_age_seconds",
            f"Ages of each gate's {MOST_SERIES} oldest holds.",
            labels=("gate", "kind", "object_namespace", "object"),
        )
        successes = GaugeMetricFamily(
            "upgradegate_survey_success", "Whether a gate's last survey worked.", labels=("gate",)
        )
        now = self._clock()
        for gate, findings in self._findings.items():
            successes.add_metric([gate], findings.is_current)
            for state in State:
                counts.add_metric([gate, state], findings.counts[state])
            oldest = sorted(findings.unfinished.values())
            for started, *labels in [e for e in oldest if e.state is not State.HELD][:MOST_SERIES]:
                ages.add_metric([gate, *labels], now - started)
            for started, *labels, _ in [e for e in oldest if e.state is State.HELD][:MOST_SERIES]:
                holds.add_metric([gate, *labels], now - started)
        freezes = GaugeMetricFamily("upgradegate_freezes", "Freezes in force.", labels=("scope",))
        for scope in ("cluster", "namespace"):
            freezes.add_metric([scope], self._freezes[scope])
        yield from (counts, ages, holds, successes, freezes)
        yield from self._group_gauges()

    def _group_gauges(self) -> Iterator[Metric]:
        members = GaugeMetricFamily(
            "upgradegate_group_members",
            "A group's members in each state.",
            labels=("group", "state"),
        )
        limits = GaugeMetricFamily(
            "upgradegate_group_max_concurrent", "How many may roll out at once.", labels=("group",)
        )
        soaking = GaugeMetricFamily(
            "upgradegate_group_soaking", "A group's members that are soaking.", labels=("group",)
        )
        halted = GaugeMetricFamily(
            "upgradegate_group_halted", "Whether a failure halts the group.", labels=("group",)
        )
        found = self._findings.values()
        for name, group in self._gates[0].groups.items() if self._gates else ():
            for state in State:
                members.add_metric([name, state], sum(each.members[name, state] for each in found))
            soaking.add_metric([name], sum(each.soaking[name] for each in found))
            halted.add_metric([name], any(name in each.halted for each in found))
            if group.max_concurrent:
                limits.add_metric([name], group.max_concurrent)
        yield from (members, limits, soaking, halted)

    def _freezes_in_force(self) -> Counter[str]:
        """Count them by scope. Raises LookupFailed."""
        wide = cluster_wide_namespace(self._gates[0].leases if self._gates else None)
        found: Counter[str] = Counter()
        for stored in self._lookup.find(FREEZES, _TIMEOUT_SECONDS):
            try:
                is_in_force = read_freeze(stored).is_in_force(self._clock())
            except ValueError:
                is_in_force = True
            found["cluster" if namespace_of(stored) == wide else "namespace"] += is_in_force
        return found

    def _survey(self, gate: Gate, earlier: _Findings) -> _Findings:
        findings = _Findings.empty()
        for resource in gate.definition.resources:
            for gated in survey(gate, resource, self._lookup, _TIMEOUT_SECONDS):
                state = gated.rollout.state
                findings.counts[state] += 1
                findings.members.update((group, state) for group in gated.groups)
                findings.soaking.update(gated.groups if gated.soaks_until else ())
                if gated.halt and gated.halt.group:
                    findings.halted.add(gated.halt.group.name)
                if state is not State.COMPLETE:
                    # The time that it was held is no part of its rollout.
                    target = "" if state is State.HELD else gated.upgrade.current.digest
                    key = gated.kind, gated.name, target
                    started = self._start_of(gated, earlier.unfinished.get(key))
                    namespace, _, name = gated.name.rpartition("/")
                    findings.unfinished[key] = _Unfinished(
                        started, gated.kind, namespace, name, state
                    )
        return findings

    def _start_of(self, gated: GatedObject, earlier: _Unfinished | None) -> float:
        """The earliest known start. A controller may report none, or a new one at each retry."""
        if gated.held_since is not None:
            return gated.held_since
        started = earlier.started if earlier else self._clock()
        with suppress(ValueError):
            return min(started, datetime.fromisoformat(gated.rollout.since).timestamp())
        return started
