"""Static types."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, NamedTuple


class Type(NamedTuple):
    name: str
    params: tuple[Type, ...] = ()
    field: Callable[[str], Type | None] | None = None
    """Only an object has fields. They are looked up on demand, since schemas are large."""
    is_variable: bool = False

    def __str__(self) -> str:
        if not self.params:
            return self.name
        return f"{self.name}({', '.join(map(str, self.params))})"


def variable(name: str) -> Type:
    return Type(name, is_variable=True)


def list_of(item: Type) -> Type:
    return Type("list", (item,))


def map_of(key: Type, value: Type) -> Type:
    return Type("map", (key, value))


def optional_of(value: Type) -> Type:
    return Type("optional_type", (value,))


def type_of(value: Type) -> Type:
    return Type("type", (value,))


def is_optional(candidate: Type) -> bool:
    return candidate.name == "optional_type" and bool(candidate.params)


BOOL: Final = Type("bool")
BYTES: Final = Type("bytes")
DOUBLE: Final = Type("double")
DURATION: Final = Type("duration")
INT: Final = Type("int")
NULL: Final = Type("null")
STRING: Final = Type("string")
TIMESTAMP: Final = Type("timestamp")
UINT: Final = Type("uint")

DYN: Final = Type("dyn")
ERROR: Final = Type("!error!")
"""What a refused expression has. It fits anywhere, so that one mistake is reported once."""

IP: Final = Type("net.IP")
CIDR: Final = Type("net.CIDR")
FORMAT: Final = Type("kubernetes.NamedFormat")
QUANTITY: Final = Type("kubernetes.Quantity")
SEMVER: Final = Type("kubernetes.Semver")
URL: Final = Type("kubernetes.URL")
