"""How the time to deny an upgrade grows with a history, and with an extension's revisions."""

import json
import statistics
import time
import timeit
from functools import partial

from tests.bench.rows import Row
from tests.gates.judging import default_config
from tests.gates.situations import olm, openshift
from tests.gates.situations.model import SINCE, merged
from upgradegate._kube.objects import timestamp
from upgradegate._server.admission.offline import ObjectsLookup, write_request
from upgradegate._server.admission.policy import Policy


def measure():
    for work, denial in [("entries of history", _with_history), ("revisions", _with_revisions)]:
        usual, tenfold = (_microseconds(denial(count)) for count in (20, 200))
        yield Row(
            f"Denying an upgrade with 200 {work}, beside 20", "µs", tenfold, usual, "at most 10"
        )


def _with_history(count):
    history = [*openshift.UPGRADING, *(openshift.entry(f"4.18.{n}") for n in range(count - 2))]
    stored = openshift.cluster_version("4.20.1", history, openshift.WORKING)
    return _denial(stored, openshift.update_to("4.21.0"), [])


def _with_revisions(count):
    revisions = [
        olm.revision("ClusterObjectSet", n, f"2.0.{n}", "Progressing=True") for n in range(count)
    ]
    # An old rollout would be Blocked.
    revisions = json.loads(json.dumps(revisions).replace(SINCE, timestamp(time.time())))
    return _denial(olm.extension("True/RollingOut"), olm.pin("2.2.0"), revisions)


def _denial(stored, patch, related):
    policy = Policy(default_config(), ObjectsLookup(related))
    deny = partial(policy.validate, write_request(merged(stored, patch), stored))
    assert deny().audit["state"] == "RollingOut"
    return deny


def _microseconds(call):
    return statistics.median(timeit.repeat(call, number=20, repeat=9)) / 20 * 1e6
