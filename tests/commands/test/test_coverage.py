"""`--coverage`, and the coverage of our own suites."""

import re
from pathlib import Path

import pytest

from tests.commands.test.samples import SPEC, backup, backup_crd, save, spec_schema, suite_of
from tests.support.paths import ROOT
from upgradegate._kube.files.reading import read_file

NO_COPIES = {"initial": backup(copies=0), "expectedError": "spec.copies"}
PLAIN = {"initial": backup()}
OUR_SUITES = ROOT / "schemas" / "suites"


def gaps(result):
    return {line for line in result.stdout.splitlines() if "no case makes this fail" in line}


def test_each_constraint_that_lacks_a_side_is_listed_at_its_line(run):
    result = run("--coverage", suite=suite_of(NO_COPIES, PLAIN))
    assert result.exit_code == 0
    assert result.stdout.splitlines() == [
        "crd.yaml:22:15: warning: spec: no case makes this fail: required volume",
        "crd.yaml:27:25: warning: spec.volume: no case makes this fail or pass: "
        "rule self == oldSelf",
        "crd.yaml:38:17: warning: status.phase: no case makes this fail or pass: "
        'enum ["Running", "Done"]',
        "Coverage 25.0%: 0 of 1 CEL rules, 0 of 1 enums, 1 of 2 other constraints",
        "2 passed, 0 failed",
    ]


@pytest.mark.parametrize(
    ("schema", "breaking"),
    [
        ({"type": "string", "pattern": "^a"}, "b"),
        ({"type": "string", "minLength": 1}, ""),
        ({"type": "string", "maxLength": 0, "minLength": 0}, "a"),
        ({"type": "string", "format": "date"}, "a"),
        ({"type": "string", "format": "unheard-of", "not": {"enum": ["a"]}}, "a"),
        ({"type": "string", "anyOf": [{"pattern": "^a"}, {"pattern": "^b"}]}, "c"),
        ({"type": "integer", "format": "int32", "maximum": 0, "exclusiveMaximum": True}, 0),
        ({"type": "integer", "multipleOf": 2}, 1),
        ({"type": "array", "items": {"type": "string"}, "minItems": 1}, []),
        ({"type": "array", "items": {"type": "string"}, "x-kubernetes-list-type": "set"}, ["", ""]),
        ({"type": "array", "items": {"type": "string", "enum": ["a"]}}, ["b"]),
        ({"type": "object", "additionalProperties": {"type": "integer", "minimum": 1}}, {"a": 0}),
        ({"type": "object", "minProperties": 1}, {}),
        (
            {
                "type": "object",
                "required": ["defaulted", "plain"],
                "x-kubernetes-validations": [{"rule": "has(self.plain)"}],
                "properties": {
                    "defaulted": {"type": "string", "default": "a"},
                    "plain": {"type": "string"},
                },
            },
            {},
        ),
    ],
)
def test_whatever_is_listed_can_be_covered(run, schema, breaking):
    crd = backup_crd()
    spec_schema(crd)["properties"]["extra"] = schema
    save("crd.yaml", crd)
    before = gaps(run("--coverage", suite=suite_of({"initial": backup()})))
    case = {"initial": backup(extra=breaking), "expectedError": "spec.extra"}
    after = gaps(run("--coverage", suite=suite_of(case, PLAIN)))
    assert len(before - after) == 1
    assert not any("spec.extra" in gap for gap in after)


@pytest.mark.parametrize(("release", "is_listed"), [("1.34", False), ("1.35", True)])
def test_a_format_counts_only_in_a_release_that_checks_it(run, release, is_listed):
    crd = backup_crd()
    spec_schema(crd)["properties"]["extra"] = {"type": "string", "format": "k8s-short-name"}
    save("crd.yaml", crd)
    result = run("--coverage", "--kube-version", release, suite=suite_of(NO_COPIES))
    assert ("format k8s-short-name" in result.stdout) == is_listed


def update(updated, initial=None, **more):
    return {"initial": initial or backup(), "updated": updated, **more}


NO_MINIMUM = [{"op": "remove", "path": f"{SPEC}/properties/copies/minimum"}]
MOVED = update(backup(volume="logs"), expectedError="immutable")
PAUSED = update(backup(status={"phase": "Paused"}), expectedStatusError="Paused")
DONE = backup(status={"phase": "Done"})


@pytest.mark.parametrize(
    ("field", "cases", "is_covered"),
    [
        ("spec.copies", [NO_COPIES], False),
        ("spec.copies", [NO_COPIES, PLAIN], True),
        ("spec.copies", [NO_COPIES, MOVED], True),
        (
            "spec.copies",
            [NO_COPIES, update(backup(copies=0), backup(copies=0), initialCRDPatches=NO_MINIMUM)],
            False,
        ),
        ("spec.volume", [MOVED, PLAIN], False),
        ("spec.volume", [MOVED, update(backup())], True),
        ("status.phase", [PAUSED, {"initial": DONE}], False),
        ("status.phase", [PAUSED, update(DONE)], True),
    ],
)
def test_a_constraint_is_passed_only_by_a_write_that_it_checked(run, field, cases, is_covered):
    result = run("--coverage", suite=suite_of(*cases))
    assert result.exit_code == 0
    assert f"{field}: no case makes" not in result.stdout
    assert (f"{field}: no case passes this" not in result.stdout) == is_covered


def test_a_refused_set_up_covers_nothing(run):
    case = {"initial": backup(copies=0), "updated": backup()}
    assert "Coverage 0.0%" in run("--coverage", suite=suite_of(case)).stdout


@pytest.mark.parametrize(("percent", "exit_code"), [("25", 0), ("25.1", 1)])
def test_fail_under(run, percent, exit_code):
    result = run("--fail-under", percent, suite=suite_of(NO_COPIES, PLAIN))
    assert (result.exit_code, "is required" in result.stdout) == (exit_code, bool(exit_code))


def test_the_threshold_for_rules_counts_nothing_else(run):
    moved = {"initial": backup(), "updated": backup(volume="logs"), "expectedError": "immutable"}
    kept = {"initial": backup(), "updated": backup(copies=2)}
    assert run("--fail-under-rules", "100", suite=suite_of(moved, kept)).exit_code == 0
    result = run("--fail-under", "25", "--fail-under-rules", "1", suite=suite_of(NO_COPIES, PLAIN))
    assert result.exit_code == 1
    assert "other constraints; 1% of CEL rules is required\n" in result.stdout


def test_lcov_adds_up_the_suites_of_one_crd_file(run):
    save("deeper/b.testsuite.yaml", suite_of(NO_COPIES, PLAIN, PLAIN, crd="../crd.yaml"))
    run("deeper", "--lcov", "lcov.info", suite=suite_of(NO_COPIES))
    expected = "SF:crd.yaml DA:22,0 DA:27,0 DA:32,2 DA:38,0 LF:4 LH:1 end_of_record"
    assert Path("lcov.info").read_text().split() == expected.split()


def test_a_project_s_crd_is_the_same_file_as_a_suite_s_own(run, monkeypatch):
    save(".upgradegate.yaml", {"crds": ["crd.yaml"]})
    save("deeper/b.testsuite.yaml", suite_of(NO_COPIES, crd="../crd.yaml"))
    monkeypatch.chdir("deeper")
    result = run(".", "--coverage", suite=suite_of(PLAIN, crd=None))
    assert "1 of 2 other constraints" in result.stdout


def test_an_lcov_file_that_cannot_be_written_is_a_usage_error(run):
    result = run("--lcov", "missing/lcov.info", suite=suite_of(NO_COPIES))
    assert result.exit_code == 2
    assert "missing/lcov.info: No such file or directory" in result.stderr


def test_our_suites_cover_every_constraint(run):
    result = run(
        "--strict", "--unknown-fields=strict", "--coverage", "--fail-under=100", OUR_SUITES
    )
    assert result.exit_code == 0, result.output
    assert re.search(r": ([1-9]\d*) of \1 CEL rules, ([1-9]\d*) of \2 enums", result.stdout)


def test_removing_a_case_names_exactly_the_rule_that_it_covered(run):
    suite = read_file(OUR_SUITES / "clusterversion.testsuite.yaml")[0].data
    before = gaps(run("--coverage", save("whole.yaml", suite)))
    message = "cannot set both Architecture and Image"
    (section, case), *others = [
        (section, case)
        for section in suite["tests"].values()
        for case in section
        if message in case.get("expectedError", "")
    ]
    assert not others
    section.remove(case)
    (gap,) = gaps(run("--coverage", save("less.yaml", suite))) - before
    file, line = gap.split(":")[:2]
    rule = Path(file).read_text().splitlines()[int(line) - 1]
    assert "rule:" in rule
    assert all("self.?architecture" in text and "self.?image" in text for text in (rule, gap))


def test_a_run_of_no_case_claims_no_coverage(run):
    result = run("--coverage", suite="tests: [")
    assert (result.exit_code, "Coverage" in result.output) == (2, False)
