"""The rules of built-in kinds beside a real server whose feature gates are at their defaults."""

import json
import random
from collections import Counter

import pytest

from tests.commands.validate.running import validate, write
from tests.schema.built_in.examples import all_rules, example_of, is_in, valid_objects, with_value
from tests.schema.built_in.server import DryRuns
from tests.schema.built_in.slips import Slips, our_answer
from tests.schema.install.samples import TEXT, array, crd_with_spec, record
from tests.support.fuzzing import fuzz_cases, fuzz_seed
from tools import kube_enforced, kube_release


@pytest.fixture(scope="module")
def server(control_plane):
    return DryRuns(control_plane)


@pytest.fixture(scope="module")
def examples(server):
    """A dry run allocates no node port, so it cannot show the one rule that a setting lifts."""
    rules = [each for each in all_rules() if is_in(each, server.release)]
    return [(rule, example_of(rule, server.release)) for rule in rules if "unless" not in rule.data]


def test_the_server_keeps_each_rule_for_the_same_reason(server, examples):
    differences, accepted = [], {}
    for rule, example in examples:
        accepted[json.dumps([example.accepted, example.old])] = example
        reply = server.write(example.refused, example.old)
        causes = [] if reply.ok else reply.body.get("details", {}).get("causes", [])
        if example.error.reason not in [cause.get("reason") for cause in causes]:
            differences.append((str(rule), example.error.render(server.release), reply.message))
    replies = [server.write(each.accepted, each.old) for each in accepted.values()]
    assert differences == []
    assert [reply.message for reply in replies if not reply.ok] == []


def test_differential_a_damaged_object_is_refused_only_if_the_server_refuses_it(server, examples):
    chooser, seen, differences = random.Random(fuzz_seed()), Counter(), []
    slips = Slips(chooser, server.release, [example for _, example in examples])
    for _ in range(fuzz_cases(600)):
        obj, old = slips.next_write()
        shown = server.export(old) if old and chooser.random() < 0.5 else old
        errors = our_answer(obj, shown, server.release)
        seen["update" if old else "create", "refused" if errors else "passed"] += 1
        if errors and server.write(obj, old).ok:
            differences.append((json.dumps(obj), errors))
    print(f"on {server.release}: {dict(seen)}")
    assert differences == []
    assert min(seen.values()) > seen.total() / 50


@pytest.mark.parametrize(
    ("kind", "parts", "value"),
    [
        ("Job", ("spec", "manualSelector"), True),
        ("StatefulSet", ("spec", "volumeClaimTemplates", 0, "kind"), "Other"),
        ("ClusterRole", ("aggregationRule",), {}),
    ],
)
def test_what_the_server_keeps_or_drops_in_an_update_is_not_refused(server, kind, parts, value):
    old = next(each for each in valid_objects() if each["kind"] == kind)
    obj = with_value(old, parts, value)
    assert server.write(obj, old).ok
    assert our_answer(obj, server.export(old), server.release) == []


def test_an_update_may_add_a_bare_finalizer_only_where_the_server_lets_it(server):
    theirs, ours = {}, {}
    for old in valid_objects():
        obj, name = with_value(old, ("metadata", "finalizers"), ["a"]), old["metadata"]["name"]
        theirs[name] = server.write(obj, old).ok
        ours[name] = our_answer(obj, old, server.release) == []
    assert ours == theirs
    assert set(ours.values()) == {True, False}


def test_an_object_is_no_change_from_its_export(server):
    for obj in valid_objects():
        assert our_answer(obj, server.export(obj), server.release) == []


def test_the_server_is_asked_what_it_enforces_of_its_openapi(server):
    document = server.plane.request("GET", "/openapi/v2").body
    kinds, structs = kube_release.read_document(document)
    some = {kind: row for kind, row in kinds.items() if kind.startswith(("rbac.", "networking."))}
    found = kube_enforced.ask(server.plane, some, structs, kube_release.definitions_in(document))
    recorded = kube_release.read_enforced()[server.release]
    # The OpenAPI also requires `apiGroup`, which has a default.
    assert found["rbac.v1.RoleRef"].keys() == {"name required"}
    assert all(found[name] == recorded[name] for name in found if not name.startswith("core."))


def warnings_of(obj, *options):
    report = validate(*options, "-", stdin=json.dumps(obj))
    assert report.statuses == ["passed"]
    return [finding["code"] for finding in report.findings]


@pytest.mark.parametrize(
    ("field", "items", "is_refused"),
    [
        ("env", [{"name": "A"}, {"name": "A"}], True),
        ("ports", [{"containerPort": 1}, {"containerPort": 1, "protocol": "TCP"}], True),
        ("ports", [{"containerPort": 1}, {"containerPort": 1, "protocol": "UDP"}], False),
        ("args", ["a", "a"], False),
    ],
)
def test_a_repeated_key_is_a_warning_where_only_apply_refuses_it(server, field, items, is_refused):
    obj = with_value(
        valid_objects()[0], ("spec", "template", "spec", "containers", 0, field), items
    )
    assert (server.create(obj).ok, server.apply(obj).ok) == (True, not is_refused)
    assert warnings_of(obj) == ["RepeatedListKey"] * is_refused


def test_a_custom_resource_gets_a_warning_where_only_apply_refuses_it(control_plane, tmp_path):
    as_set = {"x-kubernetes-list-type": "set"}
    crd = crd_with_spec(
        record(
            objects=array(record(a=TEXT) | {"x-kubernetes-map-type": "atomic"}) | as_set,
            lists=array(array(TEXT)) | as_set,
            texts=array(TEXT) | as_set,
        )
    )
    path, file = control_plane.install_crd(crd), write(tmp_path / "crd.json", json.dumps(crd))
    bare = {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}}
    for parts, value, codes in (
        (("spec", "objects"), [{"a": "a"}], ["SetOfNonScalars"]),
        (("spec", "lists"), [["a"]], ["SetOfNonScalars"]),
        (("spec", "objects"), [], []),
        (("spec", "texts"), ["a"], []),
        (("metadata", "finalizers"), ["example.com/a"] * 2, ["RepeatedListKey"]),
    ):
        obj, query = with_value(bare, parts, value), "dryRun=All&fieldManager=test"
        patch_type = "application/apply-patch+yaml"
        applied = control_plane.request("PATCH", f"{path}/a?{query}", obj, content_type=patch_type)
        assert control_plane.request("POST", f"{path}?{query}", obj).ok
        assert (warnings_of(obj, "--crd", file), applied.ok) == (codes, not codes)
