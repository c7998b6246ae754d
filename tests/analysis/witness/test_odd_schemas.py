"""Schemas that install, and that once ended a search in a traceback or kept it from ending."""

from functools import reduce

import pytest

from tests.analysis.witness.samples import (
    NUMBER,
    TRIO,
    constraints,
    is_only_for,
    list_of,
    ruled,
    search_of,
    text,
)
from upgradegate._analysis.witness.patterns import matching

SET = {"x-kubernetes-list-type": "set"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "wrap",
    [
        lambda inner: {"type": "array", "items": inner, "minItems": 1},
        lambda inner: {"type": "object", "additionalProperties": inner, "minProperties": 1},
    ],
    ids=["lists", "maps"],
)
def test_the_deepest_field_that_a_file_can_hold_is_reached(wrap):
    search = search_of(reduce(lambda inner, _: wrap(inner), range(185), text()))
    deepest = constraints(search)[-1].node
    assert len(search.reaching(deepest).path) == 186


@pytest.mark.slow
def test_a_deep_rule_is_followed():
    rule = "self.a == 1" + " == true" * 200
    search = search_of(ruled(TRIO | {"required": ["a"]}, rule))
    (rule,) = constraints(search, "rule")
    assert is_only_for(search.breaking(rule), rule)


def test_a_part_of_a_text_may_be_read_at_a_negative_index():
    search = search_of(ruled(text(), "self.split('/')[-5] == 'a'"))
    (rule,) = constraints(search, "rule")
    assert is_only_for(search.breaking(rule), rule)


def test_items_that_must_differ_stay_within_64_bits():
    search = search_of(list_of(NUMBER | {"multipleOf": 2**62}, minItems=5, **SET))
    assert search.reaching(search.resource.schema.properties["spec"]) is None


def test_repeats_inside_repeats_give_texts_of_a_bounded_length():
    texts = list(matching("^" + "(" * 60 + "a" + ")+" * 60 + "$"))
    assert texts[0] == "a"
    assert max(map(len, texts)) < 100_000
