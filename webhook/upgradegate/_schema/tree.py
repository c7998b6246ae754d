"""The one schema tree, which the write path and the checks of a CRD both walk."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import dropwhile
from typing import Any, Final, TypeAlias, TypeVar, TypeVarTuple

from upgradegate._kube.objects import DataPath, JsonObject
from upgradegate._schema.errors import ROOT, FieldPath

EMBEDDED: Final = "x-kubernetes-embedded-resource"
INT_OR_STRING: Final = "x-kubernetes-int-or-string"
LIST_TYPE: Final = "x-kubernetes-list-type"
MAP_KEYS: Final = "x-kubernetes-list-map-keys"
MAP_TYPE: Final = "x-kubernetes-map-type"
PRESERVES_UNKNOWN: Final = "x-kubernetes-preserve-unknown-fields"
RULES: Final = "x-kubernetes-validations"

JUNCTORS: Final = ("anyOf", "oneOf", "allOf", "not")
RESOURCE_FIELDS: Final = ("apiVersion", "kind", "metadata")
_STRUCTURE = frozenset({"properties", "items", "additionalProperties"})
_BY_NAME = frozenset({"properties", "definitions", "dependencies"})
HOLDERS: Final = _STRUCTURE.union(JUNCTORS, _BY_NAME)


Trait = Callable[[JsonObject], bool]


class Schema:
    """A subschema, found in its parent under `keyword` and then, if there are several, `key`.

    For a root, `origin` is its path in the document that holds it. Children are built on first use.
    """

    def __init__(
        self, raw: JsonObject, origin: Schema | FieldPath = ROOT, keyword: str = "", key: Any = None
    ) -> None:
        self.raw = raw
        self.keyword = keyword
        self.key = key
        self._origin = origin
        self.parent = parent = origin if isinstance(origin, Schema) else None
        # Inside a junctor, a schema only tests values. Elsewhere it also gives them structure.
        self.is_nested: bool = parent is not None and (
            parent.is_nested or keyword not in _STRUCTURE
        )
        self.type: str = raw.get("type") or ""
        self.format: str = raw.get("format") or ""
        self.nullable = bool(raw.get("nullable"))
        self.default: Any = raw.get("default")
        self.int_or_string = bool(raw.get(INT_OR_STRING))
        self.preserves_unknown = bool(raw.get(PRESERVES_UNKNOWN))
        self.embedded_resource = bool(raw.get(EMBEDDED))
        self.list_type: str = raw.get(LIST_TYPE) or "atomic"
        self.map_keys: Sequence[str] = raw.get(MAP_KEYS) or ()
        self.rules: Sequence[JsonObject] = raw.get(RULES) or ()
        self._results: dict[object, Any] = {}  # for `once_per_schema` alone
        if HOLDERS.isdisjoint(raw):
            # Most nodes are leaves, and have nothing to build.
            vars(self).update(children=(), properties={}, items=None, additional=None)

    @cached_property
    def children(self) -> Sequence[Schema]:
        found = []
        for keyword, held in self.raw.items():
            if keyword not in HOLDERS or type(held) not in (dict, list):
                continue
            entries = enumerate(held) if type(held) is list else [(None, held)]
            for key, raw in held.items() if keyword in _BY_NAME else entries:
                if raw is None or type(raw) is dict:
                    found.append(Schema(raw or {}, self, keyword, key))
        return found

    def children_under(self, keyword: str) -> list[Schema]:
        return [child for child in self.children if child.keyword == keyword]

    def child(self, keyword: str, key: str | None = None) -> Schema | None:
        candidates = self.children_under(keyword) if keyword in self.raw else ()
        return next((child for child in candidates if child.key == key), None)

    @cached_property
    def properties(self) -> dict[str, Schema]:
        return {child.key: child for child in self.children_under("properties")}

    @cached_property
    def items(self) -> Schema | None:
        return self.child("items")

    @cached_property
    def additional(self) -> Schema | None:
        """The schema of a map's values."""
        return self.child("additionalProperties")

    def field(self, name: str) -> Schema | None:
        return self.properties.get(name) or self.additional

    @cached_property
    def defaults(self) -> dict[str, Any]:
        fields = self.properties.items()
        return {name: field.default for name, field in fields if field.default is not None}

    @cached_property
    def keeps_unknown_fields(self) -> bool:
        """Whether unknown fields survive pruning here.

        A list passes `x-kubernetes-preserve-unknown-fields` on to its items.
        """
        owner = self.parent if self.keyword == "items" else None
        return self.preserves_unknown or bool(owner and owner.keeps_unknown_fields)

    @cached_property
    def path(self) -> FieldPath:
        if isinstance(self._origin, FieldPath):
            return self._origin
        path = self._origin.at(self.keyword)
        if self.key is None:
            return path
        return path.index(self.key) if type(self.key) is int else path.key(self.key)

    @property
    def location(self) -> DataPath:
        return self.path.parts

    def at(self, keyword: str) -> FieldPath:
        return self.path.child(keyword)

    @property
    def is_resource(self) -> bool:
        return self.parent is None or self.embedded_resource

    @property
    def is_resource_field(self) -> bool:
        """Whether this is the type or the metadata of a resource."""
        is_named_so = self.keyword == "properties" and self.key in RESOURCE_FIELDS
        return is_named_so and self.parent is not None and self.parent.is_resource

    def lineage(self) -> list[Schema]:
        """Return the nodes from the root down to this one."""
        return [*self.parent.lineage(), self] if self.parent else [self]

    def rule_scope(self) -> list[Schema]:
        """The lineage from the outermost node that has rules. Its types hold for all below it."""
        return list(dropwhile(lambda step: not step.rules, self.lineage()))

    def subtree(self) -> list[Schema]:
        """This node and all below it, parents first."""
        nodes = [self]
        for node in nodes:
            nodes += node.children
        return nodes


_Options = TypeVarTuple("_Options")
_Built = TypeVar("_Built")


def once_per_schema(
    build: Callable[[Schema, *_Options], _Built],
) -> Callable[[Schema, *_Options], _Built]:
    """Like `functools.cache`, but each result is kept on its schema, and is freed with it."""

    def remembered(schema: Schema, *options: *_Options) -> _Built:
        key = (build, options)
        if key not in schema._results:
            schema._results[key] = build(schema, *options)
        built: _Built = schema._results[key]
        return built

    return remembered


class Subtree:
    """The part of a schema that leads to the nodes with some trait. A walk can skip the rest."""

    def __init__(self, schema: Schema, trait: Trait) -> None:
        self.schema = schema
        self.has_trait = trait(schema.raw)
        self._trait = trait

    @cached_property
    def properties(self) -> dict[str, Subtree | None]:
        return {name: self._below(child) for name, child in self.schema.properties.items()}

    @cached_property
    def additional(self) -> Subtree | None:
        return self._below(self.schema.additional)

    @cached_property
    def items(self) -> Subtree | None:
        return self._below(self.schema.items)

    def _below(self, child: Schema | None) -> Subtree | None:
        return Subtree(child, self._trait) if child and reaches(child, self._trait) else None


subtree_with = once_per_schema(Subtree)
# The way back to the root: the parent's own, a name or an index, and whether that is a map's key.
# Most values have no error, and this is far cheaper to build than a FieldPath.
Breadcrumbs: TypeAlias = "tuple[Breadcrumbs, str | int, bool] | None"


def follow(root: FieldPath, crumbs: Breadcrumbs) -> FieldPath:
    """Return the path that `crumbs` lead to from `root`."""
    if crumbs is None:
        return root
    parent, part, is_key = crumbs
    path = follow(root, parent)
    return path.key(str(part)) if is_key else path.join([part])


def values_with(trait: Trait, schema: Schema, value: Any) -> list[tuple[Schema, Any, Breadcrumbs]]:
    """Return each value whose schema has the trait, with its schema and place, parents first."""
    found: list[tuple[Schema, Any, Breadcrumbs]] = []
    _collect(subtree_with(schema, trait), value, None, found)
    return found


def _collect(node: Subtree, value: Any, crumbs: Breadcrumbs, found: list[Any]) -> None:
    if node.has_trait:
        found.append((node.schema, value, crumbs))
    if type(value) is dict:
        properties, additional = node.properties, node.additional
        for name, item in value.items():
            if child := properties.get(name, additional):
                _collect(child, item, (crumbs, name, name not in properties), found)
    elif type(value) is list and (items := node.items):
        for index, item in enumerate(value):
            _collect(items, item, (crumbs, index, False), found)


@once_per_schema
def reaches(schema: Schema, trait: Trait) -> bool:
    """Whether the schema has the trait at any depth. This builds none of its children."""
    return _occurs_in(trait, schema.raw)


def _occurs_in(trait: Trait, root: JsonObject) -> bool:
    pending: list[Any] = [root]
    # A decoded CRD shares the fields that repeat.
    seen = set()
    for raw in pending:
        if type(raw) is not dict:
            continue
        if trait(raw):
            return True
        if (fields := raw.get("properties")) and id(fields) not in seen:
            seen.add(id(fields))
            pending += fields.values()
        if "items" in raw or "additionalProperties" in raw:
            pending += raw.get("items"), raw.get("additionalProperties")
    return False


def has_rules(raw: JsonObject) -> bool:
    return bool(raw.get(RULES))
