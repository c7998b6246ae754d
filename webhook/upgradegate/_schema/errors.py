"""Field errors, kept structured until one is worded for a Kubernetes release."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, StrEnum
from typing import Final, NamedTuple

from upgradegate._kube.cel import CelFeature
from upgradegate._kube.go import text as go_text
from upgradegate._kube.objects import DataPath
from upgradegate._kube.releases import Feature, KubeVersion


class FieldPath(NamedTuple):
    """A field as the server spells it (`text`), and where it is in the data (`parts`)."""

    text: str = ""
    parts: DataPath = ()

    def child(self, *names: str) -> "FieldPath":
        text = ".".join((self.text, *names) if self.text else names)
        return FieldPath(text, (*self.parts, *names))

    def index(self, index: int) -> "FieldPath":  # type: ignore[override]
        return FieldPath(f"{self.text}[{index}]", (*self.parts, index))

    def key(self, key: str) -> "FieldPath":
        return FieldPath(f"{self.text}[{key}]", (*self.parts, key))

    def join(self, parts: Iterable[str | int]) -> "FieldPath":
        """Go down by names and indexes; map keys are spelt as names."""
        path = self
        for part in parts:
            path = path.index(part) if isinstance(part, int) else path.child(part)
        return path

    def pointing_at(self, *parts: str | int) -> "FieldPath":
        """The same spelling with a finer place, for where the server names only the parent."""
        return FieldPath(self.text, (*self.parts, *parts))

    def __str__(self) -> str:
        return self.text or "<nil>"


ROOT: Final = FieldPath()


class Reason(StrEnum):
    """The server's cause types, and the two ways in which it refuses a body before validating."""

    REQUIRED = "FieldValueRequired"
    INVALID = "FieldValueInvalid"
    TYPE_INVALID = "FieldValueTypeInvalid"
    NOT_SUPPORTED = "FieldValueNotSupported"
    NOT_FOUND = "FieldValueNotFound"
    DUPLICATE = "FieldValueDuplicate"
    FORBIDDEN = "FieldValueForbidden"
    TOO_LONG = "FieldValueTooLong"
    TOO_MANY = "FieldValueTooMany"
    INTERNAL = "InternalError"
    UNKNOWN_FIELD = "UnknownField"
    BAD_REQUEST = "BadRequest"


_HEADINGS = {
    Reason.REQUIRED: "Required value",
    Reason.INVALID: "Invalid value",
    Reason.TYPE_INVALID: "Invalid value",
    Reason.NOT_SUPPORTED: "Unsupported value",
    Reason.NOT_FOUND: "Not found",
    Reason.DUPLICATE: "Duplicate value",
    Reason.FORBIDDEN: "Forbidden",
    Reason.TOO_LONG: "Too long",
    Reason.TOO_MANY: "Too many",
    Reason.INTERNAL: "Internal error",
}
_WITHOUT_VALUE = {Reason.REQUIRED, Reason.FORBIDDEN, Reason.TOO_LONG, Reason.INTERNAL}


class _Omitted(Enum):
    OMITTED = "omitted"


OMITTED: Final = _Omitted.OMITTED


class GoValue(NamedTuple):
    """A value of a Go type other than decoded JSON, as each wording prints it."""

    as_go: str
    as_json: str


@dataclass(frozen=True, slots=True)
class Violation:
    """One field error.

    `constraint` is the path, in the CRD's document, of the keyword or rule that failed.
    """

    path: FieldPath
    reason: Reason
    value: object = OMITTED
    detail: str = ""
    constraint: DataPath | None = None
    older_details: tuple[tuple[Feature | CelFeature, str], ...] = ()

    def before(self, feature: Feature | CelFeature, detail: str) -> "Violation":
        """Return this error with another detail for releases that lack `feature`.

        Add the oldest last.
        """
        return replace(self, older_details=((feature, detail), *self.older_details))

    def render(self, version: KubeVersion) -> str:
        """The server's words for this error, its field included."""
        if self.reason not in _HEADINGS:
            return self.detail
        words = [str(self.path), _HEADINGS[self.reason]]
        if self.value is not OMITTED and self.reason not in _WITHOUT_VALUE:
            words.append(_value_text(self.value, version))
        older = (detail for feature, detail in self.older_details if not version.has(feature))
        if detail := next(older, self.detail):
            words.append(detail)
        return ": ".join(words)


class BadRequest(Exception):
    """A write that the server refuses before it validates anything."""

    def __init__(self, path: FieldPath, message: str) -> None:
        super().__init__(message)
        self.path = path


class UnknownField(NamedTuple):
    path: FieldPath
    known: Collection[str]
    """The names that would have been right there."""
    history: str = ""
    """When a built-in kind gained or lost the field, if another release has it."""

    def __str__(self) -> str:
        return f"unknown field {go_text.quote(self.path.text)}"


def _value_text(value: object, version: KubeVersion) -> str:
    as_json = version.has(Feature.JSON_VALUES_IN_ERRORS)
    match value:
        case GoValue():
            return value.as_json if as_json else value.as_go
        case None | list() | dict() if as_json:
            return go_text.marshal(value)
        case None:
            return '"null"'
    return go_text.literal(value)


def text_list(items: Sequence[str]) -> GoValue:
    as_go = "[]string{" + ", ".join(map(go_text.quote, items)) + "}"
    return GoValue(as_go, go_text.marshal(list(items)))


def required(path: FieldPath, detail: str = "") -> Violation:
    return Violation(path, Reason.REQUIRED, detail=detail)


def forbidden(path: FieldPath, detail: str) -> Violation:
    return Violation(path, Reason.FORBIDDEN, detail=detail)


def invalid(path: FieldPath, value: object, detail: str) -> Violation:
    return Violation(path, Reason.INVALID, value, detail)


def bad_request(path: FieldPath, message: str) -> Violation:
    return Violation(path, Reason.BAD_REQUEST, detail=message)


def not_supported(
    path: FieldPath, value: object, supported: Iterable[str], constraint: DataPath | None = None
) -> Violation:
    detail = "supported values: " + ", ".join(map(go_text.quote, supported))
    return Violation(path, Reason.NOT_SUPPORTED, value, detail, constraint)


def too_long(path: FieldPath, limit: int, constraint: DataPath | None = None) -> Violation:
    plural = f"may not be more than {limit} bytes" if limit >= 0 else "value is too long"
    detail = plural.removesuffix("s") if limit == 1 else plural
    error = Violation(path, Reason.TOO_LONG, OMITTED, detail, constraint)
    return error.before(Feature.SHORTER_ERROR_DETAILS, plural)


def too_many(
    path: FieldPath, count: int, limit: int, constraint: DataPath | None = None
) -> Violation:
    plural = f"must have at most {limit} items" if limit >= 0 else "has too many items"
    detail = plural.removesuffix("s") if limit == 1 else plural
    error = Violation(path, Reason.TOO_MANY, count, detail, constraint)
    return error.before(Feature.SHORTER_ERROR_DETAILS, plural)


def aggregate(errors: Iterable[Violation], version: KubeVersion) -> str:
    """Several errors in one message: each once, and in brackets if there is more than one."""
    messages = list(dict.fromkeys(error.render(version) for error in errors))
    return messages[0] if len(messages) == 1 else f"[{', '.join(messages)}]"
