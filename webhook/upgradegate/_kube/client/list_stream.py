"""Decoding a page of a list as it arrives, so that only one of its objects is in memory at once."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from upgradegate._kube.objects import JsonObject

# The apiserver takes no object over 3 MiB, though escapes can make its JSON longer.
_LONGEST_VALUE = 16 * 2**20
_NOT_SPACE = re.compile(r"[^ \t\r\n]")
_DECODER = json.JSONDecoder()


def stream_items(chunks: Iterable[bytes], page: JsonObject) -> Iterator[JsonObject]:
    """Yield the page's `items`, and put its other keys in `page`. Raises ValueError."""
    text, has_items = _JsonReader(chunks), False
    for _ in text.members("{", "}"):
        key = str(text.value())
        text.take(":")
        if key != "items":
            page[key] = text.value()
            continue
        has_items = True
        # That is how the apiserver writes an empty list of metadata.
        if text.peek() == "n" and text.value() is None:
            continue
        for _ in text.members("[", "]"):
            if not isinstance(item := text.value(), dict):
                raise ValueError("an item is not an object")
            yield item
    if text.peek() or not has_items or not isinstance(page.get("metadata"), dict):
        raise ValueError("it is not one object with items and metadata")


class _JsonReader:
    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._pieces = codecs.iterdecode(chunks, "utf-8")
        self._text = ""
        self._position = 0

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end."""
        while not (found := _NOT_SPACE.search(self._text, self._position)):
            self._position = len(self._text)
            if not self._read_more():
                return ""
        self._position = found.start()
        return found[0]

    def take(self, mark: str) -> None:
        if self.peek() != mark:
            raise ValueError(f"{mark} is missing")
        self._position += 1

    def members(self, opening: str, closing: str) -> Iterator[None]:
        """Stop before each member of an object or array, for the caller to read it."""
        self.take(opening)
        if self.peek() != closing:
            yield
            while self.peek() == ",":
                self.take(",")
                yield
        self.take(closing)

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, self._position = _DECODER.raw_decode(self._text, self._position)
            except RecursionError:
                raise ValueError("an object is nested too deeply") from None
            except json.JSONDecodeError as error:
                if len(self._text) - self._position > _LONGEST_VALUE or not self._read_more():
                    raise ValueError("it is cut short, or is not JSON") from error
            else:
                return value

    def _read_more(self) -> bool:
        """At least double what is unread, so that all attempts at one value take linear time."""
        unread = self._text[self._position :]
        pieces, gained = [unread], 0
        for piece in self._pieces:
            pieces.append(piece)
            gained += len(piece)
            if gained > len(unread):
                break
        self._text, self._position = "".join(pieces), 0
        return gained > 0
