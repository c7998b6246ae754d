"""Members for groups, made from the objects of the built-in gates' suites."""

import re
from functools import cache

import yaml

from tests.gates.situations.model import merged
from tests.support.paths import ROOT
from upgradegate._commands.test.objects import build_object
from upgradegate._kube.files.reading import read_file

GUIDE = (ROOT / "docs" / "groups.md").read_text()
EXAMPLES = [yaml.safe_load(text) for text in re.findall(r"```yaml\n(.*?)```", GUIDE, re.DOTALL)]


@cache
def part(gate, *names):
    """The named objects of a gate's suite, merged."""
    [suite] = read_file(ROOT / "schemas" / "gates" / f"{gate}.testsuite.yaml")
    return merged(*(build_object(suite.child("objects", name), suite) for name in names))


def named(source, name, **metadata):
    return merged(source, {"metadata": {"name": name, **metadata}})


def pool(name, *state, **metadata):
    return named(part("nodepool", "idle", *state), name, **metadata)


def group_documents(groups):
    """Chart values as a config file's documents."""
    header = {"apiVersion": "upgradegate/v1", "kind": "Group"}
    return yaml.safe_dump_all({**header, "name": name, **keys} for name, keys in groups.items())
