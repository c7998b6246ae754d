"""Claims kept in Leases, where the apiserver's compare-and-swap orders every replica's writes."""

import time
import zlib
from collections import defaultdict
from collections.abc import Callable
from http import HTTPStatus
from threading import Lock

import orjson

from upgradegate._gates import Claim, LeaseSettings, LookupFailed, Member, Revision
from upgradegate._kube.client import ApiError, Client, resource_path
from upgradegate._kube.objects import JsonObject

GROUP, PLURAL = "coordination.k8s.io", "leases"
# Pools share a fixed set, so that no Lease is left behind by an object or a group that is gone.
_LEASE_COUNT = 8
_ANNOTATION = "upgradegate/claims"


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
        try:
            lease = self._client.find(f"{self._collection}/{name}", timeout=timeout)
        except ApiError as error:
            raise self._unusable(name, error) from error
        return _unexpired(lease or {}, time.time())[pool]

    def revise(self, pool: str, revision: Revision, timeout: float) -> None:
        name = self._lease_of(pool)
        deadline = time.monotonic() + timeout
        too_late = LookupFailed(f"Lease {self._namespace}/{name} was busy for {timeout:.2g} s")

        def remaining() -> float:
            if (seconds := deadline - time.monotonic()) <= 0:
                raise too_late
            return seconds

        if not self._locks[name].acquire(timeout=remaining()):
            raise too_late
        try:
            while not self._swap(name, pool, revision, remaining):
                pass
        except ApiError as error:
            raise self._unusable(name, error) from error
        finally:
            self._locks[name].release()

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
    """The live claims by pool. A damaged annotation holds none, and the next write mends it."""
    pools: dict[str, list[Claim]] = defaultdict(list)
    try:
        for entry in orjson.loads(lease["metadata"]["annotations"][_ANNOTATION]):
            if entry["expires"] > now:
                member = Member(*(str(entry[key]) for key in Member._fields))
                claim = Claim(member, entry["replaces"], entry["expires"], entry["shared"])
                pools[entry["pool"]].append(claim)
    except (KeyError, TypeError, ValueError):
        pools.clear()
    return pools


def _encoded(pools: dict[str, list[Claim]]) -> str:
    entries = [
        {"pool": pool, **member._asdict(), "replaces": old, "expires": expires, "shared": shared}
        for pool, claims in pools.items()
        for member, old, expires, shared in claims
    ]
    return orjson.dumps(entries).decode()
