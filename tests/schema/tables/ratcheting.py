"""An update may keep an invalid value that it leaves unchanged. Each row is old, new, answer."""

from tests.schema.tables.model import (
    ANYTHING,
    AS_SENT,
    INTEGER,
    SHORT,
    TEXT,
    by_field,
    in_body,
    keyed_by,
    list_of,
    map_of,
    ruled,
    set_of,
    stored,
    too_long,
)
from tests.schema.tables.rules import POSITIVE, broken
from tests.support.crds import with_fields

A, B, C = ({"name": name} for name in "abc")
BAD = {"name": "bad", "code": "abc"}

KEYWORDS = by_field(
    "ratcheted-keywords",
    scalar=[
        SHORT,
        ("abc", "abc", AS_SENT),
        ("abc", "abd", too_long("scalar")),
        ("a", "abc", too_long("scalar")),
    ],
    object=[
        with_fields(a=SHORT, b=SHORT),
        ({"a": "abc"}, {"a": "abc", "b": ""}, AS_SENT),
        ({"a": "abc"}, {"b": "abc"}, too_long("object.b")),
    ],
    required=[
        with_fields(a=TEXT, b=TEXT) | {"required": ["a"]},
        ({"b": ""}, {"b": ""}, AS_SENT),
        ({"b": ""}, {"b": "x"}, "required.a: Required value"),
        ({"a": "", "b": ""}, {"b": ""}, "required.a: Required value"),
    ],
    map=[
        map_of(SHORT),
        ({"a": "abc"}, {"a": "abc", "b": ""}, AS_SENT),
        ({"a": "abc"}, {"b": "abc"}, too_long("map.b")),
    ],
    atomic=[
        list_of(SHORT),
        (["abc"], ["abc"], AS_SENT),
        (["abc"], ["abc", "a"], too_long("atomic[0]")),
    ],
    set=[set_of(SHORT), (["abc", "a"], ["a", "abc"], too_long("set[1]"))],
    keyed=[
        keyed_by("name", code=SHORT),
        ([BAD], [A, BAD], AS_SENT),
        # Of old items with one key, the first counts.
        ([BAD, BAD | {"code": ""}], [BAD], AS_SENT),
        ([BAD], [BAD | {"code": "abd"}], too_long("keyed[0].code")),
        ([BAD], [BAD | A], too_long("keyed[0].code")),
    ],
    keyedLength=[
        keyed_by("name") | {"minItems": 3},
        ([A, B], [B, A], AS_SENT),
        ([A, B, C], [A, B], in_body("keyedLength", 2, "should have at least 3 items")),
        ([A], [A, B], in_body("keyedLength", 2, "should have at least 3 items")),
    ],
    # A field with no schema always counts as a change.
    schemaless=[
        ANYTHING | {"type": "object", "minProperties": 2},
        ({"a": 1}, {"a": 1}, in_body("schemaless", 1, "should have at least 2 properties")),
    ],
)

RULES = by_field(
    "ratcheted-rules",
    scalar=[
        POSITIVE,
        (0, 0, stored(0, broken("scalar", "integer", "not positive"))),
        (0, -1, broken("scalar", "integer", "not positive")),
    ],
    object=[
        ruled(with_fields(a=INTEGER, b=INTEGER), "self.a > 0", message="low"),
        ({"a": 0}, {"a": 0, "b": 1}, broken("object", "object", "low")),
    ],
    atomic=[
        list_of(POSITIVE),
        ([0], [0], stored([0], broken("atomic[0]", "integer", "not positive"))),
        ([0], [0, 1], broken("atomic[0]", "integer", "not positive")),
    ],
    keyedLength=[
        ruled(keyed_by("name"), "size(self) > 1", message="few"),
        ([A, B], [A], broken("keyedLength", "array", "few")),
    ],
    transition=[
        ruled(INTEGER, "self > oldSelf", message="must grow"),
        (1, 1, broken("transition", "integer", "must grow")),
    ],
    failing=[
        ruled(INTEGER, "1 / self > 0"),
        (0, 0, broken("failing", "integer", "division by zero evaluating rule: 1 / self > 0")),
    ],
    # An error that is ratcheted away stops no rule.
    afterKeyword=[
        with_fields(code=SHORT, n=POSITIVE),
        (
            {"code": "abc"},
            {"code": "abc", "n": 0},
            broken("afterKeyword.n", "integer", "not positive"),
        ),
    ],
)

TABLES = [KEYWORDS, RULES]
