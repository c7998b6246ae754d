"""A document as Kustomize passes it on. It reads YAML 1.2, where kubectl reads 1.1."""

from typing import Any

from upgradegate._kube.files import DATE, OLD_BOOLEANS, Document, Position
from upgradegate._kube.objects import DataPath, value_at, with_value

_ANNOTATIONS = ("metadata", "annotations")


def with_words_as_text(document: Document) -> Document:
    """Return the document with `yes`, `off` and the like as text, and each date as a time."""
    if not document.has_a_loose_scalar:
        return document
    data = _reread(document, document.data, ())
    return document if data == document.data else document.with_data(data)


def with_annotations_as_text(document: Document) -> Document:
    annotations = value_at(document.data, _ANNOTATIONS)
    if not isinstance(annotations, dict) or all(type(v) is str for v in annotations.values()):
        return document
    texts = {key: _as_text(document, key, value) for key, value in annotations.items()}
    return document.with_data(with_value(document.data, _ANNOTATIONS, texts))


def keys_that_kustomize_refuses(document: Document) -> set[Position]:
    """Return the repeated keys, less those of the annotations, which Kustomize writes anew."""
    return {each.position for each in document.warnings if each.path[:2] != _ANNOTATIONS}


def _as_text(document: Document, key: str, value: Any) -> str:
    if isinstance(value, int | float):
        return _spelling(document, (*_ANNOTATIONS, key)) or str(value)
    return value if isinstance(value, str) else ""


def _reread(document: Document, value: Any, path: DataPath) -> Any:
    if isinstance(value, dict):
        return {
            _key(document, key, path): _reread(document, item, (*path, key))
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [_reread(document, item, (*path, index)) for index, item in enumerate(value)]
    if isinstance(value, bool) and (word := _spelling(document, path)) in OLD_BOOLEANS:
        return word
    is_date = isinstance(value, str) and DATE.fullmatch(value)
    if is_date and path[:2] != _ANNOTATIONS and _spelling(document, path) == value:
        return f"{value}T00:00:00Z"
    return value


def _key(document: Document, key: str, path: DataPath) -> str:
    if key not in ("true", "false"):
        return key
    line, column = document.locate((*path, key), key=True)
    word = document.source.line(line)[column - 1 :].partition(":")[0].strip()
    return word if word in OLD_BOOLEANS else key


def _spelling(document: Document, path: DataPath) -> str:
    try:
        return document.spelling(path)
    except KeyError:
        # The key was renamed, or the file is JSON that has no layout.
        return ""
