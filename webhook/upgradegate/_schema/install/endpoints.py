"""What a version offers beside its schema: subresources, printer columns and selectable fields."""

import re
from collections.abc import Iterator, Sequence

from upgradegate._kube.objects import JsonObject
from upgradegate._schema.errors import FieldPath, Reason, Violation, invalid, required, too_many
from upgradegate._schema.install.wording import missing_or_invalid, renamed
from upgradegate._schema.tree import Schema

_COLUMN_TYPES = ("boolean", "date", "integer", "number", "string")
_COLUMN_FORMATS = ("byte", "date", "date-time", "double", "float", "int32", "int64", "password")
_SCALE_PATHS = {
    "specReplicasPath": (".spec",),
    "statusReplicasPath": (".status",),
    "labelSelectorPath": (".spec", ".status"),
}
_STARTS_WITH_DOT = "must be a simple json path starting with ."
_MOST_SELECTABLE = 8


def subresource_errors(subresources: JsonObject, path: FieldPath) -> Iterator[Violation]:
    if "scale" not in subresources:
        return
    for field, parents in _SCALE_PATHS.items():
        at, text = path.child("scale", field), subresources["scale"].get(field, "")
        if not text:
            if field != "labelSelectorPath":
                yield required(at)
        elif not text.startswith("."):
            yield invalid(at, text, _STARTS_WITH_DOT)
        elif not text.startswith(tuple(f"{parent}." for parent in parents)):
            under = ("either " if parents[1:] else "") + " or ".join(parents)
            yield invalid(at, text, f"should be a json path under {under}")


def column_errors(columns: Sequence[JsonObject], path: FieldPath) -> Iterator[Violation]:
    for index, column in enumerate(columns):
        at = path.index(index)
        if not column.get("name"):
            yield required(at.child("name"))
        if (kind := column.get("type")) not in _COLUMN_TYPES:
            yield missing_or_invalid(at.child("type"), kind, _one_of(_COLUMN_TYPES))
        if (style := column.get("format")) and style not in _COLUMN_FORMATS:
            yield invalid(at.child("format"), style, _one_of(_COLUMN_FORMATS))
        if not (text := column.get("jsonPath", "")).startswith("."):
            place = renamed(at, "JSONPath", "jsonPath")
            yield invalid(place, text, _STARTS_WITH_DOT) if text else required(place)


def _one_of(choices: Sequence[str]) -> str:
    return f"must be one of {','.join(choices)}"


def selectable_errors(
    fields: Sequence[JsonObject], path: FieldPath, schema: Schema
) -> Iterator[Violation]:
    seen = set()
    for index, field in enumerate(fields):
        at, text = path.index(index).child("jsonPath"), field.get("jsonPath")
        if not text:
            yield required(at)
            continue
        try:
            selected = _select(text, schema)
        except ValueError as error:
            yield invalid(at, text, f"is an invalid path: {error}")
            continue
        if text.split(".")[1] == "metadata":
            yield invalid(at, text, "must not point to fields in metadata")
        if selected.type not in ("string", "boolean", "integer"):
            detail = (
                "must point to a field of type string, boolean or integer. "
                "Enum string fields and strings with formats are allowed."
            )
            yield invalid(at, text, detail)
        if text in seen:
            yield Violation(at, Reason.DUPLICATE, text)
        seen.add(text)
    if len(seen) > _MOST_SELECTABLE:
        yield too_many(path, len(seen), _MOST_SELECTABLE)


def _select(text: str, schema: Schema) -> Schema:
    """Follow names that each come after a dot. Raises ValueError, in the server's words."""
    tokens = iter(re.findall(r"[.\[\]]|[^.\[\]]+", text))
    for token in tokens:
        if token == "[":
            raise ValueError("array notation is not allowed")
        if token != ".":
            raise ValueError(f"expected [ or . but got: {token}")
        if (name := next(tokens, None)) is None:
            raise ValueError("unexpected end of JSON path")
        if (child := schema.field(name)) is None:
            raise ValueError("does not refer to a valid field")
        schema = child
    return schema
