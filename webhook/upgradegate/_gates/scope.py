"""The names that a gate's expressions can use, each worked out when it is first reached."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from upgradegate._gates.gate import Gate, place_text
from upgradegate._gates.lookup import LookupFailed
from upgradegate._kube.cel import EvaluationError
from upgradegate._kube.cel.errors import CostLimitError
from upgradegate._kube.cel.values import NONE, Optional, Timestamp
from upgradegate._kube.objects import DataPath, JsonObject

if TYPE_CHECKING:
    from upgradegate._gates.record import Record


class Trail:
    """What the expressions did during one decision."""

    def __init__(self) -> None:
        # The gate's name and the place of each condition that held.
        self.held: set[tuple[str, DataPath]] = set()
        # What went wrong, by the expression that it went wrong in.
        self.errors: dict[str, str] = {}

    def forget(self) -> None:
        self.held.clear()
        self.errors.clear()


def _find_nothing(scope: "Scope", name: str) -> list[JsonObject]:
    raise EvaluationError(f"{name} cannot be looked up here")


def _refuse_to_find(scope: "Scope", name: str) -> list[JsonObject]:
    raise LookupFailed(f"{name} has not been read")


class Scope(dict[str, Any]):
    """`self` is the stored object, so a status sent with a write can never be read."""

    # Set for a scope that judges a rollout, and not for one that only reads a target.
    record: "Record"

    def __init__(
        self,
        gate: Gate,
        stored: JsonObject,
        trail: Trail,
        now: float = 0.0,
        find: Callable[["Scope", str], list[JsonObject]] = _find_nothing,
    ) -> None:
        self["self"] = stored
        self.gate = gate
        self.trail = trail
        self.now = now
        self._find = find

    def offer(self, name: str, value: Any) -> None:
        """Bind a name, unless the gate has its own of that spelling."""
        if name not in self.gate.variables and name not in self.gate.definition.related:
            self[name] = value

    @contextmanager
    def without_lookups(self) -> Iterator[None]:
        """Meanwhile, a condition that needs related objects not yet read does not hold."""
        find, self._find = self._find, _refuse_to_find
        try:
            yield
        finally:
            self._find = find

    def objects(self, name: str) -> list[JsonObject]:
        """Those of an entry of `related`. Raises EvaluationError or LookupFailed."""
        asks_a_gate = self.gate.definition.related[name].gate
        return [each["object"] if asks_a_gate else each for each in self[name]]

    def evaluate(self, *place: str | int) -> Any:
        """Raises EvaluationError or LookupFailed."""
        return self._value(place)

    def test(self, *place: str | int) -> bool:
        """A condition's value. Raises EvaluationError or LookupFailed."""
        return self._truth(place)

    def holds(self, *place: str | int, default: bool = False) -> bool:
        """An optional condition's value. One that fails does not hold."""
        if place not in self.gate.programs:
            return default
        try:
            return self._truth(place)
        except (EvaluationError, LookupFailed):
            return False

    def text(self, *place: str | int, default: str = "") -> str:
        """An optional text's value. One that fails is empty."""
        if place not in self.gate.programs:
            return default
        try:
            value = _unwrapped(self._value(place))
        except (EvaluationError, LookupFailed):
            return ""
        if isinstance(value, str):
            return value
        if value is not None:
            self._note(place, EvaluationError("the result is not a string"))
        return ""

    def _value(self, place: DataPath) -> Any:
        value, _ = self.gate.programs[place].run((), self)
        if isinstance(value, EvaluationError):
            raise self._note(place, value)
        return value

    def _truth(self, place: DataPath) -> bool:
        value = self._value(place)
        if value is True:
            self.trail.held.add((self.gate.name, place))
        elif value is not False:
            raise self._note(place, EvaluationError("the result is not true or false"))
        return value is True

    def _note(self, place: DataPath, error: EvaluationError) -> EvaluationError:
        self.trail.errors[f"{place_text(place)} of gate {self.gate.name}"] = str(error)
        return error

    def __missing__(self, name: str) -> Any:
        place = self.gate.variables.get(name)
        value = self[name] = self._variable(name, place) if place else self._work_out(name)
        return value

    def _work_out(self, name: str) -> Any:
        if name in self.gate.definition.related:
            return self._find(self, name)
        match name:
            case "status":
                return mapping_in(self["self"], "status")
            case "conditions":
                return _conditions_by_type(self["status"])
            case "generation":
                return mapping_in(self["self"], "metadata").get("generation", 0)
            case "now":
                return Timestamp(int(self.now * 1e9))
            case "record":
                return self.record.for_expressions()
            case "restartMarkers":
                markers = self.gate.restart_markers
                return {"annotations": list(markers.annotations), "env": list(markers.env)}
            case "specChangedAt":
                return spec_changed_at(self["self"])
            case "installed" if self.gate.definition.installed:
                return _unwrapped(self._variable(name, ("installed",)))
        raise EvaluationError(f"the gate does not define {name}")

    def _variable(self, name: str, place: DataPath) -> Any:
        """Its failure is not noted: `&&` and `||` may yet do without it."""
        value, _ = self.gate.programs[place].run((), self)
        if isinstance(value, EvaluationError):
            is_fatal = isinstance(value, CostLimitError)
            raise value if is_fatal else EvaluationError(f"{value}, in {name}")
        return value


def mapping_in(source: JsonObject, key: str) -> JsonObject:
    value = source.get(key)
    if value is not None and not isinstance(value, dict):
        raise EvaluationError(f"{key} is not an object")
    return value or {}


def spec_changed_at(stored: JsonObject) -> str:
    """When a manager of the spec last wrote, which is no earlier than the spec last changed."""
    try:
        entries = stored["metadata"]["managedFields"]
        times = (
            str(entry.get("time", ""))
            for entry in entries
            if not entry.get("subresource") and "f:spec" in entry.get("fieldsV1", ())
        )
        return max(times, default="")
    except (AttributeError, KeyError, TypeError):
        return ""


def _unwrapped(value: Any) -> Any:
    if isinstance(value, Optional):
        return "" if value is NONE else value.value
    return value


def _conditions_by_type(status: JsonObject) -> JsonObject:
    try:
        return {condition["type"]: condition for condition in status.get("conditions") or ()}
    except (KeyError, TypeError):
        raise EvaluationError("status.conditions is not a list of conditions") from None
