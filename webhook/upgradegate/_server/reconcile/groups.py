"""Following the groups' members: keeping the roster, and releasing held objects."""

import logging
import math
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from http import HTTPStatus
from threading import Event, Lock

import orjson

from upgradegate._gates import (
    ROSTER_ANNOTATION,
    BulkLookup,
    Config,
    Gate,
    Lookup,
    LookupFailed,
    Member,
    Reader,
    Resource,
    Roster,
    State,
    encoded,
    read_roster,
    roster_in,
    roster_query,
)
from upgradegate._kube.client import ApiError, Client, resource_path
from upgradegate._kube.objects import JsonObject, metadata_of
from upgradegate._server.reconcile.releasing import Releaser
from upgradegate._server.reconcile.tracking import Sighting, Tracker, sight
from upgradegate._server.reconcile.watching import list_and_watch, watch_in_steps

_log = logging.getLogger(__name__)
_TIMEOUT_SECONDS = 30
_PAGE_SIZE = 250
# A pod, a deadline or a freeze can change what is due, with no event for the member.
_POLL_SECONDS = 0.5
_LOOK_AGAIN_SECONDS = 2.0
_LOOKS_A_SECOND = 25
# The roster is trusted for half a claim's life, so one or two renewals may be late.
_RENEWALS_A_CLAIM = 7


def dates_by_gate(known_until: Mapping[tuple[str, str], float]) -> dict[str, float]:
    """Give each gate the earliest time of its kinds."""
    return {
        gate: min(at for (other, _), at in known_until.items() if other == gate)
        for gate, _ in known_until
    }


def has_fallen_behind(ours: Roster, stored: Roster, step: float, now: float) -> bool:
    """Whether another copy of this process knows more of some gate, and less of none."""
    leads = [
        stored.dates[gate] - at
        for gate, at in ours.dates.items()
        if stored.dates.get(gate, math.inf) < now + step
    ]
    return bool(leads) and max(leads) > step and min(leads) >= -step


class GroupKeeper:
    """Its `loops` each need a thread."""

    def __init__(self, client: Client, lookup: Lookup, config: Config, stop: Event) -> None:
        assert config.settings.leases
        self._client, self._lookup, self._stop = client, lookup, stop
        self._leases = config.settings.leases
        self._gates = {each.name: each for each in (*config.gates, *config.disabled_gates)}
        self._watched = [
            (gate, resource)
            for gate in config.watched_gates
            for resource in gate.definition.resources
        ]
        self._has_groups = bool(config.groups)
        self._tracker = Tracker(self._gates)
        self._releaser = Releaser(client, lookup, self._gates, self._tracker)
        self._has_soaks, self._changed = Event(), Event()
        self._step = math.ceil(self._leases.claim_seconds / _RENEWALS_A_CLAIM)
        # For each gate and kind, the time up to which every change has been noted.
        self._known_until = {(gate.name, each.kind): 0.0 for gate, each in self._watched}
        self._publishing = Lock()
        self._written = Roster({}, {}, {})

    def loops(self) -> Iterator[Callable[[], None]]:
        if self._watched:
            yield from (self._keep_roster, self._release, self._look_again)
        yield from (partial(self._watch, *each) for each in self._watched)

    def _watch(self, gate: Gate, resource: Resource) -> None:
        path = ""

        def on_current(until: float) -> None:
            self._known_until[gate.name, resource.kind] = until

        def relist() -> str:
            nonlocal path
            started, path = time.time(), self._served_path(resource)
            try:
                version = self._see_all(gate, resource, path)
            except ApiError as error:
                if error.status == HTTPStatus.NOT_FOUND:
                    self._tracker.forget_all_but(gate, resource, ())
                    on_current(started)
                raise
            on_current(started)
            return version

        def on_event(event: JsonObject) -> None:
            if event["type"] == "DELETED":
                self._tracker.note(Member.of(gate, resource, event["object"]), None, time.time())
                self._changed.set()
            else:
                self._see(gate, resource, event["object"], self._lookup)

        self._has_soaks.wait()
        list_and_watch(
            self._client,
            resource.plural,
            self._stop,
            relist=relist,
            on_event=on_event,
            watch=lambda since: watch_in_steps(
                self._client, path, since, self._stop, seconds=self._step, on_current=on_current
            ),
            retry_seconds=self._step,
        )

    def _see_all(self, gate: Gate, resource: Resource, path: str) -> str:
        """Note every object, and return the resource version to watch from."""
        lookup, listed = BulkLookup(self._lookup, _TIMEOUT_SECONDS), set()
        for page in self._client.pages(path, {}, size=_PAGE_SIZE):
            kind = {"apiVersion": page["apiVersion"], "kind": resource.kind}
            listed |= {self._see(gate, resource, kind | item, lookup) for item in page["items"]}
        self._tracker.forget_all_but(gate, resource, listed)
        return str(page["metadata"]["resourceVersion"])

    def _served_path(self, resource: Resource) -> str:
        """Return the path of the first version that is served, or else of the first."""
        paths = [resource_path(resource.group, v, resource.plural) for v in resource.api_versions]
        for path in paths if len(paths) > 1 else ():
            with suppress(ApiError):
                self._client.get(f"{path}?limit=1")
                return path
        return paths[0]

    def _see(
        self,
        gate: Gate,
        resource: Resource,
        stored: JsonObject,
        lookup: Lookup,
        replacing: Sighting | None = None,
    ) -> Member:
        member, now = Member.of(gate, resource, stored), time.time()
        before = self._tracker.latest(member)
        if replacing or not before or before.version != metadata_of(stored)["resourceVersion"]:
            sighting = sight(gate, resource, stored, Reader(lookup, _TIMEOUT_SECONDS), now)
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
                self._see(
                    gate, each.resource, orjson.loads(each.stored), self._lookup, replacing=each
                )
            with self._surviving("cannot tend a held object's ReplicaSets"):
                self._releaser.tend_replica_sets()
            pause = max(_LOOK_AGAIN_SECONDS, len(due) / _LOOKS_A_SECOND)

    def _release(self) -> None:
        while not self._stop.is_set():
            self._changed.wait(_POLL_SECONDS)
            self._changed.clear()
            # The next decision must see the last release.
            self._publish()
            with self._surviving("cannot release"):
                if released := self._releaser.release_next():
                    held, stored = released
                    gate = self._gates[held.holder.member.gate]
                    self._see(gate, held.resource, stored, self._lookup, replacing=held)
                else:
                    # Events come in bursts.
                    self._stop.wait(_POLL_SECONDS / 5)

    def _keep_roster(self) -> None:
        """Renew the roster, however long a release takes."""
        self._recall_soaks()
        while not self._stop.wait(_POLL_SECONDS):
            self._publish()

    @contextmanager
    def _surviving(self, message: str) -> Iterator[None]:
        """Whatever an object does to a step, this process must go on renewing certificates."""
        try:
            yield
        except Exception:
            _log.exception(message)
            self._stop.wait(_LOOK_AGAIN_SECONDS)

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
        with self._publishing:
            dates, written = dates_by_gate(self._known_until), self._written
            if not (self._has_groups and all(dates.values())):
                return
            roster = self._tracker.roster(dates)
            is_due = any(at - written.dates.get(e, 0) >= self._step / 2 for e, at in dates.items())
            if not is_due and roster[1:] == written[1:]:
                return
            try:
                self._write(roster)
                self._written = roster
            except ApiError as error:
                if error.status != HTTPStatus.CONFLICT:
                    _log.error("cannot write the roster", extra={"cause": str(error)})
                    self._stop.wait(_LOOK_AGAIN_SECONDS)

    def _write(self, roster: Roster) -> None:
        query = roster_query(self._leases)
        annotations = {ROSTER_ANNOTATION: encoded(roster)}
        lease: JsonObject = {"metadata": {"name": query.name, "annotations": annotations}}
        collection = resource_path(query.group, query.version, query.plural, query.namespace)
        if not (found := self._client.find(f"{collection}/{query.name}")):
            self._client.create(collection, lease)
            return
        stored = roster_in(found)
        if not (stored and has_fallen_behind(roster, stored, self._step, time.time())):
            lease["metadata"]["resourceVersion"] = found["metadata"]["resourceVersion"]
            self._client.replace(f"{collection}/{query.name}", lease)
