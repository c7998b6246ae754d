"""Following a resource: list it, watch it, and start over however the watch ends."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from http import HTTPStatus
from threading import Event

from upgradegate._kube.client import ApiError, Client
from upgradegate._kube.objects import JsonObject
from upgradegate._server.reconcile.work_queue import back_off

_log = logging.getLogger(__name__)
_RELIST_SECONDS = 1.0


def list_each(
    client: Client, path: str, page_size: int, visit: Callable[[JsonObject], None]
) -> str:
    """Visit every object, and return the resource version to watch from."""
    for page in client.pages(path, {}, size=page_size):
        for item in page["items"]:
            visit(item)
    return str(page["metadata"]["resourceVersion"])


def watch_in_steps(
    client: Client,
    path: str,
    since: str,
    stop: Event,
    *,
    seconds: int,
    on_current: Callable[[float], None],
) -> Iterator[JsonObject]:
    """Yield the events of one short watch after another, with no list between them.

    A quiet watch looks like a dead one. So only when one ends on time is `on_current` called, with
    the time up to which every event has been taken.
    """
    step = 1
    while not stop.is_set():
        due = time.time() + step
        for event in client.watch(path, since, seconds=step):
            since = event["object"]["metadata"]["resourceVersion"]
            yield event
        if (lateness := time.time() - due) < 0:
            stop.wait(_RELIST_SECONDS)
        elif lateness < seconds:
            on_current(due)
            step = seconds


def list_and_watch(
    client: Client,
    path: str,
    stop: Event,
    *,
    relist: Callable[[], str],
    on_event: Callable[[JsonObject], None],
    on_failure: Callable[[], None] = lambda: None,
    name: str = "",
    watch: Callable[[str], Iterable[JsonObject]] | None = None,
    retry_seconds: float = 5.0,
) -> None:
    """Pass on each watch event of a collection, or of one `name` in it, until `stop` is set.

    `relist` runs before each watch, so no change is missed, and returns the version to start from.
    `watch`, if given, takes that version and yields the events.
    `retry_seconds` is the longest pause after a failure, and the poll for an unserved resource.
    """
    fields = {"resource": path.rpartition("/")[2]}
    failures, is_served = 0, True
    while not stop.is_set():
        pause = _RELIST_SECONDS
        try:
            since = relist()
            if not is_served:
                _log.info("the resource has appeared", extra=fields)
            is_served = True
            for event in watch(since) if watch else client.watch(path, since, name):
                if stop.is_set():
                    return
                on_event(event)
            failures = 0
        except ApiError as error:
            if error.status == HTTPStatus.NOT_FOUND:
                if is_served:
                    _log.info("idle until the resource is served", extra=fields)
                failures, is_served, pause = 0, False, retry_seconds
            else:
                failures += 1
                pause = min(back_off(failures), retry_seconds)
                if error.status in (HTTPStatus.GONE, HTTPStatus.TOO_MANY_REQUESTS):
                    _log.info("listing again", extra={**fields, "cause": error})
                else:
                    _log.error("cannot watch", extra={**fields, "cause": error})
                    on_failure()
        stop.wait(pause)
