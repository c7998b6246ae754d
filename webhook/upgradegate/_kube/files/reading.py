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
- We read an escaped slash in YAML, `?` in an unquoted flow scalar, and `%YAML`.
- A document with `items` is a list only if its kind ends in `List`. For kubectl it always is.
- A float as a key is kept in full, and not shortened to 32 bits.
"""

import json
import math
import re
from collections.abc import Callable, Collection, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import yaml

from upgradegate._kube.files.document import Document
from upgradegate._kube.files.layout import Layout, Span, layouts
from upgradegate._kube.files.scalars import json_number
from upgradegate._kube.files.source import MAX_DEPTH, START, InputError, Position, Source
from upgradegate._kube.files.syntax_hints import json_comment
from upgradegate._kube.files.yaml_data import TOO_DEEP, depth_of, yaml_documents
from upgradegate._kube.objects import JsonObject

_OPENS_AS_JSON = re.compile(r"\s*\{")
_SEPARATOR_WITH_BOM = re.compile(r"^(---.*\n)\ufeff", re.MULTILINE)
_MORE_THAN_A_SEPARATOR = re.compile(r"\n---[^\S\n]*[^#\s]")
_BAD_SEPARATOR = (
    "invalid YAML document separator: kubectl takes any line that starts with --- for one, "
    "and allows only a comment after it"
)

_NEXT_VALUE = re.compile(r"[^ \t\r\n]")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
# Between double quotes, an escaped line break, letter or digit can hide a word.
_ESCAPE = re.compile(
    r"\\([\r\n\x85\u2028\u2029]|(x|u00|U000000)(3[0-9]|[46][1-9a-fA-F]|[57][0-9aA]))"
)
_ENDS_A_VALUE = re.compile(r"""[ \t]*([]},:#"'\\\r\n\x85]|\u2028|\u2029|\Z)""")
# Another word on the same line, and no anchor or tag.
_ENDS_IN_A_WORD = re.compile(r" \w+ *\Z")
_LOOK_BEHIND = 20
_BEFORE_DOCUMENT = re.compile(r"\n(?=---[ \r\n])")


def read_file(path: Path) -> list[Document]:
    return list(iter_manifests(Source.from_file(path)))


def read_text(text: str, name: str) -> list[Document]:
    return list(iter_documents(Source(name, text)))


def iter_manifests(source: Source) -> Iterator[Document]:
    """Yield the documents of a manifest file, which kubectl first cuts into lines.

    As a result the last line gets its ending, `---#` separates, and any document may have a BOM.
    """
    source = _as_kubectl_cuts_it(source)
    if (start := _bad_separator(source.text)) is None:
        yield from iter_documents(source)
        return
    # kubectl loses the document that this line would have ended.
    before = source.text[:start]
    yield from iter_documents(Source(source.name, before[: before.rfind("\n---") + 1]))
    raise InputError(source.name, _BAD_SEPARATOR, Position.after(before))


def _bad_separator(text: str) -> int | None:
    """Return where a line has more than a comment after `---`, if kubectl is to read the text."""
    found = _MORE_THAN_A_SEPARATOR.search(f"\n{text}")
    return found.start() if found and "apiVersion" in text else None


def _as_kubectl_cuts_it(source: Source) -> Source:
    text = source.text.replace("\n---#", "\n--- #")
    if "\ufeff" in text:
        text = _SEPARATOR_WITH_BOM.sub(r"\1", text)
    return Source(source.name, text.removesuffix("\n") + "\n")


def iter_documents(source: Source) -> Iterator[Document]:
    """Yield the documents that are not empty. Raises InputError on reaching a broken one."""
    if documents := _read_json(source):
        yield from documents
        return
    # YAML can take such a comment for a part of the next key, and so hide the object's type.
    if '"apiVersion"' in source.text and (comment := json_comment(source)):
        raise InputError(source.name, "this is a comment, which JSON does not allow", comment)
    layout_at = _lazy_layouts(source.text)
    for index, (data, repeats_a_key, is_loose) in enumerate(yaml_documents(source)):
        if data is not None:
            yield Document(source, data, partial(layout_at, index), repeats_a_key, is_loose)


def documents_mentioning(source: Source, words: Collection[str]) -> Iterator[Document]:
    """Yield every document that has one of these words as a value, and maybe others.

    libyaml checks the syntax of the rest, but their data is not built. Raises InputError.
    """
    source = _as_kubectl_cuts_it(source)
    are_simple = all(word.isascii() and word.isalnum() for word in words)
    if _bad_separator(source.text) is not None:
        return iter_manifests(source)
    text = source.text
    if not are_simple or _OPENS_AS_JSON.match(text) or _has_tags_or_directives(text):
        return iter_documents(source)
    parts = _BEFORE_DOCUMENT.split(text)
    wanted = [_may_hold(part, words) for part in parts]
    if not all(
        is_wanted or _is_well_formed(part) for part, is_wanted in zip(parts, wanted, strict=True)
    ):
        return iter_documents(source)
    if not any(wanted):
        return iter(())
    # A document that is left out keeps its lines, so that positions hold.
    kept = (
        part if is_wanted else _blank_document(part)
        for part, is_wanted in zip(parts, wanted, strict=True)
    )
    return iter_documents(Source(source.name, "\n".join(kept)))


def _blank_document(text: str) -> str:
    # The split took the line feed of a final CR LF, and joining puts it back.
    return "---" + "\n" * (Position.after(text.removesuffix("\r")).line - 1)


def _may_hold(text: str, words: Collection[str]) -> bool:
    """Whether a word may be a whole value in a YAML text. In a sentence it is not."""
    for word in words:
        end = 0
        while (start := text.find(word, end)) >= 0:
            end = start + len(word)
            before = text[max(start - _LOOK_BEHIND, 0) : start]
            if _ENDS_A_VALUE.match(text, end) and not _ENDS_IN_A_WORD.search(before):
                return True
    return bool(_ESCAPE.search(text))


def _has_tags_or_directives(text: str) -> bool:
    return bool(re.search("![!<]", text) or re.search("%(TAG|YAML)", text))


def _is_well_formed(text: str) -> bool:
    try:
        yaml.CBaseLoader(text).raw_parse()
    except yaml.YAMLError:
        return False
    return True


def _read_json(source: Source) -> list[Document]:
    """Return the documents of a JSON stream, or none if the text is YAML.

    As for kubectl, text that opens with a brace is JSON if it parses, and YAML if not.
    """
    if not _OPENS_AS_JSON.match(source.text):
        return []
    try:
        return list(_json_documents(source))
    except ValueError:
        return []


def _lazy_layouts(text: str) -> Callable[[int], Layout]:
    remaining = layouts(text)
    found: list[Layout] = []

    def layout_at(index: int) -> Layout:
        while len(found) <= index:
            found.append(next(remaining))
        return found[index]

    return layout_at


def _json_layout(text: str, position: Position) -> Layout:
    try:
        # libyaml refuses surrogates. Their stand-ins leave every value at the same place.
        return next(layouts(_SURROGATE_ESCAPE.sub(r"\\u01", text), position))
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
    start = end = 0
    position = START
    while found := _NEXT_VALUE.search(source.text, end):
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
        if _SURROGATE_ESCAPE.search(source.text, start, end):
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
