"""Objects kept as compressed JSON, which takes a twentieth of the memory."""

import zlib
from collections.abc import Sequence
from typing import Any

import orjson

from upgradegate._kube.objects import JsonObject


def pack(stored: JsonObject) -> bytes:
    return zlib.compress(orjson.dumps(stored), level=1)


class Packed(Sequence[JsonObject]):
    """Each object is decoded when it is asked for."""

    def __init__(self, rows: Sequence[bytes]) -> None:
        self._rows = rows

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return Packed(self._rows[index])
        return orjson.loads(zlib.decompress(self._rows[index]))
