"""Events for denials, overrides and holds, written by a thread that no verdict waits for."""

import logging
import time
from collections.abc import Callable
from queue import SimpleQueue
from threading import Lock, Thread

from upgradegate._kube.client import ApiError, Client, resource_path
from upgradegate._kube.objects import JsonObject, metadata_of, timestamp
from upgradegate._kube.text import printable
from upgradegate._server.admission import Outcome, Request, Verdict

_log = logging.getLogger(__name__)
_OVERRIDDEN, _DENIED, _WOULD_DENY = "UpgradeOverridden", "UpgradeDenied", "UpgradeWouldBeDenied"
_HELD, _RELEASED = "UpgradeHeld", "UpgradeReleased"
_OUT_OF_TURN, _OUT_OF_ORDER = "UpgradeStartedOutOfTurn", "UpgradeOutOfOrder"
_REASONS = (_OVERRIDDEN, _DENIED, _WOULD_DENY, _HELD, _RELEASED, _OUT_OF_TURN, _OUT_OF_ORDER)
# For each reason, so that no flood of denials can crowd out an override.
_BURST = 100
_PER_SECOND = 1.0
_REPEAT_SECONDS = 60
_LONGEST_MESSAGE = 4096
_LONGEST_NAME = 253


class EventRecorder:
    """Writes Events, within limits that each process keeps for itself.

    Safe to share between threads, and to make before a fork.
    """

    def __init__(self, client: Client, clock: Callable[[], float] = time.monotonic) -> None:
        self._client = client
        self._clock = clock
        self._lock = Lock()
        self._buckets = {reason: _TokenBucket() for reason in _REASONS}
        # When each was recorded, the oldest first. The buckets bound it.
        self._recent: dict[int, float] = {}
        self._queue: SimpleQueue[JsonObject] = SimpleQueue()
        self._is_writing = False
        self._quiet_until = 0.0

    def record(self, request: Request, verdict: Verdict) -> None:
        """Queue the verdict's Event, unless it is a repeat or past the limits."""
        if request.dry_run or not verdict.event_message or not (reason := _reason_for(verdict)):
            return
        # A client tries a denied write again, and the apiserver one that met a conflict.
        subject = request.group, request.kind, request.namespace, request.name, request.user
        generation = str(metadata_of(request.old_object).get("generation"))
        key = hash((reason, subject, generation, verdict.audit.get("target")))
        with self._lock:
            now = self._clock()
            while self._recent and next(iter(self._recent.values())) <= now - _REPEAT_SECONDS:
                del self._recent[next(iter(self._recent))]
            if key in self._recent:
                return
            if not self._buckets[reason].take(now):
                self._warn_of_drop(f"there are too many with the reason {reason}")
                return
            self._recent[key] = now
            self._queue.put(_event(reason, request, verdict))
            if not self._is_writing:
                self._start_writer()

    def _start_writer(self) -> None:
        try:
            Thread(target=self._write_all, daemon=True).start()
            self._is_writing = True
        except RuntimeError as error:
            self._warn_of_drop(str(error))

    def _write_all(self) -> None:
        while True:
            event = self._queue.get()
            path = resource_path("", "v1", "events", event["metadata"]["namespace"])
            try:
                self._client.create(path, event)
            except ApiError as error:
                self._warn_of_drop(str(error))
            with self._lock:
                self._buckets[event["reason"]].waiting -= 1

    def _warn_of_drop(self, cause: str) -> None:
        if (now := self._clock()) >= self._quiet_until:
            self._quiet_until = now + _REPEAT_SECONDS
            _log.warning("dropping Events", extra={"cause": cause})


class _TokenBucket:
    """A rate limit, which also bounds the Events that wait for a slow API."""

    def __init__(self) -> None:
        self.waiting = 0
        self._tokens = float(_BURST)
        self._counted_at = 0.0

    def take(self, now: float) -> bool:
        self._tokens = min(self._tokens + (now - self._counted_at) * _PER_SECOND, _BURST)
        self._counted_at = now
        if self._tokens < 1 or self.waiting >= _BURST:
            return False
        self._tokens -= 1
        self.waiting += 1
        return True


def _reason_for(verdict: Verdict) -> str:
    if verdict.outcome is Outcome.WARNED and "would-deny" in verdict.audit:
        return _WOULD_DENY
    hold = verdict.audit.get("hold", "")
    if hold == "emergency":
        return _OUT_OF_TURN
    by_outcome = {Outcome.OVERRIDDEN: _OVERRIDDEN, Outcome.DENIED: _DENIED, Outcome.HELD: _HELD}
    if verdict.outcome in by_outcome:
        return by_outcome[verdict.outcome]
    if "out-of-order" in verdict.audit:
        return _OUT_OF_ORDER
    return _RELEASED if hold else ""


def _event(reason: str, request: Request, verdict: Verdict) -> JsonObject:
    name, namespace = request.name[:_LONGEST_NAME], request.namespace[:_LONGEST_NAME]
    uid = metadata_of(request.old_object or request.object).get("uid")
    user = request.user[:_LONGEST_NAME] or "an unknown user"
    message = f"Write by {user}: {verdict.event_message}"
    now = timestamp(time.time())
    return {
        "metadata": {
            "name": f"{name[:200]}.{time.time_ns():x}",
            "namespace": namespace or "default",
        },
        "involvedObject": {
            "apiVersion": f"{request.group}/{request.version}".removeprefix("/"),
            "kind": request.kind,
            "namespace": namespace,
            "name": name,
            "uid": uid[:_LONGEST_NAME] if isinstance(uid, str) else "",
        },
        "type": "Normal" if reason in (_HELD, _RELEASED) else "Warning",
        "reason": reason,
        "message": printable(message[:_LONGEST_MESSAGE]),
        "source": {"component": "upgradegate"},
        "firstTimestamp": now,
        "lastTimestamp": now,
        "count": 1,
    }
