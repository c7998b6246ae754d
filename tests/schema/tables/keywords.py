"""Each OpenAPI keyword, on both sides of its limit."""

from tests.schema.tables.model import (
    AS_SENT,
    INTEGER,
    NUMBER,
    SHORT,
    TEXT,
    by_field,
    in_body,
    list_of,
    map_of,
    stored,
    too_long,
    wrong_type,
)
from tests.support.crds import with_fields

A_OR_B = [{"required": ["a"]}, {"required": ["b"]}]
A_AND_B = with_fields(a=TEXT, b=TEXT)


def junctor(path, complaint):
    return f'<nil>: Invalid value: "": "{path}" {complaint}'


TYPES = by_field(
    "types",
    string=[TEXT, ("", AS_SENT), (1, wrong_type("string", "string", "integer"))],
    boolean=[
        {"type": "boolean"},
        (False, AS_SENT),
        ("true", wrong_type("boolean", "boolean", "string")),
        (0, wrong_type("boolean", "boolean", "integer")),
    ],
    integer=[
        INTEGER,
        (2**63 - 1, AS_SENT),
        (1.0, stored(1)),
        ("1", wrong_type("integer", "integer", "string")),
        (True, wrong_type("integer", "integer", "boolean")),
    ],
    number=[NUMBER, (1, AS_SENT), (1.5, AS_SENT), ("1", wrong_type("number", "number", "string"))],
    object=[with_fields(), ({}, AS_SENT), ([], wrong_type("object", "object", "array"))],
    array=[list_of(TEXT), ([], AS_SENT), ({}, wrong_type("array", "array", "object"))],
    intOrString=[
        {"x-kubernetes-int-or-string": True},
        (1, AS_SENT),
        ("50%", AS_SENT),
        (1.5, wrong_type("intOrString", "integer,string", "number")),
    ],
    oneThenTrue=[list_of(INTEGER), ([1, True], wrong_type("oneThenTrue[1]", "integer", "boolean"))],
    nullable=[list_of(TEXT | {"nullable": True}), ([None], AS_SENT)],
    notNullable=[list_of(TEXT), ([None], wrong_type("notNullable[0]", "string", "null"))],
    enum=[
        TEXT | {"enum": ["A", "B"]},
        ("B", AS_SENT),
        ("a", 'enum: Unsupported value: "a": supported values: "A", "B"'),
        ("", 'enum: Unsupported value: "": supported values: "A", "B"'),
    ],
    numericEnum=[
        INTEGER | {"enum": [1, 2]},
        (2, AS_SENT),
        (3, 'numericEnum: Unsupported value: 3: supported values: "1", "2"'),
        (
            True,
            [
                wrong_type("numericEnum", "integer", "boolean"),
                'numericEnum: Unsupported value: true: supported values: "1", "2"',
            ],
        ),
    ],
)

STRINGS = by_field(
    "strings",
    # The error speaks of bytes, but the server counts characters.
    maxLength=[SHORT, ("éé", AS_SENT), ("abc", too_long("maxLength"))],
    minLength=[
        TEXT | {"minLength": 2},
        ("ab", AS_SENT),
        ("é", in_body("minLength", '"é"', "should be at least 2 chars long")),
    ],
    pattern=[
        TEXT | {"pattern": r"^\d+$"},
        ("12", AS_SENT),
        ("12\n", in_body("pattern", r'"12\n"', r"should match '^\d+$'")),
        ("٣", in_body("pattern", '"٣"', r"should match '^\d+$'")),
    ],
    unanchored=[TEXT | {"pattern": "b"}, ("abc", AS_SENT)],
    lengthHidesPattern=[
        SHORT | {"minLength": 1, "pattern": "a"},
        ("bbb", too_long("lengthHidesPattern")),
        ("", in_body("lengthHidesPattern", '""', "should be at least 1 chars long")),
    ],
)

NUMBERS = by_field(
    "numbers",
    minimum=[
        INTEGER | {"minimum": 0},
        (0, AS_SENT),
        (-1, in_body("minimum", -1, "should be greater than or equal to 0")),
    ],
    maximum=[
        NUMBER | {"maximum": 1e6},
        (1000000, AS_SENT),
        (1234567.5, in_body("maximum", "1.2345675e+06", "should be less than or equal to 1e+06")),
    ],
    exclusiveMinimum=[
        NUMBER | {"minimum": 0, "exclusiveMinimum": True},
        (0.5, AS_SENT),
        (0, in_body("exclusiveMinimum", 0, "should be greater than 0")),
    ],
    exclusiveMaximum=[
        INTEGER | {"maximum": 5, "exclusiveMaximum": True},
        (4, AS_SENT),
        (5, in_body("exclusiveMaximum", 5, "should be less than 5")),
    ],
    multipleOf=[
        INTEGER | {"multipleOf": 3},
        (-6, AS_SENT),
        (7, in_body("multipleOf", 7, "should be a multiple of 3")),
    ],
    fraction=[
        NUMBER | {"multipleOf": 0.1},
        (0.3, AS_SENT),
        (0.35, in_body("fraction", 0.35, "should be a multiple of 0.1")),
    ],
    # Against a whole number, the server cuts the bound down to one too.
    cutBound=[
        NUMBER | {"minimum": 1.5},
        (1, AS_SENT),
        (1.25, in_body("cutBound", 1.25, "should be greater than or equal to 1.5")),
    ],
    # A bound is kept as a float.
    roundedMaximum=[
        INTEGER | {"maximum": 2**53 + 1},
        (2**53, AS_SENT),
        (
            2**53 + 1,
            in_body("roundedMaximum", 2**53 + 1, f"should be less than or equal to {2**53}"),
        ),
    ],
    roundedMinimum=[INTEGER | {"minimum": 2**53 + 1}, (2**53, AS_SENT)],
    roundedFactor=[INTEGER | {"multipleOf": 2**53 + 1}, (2**53, AS_SENT)],
)

COLLECTIONS = by_field(
    "collections",
    # The server would take an object with `items` at its top for a list.
    elements=[
        list_of(SHORT),
        (["abc", "a", "abc"], [too_long("elements[0]"), too_long("elements[2]")]),
    ],
    minItems=[
        list_of(TEXT, minItems=1),
        (["a"], AS_SENT),
        ([], in_body("minItems", 0, "should have at least 1 items")),
    ],
    maxItems=[
        list_of(INTEGER, maxItems=2),
        ([1, 1], AS_SENT),
        ([1, 2, 3], "maxItems: Too many: 3: must have at most 2 items"),
    ],
    properties=[
        with_fields(a=SHORT, b=TEXT),
        ({"b": "abc"}, AS_SENT),
        ({"a": "abc"}, too_long("properties.a")),
    ],
    additionalProperties=[
        map_of(SHORT),
        ({"a": "ab"}, AS_SENT),
        ({"a": "abc"}, too_long("additionalProperties.a")),
    ],
    minProperties=[
        map_of(TEXT, minProperties=1),
        ({"a": ""}, AS_SENT),
        ({}, in_body("minProperties", 0, "should have at least 1 properties")),
    ],
    maxProperties=[
        map_of(INTEGER, maxProperties=2),
        ({"a": 1, "b": 2}, AS_SENT),
        ({"a": 1, "b": 2, "c": 3}, "maxProperties: Too many: 3: must have at most 2 items"),
    ],
    required=[
        A_AND_B | {"required": ["a", "b"]},
        ({"a": "", "b": ""}, AS_SENT),
        ({"a": "", "b": None}, "required.b: Required value"),
        ({}, ["required.a: Required value", "required.b: Required value"]),
    ],
)

_ONLY_ONE = "must validate one and only one schema (oneOf). Found"
_ALL = "must validate all the schemas (allOf)"
JUNCTORS = by_field(
    "junctors",
    anyOf=[
        A_AND_B | {"anyOf": A_OR_B},
        ({"b": ""}, AS_SENT),
        ({"a": "", "b": ""}, AS_SENT),
        (
            {},
            [
                junctor("anyOf", "must validate at least one schema (anyOf)"),
                "anyOf.a: Required value",
            ],
        ),
    ],
    oneOf=[
        A_AND_B | {"oneOf": A_OR_B},
        ({"a": ""}, AS_SENT),
        ({"b": ""}, AS_SENT),
        ({"a": "", "b": ""}, junctor("oneOf", f"{_ONLY_ONE} 2 valid alternatives")),
        ({}, [junctor("oneOf", f"{_ONLY_ONE} none valid"), "oneOf.a: Required value"]),
    ],
    allOf=[
        A_AND_B | {"allOf": A_OR_B},
        ({"a": "", "b": ""}, AS_SENT),
        ({"a": ""}, [junctor("allOf", _ALL), "allOf.b: Required value"]),
        (
            {},
            [
                junctor("allOf", f"{_ALL}. None validated"),
                "allOf.a: Required value",
                "allOf.b: Required value",
            ],
        ),
    ],
    negated=[
        TEXT | {"not": {"enum": ["a"]}},
        ("b", AS_SENT),
        ("a", junctor("negated", "must not validate the schema (not)")),
    ],
    # Of the alternatives that fail, the server explains the one that got furthest.
    closest=[
        A_AND_B | {"anyOf": [{"required": ["a"]}, {"properties": {"b": {"maxLength": 2}}}]},
        (
            {"b": "abc"},
            [
                junctor("closest", "must validate at least one schema (anyOf)"),
                too_long("closest.b"),
            ],
        ),
    ],
)

# As YAML reads an item of a list whose text was commented out.
NULL_ITEMS = by_field(
    "nullitems",
    names=[A_AND_B | {"required": ["a", None]}, ({"a": "x"}, "names.: Required value")],
    branches=[A_AND_B | {"anyOf": [{"required": ["a"]}, None]}, ({}, AS_SENT)],
)

TABLES = [TYPES, STRINGS, NUMBERS, COLLECTIONS, JUNCTORS, NULL_ITEMS]
