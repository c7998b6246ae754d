"""Estimates of the memory that JSON takes once it is decoded."""

from typing import Any

MIB = 2**20
# A value's own object, with its key and its slot. Real objects come to a little less.
BYTES_PER_VALUE = 128


def decoded_size(data: Any) -> int:
    size, unseen = 0, [data]
    while unseen:
        value = unseen.pop()
        size += BYTES_PER_VALUE
        if isinstance(value, str):
            size += len(value)
        elif isinstance(value, dict):
            size += sum(map(len, value))
            unseen += value.values()
        elif isinstance(value, list):
            unseen += value
    return size
