"""The scripts that the manual offers, for tests to run as they stand."""

from tests.support.paths import ROOT


def checked_upgrade(*arguments):
    return [str(ROOT / "examples/checked-upgrade.sh"), *map(str, arguments)]
