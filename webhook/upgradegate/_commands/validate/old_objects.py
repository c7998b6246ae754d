"""The objects that a cluster already holds, so that a manifest can be checked as an update.

One tree often serves several clusters, so a name alone does not find an object's counterpart.
Paths are compared through the traits that they share, so that namesakes take linear time.

The closest path wins: first the same path below the folder that was named, then the longest common
ending, then the longest common beginning. Each old object pairs only with its closest new file, so
a moved object is an update and a copy is a create. If different old objects tie, the object is
checked as a create, with a warning.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, TypeAlias

from upgradegate._commands.manifests import Identity, Input, identify
from upgradegate._kube.files import Document, parts_below
from upgradegate._kube.objects import JsonObject


class OldObject(NamedTuple):
    data: JsonObject
    namespace: str
    """As written, so it may be empty."""
    origin: str
    """What messages call its file."""
    place: "_Place"


# A path's last parts and its first ones.
_Trait: TypeAlias = tuple[tuple[str, ...], tuple[str, ...]]
# A group, a kind and a name; then a namespace, unless it does not count.
_Name: TypeAlias = tuple[str, ...]
_OF_ANY_PATH: _Trait = ((), ())


class _Place(NamedTuple):
    """A file's path from the folder that was given, if one was, and from the root."""

    below: tuple[str, ...]
    parts: tuple[str, ...]

    @property
    def whole(self) -> _Trait:
        """The trait that only the same file has, in this tree or in another."""
        return (".",), self.below or self.parts

    def traits(self) -> Iterator[_Trait]:
        """Yield what another path may share with this, the weightiest first."""
        yield self.whole
        start = self.below or self.parts
        for skipped in range(len(self.parts) + 1):
            ending = self.parts[skipped:]
            yield from ((ending, start[:length]) for length in range(len(start), -1, -1))


class OldObjects:
    def __init__(
        self,
        documents: Iterable[tuple[Input, Document]],
        new: Sequence[Input],
        *,
        are_history: bool = False,
    ) -> None:
        """`new` are the files whose objects could be updates of these.

        With `are_history`, the documents are earlier versions of files in the same tree.
        """
        self._are_history = are_history
        self.objects: list[JsonObject] = []
        self._new = new
        self._place_of = cache(self._find_place)
        self._by_path = cache(self._index_by_path)
        self._by_closest = cache(self._index_by_closest)
        self._by_name: dict[_Name, dict[object, OldObject]] = defaultdict(dict)
        for file, document in documents:
            if (identity := identify(document.data)) and identity.name:
                self.objects.append(document.data)
                place = self._place_of(file)
                old = OldObject(document.data, identity.namespace, document.source.name, place)
                # Within one file the last wins, as it does when the file is applied.
                for name in _names(identity):
                    self._by_name[name][file.name, identity.namespace or "default"] = old

    def find(self, identity: Identity, file: Input, *, namespaced: bool) -> list[OldObject]:
        """The same object, in any version of its API. Two, if they differ and no path tells."""
        name = _names(identity)[namespaced]
        if name not in self._by_name:
            return []
        place = self._place_of(file)
        # Most objects stay where they are, and then no other file has to be read.
        if found := self._by_path(name).get(place.whole):
            return found
        return next(filter(None, map(self._by_closest(name).get, place.traits())), [])

    def has_left_its_folder(self, old: OldObject, file: Input) -> bool:
        return self._are_history and old.place.parts[:-1] != self._place_of(file).parts[:-1]

    def other_namespaces(self, identity: Identity, file: Input) -> list[str]:
        """Where an old object has the same name, and either it or this one names no namespace."""
        return [
            old.namespace or "default"
            for old in self.find(identity, file, namespaced=False)
            if not (identity.namespace and old.namespace)
            and (old.namespace or "default") != (identity.namespace or "default")
        ]

    def _find_place(self, file: Input) -> _Place:
        parts = () if file.is_standard_input else Path(os.path.realpath(file.name)).parts
        return _Place(() if self._are_history else parts_below(file.given, Path(file.name)), parts)

    def _index_by_path(self, name: _Name) -> dict[_Trait, list[OldObject]]:
        return _index((old.place.whole, old) for old in self._by_name[name].values())

    def _index_by_closest(self, name: _Name) -> dict[_Trait, list[OldObject]]:
        """Put each old object under the best trait that it shares with a new file of its name.

        A file that lacks that trait holds a copy of the object, and not the object moved.
        """
        held = {_OF_ANY_PATH}.union(*(place.traits() for place in self._holders[name]))
        return _index(
            (next(filter(held.__contains__, old.place.traits())), old)
            for old in self._by_name[name].values()
        )

    @cached_property
    def _holders(self) -> dict[_Name, set[_Place]]:
        holders = defaultdict(set)
        for file in self._new:
            for each in file.documents():
                if isinstance(each, Document) and (identity := identify(each.data)):
                    for name in filter(self._by_name.__contains__, _names(identity)):
                        holders[name].add(self._place_of(file))
        return holders


def _names(identity: Identity) -> tuple[_Name, _Name]:
    """Return an object's name without its namespace, and with it."""
    name = identity.group, identity.kind, identity.name
    return name, (*name, identity.namespace or "default")


def _index(pairs: Iterable[tuple[_Trait, OldObject]]) -> dict[_Trait, list[OldObject]]:
    """Return the first object with each trait, and the first that differs from it."""
    index: dict[_Trait, list[OldObject]] = {}
    for trait, old in pairs:
        found = index.setdefault(trait, [old])
        if len(found) == 1 and old.data != found[0].data:
            found.append(old)
    return index
