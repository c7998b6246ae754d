"""A schema as its rules see it: the type of each value, and the names and paths of its fields."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import pairwise
from typing import Final

from upgradegate._kube.cel import RESERVED_WORDS
from upgradegate._kube.cel.checker import Type, types
from upgradegate._kube.objects import JsonObject
from upgradegate._schema.errors import ROOT, FieldPath
from upgradegate._schema.tree import Schema

_SCALARS = {"boolean": types.BOOL, "integer": types.INT, "number": types.DOUBLE}
_FORMATS = {
    "byte": types.BYTES,
    "date": types.TIMESTAMP,
    "date-time": types.TIMESTAMP,
    "duration": types.DURATION,
}
_TEXT: Final[JsonObject] = {"type": "string"}
_IMPLIED_FIELDS: Final[JsonObject] = {
    "apiVersion": _TEXT,
    "kind": _TEXT,
    "metadata": {"type": "object", "properties": {"name": _TEXT, "generateName": _TEXT}},
}


_SPELLABLE = re.compile(r"[A-Za-z_./-][A-Za-z0-9_./-]*")
_ESCAPES = {"__": "__underscores__", ".": "__dot__", "-": "__dash__", "/": "__slash__"}


_QUOTED = r"'(?:[^'\\]|\\[abfnrtv'\\])*'"
_STEP = rf"\.(?P<bare>[^.\[\]]+)|\[(?P<quoted>{_QUOTED})\]"
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))


class Declaration:
    """A schema node as rules see it. `name` is what messages call it if it is an object."""

    def __init__(self, node: Schema, name: str = "selfType") -> None:
        self.node = node
        self._name = name

    @classmethod
    def of_rules_at(cls, node: Schema) -> Declaration:
        """Return the declaration of `self` for a node's rules.

        Below a resource's rules, its names are as every resource has them, not as written.
        """
        lineage = node.rule_scope()
        for depth, step in enumerate(lineage):
            if depth and step.is_resource_field:
                seen = cls(lineage[depth - 1]).properties.get(step.key)
                for below in lineage[depth + 1 :]:
                    seen = seen and seen.properties.get(below.key)
                return cls(seen.node if seen else node)
        return cls(node)

    @cached_property
    def type(self) -> Type | None:
        """The CEL type, or None if the schema names no type, which hides the value from rules."""
        node = self.node
        if node.int_or_string:
            return types.DYN
        if node.type == "string":
            return _FORMATS.get(node.format, types.STRING)
        if node.type == "object" and not self.elements:
            return Type(self._name, field=self._field_type)
        held = self.elements.type if self.elements else None
        if held is None:
            return _SCALARS.get(node.type)
        return types.list_of(held) if node.type == "array" else types.map_of(types.STRING, held)

    @cached_property
    def elements(self) -> Declaration | None:
        """The items of a list, or the values of a map."""
        if self.node.type == "array" and (items := self.node.items):
            return Declaration(items, f"{self._name}.@idx")
        if self.node.type == "object" and (values := self.node.additional):
            return Declaration(values, f"{self._name}.@elem")
        return None

    @cached_property
    def properties(self) -> dict[str, Declaration]:
        nodes = dict(self.node.properties)
        if self.node.is_resource and not _declares(_IMPLIED_FIELDS, nodes):
            for name, raw in _IMPLIED_FIELDS.items():
                nodes[name] = Schema(raw, self.node, "properties", name)
        return {
            name: Declaration(node, f"{self._name}.{escape(name)}") for name, node in nodes.items()
        }

    @cached_property
    def fields(self) -> dict[str, Declaration]:
        """The properties by the names that rules use."""
        return {
            spelling: declared
            for name, declared in self.properties.items()
            if (spelling := escape(name))
        }

    def _field_type(self, name: str) -> Type | None:
        declared = self.fields.get(f"__{name}__" if name in RESERVED_WORDS else name)
        return declared.type if declared else None


def _declares(wanted: JsonObject, nodes: dict[str, Schema]) -> bool:
    return all(
        name in nodes
        and nodes[name].type == raw["type"]
        and _declares(raw.get("properties", {}), nodes[name].properties)
        for name, raw in wanted.items()
    )


def is_implied(node: Schema) -> bool:
    """Whether a resource's own field stands in for what its schema says, if that says anything."""
    return any(
        step.keyword == "properties" and step is not parent.properties.get(step.key)
        for parent, step in pairwise(node.lineage())
    )


def escape(name: str) -> str | None:
    """The field's name in a rule, or None if a rule cannot name it."""
    if name in RESERVED_WORDS:
        return f"__{name}__"
    if not _SPELLABLE.fullmatch(name):
        return None
    if name.isalnum():
        return name
    return re.sub("__|[./-]", lambda found: _ESCAPES[found[0]], name)


def resolve_field_path(text: str, schema: Schema) -> FieldPath | None:
    """The path from the rule's own value, or None if the text names no field of the schema."""
    path, position = ROOT, 0
    node: Schema | None = schema
    while node and (step := re.compile(_STEP).match(text, position)):
        name = step["bare"] or _unquote(step["quoted"])
        path = path.child(name) if node.properties else path.key(name)
        node, position = node.field(name), step.end()
    return path if node and position == len(text) else None


def _unquote(quoted: str) -> str:
    return re.sub(r"\\(.)", lambda escape: _CONTROLS.get(escape[1], escape[1]), quoted[1:-1])
