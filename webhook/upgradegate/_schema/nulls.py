"""The nulls that a create drops, by a CRD's schema or by a catalogue's."""

from collections.abc import Iterator
from typing import Any

from upgradegate._kube.objects import DataPath, value_at


def declared_types(schema: Any) -> list[str]:
    declared = value_at(schema, ["type"], [])
    types = list(declared) if isinstance(declared, list) else [declared]
    if value_at(schema, ["x-kubernetes-int-or-string"]) or (
        value_at(schema, ["format"]) == "int-or-string"
    ):
        types += ["integer", "string"]
    return [*types, "null"] if value_at(schema, ["nullable"]) else types


def dropped_nulls(schema: Any, value: Any, path: DataPath = ()) -> Iterator[DataPath]:
    """Yield the null fields that have a type and no default. References are not followed."""
    for index, item in enumerate(value) if type(value) is list else ():
        yield from dropped_nulls(value_at(schema, ["items"]), item, (*path, index))
    for name, item in value.items() if type(value) is dict and schema else ():
        field = value_at(schema, ["properties", name], value_at(schema, ["additionalProperties"]))
        if item is not None:
            yield from dropped_nulls(field, item, (*path, name))
        elif _refuses_null(field) and value_at(field, ["default"]) is None:
            yield *path, name


def _refuses_null(schema: Any) -> bool:
    types = declared_types(schema)
    return any(types) and "null" not in types
