"""What is said of patches, and of the files that they complete, when nothing is built."""

import json
from pathlib import Path

import pytest

from tests.commands.validate.running import WIDGET_CRD, validate, widget, write

FLUX = """apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps}
spec:
  path: ./apps
"""
CONFIG_MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n"


@pytest.fixture(autouse=True)
def _repository(folder):
    Path(".git").mkdir()


def faults(*arguments):
    report = validate("--ignore-missing-crds", *arguments or ["."])
    errors = (each for each in report.findings if each["severity"] == "error")
    return ["{file}:{line}:{column} {field}".format(**{"field": ""} | each) for each in errors]


def test_a_patch_file_gets_its_fields_and_types_checked_and_does_not_count_as_passed():
    write("prod/deep/kustomization.yaml", "patches: [{path: ../a.yaml}]")
    write("prod/a.yaml", widget("size: big\ncolor: red"))
    assert faults("prod/a.yaml") == ["prod/a.yaml:6:3 spec.color", "prod/a.yaml:5:9 spec.size"]
    write("prod/a.yaml", widget("size: 1\nversion: null\n$patch: merge", "name: _"))
    (result,) = validate("prod/a.yaml").results
    assert (result["status"], result["notChecked"][0]["flag"]) == ("partial", "--render")


@pytest.mark.parametrize(("start", "status"), [("", "partial"), ("\n", "unreadable")])
def test_a_json_patch_may_escape_a_slash_if_kustomize_takes_it_for_json(start, status):
    write("kustomization.yaml", "patches: [{path: a.json, target: {kind: ConfigMap}}]")
    Path("a.json").write_text(start + r'[{"op": "add", "path": "/data/a", "value": "b\/c"}]')
    assert validate("a.json").statuses == [status]


@pytest.mark.parametrize(
    ("target", "patch", "expected"),
    [
        ("kind: Widget", "kind: Other\n      spec: {sise: 1}", ["5:14 spec.sise"]),
        ("kind: Widget", "- {op: add, path: /spec/sise, value: 1}", ["4:25 spec.sise"]),
        ("kind: Widget", "- {op: add, path: /spec, value: {size: a}}", ["4:46 spec.size"]),
        ("kind: Pod", "- {op: add, path: /spec/volumes/-, value: 1}", ["4:49 spec.volumes[0]"]),
        ("kind: Pod", "spec: {volumes: [{name: a, $patch: delete}, {$patch: replace}]}", []),
        ("kind: Pod", "- {op: add, path: /metadata/annotations/a~1b, value: 1}", []),
        ("kind: ConfigMap", "- {op: add, path: /data/80, value: a}", []),
        ("kind: Widget", "- {op: remove, path: /spec/sise}", []),
        ("kind: Widget, group: other.example", "spec: {sise: 1}", []),
        ("name: one", "- {op: add, path: /spec/sise, value: 1}", []),
    ],
)
def test_an_inline_patch_is_checked_for_its_target(target, patch, expected):
    write("kustomization.yaml", f"patches:\n  - target: {{{target}}}\n    patch: |\n      {patch}")
    assert faults("kustomization.yaml") == [f"kustomization.yaml:{each}" for each in expected]


def test_a_patch_that_flux_gives_to_other_kustomizations_is_checked_on_its_line():
    patches = """  patches:
  - target: {kind: Kustomization}
    patch: |
      spec:
        patches:
        - target: {kind: Widget}
          patch: |-
            spec: {sise: 1}
"""
    assert faults(write("sync.yaml", FLUX + patches)) == ["sync.yaml:13:20 spec.sise"]


def test_a_file_gets_the_answer_of_its_tree_whichever_files_are_named():
    Path("crd.yaml").unlink()
    crd = WIDGET_CRD.replace("required: [colour]", "required: [version]")
    patch = {"target": {"kind": "Widget"}, "patch": "spec: {version: a}"}
    files = {
        "crds/widget.yaml": crd,
        "cluster/sync.yaml": f"{FLUX}  patches: [{json.dumps(patch)}]",
        "apps/completed.yaml": widget(),
        "apps/large.yaml": widget("version: a\nsize: 11"),
        "apps/slip.yaml": widget().replace("Widget", "Widgit"),
        "apps/words.yaml": CONFIG_MAP + "data: {a: yes}",
        "tools/tsconfig.json": "// a comment\n{}",
    }
    for name, text in files.items():
        write(name, text)
    whole = validate("--ignore-missing-crds", *{name.partition("/")[0]: 0 for name in files})
    alone = [each for name in files for each in validate("--ignore-missing-crds", name).results]
    assert alone == whole.results
    assert whole.statuses[-5:] == ["partial", "failed", "failed", "passed", "skipped"]


@pytest.mark.parametrize(
    ("text", "for_kubectl", "for_kustomize"),
    [
        (CONFIG_MAP + "data: {a: yes, b: off}", "failed", "passed"),
        (CONFIG_MAP + "  annotations: {a: true, b: 9090}", "failed", "passed"),
        (CONFIG_MAP + "immutable: yes", "passed", "failed"),
        (CONFIG_MAP + "data: {a: true}", "failed", "failed"),
        (CONFIG_MAP + "data: {a: b, a: c}", "passed", "failed"),
        (CONFIG_MAP + "  creationTimestamp: 2026-01-01", "failed", "passed"),
    ],
)
def test_kustomizes_files_are_read_as_it_reads_them(text, for_kubectl, for_kustomize):
    write("app/a.yaml", text)
    assert validate("app/a.yaml").statuses == [for_kubectl]
    write("app/kustomization.yaml", "resources: [a.yaml]")
    assert validate("app/a.yaml").statuses == [for_kustomize]
    assert validate("--literal", "app/a.yaml").statuses == [for_kubectl]
