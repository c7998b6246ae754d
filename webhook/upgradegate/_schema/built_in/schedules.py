"""A CronJob's schedule and time zone, as far as the server parses them."""

import re
from contextlib import suppress

from upgradegate._kube.go import times

_DESCRIPTORS = ("@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
# The least and the most of each field, and the names that count up from the least.
_FIELDS = (
    (0, 59, ""),
    (0, 23, ""),
    (1, 31, ""),
    (1, 12, _MONTHS),
    (0, 6, "sun mon tue wed thu fri sat"),
)


def schedule_problems(text: str) -> list[str]:
    try:
        _parse(re.sub(r"^(CRON_)?TZ=\S* +", "", text))
    except ValueError as error:
        return [str(error)]
    return []


def _parse(text: str) -> None:
    if text.startswith("@every "):
        try:
            times.parse_duration(text.removeprefix("@every "))
        except ValueError as error:
            raise ValueError(f"failed to parse duration {text}: {error}") from None
    elif text.startswith("@"):
        if text not in _DESCRIPTORS:
            raise ValueError(f"unrecognized descriptor: {text}")
    elif len(fields := text.split()) != len(_FIELDS):
        raise ValueError(f"expected exactly 5 fields, found {len(fields)}: [{' '.join(fields)}]")
    else:
        for field, (least, most, names) in zip(fields, _FIELDS, strict=True):
            for item in filter(None, field.split(",")):
                _parse_range(item, least, most, names.split())


def _parse_range(item: str, least: int, most: int, names: list[str]) -> None:
    def number(text: str, names: list[str]) -> int:
        if text.lower() in names:
            return least + names.index(text.lower())
        if not re.fullmatch(r"[-+]?[0-9]{1,99}", text):
            cause = f'strconv.Atoi: parsing "{text}": invalid syntax'
            raise ValueError(f"failed to parse int from {text}: {cause}")
        return int(text)

    span, *steps = item.split("/")
    ends = span.split("-")
    if ends[0] in ("*", "?"):
        first, last = least, most
    elif ends[2:]:
        raise ValueError(f"too many hyphens: {item}")
    else:
        first = number(ends[0], names)
        last = most if steps and not ends[1:] else number(ends[-1], names)
    if steps[1:]:
        raise ValueError(f"too many slashes: {item}")
    step = number(steps[0], []) if steps else 1
    if first < least:
        raise ValueError(f"beginning of range ({first}) below minimum ({least}): {item}")
    if last > most:
        raise ValueError(f"end of range ({last}) above maximum ({most}): {item}")
    if first > last:
        raise ValueError(f"beginning of range ({first}) beyond end of range ({last}): {item}")
    if step <= 0:
        raise ValueError(f"step of range should be a positive number: {item}")


def time_zone_problems(name: str) -> list[str]:
    from zoneinfo import ZoneInfo

    if name.lower() == "local":
        return [
            "timeZone must be an explicit time zone as defined in https://www.iana.org/time-zones"
        ]
    with suppress(KeyError, ValueError, OSError):
        ZoneInfo(name)
        return []
    return [f"unknown time zone {name}"]
