"""Having a GitOps controller try again after it has given up on a write that a gate refused."""

import logging
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from http import HTTPStatus
from threading import Event
from typing import NamedTuple

from upgradegate._gates import Lookup, LookupFailed, Reader
from upgradegate._gates.decision import Decision, Write
from upgradegate._gates.gate import Action, Gate
from upgradegate._gates.listing import in_any_version
from upgradegate._gates.table import Answer, State
from upgradegate._gates.target import OVERRIDE_ANNOTATION, override_of
from upgradegate._gates.turns.deciding import decide_in_turn
from upgradegate._kube.client.rest import ApiError, Client, resource_path
from upgradegate._kube.objects import JsonObject, namespace_of
from upgradegate._server.reconcile.deployers import Denied, Deployer, Stall

_log = logging.getLogger(__name__)
# An Application lists every object that it deploys.
_PAGE_SIZE = 50
_RELIST_SECONDS = 1.0
_POLL_SECONDS = 30.0
_LOOK_SECONDS = 10.0
_FIRST_DELAY_SECONDS = 15.0
_LONGEST_DELAY_SECONDS = 600.0
_MEMORY_SECONDS = 24 * 3600.0
_TIMEOUT_SECONDS = 15


class _Stalled(NamedTuple):
    source: JsonObject
    stall: Stall


@dataclass
class _Tries:
    count: int = 0
    # When it was last resumed, or else last seen at work.
    since: float = 0.0

    @property
    def due(self) -> float:
        delay = _FIRST_DELAY_SECONDS * 2.0 ** min(self.count, 16)
        return self.since + min(delay, _LONGEST_DELAY_SECONDS)


class Resumer:
    """For one kind of deployer. Run `watch` and `keep_resuming`, each in a thread."""

    def __init__(
        self, deployer: Deployer, client: Client, gates: Sequence[Gate], lookup: Lookup
    ) -> None:
        self._deployer = deployer
        self._client = client
        self._gates = gates
        self._lookup = lookup
        self._stalled: dict[str, _Stalled] = {}
        self._tries: dict[tuple[str, ...], _Tries] = {}
        self._were_stalled: set[tuple[str, ...]] = set()

    def watch(self, stop: Event) -> None:
        trouble = None
        while not stop.is_set():
            try:
                since, trouble = self.read_all(), None
                for event in self._client.watch(self._path(), {}, since):
                    self._note(event["object"], self._stalled, event["type"] == "DELETED")
            except ApiError as error:
                if error.status not in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE) and not trouble:
                    fields = {"resource": self._deployer.plural, "cause": error}
                    _log.warning("cannot watch for deployers that have given up", extra=fields)
                trouble = None if error.status == HTTPStatus.GONE else error
            stop.wait(_POLL_SECONDS if trouble else _RELIST_SECONDS)

    def keep_resuming(self, stop: Event) -> None:
        while not stop.wait(_LOOK_SECONDS):
            self.resume_due(time.monotonic())

    def read_all(self) -> str:
        """Gives the list's resource version."""
        stalled: dict[str, _Stalled] = {}
        for page in self._client.pages(self._path(), {}, size=_PAGE_SIZE):
            for source in page["items"]:
                self._note(source, stalled)
        self._stalled = stalled
        return str(page["metadata"]["resourceVersion"])

    def resume_due(self, now: float) -> None:
        """A try that gets another object through is progress, so its delays start over."""
        stalled = {
            (path, each.stall.revision, *sorted(map(str, each.stall.denied))): each
            for path, each in self._stalled.copy().items()
        }
        self._tries = {k: v for k, v in self._tries.items() if now - v.since < _MEMORY_SECONDS}
        for key, each in stalled.items():
            tries = self._tries.setdefault(key, _Tries(since=now))
            if key not in self._were_stalled:
                tries.since = now
            if now >= tries.due and self._resume(key[0], each):
                tries.count, tries.since = tries.count + 1, now
        self._were_stalled = set(stalled)

    def _note(self, source: JsonObject, found: dict[str, _Stalled], is_gone: bool = False) -> None:
        path = self._path(source["metadata"]["namespace"], source["metadata"]["name"])
        earlier = self._stalled.get(path)
        stall = self._deployer.stall_of(source, earlier.stall if earlier else None)
        if stall and not is_gone:
            # An outage can stall every deployer at once, so only what the patch needs is kept.
            kept = {k: v for k, v in source["metadata"].items() if k != "managedFields"}
            found[path] = _Stalled({"metadata": kept}, stall)
        else:
            found.pop(path, None)

    def _resume(self, path: str, stalled: _Stalled) -> bool:
        """Whether that counts as a try. It waits only while no denied object could get through."""
        source, stall = stalled
        try:
            if stall.denied and all(
                is_still_denied(each, stall.message, self._gates, self._lookup)
                for each in stall.denied
            ):
                return False
            token = datetime.now(UTC).isoformat()
            self._client.patch(path, self._deployer.patch(source, stall, token))
            _log.info("resumed a deployer", extra={"resource": path})
        except ApiError as error:
            if error.status in (HTTPStatus.CONFLICT, HTTPStatus.NOT_FOUND):
                return False
            _log.error("cannot resume a deployer", extra={"resource": path, "cause": error})
        # Whatever an object does to a gate, this process must go on renewing certificates.
        except Exception:
            _log.exception("cannot resume a deployer", extra={"resource": path})
        return True

    def _path(self, namespace: str | None = None, name: str | None = None) -> str:
        kind = self._deployer
        return resource_path(kind.group, kind.version, kind.plural, namespace, name)


def is_still_denied(denied: Denied, message: str, gates: Sequence[Gate], lookup: Lookup) -> bool:
    """False if that cannot be told. `message` holds the denial, and so the override it offered."""
    find = partial(lookup.find, timeout=_TIMEOUT_SECONDS)
    offered = re.findall(rf"{OVERRIDE_ANNOTATION}=([^\s,]+)", message)
    candidates = [
        (gate, resource)
        for gate in gates
        for resource in gate.definition.resources
        if resource.kind == denied.kind
    ]
    for gate, resource in candidates:
        with suppress(LookupFailed):
            named = partial(in_any_version, gate, resource, find, name=denied.name)
            # A deployer gives its own namespace for an object that has none.
            for stored in named(denied.namespace) or named(""):
                denies = gate.action_in(namespace_of(stored)) is Action.DENY
                if denies and override_of(stored) not in offered:
                    reader = Reader(lookup, _TIMEOUT_SECONDS)
                    upgrade = decide_in_turn(gate, Write(resource, stored), reader, time.time())
                    if upgrade and _admits_no_upgrade(upgrade):
                        return True
    return False


def _admits_no_upgrade(upgrade: Decision) -> bool:
    """While a rollout is Retrying, the write may pass as a fix."""
    if upgrade.answer is not Answer.DENY or not upgrade.rollout:
        return False
    if upgrade.wait:
        return not upgrade.wait.failure
    return upgrade.rollout.state in (State.UNOBSERVED, State.ROLLING_OUT)
