"""Random changes to real CRDs. `-s` prints the counts, and each change that was missed."""

from collections import Counter

import pytest

from tests.analysis.diff.mutations import LOOSENINGS, TIGHTENINGS, mutants, outcome
from tests.support.fuzzing import fuzz_cases, fuzz_seed
from upgradegate._analysis.witness.constraints import constraints_at, fields_of
from upgradegate._analysis.witness.search import Search
from upgradegate._kube.releases import DEFAULT_RELEASE
from upgradegate._schema.registry import load_crds


@pytest.fixture(scope="module")
def crds(corpus):
    return load_crds([corpus / "gateway-api/crds", corpus / "olm", corpus / "hypershift"])


def breaks_a_write(mutant):
    """Whether the search finds a newly refused write at the changed node, asked for each limit."""
    old, new = (crd.resource(crd.storage_version) for crd in (mutant.old, mutant.new))
    search, node = Search(new), dict(fields_of(new.schema))[mutant.field]
    return any(search.breaking(each, old) for each in constraints_at(node, DEFAULT_RELEASE))


def count_outcomes(crds, kinds, expected):
    counts = Counter()
    for mutant in mutants(crds, kinds, fuzz_cases(2 * len(kinds)), fuzz_seed()):
        differences = mutant.differences()
        counts[found := outcome(differences)] += 1
        if found == "safe" != expected:
            # Only what old rules or list keys already imply can be added without effect.
            assert mutant.kind.startswith(("rule_", "require_")), (mutant.kind, mutant.field)
            assert not breaks_a_write(mutant), (mutant.kind, mutant.field)
        if found != expected:
            print(
                found, mutant.kind, mutant.old.kind, mutant.field, *(d.message for d in differences)
            )
    print(dict(counts))
    return counts


@pytest.mark.slow
def test_tightenings_are_proved_to_break_a_write(crds):
    counts = count_outcomes(crds, TIGHTENINGS, "broken")
    assert counts["broken"] >= 0.95 * counts.total()


def test_the_second_opinion_on_a_proof_can_object(crds):
    kinds = {"rule_on_text": TIGHTENINGS["rule_on_text"]}
    assert any(map(breaks_a_write, mutants(crds, kinds, 3, seed=1)))


def test_loosenings_and_rewordings_are_proved_safe(crds):
    counts = count_outcomes(crds, LOOSENINGS, "safe")
    assert not counts["broken"]
    assert counts["safe"] >= 0.95 * counts.total()
