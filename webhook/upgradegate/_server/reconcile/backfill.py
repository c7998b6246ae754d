"""Writing Succeeded=True for migrated revisions whose status the webhook has not seen."""

import logging
from http import HTTPStatus
from threading import Event
from urllib.parse import quote

from prometheus_client import CollectorRegistry, Counter

from upgradegate._kube.client.rest import ApiError, Client, resource_path
from upgradegate._kube.objects import JsonObject
from upgradegate._server.admission import migration
from upgradegate._server.reconcile.work_queue import WorkQueue, back_off

_log = logging.getLogger(__name__)
# A revision holds its whole bundle, up to 1.5 MB.
_PAGE_SIZE = 20
_ATTEMPTS = 5
_REQUEUE_SECONDS = 0.1
_RELIST_SECONDS = 1.0
_POLL_SECONDS = 5.0


class Backfill:
    """Run `watch` for each plural and `write`, each in a thread, until `stop` is set.

    The write is idempotent, so several processes may run at once.
    """

    def __init__(self, client: Client, registry: CollectorRegistry, stop: Event) -> None:
        self._client = client
        self._stop = stop
        self._queue = WorkQueue()

        def counter(name: str, meaning: str) -> Counter:
            return Counter(f"upgradegate_reconcile_{name}_total", meaning, registry=registry)

        self._writes = counter("writes", "Migrated revisions that were given Succeeded=True.")
        self._conflicts = counter("conflicts", "Status writes that lost a race and were retried.")
        self._errors = counter("errors", "Failed calls to the API, other than conflicts.")

    def watch(self, plural: str) -> None:
        """However a watch ends, a new list follows, so no change can be missed."""
        failures, is_idle = 0, False
        while not self._stop.is_set():
            pause = _RELIST_SECONDS
            try:
                since = self._list(plural)
                if is_idle:
                    _log.info("the resource has appeared", extra={"resource": plural})
                is_idle = False
                for event in self._client.watch(_path(plural), {}, since):
                    self._consider(plural, event["object"])
                failures = 0
            except ApiError as error:
                if error.status == HTTPStatus.NOT_FOUND:
                    if not is_idle:
                        _log.info("idle until the resource is served", extra={"resource": plural})
                    failures, is_idle, pause = 0, True, _POLL_SECONDS
                elif error.status in (HTTPStatus.GONE, HTTPStatus.TOO_MANY_REQUESTS):
                    _log.info("listing again", extra={"resource": plural, "cause": error})
                else:
                    failures += 1
                    pause = min(back_off(failures), _POLL_SECONDS)
                    self._report("cannot watch revisions", plural, error)
            self._stop.wait(pause)

    def write(self) -> None:
        while not self._stop.is_set():
            if (path := self._queue.take(timeout=1)) is None:
                continue
            try:
                if any(self._try_once(path, attempt) for attempt in range(1, _ATTEMPTS + 1)):
                    self._queue.succeeded(path)
                else:
                    self._queue.postpone(path, _REQUEUE_SECONDS)
            except ApiError as error:
                self._report("cannot write the status", path, error)
                self._queue.failed(path)

    def _list(self, plural: str) -> str:
        for page in self._client.pages(_path(plural), {}, size=_PAGE_SIZE):
            for revision in page["items"]:
                self._consider(plural, revision)
        return str(page["metadata"]["resourceVersion"])

    def _consider(self, plural: str, revision: JsonObject) -> None:
        if migration.needs_status(revision) or migration.name_of_first(revision):
            self._queue.add(_path(plural, revision["metadata"]["name"]))

    def _try_once(self, path: str, attempt: int) -> bool:
        """Read live and write. False means that another write came between the two."""
        revision = self._client.find(path)
        if revision is None:
            return True
        first = None
        if name := migration.name_of_first(revision):
            first = self._client.find(f"{path.rpartition('/')[0]}/{quote(name, safe='')}")
        if not migration.needs_status(revision, first):
            return True
        # Writers that never pause would win every race for the whole object, so the last attempt
        # is a patch. A test in it that fails is answered with 422.
        is_patch = attempt == _ATTEMPTS
        try:
            if is_patch:
                self._client.patch(f"{path}/status", migration.succeeded_patch(revision))
            else:
                self._client.replace(f"{path}/status", migration.with_succeeded(revision))
        except ApiError as error:
            failed_a_test = is_patch and error.status == HTTPStatus.UNPROCESSABLE_ENTITY
            if error.status == HTTPStatus.CONFLICT or failed_a_test:
                self._conflicts.inc()
                return False
            if error.status == HTTPStatus.NOT_FOUND and self._client.find(path) is None:
                return True
            raise
        self._writes.inc()
        _log.info("marked as succeeded", extra={"revision": revision["metadata"]["name"]})
        return True

    def _report(self, message: str, resource: str, error: ApiError) -> None:
        self._errors.inc()
        _log.error(message, extra={"resource": resource, "cause": error})


def _path(plural: str, name: str | None = None) -> str:
    return resource_path(migration.GROUP, migration.VERSION, plural, name=name)
