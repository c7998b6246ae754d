"""Finding the objects that a gate lists under `related`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from upgradegate._gates.definition import Collection, Resource
from upgradegate._gates.gate import Gate
from upgradegate._gates.listing import Find, in_any_version
from upgradegate._gates.lookup import LookupFailed, Query, Reader
from upgradegate._gates.record import stored_record
from upgradegate._gates.scope import Scope, Trail, mapping_in
from upgradegate._gates.state import assess
from upgradegate._gates.table import State
from upgradegate._gates.target import Target, stored_target
from upgradegate._kube.cel import EvaluationError
from upgradegate._kube.objects import JsonObject


class Surroundings:
    """The cluster and the time, as one decision sees them. With no `reader` there is no cluster."""

    def __init__(self, reader: Reader | None, now: float) -> None:
        self.trail = Trail()
        self.reads_optional = False
        self.put_off_a_lookup = False
        self.lacked_a_cluster = False
        self.failed_lookup: LookupFailed | None = None
        # The lookups that found something, which a message may then quote.
        self.quoted: list[Query] = []
        self._reader = reader
        self.now = now

    def scope(self, gate: Gate, resource: Resource, stored: JsonObject, current: Target) -> Scope:
        """The names for `stored`, as they are when there is no write."""
        scope = Scope(gate, stored, self.trail, self.now, partial(self._find, resource))
        scope["current"] = current.in_effect(gate).value
        scope["requested"] = None
        scope.record = stored_record(gate, stored, current)
        return scope

    def _find(self, resource: Resource, scope: Scope, name: str) -> list[JsonObject]:
        related = scope.gate.definition.related[name]
        if self._reader is None:
            self.lacked_a_cluster = True
            return []
        if related.optional and not self.reads_optional:
            self.put_off_a_lookup = True
            return []
        try:
            if related.gate:
                return list(self._ask(scope.gate.peers[related.gate], scope, name))
            return _read(self._look_up, related.resource or resource, scope, name)
        except LookupFailed as failure:
            self.failed_lookup = failure
            if related.optional:
                return []
            raise

    def _look_up(self, query: Query) -> list[JsonObject]:
        assert self._reader
        if found := self._reader.find(query):
            self.quoted.append(query)
        return found

    def _ask(self, gate: Gate, asker: Scope, name: str) -> Iterator[JsonObject]:
        for resource in gate.definition.resources:
            for stored in _read(self._look_up, resource, asker, name):
                scope = self.scope(gate, resource, stored, stored_target(gate, stored, self.trail))
                rollout = assess(scope)
                # The asker's own state becomes Unknown, so that it cannot overlook this one.
                if rollout.state is State.UNKNOWN:
                    raise self.failed_lookup or EvaluationError(rollout.waiting_for)
                yield {
                    "object": stored,
                    "state": rollout.state.value,
                    "subject": rollout.subject,
                    "since": rollout.since,
                    "waitingFor": rollout.waiting_for,
                    "installed": scope.text("installed"),
                }


def _read(find: Find, collection: Collection, scope: Scope, name: str) -> list[JsonObject]:
    def part(key: str, default: Any) -> Any:
        program = scope.gate.programs.get(("related", name, key))
        return program.evaluate(scope) if program else default

    namespace = part("namespace", mapping_in(scope["self"], "metadata").get("namespace", ""))
    wanted, labels = part("name", None), part("labels", {})
    if not isinstance(labels, dict) or not all(
        isinstance(text, str) for text in (namespace, *labels, *labels.values())
    ):
        raise EvaluationError(f"the namespace and labels of {name} must be strings")
    related = scope.gate.definition.related[name]
    if related.name and not isinstance(wanted, str):
        raise EvaluationError(f"the name of {name} must be a string")
    return in_any_version(scope.gate, collection, find, namespace, wanted, labels, related.fields)
