"""Where a rollout stands, by its gate's rules and the related objects that they read."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple, Self

from upgradegate._gates.coverage import in_any_version
from upgradegate._gates.definition import Collection, Expression, Resource
from upgradegate._gates.gate import Gate
from upgradegate._gates.hold import hold_of
from upgradegate._gates.lookup import LookupFailed, Query, Reader
from upgradegate._gates.record import stored_record
from upgradegate._gates.scope import Scope, Trace, mapping_in
from upgradegate._gates.table import State
from upgradegate._gates.target import Target, stored_target
from upgradegate._kube.cel import EvaluationError, Timestamp
from upgradegate._kube.objects import JsonObject, managers_of, timestamp


class Write(NamedTuple):
    """A write to a gated object. On creation `old` is empty."""

    resource: Resource
    old: JsonObject
    # None stands for any upgrade of `old`, which is what `status` asks about.
    new: JsonObject | None = None
    is_dry_run: bool = False


class Rollout(NamedTuple):
    """A state, and the texts that describe it. They are empty where the gate does not say."""

    state: State
    subject: str = ""
    since: str = ""
    # For the state Unknown, why it is unknown.
    waiting_for: str = ""
    # The limit in seconds, if it is Blocked only for having run past that.
    overdue_after: int | None = None
    requested_by: str = ""
    # It is Blocked by someone's choice.
    is_paused: bool = False
    # A lookup that the state depends on, and that failed.
    unread: LookupFailed | None = None

    @classmethod
    def unreadable(cls, failure: LookupFailed) -> Self:
        cause = f"a related object is unreadable: {failure}"
        return cls(State.UNKNOWN, waiting_for=cause, unread=failure)


class WriteScope(Scope):
    """All the names that a gate has for a write. With no `reader` there is no cluster."""

    def __init__(
        self,
        gate: Gate,
        write: Write,
        reader: Reader | None,
        now: float,
        *,
        skips_optional: bool = False,
        trace: Trace | None = None,
    ) -> None:
        written = _without_status(write.new or write.old)
        super().__init__(gate, write.old or written, trace or Trace())
        self.write, self.reader, self.now, self.skips_optional = write, reader, now, skips_optional
        stored = stored_target(gate, write.old, self.trace)
        self.current: Target = stored.in_effect(gate)
        self.requested: Target = stored_target(gate, write.new or {}, self.trace)
        self.record = stored_record(gate, self["self"], stored)
        self.hold = hold_of(gate, write.old)
        # The end of a hold changes the spec too, and no manager's time shows it.
        released = self.record.since if gate.definition.hold else ""
        self.spec_changed_at = max(_spec_changed_at(self["self"]), released)
        markers = gate.restart_markers
        self.given = {
            "current": self.current.value,
            "requested": self.requested.value,
            "written": written,
            "now": Timestamp(int(now * 1e9)),
            "specChangedAt": self.spec_changed_at,
            "held": bool(self.hold),
            "record": self.record.for_expressions(),
            "restartMarkers": {"annotations": list(markers.annotations), "env": list(markers.env)},
        }

    def find_related(self, name: str) -> list[JsonObject]:
        related = self.gate.definition.related[name]
        if self.reader is None:
            self.trace.lacked_a_cluster = True
            return []
        if related.optional and self.skips_optional:
            self.trace.skipped_a_lookup = True
            return []
        try:
            if related.gate:
                return list(_ask_gate(self.gate.peers[related.gate], self, name))
            return _read_related(related.resource or self.write.resource, self, name)
        except LookupFailed as failure:
            self.trace.failed_lookup = failure
            if related.optional:
                return []
            raise


def assess(scope: WriteScope, *, only_its_own: bool = False) -> Rollout:
    """Find the first state whose condition holds. If none does, the rollout is complete."""
    if hold := scope.hold:
        since, by = timestamp(hold.since), scope.record.by
        return Rollout(State.HELD, since=since, waiting_for=hold.reason, requested_by=by)
    for index, rule in enumerate(scope.gate.definition.states):
        if only_its_own and rule.only_waits:
            continue
        try:
            holds = scope.test(rule.when)
        except LookupFailed as failure:
            if scope.record.restarted and not rule.only_waits:
                continue
            return Rollout.unreadable(failure)
        except EvaluationError as error:
            place = f"states[{index}] of gate {scope.gate.name}"
            cause = f"the status does not have the expected shape: {error}, in {place}"
            return Rollout(State.UNKNOWN, waiting_for=cause)
        if holds:
            # What only the texts go on to look up does not change the state.
            unread = scope.trace.failed_lookup
            subject, since, waiting_for = map(
                scope.text, (rule.subject, rule.since, rule.waiting_for)
            )
            rollout = Rollout(rule.state, subject, since, waiting_for, is_paused=rule.paused)
            rollout = _blocked_if_overdue(rollout, scope)
            rollout = rollout if rule.only_waits else _as_recorded(rollout, scope)
            return rollout._replace(unread=unread)
    return Rollout(State.COMPLETE, unread=scope.trace.failed_lookup)


def installed_in(scope: WriteScope) -> str:
    """Name the last target that succeeded."""
    return scope.hold.installed if scope.hold else scope.text(scope.gate.definition.installed)


def _as_recorded(rollout: Rollout, scope: WriteScope) -> Rollout:
    """Add who asked for the rollout, and keep the state that a restart found."""
    if rollout.state is State.COMPLETE:
        return rollout
    if scope.record.restarted and (rollout.is_paused or rollout.state is not State.BLOCKED):
        return Rollout(State.COMPLETE)
    state = State.BLOCKED if scope.record.was_blocked else rollout.state
    return rollout._replace(state=state, requested_by=scope.record.by)


def _blocked_if_overdue(rollout: Rollout, scope: WriteScope) -> Rollout:
    limit = scope.gate.definition.blocked_after_seconds
    if not limit or rollout.state not in (State.UNOBSERVED, State.ROLLING_OUT, State.RETRYING):
        return rollout
    starts = []
    # A new spec restarts the clock, or else the write after an admitted one would pass too.
    for text in (rollout.since, scope.spec_changed_at):
        with suppress(ValueError):
            starts.append(datetime.fromisoformat(text).timestamp())
    if starts and scope.now - max(starts) > limit:
        return rollout._replace(state=State.BLOCKED, overdue_after=limit)
    return rollout


def _spec_changed_at(stored: JsonObject) -> str:
    """When a manager of the spec last wrote, which is no earlier than the spec last changed."""
    owned = ((each.get("fieldsV1"), str(each.get("time", ""))) for each in managers_of(stored))
    return max(
        (at for fields, at in owned if type(fields) is dict and "f:spec" in fields), default=""
    )


def _without_status(sent: JsonObject) -> JsonObject:
    """Drop the status and the managers, which describe what is stored and are not the writer's."""
    written = {key: part for key, part in sent.items() if key != "status"}
    if isinstance(metadata := written.get("metadata"), dict) and "managedFields" in metadata:
        written["metadata"] = {**metadata, "managedFields": []}
    return written


def _ask_gate(gate: Gate, asker: WriteScope, name: str) -> Iterator[JsonObject]:
    """Yield another gate's objects, each with its state."""
    for resource in gate.definition.resources:
        for stored in _read_related(resource, asker, name):
            scope = WriteScope(
                gate,
                Write(resource, stored),
                asker.reader,
                asker.now,
                skips_optional=asker.skips_optional,
                trace=asker.trace,
            )
            rollout = assess(scope)
            # The asker's own state becomes Unknown, so that it cannot overlook this one.
            if rollout.state is State.UNKNOWN:
                raise asker.trace.failed_lookup or EvaluationError(rollout.waiting_for)
            yield {
                "object": stored,
                "state": rollout.state.value,
                "subject": rollout.subject,
                "since": rollout.since,
                "waitingFor": rollout.waiting_for,
                "installed": installed_in(scope),
            }


def _read_related(collection: Collection, scope: WriteScope, name: str) -> list[JsonObject]:
    def value_of(expression: Expression | None, default: Any) -> Any:
        return expression.program.evaluate(scope) if expression else default

    def find(query: Query) -> Sequence[JsonObject]:
        assert scope.reader
        if found := scope.reader.find(query):
            scope.trace.quoted.append(query)
        return found

    related = scope.gate.definition.related[name]
    own_namespace = mapping_in(scope["self"], "metadata").get("namespace", "")
    namespace = value_of(related.namespace, own_namespace)
    wanted, labels = value_of(related.name, None), value_of(related.labels, {})
    if not isinstance(labels, dict) or not all(
        isinstance(text, str) for text in (namespace, *labels, *labels.values())
    ):
        raise EvaluationError(f"the namespace and labels of {name} must be strings")
    if related.name and not isinstance(wanted, str):
        raise EvaluationError(f"the name of {name} must be a string")
    found = in_any_version(scope.gate, collection, find, namespace, wanted, labels, related.fields)
    return list(found)
