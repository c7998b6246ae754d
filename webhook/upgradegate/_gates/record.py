"""The record: what the webhook notes on an object about its rollout, because no status says it.

The annotation holds a JSON object, with an entry for each gate that covers the object.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import orjson

from upgradegate._gates.gate import Gate
from upgradegate._gates.target import Target, managed_digest, override_of
from upgradegate._kube.objects import JsonObject, metadata_entry, metadata_of

RECORD_ANNOTATION = "upgradegate/rollout"


class Record(NamedTuple):
    """One gate's entry."""

    # The digests of the target that this describes.
    target: tuple[str, ...] = ()
    # When that target was requested, and by whom.
    since: str = ""
    by: str = ""
    # The digests and the name of the last target that was Complete when it was replaced.
    last_good: tuple[str, ...] = ()
    last_good_name: str = ""
    # The target was Complete when it was restarted, so all that can be rolling out is a restart.
    restarted: bool = False
    # The override that the object had when its target last changed.
    used_override: str = ""
    # The rollout was Blocked when it was restarted. A restart hides that for a while.
    was_blocked: bool = False
    # The target was held, and was free to roll out when that ended.
    had_turn: bool = False

    @property
    def can_return(self) -> bool:
        return bool(self.last_good) and set(self.last_good).isdisjoint(self.target)

    @property
    def is_returning(self) -> bool:
        """Whether the target is the last good one."""
        return bool(self.last_good) and not self.can_return

    def is_return(self, requested: Target) -> bool:
        return self.can_return and not requested.digests.isdisjoint(self.last_good)

    def for_expressions(self) -> JsonObject:
        return {
            "since": self.since,
            "by": self.by,
            "lastGood": self.last_good_name if self.can_return else "",
            "hasLastGood": self.can_return,
            "returning": self.is_returning,
            "restarted": self.restarted,
            "hadTurn": self.had_turn,
        }


_KEYS = (
    "target",
    "since",
    "by",
    "lastGood",
    "lastGoodName",
    "restarted",
    "usedOverride",
    "wasBlocked",
    "hadTurn",
)


def digests_of(gate: Gate, source: JsonObject, target: Target) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (target.digest, managed_digest(gate, source)))))


def stored_record(gate: Gate, stored: JsonObject, current: Target) -> Record:
    """Read a gate's record. One that is damaged, or copied from another object, is empty."""
    entry = _entries(stored).get(gate.name)
    if not isinstance(entry, dict) or entry.get("uid") != metadata_of(stored).get("uid"):
        return Record()
    record = Record(*map(_field, map(entry.get, _KEYS), Record()))
    if current.digest in record.target or managed_digest(gate, stored) in record.target:
        return record
    # The target changed while the webhook was down, and that took an override.
    return Record(
        digests_of(gate, stored, current),
        last_good=record.last_good,
        last_good_name=record.last_good_name,
        used_override=override_of(stored) or "",
    )


def annotation_for(records: Mapping[str, Record], stored: JsonObject) -> str:
    """The text for `stored`'s annotation, given each gate's record by the gate's name."""
    uid = metadata_of(stored).get("uid")
    entries = {
        name: {"uid": uid} | {key: part for key, part in zip(_KEYS, record, strict=True) if part}
        for name, record in records.items()
    }
    return orjson.dumps(entries).decode()


def _entries(stored: JsonObject) -> JsonObject:
    try:
        entries = orjson.loads(metadata_entry(stored, "annotations", RECORD_ANNOTATION) or "{}")
    except orjson.JSONDecodeError:
        return {}
    return entries if isinstance(entries, dict) else {}


def _field(value: Any, empty: Any) -> Any:
    if isinstance(value, list) and all(isinstance(each, str) and each for each in value):
        value = tuple(value)
    return value if type(value) is type(empty) else empty
