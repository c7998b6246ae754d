"""A hold: changes to an object that keep its stored target from rolling out.

An annotation says why it waits, and what each changed field was. Nothing else is kept, so any
replica can end any hold.
"""

from contextlib import suppress
from typing import Any, NamedTuple

import orjson

from upgradegate._gates.coverage import is_covered
from upgradegate._gates.gate import Gate
from upgradegate._kube.objects import (
    JsonObject,
    metadata_entry,
    metadata_of,
    same,
    value_at,
    with_value,
)

HOLD_ANNOTATION = "upgradegate/hold"
_PLACE = ("metadata", "annotations", HOLD_ANNOTATION)


class Hold(NamedTuple):
    """The annotation's JSON object."""

    reason: str
    gate: str
    # When it joined the queue, in seconds since 1970.
    since: float
    # The digests and the name of the target that is still running.
    running: list[str]
    installed: str
    # For each dotted path that was set: `was`, which is null for no value, and `held`.
    fields: dict[str, JsonObject]
    # These two keep a copy from counting: on another object, or brought back by an undo.
    uid: str
    replaced: str


def hold_of(gate: Gate, source: JsonObject) -> Hold | None:
    """Read an object's hold. One that is damaged, copied, or outside the gate is none."""
    hold = noted_hold(gate, source)
    return hold if hold and is_covered(gate, source) else None


def noted_hold(gate: Gate, source: JsonObject) -> Hold | None:
    """Read an object's hold, even if the gate no longer covers the object."""
    text = metadata_entry(source, "annotations", HOLD_ANNOTATION)
    if not (text and gate.definition.hold):
        return None
    with suppress(TypeError, ValueError):
        hold = Hold(**orjson.loads(text))
        is_its_own = (hold.gate, hold.uid) == (gate.name, metadata_of(source).get("uid", ""))
        return hold if is_its_own and _is_well_formed(hold) else None
    return None


def with_hold(gate: Gate, source: JsonObject, hold: Hold) -> JsonObject:
    """Make the changes of a hold to an object that has none."""
    assert gate.definition.hold
    for path, values in hold.fields.items():
        source = with_value(source, path.split("."), values["held"])
    for path, item in gate.definition.hold.append.items():
        listed = value_at(source, path.split("."))
        items = listed if isinstance(listed, list) else []
        source = with_value(source, path.split("."), [*items, item])
    return with_value(source, _PLACE, orjson.dumps(hold._asdict()).decode())


def without_hold(gate: Gate, source: JsonObject, hold: Hold | None) -> JsonObject:
    """Take back the changes of a hold. A field that a writer has changed since stays as it is."""
    if not (rule := gate.definition.hold):
        return source
    for path, values in hold.fields.items() if hold else ():
        if path in rule.set and same(value_at(source, path.split(".")), values["held"]):
            source = with_value(source, path.split("."), values["was"])
    # A manifest that was saved during a hold has the item too.
    for path, item in rule.append.items():
        if isinstance(items := value_at(source, path.split(".")), list) and item in items:
            others = [each for each in items if each != item]
            source = with_value(source, path.split("."), others or None)
    return with_value(source, _PLACE, None)


def lifted(gate: Gate, old: JsonObject, new: JsonObject) -> JsonObject:
    """Return a write as its writer means it, without any hold."""
    sent = hold_of(gate, new)
    # The webhook may have seen this very write already.
    is_fresh = sent and sent.replaced == metadata_of(old).get("resourceVersion", "")
    # With none stored, a sent one comes from a manifest that was saved during a hold.
    return without_hold(gate, new, sent if is_fresh else hold_of(gate, old) or sent)


def _is_well_formed(hold: Any) -> bool:
    match hold:
        case Hold(str(), str(), float() | int(), list(running), str(), dict(fields)):
            has_pairs = all(
                type(e) is dict and e.keys() == {"was", "held"} for e in fields.values()
            )
            return has_pairs and all(type(each) is str for each in running)
    return False
