"""Steps that read variables, fields and elements, and that build lists and maps."""

from collections.abc import Sequence
from typing import Any

from upgradegate._kube.cel.cost import Frame, Step
from upgradegate._kube.cel.errors import EvaluationError
from upgradegate._kube.cel.nodes import UInt
from upgradegate._kube.cel.values import (
    INT_MAX,
    NONE,
    NUMBERS,
    Optional,
    Unreadable,
    go_type_name,
    has_key,
    stored_key,
    type_name,
)
from upgradegate._kube.go.text import plain

_KEY_TYPES = (str, bool, *NUMBERS)
_NOTHING = object()


def constant(value: Any) -> Step:
    return lambda frame: value


def variable(name: str) -> Step:
    return lambda frame: frame[1][name]


def select(operand: Step, fields: Sequence[str]) -> Step:
    """A run of `.field` selections."""
    first = fields[0]

    def run_one(frame: Frame) -> Any:
        value = operand(frame)
        try:
            return value[first]
        except (KeyError, TypeError):
            return element(value, first)

    def run(frame: Frame) -> Any:
        value = operand(frame)
        for field in fields:
            try:
                value = value[field]
            except (KeyError, TypeError):
                value = element(value, field)
        return value

    return run if fields[1:] else run_one


def has(operand: Step, field: str, *, wanted: bool = True) -> Step:
    def run(frame: Frame) -> bool:
        value = operand(frame)
        if type(value) is dict:
            return (field in value) is wanted
        return (optional_element(value, field) is not NONE) is wanted

    return run


def index(operand: Step, key: Step, *, optional: bool) -> Step:
    if not optional:
        return lambda frame: element(operand(frame), key(frame))

    def run(frame: Frame) -> Optional:
        found = optional_element(operand(frame), key(frame))
        frame[0] += found is NONE  # the server charges only for what is there
        return found

    return run


def element(container: Any, key: Any) -> Any:
    if type(container) is list and type(key) is int and 0 <= key < len(container):
        return container[key]
    if type(container) is Optional:
        return optional_element(container, key)
    if _holds(container, key):
        return container[int(key) if isinstance(container, list) else stored_key(key)]
    problem = "index out of bounds" if isinstance(container, list) else "no such key"
    raise EvaluationError(f"{problem}: {plain(key)}")


def optional_element(container: Any, key: Any) -> Optional:
    if type(container) is Optional:
        container = container.value  # NONE's holds nothing
    if type(container) is dict and type(key) is str:
        value = container.get(key, NONE)
    else:
        value = element(container, key) if _holds(container, key) else NONE
    return value if type(value) is Optional else Optional(value)


def _holds(container: Any, key: Any) -> bool:
    if type(container) is Unreadable:
        container.fail()
    if type(key) not in _KEY_TYPES:
        raise EvaluationError(f"invalid qualifier type: {go_type_name(key)}")
    if not isinstance(container, list):
        return isinstance(container, dict) and has_key(container, key)
    if type(key) is float and not (key.is_integer() and abs(key) < INT_MAX):
        raise EvaluationError(f"unsupported index value {plain(key)} in list")
    if type(key) not in (int, UInt, float):
        raise EvaluationError(f"unsupported index type '{type_name(key)}' in list")
    return bool(0 <= key < len(container))


def unwrapped(step: Step) -> Step:
    """A step for a literal's `?` element: the optional's value, or a mark to leave it out."""

    def run(frame: Frame) -> Any:
        value = step(frame)
        if type(value) is not Optional:
            raise EvaluationError(f"cannot initialize optional entry from {type_name(value)}")
        return _NOTHING if value is NONE else value.value

    return run


def build_list(elements: Sequence[Step]) -> Step:
    def run(frame: Frame) -> list[Any]:
        result = []
        for step in elements:
            value = step(frame)
            if type(value) is Unreadable:
                value.fail()
            if value is not _NOTHING:
                result.append(value)
        return result

    return run


def build_map(entries: Sequence[tuple[Step, Step]]) -> Step:
    def run(frame: Frame) -> dict[Any, Any]:
        result = {}
        for key_step, value_step in entries:
            key, value = key_step(frame), value_step(frame)
            if type(value) is Unreadable:
                value.fail()
            if value is not _NOTHING:
                result[key if type(key) is str else map_key(key)] = value
        return result

    return run


def map_key(key: Any) -> Any:
    if isinstance(key, list | dict | bytes | Unreadable):
        raise EvaluationError(f"unsupported key type: {type_name(key)}")
    return stored_key(key)
