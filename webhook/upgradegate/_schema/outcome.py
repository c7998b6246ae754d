"""The server's answer to a write of any kind."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import orjson

from upgradegate._kube.objects import DataPath, JsonObject
from upgradegate._schema.errors import (
    ROOT,
    FieldPath,
    UnknownField,
    Violation,
    bad_request,
    invalid,
)

MAX_REQUEST_BYTES = 3 * 2**20
RULES_NOT_CHECKED = invalid(
    ROOT,
    None,
    "some validation rules were not checked because the object was invalid; "
    "correct the existing errors to complete validation",
)


class FieldValidation(StrEnum):
    """What becomes of a write with unknown fields. They are never stored."""

    STRICT = "strict"
    WARN = "warn"
    IGNORE = "ignore"


class WriteResult(NamedTuple):
    stored: JsonObject | None
    """The object as it reads back, or None if the write is refused with `message`."""
    errors: Sequence[Violation] = ()
    message: str = ""
    unknown_fields: Sequence[UnknownField] = ()
    """The pruned fields, whatever the field validation was."""
    warnings: Sequence[str] = ()
    doubtful: Sequence[tuple[Violation, str]] = ()
    """The errors in a built-in kind that a server may let through, each with why."""
    repeated: Sequence[tuple[DataPath, str]] = ()
    """The items of its lists that server-side apply refuses, each with its key."""


def refusal_by_size(sent: JsonObject) -> WriteResult | None:
    if len(orjson.dumps(sent)) > MAX_REQUEST_BYTES:
        return refusal(ROOT, f"Request entity too large: limit is {MAX_REQUEST_BYTES}")
    return None


def refusal(path: FieldPath, message: str) -> WriteResult:
    return WriteResult(None, [bad_request(path, message)], message)
