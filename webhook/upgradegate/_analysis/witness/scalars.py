"""Texts and numbers to try, the plainest first. The caller judges them."""

import math
import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from upgradegate._analysis.witness.clues import Clues
from upgradegate._analysis.witness.effort import LONGEST_TEXT, round_robin
from upgradegate._analysis.witness.patterns import matching

_URLS = (
    *("https://example.com", "http://example.com", "https://example.com/a", "ftp://example.com"),
    *("https://example.com?a=b", "https://example.com/#a", "https://a@example.com"),
    *("https://example.com:8443", "https://example.com/", "https://", "https:///a", "/a"),
    *("https://a:b@example.com", "https://192.0.2.1", "https://Example.com"),
)
_IPV4 = ("192.0.2.1", "192.0.2.2", "10.0.0.1", "0.0.0.0", "127.0.0.1", "169.254.0.1", "224.0.0.1")
_IPV6 = ("2001:db8::1", "2001:db8::2", "::", "::1", "fe80::1", "ff02::1", "2001:DB8::1")
_CIDRS = (
    *("10.0.0.0/16", "fd00::/64", "10.1.0.0/16", "fd01::/48", "192.0.2.0/24", "10.0.0.1/16"),
    *("10.0.0.0/8", "192.0.2.1/32", "fd00::1/128", "0.0.0.0/0", "::/0", "169.254.0.0/17"),
    *("192.168.100.128/25", "fd00:1111:2222:3333:4444:5555:6666:7700/120"),
)
_DURATIONS = ("1s", "1m", "1h", "0s", "1ms", "10s", "10m", "24h", "9999h", "-1s")
_TIMES = ("2020-01-01T00:00:00Z", "2021-01-01T00:00:00Z", "2019-01-01T00:00:00Z")
_QUANTITIES = ("1", "2", "0", "-1", "1m", "1Mi", "1Gi", "1Ei")
_UUID = "00000000-0000-{}000-8000-000000000001"
_BY_KINDS = {
    ("uri", "url", "isURL"): _URLS,
    ("ip", "isIP", "containsIP", "isCanonical"): (*_IPV4, *_IPV6),
    ("ipv4",): _IPV4,
    ("ipv6",): _IPV6,
    ("cidr", "isCIDR", "containsCIDR"): _CIDRS,
    ("duration",): _DURATIONS,
    ("datetime", "timestamp"): _TIMES,
    ("date",): ("2020-01-01", "2021-01-01", "2019-01-01"),
    ("quantity", "isQuantity", "int", "uint", "double"): _QUANTITIES,
    ("semver", "isSemver"): ("1.0.0", "2.0.0", "0.1.0", "1.0.0-a"),
    ("bool",): ("true", "false"),
    ("byte",): ("YQ==",),
    ("email",): ("a@example.com", "b@example.com"),
    ("hostname",): ("example.com",),
    ("uuid", "uuid4"): (_UUID.format(4),),
    ("uuid3",): (_UUID.format(3),),
    ("uuid5",): (_UUID.format(5),),
    ("mac",): ("02:00:00:00:00:01",),
    ("bsonobjectid",): ("0" * 24,),
    ("creditcard",): ("4111111111111111",),
    ("hexcolor",): ("#000000",),
    ("rgbcolor",): ("rgb(0,0,0)",),
    ("isbn", "isbn10"): ("0000000000",),
    ("isbn13",): ("0000000000000",),
    ("ssn",): ("000-00-0000",),
}
_BY_KIND = {kind: samples for kinds, samples in _BY_KINDS.items() for kind in kinds}
_ORDINARY = (
    "b",
    "aa",
    "example.com",
    "1",
    "A",
    "example.com/a",
    "-",
    "a b",
    "",
    "!",
    "/",
    "*",
    "a\nb",
)
_ODD_CHARACTERS = "-./_:A1 *@%#?=,"
_DIGITS = re.compile(r"[0-9]{1,18}")
_LONGEST_STEM = 300
_MOST_SEGMENTS = 32


def texts(clues: Clues, current: Any, fits: Callable[[str], bool]) -> Iterator[str]:
    """Yield texts to try. Those that `fits` accepts are the stems that others are made from."""
    literals = list(dict.fromkeys(value for value in clues.values if type(value) is str))
    samples = [text for kind in dict.fromkeys(clues.kinds) for text in _BY_KIND.get(kind, ())]
    patterns = list(dict.fromkeys(clues.patterns))

    def from_patterns() -> Iterator[str]:
        return round_robin(filter(None, matching(pattern)) for pattern in patterns)

    yield from samples[:1]
    yield "a"
    yield from filter(None, literals)
    yield from samples
    yield from islice(from_patterns(), 2 * len(patterns))
    yield from _ORDINARY
    stems = [current] if type(current) is str and current else []
    rough = [*samples[:2], *islice(from_patterns(), 4 * len(patterns))]
    stems = list(dict.fromkeys([*stems, *islice(filter(fits, ["a", *rough]), 4), *rough[:4], "a"]))
    short = [stem for stem in stems if len(stem) <= _LONGEST_STEM][:3]
    numbers = [value for value in clues.values if type(value) is int]
    numbers += [int(literal) for literal in literals if _DIGITS.fullmatch(literal)]
    with_digits = [*literals[:4], *short, *islice(filter(_DIGITS.search, samples), 2)]
    yield from round_robin(
        [
            (text for stem in short for part in literals[:12] for text in _joined(stem, part)),
            (
                text
                for size in near(clues.sizes)
                for text in _of_size([*stems, *literals[:3]], size)
            ),
            (text for stem in with_digits for text in _renumbered(stem, numbers)),
            from_patterns(),
            (text for stem in short for odd in "_-A1." for text in _swapped(stem, odd)),
            *(
                _in_segment(short[0], each, clues)
                for each in list(dict.fromkeys(clues.segments))[:2]
            ),
        ]
    )
    yield from (
        text for stem in short for odd in _ODD_CHARACTERS for text in _joined(stem, odd)[:3]
    )
    yield from (text for stem in short for text in (stem.upper(), stem[:-1], stem[1:], stem * 2))
    yield from (samples[0] for samples in _BY_KINDS.values())


def encoded(clues: Clues, current: Any, fits: Callable[[str], bool]) -> Iterator[str]:
    """Yield texts for the `byte` format, where keywords see base64 and rules what it encodes."""
    try:
        decoded = b64decode(current).decode() if type(current) is str else None
    except ValueError:
        decoded = None
    inner = clues._replace(sizes=(*(size * 3 // 4 for size in clues.sizes), *clues.sizes), kinds=())
    in_base64 = (b64encode(text.encode()).decode() for text in texts(inner, decoded, bool))
    return round_robin([in_base64, texts(clues, current, fits)])


def numbered(stem: str | float, number: int, step: float) -> Iterator[str | float]:
    """Values like `stem` that differ for each number, to fill a list whose items must differ."""
    if not isinstance(stem, str):
        if abs(value := stem + number * step) < 2**63:
            yield value
        return
    letters = "".join(chr(ord("a") + int(digit)) for digit in str(number))
    yield f"{stem}{number}"
    for found in reversed(list(_DIGITS.finditer(stem))):
        yield _replaced(stem, found, str(number).zfill(len(found[0])))
    for mark in (str(number), letters, letters.upper()):
        yield from (stem + mark, mark + stem, stem[: -len(mark)] + mark)
        yield from (stem[:at] + mark + stem[at:] for at in range(1, min(len(stem), 40)))


def numbers(clues: Clues, current: Any, *, whole: bool) -> Iterator[int | float]:
    marks = [
        value
        for value in (*clues.values, current)
        if type(value) in (int, float) and abs(value) < 2**63
    ]
    found = [1, *(mark + step for mark in marks for step in (0, 1, -1)), 0, 2, -1, 10, 100, 100_000]
    found += [-mark for mark in marks]
    pairs = [(one, other) for one in marks[:6] for other in marks[:6] if abs(other) > 1e-9]
    found += [(one // other + step) * other for one, other in pairs for step in (0, 1, -1)]
    found += [(one + other) / 2 for one, other in pairs] + [0.5, 2**31 - 1, 2**31]
    for number in found:
        if abs(number) < 2**63:
            yield math.floor(number) if whole or number % 1 == 0 else number


def near(sizes: tuple[int, ...]) -> list[int]:
    """Each size and its two neighbours."""
    around = (size + step for size in sizes for step in (0, 1, -1))
    return [size for size in dict.fromkeys(around) if size >= 0]


def _joined(stem: str, part: str) -> list[str]:
    middle = len(stem) // 2
    inside = stem[:middle] + part + stem[middle:] if middle else stem + part + stem
    return [
        stem + part,
        part + stem,
        inside,
        stem + part + "a",
        stem + part + stem,
        stem + part * 2 + stem,
        part + "a",
        "a" + part,
        (stem + part) * 2 + stem,
    ]


def _swapped(stem: str, character: str) -> list[str]:
    """As long as the stem, with another last, first or middle character."""
    places = (len(stem) - 1, 0, len(stem) // 2)
    return [stem[:at] + character + stem[at + 1 :] for at in places]


def _in_segment(stem: str, segment: tuple[str, int], clues: Clues) -> Iterator[str]:
    separator, index = segment
    parts = stem.split(separator)
    if 0 <= index < _MOST_SEGMENTS:
        parts += ["a"] * (index + 1 - len(parts))
        for text in islice(texts(clues._replace(segments=()), parts[index], bool), 80):
            yield separator.join([*parts[:index], text, *parts[index + 1 :]])


def _of_size(stems: list[str], size: int) -> Iterator[str]:
    """Each stem cut short, or with one of its parts repeated."""
    if size > LONGEST_TEXT:
        return
    for stem in filter(None, stems):
        missing = size - len(stem)
        if missing <= 0:
            yield stem[:size]
            continue
        words = [found.end() for found in re.finditer("[a-zA-Z0-9]+", stem)]
        for end in dict.fromkeys([len(stem), *words[:3], *words[-2:]]):
            for part in dict.fromkeys([stem[end - 1], stem[max(end - 2, 0) : end]]):
                times, rest = divmod(missing, len(part))
                yield stem[:end] + part * times + part[-1] * rest + stem[end:]


def _renumbered(stem: str, marks: list[int]) -> Iterator[str]:
    found_numbers = list(_DIGITS.finditer(stem))
    for found in found_numbers[::-1][:3]:
        for number in near((int(found[0]), *marks[:6])):
            yield _replaced(stem, found, str(number))
    yield from map(str, near(tuple(marks[:6])))


def _replaced(text: str, found: re.Match[str], part: str) -> str:
    return text[: found.start()] + part + text[found.end() :]
