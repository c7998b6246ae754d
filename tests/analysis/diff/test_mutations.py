"""Random changes to real CRDs. `-s` prints the counts, and each change that was missed."""

from collections import Counter

import pytest

from tests.analysis.diff.mutations import LOOSENINGS, TIGHTENINGS, mutants, outcome
from tests.support.fuzzing import fuzz_cases, fuzz_seed
from upgradegate._schema.registry import load_crds


@pytest.fixture(scope="module")
def crds(corpus):
    return load_crds([corpus / "gateway-api/crds", corpus / "olm", corpus / "hypershift"])


def count_outcomes(crds, kinds, expected):
    counts = Counter()
    for mutant in mutants(crds, kinds, fuzz_cases(2 * len(kinds)), fuzz_seed()):
        differences = mutant.differences()
        counts[found := outcome(differences)] += 1
        if found != expected:
            print(
                found, mutant.kind, mutant.old.kind, mutant.field, *(d.message for d in differences)
            )
    print(dict(counts))
    return counts


def test_tightenings_are_proved_to_break_a_write(crds):
    counts = count_outcomes(crds, TIGHTENINGS, "broken")
    assert counts["broken"] >= 0.95 * counts.total()


def test_loosenings_and_rewordings_are_proved_safe(crds):
    counts = count_outcomes(crds, LOOSENINGS, "safe")
    assert not counts["broken"]
    assert counts["safe"] >= 0.95 * counts.total()
