"""Each string format, with values that it takes and values that it refuses."""

from tests.schema.tables.model import AS_SENT, TEXT, by_field, wrong_type


def uuid(version, variant):
    return f"0a1b2c3d-4e5f-{version}a7b-{variant}c9d-0e1f2a3b4c5d"


_TAKEN_AND_REFUSED = {
    "bsonobjectid": (["0123456789abcdefABCDEF01"], ["0123456789abcdefABCDEF0", "g" * 24]),
    "byte": (["YQ==", "+/+/"], ["YQ", "-_-_", ""]),
    "cidr": (["10.0.0.1/32", "010.0.0.0/8", "::/128"], ["10.0.0.0/33", "::/129", "10.0.0.0"]),
    "creditcard": (["4111 1111 1111 1111"], ["4111 1111 1111 1112", "0000 0000 0000 0000"]),
    "date": (["2024-02-29"], ["2023-02-29", "2024-2-9", "2024-02-29T00:00:00Z"]),
    "date-time": (
        ["2024-02-29T23:59:59Z", "2024-02-29t00:00:00.5+01:00"],
        ["2024-02-29T24:00:00Z", "2024-02-29T00:00:00", "2024-02-29"],
    ),
    "datetime": (["2024-02-29T00:00:00Z"], ["2024-02-29"]),
    "duration": (["1h30m", "2 days", "0"], ["1", "soon"]),
    "email": (["a@example.com", "A <a@example.com>"], ["a", "a@", "a..b@example.com"]),
    "hexcolor": (["#fA0", "ffaa00"], ["#ffaa", "#ggg"]),
    "hostname": (["example.com", "a" * 63], ["a" * 64, "-a.com", "a_b.com", "example.com."]),
    "ipv4": (["1.2.3.4", "01.2.3.4", "::ffff:1.2.3.4"], ["1.2.3", "1.2.3.256", "::1"]),
    "ipv6": (["::1", "::ffff:1.2.3.4"], ["1.2.3.4", "fe80::1%eth0", "1::2::3"]),
    "isbn": (["123456789X", "9781234567897"], ["1234567890"]),
    "isbn10": (["1-234-56789-X"], ["1234567890", "9781234567897"]),
    "isbn13": (["978-1-234-56789-7"], ["9781234567890", "123456789X"]),
    "mac": (["00:1a:2B:3c:4d:5e", "001a.2b3c.4d5e"], ["00:1a:2b:3c:4d", "00:1a-2b:3c:4d:5e"]),
    "password": (["", "anything"], []),
    "rgbcolor": (["rgb(0, 128,255)"], ["rgb(0,0,256)", "rgb(0,0)"]),
    "ssn": (["000-12-3456", "000 12 3456"], ["000123456"]),
    "uri": (["https://example.com/a?b", "/a"], ["a/b", "https://a b", ""]),
    "uuid": ([uuid(0, 0), uuid(4, 8).upper().replace("-", "")], [uuid(4, 8)[:-1], uuid("g", 8)]),
    "uuid3": ([uuid(3, 0)], [uuid(4, 8)]),
    "uuid4": ([uuid(4, 8), uuid(4, "b")], [uuid(5, 8), uuid(4, 7), uuid(4, "c")]),
    "uuid5": ([uuid(5, 8)], [uuid(4, 8), uuid(5, "c")]),
    "unheard-of": (["anything"], []),
}


def _rows(name, taken, refused):
    return [
        TEXT | {"format": name},
        *((value, AS_SENT) for value in taken),
        *((value, wrong_type(name, name, value)) for value in refused),
    ]


_FIELDS = {name: _rows(name, *values) for name, values in _TAKEN_AND_REFUSED.items()}
TABLES = [by_field("formats", **_FIELDS)]
