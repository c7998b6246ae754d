"""Accepted findings, and the order and merging of the reports of `lint` and `diff`."""

import json
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from tests.analysis.diff.cases import KEYED, MODE, NUMBER, OPEN, PAIR, TEXT, list_of, ruled
from tests.support.crds import crd_of, served, with_fields
from upgradegate._commands.main import main
from upgradegate._kube.files.reading import read_file
from upgradegate._kube.files.writing import dump_yaml

FILE = Path("accepted.yaml")
ACCEPTED = f"--accepted={FILE}"
WRITE = "--write-accepted"
POSITIVE = NUMBER | {"minimum": 1}
LOOSE = {"type": "string", "pattern": "^a|b$"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def put(path, kind="Kite", versions=("v1",), **fields):
    entries = (served(name, with_fields(spec=with_fields(**fields))) for name in versions)
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(dump_yaml(crd_of(kind, "example.com", *entries)))


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def diff(*arguments):
    return run("diff", "old", "new", *arguments)


def found(*arguments):
    results = json.loads(run(*arguments, "-o", "json").stdout)["results"]
    return [(it["code"], it.get("field", "")) for each in results for it in each["findings"]]


def entries(command):
    return read_file(FILE)[0].data[command]["entries"]


def give_reason(reason):
    FILE.write_text(FILE.read_text().replace('reason: ""', f"reason: {reason}", 1))


@pytest.fixture
def accepted_break():
    put("old/a.yaml", x=NUMBER, y=NUMBER, p=with_fields(x=NUMBER))
    put("new/a.yaml", x=POSITIVE, y=NUMBER, p=with_fields(x=NUMBER))
    assert (diff().exit_code, diff(ACCEPTED, WRITE).exit_code) == (1, 0)
    give_reason("zero never worked")


def test_an_entry_reads_as_words_and_outlasts_moved_lines_and_files(accepted_break):
    assert entries("diff") == [
        {
            "code": "NowRefused",
            "finding": "minimum 1 is new",
            "at": ["kites.example.com spec.x (v1)"],
            "reason": "zero never worked",
        }
    ]
    Path("new/a.yaml").unlink()
    put("new/b.yaml", added=TEXT, p=with_fields(x=NUMBER), y=NUMBER, x=POSITIVE)
    expected = "accepted 1 finding, by accepted.yaml\n1 passed, 0 failed\n"
    assert diff(ACCEPTED, "--strict").output == expected


LONG = "self != 100 && " * 20
MANY = [f"v{number}" for number in range(12)]
FILLED = PAIR | {"required": ["a", "b"]}
FURTHER = {
    "a tighter bound": (NUMBER, POSITIVE, NUMBER | {"minimum": 2}),
    "an exclusive bound": (NUMBER, POSITIVE, POSITIVE | {"exclusiveMinimum": True}),
    "another keyword": (NUMBER, POSITIVE, POSITIVE | {"maximum": 9}),
    "the end of a long rule": (NUMBER, *(ruled(NUMBER, f"{LONG}self > {n}") for n in (1, 2))),
    "the end of a long list": (
        MODE | {"enum": MANY},
        *(MODE | {"enum": ["v0", kept]} for kept in MANY[-2:]),
    ),
    "a junctor": (PAIR, *(PAIR | {"anyOf": [{"required": [name]}]} for name in "ab")),
    "a list's keys": (
        list_of(FILLED),
        list_of(FILLED, **KEYED | {"x-kubernetes-list-map-keys": ["a", "b"]}),
        list_of(FILLED, **KEYED),
    ),
    "a bound beside a new type": ({"type": "number"}, NUMBER, POSITIVE),
    "a bound on what was unknown": (OPEN, *(OPEN | with_fields(a=it) for it in (NUMBER, POSITIVE))),
}


@pytest.mark.parametrize("name", FURTHER)
def test_a_further_break_of_the_same_field_is_caught(name):
    old, first, second = FURTHER[name]
    put("old/a.yaml", x=old)
    put("new/a.yaml", x=first)
    assert [diff(ACCEPTED, *more).exit_code for more in ([WRITE], ["--strict"])] == [0, 0]
    put("new/a.yaml", x=second)
    assert diff(ACCEPTED).exit_code == 1


def test_the_same_break_at_another_field_is_caught_there_and_gets_no_reason(accepted_break):
    put("new/a.yaml", x=POSITIVE, y=NUMBER, p=with_fields(x=POSITIVE))
    assert found("diff", "old", "new", ACCEPTED) == [("NowRefused", "spec.p.x")]
    diff(ACCEPTED, WRITE)
    assert [(each["at"], each["reason"]) for each in entries("diff")] == [
        (["kites.example.com spec.x (v1)"], "zero never worked"),
        (["kites.example.com spec.p.x (v1)"], ""),
    ]


def test_an_entry_has_the_places_of_one_cause():
    put("old/a.yaml", x=NUMBER, y=NUMBER, p=with_fields(x=NUMBER))
    for inner in (NUMBER, POSITIVE):
        put("new/a.yaml", x=POSITIVE, y=POSITIVE, p=with_fields(x=inner))
        diff(ACCEPTED, WRITE)
    fields = [[place.split()[1] for place in each["at"]] for each in entries("diff")]
    assert fields == [["spec.p.x", "spec.x"], ["spec.y"]]


@pytest.mark.parametrize("elsewhere", [{"kind": "Sail"}, {"versions": ("v1", "v2")}])
def test_the_same_break_in_another_crd_or_version_is_caught(accepted_break, elsewhere):
    name = "b.yaml" if "kind" in elsewhere else "a.yaml"
    put(f"old/{name}", **elsewhere, x=NUMBER)
    put(f"new/{name}", **elsewhere, x=POSITIVE)
    assert found("diff", "old", "new", ACCEPTED) == [("NowRefused", "spec.x")]


def test_an_entry_that_no_longer_matches_is_reported_and_then_dropped(accepted_break):
    Path("new/a.yaml").write_text(Path("old/a.yaml").read_text())
    assert diff(ACCEPTED).output.startswith("accepted.yaml:9:7: warning: an accepted finding no")
    strictly = [], ["--ignore-warning=StaleEntry"], [WRITE], []
    assert [diff(ACCEPTED, "--strict", *more).exit_code for more in strictly] == [1, 0, 0, 0]
    assert "minimum" not in FILE.read_text()


def test_a_run_on_some_files_or_codes_leaves_the_other_entries_alone(accepted_break):
    put("crds/a.yaml", x=LOOSE)
    put("crds/a-plain.yaml", x=TEXT)
    put("crds/b.yaml", "Sail", x=LOOSE)
    put("crds/c.yaml", "Mast", x=TEXT)
    run("lint", "crds", ACCEPTED, WRITE)
    FILE.write_text(written := f"{FILE.read_text()}# A remark.\n")
    assert entries("diff")[0]["reason"] == "zero never worked"
    for some in (["crds/c.yaml"], ["crds/a-plain.yaml"], ["crds", "--ignore-warning=LoosePattern"]):
        assert run("lint", *some, ACCEPTED, "--strict").output.count("\n") == 1
        run("lint", *some, ACCEPTED, WRITE)
        assert FILE.read_text() == written
    Path("crds/b.yaml").unlink()
    assert "what this run lacks: sails.example.com" in run("lint", "crds", ACCEPTED).output


def test_a_file_that_cannot_be_read_costs_no_entry(accepted_break):
    written = FILE.read_text()
    put("old/b.yaml", "Sail", x=NUMBER)
    put("new/b.yaml", "Sail", x=NUMBER)
    Path("old/a.yaml").write_text(Path("old/a.yaml").read_text() + "a: [")
    assert found("diff", "old", "new", ACCEPTED) == [("UnreadableInput", "")]
    assert (diff(ACCEPTED, WRITE).exit_code, FILE.read_text()) == (2, written)


def test_an_entry_may_be_folded_by_hand(accepted_break):
    FILE.write_text(
        FILE.read_text().replace("finding: minimum", "finding: >\n      minimum\n     ")
    )
    assert diff(ACCEPTED, "--strict").exit_code == 0


def test_places_that_a_rule_shields_do_not_hide_a_break_at_the_next():
    for path, x in (("old/a.yaml", NUMBER), ("new/a.yaml", POSITIVE)):
        shielded = {
            name: ruled(with_fields(x=x), "!has(self.x) || self.x * 2 > 9") for name in "abc"
        }
        put(path, **shielded, d=with_fields(x=x))
    assert found("diff", "old", "new") == [("NowRefused", "spec.d.x")]


def test_the_hook_does_not_take_a_committed_break_for_stale(accepted_break, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    for command in ("init", "add new", "-c user.name=a -c user.email=a@example.com commit -m a"):
        subprocess.run(["git", *command.split()], check=True, capture_output=True)
    assert found("diff", "--base=HEAD", "new", ACCEPTED) == []
    assert found("diff", "--base=HEAD~0", "new", ACCEPTED) == [("StaleEntry", "")]


def test_lint_accepts_a_warning_but_not_its_next_form_nor_an_error():
    Path(".upgradegate.yaml").write_text(f"{{accepted: {FILE}, strict: true}}")
    put("a.yaml", x=LOOSE)
    assert [run("lint", ".", *more).exit_code for more in ([], [WRITE], [])] == [2, 0, 0]
    put("a.yaml", x=LOOSE | {"pattern": "^a|c$"})
    assert [code for code, _ in found("lint", ".")] == ["LoosePattern", "StaleEntry"]
    written = FILE.read_text()
    put("a.yaml", x={"type": "text"})
    assert (run("lint", ".", WRITE).exit_code, FILE.read_text()) == (1, written)


@pytest.mark.parametrize(
    "text", ["a: [", "[1]", "kind: Other", "{apiVersion: upgradegate/v1, kind: Accepted, dif: {}}"]
)
def test_another_file_is_refused_and_not_overwritten(accepted_break, text):
    FILE.write_text(text)
    assert (diff(ACCEPTED, WRITE).exit_code, FILE.read_text()) == (2, text)


@pytest.mark.parametrize("arguments", [[WRITE], [WRITE, "--accepted=no/folder.yaml"]])
def test_having_nowhere_to_write_exits_with_2(accepted_break, arguments):
    assert diff(*arguments).exit_code == 2


def test_every_format_says_what_was_accepted(accepted_break):
    [result] = json.loads(diff(ACCEPTED, "-o", "json").stdout)["results"]
    assert (result["status"], result["findings"]) == ("passed", [])
    assert [each["reason"] for each in result["accepted"]] == ["zero never worked"]
    [result] = json.loads(diff(ACCEPTED, "-o", "sarif").stdout)["runs"][0]["results"]
    assert result["suppressions"][0]["justification"] == "zero never worked"
    suites = ElementTree.fromstring(diff(ACCEPTED, "-o", "junit").stdout)
    assert suites.get("failures") == "0"
    assert suites.findtext(".//system-out").endswith("(zero never worked)")
    assert diff(ACCEPTED, "-o", "github").output.startswith("accepted 1 finding")


@pytest.fixture
def shared_break():
    put("old/a.yaml", x=NUMBER, mode=MODE)
    put("new/a.yaml", x=POSITIVE, mode=MODE | {"enum": ["On", "Off", "Auto"]})
    put("old/b.yaml", "Sail", x=NUMBER)
    put("new/b.yaml", "Sail", x=POSITIVE)
    put("old/c.yaml", "Mast", x=NUMBER, y=NUMBER)
    put("new/c.yaml", "Mast", x=NUMBER)


def test_a_report_has_a_summary_and_then_each_cause_once_in_order_of_harm(shared_break):
    lines = diff().output.splitlines()
    assert lines[0] == "3 findings, the most harmful first:"
    codes = [each.split("[")[1] for each in lines[1:4]]
    assert codes == ["DataDropped]", "NowRefused]", "NewValue]"]
    assert [each[4] for each in lines if each.startswith("new/")] == ["c", "a", "a"]
    assert "      | also in sails.example.com, at spec.x" in lines
    assert lines[-1] == "0 passed, 3 failed"


def test_every_format_says_what_was_merged(shared_break):
    kite, sail, _ = json.loads(diff("-o", "json").stdout)["results"]
    assert [each["file"] for each in kite["findings"][0]["alsoAt"]] == ["new/b.yaml"]
    assert (sail["status"], sail["findings"][0]["sameAs"]["name"]) == ("failed", kite["name"])
    _, refused, _ = json.loads(diff("-o", "sarif").stdout)["runs"][0]["results"]
    assert "new/b.yaml" in json.dumps(refused["relatedLocations"])
    assert len(ElementTree.fromstring(diff("-o", "junit").stdout).findall(".//failure")) == 3
    annotations = diff("-o", "github").output
    assert (annotations.count("::error"), annotations.count("also in sails")) == (2, 1)


def test_two_changes_that_read_alike_are_not_merged():
    put("old/a.yaml", p=with_fields(x=PAIR), q=with_fields(x=PAIR))
    p, q = (with_fields(x=PAIR | {"anyOf": [{"required": [name]}]}) for name in "ab")
    put("new/a.yaml", p=p, q=q)
    assert [field for _, field in found("diff", "old", "new")] == ["spec.p.x", "spec.q.x"]
