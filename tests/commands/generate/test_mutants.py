"""Generated suites fail when one constraint of a real CRD is tightened, loosened or deleted."""

from collections import Counter
from itertools import islice
from random import Random
from types import SimpleNamespace

import pytest

from tests.support.fuzzing import fuzz_cases, fuzz_seed
from tests.support.generated_suites import real_crds, save_generated
from tests.support.mutants import changes_behaviour, mutants_of
from upgradegate._analysis.messages import field_name
from upgradegate._analysis.witness.search import Search
from upgradegate._analysis.witness.twins import values_by_node
from upgradegate._commands.test.runner import Runner
from upgradegate._commands.test.suite import only_document, read_suite
from upgradegate._commands.test.writes import served_alone
from upgradegate._kube.files.source import Source
from upgradegate._kube.releases import DEFAULT_RELEASE


def outcomes(suite_file, count):
    """Yield mutants, each with whether it changes behaviour and whether the suite then fails."""
    suite = read_suite(only_document(Source.from_file(suite_file)))
    (crd,) = Runner().crds_for(suite)
    version = crd.served_versions[0]
    search = Search(served_alone(crd, version, DEFAULT_RELEASE))
    schema = search.resource.schema
    cases = [
        (
            case,
            {node for obj in (case.initial, case.updated) for node in values_by_node(schema, obj)},
        )
        for case in suite.cases
        if case.initial["apiVersion"] == search.resource.api_version
    ]

    def fails(resource, case):
        runner = Runner(server=SimpleNamespace(serve=lambda crd, version: resource))
        return bool(runner.run(suite, [case], [crd])[0].failure)

    assert [case.name for case, _ in cases if fails(search.resource, case)] == []
    for mutant in islice(mutants_of(schema, Random(f"{fuzz_seed()} {crd.name}")), count):
        resource, node = mutant.applied(search.resource)[0], mutant.node
        is_default = "default" in mutant.mutation.changes
        touching = [case for case, nodes in cases if (node.parent if is_default else node) in nodes]
        touching.sort(key=lambda case: f"{field_name(node)} " not in case.name)
        is_caught = any(fails(resource, case) for case in touching)
        yield mutant, changes_behaviour(mutant, search), is_caught


@pytest.mark.slow
def test_suites_catch_the_mutants_that_change_behaviour(corpus, tmp_path):
    tally = Counter()
    for file in real_crds(corpus, "grpcroutes", "nodepools", "clusterextensions"):
        for mutant, changes, is_caught in outcomes(save_generated(file, tmp_path), fuzz_cases(60)):
            tally[changes, is_caught] += 1
            if changes and not is_caught:
                print(f"missed in {file.name}: {mutant}")
    caught, changing = tally[True, True], tally[True, True] + tally[True, False]
    print(f"caught {caught} of {changing} mutants that are known to change behaviour")
    print(f"and {tally[False, True]} of {tally.total() - changing} others")
    assert changing > 0.7 * tally.total()
    assert caught >= 0.95 * changing
