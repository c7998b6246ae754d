"""The functions named after types."""

import re
from collections.abc import Callable
from typing import Any

from upgradegate._kube.cel.cost import scan_first
from upgradegate._kube.cel.errors import EvaluationError
from upgradegate._kube.cel.features import CelFeature
from upgradegate._kube.cel.library.operators import checked_int, checked_timestamp, checked_uint
from upgradegate._kube.cel.library.registry import Library
from upgradegate._kube.cel.nodes import UInt
from upgradegate._kube.cel.values import (
    INT_MIN,
    UINT_MAX,
    Duration,
    Printable,
    Timestamp,
    TypeValue,
    type_name,
)
from upgradegate._kube.go import times
from upgradegate._kube.go.numbers import parse_float, parse_int
from upgradegate._kube.go.text import decimal, plain

LIBRARY = Library()

_BOOLEANS = {
    **dict.fromkeys(["1", "t", "T", "true", "TRUE", "True"], True),
    **dict.fromkeys(["0", "f", "F", "false", "FALSE", "False"], False),
}
_KINDS = {
    "bool": bool,
    "bytes": bytes,
    "double": float,
    "duration": Duration,
    "dyn": object,
    "int": int,
    "string": str,
    "timestamp": Timestamp,
    "uint": UInt,
}

for _name, _kind in _KINDS.items():
    LIBRARY.function(_name, _kind)(lambda value: value)
LIBRARY.function("type", object)(lambda value: TypeValue(type_name(value)))


def _declare_parser(name: str, result: str, parse: Callable[[str], Any]) -> None:
    @LIBRARY.function(name, str)
    def convert(text: str) -> Any:
        try:
            return parse(text)
        except (KeyError, ValueError):
            raise EvaluationError(f"type conversion error from 'string' to '{result}'") from None


def _parse_uint(text: str) -> UInt:
    if not re.fullmatch("[0-9]+", text) or int(text) > UINT_MAX:
        raise ValueError(text)
    return UInt(text)


_declare_parser("bool", "bool", _BOOLEANS.__getitem__)
_declare_parser("int", "int", parse_int)
_declare_parser("uint", "uint", _parse_uint)
_declare_parser("double", "double", parse_float)
_declare_parser("duration", Duration.type_name, lambda text: Duration(times.parse_duration(text)))
_declare_parser(
    "timestamp", Timestamp.type_name, lambda text: checked_timestamp(*times.parse_time(text))
)

LIBRARY.function("int", UInt)(lambda value: checked_int(int(value)))
LIBRARY.function("int", Duration)(lambda duration: duration.nanos)
LIBRARY.function("int", Timestamp)(lambda time: time.nanos // times.SECOND)
LIBRARY.function("uint", int)(checked_uint)
LIBRARY.function("double", int)(float)
LIBRARY.function("double", UInt)(float)
LIBRARY.function("timestamp", int)(lambda seconds: checked_timestamp(seconds * times.SECOND))
LIBRARY.function("bytes", str, cost=scan_first)(str.encode)


@LIBRARY.function("duration", int, until=CelFeature.STRICTER_ARGUMENTS)
def _no_duration(_: int) -> Duration:
    """The server declares this conversion, but has none."""
    raise EvaluationError(f"type conversion error from 'int' to '{Duration.type_name}'")


@LIBRARY.function("int", float)
def _truncate(value: float) -> int:
    if not INT_MIN < value < -INT_MIN:
        raise EvaluationError("integer overflow")
    return int(value)


@LIBRARY.function("uint", float)
def _truncate_unsigned(value: float) -> UInt:
    if not 0 <= value <= UINT_MAX:
        raise EvaluationError("unsigned integer overflow")
    return UInt(value)


@LIBRARY.function("string", bytes, cost=scan_first)
def decode(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise EvaluationError("invalid UTF-8 in bytes, cannot convert to string") from None


@LIBRARY.function("string", Duration)
def duration_text(duration: Duration) -> str:
    return decimal(times.in_units(duration.nanos, times.SECOND)) + "s"


@LIBRARY.function("string", Timestamp)
def timestamp_text(time: Timestamp) -> str:
    return times.format_time(time.nanos, time.offset)


for _kind in (bool, int, UInt, float):
    LIBRARY.function("string", _kind)(plain)
LIBRARY.function("string", Printable)(str)
