"""The parts of timestamps and durations."""

from collections.abc import Callable
from datetime import datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from upgradegate._kube.cel.errors import EvaluationError
from upgradegate._kube.cel.library.operators import quotient
from upgradegate._kube.cel.library.registry import Library
from upgradegate._kube.cel.values import Duration, Timestamp
from upgradegate._kube.go import times
from upgradegate._kube.go.numbers import parse_int
from upgradegate._kube.go.text import quote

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
        raise EvaluationError(f"strconv.Atoi: parsing {quote(text)}: {error}") from None


def _declare_part(name: str, read: Callable[[datetime], int]) -> None:
    @LIBRARY.method(name, Timestamp)
    @LIBRARY.method(name, Timestamp, str)
    def part(time: Timestamp, zone: str = "UTC") -> int:
        local, years = times.to_datetime(time.nanos + _offset(zone, time))
        return read(local) + (years if name == "getFullYear" else 0)


def _declare_unit(name: str, unit: int) -> None:
    LIBRARY.method(name, Duration)(lambda duration: quotient(duration.nanos, unit))


for _name, _read in _PARTS.items():
    _declare_part(_name, _read)
for _name, _unit in _UNITS.items():
    _declare_unit(_name, _unit)
