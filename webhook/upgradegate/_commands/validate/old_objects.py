"""The objects that a cluster already holds, so that a manifest can be checked as an update.

One tree often serves several clusters, so a name alone does not find an object's counterpart.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import groupby, takewhile
from pathlib import Path
from typing import NamedTuple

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


class _Place(NamedTuple):
    """A file's path from the folder that was given, if one was, and from the root."""

    below: tuple[str, ...]
    parts: tuple[str, ...]

    def closeness(self, other: "_Place") -> "_Closeness":
        starts = (self.below, other.below) if self.below else (self.parts, other.parts)
        return _Closeness(
            bool(self.below) and self.below == other.below,
            _shared(self.parts[::-1], other.parts[::-1]),
            _shared(*starts),
        )


class _Closeness(NamedTuple):
    """How alike two paths are, in order of weight. The numbers count the parts that they share."""

    is_same: bool
    at_the_end: int
    at_the_start: int


def _shared(parts: Sequence[str], others: Sequence[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, parts, others)))


def _place_of(file: Input) -> _Place:
    parts = () if file.is_standard_input else Path(os.path.realpath(file.name)).parts
    return _Place(parts_below(file.given, Path(file.name)), parts)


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
        self._place_of = cache(_place_of)
        self._names_in = cache(_names_in)
        self._by_name: dict[tuple[str, ...], dict[object, OldObject]] = defaultdict(dict)
        for file, document in documents:
            if (identity := identify(document.data)) and identity.name:
                self.objects.append(document.data)
                place = self._place_of(file)
                old = OldObject(document.data, identity.namespace, document.source.name, place)
                # Within one file the last wins, as it does when the file is applied.
                self._by_name[_key(identity)][file.name, identity.namespace or "default"] = old

    def find(self, identity: Identity, file: Input, *, namespaced: bool) -> list[OldObject]:
        """The same object, in any version of its API. Several, if they differ and no path tells."""
        candidates = [
            old
            for old in self._named(identity)
            if not namespaced or (old.namespace or "default") == (identity.namespace or "default")
        ]
        if not candidates:
            return []
        place = self._place_of(file)
        candidates.sort(key=lambda old: place.closeness(old.place), reverse=True)
        for _, equals in groupby(candidates, lambda old: place.closeness(old.place)):
            if free := [old for old in equals if not self._is_claimed(old, identity, place)]:
                return free if any(old.data != free[0].data for old in free) else free[:1]
        return []

    def has_left_its_folder(self, old: OldObject, file: Input) -> bool:
        return self._are_history and old.place.parts[:-1] != self._place_of(file).parts[:-1]

    def other_namespaces(self, identity: Identity, file: Input) -> list[str]:
        """Where an old object has the same name, and either it or this one names no namespace."""
        return [
            old.namespace or "default"
            for old in self._named(identity)
            if not (identity.namespace and old.namespace)
            and (old.namespace or "default") != (identity.namespace or "default")
            and not self._is_claimed(old, identity, self._place_of(file))
        ]

    def _named(self, identity: Identity) -> Iterable[OldObject]:
        return self._by_name.get(_key(identity), {}).values()

    def _is_claimed(self, old: OldObject, identity: Identity, place: _Place) -> bool:
        """Whether a file with a closer path still has it. If so, this one is a copy, not a move."""
        closeness = old.place.closeness(place)
        if closeness.is_same:
            return False
        ending = old.place.parts[-closeness.at_the_end - 1 :]
        rivals = (*self._by_ending.get(old.place.below, ()), *self._by_ending.get(ending, ()))
        return any(
            old.place.closeness(self._place_of(rival)) > closeness
            and (*_key(identity), old.namespace or "default") in self._names_in(rival)
            for rival in rivals
        )

    @cached_property
    def _by_ending(self) -> dict[tuple[str, ...], list[Input]]:
        by_ending = defaultdict(list)
        for file in self._new:
            parts = self._place_of(file).parts
            for start in range(len(parts)):
                by_ending[parts[start:]].append(file)
        return by_ending


def _key(identity: Identity) -> tuple[str, ...]:
    return identity.group, identity.kind, identity.name


def _names_in(file: Input) -> set[tuple[str, ...]]:
    identities = (identify(each.data) for each in file.documents() if isinstance(each, Document))
    return {(*_key(each), each.namespace or "default") for each in identities if each}
