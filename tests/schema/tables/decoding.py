"""What is dropped from an object and filled into it, before anything is checked."""

from tests.schema.tables.model import (
    ANYTHING,
    AS_SENT,
    INTEGER,
    TEXT,
    Case,
    Table,
    by_field,
    list_of,
    map_of,
    stored,
    unknown,
)
from tests.support.crds import with_fields

KNOWN = with_fields(a=TEXT)
DEFAULTED = TEXT | {"default": "d"}

PRUNING = by_field(
    "pruning",
    object=[
        KNOWN,
        ({"a": None}, stored({})),
        ({"A": ""}, unknown("object.A")),
        ({"c": None, "b": 1}, unknown("object.b", "object.c")),
        ({"metadata": {}}, unknown("object.metadata")),
    ],
    list=[list_of(KNOWN), ([{"a": None}], stored([{}])), ([{}, {"b": 1}], unknown("list[1].b"))],
    map=[map_of(KNOWN), ({"x": None}, stored({})), ({"x": {"b": 1}}, unknown("map.x.b"))],
    nullable=[with_fields(a=TEXT | {"nullable": True}), ({"a": None}, AS_SENT)],
    anything=[ANYTHING, ({"a": [None, {"b": None}]}, AS_SENT), ([{"a": 1}], AS_SENT)],
    # Pruning starts again inside a field that has a schema.
    preserving=[
        with_fields(known=KNOWN) | ANYTHING,
        ({"other": {"b": 1}}, AS_SENT),
        ({"known": {"b": 1}}, unknown("preserving.known.b")),
    ],
)

_MISSPELT = {"metadata": {"name": "a", "label": {}}, "spec": {"a": "", "b": 1}, "other": 1}
_UNKNOWN = ("metadata.label", "other", "spec.b")
FIELD_VALIDATION = Table(
    "field-validation",
    {"spec": KNOWN},
    [
        Case("strict", _MISSPELT, unknown(*_UNKNOWN)),
        Case(
            "warn",
            _MISSPELT,
            {"spec": {"a": ""}},
            field_validation="warn",
            warnings=tuple(f'unknown field "{path}"' for path in _UNKNOWN),
        ),
        Case("ignore", _MISSPELT, {"spec": {"a": ""}}, field_validation="ignore"),
    ],
)

DEFAULTS = by_field(
    "defaults",
    field=[
        with_fields(a=DEFAULTED),
        ({}, stored({"a": "d"})),
        ({"a": None}, stored({"a": "d"})),
        ({"a": ""}, AS_SENT),
        ({"a": "old"}, {}, stored({"a": "d"})),
    ],
    zero=[with_fields(a=INTEGER | {"default": 0}), ({}, stored({"a": 0}))],
    nullable=[
        with_fields(a=DEFAULTED | {"nullable": True}),
        ({}, stored({"a": "d"})),
        ({"a": None}, AS_SENT),
    ],
    required=[with_fields(a=DEFAULTED) | {"required": ["a"]}, ({}, stored({"a": "d"}))],
    absentParent=[with_fields(a=with_fields(b=DEFAULTED)), ({}, AS_SENT)],
    defaultedParent=[
        with_fields(a=with_fields(b=DEFAULTED) | {"default": {}}),
        ({}, stored({"a": {"b": "d"}})),
    ],
    elements=[list_of(DEFAULTED), (["a", None], stored(["a", "d"]))],
    inItems=[list_of(with_fields(a=DEFAULTED)), ([{}], stored([{"a": "d"}]))],
    values=[map_of(DEFAULTED), ({"x": None}, stored({"x": "d"}))],
    inValues=[map_of(with_fields(a=DEFAULTED)), ({"x": {}}, stored({"x": {"a": "d"}}))],
)

TABLES = [PRUNING, FIELD_VALIDATION, DEFAULTS]
