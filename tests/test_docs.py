"""The manual's links lead somewhere, and its offline commands print what it shows."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest
import yaml

from tests.support.paths import ROOT
from upgradegate._gates.config.loading import load_config
from upgradegate._gates.config.settings import GateSettings, ServerSettings, Settings
from upgradegate._gates.gate import LeaseSettings, NamespaceSettings
from upgradegate._kube.files import key_of

PAGES = [
    *ROOT.glob("*.md"),
    *(
        page
        for folder in ("certs", "charts", "docs", "examples", "schemas")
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


def test_it_names_every_key_that_the_table_of_settings_does_not():
    text = (ROOT / "examples/config.yaml").read_text() + (ROOT / "docs/rules.md").read_text()
    groups = (Settings, ServerSettings, LeaseSettings, GateSettings, NamespaceSettings)
    keys = {key_of(field.name) for group in groups for field in fields(group)}

    assert keys - set(re.findall(r"\w+", text)) == {"warnIfUngated"}  # It has no effect.
