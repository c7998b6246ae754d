import pytest

from tests.commands.validate.running import check, invoke, widget, write
from tests.support.paths import ROOT
from upgradegate._kube.files.reading import read_text


def test_a_finding_has_the_place_the_field_and_the_servers_words():
    assert check(widget("size: 11")).finding == {
        "file": "new.yaml",
        "line": 5,
        "column": 9,
        "severity": "error",
        "code": "FieldValueInvalid",
        "field": "spec.size",
        "message": "spec.size: Invalid value: 11: "
        "spec.size in body should be less than or equal to 10",
    }


@pytest.mark.parametrize(
    ("manifest", "hint"),
    [
        (widget("color: red"), 'did you mean "colour"?'),
        (widget("SIZE: 1"), 'did you mean "size"?'),
        (widget(metadata="name: one, lables: {}"), 'did you mean "labels"?'),
        (widget("colour: gren"), 'did you mean "green"?'),
        (widget("temperature: 1"), None),
    ],
)
def test_a_misspelling_gets_a_suggestion(manifest, hint):
    assert check(manifest).findings[0].get("hint") == hint


def test_unknown_fields_and_other_errors_come_in_one_go():
    assert check(widget("color: red\nsize: 11")).places == ["new.yaml:5:3", "new.yaml:6:9"]


@pytest.mark.parametrize(
    ("mode", "exit_code", "severities"),
    [("strict", 1, ["error"]), ("warn", 0, ["warning"]), ("ignore", 0, [])],
)
def test_unknown_fields_are_errors_warnings_or_ignored(mode, exit_code, severities):
    report = check(widget("color: red"), "--unknown-fields", mode)
    assert report.exit_code == exit_code
    assert [finding["severity"] for finding in report.findings] == severities


@pytest.mark.parametrize(("version", "null"), [("1.32", '"null"'), ("1.34", "null")])
def test_the_kubernetes_version_chooses_the_wording(version, null):
    findings = check(widget("colour: blue"), "--kube-version", version).findings
    assert findings[-1]["message"].startswith(f"<nil>: Invalid value: {null}: some validation")


def test_stored_objects_go_to_standard_output_and_the_report_to_standard_error():
    good = widget('version: "on"\ncolor: green')
    file = write("new.yaml", f"{good}---\n{widget('size: 11')}")
    result = invoke("--crd", "crd.yaml", "--print-stored", "--unknown-fields", "warn", file)
    specs = [document.data["spec"] for document in read_text(result.stdout, "output")]
    assert specs == [{"version": "on", "colour": "red"}]
    assert result.stderr.endswith("1 passed, 1 failed\n")


@pytest.mark.parametrize(
    "options", [["--print-stored", "-o", "junit"], ["--old", "-"], ["--kube-version", "1.12"]]
)
def test_wrong_usage_exits_2_and_names_the_cause(options):
    result = invoke(*options, "-", stdin=widget())
    assert (result.exit_code, result.stdout) == (2, "")
    assert "Error: " in result.stderr


def test_the_pre_commit_hook_runs_on_the_files_that_it_is_given():
    hook, _ = read_text((ROOT / ".pre-commit-hooks.yaml").read_text(), "hooks")[0].data
    program, command, *options = hook["entry"].split()
    assert (program, command) == ("upgradegate", "validate")
    result = invoke(*options, "crd.yaml", write("new.yaml", widget("size: 11")))
    assert result.exit_code == 1
    assert invoke(*options, write("values.yaml", "# All off.\n")).exit_code == 0


@pytest.mark.parametrize("output", ["text", "json", "junit", "github", "sarif"])
def test_no_value_of_a_secret_is_shown(output):
    bodies = "data: {a: 770123!}", "stringData: {a: 770123}", "stringData: {a: b, a: x770123}"
    head = "---\napiVersion: v1\nkind: Secret\nmetadata: {name: a}\n"
    result = invoke("--strict", "-o", output, "-", stdin="".join(f"{head}{e}\n" for e in bodies))
    assert (result.exit_code, "770123" in result.output) == (1, False)
    assert all(words in result.output for words in ("base64", "quote it", "repeats"))
