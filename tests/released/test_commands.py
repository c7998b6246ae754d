"""Commands, flags, exit codes, the JSON report and the suite format."""

import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.released.holding import FILES, lacks, read, report, run
from tests.support.paths import ROOT

pytestmark = pytest.mark.usefixtures("folder")

VALIDATE = "validate --crd backups.crd.yaml"
TEST = "test backups.testsuite.yaml"
LINT = "lint backups.crd.yaml"
DIFF = "diff backups.crd.yaml backups.crd.yaml"
EXIT_CODES = {
    "--help": 0,
    "absent": 2,
    f"{VALIDATE} valid.yaml moved.yaml --crd backups.crd.yaml": 0,
    f"{VALIDATE} invalid.yaml": 1,
    f"{VALIDATE} broken.yaml": 2,
    f"{VALIDATE} absent.yaml": 2,
    f"{VALIDATE} -": 0,
    f"{VALIDATE} --old - moved.yaml": 1,
    f"{VALIDATE} --old valid.yaml --old backups.crd.yaml moved.yaml": 1,
    f"{VALIDATE} misspelt.yaml": 1,
    f"{VALIDATE} misspelt.yaml --unknown-fields strict": 1,
    f"{VALIDATE} misspelt.yaml --unknown-fields warn": 0,
    f"{VALIDATE} misspelt.yaml --unknown-fields ignore": 0,
    f"{VALIDATE} valid.yaml --webhook": 0,
    "validate valid.yaml backups.crd.yaml": 0,
    "validate valid.yaml": 1,
    "validate valid.yaml --ignore-missing-crds": 0,
    "validate valid.yaml backups.crd.yaml --skip-kind CustomResourceDefinition": 0,
    f"{VALIDATE} valid.yaml invalid.yaml --exclude invalid.yaml --strict": 0,
    f"{VALIDATE} substituted.yaml": 0,
    f"{VALIDATE} substituted.yaml --literal": 1,
    f"{VALIDATE} valid.yaml built-in.yaml": 1,
    f"{VALIDATE} valid.yaml built-in.yaml --skip-built-in": 0,
    "validate empty.yaml": 2,
    "validate empty.yaml --allow-empty": 0,
    f"{TEST} --strict --crd backups.crd.yaml --crd backups.crd.yaml": 0,
    f"{TEST} . --coverage --fail-under 49.5 --fail-under-rules 100": 0,
    f"{TEST} -k ratchets --fail-under 100": 1,
    "test empty.yaml": 2,
    f"{LINT} backups.crd.yaml": 0,
    "lint refused.crd.yaml": 1,
    "lint broken.yaml": 2,
    f"{LINT} --strict --ignore-warning EscapableRule": 0,
    "generate backups.crd.yaml --missing-from backups.testsuite.yaml": 0,
    "generate broken.yaml": 2,
    "diff backups.crd.yaml backups.crd.yaml --kube-version 1.33": 0,
    "diff backups.crd.yaml next.crd.yaml --objects valid.yaml": 1,
    "diff empty.yaml empty.yaml": 2,
    "diff empty.yaml empty.yaml --allow-empty": 0,
    "certs": 2,
}


@pytest.mark.parametrize("line", EXIT_CODES)
def test_exit_code(line):
    result = run(*shlex.split(line), stdin=Path("valid.yaml").read_text())
    assert result.exit_code == EXIT_CODES[line], result.output
    assert "No such option" not in result.output


@pytest.mark.parametrize("line", [f"{VALIDATE} valid.yaml", TEST, LINT, DIFF])
def test_formats_and_releases(line):
    marks = {"text": "passed", "json": '"results"', "junit": "<testsuites", "sarif": '"2.1.0"'}
    for output, mark in (marks | {"github": ""}).items():
        result = run(*line.split(), "-o", output)
        assert (result.exit_code, mark in result.stdout) == (0, True), result.output
    for release in ("1.30", "1.34", "1.37"):
        assert run(*line.split(), "--kube-version", release).exit_code == 0


def test_lint_reads_standard_input():
    assert run("lint", "-", stdin=Path("refused.crd.yaml").read_text()).exit_code == 1


def test_print_stored():
    printed = run(*VALIDATE.split(), "--print-stored", "valid.yaml").stdout
    assert yaml.safe_load(printed)["spec"] == {"volume": "data", "copies": 3}


def test_the_json_report():
    files = ("valid.yaml", "invalid.yaml", "misspelt.yaml", "other.yaml", "broken.yaml")
    _, found = report(*VALIDATE.split(), "--print-stored", *files)
    invalid = {"file": "invalid.yaml", "line": 4, "column": int, "severity": "error"}
    invalid |= {"code": "FieldValueInvalid", "field": "spec.copies", "message": str}
    expected = {
        "results": [
            {"file": "valid.yaml", "name": str, "status": "passed", "findings": [], "stored": dict},
            {"checkedAs": "create"},
            {"status": "failed", "findings": [invalid]},
            {"status": "failed", "findings": [{"code": "UnknownField", "hint": str}]},
            {"status": "skipped", "skipReason": str},
            {"status": "unreadable", "findings": [{"code": str}]},
        ],
        "summary": dict,
    }
    assert lacks(found, expected) == []

    _, found = report(*VALIDATE.split(), "--unknown-fields=warn", "misspelt.yaml")
    assert lacks(found["results"], [{"findings": [{"severity": "warning"}]}]) == []


def test_a_witness_in_the_json_report():
    _, found = report("diff", "backups.crd.yaml", "next.crd.yaml")
    steps = [
        {"write": "create", "object": dict, "crd": "old", "accepted": True},
        {"write": "create", "object": dict, "crd": "new", "accepted": False},
    ]
    assert lacks(found["results"], [{"findings": [{"code": "NowRefused", "witness": steps}]}]) == []


def test_base_takes_the_old_files_from_git():
    git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com"]
    for words in ("init -q", "add valid.yaml backups.crd.yaml", "commit -qm a"):
        subprocess.run([*git, *words.split()], check=True)
    shutil.copy("moved.yaml", "valid.yaml")
    assert run(*VALIDATE.split(), "--base", "HEAD", "valid.yaml").exit_code == 1
    assert run("diff", "--base", "HEAD", "backups.crd.yaml").exit_code == 0
    shutil.copy("next.crd.yaml", "backups.crd.yaml")
    assert run("diff", "--base", "HEAD", "backups.crd.yaml").exit_code == 1


def test_the_project_file():
    shutil.copy(FILES / "project.yaml", ".upgradegate.yaml")
    assert run("validate", "misspelt.yaml", "broken.yaml", "built-in.yaml").exit_code == 0
    assert run("validate", "invalid.yaml").exit_code == 1
    assert run("validate", "--no-project", "valid.yaml").exit_code == 1


def test_a_generated_suite_passes():
    Path("made.testsuite.yaml").write_text(run("generate", "backups.crd.yaml").stdout)
    assert run("test", "made.testsuite.yaml", "--fail-under", "100").exit_code == 0


@pytest.mark.parametrize(
    "suite",
    [*sorted(FILES.glob("*/*.testsuite.yaml")), FILES / "databases.testsuite.yaml"],
    ids=lambda file: file.name,
)
def test_gates_functions_and_groups_answer_as_their_suites_say(suite):
    code, found = report("test", suite)
    assert (code, len(found["results"])) == (0, len(read(suite)["cases"])), found


def test_every_stored_gate_overlay_and_config_passes_lint():
    files = (FILES / name for name in ("gates", "overlays", "databases.yaml", "chart-config.yaml"))
    for file in files:
        result = run("lint", "--crd", FILES / "guide" / "crd.yaml", file)
        assert result.exit_code == 0, result.output


def test_a_suite_passes_and_each_kind_of_expectation_can_fail():
    code, found = report(*TEST.split())
    assert (code, found["summary"]["passed"]) == (0, 6)

    suite = Path("backups.testsuite.yaml")
    text = suite.read_text().replace("copies: 3", "copies: 4").replace("Error: volume", "Error: x")
    suite.write_text(text.replace("Unsupported value", "Other words"))
    code, found = report(*TEST.split())
    assert (code, found["summary"]["failed"]) == (1, 3)
    assert lacks(found["results"], [{"findings": [{"detail": str}]}]) == []


def test_update_and_lcov_write_their_files():
    assert run(*TEST.split(), "--update", "--lcov", "lcov.info").exit_code == 0
    suite = yaml.safe_load(Path("backups.testsuite.yaml").read_text())
    assert "expected" in suite["tests"]["onCreate"][0]
    assert "backups.crd.yaml" in Path("lcov.info").read_text()


def test_the_pytest_plugins_settings(pytester):
    pytester.makeini(
        f"[pytest]\nupgradegate_suites = {shlex.quote(str(FILES / 'backups.testsuite.yaml'))}\n"
        f"upgradegate_crds = {shlex.quote(str(FILES / 'backups.crd.yaml'))}\n"
        "upgradegate_kube_version = 1.33"
    )
    result = pytester.runpytest(
        "--strict-config", "-c", "tox.ini", FILES / "backups.testsuite.yaml"
    )
    result.assert_outcomes(passed=6)


def test_the_pre_commit_hooks_and_the_actions_inputs():
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    assert lacks(hooks, [{"id": "upgradegate-validate"}, {"id": "upgradegate-diff"}]) == []
    inputs = yaml.safe_load((ROOT / "action.yml").read_text())["inputs"]
    assert inputs.keys() >= {"paths", "crds", "exclude", "base", "kube-version", "args"}


def test_certs():
    assert run("certs", "--out", "made", "--host", "a.example", "--host", "::1").exit_code == 0
    assert {file.name for file in Path("made").iterdir()} >= {"ca.crt", "tls.crt", "tls.key"}
    assert run("certs", "--out", "made").exit_code == 2


@pytest.mark.parametrize(
    "command", [["status", "--config", FILES / "config.yaml"], ["doctor"], ["check", "valid.yaml"]]
)
def test_a_cluster_that_is_down_exits_2(command, unreachable):
    result = run(*command, "--kubeconfig", unreachable)
    assert (result.exit_code, "127.0.0.1" in result.stderr) == (2, True), result.output


def test_status_check_and_doctor_on_a_cluster_without_the_webhook(control_plane):
    cluster = ("--kubeconfig", control_plane.kubeconfig)
    Path("settings.yaml").write_text("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}")
    code, found = report("status", "-n", "default", "--wait", "1m", *cluster)
    assert (code, lacks(found, {"objects": list, "warnings": list, "errors": list})) == (0, [])
    assert run("check", "--wait", "1m", "settings.yaml", *cluster).exit_code == 0
    assert run("doctor", *cluster).exit_code == 1
