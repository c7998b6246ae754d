"""The patches of a kustomization or a Flux Kustomization, as the parts of objects that they set."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from upgradegate._commands.validate.kustomize import is_inline, is_patch_directive, places_under
from upgradegate._commands.validate.kustomize_yaml import (
    with_annotations_as_text,
    with_words_as_text,
)
from upgradegate._commands.validate.repository import Repository, joined
from upgradegate._commands.validate.unknown_values import without_sops_metadata
from upgradegate._kube.files import MAX_DEPTH, Document, InputError, Position, Source, read_text
from upgradegate._kube.objects import DataPath, JsonObject, value_at

if TYPE_CHECKING:
    from upgradegate._kube.files.layout import Layout

_KEYS = ("patches", "patchesStrategicMerge", "patchesJson6902")
_INDEX = "[0-9]{1,3}|-"


class _View(Document):
    """Data that is written in another document, in another shape."""

    def __init__(
        self,
        source: Source,
        data: Any,
        layout: Callable[[], "Layout"],
        place_of: Callable[[DataPath, bool], Position],
        spelling_of: Callable[[DataPath], str],
    ) -> None:
        super().__init__(source, data, layout)
        self._place_of = place_of
        self._spelling_of = spelling_of

    def locate(self, path: Sequence[str | int] = (), *, key: bool = False) -> Position:
        return self._place_of((*self._prefix, *path), key)

    def spelling(self, path: Sequence[str | int]) -> str:
        return self._spelling_of((*self._prefix, *path))


class Patch(NamedTuple):
    """A strategic merge patch, or a list of JSON 6902 operations."""

    document: Document
    targets: Sequence[JsonObject] = ()
    """What chooses the objects to patch. With none, the patch names its own."""

    @property
    def selectors(self) -> Sequence[JsonObject]:
        data = self.document.data
        group, _, version = str(value_at(data, ["apiVersion"]) or "").rpartition("/")
        own = {"group": group, "version": version, "kind": value_at(data, ["kind"])}
        return self.targets or [own | {"name": value_at(data, ["metadata", "name"])}]

    def parts(self) -> Iterator[list[Document]]:
        """Yield each part of an object that is set, in every way that it can be read.

        A number in an operation's path may be an index or a key.
        """
        data = self.document.data
        if isinstance(data, dict):
            document = with_words_as_text(without_sops_metadata(self.document))
            yield [with_annotations_as_text(document.with_data(_values(document.data)))]
            return
        operations = data if isinstance(data, list) else []
        moved = {str(value_at(each, ["from"])) for each in operations}
        for index, each in enumerate(operations):
            match each:
                case {"op": "add" | "replace", "path": str(path), "value": _} if path not in moved:
                    steps = [s.replace("~1", "/").replace("~0", "~") for s in path.split("/")[1:]]
                    indexed = tuple(_as_index(step) for step in steps)
                    readings = dict.fromkeys([indexed, tuple(steps)])
                    if 0 < len(steps) < MAX_DEPTH and isinstance(indexed[0], str):
                        yield [_set_by(self.document.child(index), place) for place in readings]


def _as_index(step: str) -> str | int:
    return int(step.replace("-", "0")) if re.fullmatch(_INDEX, step) else step


def _values(value: Any) -> Any:
    """Return a part of a patch without its directives, and without what it deletes."""
    if isinstance(value, list):
        return [_values(item) for item in value if not _is_only_a_directive(item)]
    if not isinstance(value, dict):
        return value
    return {
        key: _values(item)
        for key, item in value.items()
        if item is not None and not is_patch_directive(key) and not _is_only_a_directive(item)
    }


def _is_only_a_directive(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() == {"$patch"}


def _set_by(operation: Document, place: DataPath) -> Document:
    data = value = _values(operation.data["value"])
    for step in reversed(place):
        data = {step: data} if isinstance(step, str) else [data]
    depth = len(place)

    def place_of(path: DataPath, key: bool) -> Position:
        is_in_the_value = len(path) > depth or (len(path) == depth and not key)
        return operation.locate(
            ("value", *path[depth:]) if is_in_the_value else ("path",), key=key and is_in_the_value
        )

    def spelling_of(path: DataPath) -> str:
        return operation.spelling(("value", *path[depth:])) if path[depth:] else str(value).lower()

    view = _View(operation.source, data, operation._layout, place_of, spelling_of)
    return with_annotations_as_text(view)


def inline_documents(holder: Document, place: DataPath) -> list[Document]:
    """Return the documents in a text value. What does not parse is left for Kustomize to report.

    Only a `|` block keeps its lines, so any other text has one position for all that is in it.
    """
    start, source = holder.locate(place), holder.source
    text = value_at(holder.data, place)
    is_a_block = source.line(start.line)[start.column - 1 :].startswith("|")
    blank_lines = len(text) - len(text.lstrip("\n"))
    first = source.line(start.line + 1 + blank_lines)
    indent = len(first) - len(first.lstrip(" "))

    def view(inner: Document) -> Document:
        def place_of(path: DataPath, key: bool) -> Position:
            line, column = inner.locate(path, key=key)
            return Position(start.line + line, indent + column) if is_a_block else start

        return _View(source, inner.data, inner._layout, place_of, inner.spelling)

    with suppress(InputError):
        return list(map(view, read_text(text, source.name)))
    return []


def inline_patches(settings: Document) -> Iterator[Patch]:
    """Yield the patches that are written in a kustomization or a Flux Kustomization's spec."""
    for key in _KEYS:
        for place, entry in places_under(settings.data, key):
            text = value_at(entry, ["patch"])
            if isinstance(text, str):
                documents = inline_documents(settings, (*place, "patch"))
            elif isinstance(entry, str) and is_inline(entry):
                documents = inline_documents(settings, place)
            else:
                continue
            for document in documents:
                yield from with_nested(Patch(document, targets_of(entry)))


def with_nested(patch: Patch) -> Iterator[Patch]:
    """Yield a patch, and those that it gives to Flux Kustomizations."""
    yield patch
    if any(each.get("kind") == "Kustomization" for each in patch.selectors):
        for part, *_ in patch.parts():
            if isinstance(part.data.get("spec"), dict):
                yield from inline_patches(part.child("spec"))


def all_patches(repository: Repository, folder: str, settings: Document) -> Iterator[Patch]:
    """Yield a kustomization's patches, both those in files and those inline."""
    for key in _KEYS:
        for _, entry in places_under(settings.data, key):
            name = value_at(entry, ["path"]) or entry
            if isinstance(name, str) and not is_inline(name):
                for document in repository.documents(joined(folder, name)):
                    yield from with_nested(Patch(document, targets_of(entry)))
    yield from inline_patches(settings)


def targets_of(entry: Any) -> list[JsonObject]:
    target = value_at(entry, ["target"])
    return [target] if isinstance(target, dict) and target else []
