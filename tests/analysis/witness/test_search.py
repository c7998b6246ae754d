"""What the search finds is what the write path does."""

import json
import os
import subprocess
import sys

import pytest

from tests.analysis.witness.samples import (
    FIELDS,
    NUMBER,
    TRIO,
    UNION,
    blamed,
    constraints,
    crd_from,
    every_field_crd,
    is_only_for,
    list_of,
    ruled,
    search_of,
    text,
)
from tests.support.crds import crd_of, served, widget_crd, with_fields
from tests.support.paths import ROOT
from upgradegate._analysis.steps import replay
from upgradegate._analysis.witness.search import Search
from upgradegate._schema.write.ratchet import ABSENT


def spec_node(search, *names):
    node = search.resource.schema
    for name in ("spec", *names):
        node = node.properties[name]
    return node


@pytest.mark.parametrize("name", FIELDS)
def test_each_constraint_is_broken_alone_in_spec_and_status(name):
    fields = with_fields(**{name: FIELDS[name]})
    search = search_of(fields, status=fields)
    assert constraints(search)
    for constraint in constraints(search):
        witness = search.breaking(constraint)
        assert witness and is_only_for(witness, constraint), constraint
        assert (witness[-1].write == "status") == constraint.field.startswith("status")


def test_the_minimal_object_has_only_what_keywords_and_rules_call_for():
    schema = {**with_fields(spec=UNION, other=NUMBER), "required": ["spec"]}
    schema = ruled(schema, "self.metadata.name == 'cluster'")
    crd = crd_from(crd_of("Widget", "example.com", served("v1", schema)))
    assert Search(crd.resource("v1")).minimal() == {
        "apiVersion": "example.com/v1",
        "kind": "Widget",
        "metadata": {"name": "cluster"},
        "spec": {"type": "A", "a": 1},
    }


def test_reaching_one_member_of_a_union_drops_the_other():
    search = search_of(UNION)
    placed = search.reaching(spec_node(search, "b"))
    assert (placed.object["spec"], placed.path) == ({"type": "B", "b": "aa"}, ("spec", "b"))


def test_having_keeps_the_value_and_mends_the_rest():
    search = search_of(UNION)
    assert search.having(spec_node(search, "type"), "B").object["spec"].keys() == {"type", "b"}
    assert search.having(spec_node(search, "a"), ABSENT).object["spec"]["type"] == "B"
    assert search.having(spec_node(search, "type"), "C") is None
    assert search.having(spec_node(search, "type"), ABSENT) is None


def test_variations_are_accepted_and_follow_the_hints():
    search, other = (search_of(with_fields(a={**NUMBER, "maximum": most})) for most in (900, 700))
    found = list(search.variations(spec_node(search, "a"), [spec_node(other, "a")]))
    assert all(search.writes(each.object)[-1].accepted for each in found)
    assert {None, 700, 701, 900} <= {each.object["spec"].get("a") for each in found}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (text(pattern="^[a-z]+(-[0-9])?$"), text(pattern="^[a-z]+$")),
        (text(pattern="^x[0-9]+$"), text(pattern="^x[0-9]+$", maxLength=40)),
        ({"type": "string", "enum": ["A", "B", "C"]}, {"type": "string", "enum": ["A", "B"]}),
        ({**NUMBER, "multipleOf": 7}, {**NUMBER, "multipleOf": 7, "maximum": 100}),
        (ruled(NUMBER, "self >= oldSelf"), ruled(NUMBER, "self == oldSelf")),
    ],
)
def test_a_second_judge_accepts_what_the_first_refuses(old, new):
    before, after = (search_of(with_fields(a=each)) for each in (old, new))
    known = {(each.keyword, each.value) for each in constraints(before)}
    (added,) = [each for each in constraints(after) if (each.keyword, each.value) not in known]
    witness = after.breaking(added, accepted_by=before.resource)
    assert is_only_for(witness, added)
    assert all(step.accepted for step in replay(before.resource, witness))
    assert after.breaking(added, accepted_by=after.resource) is None


@pytest.mark.parametrize(
    ("spec", "error"),
    [
        (ruled(TRIO, "!has(self.a) || self.b > 0"), "no such key: b"),
        (ruled(list_of(TRIO), "self.all(x, x.c > 0)"), "no such key: c"),
        (ruled(TRIO, "self.a == oldSelf.a"), "no such key: a"),
        (ruled(list_of(NUMBER), "self[0] > 0"), "index out of bounds"),
        (ruled(text(), "int(self) > 0"), "type conversion error"),
        (
            ruled({**with_fields(a={**NUMBER, "nullable": True}), "required": ["a"]}, "self.a > 0"),
            "no such key: a",
        ),
    ],
)
def test_faulting_finds_an_evaluation_error(spec, error):
    search = search_of(spec)
    (rule,) = constraints(search, "rule")
    witness = search.faulting(rule)
    assert is_only_for(witness, rule)
    assert error in witness[-1].result.message


@pytest.mark.parametrize("rule", ["!has(self.a) || self.a > 0", "self.a > 0 || !has(self.a)"])
def test_a_guarded_rule_has_no_fault(rule):
    search = search_of(ruled(TRIO, rule))
    assert search.faulting(*constraints(search, "rule")) is None


def test_a_status_that_locks_the_spec_is_written_before_the_update():
    crd = widget_crd(text(), {**with_fields(phase=text()), "default": {"phase": "New"}})
    root = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    root |= ruled(root, "self.status.phase != 'Done' || self.spec == oldSelf.spec")
    root["required"] = ["spec"]
    search = Search(crd_from(crd).resource("v1"))
    (rule,) = constraints(search, "rule")
    witness = search.breaking(rule)
    assert is_only_for(witness, rule)
    assert [step.write for step in witness] == ["create", "status", "update"]
    assert "failed rule" in witness[-1].result.message


def test_a_constraint_that_cannot_fail_alone_fails_with_another():
    search = search_of(text(enum=["A"]))
    enum, length = constraints(search)
    assert blamed(search.breaking(length)) == {enum.location, length.location}


@pytest.mark.parametrize("spec", [list_of(NUMBER, maxItems=100_000), text(maxLength=2**40)])
def test_a_huge_value_is_not_built(spec):
    search = search_of(spec)
    (limit,) = constraints(search)
    assert search.breaking(limit) is None
    assert "too large" in search.why_unreached(limit)


@pytest.mark.parametrize(
    "field",
    [
        ruled(NUMBER, "self > 5", "self < 5"),
        text(minLength=2**40, maxLength=2**41),
        list_of(NUMBER, minItems=10**9, maxItems=10**9),
        text(pattern="^a$b"),
        ruled({**TRIO, "x-kubernetes-int-or-string": True}, "self.a > 0"),
    ],
)
def test_a_field_with_no_valid_value_is_not_reached(field):
    search = search_of(with_fields(a=field))
    assert search.reaching(spec_node(search, "a")) is None


@pytest.mark.parametrize("root", [{"enum": ["a"]}, {"x-kubernetes-int-or-string": True}])
def test_a_root_that_takes_no_object_has_no_minimal_one(root):
    crd = crd_from(crd_of("Widget", "example.com", served("v1", {**TRIO, **root})))
    search = Search(crd.resource("v1"))
    assert search.minimal() is None
    assert all(blamed(search.breaking(each)) for each in constraints(search))


def all_witnesses(order):
    search = Search(every_field_crd().resource("v1"))
    in_spec = [each for each in constraints(search) if each.field.startswith("spec")]
    found = [[step.as_json() for step in search.breaking(each)] for each in in_spec[::order]]
    return json.dumps(found[::order])


def test_answers_depend_on_neither_the_order_of_questions_nor_the_hash_seed():
    code = f"from {__name__} import all_witnesses; print(all_witnesses(-1))"
    environment = {**os.environ, "PYTHONHASHSEED": "7"}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=environment)
    assert printed.decode().strip() == all_witnesses(1)
