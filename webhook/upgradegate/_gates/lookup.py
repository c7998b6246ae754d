"""What a rule may ask of the cluster."""

import copy
import re
import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, Self, TypeVar

from upgradegate._kube.objects import JsonObject

_LABEL_NAME = r"[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?"
LABEL_KEY = re.compile(rf"([-.a-z0-9]+/)?{_LABEL_NAME}")
LABEL_VALUE = re.compile(rf"({_LABEL_NAME})?")
NAMESPACE = re.compile(r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")
_PATH_SEGMENT = re.compile(r"(?!\.\.?$)[^/%]+")
_Answer = TypeVar("_Answer")


@dataclass(frozen=True)
class Query:
    """The object called `name`, or else every object that has all of `labels`.

    No namespace means a cluster-scoped resource, or every namespace. The core group is "".
    """

    group: str
    version: str
    plural: str
    namespace: str | None = None
    name: str | None = None
    labels: Mapping[str, str] = field(default_factory=dict)
    # The dotted paths to keep of each object, besides its metadata. None keeps all of it.
    fields: tuple[str, ...] | None = None
    # If not, each `managedFields[].fieldsV1` keeps only its top-level keys, such as `f:spec`.
    keeps_field_sets: bool = True
    # Ignore `namespace` if the resource is cluster-scoped.
    may_be_cluster_scoped: bool = False
    # There may be thousands, which will be read one at a time.
    is_packed: bool = False

    def trim(self, stored: JsonObject) -> JsonObject:
        """What was asked for of `stored`, which is left unchanged."""
        if self.fields is not None:
            stored = _only(stored, [path.split(".") for path in ("metadata", *self.fields)])
        match stored:
            case {"metadata": {"managedFields": list(managers)}} if not self.keeps_field_sets:
                managers = [_without_field_set(entry) for entry in managers]
                return {**stored, "metadata": {**stored["metadata"], "managedFields": managers}}
        return stored


class LookupFailed(Exception):
    """The API was slow, down or forbidding. The text says which, for the user to read."""


class Lookup(Protocol):
    def find(self, query: Query, timeout: float) -> Sequence[JsonObject]:
        """Read live, within `timeout` seconds, or raise LookupFailed.

        An object or a resource that does not exist gives an empty list.
        """


@dataclass(frozen=True)
class _Failing:
    failure: LookupFailed

    def find(self, query: Query, timeout: float) -> Sequence[JsonObject]:
        raise self.failure


class Reader:
    """The lookups of one request, which share one deadline. None is made twice."""

    def __init__(self, lookup: Lookup, timeout: float) -> None:
        self._lookup = lookup
        self._timeout = timeout
        self._deadline = time.monotonic() + timeout
        self._answers: dict[Hashable, Any] = {}
        # The failed lookups that members of groups were judged without.
        self.unread_of_members: list[LookupFailed] = []

    def find(self, query: Query) -> Sequence[JsonObject]:
        """Read objects, or raise LookupFailed. A name that no object can have finds nothing."""
        if not _could_match(query):
            return []
        return self.once(repr(query), lambda: self._lookup.find(query, self.remaining()))

    def once(self, key: Hashable, work_out: Callable[[], _Answer]) -> _Answer:
        """Remember an answer, or the LookupFailed that came in its place."""
        if key not in self._answers:
            try:
                self._answers[key] = work_out()
            except LookupFailed as failure:
                self._answers[key] = failure
        answer: _Answer = self._answers[key]
        if isinstance(answer, LookupFailed):
            raise answer
        return answer

    def afresh(self) -> Self:
        """A reader with the same deadline, and nothing remembered."""
        fresh = copy.copy(self)
        fresh._answers = {}
        return fresh

    def extended(self) -> Self:
        """A reader with a third of the timeout, for one more question after the time is up."""
        longer = self.afresh()
        longer._deadline = max(self._deadline, time.monotonic() + self._timeout / 3)
        return longer

    def failing_with(self, failure: LookupFailed) -> Self:
        """A reader that gives `failure` for every lookup."""
        failing = self.afresh()
        failing._lookup = _Failing(failure)
        return failing

    def remaining(self) -> float:
        """The seconds that are left. Raises LookupFailed if there are none."""
        if (seconds := self._deadline - time.monotonic()) <= 0:
            raise LookupFailed(f"the API did not answer within {self._timeout:.3g} s")
        return seconds


def _could_match(query: Query) -> bool:
    """Whether its names are valid, so that no text can change what a path or a selector means."""
    return all(
        segment is None or _PATH_SEGMENT.fullmatch(segment)
        for segment in (query.namespace, query.name)
    ) and all(
        LABEL_KEY.fullmatch(key) and LABEL_VALUE.fullmatch(value)
        for key, value in query.labels.items()
    )


def _only(value: Any, paths: list[list[str]]) -> Any:
    if [] in paths or not isinstance(value, dict):
        return value
    below = {key: [path[1:] for path in paths if path[0] == key] for key in value}
    return {key: _only(value[key], rest) for key, rest in below.items() if rest}


def _without_field_set(entry: Any) -> Any:
    match entry:
        case {"fieldsV1": dict(field_set)}:
            return {**entry, "fieldsV1": {key: {} for key in field_set}}
    return entry
