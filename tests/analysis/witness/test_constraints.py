"""A constraint is left out only if it cannot fail."""

import pytest

from tests.analysis.witness.samples import (
    NUMBER,
    blamed,
    constraints,
    keyed_list,
    list_of,
    ruled,
    search_of,
    text,
)
from tests.support.crds import with_fields

MODE = {"type": "string", "enum": ["On", "Off"]}
FIELDS = {
    **with_fields(
        mode=MODE,
        other=MODE,
        size={**NUMBER, "default": 1},
        maybe={**NUMBER, "default": 1, "nullable": True},
        names=list_of(NUMBER),
    ),
    "required": ["mode", "names"],
}


@pytest.mark.parametrize(
    ("spec", "keyword"),
    [
        (list_of(NUMBER, maxLength=1), "maxLength"),
        (list_of(NUMBER, pattern="^a$"), "pattern"),
        (text(pattern="^[a-z]*"), "pattern"),
        (text(minimum=1), "minimum"),
        (text(format="password"), "format"),
        ({**FIELDS, "minProperties": 2}, "minProperties"),
        ({**FIELDS, "maxProperties": 5}, "maxProperties"),
        ({**FIELDS, "required": ["size"]}, "required"),
        (ruled(FIELDS, "has(self.mode)"), "rule"),
        (ruled(FIELDS, "!has(oldSelf.size) || has(self.size)"), "rule"),
        (ruled(FIELDS, "self.mode == 'On' || self.mode in ['Off']"), "rule"),
        (ruled(FIELDS, "self.names.size() < 9"), "rule"),
        (ruled(NUMBER, "self >= 0 || self < 0"), "rule"),
        (keyed_list(with_fields(name=ruled(text(), "self == oldSelf")), "name"), "rule"),
    ],
)
def test_what_cannot_fail_is_left_out(spec, keyword):
    assert constraints(search_of(spec), keyword) == []


@pytest.mark.parametrize(
    ("spec", "keyword"),
    [
        (text(pattern="^.*$"), "pattern"),
        ({**FIELDS, "minProperties": 3}, "minProperties"),
        ({**FIELDS, "maxProperties": 4}, "maxProperties"),
        (ruled({**NUMBER, "minimum": 1}, "self > 0"), "rule"),
        (ruled(text(pattern="^a$"), "self != 'b'"), "rule"),
        (ruled(FIELDS, "has(self.maybe)"), "rule"),
        (ruled(FIELDS, "self.mode == 'On'"), "rule"),
        (ruled(FIELDS, "self.other in ['On', 'Off']"), "rule"),
        (ruled(FIELDS, "self.mode == oldSelf.mode"), "rule"),
        (ruled(FIELDS, "self.names.size() < 8"), "rule"),
    ],
)
def test_what_only_looks_so_is_kept_and_broken(spec, keyword):
    search = search_of(spec)
    (constraint,) = constraints(search, keyword)
    assert constraint.location in blamed(search.breaking(constraint))
