"""The example in docs/custom-gates.md, as files."""

import json
import re

from tests.support.paths import ROOT
from upgradegate._kube.files.reading import read_file

PAGE = (ROOT / "docs" / "custom-gates.md").read_text()


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)


def write_files(folder):
    """Each YAML block starts with its file's name, in a comment."""
    for block in blocks("yaml"):
        (folder / block.split()[1]).write_text(block)


def write_stored(folder):
    """Save the object that the guide's suite has in the middle of an upgrade."""
    suite = read_file(folder / "database.testsuite.yaml")[0].data
    path = folder / "stored.yaml"
    path.write_text(json.dumps(suite["objects"]["upgrading"]))
    return path
