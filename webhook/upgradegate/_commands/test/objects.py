"""A suite's objects, which are put together from named parts.

A named object can build on others, up to 200 parts in all. `$repeat` may build 3 MiB for a part.
"""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from upgradegate._commands.test.shorthand import PartError, expanded, patched
from upgradegate._kube.files import Document, InputError, Position, read_text
from upgradegate._kube.files.records import suggest
from upgradegate._kube.go.text import quote
from upgradegate._kube.objects import DataPath, JsonObject, value_at

# Names that each repeat the one before would otherwise double without end.
_MOST_PARTS = 200
_MISSING = object()


class Part(NamedTuple):
    """A mapping as it was written: in place at `entry`, or as the YAML `text` in that string."""

    entry: Document
    text: Document | None = None
    is_literal: bool = False
    """Whether `$repeat` is a key like any other."""

    @property
    def data(self) -> JsonObject:
        data: JsonObject = (self.text or self.entry).data
        return data

    def locate(self, path: DataPath) -> Position:
        if self.text:
            return _in_file(self.entry, self.text.locate(path, key=True))
        return self.entry.locate(path, key=True)

    def warnings(self, label: str) -> list[InputError]:
        notices = self.text.warnings if self.text else []
        return [_within(self.entry, label, each.position, each.message) for each in notices]


def named_objects(suite: Document) -> dict[str, Document]:
    named = suite.data.get("objects")
    return {name: suite.child("objects", name) for name in named} if type(named) is dict else {}


def build_object(entry: Document, suite: Document, base: JsonObject | None = None) -> JsonObject:
    """The entry's parts, merged into `base` or into the first of them. Raises InputError."""
    return merge_parts(parts_of(entry, named_objects(suite)), base)


def parts_of(entry: Document, named: Mapping[str, Document]) -> list[Part]:
    parts = list(islice(_parts(entry, named, ()), _MOST_PARTS + 1))
    if len(parts) > _MOST_PARTS:
        raise entry.error([], f"an object can have at most {_MOST_PARTS} parts")
    return parts


def merge_parts(parts: list[Part], base: JsonObject | None = None) -> JsonObject:
    for part in parts:
        try:
            data = part.data if part.is_literal else expanded(part.data)
            base = data if base is None else patched(base, data)
        except PartError as error:
            raise InputError(part.entry.source.name, str(error), part.locate(error.path)) from None
    return base or {}


def locate_field(parts: list[Part], path: DataPath) -> Position:
    """Return where a field is written: in the last of the parts that have the most of its path."""
    written = [(part, _as_written(part.data, path)) for part in reversed(parts)]
    part, place = max(written, key=lambda each: len(each[1]))
    return part.locate(place)


def read_yaml(entry: Document, label: str) -> Part | None:
    """The object inside a string, or None if that holds nothing."""
    try:
        documents = read_text(entry.data, label)
    except InputError as error:
        raise _within(entry, label, error.position, error.cause) from error
    if len(documents) > 1:
        raise entry.error([], f"{label} holds {len(documents)} documents; a case takes one")
    if not documents or documents[0].data is None:
        return None
    if not isinstance(documents[0].data, dict):
        raise entry.error([], f"{label} must be an object, with apiVersion and kind")
    return Part(entry, documents[0])


def is_name(text: str, named: Mapping[str, Document]) -> bool:
    """Return whether a string is an object's name, even a misspelt one, and not YAML."""
    return text in named or not (":" in text or "\n" in text or text[:1] in "{#")


def _parts(
    entry: Document, named: Mapping[str, Document], names: tuple[str, ...]
) -> Iterator[Part]:
    match entry.data:
        case dict():
            yield Part(entry)
        case [_, *_]:
            for index in range(len(entry.data)):
                yield from _parts(entry.child(index), named, names)
        case str(name) if name in names:
            raise entry.error([], f"{name} is built from itself: {' -> '.join((*names, name))}")
        case str() if len(names) == _MOST_PARTS:
            raise entry.error([], f"names can lead through at most {_MOST_PARTS} others")
        case str(name) if name in named:
            yield from _parts(named[name], named, (*names, name))
        case str(name) if is_name(name, named):
            hint = suggest(name, named) if named else "; the suite has no objects"
            raise entry.error([], f"no object is called {quote(name)}{hint}")
        case str() if part := read_yaml(entry, names[-1] if names else "a part"):
            yield part
        case _:
            raise entry.error([], "an object is a mapping, a name from objects, or a list of those")


def _as_written(data: Any, path: DataPath) -> DataPath:
    """As much of the path as a part has, with `$0` where it patches an item."""
    for key in (path[0], f"${path[0]}") if path else ():
        if (below := value_at(data, [key], _MISSING)) is not _MISSING:
            return (key, *_as_written(below, path[1:]))
    return ()


def _within(entry: Document, label: str, inner: Position | None, cause: str) -> InputError:
    return InputError(entry.source.name, f"in the text of {label}: {cause}", _in_file(entry, inner))


def _in_file(entry: Document, inner: Position | None) -> Position:
    """Point into a literal block, whose lines are the file's. Other strings are folded."""
    position = entry.locate()
    if inner and entry.source.line(position.line)[position.column - 1 :].startswith("|"):
        line = position.line + inner.line
        content = entry.data.split("\n")[inner.line - 1 : inner.line] or [""]
        indent = len(entry.source.line(line)) - len(content[0]) if content[0] else 0
        position = Position(line, indent + inner.column)
    return position
