import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.analysis.diff.cases import CASES
from tests.support.crds import widget, widget_crd, with_fields
from tests.support.paths import ROOT
from upgradegate import diff_crds
from upgradegate._commands.main import main
from upgradegate._commands.reporters import FORMATS
from upgradegate._kube.files.reading import read_file

OLD, NEW = ROOT / "examples/ci/crds/backups.example.com.yaml", ROOT / "examples/diff/next.yaml"


def run(command, *more):
    arguments = [*shlex.split(command)[1:], *map(str, more)]
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def diff(*arguments):
    return run("upgradegate diff", *arguments)


def codes(*arguments):
    results = json.loads(diff("-o", "json", *arguments).stdout)["results"]
    return [finding["code"] for result in results for finding in result["findings"]]


def write(name, data):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(data if isinstance(data, str) else json.dumps(data))
    return name


def git(*arguments):
    author = "-c", "user.name=test", "-c", "user.email=test@example.com"
    subprocess.run(["git", *author, *arguments], check=True, capture_output=True)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def repository(monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    write("crds/backups.yaml", OLD.read_text())
    write("chart/Chart.yaml", "name: a")
    write("chart/templates/crd.yaml", "{{ if .a }}\nkind: CustomResourceDefinition\n{{ end }}")
    git("init")
    git("add", ".")
    git("commit", "--message=base")


@pytest.mark.parametrize("output_format", FORMATS)
def test_every_format_quotes_the_server(output_format):
    result = diff("-o", output_format, OLD, NEW)
    assert result.exit_code == 1
    assert "should be greater than or equal to 2" in result.output
    assert diff("-o", output_format, NEW, OLD).exit_code == 0


def test_a_warning_fails_only_a_strict_run():
    paths = [write(f"{n}.json", crd) for n, crd in enumerate(CASES["another default"][:2])]
    assert (diff(*paths).exit_code, diff("--strict", *paths).exit_code) == (0, 1)
    assert " [DefaultChanged]\n" in diff(*paths).output
    write(".upgradegate.yaml", "strict: true")
    assert diff(*paths).exit_code == 1
    assert diff("--ignore-warning=DefaultChanged", *paths).exit_code == 0


@pytest.mark.parametrize(
    ("added", "code"), [({"maxLength": 20}, "NowRefused"), ({"default": "a"}, "DefaultChanged")]
)
def test_a_sweep_of_one_keyword_is_one_finding_for_people_and_many_for_programs(added, code):
    fields = (dict.fromkeys("abcde", {"type": "string"} | each) for each in ({}, added))
    specs = (with_fields(**each) for each in fields)
    paths = [write(f"{n}.json", widget_crd(spec)) for n, spec in enumerate(specs)]
    assert diff(*paths).output.count("(v1):") == 1
    assert "4 more places: spec.b, spec.c, spec.d, spec.e." in diff(*paths).output
    assert codes(*paths) == [code] * 5


@pytest.mark.parametrize("arguments", [[], [OLD], [OLD] * 3, ["-", "-"], ["--base=HEAD", "-"]])
def test_wrong_usage_exits_with_2(arguments):
    assert diff(*arguments).exit_code == 2


@pytest.mark.parametrize("text", ["a: 1", "kind: CustomResourceDefinition\n  a: [", ""])
def test_a_release_that_cannot_be_read_is_not_taken_for_a_removal(text):
    assert codes(OLD, write("new.yaml", text)) == ["UnreadableInput"]


def test_the_files_of_one_crd_pair_by_name_and_a_lost_crd_is_an_error():
    loose, tight, _ = CASES["a higher minimum"]
    for release in ("old", "new"):
        write(f"{release}/default.json", tight)
        write(f"{release}/preview.json", loose)
    assert codes("old", "new") == []
    shutil.copy(OLD, "old")
    assert codes("old", "new") == ["NotServed"]


@pytest.mark.parametrize(
    ("case", "harmed", "spared", "code"),
    [
        ("a higher minimum", {"spec": {"x": 1}}, {"spec": {"x": 0}}, "NowRefused"),
        ("a narrower status", {"status": {"x": "Up"}}, {"status": {"x": "On"}}, "NowRefused"),
        ("a dropped guard", {"spec": {"x": {}}}, {"spec": {"x": {"a": 1}}}, "Stuck"),
        ("a removed field", {"spec": {"x": {"b": 1}}}, {"spec": {"x": {"a": 1}}}, "DataDropped"),
        (
            "a list becomes a set of objects",
            {"spec": {"x": [{}]}},
            {"spec": {"x": []}},
            "ApplyRefused",
        ),
        ("a storage version that lacks a field", {"spec": {"b": 1}}, {}, "DataDropped"),
    ],
)
def test_an_export_lists_only_the_objects_that_the_change_harms(case, harmed, spared, code):
    old, new, _ = CASES[case]
    metadata = {"uid": "1", "resourceVersion": "7", "generation": 3, "finalizers": ["a.io/b"]}
    metadata["deletionTimestamp"] = "2026-01-01T00:00:00Z"
    items = [
        widget({}) | fields | {"metadata": metadata | {"name": name}}
        for name, fields in (("harmed", harmed), ("spared", spared))
    ]
    items.append({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "other"}})
    changes = diff_crds(old, new, objects=[{"apiVersion": "v1", "kind": "List", "items": items}])
    found = [(each.subject, each.code) for each in changes if each.subject.startswith("Widget ")]
    assert found == [("Widget harmed", code)]


def test_the_hook_sees_a_changed_and_a_deleted_crd_and_follows_a_moved_one(repository):
    _, hook = read_file(ROOT / ".pre-commit-hooks.yaml")[0].data
    assert (hook["pass_filenames"], run(hook["entry"]).exit_code) == (False, 0)
    git("mv", "crds", "api")
    assert [run(hook["entry"], *paths).exit_code for paths in ([], ["api"])] == [0, 0]
    shutil.copy(NEW, "api/backups.yaml")
    assert "minimum 1 became 2" in run(hook["entry"], "api").output
    shutil.rmtree("api")
    assert "the CRD is removed" in run(hook["entry"]).output


def test_having_no_crd_passes_the_hook_and_fails_a_plain_run(repository):
    _, hook = read_file(ROOT / ".pre-commit-hooks.yaml")[0].data
    git("rm", "-r", "crds")
    git("commit", "--message=no CRDs")
    assert [run(hook["entry"], *paths).exit_code for paths in ([], ["chart"])] == [0, 0]
    assert diff("--base", "HEAD").exit_code == 2
    assert codes("--allow-empty", "chart", OLD) == []
    assert codes("--allow-empty", OLD, "chart") == ["NotServed"]


def test_the_hook_passes_a_first_commit():
    git("init")
    write("crds/backups.yaml", OLD.read_text())
    assert diff("--base", "HEAD").output == "1 passed, 0 failed\n"
    assert diff("--base", "main").exit_code == 2


def test_the_example_workflow_fails_a_breaking_pull_request(repository):
    workflow = read_file(ROOT / "examples/ci/github-actions.yaml")[0].data
    shutil.copy(NEW, "crds/backups.yaml")
    git("commit", "--all", "--message=next")
    result = run(workflow["jobs"]["compatibility"]["steps"][-1]["run"])
    assert result.exit_code == 1
    assert result.output.startswith("::error file=crds/backups.yaml,")


CRDIFY = {
    "NowRefused": "enumnetnew enumvalueremoved maxnetnew maxvaluedecreased minnetnew "
    "minvalueincreased patternadded patternchanged typechanged",
    "DataDropped": "existingfieldremoved nullableremoved",
    "UpdateRefused": "scopechanged",
    "NewValue NowRefused UpdateRefused": "multipleincompatible",
    "DefaultChanged": "defaultvaluechanged defaultvaluenetnew defaultvalueremoved",
    "NewValue": "enumvalueadded nullableadded",
    # The field that becomes required has a default, so no write can lack it.
    "": "descriptionchanged patternremoved requiredfieldadded validchanges",
}


def test_crdify_s_cases(corpus):
    folders = [each for each in (corpus / "crdify").iterdir() if each.is_dir()]
    found = {each.name: set(codes(each / "a.yaml", each / "b.yaml")) for each in folders}
    expected = {name: set(key.split()) for key, names in CRDIFY.items() for name in names.split()}
    assert found == expected


def test_the_releases_of_olm(corpus):
    changes = diff_crds(corpus / "olm/v1.7.0", corpus / "olm/v1.8.0")
    assert sorted((change.field, change.code) for change in changes) == [
        ("spec.config.inline", "NowRefused"),
        ("spec.lifecycleState", "NowRefused"),
        ("spec.lifecycleState", "Stuck"),
        ("spec.phases", "NowRefused"),
        ("spec.phases[*].objects", "NowRefused"),
        ("spec.phases[*].objects[*].collisionProtection", "NowRefused"),
    ]
    assert codes(corpus / "olm/v1.8.0", corpus / "olm/v1.11.0") == ["NotServed"]
