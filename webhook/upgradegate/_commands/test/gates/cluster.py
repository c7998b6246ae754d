"""What stands in for a cluster in a case: its lookups, and the mutating webhook."""

import math
from collections.abc import Collection, Iterable

from upgradegate._gates import (
    RECORD_ANNOTATION,
    Gate,
    LookupFailed,
    Query,
    Reader,
    Write,
    WriteScope,
    annotation_for,
    held_or_released,
    hold_of,
    lifted,
    record_after,
)
from upgradegate._kube.objects import JsonObject, with_value
from upgradegate._server.admission import ObjectsLookup


class _CaseLookup(ObjectsLookup):
    def __init__(self, objects: Iterable[JsonObject], unreadable: Collection[str]) -> None:
        super().__init__(objects)
        self._unreadable = unreadable

    def find(self, query: Query, timeout: float) -> list[JsonObject]:
        if query.plural in self._unreadable:
            raise LookupFailed(f"{query.plural} is forbidden")
        return super().find(query, timeout)


def reader_of(objects: Iterable[JsonObject], unreadable: Collection[str]) -> Reader:
    return Reader(_CaseLookup(objects, unreadable), math.inf)


def as_stored(gate: Gate, write: Write, reader: Reader, now: float) -> JsonObject:
    """Return a write's object with the hold that it gets or loses. A held one has its record."""
    assert write.new is not None
    new = held_or_released(gate, write, reader, now) if write.old else write.new
    if not hold_of(gate, new):
        return new
    scope = WriteScope(gate, write._replace(new=lifted(gate, write.old, new)), reader, now)
    text = annotation_for({gate.name: record_after(scope, "", is_held=True)}, write.old)
    return with_value(new, ("metadata", "annotations", RECORD_ANNOTATION), text)
