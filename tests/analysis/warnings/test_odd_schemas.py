"""Whatever installs can be searched for warnings."""

import random
from itertools import product

from tests.analysis.warnings.samples import CASES, warnings_of
from tests.schema.install.cases import ACCEPTED
from tests.schema.install.damage import damaged
from tests.schema.install.samples import TEXT, array, crd_with_root, crd_with_spec, mapping, record
from tests.support.fuzzing import fuzz_cases, fuzz_seed
from upgradegate._kube.releases import DEFAULT_RELEASE
from upgradegate._schema.install.go_types import SCHEMA
from upgradegate._schema.install.verdict import lint_crd


def search_those_that_install(crds):
    reports = ((crd, lint_crd(crd, DEFAULT_RELEASE)) for crd in crds)
    installed = [crd for crd, report in reports if not (report.errors or report.refused_fields)]
    findings = [finding for crd in installed for finding in warnings_of(crd)]
    assert findings
    assert all(finding.hint and finding.position for finding in findings)


def test_every_keyword_with_an_odd_value_on_every_type():
    schemas = [TEXT, {"type": "integer"}, array(TEXT), mapping(TEXT), record(a=TEXT)]
    values = ([], {}, "", 0, -1, 0.5, True, None, [None], ["a"], [[]], {"a": None}, TEXT)
    entries = [{keyword: value} for keyword, value in product(SCHEMA.fields, values)]
    in_fields = (crd_with_spec(schema | entry) for schema, entry in product(schemas, entries))
    at_roots = (crd_with_root(record() | entry) for entry in entries)
    search_those_that_install([*ACCEPTED.values(), *in_fields, *at_roots])


def test_damaged_crds():
    rngs = (random.Random(f"{fuzz_seed()}/{case}") for case in range(fuzz_cases(200)))
    search_those_that_install(damaged(rng, rng.choice(CASES).crd) for rng in rngs)
