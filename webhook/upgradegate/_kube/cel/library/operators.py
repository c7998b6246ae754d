"""Arithmetic, ordering, concatenation, membership and size."""

import math
import operator
from collections.abc import Callable
from itertools import product
from typing import Any

from upgradegate._kube.cel.cost import require_room, scan, scan_shorter
from upgradegate._kube.cel.errors import EvaluationError
from upgradegate._kube.cel.library.registry import Library
from upgradegate._kube.cel.nodes import UInt
from upgradegate._kube.cel.values import (
    INT_MAX,
    INT_MIN,
    NUMBERS,
    UINT_MAX,
    Duration,
    Timestamp,
    UnorderedList,
    contains,
    has_key,
)

LIBRARY = Library()

_YEAR_1, _YEAR_10000 = -62_135_596_800 * 10**9, 253_402_300_800 * 10**9
_ORDERINGS = {"_<_": operator.lt, "_<=_": operator.le, "_>_": operator.gt, "_>=_": operator.ge}


def checked_int(value: int) -> int:
    if INT_MIN <= value <= INT_MAX:
        return value
    raise EvaluationError("integer overflow")


def checked_uint(value: int) -> UInt:
    if 0 <= value <= UINT_MAX:
        return UInt(value)
    raise EvaluationError("unsigned integer overflow")


def checked_timestamp(nanos: int, offset: int = 0) -> Timestamp:
    if _YEAR_1 <= nanos < _YEAR_10000:
        return Timestamp(nanos, offset)
    raise EvaluationError("timestamp overflow")


def quotient(dividend: int, divisor: int) -> int:
    """Division that rounds towards zero."""
    if divisor == 0:
        raise EvaluationError("division by zero")
    magnitude = abs(dividend) // abs(divisor)
    return magnitude if (dividend < 0) == (divisor < 0) else -magnitude


def _remainder(dividend: int, divisor: int) -> int:
    if divisor == 0:
        raise EvaluationError("modulus by zero")
    if (dividend, divisor) == (INT_MIN, -1):
        raise EvaluationError("integer overflow")
    return dividend - quotient(dividend, divisor) * divisor


def _declare_integer(name: str, compute: Callable[[int, int], int]) -> None:
    LIBRARY.function(name, int, int)(lambda left, right: checked_int(compute(left, right)))
    LIBRARY.function(name, UInt, UInt)(lambda left, right: checked_uint(compute(left, right)))


for _name, _compute in {"_+_": operator.add, "_-_": operator.sub, "_*_": operator.mul}.items():
    _declare_integer(_name, _compute)
    LIBRARY.function(_name, float, float)(_compute)
_declare_integer("_/_", quotient)
_declare_integer("_%_", _remainder)
LIBRARY.function("-_", int)(lambda value: checked_int(-value))
LIBRARY.function("-_", float)(operator.neg)


@LIBRARY.function("_/_", float, float)
def _divide(dividend: float, divisor: float) -> float:
    return dividend / divisor if divisor else dividend * math.copysign(math.inf, divisor)


def _declare_time(name: str, compute: Callable[[int, int], int]) -> None:
    @LIBRARY.function(name, Duration, Duration)
    def of_durations(left: Duration, right: Duration) -> Duration:
        return Duration(checked_int(compute(left.nanos, right.nanos)))

    @LIBRARY.function(name, Timestamp, Duration)
    def shift(time: Timestamp, duration: Duration) -> Timestamp:
        return checked_timestamp(compute(time.nanos, duration.nanos), time.offset)


_declare_time("_+_", operator.add)
_declare_time("_-_", operator.sub)


@LIBRARY.function("_+_", Duration, Timestamp)
def _later(duration: Duration, time: Timestamp) -> Timestamp:
    return checked_timestamp(time.nanos + duration.nanos, time.offset)


@LIBRARY.function("_-_", Timestamp, Timestamp)
def _elapsed(end: Timestamp, start: Timestamp) -> Duration:
    return Duration(checked_int(end.nanos - start.nanos))


for _kind in (str, bytes):
    LIBRARY.function("_+_", _kind, _kind, cost=lambda a, b: scan(len(a) + len(b)))(operator.add)


# The server joins lists lazily, for 1. Ours copies, so a long one must cost a little.
@LIBRARY.function("_+_", list, list, cost=lambda a, b: 1 + (len(a) + len(b)) // 1000)
def _concatenate(left: list[Any], right: list[Any]) -> list[Any]:
    require_room(len(left) + len(right))
    return left.merged(right) if isinstance(left, UnorderedList) else left + right


def _declare_ordering(name: str, compare: Callable[[Any, Any], bool]) -> None:
    def of_doubles(left: float, right: float) -> bool:
        if math.isnan(left) or math.isnan(right):
            raise EvaluationError("NaN values cannot be ordered")
        return compare(float(left), float(right))

    for kinds in product(NUMBERS, NUMBERS):
        LIBRARY.function(name, *kinds)(of_doubles if float in kinds else compare)
    for kind in (bool, Duration, Timestamp):
        LIBRARY.function(name, kind, kind)(compare)
    for sized in (str, bytes):
        LIBRARY.function(name, sized, sized, cost=scan_shorter)(compare)


for _name, _compare in _ORDERINGS.items():
    _declare_ordering(_name, _compare)

LIBRARY.function("@in", object, list, cost=lambda _, items: len(items))(
    lambda item, items: contains(items, item)
)
LIBRARY.function("@in", object, dict)(lambda key, mapping: has_key(mapping, key))

for _sized in (str, bytes, list, dict):
    LIBRARY.function("size", _sized)(len)
    LIBRARY.method("size", _sized)(len)
