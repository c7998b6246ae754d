"""Following the groups' members: keeping the roster, and releasing held objects."""

import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from threading import Event

import orjson

from upgradegate._gates import (
    ROSTER_ANNOTATION,
    Config,
    Gate,
    Lookup,
    LookupFailed,
    Member,
    Reader,
    Resource,
    Roster,
    State,
    awaited_groups,
    encoded,
    read_roster,
    roster_query,
)
from upgradegate._kube.client import ApiError, Client, resource_path
from upgradegate._kube.objects import JsonObject, metadata_of
from upgradegate._server.reconcile.releasing import Releaser
from upgradegate._server.reconcile.tracking import Sighting, Tracker, sight
from upgradegate._server.reconcile.watching import list_and_watch

_log = logging.getLogger(__name__)
_TIMEOUT_SECONDS = 30
# As many as one read can answer for.
_LOOKUPS_AT_ONCE = 64
# A pod, a deadline or a freeze can change what is due, with no event for the member.
_POLL_SECONDS = 0.5
_LOOK_AGAIN_SECONDS = 2.0
_LOOKS_A_SECOND = 25


class GroupKeeper:
    """Its `loops` each need a thread."""

    def __init__(self, client: Client, lookup: Lookup, config: Config, stop: Event) -> None:
        assert config.settings.leases
        self._client, self._lookup, self._stop = client, lookup, stop
        self._leases = config.settings.leases
        self._gates = {each.name: each for each in (*config.gates, *config.disabled_gates)}
        groups = awaited_groups({each.name: each for each in config.groups}).values()
        names = {name for group in groups for name in group.gates} | {*config.settings.drain_holds}
        self._watched = [
            (self._gates[name], resource)
            for name in sorted(names & self._gates.keys())
            for resource in self._gates[name].definition.resources
        ]
        self._has_groups = bool(groups)
        self._tracker = Tracker(self._gates)
        self._releaser = Releaser(client, lookup, self._gates, self._tracker)
        self._pool = ThreadPoolExecutor(_LOOKUPS_AT_ONCE)
        self._has_soaks, self._changed = Event(), Event()
        # The gates and kinds whose every object is known, and whose watch is running.
        self._current: set[tuple[str, str]] = set()
        self._written = Roster(0, {}, {})

    def loops(self) -> Iterator[Callable[[], None]]:
        if self._watched:
            yield from (self._act, self._look_again)
        yield from (partial(self._watch, *each) for each in self._watched)

    def _watch(self, gate: Gate, resource: Resource) -> None:
        key = gate.name, resource.kind

        def relist(path: str) -> str:
            listed: set[Member] = set()
            try:
                for page in self._client.pages(path, {}, size=_LOOKUPS_AT_ONCE):
                    kind = {"apiVersion": page["apiVersion"], "kind": resource.kind}
                    items = [{**kind, **item} for item in page["items"]]
                    listed.update(self._pool.map(partial(self._see, gate, resource), items))
            except ApiError as error:
                if error.status == HTTPStatus.NOT_FOUND:
                    self._tracker.forget_all_but(gate, resource, ())
                    self._current.add(key)
                raise
            self._tracker.forget_all_but(gate, resource, listed)
            self._current.add(key)
            self._changed.set()
            return str(page["metadata"]["resourceVersion"])

        def on_event(event: JsonObject) -> None:
            if event["type"] == "DELETED":
                self._tracker.note(Member.of(gate, resource, event["object"]), None, time.time())
            else:
                self._see(gate, resource, event["object"])

        self._has_soaks.wait()
        path = self._served_path(resource)
        list_and_watch(
            self._client,
            path,
            self._stop,
            relist=partial(relist, path),
            on_event=on_event,
            on_failure=partial(self._current.discard, key),
        )

    def _served_path(self, resource: Resource) -> str:
        """Return the path of the first version that is served, or else of the first."""
        paths = [resource_path(resource.group, v, resource.plural) for v in resource.api_versions]
        for path in paths if len(paths) > 1 else ():
            with suppress(ApiError):
                self._client.get(f"{path}?limit=1")
                return path
        return paths[0]

    def _see(
        self, gate: Gate, resource: Resource, stored: JsonObject, replacing: Sighting | None = None
    ) -> Member:
        member, now = Member.of(gate, resource, stored), time.time()
        before = self._tracker.latest(member)
        if replacing or not before or before.version != metadata_of(stored)["resourceVersion"]:
            sighting = sight(gate, resource, stored, Reader(self._lookup, _TIMEOUT_SECONDS), now)
            self._tracker.note(member, sighting, now, replacing=replacing)
            if before or sighting:
                self._changed.set()
        return member

    def _look_again(self) -> None:
        """Find the state of each busy member anew, as related objects and time change it."""
        pause = _LOOK_AGAIN_SECONDS
        while not self._stop.wait(pause):
            busy = self._tracker.busy()
            due = [e for e in busy if not (e.holder.state is State.HELD and e.is_healthy)]
            for each in due:
                gate = self._gates[each.holder.member.gate]
                self._see(gate, each.resource, orjson.loads(each.stored), replacing=each)
            self._releaser.restart_stopped()
            pause = max(_LOOK_AGAIN_SECONDS, len(due) / _LOOKS_A_SECOND)

    def _act(self) -> None:
        self._recall_soaks()
        while not self._stop.is_set():
            self._changed.wait(_POLL_SECONDS)
            self._changed.clear()
            if len(self._current) == len(self._watched):
                self._publish()
            if released := self._releaser.release_next():
                held, stored = released
                gate = self._gates[held.holder.member.gate]
                self._see(gate, held.resource, stored, replacing=held)
            else:
                # Events come in bursts.
                self._stop.wait(_POLL_SECONDS / 5)

    def _recall_soaks(self) -> None:
        while self._has_groups and not self._stop.is_set():
            try:
                self._tracker.recall(
                    read_roster(self._leases, Reader(self._lookup, _TIMEOUT_SECONDS))
                )
                break
            except LookupFailed as failure:
                _log.error("cannot read the roster", extra={"cause": str(failure)})
                self._stop.wait(_LOOK_AGAIN_SECONDS)
        self._has_soaks.set()

    def _publish(self) -> None:
        roster = self._tracker.roster(time.time())
        is_due = roster.written_at - self._written.written_at > self._leases.claim_seconds / 7
        if not (self._has_groups and (is_due or roster[1:] != self._written[1:])):
            return
        query = roster_query(self._leases)
        annotations = {ROSTER_ANNOTATION: encoded(roster)}
        lease: JsonObject = {"metadata": {"name": query.name, "annotations": annotations}}
        collection = resource_path(query.group, query.version, query.plural, query.namespace)
        try:
            if found := self._client.find(f"{collection}/{query.name}"):
                lease["metadata"]["resourceVersion"] = found["metadata"]["resourceVersion"]
                self._client.replace(f"{collection}/{query.name}", lease)
            else:
                self._client.create(collection, lease)
            self._written = roster
        except ApiError as error:
            if error.status != HTTPStatus.CONFLICT:
                _log.error("cannot write the roster", extra={"cause": str(error)})
                self._stop.wait(_LOOK_AGAIN_SECONDS)
