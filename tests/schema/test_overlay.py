import pytest

from tests.support.crds import widget, with_fields
from upgradegate._schema.tree import Schema
from upgradegate._schema.write.overlay import check_overlay

SPEC = {
    **with_fields(mode={"type": "string", "enum": ["A"]}, size={"type": "integer", "default": 1}),
    "required": ["size"],
    "x-kubernetes-validations": [{"rule": "self.size < 5"}],
}
OVERLAY = Schema(with_fields(spec=SPEC))


@pytest.mark.parametrize(
    ("old", "new", "fields"),
    [
        (None, {"size": 1, "other": 1}, []),
        (None, {}, ["spec.size"]),
        ({"size": 1}, {"size": 1, "mode": ""}, ["spec.mode"]),
        ({"size": 1, "mode": "B"}, {"size": 2, "mode": "B"}, []),
        ({"size": 1, "mode": "B"}, {"size": 1, "mode": "C"}, ["spec.mode"]),
        ({"size": 1, "mode": "B"}, {"size": 9, "mode": "B"}, ["spec"]),
        ({"other": 1}, {"other": 2}, []),
        ({"size": 7, "other": 1}, {"size": 7, "other": 2}, []),
        ({"size": 7, "other": 1}, {"size": 8, "other": 1}, ["spec"]),
    ],
)
def test_only_errors_that_the_write_brings_in_count(old, new, fields):
    obj = widget(dict(new))
    errors = check_overlay(OVERLAY, obj, old and widget(old))
    assert [error.path.text for error in errors] == fields
    assert obj == widget(new)
