import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest
import yaml

from tests.commands.validate.running import (
    DEPLOYMENT,
    WIDGET_CRD,
    check,
    invoke,
    validate,
    widget,
    write,
)
from upgradegate._commands.manifests import inputs
from upgradegate._kube.files.source import MAX_DEPTH, MAX_FILE_BYTES


def as_list(*manifests):
    items = [yaml.safe_load(manifest) for manifest in manifests]
    return {"apiVersion": "v1", "kind": "List", "items": items}


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_bad_document_after_a_commented_separator_is_found(mark, newline):
    text = widget() + "--- # note\n" + widget("size: 11")
    report = check(mark + text.replace("\n", newline))
    assert (report.statuses, report.places) == (["passed", "failed"], ["new.yaml:11:9"])


def test_a_separator_in_a_block_scalar_is_part_of_the_value():
    assert check(widget("note: |\n  a\n  ---\n  b")).stored["spec"]["note"] == "a\n---\nb\n"


def test_empty_documents_are_ignored():
    assert check(f"---\n---\n# nothing\n---\n{widget()}---\n").statuses == ["passed"]


@pytest.mark.parametrize("text", ["", "# nothing\n---\n", json.dumps(as_list())])
def test_a_run_with_no_object_is_an_error(text):
    report = check(text)
    assert report.exit_code == 2
    assert "no objects" in report.finding["message"]


@pytest.mark.parametrize("dump", [yaml.dump, json.dumps])
def test_each_item_of_a_list_counts(dump):
    crds = write("crds.yaml", dump(as_list(WIDGET_CRD)))
    objects = write("objects.yaml", dump(as_list(widget(), widget("size: 11"))))
    assert validate("--crd", crds, objects).statuses == ["passed", "failed"]


def test_a_mixed_folder_may_be_both_the_crds_and_the_input():
    write("deployment.yaml", DEPLOYMENT)
    write("values.yaml", "replicas: 2\n")
    write("widget.yml", widget())
    report = validate("--crd", ".", ".")
    assert (report.exit_code, report.findings) == (0, [])
    assert report.statuses == ["passed", "passed", "skipped", "passed"]


def test_a_repeated_key_warns_and_the_last_wins():
    report = check(widget("size: 11\nsize: 2"))
    assert (report.exit_code, report.stored["spec"]["size"]) == (0, 2)
    assert (report.finding["severity"], report.places) == ("warning", ["new.yaml:6:3"])
    assert "line 5" in report.finding["message"]


def test_anchors_may_be_redefined_and_merged():
    spec = check(widget("anything: [&a {size: 11}, &a {size: 3}]\n<<: *a")).stored["spec"]
    assert spec["size"] == 3


def test_an_error_in_a_merged_value_points_at_where_it_was_written():
    assert check(widget("anything: &a {size: 11}\n<<: *a")).places == ["new.yaml:5:23"]


def test_nulls_are_dropped_kept_or_defaulted():
    stored = check(widget("version: null\nnote: null\ncolour: null")).stored
    assert stored["spec"] == {"note": None, "colour": "red"}


def test_a_required_field_with_a_default_may_be_left_out():
    assert check(widget()).stored["spec"] == {"size": 1, "colour": "red"}


def test_a_pattern_does_not_let_a_trailing_newline_through():
    assert "should match" in check(widget(r'digits: "12\n"')).finding["message"]


def test_an_invalid_status_is_dropped_on_create():
    assert "status" not in check(widget() + "status: {ready: perhaps}\n").stored


def test_standard_input_may_hold_the_crd_after_its_object():
    report = validate("-", stdin=f"{widget('size: 11')}---\n{WIDGET_CRD}")
    assert (report.statuses, report.places) == (["failed", "passed"], ["<stdin>:5:9"])


def test_a_pipe_is_read_only_once():
    reader, writer = os.pipe()
    os.write(writer, f"{WIDGET_CRD}---\n{widget()}".encode())
    os.close(writer)
    with os.fdopen(reader):
        assert validate(f"/dev/fd/{reader}").statuses == ["passed", "passed"]


def test_a_file_that_is_named_twice_counts_once():
    assert validate(write("widget.yaml", widget()), ".").statuses == ["passed", "passed"]


ALIAS_BOMB = "a0: &a0 [x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]\n" for n in range(1, 20)
)
UNREADABLE = {
    "invalid YAML": lambda: "a: 1\nb: [\n",
    "not UTF-8": lambda: b"\x89PNG\r\n\x1a\n\0",
    "aliases expand": lambda: ALIAS_BOMB,
    "nested deeper": lambda: "[" * 300 + "]" * 300,
    "nest": lambda: "[" * 100_000,
    "larger than": lambda: b"#" * (MAX_FILE_BYTES + 1),
    "render it first": lambda: "name: {{ .Values.name }}\n",
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_an_unreadable_file_is_named_and_the_others_are_still_checked(cause):
    bad, good = write("bad.yaml", UNREADABLE[cause]()), write("good.yaml", widget())
    report = validate("--crd", "crd.yaml", bad, good)
    assert (report.exit_code, report.statuses) == (2, ["unreadable", "passed"])
    assert report.places[0].startswith("bad.yaml:")
    assert cause in report.finding["message"]


def test_a_missing_file_does_not_stop_the_others():
    assert check(widget(), "absent.yaml").statuses == ["unreadable", "passed"]


def test_documents_before_a_broken_one_are_checked():
    assert check(widget("size: 11") + "---\n[").statuses == ["failed", "unreadable"]


def test_the_deepest_object_that_can_be_read_can_be_checked_and_printed():
    depth = MAX_DEPTH - 2
    deep = widget(f"anything: {'{a: ' * depth}1{'}' * depth}")
    assert check(deep, "--old", write("old.yaml", deep), "--webhook").statuses == ["passed"]


def run_in_a_process(*arguments, python=()):
    command = [sys.executable, *python, "-m", "upgradegate", "validate", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.slow
def test_several_processes_report_what_one_does():
    for number in range(12):
        write(f"{number}.yaml", widget(f"size: {number}\nnote: {'x' * 30_000}"))
    write("broken.yaml", "[")
    alone, shared = (run_in_a_process("--jobs", jobs, ".") for jobs in "12")
    assert (shared.returncode, shared.stdout, shared.stderr) == (2, alone.stdout, "")
    assert shared.stdout.endswith("12 passed, 1 failed, 1 unreadable\n")


def test_crds_that_other_processes_parse_keep_their_findings_and_places(monkeypatch):
    monkeypatch.setattr(inputs, "_BYTES_WORTH_A_PROCESS", 10_000)
    padded = WIDGET_CRD + "#" * 20_000
    write("in/a.yaml", f"{padded}\n---\n{widget('size: 11')}")
    write("in/b.yaml", padded.replace("widget", "gadget").replace("integer", "whole") + "\n---\n[")
    alone, shared = (validate("--jobs", jobs, "in") for jobs in "12")
    assert shared == alone
    assert shared.statuses[-2:] == ["failed", "unreadable"]
    assert all(":" in place for place in shared.places)


@pytest.mark.parametrize("spec", ['note: "a\\/b"', "anything: [https://a/b?c=d]"])
def test_an_object_that_no_deployer_can_parse_is_unreadable(spec):
    report = check(f"{widget()}---\n{widget(spec, 'name: two')}")
    assert (report.exit_code, report.statuses) == (2, ["passed", "unreadable"])
    assert "invalid YAML for kubectl, Kustomize and Helm" in report.finding["message"]
    assert report.finding["line"] == 11


def test_another_tools_yaml_may_have_what_kubectl_refuses():
    assert check("%YAML 1.1\n---\nurls: [https://a/b?c=d]").statuses == ["skipped"]


def loaded_by(*arguments):
    run = run_in_a_process(*arguments, python=["-X", "importtime"])
    assert run.returncode == 0
    return {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}


def test_a_built_in_kind_loads_nothing_that_only_a_crd_needs():
    imported = loaded_by(write("web.yaml", DEPLOYMENT))
    assert "upgradegate._schema.built_in" in imported
    assert not imported & {"re2", "upgradegate._schema.write", "upgradegate._kube.cel.checker"}


def test_a_sound_patch_that_lacks_a_required_field_loads_no_jsonschema():
    write("crd.yaml", WIDGET_CRD.replace("[colour]", "[version]"))
    write("in/kustomization.yaml", "patches: [{path: a.yaml}]")
    imported = loaded_by("--crd=crd.yaml", write("in/a.yaml", widget()))
    assert "upgradegate._commands.validate.patch_checks" in imported
    assert "jsonschema" not in imported


def test_a_run_loads_nothing_of_the_server():
    imported = loaded_by("crd.yaml", write("w.yaml", widget()))
    assert "yaml" in imported
    assert not imported & {"flask", "gunicorn", "kubernetes", "cryptography", "rich"}


@pytest.mark.parametrize(
    ("output_format", "parse"),
    [
        ("text", str),
        ("github", str),
        ("json", json.loads),
        ("sarif", json.loads),
        ("junit", ElementTree.fromstring),
    ],
)
def test_one_bad_file_fails_the_run_and_the_output_still_parses(output_format, parse):
    write("bad.yaml", "[")
    write("good.yaml", widget())
    result = invoke("-o", output_format, ".")
    parse(result.stdout)
    assert (result.exit_code, result.stderr) == (2, "")
    assert "bad.yaml" in result.stdout


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (widget().replace("apiV", "apiv").replace("kind", "Kind"), "apiVersion not set"),
        (widget().replace("example.com", "example"), "no matches for kind"),
        (json.dumps(as_list(widget())["items"]), "no list of objects"),
        ("apiVersion: example.com/v1\nkind: WidgetList\nitems: [{}]", "name or generateName"),
    ],
)
def test_a_nearly_right_object_is_not_skipped_as_other_yaml(text, words):
    report = check(text)
    assert report.statuses == ["failed"]
    assert words in report.findings[0]["message"]


def test_a_json_patch_is_other_yaml():
    assert check("- {op: remove, path: /spec}").statuses == ["skipped"]


@pytest.mark.parametrize("before", ["&v ", "!!float ", "&v\n    "])
def test_the_hint_to_quote_a_number_holds_the_number_alone(before):
    assert check(widget(f"version: {before}4.20")).findings[0]["hint"].endswith('it: "4.20"')
