"""Where each value stands in its file. Only findings need this, so it is a second pass."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import yaml

from upgradegate._kube.files.scalars import key_text
from upgradegate._kube.files.source import START, Notice, Position
from upgradegate._kube.files.yaml_data import (
    event_reader,
    is_merge_key,
    mark_position,
    scalar_value,
)
from upgradegate._kube.objects import DataPath


@dataclass(slots=True)
class Span:
    """One value's place. A block collection ends where the next token starts."""

    start: Position
    end: Position
    flow: bool = False
    scalar: object = None
    children: dict[str | int, "Span"] = field(default_factory=dict)
    keys: dict[str | int, "Span"] = field(default_factory=dict)
    final_alias_end: Position | None = None
    """Where a list's last item ends, if that is an alias: its child has the anchor's place."""


# Shared by all scalars, which two empty mappings each would make half as large again.
_NO_PARTS: dict[str | int, Span] = {}


class Layout(NamedTuple):
    root: Span
    repeated_keys: dict[DataPath, list[Notice]]
    """Each is listed under every path that leads to it."""


def layouts(text: str, origin: Position = START) -> Iterator[Layout]:
    """Yield the layout of each document of `text`, which has already been read as data."""
    next_event = event_reader(text)
    while event := next_event():
        if type(event) is yaml.DocumentStartEvent:
            builder = _LayoutBuilder(next_event, origin)
            yield Layout(builder.node(next_event(), ()), builder.repeated_keys)


class _LayoutBuilder:
    def __init__(self, next_event: Callable[[], Any], origin: Position) -> None:
        self.repeated_keys: dict[DataPath, list[Notice]] = {}
        self._next_event = next_event
        self._origin = origin
        self._anchors: dict[str | None, Span] = {}

    def node(self, event: Any, path: DataPath) -> Span:
        if type(event) is yaml.AliasEvent:
            return self._anchors[event.anchor]
        start, end = self._place(event.start_mark), self._place(event.end_mark)
        if type(event) is yaml.ScalarEvent:
            node = Span(start, end, False, scalar_value(event), _NO_PARTS, _NO_PARTS)
        else:
            node = Span(start, end, bool(event.flow_style))
            fill = self._entries if type(event) is yaml.MappingStartEvent else self._items
            node.end = self._place(fill(node, path).end_mark)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _place(self, mark: Any) -> Position:
        position = mark_position(mark)
        return position if self._origin is START else position.within(self._origin)

    def _items(self, node: Span, path: DataPath) -> Any:
        while type(event := self._next_event()) is not yaml.SequenceEndEvent:
            index = len(node.children)
            node.children[index] = self.node(event, (*path, index))
            is_alias = type(event) is yaml.AliasEvent
            node.final_alias_end = self._place(event.end_mark) if is_alias else None
        return event

    def _entries(self, node: Span, path: DataPath) -> Any:
        written: dict[str, Position] = {}
        while type(event := self._next_event()) is not yaml.MappingEndEvent:
            key_node = self.node(event, path)
            if is_merge_key(event):
                _merge(node, self.node(self._next_event(), path))
                continue
            key = key_text(key_node.scalar)
            if key in written:
                message = f'key "{key}" repeats the one on line {written[key].line}; the last wins'
                notice = Notice(key_node.start, (*path, key), message)
                for depth in range(len(notice.path) + 1):
                    self.repeated_keys.setdefault(notice.path[:depth], []).append(notice)
            written[key] = key_node.start
            node.keys[key] = key_node
            node.children[key] = self.node(self._next_event(), (*path, key))
        return event


def _merge(node: Span, merged: Span) -> None:
    for mapping in [merged] if merged.keys else reversed(merged.children.values()):
        node.children.update(mapping.children)
        node.keys.update(mapping.keys)
