"""The keywords and rules of a schema that some write can break."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from upgradegate._analysis.messages import field_name
from upgradegate._analysis.pairs import types_of
from upgradegate._analysis.rules import always_holds, junctors_of
from upgradegate._kube.cel import PatternError, compile_pattern
from upgradegate._kube.objects import DataPath
from upgradegate._kube.releases import DEFAULT_RELEASE, KubeVersion
from upgradegate._schema.tree import LIST_TYPE, RESOURCE_FIELDS, RULES, Schema
from upgradegate._schema.write import is_known_format

_KEYWORDS_BY_TYPE = {
    "string": ("pattern", "minLength", "maxLength", "format"),
    "array": ("minItems", "maxItems", LIST_TYPE),
    "object": ("minProperties", "maxProperties"),
    "integer": ("minimum", "maximum", "multipleOf"),
}


class Constraint(NamedTuple):
    """A keyword or rule that a write can break. `place` is where in the node it is."""

    node: Schema
    keyword: str
    place: DataPath
    value: str

    @property
    def field(self) -> str:
        return field_name(self.node)

    @property
    def location(self) -> DataPath:
        """What `Violation.constraint` is when this fails."""
        return (*self.node.location, *self.place)


def constraints_of(schema: Schema, release: KubeVersion = DEFAULT_RELEASE) -> Iterator[Constraint]:
    """Whatever an object can break, types aside. Parents come first."""
    for _, node in fields_of(schema):
        yield from constraints_at(node, release)


def fields_of(schema: Schema) -> Iterator[tuple[str, Schema]]:
    """Each node with its name, parents first, and without the branches of junctors."""
    yield field_name(schema), schema
    for child in filter(None, (*schema.properties.values(), schema.items or schema.additional)):
        yield from fields_of(child)


def constraints_at(node: Schema, release: KubeVersion) -> Iterator[Constraint]:
    raw = node.raw
    required = raw.get("required") or ()
    for index, rule in enumerate(node.rules):
        if not always_holds(node, index):
            yield Constraint(node, "rule", (RULES, index), " ".join(rule["rule"].split()))
    for index, name in enumerate(required):
        # The server blames the first entry of a name that is listed twice.
        if required.index(name) == index and not _is_always_there(node, name):
            yield Constraint(node, "required", ("required", index), name)
    for keyword in ("enum", *_keywords_for_type(node)):
        if raw.get(keyword) is not None and _can_fail(node, keyword, release):
            text = raw[keyword] if isinstance(raw[keyword], str) else json.dumps(raw[keyword])
            yield Constraint(node, keyword, (keyword,), text)
    for junctor in junctors_of(node):
        yield Constraint(node, junctor, (junctor,), "")


def takes_any_name(node: Schema) -> bool:
    return "additionalProperties" in node.raw or node.keeps_unknown_fields


def _is_always_there(node: Schema, name: str) -> bool:
    is_sent = node.parent is None and name in RESOURCE_FIELDS
    return is_sent or name in node.defaults


def _keywords_for_type(node: Schema) -> list[str]:
    """Return the keywords that the server applies to the node's type."""
    tables = (some for name, some in _KEYWORDS_BY_TYPE.items() if name in types_of(node))
    return [keyword for some in tables for keyword in some]


def _can_fail(node: Schema, keyword: str, release: KubeVersion) -> bool:
    limit = node.raw[keyword]
    match keyword:
        case "enum":
            return bool(limit)
        case "minLength" | "minItems":
            return bool(limit > 0)
        case "minProperties":
            return bool(limit > len(node.defaults))
        case "maxProperties":
            return bool(takes_any_name(node) or node.is_resource or len(node.properties) > limit)
        case "pattern":
            return not _matches_everything(limit)
        case "format":
            return is_known_format(limit, release) and limit != "password"
        case "multipleOf":
            return not (limit == 1 and node.type == "integer")
    return keyword != LIST_TYPE or limit != "atomic"


def _matches_everything(pattern: str) -> bool:
    """Return whether no text can break the pattern."""
    # A pattern that needs no text and is free at one end matches at the other end of any text.
    is_held_at_both_ends = re.search(r"(?<!\[)\^|\\\[\^|\\A", pattern) and re.search(
        r"\$|\\z", pattern
    )
    if is_held_at_both_ends or re.search(r"\\[bB]", pattern):
        return False
    try:
        return compile_pattern(pattern).matches("")
    except PatternError:
        return False
