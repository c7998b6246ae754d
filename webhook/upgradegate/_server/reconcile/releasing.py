"""Releasing held objects in their turn.

A release is only the removal of the hold's annotation. The webhook judges it as a start, with a
claim, and puts the held fields back. So any number of processes may try at once.
"""

import logging
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from http import HTTPStatus

import orjson

from upgradegate._gates import (
    HOLD_ANNOTATION,
    Action,
    Answer,
    Gate,
    Lookup,
    LookupFailed,
    Member,
    Reader,
    Resource,
    Write,
    WriteScope,
    decide,
    frozen,
    hold_of,
    holding_groups,
    needed_change,
    started_at,
    without_hold,
)
from upgradegate._kube.client import MERGE_PATCH, ApiError, Client, resource_path
from upgradegate._kube.objects import (
    JsonObject,
    metadata_of,
)
from upgradegate._server.cluster import end_hold, remove_annotation
from upgradegate._server.reconcile.tracking import Sighting, Tracker
from upgradegate._server.reconcile.work_queue import back_off

_log = logging.getLogger(__name__)
_TIMEOUT_SECONDS = 30
_MANAGER = "upgradegate-reconcile"
# A namespace that is never quiet keeps a member for this many times its group's `settle`.
_MOST_SETTLINGS = 12
_LONGEST_DELAY_SECONDS = 8
_Pools = tuple[tuple[str, str], ...]


def queue_of(
    busy: Sequence[Sighting], gates: Mapping[str, Gate], returns: Mapping[str, float], now: float
) -> list[Sighting]:
    """Return the held objects that have settled, first come first.

    `returns` has the time of each namespace's latest rollback, or fix of a failure.
    """
    held = sorted((e for e in busy if e.held_since is not None), key=lambda e: e.held_since or 0)
    arrivals: defaultdict[str, float] = defaultdict(float)
    for each in held:
        namespace = each.holder.member.namespace
        arrivals[namespace] = max(arrivals[namespace], _arrival_of(each))

    def has_settled(each: Sighting) -> bool:
        member = each.holder.member
        known = gates[member.gate].groups
        groups = [known[name] for name in each.groups if name in known]
        if each.is_emergency:
            return True
        quiet = max((group.settle_seconds for group in groups), default=0)
        # Either ends a halt before the rest of it has withdrawn the bad release.
        if now < returns.get(member.namespace, 0) + quiet:
            return False
        if not any(group.after for group in groups):
            return True
        latest = _arrival_of(each) + quiet * _MOST_SETTLINGS
        return now >= min(arrivals[member.namespace] + quiet, latest)

    return list(filter(has_settled, held))


def withdraws_a_release(earlier: Sighting, latest: Sighting) -> bool:
    """Whether a member has gone back, or has been given a new target after a failure."""
    return latest.is_returning or (earlier.holder.has_failed and earlier.start != latest.start)


def _arrival_of(sighting: Sighting) -> float:
    """Return when its latest target came."""
    return max(sighting.held_since or 0, started_at(sighting.start))


class Releaser:
    """For one thread."""

    def __init__(
        self, client: Client, lookup: Lookup, gates: Mapping[str, Gate], tracker: Tracker
    ) -> None:
        self._client = client
        self._lookup = lookup
        self._gates = gates
        self._tracker = tracker
        # For each object whose release was refused: how often, and when to try again.
        self._refusals: dict[Member, tuple[int, float]] = {}
        self._were_busy: Sequence[Sighting] = ()
        self._returns: dict[str, float] = {}

    def release_next(self) -> tuple[Sighting, JsonObject] | None:
        """Release the first object whose turn has come, and return it as it is now stored."""
        now, reader = time.time(), Reader(self._lookup, _TIMEOUT_SECONDS)
        busy = self._tracker.busy()
        self._note_returns(busy, now)
        queue = queue_of(busy, self._gates, self._returns, now)
        held = {each.holder.member for each in queue}
        self._refusals = {key: v for key, v in self._refusals.items() if key in held}
        waiting: set[_Pools] = set()
        for each in queue:
            member = each.holder.member
            if self._refusals.get(member, (0, 0))[1] > now:
                continue
            gate = self._gates[member.gate]
            try:
                if write := self._due_release(gate, each, waiting, reader, now):
                    return each, self._release(gate, write, member)
            # One object's trouble must not stop those behind it.
            except Exception as error:
                self._note_refusal(member, error)
        return None

    def tend_replica_sets(self) -> None:
        """Make the changes to held Deployments' ReplicaSets that their controller will not."""
        for each in self._tracker.busy():
            gate = self._gates[each.holder.member.gate]
            rule = gate.definition.hold
            if each.held_since and rule and rule.keep_replica_sets:
                try:
                    self._tend(gate, orjson.loads(each.stored))
                except (ApiError, LookupFailed) as error:
                    fields = {"object": str(each.holder.member), "cause": str(error)}
                    _log.warning("cannot tend a held object's ReplicaSets", extra=fields)

    def _note_returns(self, busy: Sequence[Sighting], now: float) -> None:
        """Note each rollback and each fix. Its member may be Complete by the next look."""
        groups = (group for gate in self._gates.values() for group in gate.groups.values())
        longest = max((group.settle_seconds for group in groups), default=0)
        returns = {key: at for key, at in self._returns.items() if now < at + longest}
        for earlier in (*self._were_busy, *busy):
            member = earlier.holder.member
            if (latest := self._tracker.latest(member)) and withdraws_a_release(earlier, latest):
                at = max(returns.get(member.namespace, 0), _arrival_of(latest))
                returns[member.namespace] = at
        self._were_busy, self._returns = busy, returns

    def _due_release(
        self, gate: Gate, held: Sighting, waiting: set[_Pools], reader: Reader, now: float
    ) -> Write | None:
        """Return an object's release if its turn has come. Else add to `waiting`."""
        namespace = held.holder.member.namespace
        if gate.action_in(namespace) is not Action.DENY:
            return _release_of(gate, held)
        groups = (gate.groups[name] for name in held.groups if name in gate.groups)
        pools = tuple((each.name, each.pool_of(namespace)) for each in groups)
        # Those with the same groups in the same pools wait for the same thing.
        is_special = held.is_emergency or self._tracker.is_soaking(held.holder.member)
        if pools in waiting and not is_special:
            return None
        write = _release_of(gate, held)
        is_frozen = not held.is_emergency and frozen(gate, write, reader, now)
        if is_frozen or _is_paused(gate, write, reader, now):
            return None
        decision = decide(gate, write, reader, now)
        if not decision or decision.answer is not Answer.DENY:
            return write
        if decision.wait and decision.wait.group:
            waiting.add(pools)
        return None

    def _release(self, gate: Gate, write: Write, member: Member) -> JsonObject:
        path = path_of(write.resource, write.old)
        if self._webhook_restores(gate, write.old, path):
            stored = remove_annotation(self._client, path, write.old)
        else:
            stored = end_hold(self._client, gate, path, write.old, _MANAGER)
        _log.info("released", extra={"object": str(member)})
        return stored

    def _note_refusal(self, member: Member, error: Exception) -> None:
        if isinstance(error, ApiError) and error.status == HTTPStatus.CONFLICT:
            return
        failures = self._refusals.get(member, (0, 0))[0] + 1
        delay = min(back_off(failures), _LONGEST_DELAY_SECONDS)
        self._refusals[member] = failures, time.time() + delay
        _log.warning("cannot release", extra={"object": str(member), "cause": str(error)})

    def _webhook_restores(self, gate: Gate, held: JsonObject, path: str) -> bool:
        """It does not once the gate is disabled, or someone has deleted its entries."""
        body = {"metadata": {"annotations": {HOLD_ANNOTATION: None}}}
        try:
            result, _ = self._client.dry_run("PATCH", path, body, MERGE_PATCH)
        except ApiError as error:
            if error.status != HTTPStatus.FORBIDDEN:
                raise
            # Only a real release that is refused keeps its place in line.
            return True
        return bool(without_hold(gate, result, hold_of(gate, held))["spec"] == result["spec"])

    def _tend(self, gate: Gate, owner: JsonObject) -> None:
        if change := needed_change(gate, owner, Reader(self._lookup, _TIMEOUT_SECONDS)):
            namespace, name = (metadata_of(change[0])[key] for key in ("namespace", "name"))
            path = resource_path("apps", "v1", "replicasets", namespace, name)
            self._client.rewrite(path, *change)


def path_of(resource: Resource, stored: JsonObject) -> str:
    metadata, version = metadata_of(stored), stored["apiVersion"].rpartition("/")[2]
    return resource_path(
        resource.group, version, resource.plural, metadata.get("namespace"), metadata["name"]
    )


def _release_of(gate: Gate, held: Sighting) -> Write:
    stored = orjson.loads(held.stored)
    return Write(held.resource, stored, without_hold(gate, stored, hold_of(gate, stored)))


def _is_paused(gate: Gate, write: Write, reader: Reader, now: float) -> bool:
    """Whether it would not use its turn, and could then start at any time."""
    rule = gate.definition.hold
    is_queued = rule and rule.paused and holding_groups(gate, write)
    return bool(rule and is_queued and WriteScope(gate, write, reader, now).holds(rule.paused))
