import shutil
import subprocess
import sys

import pytest

from tests.commands.test.samples import EXAMPLE_CRD, backup, save, suite_of

pytestmark = pytest.mark.slow

GOOD = {"name": "Good", "initial": backup()}
BAD = {"name": "Bad", "initial": backup(), "expected": backup(copies=4)}


@pytest.fixture
def project(pytester):
    save("suites/a.testsuite.yaml", suite_of(GOOD, GOOD, BAD))
    shutil.copy(EXAMPLE_CRD, "suites/crd.yaml")
    return pytester


def configure(project, **settings):
    lines = [f"upgradegate_{name} = {value}" for name, value in settings.items()]
    project.makeini("\n".join(["[pytest]", *lines]))


def test_until_configured_it_collects_nothing_and_imports_nothing(project):
    script = (
        "import sys, pytest; code = pytest.main(['-q']);"
        "print(int(code), sorted(name for name in sys.modules if name.startswith('upgradegate')))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.splitlines()[-1] == "5 ['upgradegate', 'upgradegate._pytest_plugin']"


def test_each_case_is_a_test_with_its_own_id(project):
    configure(project, suites="suites")
    save("elsewhere/b.testsuite.yaml", suite_of(BAD))
    result = project.runpytest_subprocess("-v")
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(
        [
            "suites/a.testsuite.yaml::Good PASSED*",
            "suites/a.testsuite.yaml::Good #2 PASSED*",
            "*a.testsuite.yaml:17:5: the stored object is not the expected one",
            "+  copies: 3",
            "CRD: suites/crd.yaml",
        ]
    )
    project.runpytest_subprocess("suites/a.testsuite.yaml::Good #2").assert_outcomes(passed=1)


def test_a_named_file_crds_and_the_kube_version_can_be_set(project):
    case = {"initial": backup(volume=None), "expectedError": 'Invalid value: "null"'}
    save("cases.yaml", suite_of(case, crd=None, typo=1))
    configure(project, suites="cases.yaml", crds="suites/crd.yaml", kube_version="1.32")
    result = project.runpytest_subprocess()
    result.assert_outcomes(passed=1)
    result.stdout.fnmatch_lines(['*cases.yaml:2: UserWarning: unknown key "typo"*'])


def test_the_project_file_gives_the_crds_and_the_kube_version(project):
    initial = ["plain", {"spec": {"volume": None}}]
    case = {"initial": initial, "expectedError": 'Invalid value: "null"'}
    save("cases.yaml", suite_of(case, crd=None, objects={"plain": backup()}))
    save(".upgradegate.yaml", {"kubeVersion": "1.32", "crds": ["suites/crd.yaml"]})
    configure(project, suites="cases.yaml")
    project.runpytest_subprocess().assert_outcomes(passed=1)


@pytest.mark.parametrize(
    ("settings", "outcomes", "says"),
    [
        ({}, {"passed": 2, "warnings": 2}, "UserWarning: *is dropped"),
        ({"strict": True}, {"passed": 2, "failed": 1}, 'cases.yaml:*: unknown key "typo"'),
        ({"unknownFields": "ignore"}, {"passed": 2, "warnings": 1}, 'Warning: unknown key "typo"'),
        ({"unknownFields": "strict"}, {"passed": 1, "failed": 1}, 'did you mean "copies"'),
    ],
)
def test_the_project_file_says_what_fails(project, settings, outcomes, says):
    save("suites/cases.yaml", suite_of(GOOD, {"initial": backup(copise=1)}, typo=1))
    save(".upgradegate.yaml", settings)
    configure(project, suites="suites/cases.yaml")
    result = project.runpytest_subprocess()
    result.assert_outcomes(**outcomes)
    result.stdout.fnmatch_lines([f"*{says}*"])


def test_a_bad_suite_or_setting_is_a_collection_error_without_a_traceback(project):
    configure(project, suites="suites", kube_version="1.2")
    save("suites/b.testsuite.yml", "tests: [")
    result = project.runpytest_subprocess()
    result.assert_outcomes(errors=2)
    result.stdout.fnmatch_lines(["*upgradegate_kube_version: '1.2' is not*", "*: invalid YAML*"])
    result.stdout.no_fnmatch_line("*InputError*")


def test_a_misspelt_folder_of_suites_stops_the_run(project):
    configure(project, suites="sutes")
    result = project.runpytest_subprocess()
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*upgradegate_suites: *sutes does not exist"])


def test_a_folder_with_no_suite_stops_the_run(project):
    configure(project, suites="cases")
    save("cases/backup.yaml", suite_of(GOOD))
    result = project.runpytest_subprocess()
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*upgradegate_suites: *cases: no suite is here*"])


def test_a_gate_suite_s_case_fails_at_its_expectation(pytester):
    configure(pytester, suites="a.testsuite.yaml")
    stored = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"generation": 1}}
    cases = [{"name": "New", "stored": stored, "state": "Retrying"}]
    suite = {"apiVersion": "upgradegate/v1", "kind": "GateSuite", "gate": "deployment"}
    save("a.testsuite.yaml", {**suite, "cases": cases})
    result = pytester.runpytest_subprocess()
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*a.testsuite.yaml:*: the state is *, not Retrying"])
