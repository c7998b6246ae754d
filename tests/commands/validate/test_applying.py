"""An update of an export is judged with the fields that an apply would keep."""

import json
import re
from functools import partial
from pathlib import Path
from random import Random

import pytest

from tests.commands.validate.running import validate, write
from tests.gates.situations.model import merged
from tests.support.control_plane import collection_path
from tests.support.crds import widget, widget_crd, with_fields
from tests.support.fuzzing import fuzz_cases, fuzz_seed

TEXT = {"type": "string"}
KEEPS_ITS_ID = [{"rule": "!has(oldSelf.id) || has(self.id)", "message": "id cannot be removed"}]
ID_CRD = widget_crd(with_fields(id=TEXT, note=TEXT) | {"x-kubernetes-validations": KEEPS_ITS_ID})
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
FLUX = "kustomize-controller"


def manager(name, operation, *fields, version="v1"):
    owned = {"f:spec": {f"f:{each}": {} for each in fields}}
    head = {"manager": name, "operation": operation, "apiVersion": f"example.com/{version}"}
    return head | {"fieldsType": "FieldsV1", "fieldsV1": owned}


def managed_by(*managers):
    return {"managedFields": list(managers)}


def applied_with(**spec):
    return {"annotations": {LAST_APPLIED: json.dumps(widget(spec))}}


def drop_the_id(traces, metadata=None, *options, crd=ID_CRD):
    export = merged(widget({"id": "7", "note": "a"}), {"metadata": {"uid": "u"} | traces})
    manifest = merged(widget({"note": "b"}), {"metadata": metadata or {}})
    files = {"crd.yaml": crd, "old.json": export, "new.json": manifest}
    for name, data in files.items():
        write(name, json.dumps(data))
    return validate("--crd", "crd.yaml", "--old", "old.json", "new.json", *options)


BY_AN_OPERATOR = managed_by(manager(FLUX, "Apply", "note"), manager("operator", "Update", "id"))
BY_HAND = managed_by(manager(FLUX, "Apply", "note"), manager("kubectl-edit", "Update", "id"))


@pytest.mark.parametrize(
    ("traces", "metadata"),
    [
        (applied_with(note="a"), {}),
        (BY_AN_OPERATOR, {}),
        (managed_by(manager("helm", "Update", "note"), manager("operator", "Update", "id")), {}),
        (managed_by(manager("helm-controller", "Update", "note")), {}),
        (managed_by(manager(FLUX, "Apply", "note", version="v2")), {}),
        (BY_HAND, {"annotations": {"kustomize.toolkit.fluxcd.io/ssa": "Merge"}}),
    ],
)
def test_a_field_that_another_has_set_stays(traces, metadata):
    assert drop_the_id(traces, metadata).stored["spec"] == {"id": "7", "note": "b"}


@pytest.mark.parametrize(
    ("traces", "metadata", "options"),
    [
        pytest.param({}, {}, [], id="no traces"),
        pytest.param(applied_with(note="a", id="7"), {}, [], id="applied before"),
        pytest.param(managed_by(manager(FLUX, "Apply", "note", "id")), {}, [], id="owned"),
        pytest.param(
            managed_by(manager(FLUX, "Apply", "id"), manager("operator", "Apply", "note")),
            {},
            [],
            id="Flux owns nothing of it",
        ),
        pytest.param(BY_HAND, {}, [], id="Flux undoes an edit"),
        pytest.param(
            managed_by(manager("terraform", "Apply", "note", "id"), manager("kubectl", "Apply")),
            {},
            [],
            id="kubectl owns nothing of it",
        ),
        pytest.param(BY_AN_OPERATOR, {"uid": "u"}, [], id="an edited export"),
        pytest.param(BY_AN_OPERATOR, {}, ["--literal"], id="literal"),
        pytest.param(
            BY_AN_OPERATOR,
            {"annotations": {"argocd.argoproj.io/sync-options": "Replace=true"}},
            [],
            id="replaced",
        ),
    ],
)
def test_a_field_that_the_deployer_would_remove_is_missed(traces, metadata, options):
    assert "id cannot be removed" in drop_the_id(traces, metadata, *options).finding["message"]


def test_a_manager_of_another_version_is_not_read_through_a_conversion_webhook():
    webhook = {"conversionReviewVersions": ["v1"], "clientConfig": {"url": "https://example.com"}}
    crd = merged(ID_CRD, {"spec": {"conversion": {"strategy": "Webhook", "webhook": webhook}}})
    report = drop_the_id(managed_by(manager(FLUX, "Apply", "note", version="v2")), crd=crd)
    assert "id cannot be removed" in report.finding["message"]


@pytest.mark.parametrize(
    "traces",
    [
        {"annotations": {LAST_APPLIED: "{"}},
        {"annotations": {LAST_APPLIED: "[1]"}},
        {"managedFields": [None, {"operation": "Apply", "apiVersion": "example.com/v1"}]},
        managed_by(manager("a", "Apply") | {"fieldsV1": {"f:spec": 1}, "time": 1}),
    ],
)
def test_damaged_traces_still_give_a_verdict(traces):
    assert drop_the_id(traces).statuses in (["passed"], ["failed"])


@pytest.mark.cluster
@pytest.mark.usefixtures("kube_assets")
def test_the_server_is_asked_about_the_kept_fields_too():
    assert drop_the_id(BY_AN_OPERATOR, {}, "--server").statuses == ["passed"]
    assert drop_the_id(BY_HAND, {}, "--server").statuses == ["failed"]


PAIR = with_fields(a=TEXT, b=TEXT)
PORT = with_fields(name=TEXT, protocol=TEXT | {"default": "TCP"}, a=TEXT, b=TEXT)
EVERY_SHAPE = with_fields(
    text=TEXT,
    defaulted=TEXT | {"default": "d"},
    nested=with_fields(inner=PAIR, a=TEXT),
    map={"type": "object", "additionalProperties": TEXT},
    whole=PAIR | {"x-kubernetes-map-type": "atomic"},
    list={"type": "array", "items": TEXT},
    set={"type": "array", "items": TEXT, "x-kubernetes-list-type": "set"},
    ports={
        "type": "array",
        "items": PORT | {"required": ["name"]},
        "x-kubernetes-list-type": "map",
        "x-kubernetes-list-map-keys": ["name", "protocol"],
    },
)
SHAPES_CRD = widget_crd(EVERY_SHAPE)


def some_spec(random, share):
    def some(**fields):
        return {key: each for key, each in fields.items() if random.random() < share}

    def pair():
        return some(a=random.choice("xy"), b=random.choice("xy"))

    def names():
        return random.sample("pqr", random.randint(1, 2))

    return some(
        text=random.choice("xy"),
        defaulted=random.choice("xy"),
        nested=some(inner=pair(), a="x"),
        map=pair(),
        whole=pair(),
        list=names(),
        set=names(),
        ports=[{"name": name} | pair() for name in names()],
    )


def spec_in_any_order(stored):
    """An apply may put others' items between its own."""
    spec, text = stored.get("spec", {}), partial(json.dumps, sort_keys=True)
    return spec | {key: sorted(spec[key], key=text) for key in ("set", "ports") if key in spec}


@pytest.fixture(scope="module")
def shapes(control_plane):
    control_plane.install_crd(SHAPES_CRD)
    return collection_path(SHAPES_CRD)


def assert_stores_the_same(control_plane, shapes, prefix, deploy, *, others_overwrite=True):
    """Deploy, let others write, and deploy again, beside `validate` on the export in between."""
    random, names = Random(fuzz_seed()), [f"{prefix}-{each}" for each in range(fuzz_cases(40))]

    def manifests():
        # The label keeps the deployer among the managers, whatever others overwrite.
        metadata = ({"name": name, "namespace": "default", "labels": {"a": "b"}} for name in names)
        items = [widget(some_spec(random, 0.6), metadata=each) for each in metadata]
        return "\n---\n".join(map(json.dumps, items))

    def stored():
        return [control_plane.request("GET", f"{shapes}/{name}").body for name in names]

    deploy(manifests())
    for name, live in zip(names, stored(), strict=True):
        spec = some_spec(random, 0.4)
        if not others_overwrite:
            spec = {key: each for key, each in spec.items() if key not in live["spec"]}
        kind = random.choice(["merge-patch+json", "apply-patch+yaml"])
        query = "fieldManager=operator" + "&force=true" * kind.startswith("apply")
        change = widget(spec, metadata={"name": name})
        path = f"{shapes}/{name}?{query}"
        assert control_plane.request("PATCH", path, change, content_type=f"application/{kind}").ok
    write("crd.yaml", json.dumps(SHAPES_CRD))
    write("old.yaml", "\n---\n".join(map(json.dumps, before := stored())))
    complaints = deploy(Path(write("new.yaml", manifests())).read_text()).stderr
    # The server turns a map or a list that an apply empties into a null, and refuses that.
    refused = re.findall(r'"([\w-]+)" is invalid: [^&\n]*Invalid value: "null"', complaints)
    assert len(set(refused)) < len(names) / 2

    report = validate("--crd", "crd.yaml", "--old", "old.yaml", "new.yaml")
    for ours, theirs, old in zip(report.results, stored(), before, strict=True):
        if old["metadata"]["name"] not in refused:
            assert spec_in_any_order(ours["stored"]) == spec_in_any_order(theirs), old


@pytest.mark.parametrize("flags", [[], ["--server-side", "--force-conflicts"]])
def test_kubectl_apply_stores_the_same(control_plane, shapes, flags):
    def deploy(text):
        return control_plane.kubectl("apply", *flags, "-f", "-", stdin=text, check=False)

    assert_stores_the_same(control_plane, shapes, f"kubectl-{len(flags)}", deploy)


def test_helm_stores_the_same(control_plane, shapes, any_helm, folder):
    write("chart/Chart.yaml", "apiVersion: v2\nname: a\nversion: 1.0.0\n")
    version = control_plane.run_client(any_helm, "version", "--short").stdout[:2]

    def deploy(text):
        write("chart/templates/all.yaml", text)
        flags = ["--install", *["--force-conflicts"] * (version == "v4")]
        command = "upgrade", *flags, version, folder / "chart"
        return control_plane.run_client(any_helm, *command, check=False)

    # An export does not show that a field was Helm 3's before another changed it.
    assert_stores_the_same(control_plane, shapes, version, deploy, others_overwrite=version == "v4")
