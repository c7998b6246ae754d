"""Setting expectations in a suite's text, leaving every other character as it is."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from upgradegate._commands.test.expectations import Expectation
from upgradegate._commands.test.suite import EXPECTATIONS, Case
from upgradegate._kube.files import InputError, Position, dump_yaml, dump_yaml_line, read_text
from upgradegate._kube.files.layout import Span

_BLOCK_HEADER = re.compile(r"(?:[&!]\S*\s+)*[|>](?P<flags>[-+0-9]*)(?P<comment>.*?)\r?\n?$")
# YAML's line breaks, by which positions are counted.
_LINE = re.compile(r"[^\r\n\x85\u2028\u2029]*(?:\r\n|[\r\n\x85\u2028\u2029])?")
_COMMENT = re.compile(r"#[^\r\n\x85\u2028\u2029]*")


class _YamlText:
    def __init__(self, text: str) -> None:
        self.text = text
        self.newline = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
        self._starts = [line.start() for line in _LINE.finditer(text)] + [len(text)]

    def offset(self, position: Position) -> int:
        return self._starts[position.line - 1] + position.column - 1

    def rest_of_line(self, offset: int) -> str:
        return next(_LINE.finditer(self.text, offset))[0].rstrip("\r\n")

    def comments(self, node: Span | None, start: int, end: int) -> list[str]:
        """Return the comments between two offsets. A `#` in a scalar of the node starts none."""
        found = []
        for scalar in sorted(_scalars(node), key=lambda each: each.start) if node else ():
            if start <= (first := self.offset(scalar.start)) < end:
                found += _COMMENT.findall(self.text, start, first)
                if header := _BLOCK_HEADER.match(self.rest_of_line(first)):
                    found += _COMMENT.findall(header["comment"])
                start = self.offset(scalar.end)
        return found + _COMMENT.findall(self.text, start, end)


def _comments_in(text: str) -> list[str]:
    """Return the comments in a text. If it is not YAML, whatever follows a `#` counts."""
    try:
        root = next((document.node() for document in read_text(text, "")), None)
    except InputError:
        root = None
    return _YamlText(text).comments(root, 0, len(text))


def _scalars(node: Span) -> Iterator[Span]:
    if not (node.children or node.flow):
        yield node
    for part in (*node.keys.values(), *node.children.values()):
        yield from _scalars(part)


_ALIAS = re.compile(r"\s*:\s*\*[^\s,\]}]+")


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


class _Entry(NamedTuple):
    """A key and its value. `comment` is on the header of a block scalar, inside the span."""

    start: int
    end: int
    comment: str = ""


def with_expectations(text: str, changes: Sequence[tuple[Case, Expectation]]) -> str:
    """Return the edited text. The caller must check it, as aliases can tie cases together."""
    source = _YamlText(text)
    edits = {edit for case, expectation in changes for edit in _edits(source, case, expectation)}
    pieces, done = [], 0
    for start, end, replacement in sorted(edits):
        pieces += [text[done:start], replacement]
        done = end
    return "".join([*pieces, text[done:]])


def _edits(source: _YamlText, case: Case, expectation: Expectation) -> Iterator[_Edit]:
    node = case.document.node()
    # Keys that `<<` merges in were written before the case, and are not its own to change.
    entries = {
        key: _entry(source, key_node, node.children[key])
        for key, key_node in node.keys.items()
        if key_node.start >= node.start
    }
    old = [entry for key, entry in entries.items() if key in EXPECTATIONS]
    inner = [
        comment
        for key, entry in entries.items()
        if key in EXPECTATIONS
        for comment in _inner_comments(source, key, entry, node.children[key])
    ]
    if not entries or (node.flow and inner):
        return
    if node.flow:
        last = max(entries.values())
        written = _flow_entry(expectation)
        yield _Edit(*old[0][:2], written) if old else _Edit(last.end, last.end, f", {written}")
        return
    indent = " " * (max(key.start for key in node.keys.values()).column - 1)
    header, *body = _block_entry(expectation)
    lines = "".join(f"{source.newline}{indent}{line}" for line in body)
    if not old:
        end = _after_comments(source, max(entries.values()).end, len(indent))
        yield _Edit(end, end, f"{source.newline}{indent}{header}{lines}")
    for entry in old:
        after = source.rest_of_line(entry.end)
        comment = entry.comment + after
        if entry is old[0]:
            above = "".join(f"{each}{source.newline}{indent}" for each in inner)
            yield _Edit(entry.start, entry.end + len(after), f"{above}{header}{comment}{lines}")
        elif comment.strip():
            yield _Edit(entry.start, entry.end + len(after), comment.lstrip())
        else:
            line_start = len(source.text[: entry.start].rstrip(" ").removesuffix(source.newline))
            yield _Edit(line_start, entry.end + len(after), "")


def _inner_comments(source: _YamlText, key: str, entry: _Entry, value: Span) -> list[str]:
    """The comments that would be lost with an expectation's value."""
    if source.offset(value.start) < entry.start:
        return []
    if isinstance(value.scalar, str) and key == "expected":
        return _comments_in(value.scalar)
    return source.comments(value, entry.start, entry.end) if value.children else []


def _entry(source: _YamlText, key: Span, value: Span) -> _Entry:
    start = source.offset(key.start)
    if value.start < key.start:
        alias = _ALIAS.match(source.text, source.offset(key.end))
        return _Entry(start, alias.end() if alias else start)
    end = _end(source, value)
    if value.children and not value.flow:
        # A comment on the last line is about that line, and not about the whole value.
        return _Entry(start, end + len(source.rest_of_line(end)))
    header = _BLOCK_HEADER.match(source.rest_of_line(source.offset(value.start)))
    return _Entry(start, end, header["comment"] if header else "")


def _end(source: _YamlText, value: Span) -> int:
    """Where a value's own text stops: a block's end mark is past the blank lines that follow."""
    if value.final_alias_end and not value.flow:
        return source.offset(value.final_alias_end)
    if value.children and not value.flow:
        return max(
            _entry(source, value.keys[name], child).end if value.keys else _end(source, child)
            for name, child in value.children.items()
        )
    start, end = source.offset(value.start), source.offset(value.end)
    if not (header := _BLOCK_HEADER.match(source.rest_of_line(start))):
        return end
    if "+" in header["flags"]:
        return len(source.text[:end].removesuffix(source.newline))
    content_end = start + len(source.text[start:end].rstrip())
    return content_end + len(source.rest_of_line(content_end))


def _after_comments(source: _YamlText, offset: int, indent: int) -> int:
    """The end of the line, or of the comments under it that a new block scalar would swallow."""
    deeper_comments = re.compile(rf"(?:\s*[\r\n] {{{indent + 1},}}#[^\r\n]*)*")
    offset += len(source.rest_of_line(offset))
    return next(deeper_comments.finditer(source.text, offset)).end()


def _block_entry(expectation: Expectation) -> list[str]:
    key, value, as_parts = expectation
    if as_parts:
        return [f"{key}: {dump_yaml_line(as_parts)}"]
    if isinstance(value, str):
        plain = value.isprintable() and "'" not in value
        return [f"{key}: '{value}'" if plain else f"{key}: {_quoted(value)}"]
    lines = dump_yaml(value).removesuffix("\n").split("\n")
    return [f"{key}: |", *(f"  {line}" for line in lines)]


def _flow_entry(expectation: Expectation) -> str:
    key, value, as_parts = expectation
    if as_parts:
        return f"{key}: {dump_yaml_line(as_parts)}"
    return f'"{key}": {_quoted(value if isinstance(value, str) else dump_yaml(value))}'


def _quoted(text: str) -> str:
    """Put a text in double quotes, with only the escapes that YAML and JSON have in common."""
    escapes = {'"': '\\"', "\\": "\\\\", "\n": "\\n"}
    characters = (
        escapes.get(char, char if char.isprintable() or ord(char) > 0xFFFF else _escaped(char))
        for char in text
    )
    return f'"{"".join(characters)}"'


def _escaped(char: str) -> str:
    return f"\\u{ord(char):04x}"
