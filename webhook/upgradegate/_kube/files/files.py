"""Splitting a file into documents."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import yaml

from upgradegate._kube.files.document import Document
from upgradegate._kube.files.json_data import as_yaml, json_documents
from upgradegate._kube.files.layout import Layout, Span, layouts
from upgradegate._kube.files.source import InputError, Position, Source
from upgradegate._kube.files.syntax_hints import json_comment
from upgradegate._kube.files.yaml_data import yaml_documents

_OPENS_AS_JSON = re.compile(r"\s*\{")
_SEPARATOR_WITH_BOM = re.compile(r"^(---.*\n)\ufeff", re.MULTILINE)


def read_file(path: Path) -> list[Document]:
    return list(iter_manifests(Source.from_file(path)))


def read_text(text: str, name: str) -> list[Document]:
    return list(iter_documents(Source(name, text)))


def iter_manifests(source: Source) -> Iterator[Document]:
    """As `iter_documents`, with what follows from kubectl cutting a file into lines first.

    The last line gets its ending, `---#` separates, and any document may start with a BOM.
    """
    text = source.text.replace("\n---#", "\n--- #")
    if "\ufeff" in text:
        text = _SEPARATOR_WITH_BOM.sub(r"\1", text)
    return iter_documents(Source(source.name, text.removesuffix("\n") + "\n"))


def iter_documents(source: Source) -> Iterator[Document]:
    """Yield the documents that are not empty. Raises InputError on reaching a broken one."""
    if documents := _read_json(source):
        yield from documents
        return
    # YAML can take such a comment for a part of the next key, and so hide the object's type.
    if '"apiVersion"' in source.text and (comment := json_comment(source)):
        raise InputError(source.name, "this is a comment, which JSON does not allow", comment)
    layout_at = _lazy_layouts(source.text)
    for index, (data, repeats_a_key) in enumerate(yaml_documents(source)):
        if data is not None:
            yield Document(source, data, partial(layout_at, index), repeats_a_key)


def _read_json(source: Source) -> list[Document]:
    """As for kubectl, text that opens with a brace is JSON if it parses, and YAML if not."""
    if not _OPENS_AS_JSON.match(source.text):
        return []
    try:
        return [
            Document(source, data, cache(partial(_json_layout, text, position)), repeats)
            for data, repeats, text, position in json_documents(source)
        ]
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
        return next(layouts(as_yaml(text), position))
    except yaml.YAMLError:
        # JSON allows a few things that YAML does not, such as a key of over 1,024 characters.
        return Layout(Span(position, position), [])
