"""Places in a draft, and the errors found at them. Drafts share parts and are never changed."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

from upgradegate._kube.objects import DataPath, deep_copy
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.errors import Violation
from upgradegate._schema.outcome import RULES_NOT_CHECKED
from upgradegate._schema.tree import JUNCTORS, PRESERVES_UNKNOWN, Schema, once_per_schema
from upgradegate._schema.write import (
    ABSENT,
    Formats,
    apply_defaults,
    check_list_types,
    check_openapi,
    run_rules,
)

# The value that is being worked on and then, for an update, the one that it replaces.
Draft: TypeAlias = list[Any]
NEW, OLD = 0, 1

_ANYTHING = Schema({PRESERVES_UNKNOWN: True})
_TEXT = {"type": "string"}


class Slot(NamedTuple):
    """A place in a draft. `path` starts with NEW or OLD; `is_key` means a map's key itself."""

    node: Schema
    path: DataPath
    parent: Slot | None = None
    is_key: bool = False

    def child(self, part: str | int) -> Slot:
        return Slot(node_of_part(self.node, part), (*self.path, part), self)

    def below(self, parts: DataPath) -> Slot:
        return reduce(Slot.child, parts, self)

    def key(self, position: int) -> Slot:
        """Return the slot of a map's key, by its position, which outlasts a change to the key."""
        return Slot(_key_schema(self.node), (*self.path, position), self, is_key=True)

    def on_side(self, side: int) -> Slot:
        """The same place in the other object of an update."""
        parent = self.parent and self.parent.on_side(side)
        return self._replace(path=(side, *self.path[1:]), parent=parent)

    def counterparts(self, draft: Draft) -> list[Slot]:
        """This place in each item of the lists around it, and in both objects of an update."""
        if self.parent is None:
            return [self.on_side(side) for side in range(len(draft))]
        part, found = self.path[-1], []
        for owner in self.parent.counterparts(draft):
            held = owner.sent(draft)
            parts = range(len(held)) if type(held) is list else [part]
            found += [owner.child(each) for each in parts]
        return found

    @property
    def is_optional(self) -> bool:
        if self.parent is None or self.is_key or self.node.is_resource_field:
            return False
        owner, name = self.parent.node, self.path[-1]
        if owner.is_resource_field and name == "name":
            return False
        return name not in (owner.raw.get("required") or ()) or name in owner.defaults

    def sent(self, draft: Draft) -> Any:
        """What the draft itself holds here, or ABSENT."""
        if self.is_key:
            return self.read(draft)
        return reduce(_part, self.path, draft)

    def read(self, draft: Draft) -> Any:
        """Like `sent`, but a default stands in for what is left out."""
        return self.within(self.parent.read(draft) if self.parent else draft)

    def within(self, owner: Any) -> Any:
        """What `read` gives, if the parent holds `owner`."""
        part = self.path[-1]
        if type(owner) is not dict or self.parent is None:
            return ABSENT if self.is_key else _part(owner, part)
        if self.is_key:
            return _part(list(owner), part)
        return owner[part] if part in owner else self.parent.node.defaults.get(str(part), ABSENT)


def with_part(owner: Any, part: str | int, value: Any) -> Any:
    """A copy of an object or a list, with one part set, added, or if ABSENT, taken out."""
    if isinstance(part, int):
        return [*owner[:part], *([] if value is ABSENT else [value]), *owner[part + 1 :]]
    if value is ABSENT:
        return {name: item for name, item in owner.items() if name != part}
    return {**owner, part: value}


def _part(owner: Any, part: str | int) -> Any:
    if type(owner) is dict:
        return owner.get(part, ABSENT)
    return (
        owner[part] if type(owner) is list and type(part) is int and part < len(owner) else ABSENT
    )


def node_of_part(node: Schema, part: str | int) -> Schema:
    """The schema of an item or a field. Where there is none, any value will do."""
    if part == "metadata" and node.is_resource:
        return _metadata(node)
    return (node.items if isinstance(part, int) else node.field(part)) or _ANYTHING


@once_per_schema
def _metadata(resource: Schema) -> Schema:
    """Return the schema of `metadata`, with the names that rules can read though undeclared."""
    declared = resource.properties.get("metadata")
    raw = declared.raw if declared else {}
    names = {"name": _TEXT, "generateName": _TEXT, **(raw.get("properties") or {})}
    return Schema(
        {**raw, "type": "object", "properties": names}, resource, "properties", "metadata"
    )


@once_per_schema
def _key_schema(node: Schema) -> Schema:
    return Schema(_TEXT, node, "propertyNames")


_KEYWORDS_THAT_STOP_RULES = {
    "type",
    "format",
    "enum",
    "required",
    "maxLength",
    "maxItems",
    "maxProperties",
}


class Problem(NamedTuple):
    """An error at a slot. `place` is the constraint's in the node, or () for the server's own."""

    slot: Slot
    place: DataPath

    @property
    def location(self) -> DataPath:
        return (*self.slot.node.location, *self.place)

    @property
    def weight(self) -> int:
        """How bad it is. An error that keeps the rules from running may hide many more."""
        return 20 if self.place and self.place[0] in _KEYWORDS_THAT_STOP_RULES else 1


def problems_in(errors: Iterable[Violation], root: Slot) -> list[Problem]:
    """Return the errors as problems, deepest first: mending those often mends their parents."""
    found = (_problem(error, root) for error in errors if error is not RULES_NOT_CHECKED)
    return sorted(dict.fromkeys(found), key=lambda problem: -len(problem.slot.path))


def keyword_problems(node: Schema, value: Any, version: KubeVersion) -> list[Problem]:
    errors = _keyword_errors(node, defaulted(node, value), version)
    return problems_in(errors, Slot(node, (NEW,))) if errors else []


def local_problems(node: Schema, value: Any, version: KubeVersion) -> list[Problem]:
    """What the keywords and rules at and below a node say to a new value."""
    value = defaulted(node, value)
    errors = _keyword_errors(node, value, version)
    errors += run_rules(node, value, ABSENT, errors, version)[0]
    return problems_in(errors, Slot(node, (NEW,))) if errors else []


def defaulted(node: Schema, value: Any) -> Any:
    return apply_defaults(node, deep_copy(value))


def _keyword_errors(node: Schema, value: Any, version: KubeVersion) -> list[Violation]:
    errors = check_openapi(node, value, formats=Formats(version))
    return errors + check_list_types(node, value) if type(value) in (dict, list) else errors


def _problem(error: Violation, root: Slot) -> Problem:
    parts = error.path.parts
    if error.constraint is None:
        return Problem(root.below(parts), ())
    place, depth = error.constraint[len(root.node.location) :], 0
    while len(place) > 1 and place[0] in ("properties", "items", "additionalProperties"):
        place, depth = place[2 if place[0] == "properties" else 1 :], depth + 1
    # What failed inside a junctor only explains why the junctor did.
    return Problem(root.below(parts[:depth]), place[:1] if place[0] in JUNCTORS else place)
