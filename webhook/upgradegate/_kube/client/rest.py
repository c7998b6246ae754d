"""JSON requests by path.

The APIs of `kubernetes` can neither hang up at a deadline nor decode a list as it arrives.
"""

import re
import time
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any
from urllib.parse import quote, urlencode

import orjson
import urllib3

from upgradegate._kube.client.list_stream import stream_items
from upgradegate._kube.objects import JsonObject, merge_patch

APPLY_PATCH = "application/apply-patch+yaml"
MERGE_PATCH = "application/merge-patch+json"

_TIMEOUT_SECONDS = 15.0
# A webhook may take 30 s to fail.
_DRY_RUN_SECONDS = 45.0
_WATCH_SECONDS = 300
_CHUNK_BYTES = 64 * 1024
_STREAMED_PAGE_SIZE = 500
_JSON = "application/json"
_METADATA_ONLY = f"{_JSON};as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,{_JSON}"
_WARNING = re.compile(r'299 \S+ "((?:[^"\\]|\\.)*)"')


class ApiError(Exception):
    """A request that failed. `status` is the HTTP status, or None when the API gave no answer.

    `retry_after` is the number of seconds that the server asked us to wait, if it did.
    """

    def __init__(
        self, cause: str, status: int | None = None, retry_after: int | None = None
    ) -> None:
        super().__init__(cause)
        self.status = status
        self.retry_after = retry_after

    @property
    def is_transient(self) -> bool:
        """Whether the same request could succeed later."""
        status = self.status or HTTPStatus.SERVICE_UNAVAILABLE
        return status == HTTPStatus.TOO_MANY_REQUESTS or status >= HTTPStatus.INTERNAL_SERVER_ERROR


def group_path(group: str) -> str:
    """The path of an API group. The core group is ""."""
    return f"/apis/{quote(group, safe='')}" if group else "/api"


def resource_path(
    group: str, version: str, plural: str, namespace: str | None = None, name: str | None = None
) -> str:
    """The path of a collection, or of one object."""
    segments = [version]
    if namespace:
        segments += ["namespaces", namespace]
    segments += [plural, name] if name else [plural]
    return group_path(group) + "".join("/" + quote(segment, safe="") for segment in segments)


class Client:
    """A connection to the API. Safe to share between threads. Every call raises ApiError."""

    def __init__(
        self,
        host: str,
        pool: urllib3.PoolManager,
        identify: Callable[[], urllib3.HTTPHeaderDict],
        namespace: str = "default",
    ) -> None:
        """`identify` gives the headers that say who is calling, afresh for each request."""
        # The caller's own, as kubectl would choose it.
        self.namespace = namespace
        self._host = host
        self._pool = pool
        self._identify = identify

    def get(self, path: str, *, timeout: float = _TIMEOUT_SECONDS) -> JsonObject:
        return self._request_json("GET", path, timeout=timeout)

    def find(self, path: str, *, timeout: float = _TIMEOUT_SECONDS) -> JsonObject | None:
        """Like `get`, with None for what does not exist."""
        try:
            return self.get(path, timeout=timeout)
        except ApiError as error:
            if error.status == HTTPStatus.NOT_FOUND:
                return None
            raise

    def create(
        self, path: str, body: JsonObject, *, timeout: float = _TIMEOUT_SECONDS
    ) -> JsonObject:
        return self._request_json("POST", path, body, timeout=timeout)

    def replace(
        self, path: str, body: JsonObject, *, timeout: float = _TIMEOUT_SECONDS
    ) -> JsonObject:
        return self._request_json("PUT", path, body, timeout=timeout)

    def patch(self, path: str, operations: Sequence[JsonObject]) -> JsonObject:
        content_type = {"Content-Type": "application/json-patch+json"}
        return self._request_json("PATCH", path, list(operations), headers=content_type)

    def rewrite(self, path: str, stored: JsonObject, wanted: JsonObject) -> JsonObject:
        """Send the difference of the two. It is a conflict if the object has changed since."""
        patch = merge_patch(stored, wanted)
        patch.setdefault("metadata", {})["resourceVersion"] = stored["metadata"]["resourceVersion"]
        return self._request_json("PATCH", path, patch, headers={"Content-Type": MERGE_PATCH})

    def delete(self, path: str) -> None:
        """What does not exist is no error."""
        try:
            self._request_json("DELETE", path)
        except ApiError as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise

    def dry_run(
        self, method: str, path: str, body: JsonObject, content_type: str = _JSON, **query: str
    ) -> tuple[JsonObject, list[str]]:
        """The object as a write would leave it, and the server's warnings. Nothing is stored."""
        url = f"{path}?{urlencode({**query, 'dryRun': 'All'})}"
        headers = {"Content-Type": content_type}
        with self._open(method, url, body, _DRY_RUN_SECONDS, headers) as response:
            sent = response.headers.get("Warning", "").encode("latin-1").decode(errors="replace")
            warnings = [re.sub(r"\\(.)", r"\1", text) for text in _WARNING.findall(sent)]
            return _decode(response.data), warnings

    def items(self, path: str, labels: Mapping[str, str]) -> list[JsonObject]:
        """Every object with all of `labels`. A resource that is not served has none."""
        try:
            return [item for page in self.pages(path, labels) for item in page["items"]]
        except ApiError as error:
            if error.status == HTTPStatus.NOT_FOUND:
                return []
            raise

    def pages(
        self, path: str, labels: Mapping[str, str], *, size: int = 100
    ) -> Iterator[JsonObject]:
        """The pages of one consistent list."""
        selector = ",".join(f"{key}={value}" for key, value in labels.items())
        query = {"labelSelector": selector, "limit": size}
        while True:
            page = self.get(f"{path}?{urlencode(query)}")
            if "items" not in page or "metadata" not in page:
                raise ApiError("the API's answer is not a list")
            yield {**page, "items": page["items"] or []}
            if not page["metadata"].get("continue"):
                return
            query["continue"] = page["metadata"]["continue"]

    def stream(
        self, path: str, selector: str, deadline: float, *, metadata_only: bool = False
    ) -> Generator[JsonObject, None, None]:
        """The objects of one consistent list, each as it arrives.

        At `deadline`, on the monotonic clock, it hangs up, which stops the server's work too.
        """
        query = {"labelSelector": selector, "limit": _STREAMED_PAGE_SIZE}
        headers = {"Accept": _METADATA_ONLY if metadata_only else _JSON}
        while True:
            page: JsonObject = {}
            url = f"{path}?{urlencode(query)}"
            with self._open("GET", url, None, deadline - time.monotonic(), headers) as response:
                try:
                    yield from stream_items(_chunks(response, deadline), page)
                except ValueError as error:
                    raise ApiError(f"the API's answer is not a list: {error}") from error
            if not page["metadata"].get("continue"):
                return
            query["continue"] = page["metadata"]["continue"]

    def watch(
        self, path: str, since: str, name: str = "", seconds: int = _WATCH_SECONDS
    ) -> Iterator[JsonObject]:
        """The events after resource version `since`, for so many seconds."""
        query = {
            "watch": "true",
            "fieldSelector": f"metadata.name={name}" if name else "",
            "resourceVersion": since,
            "timeoutSeconds": seconds,
        }
        timeout = seconds + _TIMEOUT_SECONDS
        with self._open("GET", f"{path}?{urlencode(query)}", None, timeout) as response:
            for line in response:
                event = _decode(line)
                if event["type"] == "ERROR":
                    raise _http_error(event["object"]["code"], event["object"]["message"])
                yield event

    def _request_json(
        self,
        method: str,
        path: str,
        body: object = None,
        timeout: float = _TIMEOUT_SECONDS,
        headers: Mapping[str, str] | None = None,
    ) -> JsonObject:
        with self._open(method, path, body, timeout, headers) as response:
            return _decode(response.data)

    @contextmanager
    def _open(
        self,
        method: str,
        path: str,
        body: object,
        timeout: float,
        headers: Mapping[str, str] | None = None,
    ) -> Iterator[Any]:
        try:
            if timeout <= 0:
                raise TimeoutError("timed out")
            sent = self._identify()
            sent.update({"Accept": _JSON, "Content-Type": _JSON, **(headers or {})})
            with self._pool.urlopen(
                method,
                self._host + path,
                redirect=False,
                body=None if body is None else orjson.dumps(body),
                headers=sent,
                timeout=urllib3.Timeout(total=timeout),
                preload_content=False,
            ) as response:
                if response.status >= HTTPStatus.MULTIPLE_CHOICES:
                    raise self._error_in(response)
                yield response
        except (urllib3.exceptions.HTTPError, OSError) as error:
            raise ApiError(self._describe_connection_error(error)) from error

    def _error_in(self, response: urllib3.BaseHTTPResponse) -> ApiError:
        """The error in a response: a Status, or from the router, plain text with an audit ID."""
        data = response.read(16 * _CHUNK_BYTES)
        status = _status_in(data)
        message = str(status.get("message") or data[:200].decode(errors="replace").strip())
        # Callers take a 404 to mean that there is no such object, which only the API can know.
        if response.status == HTTPStatus.NOT_FOUND and not (
            status or "Audit-Id" in response.headers
        ):
            return ApiError(f"{self._host} answered 404, but not as the API does: {message}")
        delay = response.headers.get("Retry-After", "")
        return _http_error(response.status, message, int(delay) if delay.isdecimal() else None)

    def _describe_connection_error(self, error: BaseException) -> str:
        while not isinstance(error, OSError) and (deeper := error.__cause__ or error.__context__):
            error = deeper
        is_late = isinstance(error, TimeoutError | urllib3.exceptions.ReadTimeoutError)
        trouble = "did not answer in time" if is_late else "is unreachable"
        return f"the API at {self._host} {trouble}: {error}"


def _decode(data: bytes) -> JsonObject:
    try:
        decoded = orjson.loads(data)
    except orjson.JSONDecodeError:
        decoded = None
    if not isinstance(decoded, dict):
        raise ApiError("the API's answer is not a JSON object")
    return decoded


def _chunks(response: urllib3.BaseHTTPResponse, deadline: float) -> Iterator[bytes]:
    while chunk := response.read1(_CHUNK_BYTES):
        if time.monotonic() > deadline:
            raise TimeoutError("timed out")
        yield chunk


def _status_in(data: bytes) -> JsonObject:
    try:
        decoded = _decode(data)
    except ApiError:
        return {}
    return decoded if decoded.get("kind") == "Status" else {}


def _http_error(status: int, message: str, retry_after: int | None = None) -> ApiError:
    return ApiError(f"the API answered {status}: {message}", status, retry_after)
