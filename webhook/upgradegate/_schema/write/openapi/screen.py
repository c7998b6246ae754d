"""Whether a value passes a schema's keywords, found without jsonschema and without saying why.

Most values pass, and those need neither its errors nor its import.
"""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from math import inf
from typing import Any, TypeAlias

from upgradegate._schema.tree import JUNCTORS, Schema, once_per_schema
from upgradegate._schema.unknown import UnknownText
from upgradegate._schema.write.openapi.formats import Formats
from upgradegate._schema.write.openapi.leaf_keywords import KEYWORDS, TYPE_NAMES, settings

# Gives something true for a value that breaks one keyword.
Objection: TypeAlias = Callable[[Any], object]

_SIZES: dict[type, str] = {str: "Length", list: "Items", dict: "Properties"}


class Screen:
    """The keywords of one schema node. Those for a type are gathered when a value first has it."""

    def __init__(self, node: Schema, formats: Formats) -> None:
        self._node = node
        self._formats = formats
        self._objections: dict[type, list[Objection]] = {}
        self._properties: dict[str, Screen] = {}

    def passes(self, value: Any) -> bool:
        kind = type(value)
        objections = self._objections.get(kind)
        if objections is None:
            objections = [] if kind is UnknownText else list(self._gather(kind))
            self._objections[kind] = objections
        for objection in objections:
            if objection(value):
                return False
        if kind is dict:
            for name, item in value.items():
                field = self._properties.get(name) or self._field(name)
                if field and not field.passes(item):
                    return False
        elif kind is list and (items := self._items):
            for item in value:
                if not items.passes(item):
                    return False
        return True

    def _gather(self, kind: type) -> Iterator[Objection]:
        """Yield the checks of a value as a whole: its fields and items have their own."""
        raw, read = self._node.raw, settings(self._node, self._formats)
        if size := _SIZES.get(kind):
            least, most = raw.get(f"min{size}"), raw.get(f"max{size}")
            if least is not None or most is not None:
                least, most = least or 0, inf if most is None else most
                yield lambda value: not least <= len(value) <= most
        for name, keyword in KEYWORDS.items():
            is_declared_type = name == "type" and TYPE_NAMES.get(kind) in read.get(name, ())
            if name in read and kind in keyword.types and not is_declared_type:
                yield partial(keyword.check, read[name], read)
        if kind is dict and raw.get("additionalProperties") is False:
            yield lambda value: value.keys() - self._node.properties.keys()
        if kind is not type(None):
            for junctor in JUNCTORS:
                if junctor in raw and (branches := self._node.children_under(junctor)):
                    screens = [screen_for(branch, self._formats) for branch in branches]
                    yield partial(self._breaks, junctor, screens)

    @staticmethod
    def _breaks(junctor: str, branches: list["Screen"], value: Any) -> bool:
        passed = (branch.passes(value) for branch in branches)
        if junctor == "allOf":
            return not all(passed)
        if junctor == "anyOf":
            return not any(passed)
        if junctor == "not":
            return next(passed) and not looks_at_unknown(branches[0]._node, value)
        count = sum(passed)
        if count > 1:
            return not any(looks_at_unknown(branch._node, value) for branch in branches)
        return count == 0

    def _field(self, name: str) -> "Screen | None":
        if child := self._node.properties.get(name):
            return self._properties.setdefault(name, screen_for(child, self._formats))
        return self._additional

    @cached_property
    def _items(self) -> "Screen | None":
        return screen_for(self._node.items, self._formats) if self._node.items else None

    @cached_property
    def _additional(self) -> "Screen | None":
        return screen_for(self._node.additional, self._formats) if self._node.additional else None


screen_for = once_per_schema(Screen)


def looks_at_unknown(node: Schema, value: Any) -> bool:
    """Whether a schema tests an unknown part of the value, and so may not match in the end."""
    below = [(branch, value) for junctor in JUNCTORS for branch in node.children_under(junctor)]
    if type(value) is dict:
        below += [(child, value[name]) for name, child in node.properties.items() if name in value]
    elif type(value) is list and node.items:
        below += [(node.items, item) for item in value]
    return type(value) is UnknownText or any(looks_at_unknown(*each) for each in below)
