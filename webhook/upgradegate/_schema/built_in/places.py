"""A decoded object as the server's Go code reads it, and the place of each struct in it."""

from collections.abc import Collection
from typing import Any, Final, NamedTuple

from upgradegate._kube.cel import Unreadable
from upgradegate._kube.objects import DataPath, JsonObject
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.built_in.table import BuiltInKind, field_types, is_struct

UNKNOWN: Final = Unreadable("the value is filled in later")
_ZEROS = {"bool": False, "int32": 0, "int64": 0, "IntOrString": 0, "Quantity": "0"}
# These are no pointers, so the server checks an empty one where none is written.
NEVER_NIL = ("spec", "template", "jobTemplate")


class Fields(dict[str, Any]):
    """A struct. A field that is left out reads as its zero value, and `has()` tells them apart."""

    def __init__(self, struct: str, release: KubeVersion) -> None:
        self.struct, self.release = struct, release
        self.types = field_types(struct, release)

    def __missing__(self, name: str) -> Any:
        text = self.types[name]
        if text[0] in "[{":
            return [] if text[0] == "[" else {}
        return Fields(text, self.release) if is_struct(text) else _ZEROS.get(text, "")


class _PartlyKnown(Fields):
    """A struct with an unknown value. That may turn out empty, so `has()` has no answer for it."""

    def __contains__(self, name: object) -> bool:
        if self.get(str(name)) is UNKNOWN:
            UNKNOWN.fail()
        return super().__contains__(name)


class Place(NamedTuple):
    parts: DataPath
    fields: Fields


class Reading:
    """`root` is the object, and `places` its structs, less the status that a write discards.

    `unknown` has the paths of the values that are filled in later, and of maps with such a key.
    """

    def __init__(self, kind: BuiltInKind, obj: JsonObject, unknown: Collection[DataPath]) -> None:
        self._release, self._unknown = kind.release, set(unknown)
        self._holders = {parts[:-1] for parts in unknown}
        self.struct = kind.struct
        self.places: list[Place] = []
        self.root: Any = self._read(kind.struct, obj, ())

    def _read(self, text: str, value: Any, parts: DataPath) -> Any:
        if parts in self._unknown:
            return UNKNOWN
        if text[0] == "[":
            return [self._read(text[2:], each, (*parts, n)) for n, each in enumerate(value or ())]
        if text[0] == "{":
            items = (value or {}).items()
            return {key: self._read(text[2:], each, (*parts, key)) for key, each in items}
        if is_struct(text):
            return self._struct(text, value or {}, parts)
        return _ZEROS.get(text, "") if value is None else value

    def _struct(self, struct: str, value: JsonObject, parts: DataPath) -> Fields:
        is_partly_known = parts in self._holders
        fields = (_PartlyKnown if is_partly_known else Fields)(struct, self._release)
        if parts[:1] != ("status",):
            self.places.append(Place(parts, fields))
        types = fields.types
        for name, item in value.items():
            text = types[name]
            fields[name] = item if text == "string" else self._read(text, item, (*parts, name))
        if is_partly_known:
            fields.update((name, UNKNOWN) for name in types if (*parts, name) in self._unknown)
        for name in NEVER_NIL:
            if name in types and fields.get(name) is None and is_struct(types[name]):
                self._struct(types[name], {}, (*parts, name))
        return fields

    def fields_along(self, parts: DataPath) -> list[str]:
        """Name each field on the way to a place with its struct, as in `PodSpec.containers`."""
        value, names = self.root, []
        for part in parts:
            if isinstance(value, Fields):
                names.append(f"{value.struct.rpartition('.')[2]}.{part}")
            value = value[part]
        return names
