"""Ending holds without the webhook's help. Each call raises ApiError."""

import time
from collections.abc import Iterator
from http import HTTPStatus

from upgradegate._gates import HOLD_ANNOTATION, Gate, noted_hold, without_hold
from upgradegate._kube.client import ApiError, Client
from upgradegate._kube.objects import JsonObject, metadata_entry, metadata_of, with_value

_MANAGED_FIELDS = ("metadata", "managedFields")
_LIST_SECONDS = 120
_TRIES = 10


def annotated(client: Client, collection: str) -> Iterator[JsonObject]:
    """Yield the objects that have the hold's annotation, with nothing but their metadata."""
    for each in client.stream(collection, "", time.monotonic() + _LIST_SECONDS, metadata_only=True):
        if has_annotation(each):
            yield each


def has_annotation(source: JsonObject) -> bool:
    return metadata_entry(source, "annotations", HOLD_ANNOTATION) is not None


def remove_annotation(client: Client, path: str, stored: JsonObject) -> JsonObject:
    wanted = with_value(stored, ("metadata", "annotations", HOLD_ANNOTATION), None)
    return client.rewrite(path, stored, wanted)


def end_hold(client: Client, gate: Gate, path: str, stored: JsonObject, manager: str) -> JsonObject:
    """Put back what a hold changed, and give those fields back to their owners."""
    wanted = without_hold(gate, stored, noted_hold(gate, stored))
    latest = client.rewrite(f"{path}?fieldManager={manager}", stored, wanted)
    for tries_left in reversed(range(_TRIES)):
        if (owners := _owners_without(manager, stored, latest)) == _owners_of(latest):
            break
        try:
            # An empty list would leave the owners as they are.
            disowned = with_value(latest, _MANAGED_FIELDS, owners or [{}])
            return client.rewrite(path, latest, disowned)
        except ApiError as error:
            if error.status != HTTPStatus.CONFLICT or not tries_left:
                raise
            latest = client.get(path)
    return latest


def _owners_of(source: JsonObject) -> list[JsonObject]:
    return list(metadata_of(source).get("managedFields", ()))


def _owners_without(manager: str, before: JsonObject, latest: JsonObject) -> list[JsonObject]:
    """Return the managedFields as they would be if `manager` had not written since `before`."""

    def key(entry: JsonObject) -> tuple[object, ...]:
        return tuple(entry.get(name) for name in ("manager", "operation", "subresource"))

    if all(entry["manager"] != manager for entry in _owners_of(latest)):
        return _owners_of(latest)
    owners = {key(entry): entry for entry in _owners_of(before)}
    for entry in _owners_of(latest):
        earlier = owners.get(key(entry))
        if not earlier or entry.get("subresource") or earlier.get("time") != entry.get("time"):
            owners[key(entry)] = entry
    return [entry for entry in owners.values() if entry["manager"] != manager]
