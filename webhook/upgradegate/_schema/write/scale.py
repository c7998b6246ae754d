"""The fields that a CRD's scale subresource points at must suit it."""

from collections.abc import Iterator
from typing import Any

from upgradegate._kube.go import text as go_text
from upgradegate._kube.objects import JsonObject
from upgradegate._schema.errors import FieldPath, Violation, invalid

_MAX_REPLICAS = 2**31 - 1


def check_scale(scale: JsonObject, obj: JsonObject, *, status_only: bool) -> Iterator[Violation]:
    fields: list[tuple[str, int | str]] = [("statusReplicasPath", 0), ("labelSelectorPath", "")]
    if not status_only:
        fields.insert(0, ("specReplicasPath", 0))
    for setting, zero in fields:
        if not (json_path := scale.get(setting)):
            continue
        path = FieldPath(json_path, tuple(json_path.removeprefix(".").split(".")))
        try:
            value = _read(obj, path, zero)
        except TypeError as error:
            yield invalid(path, zero, str(error))
            continue
        if type(value) is int and value < 0:
            yield invalid(path, value, "should be a non-negative integer")
        elif type(value) is int and value > _MAX_REPLICAS:
            detail = f"should be less than or equal to {_MAX_REPLICAS}"
            yield invalid(path, value, detail)


def _read(value: Any, path: FieldPath, zero: int | str) -> Any:
    """The value at `path`, or `zero` if there is none. Raises TypeError in the server's words."""
    reached = ""
    for name in path.parts:
        if value is None:
            return zero
        reached += f".{name}"
        _expect(dict, value, reached)
        if name not in value:
            return zero
        value = value[name]
    _expect(type(zero), value, reached)
    return value


def _expect(wanted: type, value: Any, path: str) -> None:
    if type(value) is not wanted:
        expected = go_text.go_type(wanted()).replace(" {}", "{}")
        found = f"{go_text.plain(value)} is of the type {go_text.go_type(value)}"
        raise TypeError(f"{path} accessor error: {found}, expected {expected}")
