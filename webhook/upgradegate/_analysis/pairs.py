"""One field, as the old and the new schema describe it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Final

from upgradegate._kube.cel.checker import STRING
from upgradegate._kube.objects import JsonObject, same
from upgradegate._schema.declarations import Declaration
from upgradegate._schema.tree import PRESERVES_UNKNOWN, Schema, once_per_schema

# What is known of a value below `x-kubernetes-preserve-unknown-fields`.
ANYTHING: Final = Schema({PRESERVES_UNKNOWN: True, "nullable": True})
_TEXT: JsonObject = {"type": "string"}
_TEXTS_BY_KEY: JsonObject = {"type": "object", "additionalProperties": _TEXT}


def kept_field(node: Schema, name: str) -> Schema | None:
    """Return the schema of a field, or None if it is pruned or forbidden."""
    is_open = node.raw.get("additionalProperties", node.keeps_unknown_fields) is True
    return node.field(name) or _implied(node).get(name) or (ANYTHING if is_open else None)


@once_per_schema
def _implied(node: Schema) -> dict[str, Schema]:
    """The fields that a resource has, whether or not its schema names them."""
    if node.is_resource:
        fields = {"apiVersion": _TEXT, "kind": _TEXT, "metadata": {"type": "object"}}
    elif node.is_resource_field and node.key == "metadata":
        fields = {"name": _TEXT, "generateName": _TEXT, "namespace": _TEXT}
        fields |= dict.fromkeys(("labels", "annotations"), _TEXTS_BY_KEY)
    else:
        return {}
    return {name: Schema(raw, node, "properties", name) for name, raw in fields.items()}


def types_of(node: Schema) -> set[str]:
    """The JSON types that it accepts."""
    if node.int_or_string:
        return {"integer", "string"}
    if not node.type:
        return {"integer", "number", "string", "boolean", "array", "object"}
    return {"integer", "number"} if node.type == "number" else {node.type}


def non_scalars_in_set(node: Schema) -> str:
    """Return the type of a set's items if server-side apply refuses them, as it does any object."""
    holds = node.items.type if node.list_type == "set" and node.items else ""
    return holds if holds in ("object", "array") else ""


class NodePair:
    """A node in both schemas. `name` is its field's, and None for items and a map's values."""

    def __init__(
        self, old: Schema, new: Schema, parent: NodePair | None = None, name: str | None = None
    ) -> None:
        self.old, self.new, self.parent, self.name = old, new, parent, name

    @classmethod
    def unchanged(cls, node: Schema) -> NodePair:
        """Return the node paired with itself, for a question about one schema."""
        name = node.key if node.keyword == "properties" else None
        return cls(node, node, cls.unchanged(node.parent) if node.parent else None, name)

    @cached_property
    def field(self) -> str:
        """The path in an object, such as `spec.ports[*].name`."""
        if self.parent is None:
            return ""
        return f"{self.parent.field}[*]" if self.name is None else self.parent.below(self.name)

    def below(self, name: str) -> str:
        return f"{self.field}.{name}" if self.field else name

    def lineage(self) -> list[NodePair]:
        return [*self.parent.lineage(), self] if self.parent else [self]

    @cached_property
    def is_same(self) -> bool:
        return self.old is self.new or same(self.old.raw, self.new.raw)

    @cached_property
    def elements(self) -> NodePair | None:
        old, new = self.old.items, self.new.items
        if not (old and new):
            old, new = self.old.additional, self.new.additional
        return NodePair(old, new, self) if old and new else None

    @cached_property
    def children(self) -> list[NodePair]:
        """The parts that both schemas describe."""
        names = {**self.new.properties, **self.old.properties}
        fields = ((kept_field(self.old, name), kept_field(self.new, name), name) for name in names)
        pairs = [
            NodePair(old, new, self, name)
            for old, new, name in fields
            if old and new and ANYTHING not in (old, new)
        ]
        return [*pairs, self.elements] if self.elements else pairs

    def changed(self) -> Iterator[NodePair]:
        """This pair and those below it that differ, parents first."""
        if not self.is_same:
            yield self
            for child in self.children:
                yield from child.changed()

    def without_added_fields(self) -> JsonObject:
        """The new schema, less the optional fields that no write to the old one can have."""
        raw = dict(self.new.raw)
        if self.is_same:
            return raw
        if self.elements:
            raw[self.elements.new.keyword] = self.elements.without_added_fields()
        if self.new.properties:
            paired = {child.name: child for child in self.children}
            needed = {*self.new.defaults, *(raw.get("required") or ())}
            raw["properties"] = {
                name: paired[name].without_added_fields() if name in paired else node.raw
                for name, node in self.new.properties.items()
                if name in paired or name in needed or kept_field(self.old, name)
            }
        return raw

    @cached_property
    def has_other_default(self) -> bool:
        return not same(self.old.default, self.new.default)

    @cached_property
    def default_matters(self) -> bool:
        """Whether a rule can see a change of default. Not if it swaps with `required`."""
        required = self.parent.new.raw.get("required") or () if self.parent else ()
        is_lost = self.has_other_default and self.new.default is None
        return self.has_new_default or (is_lost and self.name not in required)

    @property
    def was_always_sent(self) -> bool:
        """Whether every write to the old schema set the field, and so meets no default."""
        required = self.parent.old.raw.get("required") or () if self.parent else ()
        return self.name in required and self.old.default is None and not self.old.nullable

    @property
    def has_new_default(self) -> bool:
        return self.has_other_default and self.new.default is not None and not self.was_always_sent

    @cached_property
    def is_retyped_for_rules(self) -> bool:
        """Whether the same JSON is another value to a rule, as with a new `format: duration`."""
        types = {self.old.type, self.new.type}
        if types == {"string"}:
            return Declaration(self.old).type != Declaration(self.new).type
        return types == {"integer", "number"} and self.new.type == "number"

    @cached_property
    def compares_otherwise(self) -> bool:
        """Whether two values that were equal may no longer be."""
        return any(
            (pair.default_matters and pair.old.default is not None and pair is not self)
            or (pair.old.list_type != "atomic" and pair.new.list_type == "atomic")
            or (pair.is_retyped_for_rules and Declaration(pair.old).type != STRING)
            for pair in self.changed()
        )

    @cached_property
    def reads_otherwise(self) -> bool:
        """Whether a rule that takes the value whole may see another one."""
        return any(
            pair.is_retyped_for_rules
            or pair.old.list_type != pair.new.list_type
            or (pair.default_matters and pair is not self)
            or bool(pair.new.defaults.keys() - pair.old.properties)
            for pair in self.changed()
        )
