"""The CEL that a gate has: docs/gate-format.md lists it exactly, and a user's names come first."""

import re

import pytest

from tests.gates.built_in_cases import built_in_cases
from tests.gates.judging import config_of, update
from tests.support.crds import widget
from tests.support.paths import ROOT
from upgradegate._gates.config.loading import read_documents
from upgradegate._gates.natives import NATIVES
from upgradegate._kube.cel import library, macros
from upgradegate._kube.cel.checker.environment import declared_functions
from upgradegate._kube.releases import KubeVersion

PAGE = (ROOT / "docs" / "gate-format.md").read_text()
ROWS = re.findall(r"^\| [^|]+ \| (`.*) \| (Yes|No|From 1\.\d+) \|$", PAGE, re.MULTILINE)
SINCE = {name: since for names, since in ROWS for name in re.findall(r"`([\w.]+)`", names)}
MACROS = {"has", "cel.bind", *(name for name, _ in macros._VARIABLES)}
OWN_RULES = """
apiVersion: upgradegate/v1
kind: Functions
name: deployments
functions: [{name: isRolledOut, expression: "false"}]
---
apiVersion: upgradegate/v1
kind: Gate
name: widget
resources: [{group: example.com, version: v1, kind: Widget, plural: widgets}]
target: self.spec.version
states: [{state: RollingOut, when: "!deployments.isRolledOut()"}]
"""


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


def test_no_built_in_function_hides_a_method_of_a_users_variable():
    """With a function `deployments.last`, a gate's list `deployments` would lose its `last()`."""
    documents = read_documents([ROOT / "schemas" / "functions" / "internal"])
    names = {function["name"] for each in documents for function in each.data["functions"]}

    assert names
    assert names.isdisjoint(SINCE)


def test_a_users_function_hides_a_built_in_one_only_from_the_users_gates(tmp_path):
    config = config_of(tmp_path, OWN_RULES)
    idle = next(case for case in built_in_cases("deployment") if "no lookup" in case.name)
    upgrade = {"spec": idle.attempts[0].write.new["spec"]}

    assert update(idle.stored.old, upgrade, config=config).audit["state"] == "Complete"
    assert not update(widget({"version": "1"}), {"spec": {"version": "2"}}, config=config).allowed
