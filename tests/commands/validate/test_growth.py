"""Four times the input may take four times the work, and no more."""

import json
import shutil

import pytest

from tests.commands.validate.running import WIDGET_CRD, check, invoke, widget, write
from tests.support.work import calls_made
from upgradegate._kube.files import layout, yaml_data
from upgradegate._kube.files.source import Notice


def namesakes(count, old, new):
    for number in range(count):
        write(f"in/{old.format(number)}", widget(f"owner: o{number}"))
        write(f"in/{new.format(number)}", widget(f"owner: o{number}"))
    return ["--crd", "crd.yaml", "--old", "in/old", "in/new"]


def renamed_files(count):
    return namesakes(count, "old/c{}/a.yaml", "new/c{}/b.yaml"), f"0 as creates and {count} as"


def scattered_files(count):
    return namesakes(count, "old/a{}.yaml", "new/b{}.yaml"), f"{count} as creates and 0 as"


def copied_files(count):
    arguments = namesakes(count, "old/c{}/a.yaml", "new/d{}/a.yaml")
    shutil.copytree("in/old", "in/new", dirs_exist_ok=True)
    return arguments, f"{count} as creates and {count} as"


def a_crd_in_each_folder(count):
    for number in range(count):
        write(f"in/c{number}/crd.yaml", WIDGET_CRD.replace("maximum: 10", f"maximum: {number}"))
        write(f"in/c{number}/w.yaml", widget(f"size: {number}"))
    return ["--skip-kind=CustomResourceDefinition", "in"], f"{count} passed, 0 failed"


def spare_bases(count):
    write("in/.git", "")
    write("strict.yaml", WIDGET_CRD.replace("[colour]", "[version]"))
    patch = {"target": {"kind": "Widget"}, "patch": "[{op: add, path: /spec/version, value: a}]"}
    for number in range(count):
        write(f"in/base/b{number}/kustomization.yaml", "resources: [a.yaml]")
        write(f"in/base/b{number}/a.yaml", widget())
        write(f"in/prod/p{number}/kustomization.yaml", json.dumps({"patches": [patch]}))
        write(f"in/argo/{number}.yaml", f"# argoproj.io\npath: prod/p{number}")
    return ["--crd=strict.yaml", "in/base"], f"0 failed, {count} partly checked"


@pytest.mark.parametrize(
    "case", [renamed_files, scattered_files, copied_files, a_crd_in_each_folder, spare_bases]
)
def test_work_grows_in_step_with_the_input(case):
    def work(count):
        arguments, expected = case(count)
        outputs = []
        calls = calls_made(lambda: outputs.append(invoke("--jobs=1", *arguments).output))
        assert expected in outputs[0]
        return calls

    work(2)
    assert work(10) * 4.1 > work(40)


def test_each_item_of_a_list_looks_at_its_own_repeated_keys_alone(monkeypatch):
    reads = []

    class Counted(Notice):
        def __getattribute__(self, name):
            reads.append(name)
            return super().__getattribute__(name)

    def work(count):
        reads.clear()
        items = "- {apiVersion: example.com/v1, kind: Widget, metadata: {name: a, name: b}}\n"
        report = check("kind: List\nitems:\n" + items * count)
        assert [each["line"] for each in report.findings] == list(range(3, count + 3))
        return len(reads)

    monkeypatch.setattr(layout, "Notice", Counted)
    assert work(10) * 4 == work(40)


def test_a_file_with_too_many_values_is_refused(monkeypatch):
    monkeypatch.setattr(yaml_data, "MAX_EVENTS", 1_000)
    assert check(widget(f"anything: [{'[],' * 480}]")).statuses == ["passed"]
    report = check(widget(f"anything: [{'[],' * 500}]"))
    assert report.exit_code == 2
    assert report.finding["message"] == "the file has more than the limit of 1,000 keys and values"


def test_json_with_too_many_values_to_place_has_its_findings_at_its_start(monkeypatch):
    monkeypatch.setattr(yaml_data, "MAX_EVENTS", 1_000)
    head = {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}}
    report = check(json.dumps(head | {"spec": {"anything": [[]] * 500, "version": 4.2}}))
    assert (report.exit_code, set(report.places)) == (1, {"new.yaml:1:1"})
    assert report.findings[0]["hint"].startswith("4.2 is read as a number")


def test_a_tree_that_passes_is_parsed_once_and_no_place_is_worked_out(monkeypatch):
    parsed, parser = [], yaml_data._parser
    monkeypatch.setattr(
        yaml_data, "_parser", lambda text, *more: parsed.append(text) or parser(text, *more)
    )
    texts = {
        "kustomization.yaml": "resources: [w.yaml, crd.yaml]\n",
        "w.yaml": widget("note: |\n  yes or no\nanything: true"),
        "crd.yaml": f"{WIDGET_CRD}#{'-' * 20_000}\n",
    }
    for name, text in texts.items():
        write(f"in/{name}", text)
    assert invoke("--jobs=1", "in").exit_code == 0
    assert sorted(parsed) == sorted(texts.values())
