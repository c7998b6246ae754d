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
from jsonpatch import make_patch

from upgradegate._gates import (
    HOLD_ANNOTATION,
    Action,
    Answer,
    Gate,
    Lookup,
    LookupFailed,
    Member,
    Query,
    Reader,
    Record,
    Resource,
    Write,
    WriteScope,
    decide,
    hold_of,
    holding_groups,
    is_running,
    replicas_of,
    started_at,
    without_hold,
)
from upgradegate._kube.client import MERGE_PATCH, ApiError, Client, resource_path
from upgradegate._kube.objects import (
    JsonObject,
    merge_patch,
    metadata_of,
    owner_uids,
    value_at,
    with_value,
)
from upgradegate._server.reconcile.tracking import Sighting, Tracker
from upgradegate._server.reconcile.work_queue import back_off

_log = logging.getLogger(__name__)
_TIMEOUT_SECONDS = 30
# A member with predecessors waits until its namespace has been quiet, for the rest of its release.
_QUIET_SECONDS = 5
_LONGEST_SETTLING_SECONDS = 60
_LONGEST_DELAY_SECONDS = 8
_DESIRED_REPLICAS = ("metadata", "annotations", "deployment.kubernetes.io/desired-replicas")


def queue_of(busy: Sequence[Sighting], gates: Mapping[str, Gate], now: float) -> list[Sighting]:
    """Return the held objects that have settled, first come first."""
    held = sorted((e for e in busy if e.held_since is not None), key=lambda e: e.held_since or 0)
    arrivals: defaultdict[str, float] = defaultdict(float)
    for each in held:
        namespace = each.holder.member.namespace
        arrivals[namespace] = max(arrivals[namespace], _arrival_of(each))

    def has_settled(each: Sighting) -> bool:
        member = each.holder.member
        groups = gates[member.gate].groups
        if each.is_emergency or not any(groups[n].after for n in each.groups if n in groups):
            return True
        latest = _arrival_of(each) + _LONGEST_SETTLING_SECONDS
        return now >= min(arrivals[member.namespace] + _QUIET_SECONDS, latest)

    return list(filter(has_settled, held))


def _arrival_of(held: Sighting) -> float:
    """Return when its latest target came."""
    return max(held.held_since or 0, started_at(Record(since=held.start)))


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

    def release_next(self) -> tuple[Sighting, JsonObject] | None:
        """Release the first object whose turn has come, and return it as it is now stored."""
        now, reader = time.time(), Reader(self._lookup, _TIMEOUT_SECONDS)
        queue = queue_of(self._tracker.busy(), self._gates, now)
        held = {each.holder.member for each in queue}
        self._refusals = {key: v for key, v in self._refusals.items() if key in held}
        # Those with the same groups in the same pools wait for the same thing.
        waiting = set()
        for each in queue:
            member = each.holder.member
            gate = self._gates[member.gate]
            pools = tuple(
                (n, gate.groups[n].pool_of(member.namespace))
                for n in each.groups
                if n in gate.groups
            )
            is_special = each.is_emergency or self._tracker.is_soaking(member)
            is_strict = gate.action_in(member.namespace) is Action.DENY
            if (is_strict and pools in waiting and not is_special) or self._refusals.get(
                member, (0, 0)
            )[1] > now:
                continue
            write = _release_of(gate, each)
            if _is_paused(gate, write, reader, now):
                continue
            decision = decide(gate, write, reader, now) if is_strict else None
            if decision and decision.answer is Answer.DENY:
                if decision.wait and decision.wait.group:
                    waiting.add(pools)
            elif stored := self._release(gate, write, member):
                return each, stored
        return None

    def restart_stopped(self) -> None:
        """Give pods to each held Deployment that was scaled up from none."""
        for each in self._tracker.busy():
            gate = self._gates[each.holder.member.gate]
            rule = gate.definition.hold
            if each.held_since and not each.is_healthy and rule and rule.keep_replica_sets:
                try:
                    self._scale_up(gate, orjson.loads(each.stored))
                except (ApiError, LookupFailed) as error:
                    fields = {"object": str(each.holder.member), "cause": str(error)}
                    _log.warning("cannot scale a held object up", extra=fields)

    def _release(self, gate: Gate, write: Write, member: Member) -> JsonObject | None:
        path = path_of(write.resource, write.old)
        try:
            stored = self._client.patch(path, self._patch_for(gate, write, path))
        except ApiError as error:
            if error.status != HTTPStatus.CONFLICT:
                failures = self._refusals.get(member, (0, 0))[0] + 1
                delay = min(back_off(failures), _LONGEST_DELAY_SECONDS)
                self._refusals[member] = failures, time.time() + delay
                _log.warning("cannot release", extra={"object": str(member), "cause": str(error)})
            return None
        _log.info("released", extra={"object": str(member)})
        return stored

    def _patch_for(self, gate: Gate, write: Write, path: str) -> list[JsonObject]:
        """Restore the fields only if the webhook will not, as that makes them ours."""
        old, version = write.old, metadata_of(write.old)["resourceVersion"]
        wanted = with_value(old, ("metadata", "annotations", HOLD_ANNOTATION), None)
        if not holding_groups(gate, write):
            body = merge_patch(old, wanted)
            result, _ = self._client.dry_run("PATCH", path, body, MERGE_PATCH)
            if write.new and result["spec"] == old["spec"]:
                wanted = write.new
        # Unlike a failed test, a stale version is a conflict.
        guard = {"op": "replace", "path": "/metadata/resourceVersion", "value": version}
        return [guard, *make_patch(old, wanted).patch]

    def _scale_up(self, gate: Gate, owner: JsonObject) -> None:
        """With no pods anywhere, the controller would give them all to the held template."""
        hold, wanted, metadata = hold_of(gate, owner), replicas_of(owner), metadata_of(owner)
        if not (hold and wanted) or value_at(owner, ("status", "replicas")):
            return
        labels = value_at(owner, ("spec", "selector", "matchLabels")) or {}
        query = Query("apps", "v1", "replicasets", metadata["namespace"], labels=labels)
        found = self._lookup.find(query, _TIMEOUT_SECONDS)
        running = [
            e for e in found if metadata["uid"] in owner_uids(e) and is_running(gate, e, hold)
        ]
        if not running or any(map(replicas_of, running)):
            return
        newest = max(running, key=lambda each: metadata_of(each)["creationTimestamp"])
        # If this annotation differed, the controller would never get past scaling.
        scaled = with_value(
            with_value(newest, ("spec", "replicas"), wanted), _DESIRED_REPLICAS, str(wanted)
        )
        path = resource_path(
            "apps", "v1", "replicasets", metadata["namespace"], metadata_of(newest)["name"]
        )
        self._client.patch(path, make_patch(newest, scaled).patch)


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
