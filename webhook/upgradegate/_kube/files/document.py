"""One document's data, able to say where any part of it was written."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from typing import TYPE_CHECKING, Any, Self

from upgradegate._kube.files.source import InputError, Notice, Position, Source
from upgradegate._kube.objects import DataPath

if TYPE_CHECKING:
    from upgradegate._kube.files.layout import Layout, Span


class Document:
    """A YAML or JSON document, or a part of one. `data` may share values: do not change it.

    With `has_a_loose_scalar`, the whole document may have an unquoted `yes`, `off` or date, on
    which readers differ. `go_yaml_error` is for a spelling in it that Go's readers refuse.
    """

    def __init__(
        self,
        source: Source,
        data: Any,
        layout: Callable[[], "Layout"],
        repeats_a_key: bool = False,
        has_a_loose_scalar: bool = False,
        go_yaml_error: InputError | None = None,
    ) -> None:
        self.source = source
        self.data = data
        self.has_a_loose_scalar = has_a_loose_scalar
        self.go_yaml_error = go_yaml_error
        self._layout = layout
        self._repeats_a_key = repeats_a_key
        self._prefix: DataPath = ()

    @property
    def warnings(self) -> list[Notice]:
        """The keys that are repeated here, with paths that start at this document."""
        if not self._repeats_a_key:
            return []
        depth = len(self._prefix)
        return [
            notice._replace(path=notice.path[depth:])
            for notice in self._layout().repeated_keys.get(self._prefix, ())
        ]

    def child(self, *path: str | int) -> Self:
        """The part at `path`, as a document of its own."""
        data = self.data
        for part in path:
            data = data[part]
        part_of_it = self.with_data(data)
        part_of_it._prefix += path
        return part_of_it

    def with_data(self, data: Any) -> Self:
        """Return other data that counts as written in the same place."""
        changed = copy(self)
        changed.data = data
        return changed

    def node(self, path: Sequence[str | int] = ()) -> "Span":
        """The layout of the value at `path`, which must exist."""
        node = self._layout().root
        for part in (*self._prefix, *path):
            node = node.children[part]
        return node

    def locate(self, path: Sequence[str | int] = (), *, key: bool = False) -> Position:
        """Where to point for `path`: at a scalar, or else at the key that introduces it.

        A path that was not written, such as a missing or defaulted field, gives its nearest parent.
        """
        node = label = self._layout().root
        for part in (*self._prefix, *path):
            if part not in node.children:
                return label.start
            label = node.keys.get(part) or node.children[part]
            node = node.children[part]
        return label.start if key or node.children else node.start

    def spelling(self, path: Sequence[str | int]) -> str:
        """A number or a boolean as its author wrote it: `4.20`, where the value is 4.2."""
        if not self._layout().root.children:
            return json.dumps(self.child(*path).data)
        node = self.node(path)
        line = self.source.line(node.end.line)
        start = node.start.column - 1 if node.start.line == node.end.line else 0
        # An anchor or a tag may come first.
        return line[start : node.end.column - 1].rpartition(" ")[2]

    def error(self, path: Sequence[str | int], cause: str, *, key: bool = False) -> InputError:
        return InputError(self.source.name, cause, self.locate(path, key=key))


def expand_lists(documents: Iterable[Document]) -> Iterator[Document]:
    """Replace each `kind: List`, or typed list such as `PodList`, with its items."""
    for document in documents:
        data = document.data
        if (
            isinstance(data, dict)
            and isinstance(data.get("items"), list)
            and str(data.get("kind")).endswith("List")
        ):
            indexes = range(len(data["items"]))
            yield from expand_lists(_item(document, index) for index in indexes)
        else:
            yield document


def _item(listing: Document, index: int) -> Document:
    """Return one item of a list, with its apiVersion and kind.

    The server leaves the type out of a typed list's items, and kubectl puts it back.
    """
    item = listing.child("items", index)
    kind = str(listing.data["kind"]).removesuffix("List")
    if not isinstance(item.data, dict) or item.data.keys() & {"apiVersion", "kind"} or not kind:
        return item
    inferred = {"apiVersion": listing.data.get("apiVersion"), "kind": kind}
    return item.with_data(inferred | item.data)
