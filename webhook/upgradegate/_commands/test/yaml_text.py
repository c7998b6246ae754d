"""YAML as characters: offsets, lines and comments."""

import re
from collections.abc import Iterator

from upgradegate._kube.files import InputError, Position, read_text
from upgradegate._kube.files.layout import Span

BLOCK_HEADER = re.compile(r"(?:[&!]\S*\s+)*[|>](?P<flags>[-+0-9]*)(?P<comment>.*?)\r?\n?$")
# YAML's line breaks, by which positions are counted.
_LINE = re.compile(r"[^\r\n\x85\u2028\u2029]*(?:\r\n|[\r\n\x85\u2028\u2029])?")
_COMMENT = re.compile(r"#[^\r\n\x85\u2028\u2029]*")


class YamlText:
    def __init__(self, text: str) -> None:
        self.text = text
        self.newline = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
        self._starts = [line.start() for line in _LINE.finditer(text)] + [len(text)]

    def offset(self, position: Position) -> int:
        return self._starts[position.line - 1] + position.column - 1

    def rest_of_line(self, offset: int) -> str:
        return next(_LINE.finditer(self.text, offset))[0].rstrip("\r\n")

    def comments(self, node: Span | None, start: int, end: int) -> list[str]:
        """Those between two offsets. A `#` in one of the node's scalars starts none."""
        found = []
        for scalar in sorted(_scalars(node), key=lambda each: each.start) if node else ():
            if start <= (first := self.offset(scalar.start)) < end:
                found += _COMMENT.findall(self.text, start, first)
                if header := BLOCK_HEADER.match(self.rest_of_line(first)):
                    found += _COMMENT.findall(header["comment"])
                start = self.offset(scalar.end)
        return found + _COMMENT.findall(self.text, start, end)


def comments_in(text: str) -> list[str]:
    """In text that is not YAML, whatever follows a `#` counts."""
    try:
        root = next((document.node() for document in read_text(text, "")), None)
    except InputError:
        root = None
    return YamlText(text).comments(root, 0, len(text))


def _scalars(node: Span) -> Iterator[Span]:
    if not (node.children or node.flow):
        yield node
    for part in (*node.keys.values(), *node.children.values()):
        yield from _scalars(part)
