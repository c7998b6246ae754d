"""Suites mean the same on a real kube-apiserver as they do on the engine."""

import shutil
import stat

import pytest
import urllib3

from tests.commands.test.cases import FAILING, PASSING
from tests.commands.test.samples import (
    EXAMPLE,
    EXAMPLE_CRD,
    backup,
    crd_with_every_constraint,
    save,
    suite_of,
)
from tests.support.generated_suites import real_crds, save_generated
from tests.support.paths import ROOT
from upgradegate._commands.findings import Status
from upgradegate._commands.test.discovery import find_suites
from upgradegate._commands.test.session import SuiteOptions, run_suites, run_suites_on
from upgradegate._commands.test.suite import EXPECTATIONS
from upgradegate._kube.files.reading import read_file
from upgradegate._kube.releases import KubeVersion

OUR_SUITES = find_suites(ROOT / "schemas" / "suites")


def run_on_real_server(plane, suites):
    options = SuiteOptions(kube_version=KubeVersion.parse(plane.version))
    reports = {report.path: report for report in run_suites_on(plane, suites, options)}
    return [result for path in suites for result in reports[path].results]


def assert_all_pass(results):
    assert results
    assert [result.findings for result in results if result.status is not Status.PASSED] == []


@pytest.mark.cluster
def test_the_command_starts_a_private_server_and_removes_it(kube_assets, run, monkeypatch):
    seen = {}

    def run_and_look(plane, *arguments):
        stranger = urllib3.PoolManager(ca_certs=str(plane.ca_file))
        seen["status"] = stranger.request("GET", f"{plane.url}/version").status
        seen["mode"] = stat.S_IMODE(plane.folder.stat().st_mode)
        seen["processes"], seen["folder"] = list(plane.workspace.running.values()), plane.folder
        return run_suites_on(plane, *arguments)

    monkeypatch.setattr("upgradegate._commands.test.command.run_suites_on", run_and_look)
    result = run("--server", EXAMPLE)
    assert (result.exit_code, result.stdout) == (0, run(EXAMPLE).stdout)
    assert (seen["status"], seen["mode"]) == (401, 0o700)
    assert [each.poll() for each in seen["processes"]] == [-9, -9]
    assert not seen["folder"].exists()


@pytest.mark.parametrize("flag", ["--update", "--coverage", "--fail-under=1"])
def test_a_server_gives_no_coverage_and_no_expectations(run, flag):
    result = run("--server", flag, EXAMPLE)
    assert (result.exit_code, "--no-server" in result.stderr) == (2, True)


def test_our_suites_pass(control_plane):
    assert_all_pass(run_on_real_server(control_plane, [*OUR_SUITES, *find_suites(EXAMPLE)]))


def test_generated_cases_behave_as_claimed(control_plane, corpus, tmp_path):
    files = [
        save(tmp_path / "crd.yaml", crd_with_every_constraint()),
        *real_crds(corpus, "nodepools"),
    ]
    release = f"--kube-version={KubeVersion.parse(control_plane.version)}"
    suites = [save_generated(file, tmp_path, release) for file in files]
    assert_all_pass(run_on_real_server(control_plane, suites))


def test_each_kind_of_case_gets_the_verdict_that_the_engine_gives(control_plane, tmp_path):
    shutil.copy(EXAMPLE_CRD, tmp_path / "crd.yaml")
    passing = save(tmp_path / "passing.yaml", suite_of(*PASSING.values()))
    failing = save(tmp_path / "failing.yaml", suite_of(*FAILING.values()))
    results = run_on_real_server(control_plane, [passing, failing])
    statuses = [result.status for result in results if not result.is_remark]
    assert statuses == [Status.PASSED] * len(PASSING) + [Status.FAILED] * len(FAILING)


def test_what_update_writes_passes(control_plane, tmp_path):
    shutil.copy(EXAMPLE_CRD, tmp_path / "crd.yaml")
    awkward = suite_of(
        {"initial": backup(volume=7, copies=0)},
        {"initial": backup(metadata={"labels": {"on": "1e3"}, "finalizers": ["example.com/a"]})},
        {"initial": backup(), "updated": backup(status={"phase": 'it\'s "é"\n'})},
    )
    files = [save(tmp_path / "awkward.yaml", awkward)]
    for path in (each for each in OUR_SUITES if "-generated" not in each.name):
        suite = read_file(path)[0].data
        suite["tests"] = {
            section: [{key: case[key] for key in case if key not in EXPECTATIONS} for case in cases]
            for section, cases in suite["tests"].items()
        }
        files.append(save(tmp_path / path.name, suite))
    options = SuiteOptions(kube_version=KubeVersion.parse(control_plane.version), update=True)
    updated = sum(report.updated_cases for report in run_suites(files, options, jobs=1))
    results = run_on_real_server(control_plane, files)
    assert_all_pass(results)
    assert updated == len(results)
