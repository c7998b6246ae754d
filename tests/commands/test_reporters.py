import json
import re
from urllib.parse import unquote
from xml.etree import ElementTree

import click
import pytest
from hypothesis import given
from hypothesis import strategies as st

from upgradegate._analysis.steps import Step
from upgradegate._commands.findings import CheckResult, Finding, Severity, Status, Unchecked
from upgradegate._commands.reporters import FORMATS, github, junit, report, sarif, text
from upgradegate._commands.reporters import json as json_format
from upgradegate._commands.reporters.totals import Run
from upgradegate._kube.files.source import InputError, Position, Source
from upgradegate._schema.errors import ROOT, invalid
from upgradegate._schema.outcome import WriteResult

SOURCE = Source("a b,c.yaml", "spec:\n  size: 11\n")
ERROR = Finding.at(SOURCE, Position(2, 9), "TooBig", "100% too big", hint="use 10")
WARNING = Finding.at(SOURCE, Position(1, 1), "Odd", "odd", severity=Severity.WARNING)
PASSED = CheckResult.judged(SOURCE.name, "Widget one", [WARNING])
FAILED = CheckResult.judged(SOURCE.name, "Widget two", [ERROR])
SKIPPED = CheckResult("values.yaml", "", Status.SKIPPED, skip_reason="not ours")
UNREADABLE = CheckResult.unreadable(InputError("gone.yaml", "No such file"))
MIXED = [PASSED, FAILED, SKIPPED, UNREADABLE]


def rendered(module, results):
    return "\n".join(module.render(Run(results)))


@pytest.mark.parametrize("output_format", FORMATS)
def test_the_exit_code_is_that_of_the_worst_result(output_format):
    runs = [[PASSED, SKIPPED], [PASSED, FAILED], MIXED]
    assert [report(results, output_format) for results in runs] == [0, 1, 2]


def test_one_line_says_what_was_not_checked_and_a_partial_result_has_not_passed():
    rare, built = Unchecked("rare rules", "--server"), Unchecked("secrets")
    results = [PASSED.apart_from(rare), PASSED.short_of(built), FAILED.short_of(built)]
    lines = click.unstyle("\n".join(text.render(Run(results, is_itemized=True)))).splitlines()
    assert lines[-2:] == [
        "not checked: secrets (2); rare rules (1, use --server)",
        "1 passed, 1 failed, 1 partly checked",
    ]
    document = json.loads("".join(json_format.render(Run(results, is_itemized=True))))
    assert [each["status"] for each in document["results"]] == ["passed", "partial", "failed"]
    assert document["results"][0]["notChecked"] == [{"what": "rare rules", "flag": "--server"}]
    assert document["notChecked"][0] == {"what": "secrets", "count": 2}
    assert rendered(junit, results).count("<skipped") == 1


def test_text_shows_the_source_line():
    assert click.unstyle(rendered(text, MIXED[1:])).splitlines() == [
        "a b,c.yaml:2:9: error: Widget two: 100% too big",
        "    2 |   size: 11",
        "      |         ^",
        "      | hint: use 10",
        "gone.yaml: error: No such file",
        "0 passed, 1 failed, 1 skipped, 1 unreadable",
    ]


def test_the_caret_stays_under_its_column_in_a_long_line_with_escapes():
    source = Source("a.json", "a" * 5000 + "\x1b\t!" + "b" * 5000)
    result = CheckResult.judged("a.json", "", [Finding.at(source, Position(1, 5003), "Odd", "odd")])
    _, line, caret, _ = click.unstyle(rendered(text, [result])).splitlines()
    assert line[caret.index("^")] == "!"
    assert len(line) < 200


def test_json_has_every_result_and_the_totals():
    partial = PASSED.short_of(Unchecked("rules"))
    document = json.loads(rendered(json_format, [*MIXED[:2], partial, *MIXED[2:]]))
    assert [result["status"] for result in document["results"]] == list(Status)
    assert document["summary"] == dict.fromkeys(Status, 1)


def test_junit_has_a_suite_for_each_file():
    root = ElementTree.fromstring(rendered(junit, MIXED))
    assert [root.get(count) for count in ("tests", "failures", "errors")] == ["4", "1", "1"]
    assert [suite.get("tests") for suite in root] == ["2", "1", "1"]
    children = [child.tag for case in root.iter("testcase") for child in case]
    assert children == ["system-out", "failure", "skipped", "error"]
    assert root.find(".//failure").text.startswith("a b,c.yaml:2:9: ")


def test_github_annotations_escape_their_separators():
    assert rendered(github, [FAILED]).splitlines()[0] == (
        "::error file=a b%2Cc.yaml,line=2,col=9,title=TooBig::"
        "Widget two: 100%25 too big%0Ahint: use 10"
    )


def test_sarif_declares_its_rules_and_locates_its_results():
    (run,) = json.loads(rendered(sarif, MIXED))["runs"]
    rules = [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert rules == sorted(result["ruleId"] for result in run["results"])
    assert run["results"][1]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b%2Cc.yaml"},
        "region": {"startLine": 2, "startColumn": 9},
    }


def test_sarif_makes_no_placeholder_or_link_of_users_text():
    result = CheckResult.judged("a.yaml", "", [Finding("a.yaml", None, "Odd", "a{0} [b](c)")])
    (run,) = json.loads(rendered(sarif, [result]))["runs"]
    assert run["results"][0]["message"]["text"] == r"a{{0}} [b\](c)"


@pytest.mark.parametrize("module", [json_format, sarif])
def test_a_run_with_no_results_still_parses(module):
    assert "results" in json.dumps(json.loads(rendered(module, [])))


AWKWARD = [
    "\x1b[2J",
    "\r",
    "\n",
    "\0",
    "\x9b",
    "\u202e",
    "\udcff",
    "]]>",
    "<a>",
    "%0A",
    "::x::",
    '"',
]


@given(
    st.lists(st.sampled_from(AWKWARD) | st.text(), min_size=1).map(
        lambda parts: f"a{''.join(parts)}"
    )
)
def test_users_text_stays_text(words):
    finding = Finding(words, Position(1, 1), "Odd", words, hint=words, source_line=words)
    results = [CheckResult.judged(words, words, [finding])]
    for module in (text, json_format, junit, github, sarif):
        assert click.unstyle(output := rendered(module, results)).replace("\n", "").isprintable()
        assert "\x1b[2J" not in output
    assert len(rendered(text, results).splitlines()) == 5
    assert json.loads(rendered(json_format, results))["results"][0]["name"] == words
    assert len(json.loads(rendered(sarif, results))["runs"][0]["results"]) == 1
    assert len(list(ElementTree.fromstring(rendered(junit, results)).iter())) == 4
    annotation, _summary = rendered(github, results).splitlines()
    assert unquote(annotation.split("::")[1]).endswith(",line=1,col=1,title=Odd")


@pytest.mark.parametrize("output_format", FORMATS)
def test_no_input_becomes_a_command_to_a_ci_runner(output_format, capsys):
    words = " ::error::a ##[error]b ##vso[task.c] ##teamcity[d]"
    finding = Finding(words, None, "Odd", words, detail=f"{words}\n{words}")
    report([CheckResult.judged(words, words, [finding, finding])], output_format)
    output = capsys.readouterr().out
    assert not re.search(r"(?m)^\s*::error::|##\w*\[", output)
    if output_format == "json":
        assert json.loads(output)["results"][0]["name"] == words
    if output_format == "junit":
        assert f"\n{words}\n{words}" in ElementTree.fromstring(output).find(".//failure").text


def test_sarif_has_the_descriptions_and_the_line_that_github_requires():
    (run,) = json.loads(rendered(sarif, MIXED))["runs"]
    for rule in run["tool"]["driver"]["rules"]:
        assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
    assert run["results"][-1]["locations"][0]["physicalLocation"]["region"]["startLine"] == 1


def step(write, spec, refused_at=None, crd=""):
    obj = {"apiVersion": "a.b/v1", "kind": "Widget", "metadata": {"name": "a"}, "spec": spec}
    errors = [invalid(ROOT.join(refused_at), "", "no")] if refused_at else []
    return Step(write, obj, WriteResult(None if errors else obj, errors), crd)


def witnessed(*steps, focus=()):
    finding = Finding("a.yaml", None, "Odd", "odd", witness=steps, focus=focus)
    return [CheckResult.judged("a.yaml", "", [finding])]


def witness_shown(*steps, focus=()):
    lines = click.unstyle(rendered(text, witnessed(*steps, focus=focus))).splitlines()
    return [line.partition("| ")[2] for line in lines[2:-1]]


def test_a_witness_shows_only_what_changes():
    specs = [{"size": 1, "disk": "y"}, {"size": 1}, {"size": 1, "disk": "b"}]
    assert witness_shown(*map(step, ["create", "update", "update"], specs)) == [
        '- create: {spec: {disk: "y"}}  # accepted',
        "- update: {spec: {}}  # accepted",
        "- update: {spec: {disk: b}}  # accepted",
    ]


def test_a_witness_shows_what_is_refused_and_shortens_it():
    spec = {"size": 1, "hosts": [{"name": "a"}, {"name": "b" * 99, "port": 1}]}
    refused = step("create", spec, ["spec", "hosts", 1, "name"], "new")
    shown = f"- create: {{spec: {{hosts: ['...', {{name: {'b' * 20}... (99 characters)}}]}}}}"
    assert witness_shown(step("create", spec, crd="old"), refused) == [
        f"{shown}  # accepted by the old CRD",
        f"{shown}  # refused by the new CRD",
    ]


def test_a_witness_shows_the_focus_of_its_finding():
    accepted = step("create", {"size": 1, "tags": list(range(9))})
    assert witness_shown(accepted, focus=[("spec", "tags")]) == [
        "- create: {spec: {tags: [0, '... (9 items)']}}  # accepted"
    ]


def test_json_has_the_whole_objects_of_a_witness():
    accepted = step("create", {"size": 1})
    (result,) = json.loads(rendered(json_format, witnessed(accepted)))["results"]
    assert result["findings"][0]["witness"] == [
        {"write": "create", "object": accepted.object, "accepted": True}
    ]


@pytest.mark.parametrize("module", [text, junit, github, sarif])
def test_a_witness_stays_text_on_one_line(module):
    output = click.unstyle(
        rendered(module, witnessed(step("create", dict.fromkeys(AWKWARD, "\n"))))
    )
    assert output.replace("\n", "").isprintable()
    assert re.search("- create: .*  # accepted", output)
