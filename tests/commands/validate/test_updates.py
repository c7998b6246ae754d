import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.commands.validate.running import check, invoke, validate, widget, write
from tests.support.paths import ROOT
from upgradegate._commands.manifests import git_base


def update(old, new):
    return check(new, "--old", write("old.yaml", old))


def test_a_paired_object_is_held_to_transition_rules():
    report = update(widget("owner: ann"), widget("owner: bob"))
    assert report.places == ["new.yaml:5:10"]
    assert report.finding["message"].endswith("owner is immutable")


def test_an_unchanged_bad_value_does_not_block_other_edits():
    assert update(widget("size: 11"), widget("size: 11\nnote: new")).statuses == ["passed"]
    assert update(widget("size: 11"), widget("size: 12")).statuses == ["failed"]


def test_an_update_keeps_the_stored_status():
    old, new = (widget() + f"status: {{ready: {ready}}}\n" for ready in ("true", "false"))
    assert update(old, new).stored["status"] == {"ready": True}


@pytest.mark.parametrize(
    ("old", "new", "paired"),
    [
        ("name: one, namespace: a", "name: one, namespace: a", True),
        ("name: one, namespace: default", "name: one", True),
        ("name: one, namespace: a", "name: one, namespace: b", False),
        ("name: one", "name: two", False),
        ("generateName: one-", "generateName: one-", False),
    ],
)
def test_objects_pair_by_namespace_and_name(old, new, paired):
    report = update(widget("owner: ann", old), widget("owner: bob", new))
    assert len(report.findings) == paired


def test_another_kind_of_the_same_name_is_not_a_partner():
    old = widget("owner: ann").replace("example.com", "other.example")
    assert update(old, widget("owner: bob")).statuses == ["passed"]


def test_a_cluster_scoped_object_pairs_whatever_namespace_is_written(folder):
    crd = folder / "crd.yaml"
    crd.write_text(crd.read_text().replace("Namespaced", "Cluster"))
    report = update(widget("owner: ann"), widget("owner: bob", "name: one, namespace: a"))
    assert report.statuses == ["failed"]


def test_a_partner_missed_for_want_of_a_namespace_is_pointed_out():
    report = update(widget("owner: ann", "name: one, namespace: shop"), widget("owner: bob"))
    assert (report.exit_code, report.finding["severity"]) == (0, "warning")
    assert "--old has it in shop" in report.finding["message"]


def test_the_old_objects_may_be_piped_in():
    new = write("new.yaml", widget("owner: bob"))
    report = validate("--crd", "crd.yaml", "--old", "-", new, stdin=widget("owner: ann"))
    assert report.statuses == ["failed"]


def test_a_broken_old_file_never_lets_a_run_pass():
    report = update("[", widget())
    assert (report.exit_code, report.finding["file"]) == (2, "old.yaml")


def test_an_old_object_with_no_namespace_is_pointed_out():
    report = update(widget(), widget(metadata="name: one, namespace: prod"))
    assert report.finding["message"].endswith("namespace prod; --old has it in default")


@pytest.mark.parametrize(
    ("export", "exit_code"),
    [("", 2), ("Error from server", 2), ("{apiVersion: v1, kind: List, items: []}", 0)],
)
def test_a_failed_export_does_not_turn_updates_into_creates(export, exit_code):
    new = write("new.yaml", widget())
    assert validate("--crd", "crd.yaml", "--old", "-", new, stdin=export).exit_code == exit_code


def clusters(root, **owners):
    for cluster, owner in owners.items():
        write(f"{root}/{cluster}/w.yaml", widget(f"owner: {owner}"))


def verdicts(*arguments):
    results = validate("--crd", "crd.yaml", *arguments).results
    return [f"{each['status']} {each.get('oldFile', each.get('checkedAs'))}" for each in results]


@pytest.mark.parametrize("new", ["new", "new/prod", "new/prod/w.yaml"])
def test_one_name_in_two_clusters_pairs_by_path(new):
    clusters("old", prod="ann", staging="bob")
    clusters("new", prod="bob")
    assert verdicts("--old", "old", "old") == [
        f"passed old/{c}/w.yaml" for c in ("prod", "staging")
    ]
    assert verdicts("--old", "old", new) == ["failed old/prod/w.yaml"]


def test_a_copy_is_a_create_and_a_move_is_an_update():
    clusters("old", prod="ann")
    clusters("new", prod="ann", dev="bob")
    assert verdicts("--old", "old", "new") == ["passed create", "passed old/prod/w.yaml"]
    write("new/prod/w.yaml", widget(metadata="name: another"))
    assert verdicts("--old", "old", "new") == ["failed old/prod/w.yaml", "passed create"]


def test_a_doubt_that_paths_leave_is_said():
    clusters("old", prod="ann", staging="bob")
    report = check(widget("owner: cat"), "--old", "old")
    assert (report.results[0]["checkedAs"], report.finding["code"]) == ("create", "AmbiguousOld")
    assert "old/prod/w.yaml and old/staging/w.yaml" in report.finding["message"]


def test_an_old_patch_is_no_counterpart():
    clusters("old", base="ann", overlay="bob")
    write("old/overlay/kustomization.yaml", "patches: [{path: w.yaml}]")
    assert verdicts("--old", "old", write("a.yaml", widget("owner: bob"))) == [
        "failed old/base/w.yaml"
    ]


def git(*arguments):
    author = "-c", "user.name=test", "-c", "user.email=test@example.com"
    subprocess.run(["git", *author, *arguments], check=True, capture_output=True)


@pytest.fixture
def commit(monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)

    def commit():
        git("init", "--initial-branch=main")
        git("add", ".")
        git("commit", "--message=base")

    return commit


def test_base_pairs_each_object_with_its_own_past(commit, monkeypatch):
    clusters("c", prod="ann", staging="bob", moved="cat")
    write("c/mended.yaml", "[")
    commit()
    clusters("c", prod="bob", new="dan")
    write("c/mended.yaml", widget(metadata="name: two"))
    assert verdicts("--base", "main", "c/new", "c/mended.yaml") == ["passed create"] * 2
    Path("c/moved/w.yaml").unlink()
    assert verdicts("--base", "HEAD", "c")[1:] == [
        "failed HEAD:c/moved/w.yaml",
        "failed HEAD:c/prod/w.yaml",
        "passed HEAD:c/staging/w.yaml",
    ]
    monkeypatch.chdir("c/prod")
    output = invoke("--crd", "../../crd.yaml", "--base", "main", ".").stdout
    assert "checked as an update of the object in main:c/prod/w.yaml" in output
    assert "checked 0 as creates and 1 as updates" in output


def test_a_kustomize_resource_that_changes_folder_may_have_changed_namespace(commit):
    clusters("c", one="ann")
    commit()
    Path("c/one").rename("c/two")
    clusters("c", two="bob")
    write("c/two/kustomization.yaml", "resources: [w.yaml]")
    report = validate("--crd", "crd.yaml", "--base", "main", "c")
    assert (report.exit_code, report.finding["code"]) == (0, "AmbiguousOld")


def test_objects_that_move_within_their_clusters_folders_stay_paired():
    clusters("old", **{"prod/a": "ann", "staging/a": "bob"})
    clusters("new", **{"prod/b": "ann", "staging/b": "ann"})
    assert verdicts("--old", "old", "new") == [
        "passed old/prod/a/w.yaml",
        "failed old/staging/a/w.yaml",
    ]


def test_base_follows_files_that_are_renamed_in_each_cluster(commit):
    clusters("c", prod="ann", staging="bob")
    commit()
    clusters("c", new="cat")
    for file in sorted(Path("c").glob("*/w.yaml")):
        file.rename(file.with_name("x.yaml"))
    assert verdicts("--base", "main", "c") == [
        "passed create",
        "passed main:c/prod/w.yaml",
        "passed main:c/staging/w.yaml",
    ]


@pytest.fixture
def submodule(commit, folder, monkeypatch):
    """`outer/inner/w.yaml` is two submodules deep, and has a new owner since the tag `base`."""

    def commit_from_the_inside_out():
        for each in ("outer/inner", "outer", "."):
            monkeypatch.chdir(folder / each)
            commit()

    write("outer/inner/w.yaml", widget("owner: ann"))
    for holder, name in ((".", "outer"), ("outer", "inner")):
        write(f"{holder}/.gitmodules", f'[submodule "{name}"]\npath = {name}\nurl = ./{name}\n')
    commit_from_the_inside_out()
    git("tag", "base")
    write("outer/inner/w.yaml", widget("owner: bob"))
    commit_from_the_inside_out()


@pytest.mark.usefixtures("submodule")
def test_a_submodule_is_compared_with_its_commit_of_that_time(folder, monkeypatch):
    monkeypatch.setenv("GIT_INDEX_FILE", str(folder / ".git" / "index"))  # as in a hook
    assert verdicts("--base", "base", ".")[-1:] == ["failed base:outer/inner/w.yaml"]
    assert verdicts("--base", "HEAD", ".")[-1:] == ["passed HEAD:outer/inner/w.yaml"]


@pytest.mark.usefixtures("submodule")
def test_a_ref_is_of_the_repository_that_the_user_is_in(folder, monkeypatch):
    assert verdicts("--base", "base", "outer/inner/w.yaml") == ["failed base:outer/inner/w.yaml"]
    monkeypatch.chdir(folder / "outer" / "inner")
    (folder / "crd.yaml").rename("crd.yaml")
    assert verdicts("--base", "HEAD~", "w.yaml") == ["failed HEAD~:w.yaml"]


@pytest.mark.usefixtures("submodule")
def test_a_nested_repository_that_is_no_submodule_has_its_own_refs(folder):
    (folder / "outer" / ".gitmodules").unlink()
    assert verdicts("--base", "HEAD~", "outer/inner/w.yaml") == ["failed HEAD~:w.yaml"]


@pytest.mark.usefixtures("submodule")
def test_a_submodule_that_lacks_its_earlier_commit_stops_the_run(folder):
    inner = (folder / "outer" / "inner").rename(folder / ".full")
    git("clone", "--depth=1", inner.as_uri(), "outer/inner")
    result = invoke("--base", "base", ".")
    assert (result.exit_code, "fetch it first" in result.stderr) == (2, True)
    assert invoke("--base", "base", "--exclude", "inner", ".").exit_code == 0


def test_a_sparse_clone_fetches_once_and_pairs_as_a_full_one(commit, folder, monkeypatch):
    clusters("c", unchanged="ann", edited="ann")
    for name in ("left", "deleted"):
        write(f"c/{name}/w.yaml", widget("owner: ann", f"name: {name}"))
    write("d/stayed.yaml", widget("owner: ann", "name: stayed"))
    commit()
    git("tag", "base")
    git("rm", "c/deleted/w.yaml")
    write("c/edited/w.yaml", widget("owner: cat"))
    write("c/left/w.yaml", widget(metadata="name: other"))
    for name in ("deleted", "left", "one", "stayed"):
        write(f"d/{name}.yaml", widget("owner: bob", f"name: {name}"))
    git("add", ".")
    git("commit", "--message=change")
    git("config", "uploadpack.allowFilter", "true")
    git("clone", "--filter=blob:none", "--sparse", folder.as_uri(), "sparse")
    git("-C", "sparse", "sparse-checkout", "set", "d")
    monkeypatch.setenv("GIT_TRACE", str(folder / "trace"))

    for clone in (folder, folder / "sparse"):
        monkeypatch.chdir(clone)
        assert verdicts("--base", "base", "d") == [
            "failed base:c/deleted/w.yaml",
            "failed base:c/left/w.yaml",
            "passed create",
            "failed base:d/stayed.yaml",
        ]
    assert (folder / "trace").read_text().count("built-in: git fetch") == 1


def test_base_passes_over_a_file_that_was_too_large(commit, monkeypatch):
    write("c/a.yaml", "#" * 2_500)
    clusters("c", prod="ann")
    commit()
    monkeypatch.setattr(git_base, "MAX_FILE_BYTES", 1_000)
    assert verdicts("--base", "main", "c") == ["passed main:c/prod/w.yaml"]


@pytest.mark.parametrize("name", ["-a b.yaml", "é\n:x.yaml", "*.yaml"])
def test_base_takes_any_file_name_as_text(commit, name):
    write(f"c/{name}", widget("owner: ann"))
    commit()
    write(f"c/{name}", widget("owner: bob"))
    assert verdicts("--base", "main", "c") == [f"failed main:c/{name}"]


@pytest.mark.parametrize("ref", ["absent", "", "--all", "--output=x", "^main", "main:crd.yaml"])
def test_base_must_be_a_commit(commit, ref):
    commit()
    result = invoke(f"--base={ref}", "crd.yaml")
    assert (result.exit_code, "git knows no commit by this name" in result.stderr) == (2, True)


def test_base_needs_a_repository_and_files(monkeypatch, folder):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(folder.parent))
    assert "needs a git repository" in invoke("--base=main", "crd.yaml").stderr
    assert "use --old" in invoke("--base=main", "-").stderr
    monkeypatch.setenv("PATH", "")
    assert "cannot run git" in invoke("--base=main", "crd.yaml").stderr


def test_the_action_fetches_the_base_of_a_shallow_checkout_and_keeps_inputs_as_text(commit, folder):
    name = "c/$(touch oops) *.yaml"
    write(name, widget("owner: ann"))
    commit()
    git("switch", "--create", "change")
    write(name, widget("owner: bob"))
    git("commit", "--all", "--message=change")
    git("clone", "--depth=1", folder.as_uri(), "checkout")
    Path("upgradegate").symlink_to(sys.prefix)

    step = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][-1]
    inputs = {"PATHS": f"{name}\n", "CRDS": "crd.yaml", "BASE": "main", "ARGS": "--strict"}
    variables = os.environ | dict.fromkeys(step["env"], "") | inputs | {"RUNNER_TEMP": str(folder)}
    command = ["bash", "-eo", "pipefail", "-c", step["run"]]
    done = subprocess.run(command, cwd="checkout", env=variables, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.startswith(f"::error file={name},line=5,")
    assert "owner is immutable" in done.stdout


TIME = "'2020-01-01T00:00:00Z'"
EXPORTED = "uid: a, resourceVersion: '1'"


@pytest.mark.parametrize("head", ["example.com/v1\nkind: Widget", "v1\nkind: ConfigMap"])
@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (EXPORTED, EXPORTED, []),
        ("labels: {}", EXPORTED, []),
        (EXPORTED, "uid: '${UID}'", []),
        (EXPORTED, "uid: b", ["error metadata.uid"]),
        (EXPORTED, "resourceVersion: '2'", ["warning metadata.resourceVersion"]),
        (EXPORTED, f"deletionTimestamp: {TIME}", ["error metadata.deletionTimestamp"]),
        (f"deletionTimestamp: {TIME}", "deletionTimestamp: '2021-01-01T00:00:00Z'", []),
        (EXPORTED, "deletionGracePeriodSeconds: 0", ["error metadata.deletionGracePeriodSeconds"]),
        (
            EXPORTED,
            "uid: b, labels: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent}",
            ["warning metadata.uid"],
        ),
    ],
)
def test_an_update_cannot_change_what_the_server_sets(head, old, new, expected):
    old, new = (f"apiVersion: {head}\nmetadata: {{name: a, {each}}}" for each in (old, new))
    assert ["{severity} {field}".format(**e) for e in update(old, new).findings] == expected


def test_an_export_may_be_created_and_its_past_does_not_tell_the_cluster_s_uid(commit):
    export = widget(metadata=f"name: a, {EXPORTED}, deletionTimestamp: {TIME}")
    assert (check(export).statuses, check(export).findings) == (["passed"], [])
    commit()
    report = check(export.replace("uid: a", "uid: b"), "--base", "main")
    assert (report.exit_code, report.finding["code"]) == (0, "MayBeRefused")


def test_a_maximum_that_overflows_is_explained(folder):
    crd = folder / "crd.yaml"
    crd.write_text(crd.read_text().replace("maximum: 10", f"maximum: {2**63 - 1}"))
    assert "overflows in a server on amd64" in check(widget("size: 1")).finding["hint"]
