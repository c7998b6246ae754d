"""The answers on both sides of each row of the release table."""

import pytest

from tests.schema.boundaries import BOUNDARIES, NAME_IN_TAGS, TAGS, WORDS
from tests.schema.install.samples import TEXT, crd_with_root, crd_with_spec, messages, record, ruled
from upgradegate import InputError, Validator
from upgradegate._kube.cel.features import GATE_FEATURES, LIBRARIES
from upgradegate._kube.releases import DEFAULT_RELEASE, KubeVersion
from upgradegate._schema.install.verdict import lint_crd

WIDGET = {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}}


@pytest.mark.parametrize("boundary", BOUNDARIES, ids=lambda boundary: boundary.feature.name)
def test_the_answer_changes_at_the_release(boundary):
    since = min(release for release in KubeVersion if release.has(boundary.feature))

    assert boundary.words_in(boundary.our_answer(KubeVersion(since - 1))) == [boundary.before]
    assert boundary.words_in(boundary.our_answer(since)) == [boundary.after]


@pytest.mark.parametrize(("release", "field"), [("1.30", "a"), ("1.31", "status.a")])
def test_a_status_write_names_its_fields_from_the_root(release, field):
    crd = crd_with_root(record(status=record(a=TEXT)), subresources={"status": {}})
    written = WIDGET | {"status": {"a": 1}}

    [error] = Validator(crd, kube_version=release).update_status(written, old=WIDGET).errors

    assert (error.field, error.path) == (field, ("status", "a"))


@pytest.mark.parametrize(("release", "fields"), [("1.32", ["spec", "status.a"]), ("1.33", [])])
def test_a_status_write_may_keep_what_has_become_invalid(release, fields):
    status = record(a=TEXT | {"minLength": 2}, b=TEXT)
    root = record(spec=ruled(TEXT, "self != 'a'"), status=status)
    validator = Validator(crd_with_root(root, subresources={"status": {}}), kube_version=release)
    old = WIDGET | {"spec": "a", "status": {"a": "a"}}

    result = validator.update_status(old | {"status": {"a": "a", "b": "b"}}, old=old)

    assert sorted(error.field for error in result.errors) == fields


def test_gates_behave_as_the_default_release():
    assert DEFAULT_RELEASE.cel | LIBRARIES == GATE_FEATURES


@pytest.mark.parametrize(
    ("rule", "since"),
    [("self.distinct() == self", KubeVersion.V1_34), ("!self.includes('b')", KubeVersion.V1_37)],
)
def test_a_stored_rule_may_use_a_library_that_a_new_one_may_not(rule, since):
    crd = crd_with_spec(ruled(WORDS, rule))
    validator = Validator(crd, kube_version=str(since))

    assert validator.create(WIDGET | {"spec": ["a"]})
    assert not validator.create(WIDGET | {"spec": ["b", "b"]})
    assert "undeclared reference" in messages(crd, since)[0]
    with pytest.raises(InputError, match="undeclared reference"):
        Validator(crd, kube_version=str(KubeVersion(since - 1)))


def test_following_the_hint_about_a_name_brings_the_rule_within_budget():
    def errors(**declared):
        crd = crd_with_root(ruled(record(spec=TAGS, **declared), NAME_IN_TAGS))
        return lint_crd(crd, DEFAULT_RELEASE).errors

    name = TEXT | {"maxLength": 63}
    advice = (
        "add maxLength to metadata.name, and declare the resource's apiVersion, kind, "
        "metadata.name and metadata.generateName as strings"
    )

    assert errors()[0].hint.startswith(advice)
    assert errors(metadata=record(name=name))[0].hint.startswith(advice)
    assert errors(apiVersion=TEXT, kind=TEXT, metadata=record(name=name, generateName=TEXT)) == []
