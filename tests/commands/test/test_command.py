"""`upgradegate test` as a whole: files, options, output and exit codes."""

import json
import os
import pty
import subprocess
import sys
from xml.etree import ElementTree

import pytest
import yaml

from tests.commands.test.samples import (
    EXAMPLE,
    EXAMPLE_CRD,
    HEAD,
    backup,
    backup_crd,
    closing_line,
    save,
    spec_schema,
    suite_of,
)

GOOD = {"name": "Good one", "initial": backup()}
BAD = {"name": "Bad one", "initial": backup(copies=0)}
COMMAND = [sys.executable, "-m", "upgradegate", "test"]


def test_a_folder_is_searched_by_the_two_patterns_and_each_suite_runs_once(run, monkeypatch):
    for name in ("x/a.testsuite.yaml", "tests/backups/b.yaml"):
        save(name, suite_of(GOOD))
    for name in (
        "x/values.yaml",
        "tests/c.yaml",
        "tests/backups/deeper/d.yaml",
        "tests/testdata/e.yaml",
    ):
        save(name, suite_of(BAD))
    assert closing_line(run("--crd", "crd.yaml", ".", "x", "tests")) == "2 passed, 0 failed"
    assert closing_line(run("--crd", "crd.yaml", "x/values.yaml")) == "0 passed, 1 failed"
    monkeypatch.chdir("tests/backups")
    assert closing_line(run("--crd", "../../crd.yaml", ".")) == "1 passed, 0 failed"


def test_a_folder_without_suites_is_an_error(run):
    result = run(".")
    assert result.exit_code == 2
    assert "no suite is here" in result.output


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "the file is empty"),
        ("tests: [", "invalid YAML"),
        ("- a", "this is not a suite"),
        ("kind: Backup", "this is not a suite"),
        ("tests: {}", "the suite needs crdName"),
        (HEAD, "tests has no case"),
        (HEAD + "  oncreate: [{}]", 'did you mean "onCreate"'),
        (HEAD + "- name: a", "tests must be a mapping"),
        (HEAD + "  onCreate: {name: a}", "onCreate must be a list"),
        (suite_of(GOOD) + "---\n" + suite_of(GOOD), "a file holds one suite"),
        (suite_of(GOOD, featureGates="A"), "featureGates must be a list"),
        (suite_of(GOOD, featureGates=[["A"]]), "a feature gate is a name"),
        (suite_of(GOOD, version=1), "version must be a string"),
        (suite_of(GOOD, version="v2"), "no version v2: crd.yaml has only v1"),
        (suite_of(GOOD, crd="gone.yaml"), "gone.yaml is not there"),
        (suite_of(GOOD, crd="a\0b"), "is not there"),
        (suite_of(GOOD, crd="a" * 300), "is not there"),
        (suite_of(GOOD, crdName="a.example.com"), "no CRD named a.example.com is in crd.yaml"),
        (suite_of(GOOD, crd=None), "name its file with crd: or --crd"),
    ],
)
def test_a_suite_that_cannot_run_is_named_and_does_not_stop_the_others(run, text, words):
    save("b.testsuite.yaml", suite_of(GOOD))
    result = run("b.testsuite.yaml", suite=text)
    assert result.output.startswith("a.testsuite.yaml")
    assert words in result.output
    assert (result.exit_code, closing_line(result)) == (2, "1 passed, 0 failed, 1 unreadable")


def test_a_crd_whose_rule_does_not_compile_is_refused(run):
    crd = backup_crd()
    spec_schema(crd)["x-kubernetes-validations"] = [{"rule": "self.nothing > 1"}]
    save("crd.yaml", crd)
    result = run(suite=suite_of(GOOD))
    assert result.exit_code == 2
    assert result.output.startswith("crd.yaml:")
    assert "upgradegate lint" in result.output


@pytest.mark.parametrize(
    ("extra", "words"),
    [
        ("featureGate: A", 'unknown key "featureGate"; did you mean "featureGates"?'),
        ("onUpdate: []", "it belongs directly under tests"),
        ("  onDelete: []", 'unknown key "onDelete"'),
        ("crd: crd.yaml", 'key "crd" repeats the one on line 2'),
    ],
)
def test_a_suspect_key_is_a_warning_and_under_strict_an_error(run, extra, words):
    text = f"{suite_of(GOOD)}{extra}\n"
    lenient, strict = run(suite=text), run("--strict", suite=text)
    assert lenient.output.startswith(f"a.testsuite.yaml:{len(text.splitlines())}:")
    assert words in lenient.output
    assert (lenient.exit_code, closing_line(lenient)) == (0, "1 passed, 0 failed")
    assert (strict.exit_code, closing_line(strict)) == (1, "1 passed, 1 failed")


def test_k_chooses_cases_by_name(run):
    assert closing_line(run("-k", "good", suite=suite_of(GOOD, BAD))) == "1 passed, 0 failed"
    nothing = run("-k", "ugly", suite=suite_of(GOOD, BAD))
    assert nothing.exit_code == 2
    assert "no case has 'ugly' in its name" in nothing.output


def test_the_kube_version_chooses_the_wording(run):
    case = {"initial": backup(volume=None), "expectedError": 'Invalid value: "null"'}
    assert run("--kube-version", "1.32", suite=suite_of(case)).exit_code == 0
    assert run(suite=suite_of(case)).exit_code == 1


def test_junit_counts_case_runs_and_keeps_text_as_text(run):
    name = '<a href="x">&\x1b[2J'
    result = run("-o", "junit", "--coverage", suite=suite_of(GOOD, {**BAD, "name": name}, typo=1))
    root = ElementTree.fromstring(result.stdout)
    assert (root.get("tests"), root.get("failures"), result.exit_code) == ("2", "1", 1)
    names = [case.get("name") for case in root.iter("testcase")]
    assert names == ["Good one", '<a href="x">&\\x1b[2J']
    assert "greater than or equal to 1" in root.findtext(".//failure")
    assert 'unknown key "typo"' in root.findtext(".//system-out")


@pytest.mark.slow
def test_several_processes_report_what_one_does(folder):
    for index in range(4):
        save(f"{index}.testsuite.yaml", suite_of(*[GOOD] * 250, BAD))
    save("broken.testsuite.yaml", "{")
    command = [*COMMAND, "--crd", "/dev/stdin", "--coverage", ".", "--jobs"]
    one, several = (
        subprocess.run([*command, jobs], input=EXAMPLE_CRD.read_bytes(), capture_output=True)
        for jobs in "13"
    )
    assert one.stdout.endswith(b"1000 passed, 4 failed, 1 unreadable\n")
    assert (several.stdout, several.stderr, several.returncode) == (one.stdout, b"", 2)


def test_a_terminal_gets_a_progress_bar_and_the_report_stays_clean():
    reader, terminal = pty.openpty()
    environment = {"PATH": os.environ["PATH"], "TERM": "xterm"}
    done = subprocess.run(
        [*COMMAND, "-o", "json", EXAMPLE], stdout=subprocess.PIPE, stderr=terminal, env=environment
    )
    os.close(terminal)
    with os.fdopen(reader, "rb") as screen:
        assert b"Running suites" in screen.read1()
    assert json.loads(done.stdout)["summary"]["passed"] == 7


def test_it_needs_no_server_or_terminal_library():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], EXAMPLE]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in imported
    assert not imported & {"flask", "gunicorn", "kubernetes", "cryptography", "rich", "pytest"}


def test_a_bad_crd_option_is_reported_in_the_chosen_format(run):
    result = run("--crd", save("broken.yaml", "["), "-o", "junit", suite=suite_of(GOOD))
    assert result.exit_code == 2
    assert "invalid YAML" in ElementTree.fromstring(result.stdout).findtext(".//error")


@pytest.mark.parametrize("written", [str, yaml.safe_load])
def test_a_misspelt_field_in_an_input_is_a_warning_that_only_its_own_option_fails(run, written):
    suite = suite_of({"initial": written(backup(copeis=0))})
    result = run("--strict", suite=suite)
    assert result.exit_code == 0
    assert 'unknown field "spec.copeis" is dropped from initial' in result.output
    assert "copeis" in result.output.splitlines()[1]
    assert run("--unknown-fields=strict", suite=suite).exit_code == 1
    assert run("--unknown-fields=ignore", suite=suite).output == "1 passed, 0 failed\n"


def test_a_case_about_pruning_gets_no_warning(run):
    case = {"initial": backup(unheard_of=1), "expected": backup(copies=3)}
    assert "is dropped" not in run(suite=suite_of(case)).output
