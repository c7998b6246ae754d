"""`x-kubernetes-validations`. The wording here is the server's; see the differential test."""

import pytest

from tests.schema.install.samples import TEXT, record, ruled
from upgradegate._kube.releases import DEFAULT_RELEASE, KubeVersion
from upgradegate._schema.errors import ROOT
from upgradegate._schema.tree import Schema
from upgradegate._schema.write.ratchet import ABSENT
from upgradegate._schema.write.rules.check import check_rules

INTEGER = {"type": "integer"}
TEXTS = {"type": "array", "items": TEXT}


def keyed(item):
    keywords = {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]}
    return {"type": "array", "items": item, **keywords}


def errors(schema, value, old=ABSENT, version=DEFAULT_RELEASE, ratcheted=None):
    root = schema if isinstance(schema, Schema) else Schema(record(spec=schema))
    old = old if old is ABSENT else {"spec": old}
    found = check_rules(root, {"spec": value}, old, path=ROOT, version=version, ratcheted=ratcheted)
    return [error.render(version) for error in found]


@pytest.mark.parametrize(
    ("schema", "value", "rule"),
    [
        ({"type": "number"}, 1, "self / 2.0 == 0.5"),
        ({**TEXT, "format": "date"}, "2024-02-29", "self.getDayOfYear() == 59"),
        ({**TEXT, "format": "date-time"}, "1970-01-01T01:00:00+01:00", "self == timestamp(0)"),
        ({**TEXT, "format": "duration"}, "2 days", "self == duration('48h')"),
        ({**TEXT, "format": "byte"}, "YQ==", "self == b'a'"),
        (record(**{"a-b": TEXT}), {"a-b": "x"}, "self.a__dash__b == 'x'"),
        (record(namespace=TEXT), {"namespace": "x"}, "self.namespace == self.__namespace__"),
        (record(a={**TEXT, "nullable": True}), {"a": None}, "!has(self.a)"),
        ({**TEXTS, "x-kubernetes-list-type": "set"}, ["b", "a"], "self + ['a'] == ['a', 'b']"),
        ({"type": "array", "items": {"type": "number"}}, [], "self.sum() + 0.5 == 0.5"),
        (
            {"type": "array", "items": {**TEXT, "format": "duration"}},
            [],
            "self.sum() < duration('1s')",
        ),
    ],
)
def test_values_are_typed_by_their_schema(schema, value, rule):
    assert errors(ruled(schema, rule), value) == []
    assert errors(ruled(schema, f"!({rule})", message="no"), value) == [
        f'spec: Invalid value: "{schema["type"]}": no'
    ]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, 'spec: Invalid value: "object": failed rule: self.a > 1'),
        ({"messageExpression": "'got ' + string(self.a)"}, 'spec: Invalid value: "object": got 1'),
        ({"messageExpression": "self.b", "message": "m"}, 'spec: Invalid value: "object": m'),
        (
            {"message": "m", "reason": "FieldValueForbidden", "fieldPath": ".a"},
            "spec.a: Forbidden: m",
        ),
        ({"reason": "FieldValueDuplicate"}, 'spec: Duplicate value: "object"'),
    ],
)
def test_wording(options, expected):
    assert errors(ruled(record(a=INTEGER, b=TEXT), "self.a > 1", **options), {"a": 1}) == [expected]


def test_a_function_that_we_lack_is_an_error():
    [error] = errors(ruled(TEXT, "true || self.shout()"), "a")
    assert "rule compile error: compilation failed" in error


def test_a_transition_rule_pairs_the_items_of_a_map_list_by_key():
    schema = keyed(record(name=TEXT, port=ruled(INTEGER, "self == oldSelf", message="fixed")))
    old = [{"name": "a", "port": 1}, {"name": "b", "port": 2}]
    new = [{"name": "b", "port": 2}, {"name": "c", "port": 3}, {"name": "a", "port": 4}]
    assert errors(schema, new) == []
    assert errors(schema, new, old) == ['spec[2].port: Invalid value: "integer": fixed']


def test_optional_old_self_also_runs_on_create():
    schema = ruled(INTEGER, "self >= oldSelf.orValue(5)", optionalOldSelf=True)
    assert (len(errors(schema, 4)), len(errors(schema, 4, 3))) == (1, 0)


def test_an_unchanged_violation_is_ratcheted_but_an_evaluation_error_is_not():
    schema = record(a=ruled(INTEGER, "self > 1"), b=ruled(INTEGER, "1 / self > 0"), c=INTEGER)
    ratcheted = []
    assert errors(schema, {"a": 0, "b": 0, "c": 1}, {"a": 0, "b": 0}, ratcheted=ratcheted) == [
        'spec.b: Invalid value: "integer": division by zero evaluating rule: 1 / self > 0'
    ]
    assert [str(error.path) for error in ratcheted] == ["spec.a"]


def test_an_old_value_of_another_type_fails_only_the_rules_that_use_it():
    fields, old = record(a=INTEGER, b=INTEGER), {"a": "text", "b": 1}
    assert errors(ruled(fields, "self.b == oldSelf.b"), {"a": 1, "b": 1}, old) == []
    [error] = errors(ruled(fields, "self.a == oldSelf.a"), {"a": 1, "b": 1}, old)
    assert "invalid data, expected int, got string evaluating rule" in error


@pytest.mark.parametrize(("version", "count"), [(KubeVersion.V1_33, 1), (KubeVersion.V1_34, 0)])
def test_an_object_with_a_null_field_equals_itself_only_from_1_34(version, count):
    schema = ruled(record(a={**TEXT, "nullable": True}), "self == oldSelf")
    assert len(errors(schema, {"a": None}, {"a": None}, version)) == count


def test_a_runaway_rule_stops_all_the_rest():
    unique = ruled(TEXTS, "self.all(a, self.exists_one(b, a == b))", message="unique")
    schema = record(names=unique, later=ruled(TEXT, "false"))
    assert len(errors(schema, {"names": [str(n) for n in range(500)]})) == 0
    assert errors(schema, {"names": [str(n) for n in range(5000)], "later": ""}) == [
        "spec.names: Invalid value: \"array\": 'operation cancelled: actual cost limit exceeded': "
        "no further validation rules will be run due to call cost exceeds limit for rule: unique"
    ]


def test_a_remembered_value_still_spends_the_budget():
    item = ruled(TEXT, "self.contains(self)")
    [error] = errors({"type": "array", "items": item}, ["x" * 1000] * 1100)
    assert error.startswith("spec[999]: ")
    assert "running out of cost budget" in error


def test_a_remembered_value_is_not_taken_for_a_similar_one_or_for_an_update():
    rules = [{"rule": "type(self) == int"}, {"rule": "self == oldSelf"}]
    schema = Schema(record(spec={"x-kubernetes-validations": rules}))
    writes = [(1, ABSENT), (True, ABSENT), (True, ABSENT), (1.0, ABSENT), (1, 2)]
    assert [len(errors(schema, *write)) for write in writes] == [0, 1, 1, 1, 1]


@pytest.mark.parametrize("in_a_list", [False, True])
def test_a_value_below_an_untyped_one_is_still_typed_for_its_own_rule(in_a_list):
    number = {"type": "number", "x-kubernetes-validations": [{"rule": "type(self) == double"}]}
    untyped = {"items": number} if in_a_list else {"properties": {"b": number}}
    outer = {"type": "object", "x-kubernetes-validations": [{"rule": "true"}]}
    root = Schema({"properties": {"spec": outer | {"properties": {"a": untyped}}}})
    value = {"spec": {"a": [1] if in_a_list else {"b": 1}}}
    assert check_rules(root, value, ABSENT, path=ROOT, version=KubeVersion.V1_34) == []
