"""A file of CRDs without its bulk: enough to tell what each defines, and the rest on demand.

Whatever goes wrong on the quick way, the answer comes from parsing the whole file.
"""

import codecs
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import orjson

from upgradegate._kube.files.document import Document, expand_lists
from upgradegate._kube.files.layout import Layout
from upgradegate._kube.files.reading import iter_manifests
from upgradegate._kube.files.scalars import json_number
from upgradegate._kube.files.source import MAX_DEPTH, InputError, Source
from upgradegate._kube.files.yaml_data import parse_yaml

# A CRD's schemas, and the copy of them that `kubectl apply` leaves in an annotation.
_BULKY_KEY = re.compile(
    rb'\n(?P<indent> *+)"?(?:versions|annotations)"?:(?=(?P<bracket> *[\[{])? *\r?\n)'
)
_OPENS_AS_JSON = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{")
_ALIAS = re.compile(rb"[\s\[{,:?]\*[-\w]")
# Each block has its own limit on aliases, so no more are read apart than a CRD needs.
_MOST_GAPS = 2
# It stands for a block, and that block's offsets follow. No file can hold it by chance.
# The apostrophe makes it a syntax error in a quoted text, whose closing quote it might hide.
_GAP = f"gap'{os.urandom(8).hex()}-"
_DEPTH_OF_AN_ITEM = 2


@dataclass(frozen=True, eq=False, kw_only=True)
class Outline(Document):
    """A document whose `versions` and `annotations` may be unread. Its source has no text."""

    whole: Callable[[], Document]
    """Raises InputError if what was left unread is broken."""


def outline_manifests(name: str, content: bytes) -> Iterator[Document]:
    """Each document or list item, as an Outline unless the file had to be parsed."""
    file = _File(name, content)
    try:
        found = list(expand_lists(file.skim()))
    except (InputError, ValueError):
        yield from file.parse()
        return
    for index, document in enumerate(found):
        whole = partial(file.whole, index, document.data)
        yield Outline(Source(name, ""), document.data, partial(file.layout, index), whole=whole)


class _File:
    def __init__(self, name: str, content: bytes) -> None:
        self._name = name
        self._content = content
        self._is_json = bool(_OPENS_AS_JSON.match(content))

    def parse(self) -> Iterator[Document]:
        return expand_lists(iter_manifests(Source.from_bytes(self._content, self._name)))

    def skim(self) -> Iterator[Document]:
        outline = _with_gaps(self._content)
        if self._is_json:
            values = _json_values(outline.removeprefix(codecs.BOM_UTF8))
            return map(partial(self._document, 0), values)
        if _ALIAS.search(outline):
            raise ValueError("a gap may define its anchor again")
        return iter_manifests(Source.from_bytes(outline, self._name))

    def whole(self, index: int, outline: Any) -> Document:
        try:
            return self._document(index, self._filled(outline, _DEPTH_OF_AN_ITEM, []))
        except (InputError, ValueError):
            return self._parsed_at(index)

    def layout(self, index: int) -> Layout:
        return Layout(self._parsed_at(index).node(), [])

    def _document(self, index: int, data: Any) -> Document:
        return Document(Source(self._name, ""), data, partial(self.layout, index))

    def _filled(self, value: Any, depth: int, gaps: list[str]) -> Any:
        """With its gaps read, and with numbers as kubectl reads them."""
        if type(value) is str:
            if _GAP not in value:
                return value
            gaps.append(value)
            if len(gaps) > _MOST_GAPS:
                raise ValueError("too many gaps")
            return self._block(value, depth)
        if depth >= MAX_DEPTH:
            raise ValueError("perhaps too deep")
        if type(value) is dict:
            fill = partial(self._filled, depth=depth + 1, gaps=gaps)
            return {fill(key): fill(item) for key, item in value.items()}
        if type(value) is list:
            return [self._filled(item, depth + 1, gaps) for item in value]
        return json_number(value) if type(value) in (int, float) else value

    def _block(self, gap: str, depth: int) -> Any:
        """Raises ValueError if the gap fell inside a text, or held more than one key."""
        start, end = map(int, gap.removeprefix(_GAP).split("-"))
        block = self._content[start:end]
        if self._is_json:
            entry = self._filled(orjson.loads(b"{%s}" % block), depth - 1, [])
        else:
            text = block.decode().removesuffix("\n") + "\n"
            [(entry, _)] = parse_yaml(Source(self._name, text), depth - 1)
        [value] = entry.values()
        return value

    def _parsed_at(self, index: int) -> Document:
        documents, error = self._parsed
        if index >= len(documents):
            raise error.with_traceback(None)
        return documents[index]

    @cached_property
    def _parsed(self) -> tuple[list[Document], InputError]:
        """The documents that can be read, and why there is no further one."""
        documents: list[Document] = []
        try:
            documents.extend(self.parse())
        except InputError as error:
            return documents, error
        return documents, InputError(self._name, "a quoted text is indented less than its key")


def _with_gaps(content: bytes) -> bytes:
    """A block ends at the next line that is no deeper than its key, and is not its item."""
    kept = []
    end = 0
    while key := _BULKY_KEY.search(content, max(end - 1, 0)):
        kept.append(content[end : key.end()])
        next_line = rb"\n(?!%s(?: |-\s)| *+(?:[\r\n#]|\Z))" % key["indent"]
        closing = rb" *[\]}]?" if key["bracket"] else b""
        after = re.compile(next_line + closing).search(content, key.end())
        end = after.end() if after else len(content)
        if closing and not content.endswith((b"]", b"}"), 0, end):
            raise ValueError("the closing bracket is not under its key")
        kept.append(f' "{_GAP}{key.start()}-{end}"'.encode() + (b"" if closing else b"\n"))
    return b"".join([*kept, content[end:]])


def _json_values(content: bytes) -> list[Any]:
    """One value, or a stream with each object at the start of a line, as `jq` prints it."""
    try:
        return [orjson.loads(content)]
    except orjson.JSONDecodeError:
        return [orjson.loads(part) for part in re.split(rb"\n(?=\{)", content)]
