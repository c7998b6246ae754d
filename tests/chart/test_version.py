"""pyproject.toml has the version. The files that cannot read it there agree with it."""

import re

import yaml

from tests.support.paths import ROOT, VERSION
from tests.support.webhook import CHART


def test_the_chart_has_the_packages_version():
    chart = yaml.safe_load((CHART / "Chart.yaml").read_text())
    assert (chart["version"], chart["appVersion"]) == (VERSION, VERSION)


def test_the_changelog_starts_with_it():
    assert re.findall(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE)[0] == VERSION


def test_the_docs_tag_the_image_with_it():
    text = "".join(page.read_text() for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")))
    assert set(re.findall(r"(?:\$IMAGE|upgradegate):(\d[\d.]*\d)", text)) == {VERSION}
