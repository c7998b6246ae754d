"""Every rule, behind the two calls that a server makes."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from http import HTTPStatus
from typing import ParamSpec

from upgradegate._gates import ClaimStore, Config, Gate, Lookup, Overlay, Reader, Resource
from upgradegate._server.admission import (
    freeze_writes,
    gating,
    held_writes,
    migration,
    mutating,
    overlays,
    overrides,
    probe,
)
from upgradegate._server.admission.context import Authorizer, NotStored, RequestContext, verified
from upgradegate._server.admission.review import Request
from upgradegate._server.admission.verdict import Outcome, Verdict, combine

_Arguments = ParamSpec("_Arguments")
_Kind = tuple[str, str, str]


class Policy:
    """The rules of one config. It is safe to share between threads, and no call raises."""

    def __init__(
        self,
        config: Config,
        lookup: Lookup | None,
        claims: ClaimStore | None = None,
        authorizer: Authorizer | None = None,
    ) -> None:
        """With no `authorizer` there is no cluster to protect, so every review is trusted."""
        # The names that each call's verdicts can carry.
        always = {Verdict().rule, "migration"}
        configured = {gate.name for gate in config.gates} | {each.name for each in config.overlays}
        recording = {gate.name for gate in config.gates if mutating.keeps_a_record(gate)}
        self.rule_names = {
            "validate": sorted(always | configured | {freeze_writes.RULE}),
            "mutate": sorted(always | recording | {"hold"}),
        }
        self.group_names = [group.name for group in config.groups]
        self._claims = claims
        self._authorizer = authorizer
        self._trusts_all = not authorizer or bool(config.settings.server.client_ca_file)
        self._exempt = config.settings.exempt
        self._lookup = lookup
        self._timeout = config.settings.lookup_timeout_seconds
        self._every_gate = config.gates
        # A gate may be disabled before its holds have ended.
        every = (*config.gates, *config.disabled_gates)
        self._holding_gates = [gate for gate in every if gate.definition.hold]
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
            verdicts.append(_guarded(Verdict().rule, self._judge, request))
        return combine([verdict for verdict in verdicts if verdict])

    def validate_without_permission(self, request: Request) -> Verdict:
        """Validate the write of a user who, the apiserver has found, may not override."""
        return self.validate(replace(request, may_override=False))

    def _judge(self, request: Request) -> Verdict:
        kind = request.group, request.version, request.kind
        gates, schemas = self._gates.get(kind, []), self._overlays.get(kind, [])
        context = self._context(request)
        is_exempt = self._exempt.includes(request.user, request.groups)
        verdicts = [
            probe.answer(
                self._every_gate, request, context.reader, self._claims, is_exempt=is_exempt
            )
        ]
        verdicts += (_guarded(each.name, overlays.check, each, request) for each in schemas)
        names = [gate.name for gate in self._every_gate]
        verdicts.append(_guarded(freeze_writes.RULE, freeze_writes.check, names, request))
        if not is_exempt:
            try:
                context = verified(context, gates)
                verdicts += self._gate_verdicts(gates, context)
            except NotStored:
                verdicts.append(gating.not_stored(gates[0][0], request))
        verdict = combine([verdict for verdict in verdicts if verdict])
        # Nothing stored bears out a create, so only a gate that judged one may vouch for it.
        is_vouched_for = context.is_trusted if request.old_object else self._trusts_all
        if is_vouched_for and verdict.event_message is None:
            return replace(verdict, event_message=verdict.message)
        return verdict

    def _gate_verdicts(
        self, gates: list[tuple[Gate, Resource]], context: RequestContext
    ) -> Iterator[Verdict | None]:
        request, now = context.request, time.time()
        if not request.may_override and (refusal := overrides.check(self._every_gate, request)):
            yield refusal
            return
        for gate, resource in gates:
            if verdict := _guarded(gate.name, gating.check, gate, resource, context, now):
                verdict = gating.enforce(gate.action_in(request.namespace), verdict)
                yield gating.unless_harmful(verdict, gate, resource, context)
        other = self._gate_in_any_version.get((request.group, request.kind))
        if other and not gates:
            yield gating.uncovered_version(other, request)

    def mutate(self, request: Request) -> Verdict:
        """Patch a write. This fails open, as its webhook does: a crash admits it unchanged."""
        context = self._context(request)
        gates = self._gates.get((request.group, request.version, request.kind), [])
        if (request.group, request.kind) == ("apps", "ReplicaSet") and not gates:
            return self._keep_replica_set(request, context.reader) or Verdict()
        verdict = _guarded("migration", migration.mutate, request, context.reader)
        gates = [each for each in gates if mutating.keeps_a_record(each[0])]
        if not verdict and request.subresource == "status":
            verdict = _guarded("hold", held_writes.keep_status, self._holding_gates, request)
        elif not verdict and gates and request.operation == "UPDATE" and not request.subresource:
            is_exempt = self._exempt.includes(request.user, request.groups)
            name, now = gates[0][0].name, time.time()
            verdict = _guarded(name, mutating.mutate, gates, context, now, is_exempt=is_exempt)
        if verdict and not verdict.allowed:
            return replace(verdict, outcome=Outcome.WARNED, warnings=(verdict.message,))
        return verdict or Verdict()

    def mutate_without_holding(self, request: Request) -> Verdict:
        """Patch a write whose registration has no entries that would keep a new hold."""
        return self.mutate(replace(request, may_hold=False))

    def _keep_replica_set(self, request: Request, reader: Reader | None) -> Verdict | None:
        """Patch a ReplicaSet. This fails closed, as the controller tries again."""
        for gate in self._holding_gates:
            rule = gate.definition.hold
            if not (reader and rule and rule.keep_replica_sets):
                continue
            if verdict := _guarded("hold", held_writes.keep_replica_set, gate, request, reader):
                return verdict
        return None

    def _context(self, request: Request) -> RequestContext:
        seconds = min(self._timeout, max(request.deadline - time.monotonic(), 0))
        reader = None if self._lookup is None else Reader(self._lookup, seconds)
        return RequestContext(request, reader, self._claims, self._authorizer, self._trusts_all)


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
