"""Running the installed command, and comparing in a way that allows additions."""

import gc
import json
from importlib.metadata import entry_points
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import yaml
from click.testing import CliRunner

FILES = Path(__file__).parent / "files"
GUIDE = FILES / "guide"
RULE_FILES = sorted(
    {*FILES.glob("gates/*.yaml"), *FILES.glob("overlays/*.yaml")}
    - {*FILES.glob("gates/*.testsuite.yaml")}
)


def read(name):
    return yaml.load((FILES / name).read_text(), yaml.CSafeLoader)


def run(*arguments, stdin=None):
    [script] = entry_points(group="console_scripts", name="upgradegate")
    process = SimpleNamespace(name=script.name, main=lambda **_: script.load()())
    try:
        with mock.patch("sys.argv", [script.name, *map(str, arguments)]):
            return CliRunner().invoke(process, input=stdin, catch_exceptions=False)
    finally:
        # The script takes the process for its own.
        gc.unfreeze()


def report(*arguments):
    """The exit code, and the JSON report."""
    result = run(*arguments, "--output", "json")
    assert result.stdout, result.stderr
    return result.exit_code, json.loads(result.stdout)


def lacks(actual, expected, path=""):
    """Each part of `expected` that is not in `actual`. A type stands for any value of it."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return [
            missing
            for key, value in expected.items()
            for missing in lacks(actual.get(key), value, f"{path}.{key}")
        ]
    if isinstance(expected, list) and isinstance(actual, list):
        absent = [item for item in expected if all(lacks(other, item) for other in actual)]
        return [f"{path} has no {item!r} in {actual!r}" for item in absent]
    holds = isinstance(actual, expected) if isinstance(expected, type) else actual == expected
    return [] if holds else [f"{path} is {actual!r}, not {expected!r}"]
