"""Reading our own file formats. A dataclass can define one: its fields are the only keys."""

import dataclasses
import re
from collections.abc import Collection, Iterator, Mapping
from enum import Enum
from functools import cache
from types import UnionType
from typing import Annotated, Any, NamedTuple, TypeVar, Union, get_args, get_origin, get_type_hints

from upgradegate._kube.files.document import Document
from upgradegate._kube.files.source import InputError
from upgradegate._kube.files.spelling import did_you_mean
from upgradegate._kube.go.text import quote
from upgradegate._kube.objects import DataPath

API_VERSION = "upgradegate/v1"

_Record = TypeVar("_Record")
_PLAIN_TYPES = {
    str: ((str,), "a string"),
    bool: ((bool,), "true or false"),
    int: ((int,), "a whole number"),
    float: ((int, float), "a number"),
    dict: ((dict,), "a mapping"),
    list: ((list,), "a list"),
    tuple: ((list,), "a list"),
}


class Between(NamedTuple):
    """Annotates a number with its limits, both included."""

    lowest: float
    highest: float

    def complaint(self, value: float) -> str | None:
        fits = self.lowest <= value <= self.highest
        return None if fits else f"must be between {self.lowest} and {self.highest}"


class Matching(NamedTuple):
    """Annotates a string with a pattern, and with that pattern in words."""

    pattern: str
    meaning: str

    def complaint(self, value: str) -> str | None:
        return None if re.fullmatch(self.pattern, value) else f"must be {self.meaning}"


Name = Annotated[
    str,
    Matching(
        r"[a-z0-9]([-a-z0-9]{0,48}[a-z0-9])?", "at most 50 lower-case letters, digits and dashes"
    ),
]


def kind_of(document: Document, kinds: tuple[str, ...]) -> str:
    """Check a document's header, and say which of `kinds` it is."""
    _require(dict, document, "the document")
    if document.data.get("apiVersion") != API_VERSION:
        raise document.error(["apiVersion"], f"apiVersion must be {API_VERSION}")
    if document.data.get("kind") not in kinds:
        raise document.error(["kind"], f"kind must be one of {', '.join(kinds)}")
    for repeat in document.warnings:
        raise document.error(repeat.path, repeat.message, key=True)
    return str(document.data["kind"])


def read_record(record: type[_Record], document: Document) -> _Record:
    """Read a whole document. Raises InputError at the first key or value that does not fit."""
    result: _Record = _read_fields(record, document, "the document", ("apiVersion", "kind"))
    return result


def read_part(record: type[_Record], part: Document, label: str) -> _Record:
    """Read a mapping inside a document. Messages call it `label`."""
    result: _Record = _read_fields(record, part, label)
    return result


def optional(mapping: Document, key: str, shape: type) -> Any:
    """The value of one key, or an empty one if it is left out or null."""
    if mapping.data.get(key) is None:
        return shape()
    _require(shape, mapping.child(key), key)
    return mapping.data[key]


def unknown_keys(
    mapping: Document, known: Collection[str], hints: Mapping[str, str] | None = None
) -> Iterator[InputError]:
    """Yield an error for each key that is not known.

    `hints` has what to say of particular keys, such as those that belong somewhere else.
    """
    for key in mapping.data:
        if key not in known:
            hint = f"; {hints[key]}" if hints and key in hints else suggest(key, known)
            yield mapping.error([key], f"unknown key {quote(key)}{hint}", key=True)


def suggest(word: str, known: Collection[str]) -> str:
    """The end of a message about an unknown word."""
    return "; " + (did_you_mean(word, known) or f"the choices are {', '.join(known)}")


def require_known(
    kind: str,
    name: str | None,
    known: Collection[str],
    document: Document,
    place: DataPath,
    *,
    key: bool = False,
) -> None:
    if name is not None and name not in known:
        raise document.error(place, f"there is no {kind} {name!r}{suggest(name, known)}", key=key)


def _read(annotation: Any, part: Document, label: str) -> Any:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if annotation is Any:
        return part.data
    if origin is Annotated:
        value = _read(arguments[0], part, label)
        if complaint := arguments[1].complaint(value):
            raise part.error([], f"{label} {complaint}")
        return value
    if origin in (Union, UnionType):
        return _read(_member_for(part.data, arguments), part, label)
    _require(str if _is_text(annotation) else origin or annotation, part, label)
    if origin is tuple:
        indexes = range(len(part.data))
        return tuple(_read(arguments[0], part.child(i), f"{label}[{i}]") for i in indexes)
    if origin is dict:
        return {key: _read(arguments[1], part.child(key), key) for key in part.data}
    if dataclasses.is_dataclass(annotation):
        return _read_fields(annotation, part, label)
    if issubclass(annotation, Enum):
        choices = [member.value for member in annotation]
        if part.data not in choices:
            raise part.error([], f"{label} must be one of {', '.join(choices)}")
    return annotation(part.data)


def _member_for(value: object, members: tuple[Any, ...]) -> Any:
    """Return the member of a union that is written in the value's shape, or else a scalar one."""
    by_shape = {_shape(member): member for member in members if member is not type(None)}
    fallback = next(by_shape[shape] for shape in (None, list, dict) if shape in by_shape)
    return by_shape.get(type(value), fallback)


def _shape(annotation: Any) -> type | None:
    """Return `dict` or `list` for what YAML writes as a collection, and None for a scalar."""
    origin = get_origin(annotation) or annotation
    if origin is Annotated:
        return _shape(get_args(annotation)[0])
    if origin is dict or dataclasses.is_dataclass(origin):
        return dict
    return list if origin in (list, tuple) else None


def _read_fields(record: Any, part: Document, label: str, header: tuple[str, ...] = ()) -> Any:
    _require(dict, part, label)
    fields = _fields_by_key(record)
    for unknown in unknown_keys(part, [*header, *fields]):
        raise unknown
    values = {}
    for key, (field, annotation) in fields.items():
        value = part.data.get(key)
        if value in (None, []) and field.default is field.default_factory is dataclasses.MISSING:
            raise part.error([key], f"{label} needs {key!r}")
        if value is not None:
            values[field.name] = _read(annotation, part.child(key), key)
    try:
        return record(**values)
    except ValueError as error:
        raise part.error([], f"{label} {error}") from error


def _is_text(annotation: Any) -> bool:
    is_class = isinstance(annotation, type)
    return is_class and issubclass(annotation, str) and not issubclass(annotation, Enum)


def _require(expected: Any, part: Document, label: str) -> None:
    if expected in _PLAIN_TYPES:
        accepted, words = _PLAIN_TYPES[expected]
        if type(part.data) not in accepted:
            hint = "; quote it" if expected is str else ""
            raise part.error([], f"{label} must be {words}{hint}")


@cache
def _fields_by_key(record: Any) -> dict[str, tuple[dataclasses.Field[Any], Any]]:
    annotations = get_type_hints(record, include_extras=True)
    return {
        key_of(field.name): (field, annotations[field.name]) for field in dataclasses.fields(record)
    }


def key_of(field_name: str) -> str:
    """Spell a field's name as a file has it, in camelCase."""
    first, *rest = field_name.split("_")
    return first + "".join(word.title() for word in rest)
