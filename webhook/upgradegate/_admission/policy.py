"""Every rule, behind the two calls that a server makes."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from http import HTTPStatus
from typing import ParamSpec

from upgradegate._admission import gating, migration, overlays, overrides, probe, ungated
from upgradegate._admission.review import Request
from upgradegate._admission.verdict import Outcome, Verdict, combine
from upgradegate._config.loading import Config
from upgradegate._config.overlay import Overlay
from upgradegate._gates import Lookup, Reader
from upgradegate._gates.definition import Resource
from upgradegate._gates.gate import Gate
from upgradegate._gates.turns.claims import Claims

_Arguments = ParamSpec("_Arguments")
_Kind = tuple[str, str, str]


class Policy:
    """Safe to share between threads. Neither call raises."""

    def __init__(self, config: Config, lookup: Lookup | None, claims: Claims | None = None) -> None:
        # The names that each call's verdicts can carry.
        always = {Verdict().rule, "migration"}
        configured = {gate.name for gate in config.gates} | {each.name for each in config.overlays}
        undoable = {gate.name for gate in config.gates if gate.definition.restored_override}
        self.rule_names = {
            "validate": sorted(always | configured),
            "mutate": sorted(always | undoable),
        }
        self.group_names = [group.name for group in config.groups]
        self._claims = claims
        self._lookup = lookup
        self._timeout = config.settings.lookup_timeout_seconds
        self._warn_if_ungated = config.settings.warn_if_ungated
        self._every_gate = config.gates
        self._overlays: dict[_Kind, list[Overlay]] = defaultdict(list)
        self._gates: dict[_Kind, list[tuple[Gate, Resource]]] = defaultdict(list)
        self._gate_in_any_version: dict[tuple[str, str], Gate] = {}
        for overlay in config.overlays:
            for resource in overlay.resources:
                for kind in _kinds(resource):
                    self._overlays[kind].append(overlay)
        for gate in config.gates:
            for resource in gate.definition.resources:
                self._gate_in_any_version[resource.group, resource.kind] = gate
                for kind in _kinds(resource):
                    self._gates[kind].append((gate, resource))

    def validate(self, request: Request) -> Verdict:
        verdicts = [_guarded("migration", migration.validate, request)]
        # Controllers write subresources, and must never be kept from reporting.
        if request.operation in ("CREATE", "UPDATE") and not request.subresource:
            verdicts.append(probe.answer(self._every_gate, request, self._reader(request)))
            kind = request.group, request.version, request.kind
            for overlay in self._overlays.get(kind, ()):
                verdicts.append(_guarded(overlay.name, overlays.check, overlay, request))
            verdicts += self._gate_verdicts(kind, request)
            if self._warn_if_ungated and request.may_override and not any(verdicts):
                gates = [gate for gate, _ in self._gates.get(kind, ())]
                rules = gates, self._overlays.get(kind, ())
                verdicts.append(_guarded(Verdict().rule, ungated.check, *rules, request))
        return combine([verdict for verdict in verdicts if verdict])

    def validate_without_permission(self, request: Request) -> Verdict:
        """The apiserver calls this in place of `validate` for a user who may not override."""
        return self.validate(replace(request, may_override=False))

    def _gate_verdicts(self, kind: _Kind, request: Request) -> Iterator[Verdict | None]:
        if not request.may_override and (refusal := overrides.check(self._every_gate, request)):
            yield refusal
            return
        reader, now = self._reader(request), time.time()
        for gate, resource in self._gates.get(kind, ()):
            verdict = _guarded(
                gate.name, gating.check, gate, resource, request, reader, now, self._claims
            )
            yield verdict and gating.enforce(gate.action_in(request.namespace), verdict)
        other = self._gate_in_any_version.get((request.group, request.kind))
        if other and kind not in self._gates:
            yield gating.uncovered_version(other, request)

    def mutate(self, request: Request) -> Verdict:
        """Fails open, as its webhook does: a crash admits the write unchanged."""
        verdict = next(filter(None, self._mutations(request)), Verdict())
        if verdict.allowed:
            return verdict
        return replace(verdict, outcome=Outcome.WARNED, warnings=(verdict.message,))

    def _mutations(self, request: Request) -> Iterator[Verdict | None]:
        reader, now = self._reader(request), time.time()
        yield _guarded("migration", migration.mutate, request, reader)
        for gate, resource in self._gates.get((request.group, request.version, request.kind), ()):
            yield _guarded(gate.name, overrides.drop_restored, gate, resource, request, reader, now)

    def _reader(self, request: Request) -> Reader | None:
        if self._lookup is None:
            return None
        return Reader(self._lookup, min(self._timeout, max(request.deadline - time.monotonic(), 0)))


def _kinds(resource: Resource) -> list[_Kind]:
    return [(resource.group, version, resource.kind) for version in resource.api_versions]


def _guarded(
    name: str,
    rule: Callable[_Arguments, Verdict | None],
    *arguments: _Arguments.args,
    **keywords: _Arguments.kwargs,
) -> Verdict | None:
    try:
        return rule(*arguments, **keywords)
    except RecursionError:
        return Verdict(name, Outcome.DENIED, f"the object is nested too deeply for rule {name}")
    except Exception as crash:
        message = f"rule {name} failed with {type(crash).__name__}; upgradegate's log has more"
        return Verdict(name, Outcome.ERROR, message, HTTPStatus.INTERNAL_SERVER_ERROR, crash=crash)
