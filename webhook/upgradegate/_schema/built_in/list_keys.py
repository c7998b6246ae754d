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
            seen = set()
            for index, item in enumerate(items if type(items) is list and items[1:] else ()):
                if (key := _key(item, keys)) and key in seen:
                    yield (*parts, name, index), key
                seen.add(key)


def _key(item: Any, keys: list[str]) -> str:
    """The key as the server prints it, or "" if it is unknown. A set's items are their keys."""
    if item is UNKNOWN:
        return ""
    values = {key: item.get(key, _DEFAULTS.get(key, "")) for key in keys} or {"": item}
    if any(value is UNKNOWN for value in values.values()):
        return ""
    return "[" + ",".join(f"{key}={marshal(value)}" for key, value in values.items()) + "]"
