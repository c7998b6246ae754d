"""Claims kept in Leases, where the apiserver's compare-and-swap orders every replica's writes."""

import time
import zlib
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from threading import Lock
from typing import Any

import orjson

from upgradegate._gates import Claim, LeaseSettings, LookupFailed, Member, Revision
from upgradegate._kube.client import ApiError, Client, resource_path
from upgradegate._kube.objects import JsonObject, metadata_entry
from upgradegate._server.cluster.retrying import retrying_if_busy

GROUP, PLURAL = "coordination.k8s.io", "leases"
# Pools share a fixed set, so that no Lease is left behind by an object or a group that is gone.
_LEASE_COUNT = 8
_ANNOTATION = "upgradegate/claims"
# No replica writes a claim that lasts so long.
_LONGEST_SECONDS = 3600


def lease_names(settings: LeaseSettings) -> list[str]:
    return [f"{settings.name}-{number}" for number in range(_LEASE_COUNT)]


class LeaseClaims:
    def __init__(self, client: Client, settings: LeaseSettings) -> None:
        self.lifetime = settings.claim_seconds
        self._client = client
        self._namespace = settings.namespace
        self._collection = resource_path(GROUP, "v1", PLURAL, settings.namespace)
        # Threads of one process queue here, where they would only defeat each other's writes.
        self._locks = {name: Lock() for name in lease_names(settings)}

    def read(self, pool: str, timeout: float) -> list[Claim]:
        name = self._lease_of(pool)
        path, remaining = f"{self._collection}/{name}", self._countdown(name, timeout)
        try:
            lease = retrying_if_busy(
                lambda: self._client.find(path, timeout=remaining()), remaining
            )
        except ApiError as error:
            raise self._unusable(name, error) from error
        return _unexpired(lease or {}, time.time())[pool]

    def revise(self, pool: str, revision: Revision, timeout: float) -> None:
        name = self._lease_of(pool)
        remaining = self._countdown(name, timeout)
        while not self._locks[name].acquire(timeout=remaining()):
            pass
        try:
            swap = partial(self._swap, name, pool, revision, remaining)
            while not retrying_if_busy(swap, remaining):
                pass
        except ApiError as error:
            raise self._unusable(name, error) from error
        finally:
            self._locks[name].release()

    def _countdown(self, name: str, timeout: float) -> Callable[[], float]:
        """Return a function that gives the seconds left, or raises LookupFailed."""
        deadline = time.monotonic() + timeout

        def remaining() -> float:
            if (seconds := deadline - time.monotonic()) <= 0:
                raise LookupFailed(f"Lease {self._namespace}/{name} was busy for {timeout:.2g} s")
            return seconds

        return remaining

    def _lease_of(self, pool: str) -> str:
        return list(self._locks)[zlib.crc32(pool.encode(errors="replace")) % _LEASE_COUNT]

    def _unusable(self, name: str, error: ApiError) -> LookupFailed:
        return LookupFailed(f"Lease {self._namespace}/{name} is unusable: {error}")

    def _swap(
        self, name: str, pool: str, revision: Revision, remaining: Callable[[], float]
    ) -> bool:
        """Read, revise and write the pool's claims once. False if another process wrote first."""
        found = self._client.find(f"{self._collection}/{name}", timeout=remaining())
        lease = found or {"metadata": {"name": name}}
        pools = _unexpired(lease, time.time())
        if (revised := revision(pools[pool])) is None:
            return True
        pools[pool] = revised
        lease["metadata"].setdefault("annotations", {})[_ANNOTATION] = _encoded(pools)
        try:
            if found:
                self._client.replace(f"{self._collection}/{name}", lease, timeout=remaining())
            else:
                self._client.create(self._collection, lease, timeout=remaining())
        except ApiError as error:
            if error.status == HTTPStatus.CONFLICT:
                return False
            raise
        return True


def _unexpired(lease: JsonObject, now: float) -> dict[str, list[Claim]]:
    """The live claims by pool. Damaged ones are left out, so the next write mends the Lease."""
    pools: dict[str, list[Claim]] = defaultdict(list)
    try:
        entries = orjson.loads(metadata_entry(lease, "annotations", _ANNOTATION) or "[]")
    except orjson.JSONDecodeError:
        return pools
    for entry in entries if isinstance(entries, list) else ():
        if (claim := _claim_in(entry)) and now < claim.expires < now + _LONGEST_SECONDS:
            pools[entry["pool"]].append(claim)
    return pools


def _claim_in(entry: Any) -> Claim | None:
    match entry:
        case {
            "pool": str(),
            "gate": str(gate),
            "kind": str(kind),
            "namespace": str(namespace),
            "name": str(name),
            "replaces": str() | None as replaces,
            "expires": float() | int() as expires,
            "shared": bool(is_shared),
        } if isinstance(yields_to := entry.get("yieldsTo", ""), str):
            member, is_repeat = Member(gate, kind, namespace, name), entry.get("repeat") is True
            return Claim(member, replaces, expires, is_shared, is_repeat, yields_to)
    return None


def _encoded(pools: dict[str, list[Claim]]) -> str:
    entries = [
        {"pool": pool, **member._asdict(), "replaces": old, "expires": expires, "shared": is_shared}
        | ({"repeat": True} if is_repeat else {})
        | ({"yieldsTo": yields_to} if yields_to else {})
        for pool, claims in pools.items()
        for member, old, expires, is_shared, is_repeat, yields_to in claims
    ]
    return orjson.dumps(entries).decode()
