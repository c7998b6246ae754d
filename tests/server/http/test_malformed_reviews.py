import json
import random
import subprocess
from collections import Counter

import pytest

from tests.server.http.reviews import DENIED, assert_denied
from tests.support.fuzzing import fuzz_cases, fuzz_seed

pytestmark = pytest.mark.slow

MIB = 2**20
ODD_VALUES = [
    *(None, True, 0, -1, 2**63, 2**70, 1e308, "", "\0", "\ud800", "4.20", "é" * 300),
    *([], [None], [[]], [{}], {}, {"": None}, json.loads("[" * 500 + "]" * 500)),
]
KINDS = [
    ("config.openshift.io", "v1", "ClusterVersion"),
    ("olm.operatorframework.io", "v1", "ClusterExtension"),
    ("olm.operatorframework.io", "v1", "ClusterExtensionRevision"),
    ("olm.operatorframework.io", "v1", "ClusterObjectSet"),
    ("hypershift.openshift.io", "v1beta1", "HostedCluster"),
    ("hypershift.openshift.io", "v1beta1", "NodePool"),
    ("apps", "v1", "Deployment"),
]


def damage_a_value(chance, parent):
    key = chance.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
    child = parent[key]
    if child and isinstance(child, dict | list) and chance.random() < 0.8:
        damage_a_value(chance, child)
    elif chance.random() < 0.2:
        del parent[key]
    else:
        # Text that never repeats shows up a cache with no bound.
        odd = chance.choice([*ODD_VALUES, *[chance.randbytes(500).hex()] * 4])
        parent[key] = json.loads(json.dumps(odd))


def malformed_review(chance):
    review = json.loads(DENIED)
    request = review["request"]
    if chance.random() < 0.3:
        request["kind"] = dict(zip(request["kind"], chance.choice(KINDS), strict=True))
        request["operation"] = chance.choice(["CREATE", "UPDATE", "DELETE"])
        request["subResource"] = chance.choice(["", "", "status"])
    for part in chance.sample([request["object"], request["oldObject"], request, review], 2):
        damage_a_value(chance, part)
    body = json.dumps(review).encode()
    if chance.random() < 0.1:
        cut = chance.randrange(len(body))
        return body[:cut] + chance.choice([b"", chance.randbytes(3) + body[cut:]])
    return body


def test_malformed_reviews_give_no_500_no_hang_and_no_growth(webhook):
    chance = random.Random(fuzz_seed())
    workers = webhook.worker_ids()
    statuses = Counter()

    def send(count):
        for _ in range(count):
            path = chance.choice(["/validate", "/validate", "/mutate"])
            statuses[webhook.request("POST", path, malformed_review(chance)).status] += 1

    cases = fuzz_cases(1000)
    send(cases // 5)
    warm = resident_bytes(workers[0])
    send(cases - cases // 5)

    assert statuses.keys() == {200, 400}
    assert webhook.metric("upgradegate_decisions_total", outcome="error") == 0
    assert webhook.worker_ids() == workers
    # With nothing kept, the allocator and a late thread's stack still add up to 4 MiB.
    assert resident_bytes(workers[0]) - warm < 6 * MIB
    assert_denied(webhook.review(DENIED))


def resident_bytes(process_id):
    return 1024 * int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process_id)]))
