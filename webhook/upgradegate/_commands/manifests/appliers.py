"""What a stored object shows of how its manifest was last applied."""

from collections.abc import Sequence
from typing import Any

import orjson

from upgradegate._kube.objects import JsonObject, metadata_entry
from upgradegate._schema.metadata import LAST_APPLIED


def main_manager(wanted: JsonObject, managers: Sequence[JsonObject]) -> JsonObject:
    """The entry of `managedFields` that owns most of a manifest, or an empty one."""

    def claim(entry: JsonObject) -> tuple[int, str]:
        return count_owned(wanted, entry.get("fieldsV1")), str(entry.get("time", ""))

    return max(managers, key=claim, default={})


def count_owned(value: Any, fields: Any) -> int:
    if not isinstance(fields, dict):
        return 0
    if isinstance(value, list):
        items = [below for name, below in fields.items() if name.startswith("k:")]
        return sum(max((count_owned(each, below) for below in items), default=0) for each in value)
    if isinstance(value, dict):
        owned = ((part, fields[f"f:{key}"]) for key, part in value.items() if f"f:{key}" in fields)
        return sum(1 + count_owned(part, below) for part, below in owned)
    return 0


def last_applied(live: JsonObject) -> Any:
    """The manifest that a client-side apply left in an annotation, or an empty one."""
    try:
        return orjson.loads(metadata_entry(live, "annotations", LAST_APPLIED) or "{}")
    except orjson.JSONDecodeError:
        return {}
