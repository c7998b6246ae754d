"""A file's text, places in it, and what can be wrong with it."""

import codecs
import re
import sys
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

from upgradegate._kube.objects import DataPath

STANDARD_INPUT = "-"
MAX_FILE_BYTES = 32 * 2**20
_USUAL_FILE_BYTES = 2**16
TOO_LARGE = f"the file is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB"
# Deeper than any real object, and shallow enough for every recursive stage that follows.
MAX_DEPTH = 200
_UTF_16 = "the file is not UTF-8 text but UTF-16, as `>` writes in Windows PowerShell; convert it"
# As libyaml counts lines.
_LINE_END = "\r\n|[\n\r\x85\u2028\u2029]"


def is_url(text: str) -> bool:
    return text.lower().startswith(("https://", "http://"))


class Position(NamedTuple):
    """A line and a column, both counted from 1."""

    line: int
    column: int

    @classmethod
    def after(cls, text: str) -> Self:
        """The position of the character that follows `text`."""
        lines = re.split(_LINE_END, text)
        return cls(len(lines), len(lines[-1]) + 1)

    def within(self, origin: "Position") -> "Position":
        """This place in a piece of text, as a place in the file where that starts at `origin`."""
        if self.line == 1:
            return Position(origin.line, origin.column + self.column - 1)
        return Position(origin.line + self.line - 1, self.column)


START = Position(1, 1)


class InputError(Exception):
    """A file that cannot be used, with the place and the cause."""

    def __init__(self, file: str, cause: str, position: Position | None = None) -> None:
        super().__init__(file, cause, position)
        self.file = file
        self.cause = cause
        self.position = position

    def __str__(self) -> str:
        if self.position is None:
            return f"{self.file}: {self.cause}"
        return f"{self.file}:{self.position.line}:{self.position.column}: {self.cause}"


class Notice(NamedTuple):
    """A repeated key: readable, but probably not what the author meant."""

    position: Position
    path: DataPath
    message: str


class Source:
    """The text of one file, under the name that messages call it."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text

    @classmethod
    def from_file(cls, path: Path) -> Self:
        try:
            with path.open("rb") as stream:
                return cls.from_bytes(_content(stream, str(path)), str(path))
        except OSError as error:
            raise InputError(str(path), error.strerror or str(error)) from error

    @classmethod
    def from_argument(cls, path: Path) -> Self:
        """Read a file, or standard input for `-`."""
        if str(path) != STANDARD_INPUT:
            return cls.from_file(path)
        stream = sys.stdin.buffer if sys.stdin else BytesIO()
        return cls.from_bytes(_content(stream, "<stdin>"), "<stdin>")

    @classmethod
    def from_bytes(cls, content: bytes, name: str) -> Self:
        if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise InputError(name, _UTF_16, START)
        try:
            return cls(name, content.decode("utf-8-sig"))
        except UnicodeDecodeError as error:
            cause = "the file is not UTF-8 text: it is binary, or saved in another encoding"
            position = Position.after(error.object[: error.start].decode())
            raise InputError(name, cause, position) from error

    def line(self, number: int) -> str:
        """One line without its ending; empty past the end of the file."""
        return self._lines[number - 1] if number <= len(self._lines) else ""

    @cached_property
    def _lines(self) -> list[str]:
        return re.split(_LINE_END, self.text)


def _content(stream: BinaryIO, name: str) -> bytes:
    # Asking for the most at once would cost each small file a buffer of that size.
    content = stream.read(_USUAL_FILE_BYTES)
    if len(content) == _USUAL_FILE_BYTES:
        content += stream.read(MAX_FILE_BYTES + 1 - len(content))
    if len(content) > MAX_FILE_BYTES:
        raise InputError(name, TOO_LARGE, START)
    return content
