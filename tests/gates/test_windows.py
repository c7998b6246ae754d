"""When Freezes are in force and when they open, above all where clocks change."""

import random
from datetime import datetime, timedelta
from itertools import accumulate
from zoneinfo import ZoneInfo

import pytest

from tests.gates.freezing import WEEKEND, freeze
from tests.support.fuzzing import fuzz_cases, fuzz_seed
from upgradegate._gates.freezes import opening_of, read_freeze

MINUTE = timedelta(minutes=1)
# Days on which a zone's clock changes: by an hour, by half of one, at midnight, and by a day.
CHANGES = [
    ("Europe/Berlin", "2026-03-29"),
    ("Europe/Berlin", "2026-10-25"),
    ("America/New_York", "2026-03-08"),
    ("America/New_York", "2026-11-01"),
    ("Australia/Lord_Howe", "2026-04-05"),
    ("Australia/Lord_Howe", "2026-10-04"),
    ("America/Santiago", "2025-04-06"),
    ("America/Santiago", "2025-09-07"),
    ("Europe/Dublin", "2026-10-25"),
    ("Pacific/Apia", "2011-12-30"),
]


def at(text):
    return datetime.fromisoformat(text).timestamp()


def berlin(schedule, duration):
    return [{"schedule": schedule, "duration": duration, "timeZone": "Europe/Berlin"}]


@pytest.mark.parametrize(
    ("during", "start", "end"),
    [
        (WEEKEND["spec"]["during"], "2026-03-20T16:00+01", "2026-03-23T08:00+01"),
        (WEEKEND["spec"]["during"], "2026-03-27T16:00+01", "2026-03-30T08:00+02"),
        (WEEKEND["spec"]["during"], "2026-10-23T16:00+02", "2026-10-26T08:00+01"),
        (berlin("30 2 * * *", "1h"), "2026-03-29T03:00+02", "2026-03-29T03:30+02"),
        (berlin("30 2 * * *", "1h"), "2026-10-25T02:30+02", "2026-10-25T03:30+01"),
        (berlin("30 1 * * *", "1h"), "2026-03-29T01:30+01", "2026-03-29T03:00+02"),
        (berlin("30 1 * * *", "1h"), "2026-10-25T01:30+02", "2026-10-25T02:30+02"),
        (berlin("15 2 * * *", "30m"), "2026-10-25T02:15+02", "2026-10-25T02:45+02"),
        (berlin("* 1-3 * * *", "1m"), "2026-10-25T01:00+02", "2026-10-25T04:00+01"),
        (berlin("0 0 L * *", "24h"), "2028-02-29T00:00+01", "2028-03-01T00:00+01"),
        (berlin("0 0 * * 5L", "1h30m"), "2026-01-30T00:00+01", "2026-01-30T01:30+01"),
        (berlin("0 0 * * MON#1", "1h"), "2026-02-02T00:00+01", "2026-02-02T01:00+01"),
        ([{"schedule": "0 9 * * *", "duration": "1h"}], "2026-07-01T09:00Z", "2026-07-01T10:00Z"),
        (
            [{"from": "2026-12-23T00:00:00+01:00", "until": "2027-01-04T08:00:00Z"}],
            "2026-12-22T23:00Z",
            "2027-01-04T08:00Z",
        ),
    ],
)
def test_a_window_is_from_its_start_to_just_before_its_end(during, start, end):
    closed, opened = read_freeze(freeze(during=during)), read_freeze(freeze(but=during))
    start, end = at(start), at(end)
    edges = [start - 0.001, start, end - 0.001, end]

    assert [closed.is_in_force(each) for each in edges] == [False, True, True, False]
    assert [opened.is_in_force(each) for each in edges] == [True, False, False, True]
    assert opening_of([closed], start) == end
    assert opening_of([opened], start - 90.5) == start


@pytest.mark.parametrize(
    ("now", "opening"),
    [
        ("2026-03-29T01:00+01", "2026-03-30T02:15+02"),
        ("2026-10-25T02:20+01", "2026-10-26T02:15+01"),
    ],
)
def test_a_window_in_the_skipped_hour_never_comes_and_none_comes_twice(now, opening):
    window = read_freeze(freeze(but=berlin("15 2 * * *", "30m")))

    assert opening_of([window], at(now)) == at(opening)


@pytest.mark.parametrize(
    "specs",
    [
        [{}],
        [{"during": [{"from": "2020-01-01T00:00:00Z"}]}],
        [{"during": [{"until": "9999-12-31T23:59:59Z"}]}, {"but": berlin("0 0 * * *", "1h")}],
        [{"during": berlin("0 0 * * *", "24h")}],
        [{"during": berlin("* * * * *", "1m")}],
        [{"but": berlin("0 1 * * *", "1h")}, {"but": berlin("0 2 * * *", "1h")}],
    ],
)
def test_the_search_ends_where_there_is_no_opening(specs):
    freezes = [read_freeze(freeze(**each)) for each in specs]

    assert opening_of(freezes, at("2026-05-01T12:00Z")) is None


def random_window(rng, zone, readings):
    """A window, and for each of `readings` whether it covers it, worked out with no cron."""
    minutes = rng.sample(range(0, 60, 5), rng.randint(1, 2))
    hours = rng.sample([0, 1, 2, 3, 23, rng.randrange(24)], rng.randint(1, 2))
    days = rng.sample(range(7), rng.choice([3, 7, 7]))
    length = rng.choice([10, 30, 60, 95, 180, 600, 1500])
    covered, reading, left = set(), readings[0] - length * MINUTE, 0
    while reading <= readings[-1]:
        if reading.minute in minutes and reading.hour in hours and reading.isoweekday() % 7 in days:
            left = length
        if left > 0:
            covered.add(reading)
        reading, left = reading + MINUTE, left - 1
    minutes, hours, days = (",".join(map(str, each)) for each in (minutes, hours, days))
    window = {"schedule": f"{minutes} {hours} * * {days}", "duration": f"{length}m"}
    return window | {"timeZone": zone}, [each in covered for each in readings]


@pytest.mark.parametrize(("zone", "day"), CHANGES)
def test_differential_with_a_clock_that_is_read_every_minute(zone, day):
    rng = random.Random(f"{fuzz_seed()} {zone} {day}")
    moments = [at(f"{day}T00:00Z") + 60 * minute for minute in range(-1440, 2160)]
    shown = [datetime.fromtimestamp(each, ZoneInfo(zone)).replace(tzinfo=None) for each in moments]
    [change] = [i for i in range(1, len(shown)) if shown[i] - shown[i - 1] != MINUTE]
    readings = list(accumulate(shown, max))
    for _ in range(fuzz_cases(3)):
        sources, is_frozen = [], [False] * len(moments)
        for _ in range(rng.randint(1, 2)):
            counts = rng.choice([(1, 0), (2, 0), (0, 1), (1, 1)])
            during, but = ([random_window(rng, zone, readings) for _ in range(n)] for n in counts)
            sources.append(freeze(during=[w for w, _ in during], but=[w for w, _ in but]))
            for i in range(len(moments)):
                is_due = not during or any(covers[i] for _, covers in during)
                is_frozen[i] |= is_due and not any(covers[i] for _, covers in but)
        freezes = list(map(read_freeze, sources))
        for i in [*range(change - 90, change + 90, 5), change - 1, *rng.sample(range(2880), 10)]:
            now = moments[i] + rng.choice([0, 59.5])
            opening = opening_of(freezes, now)
            assert any(each.is_in_force(now) for each in freezes) == is_frozen[i], (sources, now)
            if False in is_frozen[i:]:
                assert opening == max(now, moments[is_frozen.index(False, i)]), (sources, now)
            else:
                assert opening is None or opening > moments[-1], (sources, now)
