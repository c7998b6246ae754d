"""Exclusion patterns, with git as the judge."""

import subprocess

import pytest

from upgradegate._kube.files.folders import Glob

FOLDERS = ["", "a/", "a/b/", "a/b/c/", "b/a/", "c.yaml/", "x y/"]
NAMES = [
    "a.yaml",
    "b.yaml",
    "A.yaml",
    "ab.json",
    "[a].yaml",
    "!a.yaml",
    "#a.yaml",
    "\u00e9t\u00e9.yaml",
]
FILES = [folder + name for folder in FOLDERS for name in NAMES]
PATTERNS = [
    *r"""a a/ /a /a/ a/b a/b/ b/a* a/* a/*/ a/** a/**/ a/**/a.yaml **/b **/b/** **/a/*.yaml * */
    ** **/ /* /*/ */a.yaml *.yaml *.yaml/ a.yaml/ /a.yaml ?.json ??.json [ab].yaml [^a].yaml
    [!a].yaml [a-b].yaml []a].yaml \[a\].yaml \!a.yaml \#a.yaml a**.yaml a/**b [a a\ . /""".split(),  # noqa: SIM905
    *("x y", "a.yaml ", "", "\u00e9*"),
]


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    root = tmp_path_factory.mktemp("repository")
    subprocess.run(["git", "init", "--quiet", "--template=", root], check=True)
    for name in FILES:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return root


def excluded(pattern, root):
    return [name for name in FILES if Glob(pattern, root).matches(root / name, root)]


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_pattern_excludes_what_git_ignores(pattern, repository):
    (repository / ".gitignore").write_text(f"{pattern}\n")
    command = ["git", "-c", "core.excludesFile=", "check-ignore", "-z", "--stdin"]
    done = subprocess.run(
        command, cwd=repository, input="\0".join(FILES), capture_output=True, text=True
    )
    assert done.returncode in (0, 1), done.stderr
    assert excluded(pattern, repository) == done.stdout.split("\0")[:-1]


@pytest.mark.parametrize("name", ["!a.yaml", "#a.yaml"])
def test_there_are_no_negations_and_no_comments(name, repository):
    assert excluded(name, repository) == [folder + name for folder in FOLDERS]
