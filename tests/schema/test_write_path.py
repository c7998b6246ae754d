"""The write path's behaviour by example. The differential test compares it with a server."""

import copy

import pytest

from tests.support.crds import widget, widget_crd, with_fields
from upgradegate import Validator

TEXT = {"type": "string"}
SHORT = {"type": "string", "maxLength": 2}
NAMED_ITEMS = {
    "type": "array",
    "x-kubernetes-list-type": "map",
    "x-kubernetes-list-map-keys": ["name"],
    "items": {**with_fields(name=TEXT, code=SHORT), "required": ["name"]},
}


def messages(result):
    return [error.message for error in result.errors]


@pytest.mark.parametrize(
    ("schema", "sent", "stored"),
    [
        (with_fields(s=TEXT), {"s": None}, {}),
        (with_fields(b={**TEXT, "nullable": True}), {"b": None}, {"b": None}),
        (with_fields(m={**TEXT, "default": "d"}), {"m": None}, {"m": "d"}),
        ({**with_fields(m={**TEXT, "default": "d"}), "required": ["m"]}, {}, {"m": "d"}),
        (
            with_fields(a={**with_fields(b={**TEXT, "default": "d"}), "default": {}}),
            {},
            {"a": {"b": "d"}},
        ),
        (with_fields(i={"type": "integer"}), {"i": 1.0}, {"i": 1}),
        ({"x-kubernetes-preserve-unknown-fields": True}, {"a": [None]}, {"a": [None]}),
    ],
)
def test_nulls_and_defaults(schema, sent, stored):
    assert Validator(widget_crd(schema)).create(widget(sent)).stored["spec"] == stored


@pytest.mark.parametrize(
    ("schema", "value", "message"),
    [
        ({**TEXT, "pattern": r"^\d+$"}, "12\n", r"""Invalid value: "12\n": spec in body should"""),
        ({**TEXT, "pattern": r"^\d+$"}, "٣", r"should match '^\d+$'"),
        ({**TEXT, "pattern": "^(a+)+$"}, "a" * 5000 + "b", "should match"),
        ({**TEXT, "enum": ["A"]}, "", 'spec: Unsupported value: "": supported values: "A"'),
        ({**TEXT, "format": "ipv4"}, "1.2.3", 'must be of type ipv4: "1.2.3"'),
        ({"type": "integer", "enum": [1]}, True, 'must be of type integer: "boolean"'),
        ({"type": "number", "maximum": 1e6}, 1234567.5, "1.2345675e+06: spec in body should be"),
        ({"x-kubernetes-int-or-string": True}, 1.5, 'must be of type integer,string: "number"'),
        ({**TEXT, "not": {"enum": ["a"]}}, "a", '"spec" must not validate the schema (not)'),
        (NAMED_ITEMS, [{"name": "a"}] * 3, 'spec[1]: Duplicate value: {"name":"a"}'),
        (NAMED_ITEMS, [{}], "spec[0].name: Required value"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_broken_constraint_is_refused_in_the_servers_words(schema, value, message):
    assert message in Validator(widget_crd(schema)).create(widget(value)).message


@pytest.mark.parametrize(
    ("version", "bytes_word", "null"),
    [("1.32", "bytes", '"null"'), ("1.33", "bytes", '"null"'), ("1.34", "byte", "null")],
)
def test_wording_follows_the_release_and_a_size_error_stops_rules(version, bytes_word, null):
    schema = {**TEXT, "maxLength": 1, "x-kubernetes-validations": [{"rule": "false"}]}
    result = Validator(widget_crd(schema), kube_version=version).create(widget("ab"))
    assert messages(result) == [
        f"spec: Too long: may not be more than 1 {bytes_word}",
        f"<nil>: Invalid value: {null}: some validation rules were not checked because the object "
        "was invalid; correct the existing errors to complete validation",
    ]


def test_unknown_fields_are_refused_warned_of_or_dropped():
    crd, obj = widget_crd(with_fields(a=TEXT)), widget({"b": 1})
    strict, warn, ignore = (
        Validator(crd, field_validation=mode).create(obj) for mode in ("strict", "warn", "ignore")
    )
    assert strict.message.endswith('strict decoding error: unknown field "spec.b"')
    assert (warn.stored["spec"], warn.warnings) == ({}, ('unknown field "spec.b"',))
    assert (ignore.stored["spec"], ignore.warnings) == ({}, ())


def test_status_is_written_only_through_its_subresource():
    validator = Validator(widget_crd(TEXT, with_fields(code=SHORT)))
    created = validator.create(widget("a", status={"code": "too long"})).stored
    reported = validator.update_status(widget("b", status={"code": "ok"}), old=created).stored
    updated = validator.update(widget("c", status={"code": "no"}), old=reported).stored

    assert "status" not in created
    assert (reported["spec"], reported["metadata"]["generation"]) == ("a", 1)
    assert (updated["status"], updated["metadata"]["generation"]) == ({"code": "ok"}, 2)


@pytest.mark.parametrize(
    ("list_schema", "accepted"),
    [(NAMED_ITEMS, True), ({"type": "array", "items": NAMED_ITEMS["items"]}, False)],
)
def test_an_invalid_item_ratchets_only_where_it_can_be_paired(list_schema, accepted):
    validator = Validator(widget_crd(list_schema))
    old = widget([{"name": "a", "code": "too long"}])

    assert validator.update(old, old=old)
    assert bool(validator.update(widget([{"name": "b"}, *old["spec"]]), old=old)) is accepted
    assert not validator.update(widget([{"name": "a", "code": "also long"}]), old=old)


@pytest.mark.parametrize(("release", "accepted"), [("1.32", False), ("1.33", True)])
def test_status_writes_ratchet_from_1_33(release, accepted):
    validator = Validator(widget_crd(TEXT, with_fields(a=SHORT, b=TEXT)), kube_version=release)
    old, new = widget("", status={"a": "too long"}), widget("", status={"a": "too long", "b": ""})
    assert bool(validator.update_status(new, old=old)) is accepted


def test_a_generated_name_is_checked_like_any_other():
    validator = Validator(widget_crd(TEXT))
    generated = validator.create(widget("", metadata={"generateName": "a" * 70}))
    unnamed = validator.create(widget("", metadata={}))

    assert len(generated.stored["metadata"]["name"]) == 63
    assert messages(unnamed) == ["metadata.name: Required value: name or generateName is required"]


def test_no_write_changes_its_input_or_a_default():
    crd = widget_crd(with_fields(a={**with_fields(b=TEXT), "default": {}}))
    validator, obj = Validator(crd, field_validation="ignore"), widget({"unknown": 1})
    before = copy.deepcopy(obj)

    validator.update(obj, old=obj).stored["spec"]["a"]["b"] = "changed"

    assert obj == before
    assert validator.create(obj).stored["spec"] == {"a": {}}
