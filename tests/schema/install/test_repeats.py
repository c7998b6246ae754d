"""A Go type that stands in many fields is decoded and checked once, and no error is lost."""

import random
from collections import Counter

import pytest

from tests.schema.install.damage import damaged
from tests.schema.install.samples import (
    SHORT,
    TEXT,
    array,
    crd_with_root,
    crd_with_spec,
    mapping,
    messages,
    record,
    ruled,
)
from tests.support.fuzzing import fuzz_cases, fuzz_seed
from tests.support.work import calls_made
from upgradegate._kube.objects import deep_copy
from upgradegate._kube.releases import DEFAULT_RELEASE
from upgradegate._schema.install import go_types
from upgradegate._schema.install.verdict import lint_crd

PLACES = [
    lambda part: part,
    array,
    lambda part: array(part, maxItems=3),
    mapping,
    lambda part: part | {"x-kubernetes-embedded-resource": True},
    lambda part: record(metadata=part) | {"x-kubernetes-embedded-resource": True},
    lambda part: {"type": "object", "not": {"properties": part.get("properties")}},
    lambda part: ruled(record(inner=part), "has(self.inner)"),
]


def spec_of(crd):
    return crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]


@pytest.mark.parametrize(
    ("first", "second", "field", "words"),
    [
        (mapping, PLACES[0], TEXT | {"default": 1}, "[b].properties[kind].default: Invalid"),
        (PLACES[0], PLACES[4], {"type": "integer"}, "[b].properties[kind].type: Invalid"),
        (PLACES[2], array, ruled(SHORT, "self.matches('^[a-z]+[0-9]*-(a|b|c)$')"), "[b].items"),
    ],
    ids=["a default outside a map", "a resource's kind", "a rule's cost"],
)
def test_fields_that_are_sound_in_one_place_are_refused_in_another(first, second, field, words):
    part = record(kind=field)
    assert messages(crd_with_spec(record(a=first(part)))) == []
    assert words in messages(crd_with_spec(record(a=first(part), b=second(part))))[0]


def test_a_repeated_fault_is_reported_at_each_place():
    part = record(untyped={}, misspelt=TEXT | {"maxlength": 1})
    report = lint_crd(crd_with_spec(record(a=part, b=part)), DEFAULT_RELEASE)
    assert (len(report.errors), len(report.refused_fields)) == (2, 2)


def test_true_is_no_repeat_of_one():
    parts = [record(n={"type": "integer", "default": each}) for each in (1, True)]
    [error] = messages(crd_with_spec(record(a=parts[0], b=parts[1])))
    assert "[b].properties[n].default" in error


def test_repeats_cost_little():
    def work(copies):
        part = record(**{f"f{number}": SHORT for number in range(100)})
        crd = deep_copy(crd_with_spec(record(**{f"c{number}": part for number in range(copies)})))
        return calls_made(lambda: messages(crd))

    work(1)
    assert work(20) < 2 * work(1)


def test_a_damaged_type_in_random_places_gets_the_report_of_a_full_check(monkeypatch):
    rng, outcomes = random.Random(fuzz_seed()), Counter()
    sound = crd_with_spec(record(name=SHORT, kind=TEXT, list=array(record(a=SHORT), maxItems=5)))
    unshared = go_types.SCHEMA.fields["properties"]._replace(often_repeats=False)
    for _ in range(fuzz_cases(300)):
        try:
            part = spec_of(damaged(rng, sound))
            copies = {name: rng.choice(PLACES)(part) for name in "abc"}
        except (LookupError, TypeError, AttributeError):
            continue  # The damage was above the type.
        crd = deep_copy(crd_with_root(record(**copies)))
        report = lint_crd(crd, DEFAULT_RELEASE)
        with monkeypatch.context() as patch:
            patch.setitem(go_types.SCHEMA.fields, "properties", unshared)
            assert report == lint_crd(crd, DEFAULT_RELEASE), crd
        outcomes[bool(report.errors)] += 1
    assert min(outcomes[True], outcomes[False]) > 10
