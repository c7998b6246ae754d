"""The server's answer to one write."""

from dataclasses import dataclass, field
from enum import StrEnum

from upgradegate._kube.objects import JsonObject
from upgradegate._schema.errors import UnknownField, Violation


class FieldValidation(StrEnum):
    """What becomes of a write with unknown fields. They are never stored."""

    STRICT = "strict"
    WARN = "warn"
    IGNORE = "ignore"


@dataclass(frozen=True)
class WriteResult:
    """The server's answer to one write.

    `stored` is the object as it reads back, or None if the write is refused with `message`.

    `unknown_fields` lists the pruned fields whatever the field validation was.
    """

    stored: JsonObject | None
    errors: list[Violation] = field(default_factory=list)
    message: str = ""
    unknown_fields: list[UnknownField] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
