from pathlib import Path

import pytest

from tests.commands.validate.running import WIDGET_CRD, check, validate, widget, write
from upgradegate import Validator
from upgradegate._kube.files.reading import read_file

LAX_CRD = WIDGET_CRD.replace("maximum: 10", "maximum: 99")


def manifest(api_version, kind):
    return f"apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: one}}\n"


def test_a_named_crd_wins_over_one_in_the_input():
    assert check(f"{LAX_CRD}---\n{widget('size: 11')}").statuses == ["passed", "failed"]


def test_the_bundled_crds_need_no_flag():
    report = validate("-", stdin=manifest("config.openshift.io/v1", "ClusterVersion"))
    assert report.findings[0]["message"] == "spec: Required value"


def test_of_two_different_crds_the_last_is_used_with_a_warning():
    report = check(widget("size: 11"), "--crd", write("lax.yaml", LAX_CRD))
    assert report.statuses == ["passed"]
    assert report.finding["message"] == (
        "checked against the CRD in lax.yaml; the one in crd.yaml differs"
    )


@pytest.mark.parametrize(("version", "is_valid"), [("v1", False), ("v2", True)])
def test_the_command_and_the_api_both_find_a_file_for_each_version(version, is_valid):
    write("crds/v1.yaml", WIDGET_CRD)
    write("crds/v2.yaml", LAX_CRD.replace("name: v1", "name: v2"))
    new = write("new.yaml", widget("size: 11").replace("/v1", f"/{version}"))
    report = validate("--crd", "crds", new)
    result = Validator("crds").create(read_file(Path(new))[0].data)
    assert (report.exit_code == 0) == bool(result) == is_valid
    assert [each["message"] for each in report.findings] == list(map(str, result.errors))


def test_each_clusters_folder_answers_to_its_own_copy_of_a_crd():
    for cluster, crd in ("a", LAX_CRD), ("b", WIDGET_CRD):
        write(f"tree/{cluster}/system/crd.yaml", crd)
    for folder in "a", "b", "shared":
        write(f"tree/{folder}/w.yaml", widget("size: 11"))
    assert [(each["file"], each["code"]) for each in validate("tree").findings] == [
        ("tree/b/w.yaml", "FieldValueInvalid"),
        ("tree/shared/w.yaml", "FieldValueInvalid"),
        ("tree/shared/w.yaml", "AmbiguousCRD"),
    ]


def test_a_copy_of_a_crd_is_no_conflict():
    assert check(widget(), "--crd", write("copy.yaml", WIDGET_CRD)).findings == []


@pytest.mark.parametrize(
    ("api_version", "kind", "hint"),
    [
        ("gateway.networking.k8s.io/v1", "Gateway", "name its CRD with --crd"),
        ("example.com/v1", "Wigdet", 'did you mean "Widget"?'),
        ("example.com/v2", "Widget", "the CRD serves v1"),
        ("example.com", "Widget", "in the group example.com"),
        ("networking.k8s.io/v1", "Widget", "in the group example.com"),
        ("config.openshift.io/v1", "clusterversions", "name its CRD with --crd"),
    ],
)
def test_a_custom_kind_that_no_crd_serves_fails(api_version, kind, hint):
    report = check(manifest(api_version, kind))
    assert report.exit_code == 1
    assert report.finding["message"] == f'no matches for kind "{kind}" in version "{api_version}"'
    assert hint in report.finding["hint"]


def test_a_missing_crd_can_be_waived_but_a_wrong_version_cannot():
    text = f"{manifest('other.example/v1', 'Gadget')}---\n{manifest('example.com/v2', 'Widget')}"
    assert check(text, "--ignore-missing-crds").statuses == ["skipped", "failed"]


@pytest.mark.parametrize(
    "text",
    [
        manifest("v1", "Config"),
        manifest("route.openshift.io/v1", "Route"),
        "apiVersion: v1alpha1\nkind: VolumeConfig\nname: EPHEMERAL\n",
        manifest("kustomize.config.k8s.io/v1beta1", "Kustomization"),
        manifest("skaffold/v4beta1", "Config"),
        "apiVersion: v2\nname: a-chart\n",
        "kind: Deployment\nreplicas: 2\n",
        "- hosts: all\n",
        "just words\n",
    ],
)
def test_what_needs_no_crd_is_skipped(text):
    report = check(text)
    assert (report.exit_code, report.statuses) == (0, ["skipped"])


@pytest.mark.parametrize("field", ["apiVersion", "kind"])
def test_an_object_without_its_type_is_not_mistaken_for_other_yaml(field):
    report = check(widget().replace(field, field.upper()))
    assert (report.exit_code, report.finding["message"]) == (1, f"{field} not set")


@pytest.mark.parametrize(
    ("good", "bad", "line"),
    [
        (r"^\d+$", "(?=1)", 25),
        ("self == oldSelf", "self ==", 30),
        ("type: integer", "type: []", 22),
    ],
)
@pytest.mark.parametrize("flag", [["--crd"], []])
def test_an_unusable_crd_is_reported_at_its_line_and_other_kinds_go_on(good, bad, line, flag):
    crd = write("crd.yaml", WIDGET_CRD.replace(good, bad))
    extension = manifest("olm.operatorframework.io/v1", "ClusterExtension")
    report = validate(*flag, crd, write("new.yaml", f"{widget()}---\n{extension}"))
    assert (report.exit_code, report.statuses[-2:]) == (2, ["unreadable", "passed"])
    assert report.places[-1].startswith(f"crd.yaml:{line}:")


def test_a_crd_path_must_hold_a_crd():
    report = check(widget(), "--crd", write("values.yaml", "a: 1"))
    assert (report.exit_code, report.finding["file"]) == (2, "values.yaml")


def test_a_broken_file_in_both_inputs_is_reported_once():
    write("broken.yaml", "[")
    write("widget.yaml", widget())
    assert validate("--crd", ".", ".").statuses == ["unreadable", "passed", "passed"]


PATCH = """
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec: {conversion: {strategy: Webhook}}
"""


def test_a_patch_beside_its_crd_is_passed_over():
    write("config/bases/widgets.yaml", WIDGET_CRD)
    patch = write("config/patches/webhook.yaml", PATCH)
    report = validate("--crd", "config", patch, write("new.yaml", widget()))
    assert report.statuses == ["skipped", "passed"]
    assert Validator("config").create(read_file(Path("new.yaml"))[0].data)


def test_a_part_of_a_crd_is_no_patch_without_the_rest():
    part = write("part.yaml", PATCH)
    assert validate(part).exit_code == 1
    assert validate("--crd", part, "crd.yaml").exit_code == 2
