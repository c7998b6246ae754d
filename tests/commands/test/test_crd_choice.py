"""Which CRD files a suite runs against."""

import json
import re

import pytest

from tests.commands.test.samples import (
    backup,
    backup_crd,
    closing_line,
    save,
    spec_schema,
    suite_of,
)

CLOUD = "include.release.openshift.io/cloud"
METAL = "include.release.openshift.io/metal"
SETS = "release.openshift.io/feature-set"
MAJORS = "release.openshift.io/major-version"
SUITE = "api/v1/tests/backups/a.yaml"
GENERATED = "api/v1/zz_generated.crd-manifests"

VARIANTS = {
    "custom": {CLOUD: "true", SETS: "Preview,CustomNoUpgrade"},
    "default": {CLOUD: "true"},
    "metal": {CLOUD: "false", METAL: "true", SETS: "Default"},
    "next": {METAL: "true", CLOUD: "true", SETS: "Default", MAJORS: "5"},
    "preview": {CLOUD: "true", SETS: "Preview"},
    "unprofiled": {},
}
GATE_MANIFESTS = [
    ({CLOUD: "false-except-here", SETS: "Default", MAJORS: "4"}, {}, ["Old"]),
    ({CLOUD: "true", SETS: "Default", MAJORS: "5,6"}, {}, ["Old", "Next"]),
    ({CLOUD: "true"}, {"featureSet": "Preview"}, ["Old", "New"]),
    ({METAL: "true"}, {}, ["Metal"]),
]


def crd_with(*, copies=3, annotations=None):
    crd = backup_crd()
    crd["metadata"]["annotations"] = annotations or {}
    spec_schema(crd)["properties"]["copies"]["default"] = copies
    return crd


def defaulting_to(copies, **top):
    return suite_of({"initial": backup(), "expected": backup(copies=copies)}, **top)


@pytest.fixture
def tree(folder):
    for name, annotations in VARIANTS.items():
        save(f"{GENERATED}/{name}.yaml", crd_with(annotations=annotations))
    for index, (annotations, spec, enabled) in enumerate(GATE_MANIFESTS):
        status = {"featureGates": [{"enabled": [{"name": name} for name in enabled]}]}
        manifest = {"metadata": {"annotations": annotations}, "spec": spec, "status": status}
        save(f"payload-manifests/featuregates/{index}.yaml", manifest)


@pytest.mark.parametrize(
    ("gates", "files"),
    [
        ([], "custom default metal next preview unprofiled"),
        (["Old"], "custom default next preview unprofiled"),
        (["New"], "custom preview unprofiled"),
        (["-New"], "default metal next unprofiled"),
        (["Old", "-New"], "default next unprofiled"),
        (["Next"], "custom next unprofiled"),
        (["Metal"], "custom metal unprofiled"),
        (["Unlisted"], "custom unprofiled"),
    ],
)
def test_feature_gates_choose_the_files(run, tree, gates, files):
    save(SUITE, defaulting_to(3, crd=None, featureGates=gates))
    names = [result["name"] for result in json.loads(run("-o", "json", "api").stdout)["results"]]
    assert [re.fullmatch(r"the case \[(\w+).yaml]", name)[1] for name in names] == files.split()


@pytest.mark.parametrize(
    ("annotations", "words"),
    [
        ({SETS: "CustomNoUpgrade"}, "no file of the CRD backups.example.com has these feature"),
        ({CLOUD: "true"}, "needs a folder payload-manifests/featuregates above the suite"),
    ],
)
def test_gates_that_choose_nothing_are_an_error(run, annotations, words):
    save("crd.yaml", crd_with(annotations=annotations))
    result = run(suite=defaulting_to(3, featureGates=["-New"]))
    assert result.exit_code == 2
    assert words in result.output


def test_a_variant_that_no_gate_manifest_describes_is_an_error(run, tree):
    save("crd.yaml", crd_with(annotations={CLOUD: "true", SETS: "Other"}))
    result = run(suite=defaulting_to(3, featureGates=["New"]))
    assert result.exit_code == 2
    assert f"is for {CLOUD} and the set Other" in result.output


def test_the_option_wins_over_the_key_and_the_key_over_the_generated_folder(run):
    save("given.yaml", crd_with(copies=1))
    save("api/v1/tests/beside.yaml", crd_with(copies=2))
    save(f"{GENERATED}/crd.yaml", crd_with(copies=4))
    save(f"{GENERATED}/unrelated.yaml", "{")
    for copies, key, options in [
        (1, "../beside.yaml", ["--crd", "given.yaml"]),
        (2, "../beside.yaml", []),
        (4, None, []),
    ]:
        save(SUITE, defaulting_to(copies, crd=key))
        assert run("api", *options).output == "1 passed, 0 failed\n"


def test_a_suite_may_name_only_the_file(run):
    assert run(suite=defaulting_to(3, crdName=None)).exit_code == 0


def test_the_bundled_crds_come_last(run):
    initial = {"apiVersion": "config.openshift.io/v1", "kind": "ClusterVersion", "spec": {}}
    case = {"initial": initial, "expectedError": "spec.clusterID: Required value"}
    suite = suite_of(case, crd=None, crdName="clusterversions.config.openshift.io")
    assert run(suite=suite).exit_code == 0
    assert "in the files of --crd" in run("--crd", "crd.yaml", suite=suite).output


def test_only_the_named_version_is_served_and_with_none_each_case_has_its_own(run):
    crd = crd_with(copies=1)
    second = crd_with(copies=2)["spec"]["versions"][0]
    crd["spec"]["versions"].append({**second, "name": "v2", "served": False, "storage": False})
    save("crd.yaml", crd)
    in_v1 = {"initial": backup(), "expected": backup(copies=1)}
    in_v2 = {"initial": backup(), "expected": backup(copies=2)}
    in_v2 = {key: text.replace("/v1", "/v2") for key, text in in_v2.items()}
    assert closing_line(run(suite=suite_of(in_v1, in_v2))) == "2 passed, 0 failed"
    assert closing_line(run(suite=suite_of(in_v1, in_v2, version="v2"))) == "1 passed, 1 failed"


def test_a_crd_may_have_a_file_for_each_version(run):
    cases = []
    for copies, version in enumerate(["v1", "v2"], 1):
        crd = crd_with(copies=copies)
        crd["spec"]["versions"][0]["name"] = version
        save(f"crds/{version}.yaml", crd)
        case = {"initial": backup(), "expected": backup(copies=copies)}
        cases.append({key: text.replace("/v1", f"/{version}") for key, text in case.items()})
    both, second = suite_of(*cases, crd="crds"), suite_of(cases[1], crd="crds", version="v2")
    assert closing_line(run(suite=both)) == "2 passed, 0 failed"
    assert closing_line(run(suite=second)) == "1 passed, 0 failed"


@pytest.mark.parametrize(("place", "exit_code"), [("crds", 1), ("zz_generated.crd-manifests", 0)])
def test_only_openshift_s_status_writes_ratchet_before_1_33(run, place, exit_code):
    enum = "/spec/versions/0/schema/openAPIV3Schema/properties/status/properties/phase/enum"
    paused = backup(status={"phase": "Paused"})
    case = {"initial": paused, "updated": paused}
    case["initialCRDPatches"] = [{"op": "remove", "path": enum}]
    suite = suite_of(case, crd=str(save(f"{place}/crd.yaml", backup_crd())))
    assert run("--kube-version=1.32", suite=suite).exit_code == exit_code
