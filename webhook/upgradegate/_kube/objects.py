"""Kubernetes objects as plain JSON of any shape: copying, comparing and looking into them."""

from collections.abc import Hashable, Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

JsonObject = dict[str, Any]
DataPath = tuple[str | int, ...]


def deep_copy(value: Any) -> Any:
    """Unlike `copy.deepcopy`, this also separates values that a YAML alias shares."""
    if type(value) is dict:
        return {key: deep_copy(item) for key, item in value.items()}
    if type(value) is list:
        return [deep_copy(item) for item in value]
    return value


def identity(value: Any) -> Hashable:
    """A key that is equal for equal JSON. Python alone would take `true` for `1`."""
    if type(value) is dict:
        return frozenset((key, identity(item)) for key, item in value.items())
    if type(value) is list:
        return tuple(map(identity, value))
    return (bool, value) if type(value) is bool else value


def same(left: Any, right: Any) -> bool:
    return left is right or (left == right and _has_same_booleans(left, right))


def _has_same_booleans(left: Any, right: Any) -> bool:
    """For values that Python already takes to be equal."""
    if left is right:
        return True
    if type(left) is dict:
        return all(map(_has_same_booleans, left.values(), map(right.get, left)))
    if type(left) is list:
        return all(map(_has_same_booleans, left, right))
    return (type(left) is bool) is (type(right) is bool)


def value_at(data: Any, path: Iterable[str | int], missing: object = None) -> Any:
    try:
        for part in path:
            data = data[part]
    except (LookupError, TypeError):
        return missing
    return data


def merge_patch(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """The JSON merge patch that turns `old` into `new`, as far as one can: it cannot set a null."""
    patch: dict[str, Any] = {key: None for key in old if key not in new}
    for key, value in new.items():
        if isinstance(value, dict) and isinstance(old.get(key), dict):
            if changes := merge_patch(old[key], value):
                patch[key] = changes
        elif not same(value, old.get(key)):
            patch[key] = value
    return patch


def metadata_entry(source: JsonObject, section: str, key: str) -> str | None:
    """One label or annotation."""
    try:
        value = source["metadata"][section][key]
    except (KeyError, TypeError):
        return None
    return value if isinstance(value, str) else None


def is_exported(metadata: JsonObject) -> bool:
    """Whether this is the metadata of an object that was read from a cluster."""
    return any(map(metadata.get, ("uid", "resourceVersion", "creationTimestamp")))


def namespace_of(source: JsonObject) -> str:
    """Empty for an object that has none."""
    return str(metadata_of(source).get("namespace") or "")


def managers_of(source: JsonObject) -> list[JsonObject]:
    """The entries of `managedFields`, apart from those of subresources."""
    entries = metadata_of(source).get("managedFields")
    listed = entries if isinstance(entries, list) else ()
    return [each for each in listed if isinstance(each, dict) and not each.get("subresource")]


def owner_uids(source: JsonObject) -> list[object]:
    owners = metadata_of(source).get("ownerReferences")
    listed = owners if isinstance(owners, list) else ()
    return [each["uid"] for each in listed if isinstance(each, dict) and each.get("uid")]


def condition_of(source: JsonObject, name: str) -> JsonObject:
    """The status condition of this type, or an empty one."""
    conditions = value_at(source, ("status", "conditions"))
    listed = conditions if isinstance(conditions, list) else ()
    return next((each for each in listed if value_at(each, ("type",)) == name), {})


def timestamp(seconds: float) -> str:
    """A time as metadata spells it."""
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def metadata_of(source: JsonObject) -> JsonObject:
    metadata = source.get("metadata")
    return metadata if isinstance(metadata, dict) else {}


def with_value(source: JsonObject, path: Sequence[str], value: Any) -> JsonObject:
    """Return `source` with a field set. None removes it, and any parent that this leaves empty."""
    if value is None and value_at(source, path) is None:
        return source
    key, *rest = path
    if rest:
        child = source.get(key)
        value = with_value(child if isinstance(child, dict) else {}, rest, value) or None
    if value is None:
        return {name: each for name, each in source.items() if name != key}
    return {**source, key: value}
