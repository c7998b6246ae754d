"""`upgradegate validate` beside the real server."""

import json
from urllib.parse import urlencode

import pytest

from tests.commands.validate.running import validate
from tests.support.control_plane import collection_path
from tests.support.crds import widget, widget_crd
from tests.support.paths import ROOT
from upgradegate import Validator
from upgradegate._kube.files.folders import find_manifests
from upgradegate._kube.files.reading import read_file
from upgradegate._schema.registry import load_crds

DRY_RUN = urlencode({"dryRun": "All", "fieldValidation": "Strict"})


def test_the_server_accepts_the_bundled_crds(control_plane):
    result = control_plane.kubectl("create", "--dry-run=server", "-f", ROOT / "schemas" / "crds")
    assert result.stdout.count("created") == 5


@pytest.fixture(scope="module")
def gateway_crds(control_plane, corpus):
    crds = load_crds([corpus / "gateway-api" / "crds"])
    for crd in crds:
        control_plane.install_crd(crd.document.data)
    return {crd.kind: crd.document.data for crd in crds}


def create(control_plane, crd, obj):
    namespace = obj["metadata"].get("namespace", "default")
    control_plane.request("POST", "/api/v1/namespaces", {"metadata": {"name": namespace}})
    path = collection_path(crd, obj["apiVersion"].rpartition("/")[2], namespace)
    return control_plane.request("POST", f"{path}?{DRY_RUN}", obj)


@pytest.mark.parametrize(
    ("folder", "statuses"), [("examples", {"passed"}), ("invalid-examples", {"failed"})]
)
def test_gateway_api_examples_get_the_servers_answers(
    control_plane, corpus, gateway_crds, folder, statuses
):
    root = corpus / "gateway-api"
    options = "--kube-version", control_plane.version
    report = validate(*options, "--crd", root / "crds", root / folder)
    assert set(report.statuses) == statuses
    objects = [each.data for file in find_manifests([root / folder]) for each in read_file(file)]
    for obj, result in zip(objects, report.results, strict=True):
        if obj["kind"] not in gateway_crds:
            continue
        reply = create(control_plane, gateway_crds[obj["kind"]], obj)
        assert reply.ok == (result["status"] == "passed"), result
        if reply.ok:
            assert result["stored"].get("spec") == reply.body.get("spec"), result
        else:
            causes = {f"{c['field']}: {c['message']}" for c in reply.body["details"]["causes"]}
            assert {finding["message"] for finding in result["findings"]} == causes, result


@pytest.fixture(scope="module")
def widgets(control_plane):
    """The path of the collection, and a validator for the same CRD."""
    crd = widget_crd({"type": "string"})
    control_plane.install_crd(crd)
    return collection_path(crd), Validator(crd, kube_version=control_plane.version)


def test_an_object_over_the_request_limit_is_refused(control_plane, widgets):
    path, validator = widgets
    large = widget("x" * 3 * 2**20)
    assert validator.create(large).message == control_plane.request("POST", path, large).message


def test_a_list_under_items_fails_as_on_the_server(control_plane):
    crd = widget_crd({"type": "string"})
    crd["metadata"]["name"] = "shelves.example.com"
    crd["spec"]["names"] = {"kind": "Shelf", "plural": "shelves"}
    anything = {"x-kubernetes-preserve-unknown-fields": True}
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["items"] = anything
    control_plane.install_crd(crd)
    validator = Validator(crd, kube_version=control_plane.version)
    for items, spec in ([], ""), ([1], ""), ([], 1), ("a", ""), ({}, ""):
        obj = widget(spec) | {"kind": "Shelf", "items": items}
        reply, result = create(control_plane, crd, obj), validator.create(obj)
        assert reply.ok == bool(result)
        assert reply.ok or reply.message == result.message


def test_the_nulls_that_we_warn_of_are_those_that_server_side_apply_refuses(control_plane):
    text = {"type": "string"}
    fields = {
        "plain": text,
        "defaulted": text | {"default": "a"},
        "nullable": text | {"nullable": True},
        "untyped": {"x-kubernetes-preserve-unknown-fields": True},
        "either": {"x-kubernetes-int-or-string": True},
        "map": {"type": "object", "additionalProperties": text},
    }
    crd = widget_crd({"type": "object", "properties": fields})
    crd["metadata"]["name"] = "blanks.example.com"
    crd["spec"]["names"] = {"kind": "Blank", "plural": "blanks"}
    control_plane.install_crd(crd)
    for spec in None, {"map": {"a": None}}, *({name: None} for name in fields):
        obj = widget(spec, metadata={"name": "a"}) | {"kind": "Blank"}
        path = f"{collection_path(crd)}/a?fieldManager=test&dryRun=All"
        reply = control_plane.request(
            "PATCH", path, obj, content_type="application/apply-patch+yaml"
        )
        assert reply.ok != bool(validate("-", stdin=json.dumps(crd) + json.dumps(obj)).findings)


def test_an_object_that_is_being_deleted_takes_no_new_finalizer(control_plane, widgets):
    path, validator = widgets
    control_plane.request("POST", path, widget("", metadata={"name": "a", "finalizers": ["x.y/a"]}))
    old = control_plane.request("DELETE", f"{path}/a").body
    for finalizers, accepted in (["x.y/c", "x.y/a", "x.y/b"], False), (["x.y/a"], True):
        new = old | {"metadata": old["metadata"] | {"finalizers": finalizers}}
        reply, result = (
            control_plane.request("PUT", f"{path}/a", new),
            validator.update(new, old=old),
        )
        assert reply.ok == bool(result) == accepted
        assert accepted or result.message == reply.message
