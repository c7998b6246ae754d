"""The parts of timestamps and durations."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from upgradegate._kube.cel.errors import EvaluationError
from upgradegate._kube.cel.library.operators import quotient
from upgradegate._kube.cel.library.registry import Library
from upgradegate._kube.cel.values import Duration, Timestamp
from upgradegate._kube.go import times
from upgradegate._kube.go.numbers import parse_int

LIBRARY = Library()

_PARTS: dict[str, Callable[[datetime], int]] = {
    "getFullYear": lambda time: time.year,
    "getMonth": lambda time: time.month - 1,
    "getDayOfYear": lambda time: time.timetuple().tm_yday - 1,
    "getDayOfMonth": lambda time: time.day - 1,
    "getDate": lambda time: time.day,
    "getDayOfWeek": lambda time: time.isoweekday() % 7,
    "getHours": lambda time: time.hour,
    "getMinutes": lambda time: time.minute,
    "getSeconds": lambda time: time.second,
    "getMilliseconds": lambda time: time.microsecond // 1000,
}
_UNITS = {
    "getHours": times.HOUR,
    "getMinutes": times.MINUTE,
    "getSeconds": times.SECOND,
    "getMilliseconds": times.SECOND // 1000,
}


def _offset(zone: str, time: Timestamp) -> int:
    """Nanoseconds east of UTC, for a zone's name or for `+hh:mm`."""
    hours, colon, minutes = zone.partition(":")
    if colon:
        sign = -1 if zone.startswith("-") else 1
        return _number(hours) * times.HOUR + sign * _number(minutes) * times.MINUTE
    if zone in ("", "UTC", "Local"):
        return 0
    if ".." in zone or zone.startswith(("/", "\\")):
        raise EvaluationError("time: invalid location name")
    try:
        offset = times.to_datetime(time.nanos)[0].astimezone(ZoneInfo(zone)).utcoffset()
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise EvaluationError(f"unknown time zone {zone}") from None
    return int(offset.total_seconds()) * times.SECOND if offset else 0


def _number(text: str) -> int:
    try:
        return parse_int(text)
    except ValueError as error:
        raise EvaluationError(str(error)) from None


def _part(name: str, time: Timestamp, zone: str = "UTC") -> int:
    local, years = times.to_datetime(time.nanos + _offset(zone, time))
    return _PARTS[name](local) + (years if name == "getFullYear" else 0)


for _name in _PARTS:
    LIBRARY.method(_name, Timestamp, str)(partial(_part, _name))
    LIBRARY.method(_name, Timestamp)(partial(_part, _name))
for _name, _unit in _UNITS.items():
    LIBRARY.method(_name, Duration)(lambda duration, unit=_unit: quotient(duration.nanos, unit))
