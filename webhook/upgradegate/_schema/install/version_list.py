"""`spec.versions`: the list, and the subresources, columns and selectable fields of each entry."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from upgradegate._kube.go import names
from upgradegate._kube.objects import JsonObject, same
from upgradegate._kube.releases import Feature, KubeVersion
from upgradegate._schema.errors import (
    OMITTED,
    ROOT,
    FieldPath,
    GoValue,
    Reason,
    Violation,
    invalid,
    required,
    text_list,
    too_many,
)
from upgradegate._schema.install.crd_errors import (
    all_in_one,
    missing_or_invalid,
    renamed,
    shortened,
)
from upgradegate._schema.install.keywords import are_alike
from upgradegate._schema.install.schemas import schema_errors
from upgradegate._schema.tree import Schema

_VERSIONS = ROOT.child("spec", "versions")
_STORED = FieldPath("status.storedVersions", _VERSIONS.parts)
_MAX_WARNING_BYTES = 256


_COLUMN_TYPES = ("boolean", "date", "integer", "number", "string")
_COLUMN_FORMATS = ("byte", "date", "date-time", "double", "float", "int32", "int64", "password")
_SCALE_PATHS = {
    "specReplicasPath": (".spec",),
    "statusReplicasPath": (".status",),
    "labelSelectorPath": (".spec", ".status"),
}
_STARTS_WITH_DOT = "must be a simple json path starting with ."
_MOST_SELECTABLE = 8


class _Section(NamedTuple):
    value: Any
    path: FieldPath
    versions: Sequence[JsonObject]


def _sections(versions: Sequence[JsonObject], field: str, shared_name: str = "") -> list[_Section]:
    """Return each version's value of a field, with the path that the server gives it.

    Where all versions agree on a field, the server checks it once, as a field of `spec`.
    """
    values = [entry.get(field) for entry in versions]
    if values and all(_agree(value, values[0]) for value in values):
        path = FieldPath(f"spec.{shared_name or field}", (*_VERSIONS.parts, 0, field))
        return [_Section(values[0], path, versions)] if values[0] else []
    return [
        _Section(value, _VERSIONS.index(index).child(field), [versions[index]])
        for index, value in enumerate(values)
        if value
    ]


def _agree(left: Any, right: Any) -> bool:
    match left, right:
        case {"openAPIV3Schema": ours}, {"openAPIV3Schema": theirs}:
            return are_alike(Schema(ours), Schema(theirs))
    return same(left, right)


def version_errors(versions: Sequence[JsonObject], release: KubeVersion) -> Iterator[Violation]:
    yield from _list_errors(versions)
    for index, entry in enumerate(versions):
        yield from _entry_errors(entry, _VERSIONS.index(index))
    schemas = _sections(versions, "schema", "validation")
    for section, path, users in schemas:
        has_status = any("status" in entry.get("subresources", ()) for entry in users)
        if "openAPIV3Schema" in section:
            root = Schema(section["openAPIV3Schema"], path.child("openAPIV3Schema"))
            yield from schema_errors(root, release, has_status=has_status)
    for section, path, _ in _sections(versions, "subresources"):
        yield from subresource_errors(section, path)
    for section, path, _ in _sections(versions, "additionalPrinterColumns"):
        yield from column_errors(section, path)
    if release.has(Feature.SELECTABLE_FIELDS):
        yield from _selection_errors(versions, schemas)


def _selection_errors(
    versions: Sequence[JsonObject], schemas: Sequence[_Section]
) -> Iterator[Violation]:
    for section, path, users in _sections(versions, "selectableFields"):
        is_shared = len(users) == len(versions)
        has_shared_schema = any(len(found.versions) == len(versions) for found in schemas)
        raw = users[0].get("schema", {}).get("openAPIV3Schema")
        if raw is not None and is_shared == has_shared_schema:
            yield from selectable_errors(section, path, Schema(raw))
        else:
            yield _no_schema_to_select_from(path, is_shared=is_shared)


def _no_schema_to_select_from(path: FieldPath, *, is_shared: bool) -> Violation:
    """Return the error for selectable fields with no schema.

    The server also says this when versions share their schema or these fields, but not both.
    """
    field = "validations.schema" if is_shared else "version.schema.openAPIV3Schema"
    state = "included" if is_shared else "not included"
    error = invalid(path, "", f"selectableFields may only be set when {field} is {state}")
    return shortened(
        error, f"may only be set when {field if is_shared else f'`{field}`'} is {state}"
    )


def _list_errors(versions: Sequence[JsonObject]) -> Iterator[Violation]:
    labels = [entry.get("name", "") for entry in versions]
    stored = [label for label, entry in zip(labels, versions, strict=True) if entry.get("storage")]
    # The server prints every version in full here, schemas and all.
    if len(set(labels)) < len(labels):
        yield invalid(_VERSIONS, OMITTED, "must contain unique version names")
    if len(stored) != 1:
        yield invalid(_VERSIONS, OMITTED, "must have exactly one version marked as storage version")
    if not stored:
        yield invalid(
            _STORED, GoValue("[]string(nil)", "null"), "must have at least one stored version"
        )
    for label in stored[1:]:
        yield invalid(_STORED, text_list(stored[:1]), f"must have the storage version {label}")
    if labels and labels[0]:
        path = FieldPath("spec.version", (*_VERSIONS.parts, 0, "name"))
        yield from all_in_one(path, labels[0], names.dns1035_label(labels[0]))


def _entry_errors(entry: JsonObject, path: FieldPath) -> Iterator[Violation]:
    name = entry.get("name", "")
    yield from all_in_one(path.child("name"), name, names.dns1035_label(name))
    if "openAPIV3Schema" not in entry.get("schema", ()):
        yield shortened(
            required(path.child("schema", "openAPIV3Schema"), "schemas are required"), ""
        )
    if (warning := entry.get("deprecationWarning")) is not None:
        faults = ["can only be set for deprecated versions"]
        for fault in _warning_faults(warning) if entry.get("deprecated") else faults:
            yield invalid(path.child("deprecationWarning"), warning, fault)


def _warning_faults(warning: str) -> Iterator[str]:
    if len(warning.encode()) > _MAX_WARNING_BYTES:
        yield f"must be <= {_MAX_WARNING_BYTES} characters long"
    if not warning:
        yield "must not be an empty string"
    if not warning.isprintable():
        index = len("".join(takewhile(str.isprintable, warning)).encode())
        yield (
            "must only contain printable UTF-8 characters; "
            f"non-printable character found at index {index}"
        )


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
