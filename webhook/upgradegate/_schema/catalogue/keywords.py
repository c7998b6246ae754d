"""A draft of JSON Schema, with the keywords that a server reads differently.

A server drops nulls and applies defaults before it checks, knows its own formats, and matches
patterns with RE2, in linear time. A value that is not yet known fits every keyword.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from jsonschema import Draft7Validator, ValidationError, validators

from upgradegate._kube.cel import compile_pattern
from upgradegate._kube.go import text as go_text
from upgradegate._kube.objects import JsonObject, identity, value_at
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.errors import ROOT, Reason, Violation, invalid, not_supported, required
from upgradegate._schema.nulls import declared_types
from upgradegate._schema.unknown import UnknownText, unknown_places
from upgradegate._schema.write import Formats, type_name

_Found = Iterator[ValidationError]
_Keyword = Callable[[Any, Any, Any, JsonObject], _Found]

# References that each lead to several others take exponential time.
_MOST_REFERENCES = 200_000
_REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")
# These can fail because an unknown value fits.
_NEGATING = ("not", "oneOf", "if", "contains")


class Dialect:
    def __init__(self, draft: Any, release: KubeVersion) -> None:
        keywords: dict[str, _Keyword] = {
            **draft.VALIDATORS,
            **_KEYWORDS,
            "format": partial(_format, Formats(release)),
        }
        guarded = {name: partial(self._run, name, each) for name, each in keywords.items()}
        extend: Any = validators.extend
        self.validator_class = extend(draft, guarded)
        # For this one, jsonschema would run `patternProperties` with Python's own engine.
        self.validator_class.VALIDATORS.pop("unevaluatedProperties", None)
        self._references = 0

    def start(self) -> None:
        """Begin on another object."""
        self._references = 0

    def _run(
        self, name: str, keyword: _Keyword, validator: Any, setting: Any, value: Any, schema: Any
    ) -> _Found:
        self._references += name in _REFERENCES
        if self._references > _MOST_REFERENCES:
            raise ValueError(f"one object takes over {_MOST_REFERENCES:,} references")
        if type(value) is UnknownText:
            return
        for failure in keyword(validator, setting, value, schema) or ():
            if failure.context or name not in _NEGATING or not any(unknown_places(value)):
                yield failure


def _type(validator: Any, _: Any, value: Any, schema: JsonObject) -> _Found:
    types = declared_types(schema)
    if not any(validator.is_type(value, each) for each in types):
        wanted = ",".join(each for each in dict.fromkeys(types) if each != "null")
        yield ValidationError(f"must be of type {wanted or 'null'}")


def _format(formats: Formats, _: Any, name: str, value: Any, schema: JsonObject) -> _Found:
    if type(value) is str and (test := formats.test(name)) and not test(value):
        yield ValidationError(f"must be of format {name}")


def _pattern(_: Any, pattern: str, value: Any, schema: JsonObject) -> _Found:
    if type(value) is str and not compile_pattern(pattern).matches(value):
        yield ValidationError(f"should match '{pattern}'")


def _fields(value: Any) -> JsonObject:
    items = value.items() if type(value) is dict else ()
    return {name: item for name, item in items if item is not None}


def _properties(validator: Any, schemas: JsonObject, value: Any, schema: JsonObject) -> _Found:
    for name, item in _fields(value).items():
        if name in schemas:
            yield from validator.descend(item, schemas[name], path=name)


def _pattern_properties(validator: Any, schemas: JsonObject, value: Any, _: JsonObject) -> _Found:
    for name, item in _fields(value).items():
        for pattern, schema in schemas.items():
            if compile_pattern(pattern).matches(name):
                yield from validator.descend(item, schema, path=name)


def _additional_properties(validator: Any, others: Any, value: Any, schema: JsonObject) -> _Found:
    patterns = list(map(compile_pattern, schema.get("patternProperties", ())))
    for name, item in value.items() if type(value) is dict else ():
        if name in schema.get("properties", ()) or type(name) is UnknownText:
            continue
        if any(pattern.matches(name) for pattern in patterns):
            continue
        if others is False:
            yield ValidationError(name)
        elif item is not None:
            yield from validator.descend(item, others, path=name)


def _required(_: Any, names: list[str], value: Any, schema: JsonObject) -> _Found:
    if type(value) is not dict or UnknownText in map(type, value):
        return
    for name in names:
        field = value_at(schema, ["properties", name])
        is_there = value.get(name) is not None or (
            name in value and "null" in declared_types(field)
        )
        if not is_there and value_at(field, ["default"]) is None:
            yield ValidationError(name)


def _unique_items(_: Any, is_wanted: bool, value: Any, schema: JsonObject) -> _Found:
    if is_wanted and type(value) is list and len(set(map(identity, value))) < len(value):
        yield ValidationError("should have no item twice")


def _bound(name: str, validator: Any, limit: Any, value: Any, schema: JsonObject) -> _Found:
    """Read an exclusive bound in the form of any draft, as most catalogues name none."""
    exclusive = f"exclusive{name.title()}"
    if not isinstance(limit, bool):
        keyword = exclusive if schema.get(exclusive) is True else name
        yield from Draft7Validator.VALIDATORS[keyword](validator, limit, value, schema)


_KEYWORDS: dict[str, _Keyword] = {
    "type": _type,
    "pattern": _pattern,
    "properties": _properties,
    "patternProperties": _pattern_properties,
    "additionalProperties": _additional_properties,
    "required": _required,
    "uniqueItems": _unique_items,
    **{
        name: partial(_bound, name)
        for name in ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
    },
}
_OWN_WORDS = ("format", "pattern", "uniqueItems")


def as_violation(failure: Any) -> Violation:
    """Word a failure. jsonschema's own words would quote whole objects."""
    keyword, setting, value = failure.validator, failure.validator_value, failure.instance
    path = ROOT.join(failure.absolute_path)
    match keyword:
        case "required":
            return required(path.child(failure.message))
        case "type":
            return Violation(path, Reason.TYPE_INVALID, type_name(value), failure.message)
        case "enum" | "const":
            choices = setting if keyword == "enum" else [setting]
            spelt = [each if type(each) is str else go_text.marshal(each) for each in choices]
            return not_supported(path, _shown(value), spelt)
        case "anyOf" | "oneOf":
            amount = "at least" if keyword == "anyOf" else "exactly"
            detail = f"must fit {amount} one of the schema's alternatives ({keyword})"
        case _ if keyword in _OWN_WORDS:
            detail = failure.message
        case _ if isinstance(setting, int | float):
            detail = f"breaks the schema's {keyword} of {go_text.marshal(setting)}"
        case _:
            detail = f"breaks the schema's `{keyword}`" if keyword else "the schema allows no value"
    return invalid(path, _shown(value), detail)


def _shown(value: Any) -> Any:
    return type_name(value) if isinstance(value, dict | list) else value
