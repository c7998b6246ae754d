"""What lint adds to the server's word on cost. The cluster tests check the figures themselves."""

import pytest

from tests.schema.install.cases import many_rules
from tests.schema.install.samples import SHORT, TEXT, array, crd_with_spec, mapping, record, ruled
from upgradegate._kube.releases import DEFAULT_RELEASE
from upgradegate._schema.install.verdict import lint_crd

UNIQUE = "self.all(a, self.exists_one(b, a == b))"
MATCHES = "self.matches('^[a-z0-9]+$')"


def first_error(spec):
    return lint_crd(crd_with_spec(spec), DEFAULT_RELEASE).errors[0]


@pytest.mark.parametrize(
    ("spec", "hint"),
    [
        (ruled(array(TEXT), UNIQUE), "add maxItems to spec, maxLength to spec[*]"),
        (ruled(array(SHORT), UNIQUE), "add maxItems to spec"),
        (ruled(array(TEXT, maxItems=20), UNIQUE), "add maxLength to spec[*]"),
        (record(a=mapping(ruled(SHORT, MATCHES))), "add maxProperties to spec.a"),
        (
            ruled(record(a=array(SHORT), unread=array(TEXT)), UNIQUE.replace("self", "self.a")),
            "add maxItems to spec.a",
        ),
        (
            ruled(record(a=array(SHORT), b=TEXT), "self.a.all(x, x.contains(x) || self.b == 'b')"),
            "add maxItems to spec.a",
        ),
        (
            ruled(array({"type": "integer"}, maxItems=5000), UNIQUE),
            "simplify the rule, or lower maxItems of spec",
        ),
        (
            ruled({"type": "integer"}, "string(self).contains('1')"),
            "the server cannot bound the size of the value at `string(`: do without it",
        ),
    ],
)
def test_the_hint_names_what_the_cost_depends_on(spec, hint):
    assert first_error(spec).hint == hint


def test_following_the_hint_gets_the_crd_accepted():
    bounded = ruled(array(SHORT, maxItems=100), UNIQUE)
    assert lint_crd(crd_with_spec(bounded), DEFAULT_RELEASE).errors == []


def test_a_rule_shows_its_cost_and_how_often_it_can_run():
    error = first_error(array(ruled(SHORT, MATCHES), maxItems=1_000_000))
    assert error.notes == [
        "cost 16,000,000: 160.0% of the budget for one rule",
        "16 for each of up to 1,000,000 values",
    ]


def test_the_total_shows_each_rules_share():
    *blamed, total = lint_crd(many_rules(25), DEFAULT_RELEASE).errors
    assert [error.path.parts[-4] for error in blamed] == ["f24", "f23", "f22", "f21"]
    assert total.notes[0] == "shares of the budget of 100,000,000:"
    assert total.notes[1].split(maxsplit=1) == ["4.0%", "spec.f24: self.all(a, a.contains('x'))"]
    assert len(total.notes) == 1 + 25
