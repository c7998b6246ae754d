"""A jsonschema validator for each schema node, with keywords in the order the server checks.

It explains the values that the screen turns away. A node's validator is built when such a value
first reaches it and then kept. Keywords that mean something else to Kubernetes are replaced.
"""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any

from jsonschema import Draft4Validator, ValidationError, validators
from jsonschema.protocols import Validator

from upgradegate._kube.go import text as go_text
from upgradegate._kube.objects import JsonObject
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
from upgradegate._schema.tree import JUNCTORS, Schema, once_per_schema
from upgradegate._schema.unknown import UnknownText
from upgradegate._schema.write.openapi import leaf_keywords
from upgradegate._schema.write.openapi.formats import Formats
from upgradegate._schema.write.openapi.leaf_keywords import NOT_POSITIVE
from upgradegate._schema.write.openapi.screen import Screen, looks_at_unknown, screen_for

Failures = list[ValidationError]
_Found = Iterator[ValidationError]

_ORDER = (
    *("type", *JUNCTORS),
    *("maxLength", "minLength", "pattern", "format"),
    *("range", "multipleOf", "minimum", "maximum"),
    *("items", "minItems", "maxItems"),
    "enum",
    *("minProperties", "maxProperties", "additionalProperties", "properties", "required"),
)
# When one of these fails, the server does not go on to the others.
_HIDES = {"maxLength": ("minLength", "pattern"), "minLength": ("pattern",)}


_TOO_FEW = {"minItems": "items", "minProperties": "properties"}


class KeywordCheck:
    """The keywords of one schema node."""

    def __init__(self, node: Schema, formats: Formats) -> None:
        self.node = node
        self.formats = formats

    @cached_property
    def _screen(self) -> Screen:
        return screen_for(self.node, self.formats)

    @cached_property
    def _validator(self) -> Validator:
        return _Dialect(_translate(self.node, self.formats))

    def failures(self, value: Any) -> Failures:
        if type(value) is UnknownText or self._screen.passes(value):
            return []
        return self.explain(value)

    def explain(self, value: Any) -> Failures:
        return _without_skipped_checks(list(self._validator.iter_errors(value)), value)


check_for = once_per_schema(KeywordCheck)


def _without_skipped_checks(found: Failures, value: Any) -> Failures:
    if value is None:
        return [failure for failure in found if failure.validator in ("type", "enum")]
    failed = {str(failure.schema_path[0]) for failure in found}
    hidden = {keyword for first in failed for keyword in _HIDES.get(first, ())}
    return [failure for failure in found if failure.schema_path[0] not in hidden]


def _translate(node: Schema, formats: Formats) -> JsonObject:
    """The schema for jsonschema."""
    check = partial(KeywordCheck, formats=formats)
    settings = leaf_keywords.settings(node, formats)
    keywords = {
        **{name: value for name, value in node.raw.items() if name not in leaf_keywords.KEYWORDS},
        **settings,
        "items": node.items and check(node.items),
        "properties": {key: check(child) for key, child in node.properties.items()} or None,
    }
    if node.additional:
        keywords["additionalProperties"] = check(node.additional)
    for junctor in node.raw.keys() & JUNCTORS:
        keywords[junctor] = list(map(check, node.children_under(junctor))) or None
    in_order = {name: keywords[name] for name in _ORDER if keywords.get(name) is not None}
    return in_order | settings


def _leaf(
    keyword: leaf_keywords.Keyword, _: Validator, setting: Any, value: Any, schema: JsonObject
) -> _Found:
    if type(value) in keyword.types:
        for message, shown, blamed in keyword.check(setting, schema, value):
            failure = ValidationError(message, instance=value if shown is None else shown)
            if blamed:
                failure.validator = blamed
            yield failure


def _below(found: Failures, part: str | int) -> Failures:
    for failure in found:
        failure.path.appendleft(part)
    return found


def _items(_: Validator, items: KeywordCheck, value: Any, schema: JsonObject) -> _Found:
    for index, item in enumerate(value) if type(value) is list else ():
        yield from _below(items.failures(item), index)


def _properties(_: Validator, fields: JsonObject, value: Any, schema: JsonObject) -> _Found:
    for name, item in value.items() if type(value) is dict else ():
        if name in fields:
            yield from _below(fields[name].failures(item), name)


def _additional_properties(
    _: Validator, additional: KeywordCheck | bool, value: Any, schema: JsonObject
) -> _Found:
    if type(value) is not dict or additional is True:
        return
    for name, item in value.items():
        if name in schema["node"].properties:
            continue
        if additional is False:
            yield ValidationError(name)
        else:
            yield from _below(additional.failures(item), name)


def _any_of(_: Validator, branches: list[KeywordCheck], value: Any, schema: JsonObject) -> Failures:
    results = []
    for branch in branches:
        results.append(branch.failures(value))
        if not results[-1]:
            return []
    closest = _closest(branches, results, value)
    return [ValidationError("must validate at least one schema (anyOf)", context=closest)]


def _one_of(_: Validator, branches: list[KeywordCheck], value: Any, schema: JsonObject) -> Failures:
    results = [branch.failures(value) for branch in branches]
    valid = results.count([])
    if valid == 1 or (valid and any(looks_at_unknown(each.node, value) for each in branches)):
        return []
    message = "must validate one and only one schema (oneOf). Found "
    if valid:
        return [ValidationError(f"{message}{valid} valid alternatives")]
    return [ValidationError(f"{message}none valid", context=_closest(branches, results, value))]


def _all_of(_: Validator, branches: list[KeywordCheck], value: Any, schema: JsonObject) -> Failures:
    results = [branch.failures(value) for branch in branches]
    if not any(results):
        return []
    message = "must validate all the schemas (allOf)" + (". None validated" if all(results) else "")
    return [ValidationError(message, context=[found for result in results for found in result])]


def _not(_: Validator, branches: list[KeywordCheck], value: Any, schema: JsonObject) -> Failures:
    if branches[0].failures(value) or looks_at_unknown(branches[0].node, value):
        return []
    return [ValidationError("must not validate the schema (not)")]


def _closest(branches: list[KeywordCheck], results: list[Failures], value: Any) -> Failures:
    """Return the failures that the server shows: of the first branch that got furthest."""
    reach = [_reach(branch.node, value, branch.formats) for branch in branches]
    return results[reach.index(max(reach))]


def _reach(node: Schema, value: Any, formats: Formats) -> int:
    """How much of `value` the node looks at. A type or a format counts, and a match more."""
    inside = 0
    if type(value) is dict:
        children = node.properties.items()
        inside = sum(
            _reach(child, value[name], formats) for name, child in children if name in value
        )
    elif type(value) is list and node.items:
        inside = sum(_reach(node.items, item, formats) for item in value)
    typed = bool(node.type) + bool(formats.kept(node))
    return 5 + inside + typed + (node.type == leaf_keywords.type_name(value))


_STANDARD = ("maxLength", "minLength", "maxItems", "minItems", "maxProperties", "minProperties")
_KEYWORDS: dict[str, Any] = {
    **{keyword: Draft4Validator.VALIDATORS[keyword] for keyword in _STANDARD},
    **{name: partial(_leaf, keyword) for name, keyword in leaf_keywords.KEYWORDS.items()},
    "items": _items,
    "properties": _properties,
    "additionalProperties": _additional_properties,
    "anyOf": _any_of,
    "oneOf": _one_of,
    "allOf": _all_of,
    "not": _not,
}
_Dialect = validators.create(meta_schema={}, validators=_KEYWORDS)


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
