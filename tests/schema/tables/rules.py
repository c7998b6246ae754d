"""`x-kubernetes-validations`: where rules run, what they report, and what stops them."""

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
    too_long,
    wrong_type,
)
from tests.support.crds import with_fields

NOT_CHECKED = (
    "<nil>: Invalid value: null: some validation rules were not checked because the object was "
    "invalid; correct the existing errors to complete validation"
)
POSITIVE = ruled(INTEGER, "self > 0", message="not positive")
FIXED = ruled(INTEGER, "self == oldSelf", message="fixed")
HAS_N = with_fields(n=INTEGER)
MISTYPED = "invalid data, expected "
IN_RULE = " evaluating rule: not positive"


def broken(path, type_name, message):
    return f'{path}: Invalid value: "{type_name}": {message}'


RULES = by_field(
    "rules",
    plain=[
        ruled(INTEGER, "self > 0"),
        (1, AS_SENT),
        (0, broken("plain", "integer", "failed rule: self > 0")),
    ],
    expression=[
        ruled(
            INTEGER,
            "self > 0",
            message="unused",
            messageExpression="self == 0 ? 'zero' : 'negative'",
        ),
        (0, broken("expression", "integer", "zero")),
    ],
    emptyExpression=[
        ruled(INTEGER, "self > 0", message="fallback", messageExpression="''"),
        (0, broken("emptyExpression", "integer", "fallback")),
    ],
    reason=[
        ruled(HAS_N, "!has(self.n)", message="no n", reason="FieldValueForbidden", fieldPath=".n"),
        ({}, AS_SENT),
        ({"n": 1}, "reason.n: Forbidden: no n"),
    ],
    failing=[
        ruled(HAS_N, "self.n > 0"),
        ({}, broken("failing", "object", "no such key: n evaluating rule: self.n > 0")),
    ],
    absent=[with_fields(n=POSITIVE | {"nullable": True}), ({}, AS_SENT), ({"n": None}, AS_SENT)],
    defaulted=[
        ruled(with_fields(n=INTEGER | {"default": 0}), "self.n > 0", message="zero"),
        ({}, broken("defaulted", "object", "zero")),
    ],
    nearlyWhole=[
        POSITIVE,
        (1.0000000001, broken("nearlyWhole", "integer", f"{MISTYPED}int, got float64{IN_RULE}")),
    ],
    listAsText=[
        ruled(TEXT | {"format": "uri"}, "size(self) > 0", message="not positive"),
        (["a"], broken("listAsText", "string", f"{MISTYPED}string, got []interface {{}}{IN_RULE}")),
    ],
    keptByTheList=[
        list_of(ruled(HAS_N, "!has(dyn(self).m)", message="seen"), **ANYTHING),
        ([{"n": 1, "m": 1}], AS_SENT),
    ],
    elements=[list_of(POSITIVE), ([1, 0], broken("elements[1]", "integer", "not positive"))],
    values=[map_of(POSITIVE), ({"a": 1, "b": 0}, broken("values[b]", "integer", "not positive"))],
    both=[
        ruled(with_fields(n=POSITIVE), "self.n != 0", message="zero"),
        ({"n": 0}, [broken("both", "object", "zero"), broken("both.n", "integer", "not positive")]),
    ],
)

TRANSITIONS = by_field(
    "transitions",
    fixed=[
        with_fields(n=FIXED),
        ({"n": 1}, AS_SENT),
        ({"n": 1}, {"n": 1}, AS_SENT),
        ({}, {"n": 1}, AS_SENT),
        ({"n": 1}, {}, AS_SENT),
        ({"n": 1}, {"n": 2}, broken("fixed.n", "integer", "fixed")),
    ],
    optional=[
        ruled(INTEGER, "self >= oldSelf.orValue(5)", message="low", optionalOldSelf=True),
        (5, AS_SENT),
        (4, broken("optional", "integer", "low")),
        (3, 4, AS_SENT),
        (7, 6, broken("optional", "integer", "low")),
    ],
    values=[map_of(FIXED), ({"a": 1}, {"a": 2, "b": 2}, broken("values[a]", "integer", "fixed"))],
    keyed=[
        keyed_by("name", n=FIXED),
        (
            [{"name": "a", "n": 1}],
            [{"name": "b", "n": 2}, {"name": "a", "n": 2}],
            broken("keyed[1].n", "integer", "fixed"),
        ),
    ],
    set=[
        ruled(set_of(INTEGER, maxItems=9), "self == oldSelf", message="fixed"),
        ([1, 2], [2, 1], AS_SENT),
        ([1, 2], [1], broken("set", "array", "fixed")),
    ],
    atomic=[
        ruled(list_of(INTEGER, maxItems=9), "self == oldSelf", message="fixed"),
        ([1, 2], [2, 1], broken("atomic", "array", "fixed")),
    ],
)


def always_broken(schema):
    return ruled(schema, "false", message="ran")


# Rules may assume that types, sizes, enums and required fields hold. Other errors let them run.
STOPPED_RULES = by_field(
    "stopped-rules",
    type=[always_broken(TEXT), (1, [wrong_type("type", "string", "integer"), NOT_CHECKED])],
    format=[
        always_broken(TEXT | {"format": "ipv4"}),
        ("a", [wrong_type("format", "ipv4", "a"), NOT_CHECKED]),
    ],
    maxLength=[always_broken(SHORT), ("abc", [too_long("maxLength"), NOT_CHECKED])],
    maxItems=[
        always_broken(list_of(INTEGER, maxItems=2)),
        ([1, 2, 3], ["maxItems: Too many: 3: must have at most 2 items", NOT_CHECKED]),
    ],
    enum=[
        always_broken(TEXT | {"enum": ["a"]}),
        ("b", ['enum: Unsupported value: "b": supported values: "a"', NOT_CHECKED]),
    ],
    required=[
        always_broken(HAS_N | {"required": ["n"]}),
        ({}, ["required.n: Required value", NOT_CHECKED]),
    ],
    pattern=[
        always_broken(TEXT | {"pattern": "a"}),
        ("b", [in_body("pattern", '"b"', "should match 'a'"), broken("pattern", "string", "ran")]),
    ],
    set=[
        always_broken(set_of(INTEGER)),
        ([1, 1], ["set[1]: Duplicate value: 1", broken("set", "array", "ran")]),
    ],
)


def deep(rule):
    return [ruled(INTEGER, rule, message="not one"), (1, AS_SENT)]


DEEP_RULES = by_field(
    "deeprules",
    choices=deep("self == 1 ? true : " * 200 + "false"),
    brackets=deep("(" * 240 + "self == 1" + ")" * 240),
    calls=deep("int(" * 200 + "self" + ")" * 200 + " == 1"),
    sums=deep("self" + " + 0" * 240 + " == 1"),
)

TABLES = [RULES, TRANSITIONS, STOPPED_RULES, DEEP_RULES]
