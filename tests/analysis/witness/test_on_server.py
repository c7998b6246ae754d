"""A real kube-apiserver accepts and refuses the writes of a witness as the search says."""

import os
import random

from tests.analysis.witness.samples import every_field_crd
from tests.support.generated_suites import real_crds
from tests.support.witnesses import Replayer
from upgradegate._analysis.witness.constraints import constraints_of
from upgradegate._analysis.witness.search import Search
from upgradegate._kube.files.reading import read_file
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.definition import Crd

SAMPLE = 10**6 if os.environ.get("UPGRADEGATE_ALL_CRDS") else 40


def replay_sample(plane, crd, size):
    release = KubeVersion.parse(plane.version)
    search = Search(crd.resource(crd.storage_version, release))
    every = list(constraints_of(search.resource.schema, release))
    sample = random.Random(1).sample(every, min(size, len(every)))
    with Replayer(plane) as replayer:
        for constraint in sample:
            witness = search.breaking(constraint)
            answers = replayer.check([step.as_json() for step in witness], crd)
            for error in witness[-1].result.errors:
                assert error.detail in answers[-1].message
    print(f"{crd.kind}: {len(sample)} witnesses")


def test_witnesses_of_every_kind_of_constraint(control_plane):
    replay_sample(control_plane, every_field_crd(), 1000)


def test_witnesses_of_real_crds(control_plane, corpus):
    for file in real_crds(corpus, "httproutes", "hostedclusters"):
        replay_sample(control_plane, Crd(read_file(file)[0]), SAMPLE)
