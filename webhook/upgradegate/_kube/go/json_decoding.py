"""Go's `encoding/json`, reading data into types that a table describes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from typing import Any, Final, NamedTuple, TypeAlias

import orjson

from upgradegate._kube.go.text import marshal

_Parts: TypeAlias = tuple[str | int, ...]
_JSON_KINDS = {bool: "bool", int: "number", float: "number", str: "string", list: "array"}


class Scalar(NamedTuple):
    name: str
    accepts: tuple[type, ...]
    zero: object = None
    """What a null in a list or a map becomes."""
    bits: int = 0
    """The size of an integer."""
    parse: Callable[[Any], Any] | None = None
    """The value as it is kept. Raises ValueError."""


class Container(NamedTuple):
    name: str
    accepts: type
    element: GoType
    often_repeats: bool = False
    """Whether equal values are worth finding. They are decoded once, and share their copy."""


class Struct(NamedTuple):
    name: str
    fields: dict[str, GoType]
    dropped_if_empty: Collection[str] = ()
    always_written: Collection[str] = ()
    """The fields that get their zero value if they are left out."""


class Either(NamedTuple):
    """A type with a decoder of its own, which chooses by the JSON type that it meets."""

    name: str
    choices: dict[type, GoType]
    complaint: str = ""
    """For any other JSON type. Without one, such a value becomes an empty list."""


GoType: TypeAlias = Scalar | Container | Struct | Either


def named_string(name: str) -> Scalar:
    return Scalar(name, (str,), "")


def list_of(element: GoType, name: str = "") -> Container:
    return Container(name or f"[]{element.name}", list, element)


def map_of(element: GoType, name: str = "") -> Container:
    return Container(name or f"map[string]{element.name}", dict, element)


def each(go_type: GoType, names: str) -> dict[str, GoType]:
    """Several fields of one type."""
    return dict.fromkeys(names.split(), go_type)


STRING: Final = named_string("string")
BOOL: Final = Scalar("bool", (bool,), False)
INT32: Final = Scalar("int32", (int,), 0, bits=32)
INT64: Final = Scalar("int64", (int,), 0, bits=64)
FLOAT64: Final = Scalar("float64", (int, float), 0)
ANY: Final = Scalar("v1.JSON", (bool, int, float, str, list, dict))


class DecodeError(Exception):
    def __init__(self, parts: _Parts, cause: str) -> None:
        super().__init__(cause)
        self.parts = parts


class ExtraField(NamedTuple):
    parts: _Parts
    known: Collection[str]
    is_reported: bool
    """Strict decoding does not see inside an Either."""


def decode(go_type: GoType, value: object) -> tuple[Any, list[ExtraField]]:
    """A copy without null and unknown fields, and the unknown ones. Raises DecodeError."""
    copy, extra, errors = decode_past_errors(go_type, value)
    if errors:
        raise errors[0]
    return copy, extra


def decode_past_errors(
    go_type: GoType, value: object
) -> tuple[Any, list[ExtraField], list[DecodeError]]:
    """Decode, finding every error where Go reports one. A refused value is read as null."""
    decoder = _Decoder(go_type)
    return decoder.read(go_type, value, ()), decoder.extra, decoder.errors


class _Decoder:
    def __init__(self, root: GoType) -> None:
        self._root = root
        self.extra: list[ExtraField] = []
        self.errors: list[DecodeError] = []
        self._faultless: dict[tuple[int, int], tuple[Any, Any]] = {}

    def read(self, go_type: GoType, value: Any, parts: _Parts) -> Any:
        if type(go_type) is Struct and (type(value) is dict or value is None):
            return self._struct(go_type, value or {}, parts)
        if type(go_type) is Container and type(value) is go_type.accepts:
            read = self._shared if go_type.often_repeats else self._elements
            return read(go_type.element, value, parts)
        try:
            return self._other(go_type, value, parts)
        except DecodeError as error:
            self.errors.append(error.with_traceback(None))
            return self.read(go_type, None, parts)

    def _other(self, go_type: GoType, value: Any, parts: _Parts) -> Any:
        if value is None:
            return go_type.zero if type(go_type) is Scalar else None
        if type(go_type) is Scalar and type(value) in go_type.accepts:
            return self._scalar(go_type, value, parts)
        if type(go_type) is not Either:
            raise self._mismatch(go_type, value, parts)
        if choice := go_type.choices.get(type(value)):
            return self.read(choice, value, parts)
        if go_type.complaint:
            raise DecodeError(parts, go_type.complaint)
        return []

    def _shared(self, element: GoType, value: Any, parts: _Parts) -> Any:
        text = orjson.dumps(value)
        key = id(element), hash(text)
        if (earlier := self._faultless.get(key)) and orjson.dumps(earlier[0]) == text:
            return earlier[1]
        faults = len(self.extra) + len(self.errors)
        copy = self._elements(element, value, parts)
        if faults == len(self.extra) + len(self.errors):
            self._faultless[key] = value, copy
        return copy

    def _elements(self, element: GoType, value: Any, parts: _Parts) -> Any:
        if type(value) is dict:
            return {key: self.read(element, item, (*parts, key)) for key, item in value.items()}
        return [self.read(element, item, (*parts, index)) for index, item in enumerate(value)]

    def _struct(self, struct: Struct, value: dict[str, Any], parts: _Parts) -> dict[str, Any]:
        fields, copy = struct.fields, {}
        for name in struct.always_written:
            copy[name] = self.read(fields[name], None, parts)
        for name, item in value.items():
            go_type = fields.get(name)
            if go_type is STRING and type(item) is str and item:
                copy[name] = item
            elif go_type is None:
                is_reported = Either not in map(type, self._types_along((*parts, name)))
                self.extra.append(ExtraField((*parts, name), fields, is_reported))
            elif item is not None:
                item = self.read(go_type, item, (*parts, name))
                if item or name not in struct.dropped_if_empty:
                    copy[name] = item
        return copy

    def _scalar(self, scalar: Scalar, value: Any, parts: _Parts) -> Any:
        if scalar.bits and not -(2 ** (scalar.bits - 1)) <= value < 2 ** (scalar.bits - 1):
            raise self._mismatch(scalar, value, parts)
        try:
            return scalar.parse(value) if scalar.parse else value
        except ValueError as error:
            raise DecodeError(parts, str(error)) from None

    def _types_along(self, parts: _Parts) -> Iterator[GoType]:
        """The type that holds each part. Go loses track of its place inside an Either."""
        go_type = self._root
        for part in parts:
            yield go_type
            if isinstance(go_type, Struct):
                go_type = go_type.fields.get(str(part), ANY)
            elif isinstance(go_type, Container):
                go_type = go_type.element

    def _mismatch(self, wanted: GoType, value: Any, parts: _Parts) -> DecodeError:
        """Word a wrong type as Go does: the innermost struct, then every field on the way there."""
        found = _JSON_KINDS.get(type(value), "object")
        if found == "number" and type(wanted) is Scalar and wanted.bits:
            found += f" {marshal(value)}"
        target, names = "value", ""
        for holder, part in zip(self._types_along(parts), parts, strict=True):
            if isinstance(holder, Struct):
                names += f".{part}"
                target = f"struct field {holder.name.rpartition('.')[2]}{names}"
        cause = f"json: cannot unmarshal {found} into Go {target} of type {wanted.name}"
        return DecodeError(parts, cause)
