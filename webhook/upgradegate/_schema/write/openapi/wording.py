"""jsonschema's errors as the server's field errors."""

from collections.abc import Iterator
from typing import Any

from jsonschema import ValidationError

from upgradegate._kube.go import text as go_text
from upgradegate._kube.releases import Feature
from upgradegate._schema.errors import (
    ROOT,
    FieldPath,
    Reason,
    Violation,
    not_supported,
    too_long,
    too_many,
)
from upgradegate._schema.tree.tree import JUNCTORS
from upgradegate._schema.write.openapi.leaf_keywords import NOT_POSITIVE

_TOO_FEW = {"minItems": "items", "minProperties": "properties"}


def as_violations(failure: ValidationError, root: FieldPath) -> Iterator[Violation]:
    """The failure, with those that explain a failed junctor."""
    causes = [error for cause in failure.context for error in as_violations(cause, root)]
    if failure.validator == "allOf":
        yield from [*causes, _as_violation(failure, root)]
    else:
        yield from [_as_violation(failure, root), *causes]


def _as_violation(failure: Any, root: FieldPath) -> Violation:
    keyword, limit = failure.validator, failure.validator_value
    value, message = failure.instance, failure.message
    parts = failure.absolute_path
    path, name = root.join(parts), ROOT.join(parts).text
    constraint = (*failure.schema["node"].location, keyword)

    def invalid(at: FieldPath, shown: object, detail: str) -> Violation:
        return Violation(at, Reason.INVALID, shown, detail, constraint)

    if keyword in JUNCTORS:
        return invalid(root.pointing_at(*parts), "", f"{go_text.quote(name)} {message}")
    match keyword:
        case "required":
            entry = (*constraint, limit.index(message))
            return Violation(path.child(message), Reason.REQUIRED, constraint=entry)
        case "enum":
            choices = [item if type(item) is str else go_text.marshal(item) for item in limit]
            return not_supported(path, value, choices, constraint)
        case "maxLength":
            older = f"may not be longer than {limit}" if limit >= 0 else "value is too long"
            return too_long(path, limit, constraint).before(Feature.ONE_WORDING_FOR_TOO_LONG, older)
        case "range":
            return invalid(root.pointing_at(*parts), "", f"{message} in {name}")
        case "maxItems" | "maxProperties":
            return too_many(path, len(value), limit, constraint)
        case "type" | "format":
            detail = f"{name} in body {message}"
            return Violation(path, Reason.TYPE_INVALID, value, detail, constraint)
        case "additionalProperties":
            detail = f"{name}.{message} in body is a forbidden property"
            return invalid(path.pointing_at(message), message, detail)
        case "multipleOf" if message == NOT_POSITIVE:
            detail = f"factor MultipleOf declared for {name} {message}: {go_text.plain(value)}"
            return invalid(path, value, detail)
        case "minLength":
            message = f"should be at least {limit} chars long"
        case "minItems" | "minProperties":
            value, message = len(value), f"should have at least {limit} {_TOO_FEW[keyword]}"
    return invalid(path, value, f"{name} in body {message}")
