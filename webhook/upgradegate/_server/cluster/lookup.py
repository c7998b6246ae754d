"""Reading related objects live, inside a deadline.

A label is not an index. To answer a selector, an apiserver that cannot serve consistent lists from
its cache decodes every object of the resource in the namespace, however few match. So while one
read is under way, the lookups that differ from it only in their labels' values gather, and go as
one. A lookup never joins a read that has been sent, so it sees every write that came before it.
"""

import sys
import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from http import HTTPStatus
from threading import Event, Lock, Semaphore, Thread
from typing import Any

from upgradegate._gates import LookupFailed, Packed, Query, pack
from upgradegate._kube.client import ApiError, Client, group_path, resource_path
from upgradegate._kube.memory import MIB, decoded_size
from upgradegate._kube.objects import JsonObject
from upgradegate._server.cluster.retrying import retrying_if_busy

_BATCH_SIZE = 64
# A read that hangs delays the next batch by no more than this.
_GATHER_SECONDS = 1.0
_READS_PER_RESOURCE = 8
_LARGE_READ_BYTES = 2 * MIB

# A lookup's label values, in the order of its batch's keys.
_Values = tuple[str, ...]


@dataclass
class _Batch:
    """Lookups that share one read. An answer of None means "left out, so ask again"."""

    query: Query
    answers: defaultdict[_Values, Future[Sequence[JsonObject] | None]] = field(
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
class _Limits:
    """Bounds one resource's concurrent reads, so that a slow resource holds up no other."""

    reads: Semaphore = field(default_factory=lambda: Semaphore(_READS_PER_RESOURCE))
    large_reads: Semaphore = field(default_factory=Semaphore)


class LiveLookup:
    """A lookup that asks the API. Safe to share between threads.

    One read keeps objects of at most `most_bytes` in memory.
    """

    def __init__(self, client: Client, most_bytes: int = sys.maxsize) -> None:
        self._client = client
        self._most_bytes = most_bytes
        self._lock = Lock()
        self._latest: dict[str, _Batch] = {}
        self._limits: defaultdict[tuple[str, str], _Limits] = defaultdict(_Limits)
        self._is_namespaced: dict[tuple[str, str], bool] = {}

    def find(self, query: Query, timeout: float) -> Sequence[JsonObject]:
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

    def _join(self, query: Query, deadline: float) -> Future[Sequence[JsonObject] | None]:
        keys = sorted(query.labels) if query.name is None else []
        shared = replace(query, labels=dict.fromkeys(keys, ""))
        batch_key = repr(shared)
        with self._lock:
            batch = previous = self._latest.get(batch_key)
            if not (batch and batch.is_open):
                batch = _Batch(shared, deadline=deadline)
                if not previous:
                    batch.may_start.set()
                limits = self._limits[query.group, query.plural]
                Thread(target=self._run, args=(batch_key, batch, limits), daemon=True).start()
                self._latest[batch_key] = batch
            batch.deadline = max(batch.deadline, deadline)
            answer = batch.answers[tuple(query.labels[key] for key in keys)]
            if len(batch.answers) == _BATCH_SIZE:
                batch.is_open = False
                batch.may_start.set()
            return answer

    def _run(self, batch_key: str, batch: _Batch, limits: _Limits) -> None:
        batch.may_start.wait(min(_GATHER_SECONDS, batch.seconds_left / 2))
        may_read = limits.reads.acquire(timeout=batch.seconds_left)
        with self._lock:
            batch.is_open = False
        try:
            found = self._read_with_retries(batch, limits) if may_read else {}
        except Exception as error:
            for answer in batch.answers.values():
                answer.set_exception(error)
        else:
            for values, answer in batch.answers.items():
                answer.set_result(found.get(values))
        if may_read:
            limits.reads.release()
        with self._lock:
            if (latest := self._latest.get(batch_key)) is batch:
                del self._latest[batch_key]
            elif latest:
                latest.may_start.set()

    def _read_with_retries(
        self, batch: _Batch, limits: _Limits
    ) -> dict[_Values, Sequence[JsonObject]]:
        try:
            return retrying_if_busy(lambda: self._read(batch, limits), lambda: batch.seconds_left)
        except ApiError as error:
            # RBAC answers before the apiserver looks for the resource.
            is_forbidden = error.status == HTTPStatus.FORBIDDEN
            if error.status == HTTPStatus.NOT_FOUND or (is_forbidden and self._lacks(batch)):
                return {values: [] for values in batch.answers}
            raise

    def _lacks(self, batch: _Batch) -> bool:
        """Whether the resource is known not to be served."""
        try:
            return self._discover(batch) is None
        except ApiError:
            return False

    def _discover(self, batch: _Batch) -> JsonObject | None:
        """Return the resource's entry in discovery, which anyone may ask."""
        path = f"{group_path(batch.query.group)}/{batch.query.version}"
        listed = (self._client.find(path, timeout=batch.seconds_left) or {}).get("resources", ())
        return next((each for each in listed if each["name"] == batch.query.plural), None)

    def _namespace_for(self, batch: _Batch) -> str | None:
        query = batch.query
        key = query.group, query.plural
        if not (query.namespace and query.may_be_cluster_scoped):
            return query.namespace
        if key not in self._is_namespaced and (served := self._discover(batch)):
            self._is_namespaced[key] = served["namespaced"]
        return query.namespace if self._is_namespaced.get(key, True) else None

    def _read(self, batch: _Batch, limits: _Limits) -> dict[_Values, Sequence[JsonObject]]:
        query = batch.query
        namespace = self._namespace_for(batch)
        path = resource_path(query.group, query.version, query.plural, namespace, query.name)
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
                    if not (is_large := limits.large_reads.acquire(timeout=batch.seconds_left)):
                        return {}
                    held.callback(limits.large_reads.release)
        return {v: Packed(rows) if query.is_packed else rows for v, rows in matches.objects.items()}


class _Matches:
    """Each lookup's objects. Where they do not fit together, the largest lookup is left out."""

    def __init__(self, batch: _Batch, most_bytes: int) -> None:
        self.objects: dict[_Values, list[Any]] = {values: [] for values in batch.answers}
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
        packed = pack(kept) if self._query.is_packed else None
        size = len(packed) if packed else decoded_size(kept)
        self.objects[values].append(packed or kept)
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
    """The selector for all of a batch. With several keys, it may match more than was asked for."""
    columns = zip(batch.query.labels, zip(*batch.answers, strict=True), strict=True)
    return ",".join(_requirement(key, sorted(set(values))) for key, values in columns)


def _requirement(key: str, values: list[str]) -> str:
    return f"{key}={values[0]}" if len(values) == 1 else f"{key} in ({','.join(values)})"
