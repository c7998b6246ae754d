"""Splitting a file into documents: a stream of JSON objects, or else YAML.

As for kubectl, `y`, `yes`, `on`, `n`, `no` and `off` are booleans, in keys too. `1e3`, `0755` and
`0x1f` are numbers, and `12:30` and `2026-01-01` are strings. `.inf` and `.nan` are errors, and so
is a line that starts with `---` and goes on with anything but a comment, even between quotes. A
repeated key has its last value, with a warning. Nothing after a broken document is read.

A file is refused if it is over 32 MiB, nests deeper than 200 levels, or has a document whose
aliases expand past 4 MiB. So is YAML with over 2,500,000 keys and values, where a list or a mapping
counts as two.

Known differences from kubectl:

- We refuse UTF-16, `[a:]`, text after `...`, and a comment in JSON that has an `apiVersion`.
- We read an escaped slash, `?` in an unquoted flow scalar, and `%YAML`, as suites and configs may
  have them. `validate` refuses an object for its `go_yaml_error`.
- A document with `items` is a list only if its kind ends in `List`. For kubectl it always is.
- A float as a key is kept in full, and not shortened to 32 bits.
"""

import json
import math
import re
from collections.abc import Iterator
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from upgradegate._kube.files.document import Document
from upgradegate._kube.files.scalars import json_number
from upgradegate._kube.files.source import MAX_DEPTH, START, InputError, Position, Source
from upgradegate._kube.files.syntax_hints import json_comment
from upgradegate._kube.files.yaml_data import TOO_DEEP, depth_of, yaml_documents
from upgradegate._kube.objects import JsonObject

if TYPE_CHECKING:
    from upgradegate._kube.files.layout import Layout

OPENS_AS_JSON = re.compile(r"\s*\{")
_SEPARATOR_WITH_BOM = r"(?m)^(---.*\n)\ufeff"
_MORE_THAN_A_SEPARATOR = re.compile(r"\n---[^\S\n]*[^#\s]")
_BAD_SEPARATOR = (
    "invalid YAML document separator: kubectl takes any line that starts with --- for one, "
    "and allows only a comment after it"
)

_NEXT_VALUE = r"[^ \t\r\n]"
_SURROGATE_ESCAPE = r"\\u[dD][89a-fA-F]"


def read_file(path: Path) -> list[Document]:
    return list(iter_manifests(Source.from_file(path)))


def read_text(text: str, name: str) -> list[Document]:
    return list(iter_documents(Source(name, text)))


def iter_manifests(source: Source) -> Iterator[Document]:
    """Yield the documents of a manifest file, which kubectl first cuts into lines.

    As a result the last line gets its ending, `---#` separates, and any document may have a BOM.
    """
    source = as_kubectl_cuts_it(source)
    if (start := bad_separator(source.text)) is None:
        yield from iter_documents(source)
        return
    # kubectl loses the document that this line would have ended.
    before = source.text[:start]
    yield from iter_documents(Source(source.name, before[: before.rfind("\n---") + 1]))
    raise InputError(source.name, _BAD_SEPARATOR, Position.after(before))


def bad_separator(text: str) -> int | None:
    """Return where a line has more than a comment after `---`, if kubectl is to read the text."""
    found = _MORE_THAN_A_SEPARATOR.search(f"\n{text}")
    return found.start() if found and "apiVersion" in text else None


def as_kubectl_cuts_it(source: Source) -> Source:
    text = source.text.replace("\n---#", "\n--- #")
    if "\ufeff" in text:
        text = re.sub(_SEPARATOR_WITH_BOM, r"\1", text)
    return Source(source.name, text if text.endswith("\n") else f"{text}\n")


def iter_documents(source: Source) -> Iterator[Document]:
    """Yield the documents that are not empty. Raises InputError on reaching a broken one."""
    if documents := _read_json(source):
        yield from documents
        return
    # YAML can take such a comment for a part of the next key, and so hide the object's type.
    if '"apiVersion"' in source.text and (comment := json_comment(source)):
        raise InputError(source.name, "this is a comment, which JSON does not allow", comment)
    layout_at = _LazyLayouts(source.text)
    for index, (data, repeats_a_key, is_loose, error) in enumerate(yaml_documents(source)):
        if data is not None:
            yield Document(source, data, partial(layout_at, index), repeats_a_key, is_loose, error)


def _read_json(source: Source) -> list[Document]:
    """Return the documents of a JSON stream, or none if the text is YAML.

    As for kubectl, text that opens with a brace is JSON if it parses, and YAML if not.
    """
    if not OPENS_AS_JSON.match(source.text):
        return []
    try:
        return list(_json_documents(source))
    except ValueError:
        return []


class _LazyLayouts:
    """The layout of each document of a text, by its index. Only a finding asks for one."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._found: list[Layout] = []

    @cached_property
    def _remaining(self) -> Iterator["Layout"]:
        from upgradegate._kube.files.layout import layouts

        return layouts(self._text)

    def __call__(self, index: int) -> "Layout":
        while len(self._found) <= index:
            self._found.append(next(self._remaining))
        return self._found[index]


def _json_layout(text: str, position: Position) -> "Layout":
    from upgradegate._kube.files.layout import Layout, Span, layouts

    try:
        # libyaml refuses surrogates. Their stand-ins leave every value at the same place.
        return next(layouts(re.sub(_SURROGATE_ESCAPE, r"\\u01", text), position))
    except yaml.YAMLError:
        # JSON allows a few things that YAML does not, such as a key of over 1,024 characters.
        return Layout(Span(position, position), {})


def _json_documents(source: Source) -> Iterator[Document]:
    """Yield each value of the stream. Raises ValueError where the text is not JSON."""
    repeats: list[bool] = []

    def build_object(pairs: list[tuple[str, Any]]) -> JsonObject:
        built = dict(pairs)
        if len(built) < len(pairs):
            repeats.append(True)
        return built

    decoder = json.JSONDecoder(
        object_pairs_hook=build_object,
        parse_float=_float,
        parse_constant=_float,
        parse_int=lambda digits: json_number(int(digits)) if len(digits) < 21 else _float(digits),
    )
    next_value, surrogate_escape = re.compile(_NEXT_VALUE), re.compile(_SURROGATE_ESCAPE)
    start = end = 0
    position = START
    while found := next_value.search(source.text, end):
        position = Position.after(source.text[start : found.start()]).within(position)
        start = found.start()
        repeats.clear()
        try:
            data, end = decoder.raw_decode(source.text, start)
            too_deep = depth_of(data) > MAX_DEPTH
        except RecursionError:
            too_deep = True
        if too_deep:
            raise InputError(source.name, TOO_DEEP, position)
        if surrogate_escape.search(source.text, start, end):
            data = _without_lone_surrogates(data)
        layout = cache(partial(_json_layout, source.text[start:end], position))
        yield Document(source, data, layout, bool(repeats))


def _float(digits: str) -> int | float:
    if not math.isfinite(number := float(digits)):
        raise ValueError(f"{digits} is not a JSON number")
    return json_number(number)


def _without_lone_surrogates(data: Any) -> Any:
    """Return the data with U+FFFD for each half of a surrogate pair, as Go reads it."""
    return json.loads(re.sub("[\ud800-\udfff]", "\ufffd", json.dumps(data, ensure_ascii=False)))
