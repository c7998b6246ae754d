"""Set lists and map lists as rules see them."""

from collections.abc import Hashable, Sequence
from typing import Any

from upgradegate._kube.cel.errors import EvaluationError
from upgradegate._kube.cel.values import Timestamp, UnorderedList, equals
from upgradegate._kube.go.text import go_type


class SetList(UnorderedList):
    """Membership is by the items as stored, so a date or a whole `number` matches nothing."""

    def __init__(self, items: Sequence[Any], stored: Sequence[Any]) -> None:
        super().__init__(items)
        self._stored = stored

    def has_items(self, items: list[Any]) -> bool:
        return set(map(_member, self._stored)).issuperset(map(_member, items))

    def merged(self, items: list[Any]) -> list[Any]:
        members = set(map(_member, self._stored))
        added = [item for key, item in {_member(x): x for x in items}.items() if key not in members]
        return SetList([*self, *added], [*self._stored, *added])


def _member(item: Any) -> tuple[type, Any]:
    if isinstance(item, (dict, list, bytes)):
        kind = go_type(item)
        raise EvaluationError(f"internal error: runtime error: hash of unhashable type {kind}")
    return type(item), item


class TypedSetList(UnorderedList):
    """Membership is by the items as rules see them."""

    def has_items(self, items: list[Any]) -> bool:
        return set(map(_scalar, self)) == set(map(_scalar, items))

    def merged(self, items: list[Any]) -> list[Any]:
        members = set(map(_scalar, self))
        added = [item for key, item in {_scalar(x): x for x in items}.items() if key not in members]
        return TypedSetList([*self, *added])


def _scalar(item: Any) -> tuple[type, Any, int]:
    if isinstance(item, (dict, list)):
        raise EvaluationError("listSet operations are only supported on lists of scalar values")
    # One instant, written in two zones, is two members.
    return type(item), item, item.offset if type(item) is Timestamp else 0


class MapList(UnorderedList):
    def __init__(self, items: Sequence[Any], key_names: Sequence[str]) -> None:
        super().__init__(items)
        self._key_names = key_names

    def has_items(self, items: list[Any]) -> bool:
        by_key = {self._key(item): item for item in self}
        return all(
            (key := self._key(item)) in by_key and equals(by_key[key], item) for item in items
        )

    def merged(self, items: list[Any]) -> list[Any]:
        result = type(self)(self, self._key_names)
        positions = {self._key(item): position for position, item in enumerate(self)}
        for item in items:
            if (position := positions.get(self._key(item))) is None:
                result.append(item)
            else:
                result[position] = item
        return result

    def _key(self, item: Any) -> Hashable:
        if not isinstance(item, dict):
            return None
        return tuple(_member(item.get(name)) for name in self._key_names)


class StrictMapList(MapList):
    """Equal only to a list that has every one of its keys."""

    def has_items(self, items: list[Any]) -> bool:
        return super().has_items(items) and set(map(self._key, items)) == set(map(self._key, self))
