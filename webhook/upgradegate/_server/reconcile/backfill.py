"""Writing Succeeded=True for migrated revisions whose status the webhook has not seen."""

import logging
from functools import partial
from http import HTTPStatus
from threading import Event
from urllib.parse import quote

from prometheus_client import CollectorRegistry, Counter

from upgradegate._kube.client import ApiError, Client, resource_path
from upgradegate._kube.objects import JsonObject
from upgradegate._server.admission import migration
from upgradegate._server.reconcile.watching import list_and_watch, list_each
from upgradegate._server.reconcile.work_queue import WorkQueue

_log = logging.getLogger(__name__)
# A revision holds its whole bundle, up to 1.5 MB.
_PAGE_SIZE = 20
_ATTEMPTS = 5
_REQUEUE_SECONDS = 0.1


class Backfill:
    """Finds the migrated revisions that lack a status, and writes it.

    Run `watch` for each plural and `write`, each in a thread, until `stop` is set. The write is
    idempotent, so several processes may run at once.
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
        path, consider = _path(plural), partial(self._consider, plural)
        list_and_watch(
            self._client,
            path,
            self._stop,
            relist=partial(list_each, self._client, path, _PAGE_SIZE, consider),
            on_event=lambda event: consider(event["object"]),
            on_failure=self._errors.inc,
        )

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
                self._errors.inc()
                _log.error("cannot write the status", extra={"resource": path, "cause": error})
                self._queue.failed(path)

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


def _path(plural: str, name: str | None = None) -> str:
    return resource_path(migration.GROUP, migration.VERSION, plural, name=name)
