"""Having a GitOps controller try again after it has given up on a write that a gate refused.

Each try runs the deployer's hooks again, so it waits until a denied object could be admitted, and
tries are ever further apart. Only that delay applies where the error names no object that can be
read here: after a failed call, for another cluster, and for a HelmRelease with `upgrade.force`.

A refused server-side diff soon leaves no sign, so each Application with a gated object is refreshed
once at the start. A stored note would miss a refusal that came while nothing was watching.

The only other way to lose no change would be to admit the overlap, even of a cluster upgrade.
"""

import logging
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from http import HTTPStatus
from threading import Event
from typing import NamedTuple

from upgradegate._gates import (
    OVERRIDE_ANNOTATION,
    Action,
    Answer,
    Decision,
    Gate,
    Lookup,
    LookupFailed,
    Reader,
    State,
    Write,
    decide,
    in_any_version,
    is_covered,
    override_of,
)
from upgradegate._kube.client import ApiError, Client, resource_path
from upgradegate._kube.objects import JsonObject, namespace_of
from upgradegate._server.reconcile.deployers import Denied, Deployer, Stall
from upgradegate._server.reconcile.watching import list_and_watch, list_each

_log = logging.getLogger(__name__)
# An Application lists every object that it deploys.
_PAGE_SIZE = 50
_RETRY_SECONDS = 30.0
_TICK_SECONDS = 10.0
_FIRST_DELAY_SECONDS = 15.0
_LONGEST_DELAY_SECONDS = 600.0
_FORGET_AFTER_SECONDS = 24 * 3600.0
_TIMEOUT_SECONDS = 15


class _Stalled(NamedTuple):
    source: JsonObject
    stall: Stall


@dataclass
class _Backoff:
    count: int = 0
    # When it was last resumed, or else last seen at work.
    since: float = 0.0

    @property
    def due(self) -> float:
        delay = _FIRST_DELAY_SECONDS * 2.0 ** min(self.count, 16)
        return self.since + min(delay, _LONGEST_DELAY_SECONDS)


class Resumer:
    """Resumes one kind of deployer. Run `watch` and `keep_resuming`, each in a thread."""

    def __init__(
        self, deployer: Deployer, client: Client, gates: Sequence[Gate], lookup: Lookup
    ) -> None:
        self._deployer = deployer
        self._client = client
        self._gates = gates
        self._lookup = lookup
        self._stalled: dict[str, _Stalled] = {}
        self._backoffs: dict[tuple[str, ...], _Backoff] = {}
        self._were_stalled: set[tuple[str, ...]] = set()
        self._has_listed = False

    def watch(self, stop: Event) -> None:
        def on_event(event: JsonObject) -> None:
            self._note(event["object"], self._stalled, event["type"] == "DELETED")

        list_and_watch(
            self._client,
            self._path(),
            stop,
            relist=self.read_all,
            on_event=on_event,
            retry_seconds=_RETRY_SECONDS,
        )

    def keep_resuming(self, stop: Event) -> None:
        while not stop.wait(_TICK_SECONDS):
            self.resume_due(time.monotonic())

    def read_all(self) -> str:
        """Find every stalled deployer afresh, and return the list's resource version."""
        stalled: dict[str, _Stalled] = {}
        since = list_each(
            self._client, self._path(), _PAGE_SIZE, partial(self._note, found=stalled)
        )
        self._stalled, self._has_listed = stalled, True
        return since

    def resume_due(self, now: float) -> None:
        """Resume each deployer whose delay is over. Getting an object through resets its delay."""
        stalled = {
            (path, each.stall.revision, *sorted(map(str, each.stall.denied))): each
            for path, each in self._stalled.copy().items()
        }
        self._backoffs = {
            k: v for k, v in self._backoffs.items() if now - v.since < _FORGET_AFTER_SECONDS
        }
        for key, each in stalled.items():
            backoff = self._backoffs.setdefault(key, _Backoff(since=now))
            if key not in self._were_stalled:
                backoff.since = now
            if now >= backoff.due and self._resume(key[0], each):
                backoff.count, backoff.since = backoff.count + 1, now
        self._were_stalled = set(stalled)

    def _note(self, source: JsonObject, found: dict[str, _Stalled], is_gone: bool = False) -> None:
        path = self._path(source["metadata"]["namespace"], source["metadata"]["name"])
        earlier = self._stalled.get(path)
        stall = self._deployer.stall_of(source, earlier.stall if earlier else None)
        if not (stall or self._has_listed) and self._may_hide_a_denial(source):
            stall = Stall("", "")
        if stall and not is_gone:
            # An outage can stall every deployer at once, so only what the patch needs is kept.
            kept = {k: v for k, v in source["metadata"].items() if k != "managedFields"}
            found[path] = _Stalled({"metadata": kept}, stall)
        else:
            found.pop(path, None)

    def _may_hide_a_denial(self, source: JsonObject) -> bool:
        try:
            return any(
                is_covered(gate, write.old)
                for each in self._deployer.may_hide(source)
                for gate, write in _upgrades_of(each, self._gates, self._lookup)
            )
        except LookupFailed:
            return True

    def _resume(self, path: str, stalled: _Stalled) -> bool:
        """Ask for another try, unless every object would be denied again. True if it asked."""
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
    """Whether a denied write is known to be denied again.

    `message` holds the denial, and so the override that it offered.
    """
    offered = re.findall(rf"{OVERRIDE_ANNOTATION}=([^\s,]+)", message)
    with suppress(LookupFailed):
        for gate, write in _upgrades_of(denied, gates, lookup):
            denies = gate.action_in(namespace_of(write.old)) is Action.DENY
            if denies and override_of(write.old) not in offered:
                upgrade = decide(gate, write, Reader(lookup, _TIMEOUT_SECONDS), time.time())
                if upgrade and _admits_no_upgrade(upgrade):
                    return True
    return False


def _upgrades_of(
    denied: Denied, gates: Sequence[Gate], lookup: Lookup
) -> Iterator[tuple[Gate, Write]]:
    """Read the object for each gate of its kind. Raises LookupFailed."""
    find = partial(lookup.find, timeout=_TIMEOUT_SECONDS)
    for gate in gates:
        for resource in (each for each in gate.definition.resources if each.kind == denied.kind):
            named = partial(in_any_version, gate, resource, find, name=denied.name)
            # A deployer gives its own namespace for an object that has none.
            for stored in named(denied.namespace) or named(""):
                yield gate, Write(resource, stored)


def _admits_no_upgrade(upgrade: Decision) -> bool:
    """Whether every upgrade is denied. While a rollout is Retrying, one may pass as a fix."""
    if upgrade.answer is not Answer.DENY or not upgrade.rollout:
        return False
    if upgrade.wait:
        return not upgrade.wait.failure
    return upgrade.rollout.state in (State.UNOBSERVED, State.ROLLING_OUT)
