"""Asking the cluster what a review's user may do."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache

import orjson

from upgradegate._gates import LookupFailed, Query
from upgradegate._kube.client import ApiError, Client, is_allowed
from upgradegate._kube.objects import JsonObject

_CACHE_SECONDS = 10
_CACHE_SIZE = 256
_THREADS = 4
_TIMEOUT_SECONDS = 5.0


class AccessReviews:
    """Cached SubjectAccessReviews. Safe to share between threads, and to make before a fork."""

    def __init__(self, client: Client) -> None:
        self._client = client
        # A burst of writes by one user asks the same few questions.
        self._asked = lru_cache(_CACHE_SIZE)(lambda spec, _: self._pool.submit(self._ask, spec))

    def allows(self, user: JsonObject, verb: str, query: Query, timeout: float) -> bool:
        attributes = {"verb": verb, "group": query.group, "resource": query.plural}
        spec = {key: user.get(key) for key in ("uid", "groups", "extra")} | {
            "user": user.get("username"),
            "resourceAttributes": attributes | {"namespace": query.namespace, "name": query.name},
        }
        answer = self._asked(orjson.dumps(spec), time.monotonic() // _CACHE_SECONDS)
        try:
            return answer.result(timeout)
        except (ApiError, TimeoutError) as error:
            raise LookupFailed(f"the user's rights cannot be checked: {error}") from error

    @cached_property
    def _pool(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(_THREADS)

    def _ask(self, spec: bytes) -> bool:
        return is_allowed(self._client, orjson.loads(spec), timeout=_TIMEOUT_SECONDS)
