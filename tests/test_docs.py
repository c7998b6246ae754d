"""The manual's links lead somewhere, and its offline commands print what it shows."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import get_args, get_type_hints

import pytest
import yaml

from tests.support.paths import ROOT
from upgradegate._commands.project import Project, read_project
from upgradegate._commands.test.gates.definition import SuiteDefinition
from upgradegate._gates.config.loading import load_config
from upgradegate._gates.config.settings import Settings
from upgradegate._gates.definition import GateDefinition
from upgradegate._gates.group import Group
from upgradegate._kube.files.records import key_of

PAGES = [
    *ROOT.glob("*.md"),
    *(
        page
        for folder in ("certs", "charts", "docs", "examples", "schemas", "tests")
        for page in (ROOT / folder).rglob("*.md")
    ),
]
COMMIT = (
    "git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm a"
)


def prose(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_relative_link_and_anchor_resolves():
    broken = [
        f"{page.relative_to(ROOT)}: {link}"
        for page in PAGES
        for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page))
        if not resolves(page, link)
    ]
    assert broken == []


@pytest.mark.parametrize(
    ("page", "folder"),
    [
        ("README.md", "."),
        ("docs/check-crds-and-manifests.md", "examples"),
        ("docs/diffing.md", "."),
        ("docs/suites.md", "."),
        ("docs/validating.md", "."),
    ],
)
def test_the_commands_of_a_page_print_what_it_shows(page, folder, tmp_path):
    """They run in order, in one shell, in a repository. `...` stands for any text."""
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    steps = [step.split("\n", 1) for step in re.split(r"(?m)^\$ ", "".join(blocks))[1:]]
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / ".venv").symlink_to(sys.prefix)
    script = "\nprintf '\\0'\n".join([f"{COMMIT}; cd {folder}", *(command for command, _ in steps)])
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    printed = subprocess.run(
        ["sh", "-c", script],
        cwd=tmp_path,
        env=os.environ | {"PATH": path, "GIT_CONFIG_GLOBAL": os.devnull},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ).stdout.split("\0")[1:]

    assert steps
    for (command, shown), output in zip(steps, printed, strict=True):
        pattern = ".*".join(map(re.escape, shown.split("...")))
        assert re.fullmatch(pattern, output, re.DOTALL), f"$ {command}\n{output}"


def test_the_tutorials_hooks_exist():
    page = (ROOT / "docs/check-crds-and-manifests.md").read_text()
    [repository] = yaml.safe_load(re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)[0])["repos"]
    offered = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())

    assert {hook["id"] for hook in repository["hooks"]} <= {hook["id"] for hook in offered}


def test_the_example_config_has_the_defaults():
    assert load_config(ROOT / "examples/config.yaml").settings == Settings()


def test_the_example_project_file_loads():
    assert read_project(ROOT / "examples/project.yaml").kube_version == "1.33"


def keys_of(record):
    """Those of a document's record, and of every record within it."""
    inner = get_args(record)
    own = set()
    if is_dataclass(record):
        inner = get_type_hints(record).values()
        own = {key_of(field.name) for field in fields(record)}
    return own.union(*map(keys_of, inner))


@pytest.mark.parametrize(
    ("record", "files"),
    [
        (Settings, ["docs/rules.md", "examples/config.yaml", "charts/upgradegate/values.yaml"]),
        (GateDefinition, ["docs/gate-format.md"]),
        (SuiteDefinition, ["docs/gate-format.md"]),
        (Group, ["docs/groups.md"]),
        (Project, ["examples/project.yaml"]),
    ],
)
def test_every_key_of_a_format_is_documented(record, files):
    words = re.findall(r"\w+", "".join((ROOT / file).read_text() for file in files))

    assert keys_of(record) - set(words) <= {"warnIfUngated"}  # It has no effect.
