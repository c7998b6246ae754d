"""The errors that only lint makes, with values printed as the server's Go types print."""

from collections.abc import Iterable
from dataclasses import replace

from upgradegate._kube.go import text as go_text
from upgradegate._kube.objects import JsonObject
from upgradegate._kube.releases import Feature
from upgradegate._schema.errors import FieldPath, GoValue, Violation, invalid, required


def shortened(error: Violation, detail: str) -> Violation:
    """An error whose detail newer releases cut down to `detail`."""
    return replace(error, detail=detail).before(Feature.SHORTER_ERROR_DETAILS, error.detail)


def missing_or_invalid(path: FieldPath, value: object, detail: str) -> Violation:
    return invalid(path, value, detail) if value else required(path, detail)


def all_in_one(path: FieldPath, value: str, problems: Iterable[str]) -> list[Violation]:
    detail = ",".join(problems)
    return [invalid(path, value, detail)] if detail else []


def renamed(path: FieldPath, name: str, *written: str) -> FieldPath:
    """A field that the server calls `name`, from an older API, and that is `written` today."""
    return FieldPath(path.child(name).text, (*path.parts, *written))


def rule_text(rule: JsonObject) -> GoValue:
    """Return a rule as the server prints it.

    Before 1.34 the server prints the addresses of optional fields; we print their values.
    """
    pointers = {"reason": "*apiextensions.FieldValueErrorReason", "optionalOldSelf": "*bool"}
    as_go, as_json = [], []
    for key in ("rule", "message", "messageExpression", "reason", "fieldPath", "optionalOldSelf"):
        name, value = key[0].upper() + key[1:], rule.get(key, None if key in pointers else "")
        shown = "nil" if value is None else go_text.literal(value)
        as_go.append(f"{name}:({pointers[key]})({shown})" if key in pointers else f"{name}:{shown}")
        as_json.append(f'"{name}":{go_text.marshal(value)}')
    return GoValue(
        f"apiextensions.ValidationRule{{{', '.join(as_go)}}}", f"{{{','.join(as_json)}}}"
    )
