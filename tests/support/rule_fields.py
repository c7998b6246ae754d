"""Schemas of single fields, each with a generator of values that are awkward for rules."""

from typing import NamedTuple

INTEGERS = [0, 1, -1, 2, 3, 5, -3, 7, 10, 1000, 2**31, 2**53 + 1, 2**63 - 1, -(2**63)]
DOUBLES = [0, 1, -1, 2, 0.5, -2.5, 1.005, 1234567.891, 1e-7, 1e21, 2.0**53, 2.0**63, 1e19, 1e308]


def text(samples, alphabet, **schema):
    """A string field whose values are samples, often with a few characters changed."""

    def generate(rng):
        value = list(rng.choice(samples))
        for _ in range(rng.choice([0, 0, 1, 1, 2, 3]) if alphabet else 0):
            at = rng.randint(0, len(value))
            value[at : at + rng.choice([0, 1, 1, 2])] = rng.choice(["", rng.choice(alphabet)])
        return "".join(value)

    return Field({"type": "string", "maxLength": 300, **schema}, generate)


def one_of(schema, samples):
    return Field(schema, lambda rng: rng.choice(samples))


def list_of(item):
    return Field(
        {"type": "array", "maxItems": 4, "items": item.schema},
        lambda rng: [item.generate(rng) for _ in range(rng.randint(0, 4))],
    )


def map_of(item):
    return Field(
        {"type": "object", "maxProperties": 3, "additionalProperties": item.schema},
        lambda rng: {key: item.generate(rng) for key in rng.sample("abc", rng.randint(0, 3))},
    )


class Field(NamedTuple):
    schema: dict
    generate: object


INTEGER = one_of({"type": "integer"}, INTEGERS)
SMALL = one_of({"type": "integer"}, range(-2, 8))
DOUBLE = one_of({"type": "number"}, DOUBLES)
BOOLEAN = one_of({"type": "boolean"}, [True, False])
WORD = text(["", "a", "b", "ab", "aa", "é"], "", maxLength=4)
SENTENCE = text(
    ["", "a,b,,c", " Ab\tab ", "héllo wörld", "aaaa", "😀a\u2003"], 'ab, É\n"\\\x1c\xa0'
)
INT_OR_STRING = one_of({"x-kubernetes-int-or-string": True, "maxLength": 4}, [0, 5, "", "a", "5%"])
NUMERAL = text(
    [
        "0",
        "-12",
        "1.5",
        "1e3",
        "true",
        "F",
        "9223372036854775807",
        "18446744073709551615",
        "inf",
        "NaN",
        "0x1p-2",
        "1e308",
    ],
    "0189+-._ex ٣",
)
TIME = text(
    [
        "2024-02-29T23:59:59Z",
        "1969-12-31T23:59:59.5-07:30",
        "0001-01-01T00:00:00Z",
        "9999-12-31T23:59:59.999999999Z",
        "2021-03-14T09:59:00+01:00",
    ],
    "01234569:-+.,TZz",
)
ZONE = text(["UTC", "", "America/New_York", "Asia/Kathmandu", "+05:30", "-00:30", "9:5"], "0:-x")
SPAN = text(["0", "1h30m", "-1.5s", "100ms", "1µs", "2562047h", ".5m", "1ns"], "0159.-+hmsnd ")
ADDRESS = text(
    [
        *("10.0.0.1", "127.0.0.1", "0.0.0.0", "255.255.255.255", "224.0.0.9", "169.254.1.1"),
        *("::", "::1", "2001:db8::a", "fe80::1%e", "ff12::1", "::ffff:1.2.3.4", "1:2:3:4:5:6:7:8"),
        *("1:0:0:2:0:0:0:3", "1:2:3:4:5:6:1.2.3.4"),
    ],
    "0012569aFg.::%/",
)
PREFIX = text(
    ["10.0.0.0/8", "10.0.0.1/32", "0.0.0.0/0", "::/0", "2001:db8::1/32", "::ffff:1.2.3.4/120"],
    "01239f.:/%+",
)
LINK = text(
    [
        *(
            "https://example.test:8443/a%20b/c?x=1&x=2&y#top",
            "http://u:p@[::1]:80/",
            "/a b?q=%41+b",
        ),
        *(
            "mailto:a@b",
            "HTTP://é.test/é",
            "//h/p",
            "*",
            "s://[fe80::1%25e]/",
            "a://b#c",
            "",
            "s://[1.2.3.4]",
            "s://[::ffff:1.2.3.4]",
        ),
    ],
    "/:@?#%&=;[]a2 +\t<|é",
)
AMOUNT = text(
    [
        "0",
        "1",
        "1000m",
        "1.5Gi",
        "-2k",
        "12e3",
        "1E",
        "8Ei",
        "0.1n",
        "512Ki",
        "1.0",
        "9223372036854775807",
        "100Ti",
    ],
    "0159.-+kKMim ",
)
VERSION = text(
    ["1.2.3", "1.2.3-rc.1", "1.2.3-rc.a+b.7", "v01.2", "1", "1.10.0-2", "18446744073709551615.0.0"],
    "0019.-+va_",
)
NAME = text(
    [
        *(
            "a",
            "my-name",
            "a.b",
            "a-",
            "1a",
            "x.test/Name_1",
            "a" * 63,
            "a." * 126 + "a",
            "",
            "YQ==",
        ),
        *(
            "123e4567-e89b-12d3-a456-426614174000",
            "2024-02-29",
            "2024-02-29T10:00:00.5+01:00",
            "/p",
        ),
    ],
    "aZ09-._/=é\n",
)
PATTERN = text(
    ["a+", "^a.*b$", "[a-c]*", "(a|b),", r"\w+\b", "", r"\pL{2}", "(?i)AB", "(?P<n>a)"],
    r"a()[]*+?{}\|^$2-",
)
TEMPLATE = text(["%s", "%d", "%f", "%.2f", "%e", "%x %X", "%b%%", "%o", "%.0f", "%.20e"], "%.1sdz")
