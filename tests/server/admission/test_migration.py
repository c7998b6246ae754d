from base64 import urlsafe_b64encode
from dataclasses import replace
from hashlib import sha256

import jsonpatch
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.gates.situations import olm
from tests.gates.situations.model import condition, merged
from tests.support.revisions import (
    ARCHIVED,
    LABELLED,
    MIGRATED,
    conditions_of,
    extension,
    failing_probe,
    migration,
    owned_by,
    readoption,
    revision,
)
from upgradegate._gates.lookup import LookupFailed, Reader
from upgradegate._server.admission.migration import (
    mutate,
    needs_status,
    succeeded_patch,
    validate,
    with_succeeded,
)
from upgradegate._server.admission.offline import ObjectsLookup, write_request

KIND = "ClusterExtensionRevision"
UNLABELLED = migration(KIND, "demo")
STORED = merged(UNLABELLED, LABELLED)
PROGRESSING = condition("Progressing=True/RollingOut")


def after_mutation(request, *cluster):
    verdict = mutate(request, Reader(ObjectsLookup(cluster), 60))
    return jsonpatch.apply_patch(request.object, list(verdict.patch) if verdict else [])


def created(source, *cluster):
    return after_mutation(write_request(source), *cluster)


def status_write(new, old):
    return replace(write_request(new, old), subresource="status")


def status_written(new, old=STORED, *cluster):
    return after_mutation(status_write(new, old), *cluster)


def test_a_revision_that_lacks_its_extensions_uid_is_not_labelled():
    stranger = merged(UNLABELLED, owned_by("demo", "a-guess"))

    assert created(stranger, extension("demo")) == stranger


@pytest.mark.parametrize("kind", [KIND, "ClusterObjectSet"])
@pytest.mark.parametrize("labels", [None, {}, {"team": "blue"}])
def test_the_label_is_added_once_whatever_the_labels(kind, labels):
    bare = merged(migration(kind, "demo"), {"metadata": {"labels": None}})
    once = created(merged(bare, {"metadata": {"labels": labels}}), extension("demo"))
    assert once["metadata"]["labels"] == {**(labels or {}), MIGRATED: "true"}
    assert mutate(write_request(once), None) is None


@pytest.mark.parametrize(
    ("source", "owner"),
    [
        pytest.param(revision(KIND, "demo"), extension("demo"), id="an ordinary revision"),
        pytest.param(migration(KIND, "demo", "2.1.0"), extension("demo"), id="a failed upgrade"),
        pytest.param(
            migration(KIND, "demo", "2.1.0"),
            olm.extension("True/Retrying", olm.RESOLVED, installed="2.1.0"),
            id="a failed change of config",
        ),
        pytest.param(UNLABELLED, merged(extension("demo"), {"status": None}), id="never installed"),
        pytest.param(UNLABELLED, extension("another"), id="no owner"),
        pytest.param(merged(UNLABELLED, ARCHIVED), extension("demo"), id="archived"),
        pytest.param(revision(KIND, "demo", 2, protection="None"), extension("demo"), id="second"),
        pytest.param(
            merged(UNLABELLED, {"spec": {"phases": []}}), extension("demo"), id="no objects"
        ),
        pytest.param(
            merged(UNLABELLED, {"metadata": {"annotations": None}}),
            merged(extension("demo"), {"status": None}),
            id="no version on either side",
        ),
    ],
)
def test_anything_else_is_created_as_it_is(source, owner):
    assert created(source, owner) == source


class Forbidding:
    def find(self, query, timeout):
        raise LookupFailed("the API answered 403")


@pytest.mark.parametrize(
    ("reader", "cause"), [(None, "no cluster"), (Reader(Forbidding(), 1e6), "403")]
)
def test_an_owner_that_cannot_be_read_gives_a_warning_and_no_label(reader, cause):
    verdict = mutate(write_request(UNLABELLED), reader)
    assert verdict.allowed
    assert not verdict.patch
    assert cause in verdict.warnings[0]


@pytest.mark.parametrize("status", [None, {}, {"conditions": []}, {"conditions": [PROGRESSING]}])
def test_a_status_write_gains_succeeded_once_and_keeps_the_rest(status):
    written = merged(STORED, {"status": status})
    once = status_written(written)
    assert conditions_of(once) == {**conditions_of(written), "Succeeded": "True"}
    assert status_written(once) == once


def test_a_write_that_drops_succeeded_gets_the_same_condition_back():
    stored = merged(STORED, {"status": {"conditions": [condition("Succeeded=True")]}})
    assert status_written(STORED, stored) == stored


@pytest.mark.parametrize(
    ("new", "old"),
    [
        pytest.param(STORED, UNLABELLED, id="a label forged in the status write"),
        pytest.param(STORED, merged(STORED, ARCHIVED), id="archived"),
        pytest.param(STORED, merged(STORED, {"spec": {"revision": 2}}), id="second"),
        pytest.param(
            merged(STORED, {"status": {"conditions": [condition("Succeeded=False")]}}),
            STORED,
            id="Succeeded=False",
        ),
    ],
)
def test_other_status_writes_are_left_alone(new, old):
    assert status_written(new, old) == new


def phases(*names, **metadata):
    """A phase for each name, with one ConfigMap."""
    objects = (
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name, **metadata}}
        for name in names
    )
    return {"spec": {"phases": [{"objects": [{"object": each}]} for each in objects]}}


def annotated(name, value):
    return {"metadata": {"annotations": {f"{olm.PREFIX}{name}": value}}}


def in_a_secret(text):
    key = urlsafe_b64encode(sha256(text.encode()).digest()).decode().rstrip("=")
    return {"spec": {"phases": [{"objects": [{"ref": {"name": "demo-2", "key": key}}]}]}}


SECOND = readoption(KIND, "demo")
UNREADY = "Object ConfigMap.v1 /demo: unready"
AS_GO_WRITES_IT = (
    '{"apiVersion":"v1","kind":"ConfigMap",'
    '"metadata":{"annotations":{"a":"é \\u003c 1"},"name":"demo"}}'
)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        pytest.param({}, {}, id="inline"),
        pytest.param(phases("early", "demo"), phases("early", "demo"), id="in the last phase"),
        pytest.param(
            phases("demo", annotations={"a": "é < 1", f"{olm.PREFIX}bundle-release": "2"}),
            in_a_secret(AS_GO_WRITES_IT),
            id="in a Secret",
        ),
    ],
)
def test_a_second_revision_that_only_takes_over_gains_succeeded(first, second):
    written = merged(SECOND, second)
    once = status_written(written, merged(written, {"status": None}), merged(STORED, first))
    assert conditions_of(once) == {"Available": "False", "Succeeded": "True"}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        pytest.param({"metadata": {"labels": {MIGRATED: None}}}, {}, id="a failed release"),
        pytest.param({"metadata": {"name": "another-1"}}, {}, id="no first"),
        pytest.param(ARCHIVED, {}, id="an archived first"),
        pytest.param({"status": {"conditions": [condition("Succeeded=False")]}}, {}, id="disowned"),
        pytest.param({}, ARCHIVED, id="archived"),
        pytest.param({}, {"spec": {"revision": 3}}, id="third"),
        pytest.param({}, annotated("bundle-version", "2.0.1"), id="another version"),
        pytest.param({}, annotated("bundle-reference", "other"), id="another image"),
        pytest.param({}, phases("demo", labels={"a": "b"}), id="other content"),
        pytest.param({}, in_a_secret(AS_GO_WRITES_IT), id="other content in a Secret"),
        pytest.param({}, phases("early", "demo"), id="one more object"),
        pytest.param(phases(), phases(), id="no objects"),
        pytest.param(phases("demo", "late"), phases("demo", "late"), id="a phase not reached"),
        pytest.param({}, failing_probe("Object ConfigMap.v1 /demo2: unready"), id="a namesake"),
        pytest.param({}, failing_probe(f"{UNREADY} and .status outdated"), id="just taken over"),
        pytest.param({}, failing_probe(UNREADY, "Progressing=True/Retrying"), id="retrying"),
        pytest.param({}, failing_probe(UNREADY, "Progressing=False/Blocked"), id="blocked"),
        pytest.param(
            {},
            {"status": {"conditions": [condition("Available=False/ObjectCollisions", UNREADY)]}},
            id="a collision",
        ),
    ],
)
def test_any_other_second_revision_is_left_alone(first, second):
    written = merged(SECOND, second)
    assert status_written(written, written, merged(STORED, first)) == written


def test_a_first_revision_that_cannot_be_read_gives_a_warning_and_no_status():
    verdict = mutate(status_write(SECOND, SECOND), Reader(Forbidding(), 1e6))
    assert (verdict.allowed, bool(verdict.patch)) == (True, False)
    assert "403" in verdict.warnings[0]


def test_the_backfills_patch_fails_once_the_controller_has_reported_something_else():
    second = merged(SECOND, {"metadata": {"uid": "1"}})
    patch = succeeded_patch(second)
    assert conditions_of(jsonpatch.apply_patch(second, patch))["Succeeded"] == "True"
    with pytest.raises(jsonpatch.JsonPatchTestFailed):
        jsonpatch.apply_patch(merged(second, {"status": {"conditions": [PROGRESSING]}}), patch)


@pytest.mark.parametrize("before", [None, "false"])
def test_the_label_cannot_be_added_later(before):
    old = merged(UNLABELLED, {"metadata": {"labels": {MIGRATED: before}}})
    verdict = validate(write_request(STORED, old))
    assert (verdict.allowed, verdict.code) == (False, 403)
    assert "demo-1" in verdict.message


@pytest.mark.parametrize(("new", "old"), [(STORED, None), (STORED, STORED), (UNLABELLED, STORED)])
def test_the_label_may_be_created_kept_and_removed(new, old):
    assert validate(write_request(new, old)) is None


def test_a_backfill_is_needed_once():
    assert [needs_status(each) for each in (UNLABELLED, STORED, with_succeeded(STORED))] == [
        False,
        True,
        False,
    ]


_KEYS = st.sampled_from(["conditions", "type", "labels", "annotations", "phases", "objects"])
_JSON = st.recursive(
    st.sampled_from([None, 1, "None", True]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_KEYS, inner, max_size=2),
    max_leaves=6,
)


@given(st.dictionaries(st.sampled_from(["metadata", "spec", "status"]), _JSON))
def test_an_odd_shape_gets_a_patch_that_applies_or_none(damage):
    odd = merged(UNLABELLED, damage)
    assert created(odd, extension("demo")).get("spec") == odd.get("spec")
    assert status_written(odd).get("spec") == odd.get("spec")
    assert status_written(odd, SECOND, STORED).get("spec") == odd.get("spec")
    assert validate(write_request(odd, UNLABELLED)) is None
