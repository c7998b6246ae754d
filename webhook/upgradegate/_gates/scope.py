"""Evaluating a gate's expressions. Each name that they use is worked out when first reached."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from upgradegate._gates.definition import Condition, Expression, Text, place_text
from upgradegate._gates.gate import Gate
from upgradegate._gates.lookup import LookupFailed, Query
from upgradegate._kube.cel import NONE, CostLimitError, EvaluationError, Optional
from upgradegate._kube.objects import DataPath, JsonObject


@dataclass
class Trace:
    """What the expressions of one decision did."""

    # The gate's name and the place of each condition that held.
    held: set[tuple[str, DataPath]] = field(default_factory=set)
    # What went wrong, by the expression that it went wrong in.
    errors: dict[str, str] = field(default_factory=dict)
    # The lookups that found something, which a message may then quote.
    quoted: list[Query] = field(default_factory=list)
    failed_lookup: LookupFailed | None = None
    skipped_a_lookup: bool = False
    lacked_a_cluster: bool = False


class Scope(dict[str, Any]):
    """The names for one object. `self` is the stored one, so a status in a write is never read."""

    def __init__(self, gate: Gate, stored: JsonObject, trace: Trace) -> None:
        self["self"] = stored
        self.gate = gate
        self.trace = trace
        # The names that the caller gives. The gate's own names hide them.
        self.given: dict[str, Any] = {}
        self._may_look_up = True

    @contextmanager
    def without_lookups(self) -> Iterator[None]:
        """Make a condition false, meanwhile, if it needs related objects that are not yet read."""
        self._may_look_up = False
        try:
            yield
        finally:
            self._may_look_up = True

    def find_related(self, name: str) -> list[JsonObject]:
        """Read an entry of `related`. Raises EvaluationError or LookupFailed."""
        raise EvaluationError(f"{name} cannot be looked up here")

    def objects(self, name: str) -> list[JsonObject]:
        """Return the objects of an entry of `related`. Raises EvaluationError or LookupFailed."""
        asks_a_gate = self.gate.definition.related[name].gate
        return [each["object"] if asks_a_gate else each for each in self[name]]

    def evaluate(self, expression: Expression) -> Any:
        """Return an expression's value. Raises EvaluationError or LookupFailed."""
        value, _ = expression.program.run((), self)
        if isinstance(value, EvaluationError):
            raise self._note(expression, value)
        return value

    def test(self, condition: Condition) -> bool:
        """Return a condition's value. Raises EvaluationError or LookupFailed."""
        value = self.evaluate(condition)
        if not isinstance(value, bool):
            raise self._note(condition, EvaluationError("the result is not true or false"))
        if value:
            self.trace.held.add((self.gate.name, condition.place))
        return value

    def holds(self, condition: Condition | None, default: bool = False) -> bool:
        """Return an optional condition's value. One that fails does not hold."""
        try:
            return self.test(condition) if condition else default
        except (EvaluationError, LookupFailed):
            return False

    def text(self, text: Text | None, default: str = "") -> str:
        """Return an optional text's value. One that fails is empty."""
        if not text:
            return default
        try:
            value = _unwrapped(self.evaluate(text))
        except (EvaluationError, LookupFailed):
            return ""
        if not isinstance(value, str | None):
            self._note(text, EvaluationError("the result is not a string"))
        return value if isinstance(value, str) else ""

    def _note(self, expression: Expression, error: EvaluationError) -> EvaluationError:
        self.trace.errors[f"{place_text(expression.place)} of gate {self.gate.name}"] = str(error)
        return error

    def __missing__(self, name: str) -> Any:
        value = self[name] = self._work_out(name)
        return value

    def _work_out(self, name: str) -> Any:
        definition = self.gate.definition
        if name in self.gate.variables:
            return self._variable(name, self.gate.variables[name])
        if name in definition.related:
            if not self._may_look_up:
                raise LookupFailed(f"{name} has not been read")
            return self.find_related(name)
        if name in self.given:
            return self.given[name]
        match name:
            case "status":
                return mapping_in(self["self"], "status")
            case "conditions":
                return _conditions_by_type(self["status"])
            case "generation":
                return mapping_in(self["self"], "metadata").get("generation", 0)
            case "installed" if definition.installed:
                return _unwrapped(self._variable(name, definition.installed))
        raise EvaluationError(f"the gate does not define {name}")

    def _variable(self, name: str, expression: Expression) -> Any:
        # A failure is not noted here, because `&&` and `||` may yet do without the variable.
        value, _ = expression.program.run((), self)
        if isinstance(value, EvaluationError):
            is_fatal = isinstance(value, CostLimitError)
            raise value if is_fatal else EvaluationError(f"{value}, in {name}")
        return value


def mapping_in(source: JsonObject, key: str) -> JsonObject:
    value = source.get(key)
    if value is not None and not isinstance(value, dict):
        raise EvaluationError(f"{key} is not an object")
    return value or {}


def _unwrapped(value: Any) -> Any:
    if isinstance(value, Optional):
        return "" if value is NONE else value.value
    return value


def _conditions_by_type(status: JsonObject) -> JsonObject:
    try:
        return {condition["type"]: condition for condition in status.get("conditions") or ()}
    except (KeyError, TypeError):
        raise EvaluationError("status.conditions is not a list of conditions") from None
