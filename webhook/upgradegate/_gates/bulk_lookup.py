"""Lookups for judging many objects in one pass.

A label is not an index, so a list by label for each object would cost the apiserver quadratic time.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from upgradegate._gates.lookup import Lookup, LookupFailed, Query
from upgradegate._gates.packed import Packed, pack
from upgradegate._kube.objects import JsonObject, metadata_of

_LISTS_BY_LABEL = 10


class BulkLookup:
    """Lists a collection whole once it has often been asked for by label. For one thread.

    Its answers grow old, so make one for each pass. Each read may take `timeout` seconds.
    """

    def __init__(self, lookup: Lookup, timeout: float) -> None:
        self._lookup = lookup
        self._timeout = timeout
        self._asked: Counter[str] = Counter()
        self._indexes: dict[str, _LabelIndex] = {}

    def find(self, query: Query, timeout: float) -> Sequence[JsonObject]:
        timeout = min(timeout, self._timeout)
        if query.name is not None:
            return self._lookup.find(query, timeout)
        query = replace(query, is_packed=True)
        key = repr(whole := replace(query, labels={}))
        self._asked[key] += 1
        if self._asked[key] == _LISTS_BY_LABEL:
            # All of it may be too much, where each object's share is not.
            with suppress(LookupFailed):
                self._indexes[key] = _LabelIndex(self._lookup.find(whole, timeout))
        index = self._indexes.get(key)
        return index.find(query.labels) if index else self._lookup.find(query, timeout)


class _LabelIndex:
    def __init__(self, objects: Iterable[JsonObject]) -> None:
        self._rows: list[bytes] = []
        self._having: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
        for number, stored in enumerate(objects):
            self._rows.append(pack(stored))
            for label in (metadata_of(stored).get("labels") or {}).items():
                self._having[label].add(number)

    def find(self, labels: Mapping[str, str]) -> Packed:
        if not labels:
            return Packed(self._rows)
        fewest, *others = sorted((self._having[each] for each in labels.items()), key=len)
        return Packed([self._rows[number] for number in sorted(fewest.intersection(*others))])
