"""The repeated items that a create accepts and server-side apply refuses."""

from collections.abc import Iterator
from typing import Any

from upgradegate._kube.go.text import marshal
from upgradegate._kube.objects import DataPath
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.built_in.places import UNKNOWN, Reading
from upgradegate._schema.built_in.table import list_keys

# The one default of a key that the OpenAPI's second version leaves out.
_DEFAULTS = {"protocol": "TCP"}


def repeated_keys(reading: Reading, release: KubeVersion) -> Iterator[tuple[DataPath, str]]:
    """Yield the place of each item whose key an earlier item has, and that key."""
    for parts, fields in reading.places:
        for name, keys in list_keys(fields.struct, release).items():
            items = fields.get(name)
            if type(items) is not list or len(items) < 2:
                continue
            seen = set()
            for index, item in enumerate(items):
                if (key := _key(item, keys)) in seen and key:
                    pairs = zip(keys or [""], map(marshal, key), strict=True)
                    yield (*parts, name, index), f"[{','.join(map('='.join, pairs))}]"
                seen.add(key)


def _key(item: Any, keys: list[str]) -> tuple[Any, ...]:
    """The values of an item's keys, or none if one is unknown. A set's items are their keys."""
    is_keyed = keys and item is not UNKNOWN
    values = [item.get(key, _DEFAULTS.get(key, "")) for key in keys] if is_keyed else [item]
    return tuple(values) if all(type(each) in (str, int) for each in values) else ()
