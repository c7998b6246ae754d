"""The Freeze resource: what one covers, when it is in force, and when several have all opened."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from upgradegate._gates.gate import Gate, LeaseSettings
from upgradegate._gates.lookup import Query
from upgradegate._gates.windows import Window, read_window
from upgradegate._kube.objects import (
    JsonObject,
    metadata_entry,
    metadata_of,
    namespace_of,
    timestamp,
)

FREEZES = Query("policy.upgradegate", "v1", "freezes", fields=("spec",), keeps_field_sets=False)
FREEZE_KIND = "Freeze"

_USUAL_NAMESPACE = "upgradegate"
# The search for an opening gives up after so many windows, or so far ahead.
_MOST_WINDOWS = 1000
_HORIZON_SECONDS = 10 * 366 * 86400


class Freeze(NamedTuple):
    # With its namespace, as `shop/weekend`.
    name: str
    reason: str
    # With none, it is in force at all times but its exceptions.
    during: tuple[Window, ...]
    exceptions: tuple[Window, ...]

    def is_in_force(self, moment: float) -> bool:
        return self.lasts_until(moment) > moment

    def lasts_until(self, moment: float) -> float:
        """Return the next time at which it may be open, which is `moment` if it is open then."""
        if any(each.covers_until(moment) > moment for each in self.exceptions):
            return moment
        end = max((each.covers_until(moment) for each in self.during), default=math.inf)
        return min([end, *(each.next_start(moment) for each in self.exceptions)])


def opening_of(freezes: Sequence[Freeze], now: float) -> float | None:
    """Return the first time from `now` at which none is in force, or None if none is found."""
    windows = sum(len(each.during) + len(each.exceptions) for each in freezes)
    moment = now
    for _ in range(2 + _MOST_WINDOWS // max(windows, 1)):
        later = max((each.lasts_until(moment) for each in freezes), default=moment)
        if later == moment:
            return moment
        if later > now + _HORIZON_SECONDS:
            break
        moment = later
    return None


def span_until(opening: float | None) -> str:
    """Word the answer of `opening_of`."""
    return "with no known end" if opening is None else f"until {timestamp(math.ceil(opening))}"


def cluster_wide_namespace(leases: LeaseSettings | None) -> str:
    """Name the namespace whose Freezes cover everything: the installation's."""
    return leases.namespace if leases else _USUAL_NAMESPACE


def freeze_name(source: JsonObject) -> str:
    return f"{namespace_of(source)}/{metadata_of(source).get('name', '')}".lstrip("/")


def read_freeze(source: JsonObject) -> Freeze:
    """Raises ValueError, which names the field."""
    reason = _field(source, "reason", str)
    return Freeze(
        freeze_name(source), reason, _windows(source, "during"), _windows(source, "except")
    )


def gates_named_by(source: JsonObject) -> list[str]:
    """Raises ValueError."""
    return [str(each) for each in _field(source, "gates", list)]


def freeze_selects(source: JsonObject, gate: Gate, objects: Sequence[JsonObject]) -> bool:
    """Whether a Freeze covers any of a gate's objects in its reach. Raises ValueError."""
    names, labels = gates_named_by(source), _field(source, "labels", dict)
    # A controller that writes such an object is carrying out an upgrade that was admitted.
    is_meant = gate.name in names if names else not gate.definition.owner
    return is_meant and any(
        all(metadata_entry(each, "labels", key) == value for key, value in labels.items())
        for each in objects
    )


def _windows(source: JsonObject, key: str) -> tuple[Window, ...]:
    windows = []
    for index, item in enumerate(_field(source, key, list)):
        try:
            windows.append(read_window(item if isinstance(item, dict) else {}))
        except ValueError as error:
            raise ValueError(f"spec.{key}[{index}]: {error}") from None
    return tuple(windows)


def _field(source: JsonObject, key: str, kind: type) -> Any:
    """Read a field of the spec. A Freeze from a file has met no schema."""
    if not isinstance(spec := source.get("spec"), dict):
        raise ValueError("spec: is missing")
    if not isinstance(value := spec.get(key, kind()), kind):
        raise ValueError(f"spec.{key}: has the wrong type")
    return value
