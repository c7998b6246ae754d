"""Reading related objects live, inside a deadline.

A label is not an index. To answer a selector, an apiserver that cannot serve consistent lists from
its cache decodes every object of the resource in the namespace, however few match. So while one
read is under way, the lookups that differ from it only in their labels' values gather, and go as
one. A lookup never joins a read that has been sent, so it sees every write that came before it.
"""

import sys
import time
from collections import defaultdict
from concurrent.futures import Future
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from http import HTTPStatus
from threading import Event, Lock, Semaphore, Thread

from upgradegate._gates import LookupFailed, Query
from upgradegate._kube.client.rest import ApiError, Client, resource_path
from upgradegate._kube.memory import MIB, decoded_size
from upgradegate._kube.objects import JsonObject

_MOST_IN_A_BATCH = 64
# A read that hangs delays the next batch by no more than this.
_GATHER_SECONDS = 1.0
_READS_OF_A_RESOURCE = 8
_LARGE_READ_BYTES = 2 * MIB
_BUSY_PAUSE_SECONDS = 0.25

# A lookup's label values, in the order of its batch's keys.
_Values = tuple[str, ...]


@dataclass
class _Batch:
    """An answer of None means that the read left that lookup out, so it must ask again."""

    query: Query
    answers: defaultdict[_Values, Future[list[JsonObject] | None]] = field(
        default_factory=lambda: defaultdict(Future)
    )
    # That of its last lookup to give up.
    deadline: float = 0.0
    is_open: bool = True
    may_start: Event = field(default_factory=Event)

    @property
    def seconds_left(self) -> float:
        return max(self.deadline - time.monotonic(), 0)


@dataclass
class _Turns:
    """Each resource has its own, so that one which is slow holds up no other."""

    to_read: Semaphore = field(default_factory=lambda: Semaphore(_READS_OF_A_RESOURCE))
    to_read_much: Semaphore = field(default_factory=Semaphore)


class LiveLookup:
    """Safe to share between threads. One read keeps objects of at most `most_bytes` in memory."""

    def __init__(self, client: Client, most_bytes: int = sys.maxsize) -> None:
        self._client = client
        self._most_bytes = most_bytes
        self._lock = Lock()
        self._latest: dict[str, _Batch] = {}
        self._turns: defaultdict[tuple[str, str], _Turns] = defaultdict(_Turns)

    def find(self, query: Query, timeout: float) -> list[JsonObject]:
        if query.name == "":
            return []
        # A socket's timeout bounds neither name resolution, nor a credential plugin, nor an
        # answer that trickles in. Waiting for a thread bounds them all.
        deadline = time.monotonic() + timeout
        try:
            while (left := deadline - time.monotonic()) > 0:
                if (found := self._join(query, deadline).result(left)) is not None:
                    return found
        except TimeoutError:
            pass
        except ApiError as error:
            raise LookupFailed(str(error)) from error
        raise LookupFailed(f"the API did not answer within {timeout:.2g} s")

    def _join(self, query: Query, deadline: float) -> Future[list[JsonObject] | None]:
        keys = sorted(query.labels) if query.name is None else []
        shared = replace(query, labels=dict.fromkeys(keys, ""))
        lane = repr(shared)
        with self._lock:
            batch = previous = self._latest.get(lane)
            if not (batch and batch.is_open):
                batch = _Batch(shared, deadline=deadline)
                if not previous:
                    batch.may_start.set()
                turns = self._turns[query.group, query.plural]
                Thread(target=self._run, args=(lane, batch, turns), daemon=True).start()
                self._latest[lane] = batch
            batch.deadline = max(batch.deadline, deadline)
            answer = batch.answers[tuple(query.labels[key] for key in keys)]
            if len(batch.answers) == _MOST_IN_A_BATCH:
                batch.is_open = False
                batch.may_start.set()
            return answer

    def _run(self, lane: str, batch: _Batch, turns: _Turns) -> None:
        batch.may_start.wait(min(_GATHER_SECONDS, batch.seconds_left / 2))
        has_turn = turns.to_read.acquire(timeout=batch.seconds_left)
        with self._lock:
            batch.is_open = False
        try:
            found = self._read_when_allowed(batch, turns) if has_turn else {}
        except Exception as error:
            for answer in batch.answers.values():
                answer.set_exception(error)
        else:
            for values, answer in batch.answers.items():
                answer.set_result(found.get(values))
        if has_turn:
            turns.to_read.release()
        with self._lock:
            if (latest := self._latest.get(lane)) is batch:
                del self._latest[lane]
            elif latest:
                latest.may_start.set()

    def _read_when_allowed(self, batch: _Batch, turns: _Turns) -> dict[_Values, list[JsonObject]]:
        while True:
            try:
                return self._read(batch, turns)
            except ApiError as error:
                if error.status == HTTPStatus.NOT_FOUND:
                    return {values: [] for values in batch.answers}
                # 429 is also the answer while the cache of a newly served resource fills.
                is_busy = error.status == HTTPStatus.TOO_MANY_REQUESTS or error.retry_after
                pause = error.retry_after or _BUSY_PAUSE_SECONDS
                if not is_busy or pause >= batch.seconds_left:
                    raise
            time.sleep(pause)

    def _read(self, batch: _Batch, turns: _Turns) -> dict[_Values, list[JsonObject]]:
        query = batch.query
        path = resource_path(query.group, query.version, query.plural, query.namespace, query.name)
        if query.name:
            return {(): [query.trim(self._client.get(path, timeout=batch.seconds_left))]}
        objects = self._client.stream(
            path, _selector(batch), batch.deadline, metadata_only=query.fields == ()
        )
        matches = _Matches(batch, self._most_bytes)
        with closing(objects), ExitStack() as held:
            is_large = False
            for stored in objects:
                matches.add(stored)
                if not is_large and matches.size > _LARGE_READ_BYTES:
                    if not (is_large := turns.to_read_much.acquire(timeout=batch.seconds_left)):
                        return {}
                    held.callback(turns.to_read_much.release)
        return matches.objects


class _Matches:
    """Each lookup's objects. Where they do not fit together, the largest lookup is left out."""

    def __init__(self, batch: _Batch, most_bytes: int) -> None:
        self.objects: dict[_Values, list[JsonObject]] = {values: [] for values in batch.answers}
        self.size = 0
        self._sizes = dict.fromkeys(batch.answers, 0)
        self._query = batch.query
        self._most_bytes = most_bytes

    def add(self, stored: JsonObject) -> None:
        labels = stored.get("metadata", {}).get("labels") or {}
        values = tuple(labels.get(key) for key in self._query.labels)
        if values not in self.objects:
            return
        kept = self._query.trim(stored)
        size = decoded_size(kept)
        self.objects[values].append(kept)
        self._sizes[values] += size
        self.size += size
        while self.size > self._most_bytes:
            if len(self.objects) == 1:
                limit = f"the limit of {self._most_bytes // MIB} MiB"
                raise ApiError(f"the matching {self._query.plural} take more memory than {limit}")
            largest = max(self._sizes, key=self._sizes.__getitem__)
            self.size -= self._sizes.pop(largest)
            del self.objects[largest]


def _selector(batch: _Batch) -> str:
    """With several keys, it may also match mixtures of values that no lookup asked for."""
    columns = zip(batch.query.labels, zip(*batch.answers, strict=True), strict=True)
    return ",".join(_requirement(key, sorted(set(values))) for key, values in columns)


def _requirement(key: str, values: list[str]) -> str:
    return f"{key}={values[0]}" if len(values) == 1 else f"{key} in ({','.join(values)})"
