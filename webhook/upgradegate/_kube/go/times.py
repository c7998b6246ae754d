"""Dates, times and durations, as counts of nanoseconds. Parsers raise ValueError."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from upgradegate._kube.go.numbers import parse_int, wrapped
from upgradegate._kube.go.text import parses_with

SECOND = 10**9
MINUTE, HOUR, DAY = 60 * SECOND, 3600 * SECOND, 86400 * SECOND

DATE = "2006-01-02"
LOCAL_TIME = "2006-01-02T15:04:05"
RFC_3339 = "2006-01-02T15:04:05Z07:00"
RFC_3339_MICRO = "2006-01-02T15:04:05.000000Z07:00"

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DAYS_IN_400_YEARS = 146_097
_SAFE_DAYS = range(-719_000, 2_932_000)  # from the epoch: within the years 1 to 9999
# A layout's parts, in order: how Go spells each, what it matches, and its name and range.
_PARTS: tuple[tuple[str, str, str, range | None], ...] = (
    ("2006", "[0-9]{4}", "year", None),
    ("-", "-", "", None),
    ("01", "[0-9]{2}", "month", range(1, 13)),
    ("-", "-", "", None),
    ("02", "[0-9]{2}", "day", None),
    ("T", "T", "", None),
    ("15", "[0-9]{1,2}", "hour", range(24)),
    (":", ":", "", None),
    ("04", "[0-9]{2}", "minute", range(60)),
    (":", ":", "", None),
    ("05", "([0-9]{2})(?:[.,]([0-9]+))?", "second", range(60)),
    ("Z07:00", "Z|([-+])([01][0-9]|2[0-4]):([0-5][0-9]|60)", "zone", None),
)
_MICROSECONDS = (
    ("05", "([0-9]{2})(?=[.,]([0-9]{6})|)", "second", range(60)),
    (".000000", "[.,][0-9]{6}", "", None),
)
_LAYOUTS = {
    DATE: _PARTS[:5],
    LOCAL_TIME: _PARTS[:11],
    RFC_3339: _PARTS,
    RFC_3339_MICRO: (*_PARTS[:10], *_MICROSECONDS, _PARTS[11]),
}

_GO_UNITS = {"ns": 1, "ms": 10**6, "s": SECOND, "m": MINUTE, "h": HOUR}
_GO_UNITS |= dict.fromkeys(["us", "\u00b5s", "\u03bcs"], 1000)
_GO_TERM = r"(?=\.?[0-9])0*+([0-9]{0,19}+)(?:\.([0-9]*+))?([^0-9.]++)"
# The `duration` format's units: their short names, and what their long names start with.
_WORDY_UNITS = (
    (1, ("ns",), "nano"),
    (1000, ("us", "\u00b5s"), "micro"),
    (10**6, ("ms",), "milli"),
    (SECOND, ("s",), "sec"),
    (MINUTE, ("m",), "min"),
    (HOUR, ("h", "hr"), "hour"),
    (DAY, ("d",), "day"),
    (7 * DAY, ("w", "wk"), "week"),
)


def parse_time(text: str, layout: str = RFC_3339) -> tuple[int, int]:
    """Go's `time.Parse`: the instant, and the seconds east of UTC that it is written in."""
    heading = f"parsing time {_quote(text)}"
    found, rest = {}, text
    for spelling, pattern, name, allowed in _LAYOUTS[layout]:
        match = re.match(pattern, rest)
        if match is None:
            raise ValueError(
                f'{heading} as "{layout}": cannot parse {_quote(rest)} as "{spelling}"'
            )
        if allowed and int(match[0][:2]) not in allowed:
            raise ValueError(f"{heading}: {name} out of range")
        found[name], rest = match, rest[match.end() :]
    if rest:
        raise ValueError(f"{heading}: extra text: {_quote(rest)}")
    try:
        nanos = _days(*(int(found[name][0]) for name in ("year", "month", "day"))) * DAY
    except ValueError:
        raise ValueError(f"{heading}: day out of range") from None
    if second := found.get("second"):
        nanos += int(found["hour"][0]) * HOUR + int(found["minute"][0]) * MINUTE
        nanos += int(second[1] + (second[2] or "")[:9].ljust(9, "0"))
    zone = found.get("zone")
    offset = int(zone[1] + "60") * (int(zone[2]) * 60 + int(zone[3])) if zone and zone[1] else 0
    return nanos - offset * SECOND, offset


def parse_date_time(text: str) -> tuple[int, int]:
    """A value of the `date-time` format as rules see it, which may lack its zone."""
    if not text:
        return 0, 0
    try:
        return parse_time(text)
    except ValueError:
        return parse_time(text, LOCAL_TIME)


is_date = parses_with(lambda text: parse_time(text, DATE))


def is_date_time(text: str) -> bool:
    """The `date-time` format's own test, which differs from what `parse_date_time` can read."""
    day, *times = text.lower().split("t")
    clock = r"([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](.[0-9]+)?(z|[-+][0-9]{2}:[0-9]{2})"
    return bool(times and re.fullmatch(clock, times[0])) and is_date(day)


def _quote(text: str) -> str:
    """Package time's own quoting, which spells out every byte that is not plain ASCII."""
    escaped = re.sub(r'["\\]', r"\\\g<0>", text).encode()
    return '"' + "".join(chr(b) if 32 <= b < 128 else f"\\x{b:02x}" for b in escaped) + '"'


def _days(year: int, month: int, day: int) -> int:
    # The calendar repeats every 400 years, and Python's has no year 0.
    return (date(year or 400, month, day) - _EPOCH.date()).days - (not year) * _DAYS_IN_400_YEARS


def to_datetime(nanos: int) -> tuple[datetime, int]:
    """The instant in UTC, moved by whole calendar cycles away from the ends of Python's range.

    Also gives the years to add to undo the move.
    """
    days = nanos // DAY
    cycles = 0 if days in _SAFE_DAYS else days // _DAYS_IN_400_YEARS + (2 if days < 0 else -2)
    moved = timedelta(microseconds=(nanos - cycles * _DAYS_IN_400_YEARS * DAY) // 1000)
    return _EPOCH + moved, cycles * 400


def format_time(nanos: int, offset: int) -> str:
    """RFC 3339, with as many fractional digits as are needed."""
    local, years = to_datetime(nanos + offset * SECOND)
    fraction = f".{nanos % SECOND:09}".rstrip("0").rstrip(".")
    hours, minutes = divmod(abs(offset) // 60, 60)
    zone = f"{'-' if offset < 0 else '+'}{hours:02}:{minutes:02}" if offset else "Z"
    return f"{local.year + years:04}-{local:%m-%dT%H:%M:%S}{fraction}{zone}"


def parse_duration(text: str) -> int:
    """Go's `time.ParseDuration`."""
    terms = text[1:] if text.startswith(("-", "+")) else text
    if terms == "0":
        return 0
    if not re.fullmatch(f"(?:{_GO_TERM})++", terms):
        raise ValueError(text)
    total = 0
    for whole, fraction, name in re.findall(_GO_TERM, terms):
        if name not in _GO_UNITS:
            raise ValueError(text)
        unit, digits = _GO_UNITS[name], fraction[:18]
        total += int(whole or 0) * unit + int(int(digits or 0) * (unit / 10 ** len(digits)))
    total = -total if text.startswith("-") else total
    if not -(2**63) <= total < 2**63:
        raise ValueError(text)
    return total


def parse_wordy_duration(text: str) -> int:
    """The `duration` format: Go's syntax, or else every term like `3 days` in the text."""
    with suppress(ValueError):
        return parse_duration(text)
    terms = []
    for digits, word in re.findall(r"(?<![0-9])([0-9]++)[ \t\n\f\r]*+([A-Za-z\u00b5]+)", text):
        count = parse_int(digits)
        terms += [
            count * unit
            for unit, short_names, stem in _WORDY_UNITS
            if word.lower() in short_names or word.lower().startswith(stem)
        ]
    if not terms:
        raise ValueError(f"unable to parse {text} as duration")
    return wrapped(sum(terms))


def in_units(nanos: int, unit: int) -> float:
    """A duration as a double, rounded as Go rounds it."""
    whole, rest = divmod(abs(nanos), unit)
    return (whole + rest / unit) * (-1 if nanos < 0 else 1)
