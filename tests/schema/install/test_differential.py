"""`lint` against a dry-run create on the server: the same verdict, in the same words."""

import json
import random
from itertools import product

import pytest

from tests.schema.install.cases import ACCEPTED, INT_OR_STRING, REFUSED
from tests.schema.install.comparison import Tally
from tests.schema.install.damage import damaged
from tests.schema.install.expressions import SUBJECT, random_rule, rule_for_each_overload
from tests.schema.install.samples import TEXT, array, crd_with_root, crd_with_spec, record, ruled
from tests.support.fuzzing import fuzz_cases, fuzz_seed
from tests.support.paths import ROOT
from upgradegate._kube.files.folders import find_manifests
from upgradegate._kube.files.reading import read_file
from upgradegate._schema.errors import ROOT as NO_PATH
from upgradegate._schema.install.budget import EXPRESSION_BUDGET, estimate
from upgradegate._schema.install.go_types import SCHEMA
from upgradegate._schema.install.rules import compile_rules
from upgradegate._schema.registry import crds_in
from upgradegate._schema.tree import Schema


def crds_under(folder):
    files = (file for file in find_manifests([folder]) if b"openAPIV3Schema:" in file.read_bytes())
    return [crd for file in files for crd in crds_in(read_file(file))]


@pytest.fixture(scope="module")
def real_crds(corpus):
    return crds_under(corpus) + crds_under(ROOT / "schemas" / "crds")


def test_the_written_cases_get_the_servers_verdict(control_plane):
    tally = Tally(control_plane)
    for label, crd in [*ACCEPTED.items(), *((words, crd) for crd, words in REFUSED)]:
        tally.compare(label, crd)
    tally.check(same_words=0.97)


def test_every_keyword_with_an_empty_value_gets_the_servers_verdict(control_plane):
    """The server tells some empty values from absent ones, and only in some places."""
    tally = Tally(control_plane)
    for keyword, value in product(SCHEMA.fields, ([], {}, "", 0, False, None)):
        entry = {keyword: value}
        int_or_string = {**INT_OR_STRING, "anyOf": [{"type": "integer", **entry}, TEXT]}
        places = {
            "root": crd_with_root(record() | entry, subresources={"status": {}}),
            "metadata": crd_with_root(record(metadata={"type": "object", **entry})),
            "field": crd_with_spec(TEXT | entry),
            "junctor": crd_with_spec({**TEXT, "not": entry}),
            "int or string": crd_with_spec(int_or_string),
        }
        for place, crd in places.items():
            tally.compare(f"{entry} in {place}", crd)
    tally.check(same_words=0.97)


def test_real_crds_get_the_servers_verdict(control_plane, real_crds):
    tally = Tally(control_plane)
    for crd in real_crds:
        tally.compare(crd.document.source.name, crd.document.data)
    # The default release refuses none. Where another does, rules tie among the costliest.
    tally.check(same_words=0)
    assert tally.counts["accepted"] > 100


def test_damaged_crds_get_the_servers_verdict(control_plane, real_crds):
    originals = [crd.document.data for crd in real_crds]
    # The largest take the server a second each, so they come up less often.
    weights = [min(1, 30_000 / len(json.dumps(crd))) for crd in originals]
    tally = Tally(control_plane)
    for case in range(fuzz_cases(250)):
        rng = random.Random(label := f"{fuzz_seed()}/{case}")
        tally.compare(label, damaged(rng, *rng.choices(originals, weights)))
    tally.check(same_words=0.9)
    assert min(tally.counts["accepted"], tally.counts["refused"]) > fuzz_cases(250) // 10


def test_generated_rules_get_the_servers_types_and_costs(control_plane):
    tally = Tally(control_plane)
    for case in range(fuzz_cases(300)):
        rng = random.Random(f"{fuzz_seed()}/{case}")
        rule = random_rule(rng, tally.release, mistakes=rng.choice([0, 0, 0.1]))
        compare_cost(tally, rule, slack=rng.random() < 0.2)
    tally.check(same_words=0.9)


def test_every_overload_has_the_servers_type_and_cost(control_plane):
    tally = Tally(control_plane)
    for rule in rule_for_each_overload(random.Random(fuzz_seed()), tally.release):
        compare_cost(tally, rule, slack=0)
    tally.check(same_words=0.99)


def compare_cost(tally, rule, *, slack):
    subject = ruled(SUBJECT, rule)
    count = just_over_budget(subject, tally.release) - slack
    tally.compare(f"{rule} x {count}", crd_with_spec(array(subject, maxItems=count)))


def just_over_budget(subject, release):
    """So many values that the server's message gives away the rule's cost, to seven digits."""
    node = Schema(array(subject), NO_PATH).children[0]
    [expression] = compile_rules(node, release.cel)
    each = 0 if expression.error else estimate(expression, release).each
    return EXPRESSION_BUDGET // max(each, 1) + 1
