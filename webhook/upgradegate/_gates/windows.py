"""The spans of time in a Freeze. Times are seconds since the epoch, and a span excludes its end."""

import math
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from upgradegate._kube.go.times import MINUTE, SECOND, parse_duration, parse_time
from upgradegate._kube.objects import JsonObject

_MINUTE = timedelta(minutes=1)
_CRON_FIELDS = 5
_ANY_DAY = datetime(2030, 1, 1)


class Once(NamedTuple):
    start: float
    end: float

    def covers_until(self, moment: float) -> float:
        """Return the end of the span that `moment` is in, or else `moment`."""
        return self.end if self.start <= moment < self.end else moment

    def next_start(self, moment: float) -> float:
        return self.start if self.start > moment else math.inf


class Recurring(NamedTuple):
    """Spans that start and end when the zone's clock first reaches a reading.

    Cron is given readings with no zone, so its own rules for daylight saving play no part. Those
    are for jobs, and differ by schedule, where a window needs one rule for both its ends.
    """

    schedule: str
    duration: timedelta
    zone: ZoneInfo

    def covers_until(self, moment: float) -> float:
        """Return the end of the latest span that `moment` is in, or else `moment`."""
        reached = self._reached_by(moment)
        start = _occurrence(self.schedule, reached + _MINUTE, is_before=True)
        is_covered = start and start + self.duration > reached
        return self._first_at(start + self.duration) if start and is_covered else moment

    def next_start(self, moment: float) -> float:
        start = _occurrence(self.schedule, self._reached_by(moment), is_before=False)
        return self._first_at(start) if start else math.inf

    def _reached_by(self, moment: float) -> datetime:
        """Return the latest minute that the clock has shown, though it may have been put back."""
        local = datetime.fromtimestamp(math.floor(moment), self.zone)
        reading = local.replace(tzinfo=None, second=0, fold=0)
        while local.fold and self._first_at(reading + _MINUTE) <= moment:
            reading += _MINUTE
        return reading

    def _first_at(self, reading: datetime) -> float:
        """Return when the clock first shows `reading`, or jumps over it."""
        local = reading.replace(tzinfo=self.zone)
        while local.astimezone(UTC).astimezone(self.zone) != local:
            local += _MINUTE
        return local.timestamp()


Window = Once | Recurring


def read_window(source: JsonObject) -> Window:
    """Read an item of `during` or `except`. Raises ValueError."""
    keys = source.keys() if all(isinstance(each, str) for each in source.values()) else set()
    if keys in ({"schedule", "duration"}, {"schedule", "duration", "timeZone"}):
        zone = _zone(source.get("timeZone", "UTC"))
        return Recurring(_schedule(source["schedule"]), _duration(source["duration"]), zone)
    if keys not in ({"from"}, {"until"}, {"from", "until"}):
        raise ValueError("needs either schedule and duration, or from or until")
    start = parse_time(source["from"])[0] / SECOND if "from" in keys else -math.inf
    end = parse_time(source["until"])[0] / SECOND if "until" in keys else math.inf
    if end <= start:
        raise ValueError("until must be later than from")
    return Once(start, end)


def _schedule(text: str) -> str:
    if len(text.split()) != _CRON_FIELDS:
        raise ValueError(f"the schedule {text!r} does not have five fields")
    if not _occurrence(text, _ANY_DAY, is_before=False):
        raise ValueError(f"the schedule {text!r} never comes")
    return text


def _duration(text: str) -> timedelta:
    try:
        minutes, rest = divmod(parse_duration(text), MINUTE)
    except ValueError:
        minutes = rest = 0
    if rest or minutes <= 0:
        raise ValueError(f"the duration {text!r} is not hours and minutes, such as 1h30m")
    return minutes * _MINUTE


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f"the time zone {name!r} is not known") from None


@lru_cache(maxsize=4096)
def _occurrence(schedule: str, reading: datetime, *, is_before: bool) -> datetime | None:
    """Return the nearest reading on one side that fits a schedule. Raises ValueError."""
    from cronsim import CronSim, CronSimError

    try:
        return next(CronSim(schedule, reading, reverse=is_before), None)
    except CronSimError as error:
        raise ValueError(f"the schedule {schedule!r} has a {str(error).lower()}") from None
