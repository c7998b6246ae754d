"""The cases of the built-in gates' suites, with their objects put together."""

from functools import cache

from tests.support.paths import ROOT
from upgradegate._commands.test.gates.suite import GateCase, read_gate_suite
from upgradegate._kube.files.reading import read_file


@cache
def _every_case():
    paths = sorted((ROOT / "schemas" / "gates").glob("*.testsuite.yaml"))
    cases = (case for path in paths for case in read_gate_suite(read_file(path)[0]).cases)
    # A case that is written wrongly fails in its own suite.
    # The others are tried under the default config, which has no groups.
    return [case for case in cases if isinstance(case, GateCase) and not case.gate.groups]


def built_in_cases(*gates):
    """Those of the named gates, or of all."""
    return [case for case in _every_case() if not gates or case.gate.name in gates]


@cache
def built_in_writes(*gates):
    """Each write as its new object, its old one (empty for a create), and the related objects."""
    return [
        (attempt.write.new, attempt.write.old, case.related)
        for case in built_in_cases(*gates)
        for attempt in case.attempts
    ]
