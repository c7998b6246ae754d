"""A CRD with a slip in it gets an answer from `diff`, on either side."""

import json

import pytest
from click.testing import CliRunner

from tests.schema.tables.model import TEXT, keyed_by
from tests.support.crds import widget_crd, with_fields
from upgradegate._commands.main import main

KEYED = keyed_by("name")
KEYLESS = {key: value for key, value in KEYED.items() if key != "x-kubernetes-list-map-keys"}
NEEDS_A = with_fields(a=TEXT) | {"anyOf": [{"required": ["a"]}]}


@pytest.mark.parametrize(
    ("old", "new", "exit_code", "words"),
    [
        (KEYED, KEYLESS, 1, "must not be empty if x-kubernetes-list-type is map"),
        (KEYLESS, KEYED, 2, "must not be empty if x-kubernetes-list-type is map"),
        (NEEDS_A, NEEDS_A | {"anyOf": [None]}, 0, "1 passed"),
        (NEEDS_A, NEEDS_A | {"anyOf": [{"required": [None]}]}, 1, "anyOf is new or changed"),
    ],
)
def test_a_slip_is_judged_as_the_server_reads_it(old, new, exit_code, words, tmp_path):
    files = tmp_path / "old.json", tmp_path / "new.json"
    for file, spec in zip(files, (old, new), strict=True):
        file.write_text(json.dumps(widget_crd(spec)))
    result = CliRunner().invoke(main, ["diff", *map(str, files)], catch_exceptions=False)
    assert (result.exit_code, words in result.output) == (exit_code, True), result.output
