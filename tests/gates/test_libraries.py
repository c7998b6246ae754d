"""docs/gate-format.md lists exactly the CEL that a gate has, and that the apiserver has."""

import re

import pytest

from tests.support.paths import ROOT
from upgradegate._gates.natives import NATIVES
from upgradegate._kube.cel import library, macros
from upgradegate._kube.cel.checker.environment import declared_functions
from upgradegate._kube.releases import KubeVersion

PAGE = (ROOT / "docs" / "gate-format.md").read_text()
ROWS = re.findall(r"^\| [^|]+ \| (`.*) \| (Yes|No|From 1\.\d+) \|$", PAGE, re.MULTILINE)
SINCE = {name: since for names, since in ROWS for name in re.findall(r"`([\w.]+)`", names)}
MACROS = {"has", "cel.bind", *(name for name, _ in macros._VARIABLES)}


def test_the_table_has_every_function_and_macro():
    loaded = (name for group in library._GROUPS for name in library._load(group))
    functions = {name for name in loaded if name[0].isalpha()}

    assert SINCE.keys() == functions | MACROS | {"or", "orValue"}


@pytest.mark.parametrize("release", KubeVersion, ids=str)
def test_it_says_which_functions_a_release_has(release):
    listed = {name for name, since in SINCE.items() if since == "Yes" or since <= f"From {release}"}

    assert listed - MACROS == SINCE.keys() & declared_functions(release.cel).keys()


def test_the_page_has_every_native_function():
    assert [name for name in NATIVES if f"`{name}(" not in PAGE] == []
