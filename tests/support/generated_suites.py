"""Suites from `upgradegate generate`, and the CRDs that it is held to."""

import os

from click.testing import CliRunner

from upgradegate._commands.main import main

_REAL_CRDS = (
    "gateway-api/crds/standard/*.io_[!v]*.yaml",
    "hypershift/*.yaml",
    "olm/v1.11.0/*.yaml",
)


def generate(*arguments, stdin=None):
    return CliRunner().invoke(
        main, ["generate", *map(str, arguments)], input=stdin, catch_exceptions=False
    )


def save_generated(crd_file, folder, *options):
    result = generate(crd_file.resolve(), *options)
    assert result.exit_code == 0, result.output
    suite = folder / f"{crd_file.stem}.testsuite.yaml"
    suite.write_bytes(result.stdout_bytes)
    return suite


def real_crds(corpus, *quick):
    """Gateway API's, HyperShift's and OLM's: those named in `quick`, unless all are asked for."""
    files = [file for pattern in _REAL_CRDS for file in sorted(corpus.glob(pattern))]
    if os.environ.get("UPGRADEGATE_ALL_CRDS"):
        return files
    return [file for file in files if any(word in file.name for word in quick)]
