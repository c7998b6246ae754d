"""Groups of 5,000 beside groups of 50, each on its own control plane with the chart's two pods.

UPGRADEGATE_BENCH_MEMBERS gives the larger size.
"""

import itertools
import json
import os
import statistics
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import urllib3

from tests.bench.memory import peak_memory
from tests.bench.rows import Row
from tests.gates.fleet import part
from tests.gates.situations import olm
from tests.gates.situations.model import merged
from tests.support.gated import must, our_crd, patch, put, write_status
from tests.support.in_cluster import Cluster, Pod
from tests.support.installed import Deployment, install, reconcile_pod, roster_of, webhook_pod
from tests.support.revisions import extension, owned_by, revision
from tests.support.waiting import eventually

MANY, FEW = int(os.environ.get("UPGRADEGATE_BENCH_MEMBERS", "5000")), 50
ROUNDS, QUEUED = 15, 8
ORIGINAL = "original"
PATIENCE = {"timeout": 900, "interval": 1}
VALUES = {
    "groups": {
        "apps": {"gates": ["deployment"], "maxConcurrent": 1},
        "queue": {"gates": ["deployment"], "labels": {"queue": "on"}, "hold": True},
        "extensions": {"gates": ["clusterextension"], "maxConcurrent": 1},
    },
    # This turns the survey on.
    "monitoring": {"dashboard": True, "surveySeconds": 3600},
    # Others may be using the machine.
    "webhook": {"timeoutSeconds": 30},
}


class Fleet(NamedTuple):
    plane: Cluster
    webhook: Pod
    reconcile: Pod


def measure():
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        large, small = (stack.enter_context(_fleet(Path(folder), n)) for n in (MANY, FEW))
        with peak_memory(large.webhook.process) as peak:
            for kind, upgrade in [("Deployments", _deployment), ("ClusterExtensions", _extension)]:
                work = f"A decision among {MANY} idle {kind}, beside {FEW}"
                yield Row(work, "ms", *_in_turn(upgrade, large, small), "ratio at most 2")
            work = "The list of one extension's revisions, which it needs in no group too"
            yield Row(work, "ms", *_in_turn(_revisions, large, small))
            slowest = (max(_delays(each)) for each in (large, small))
            yield Row(
                "From a held Deployment's turn to its start: slowest", "s", *slowest, "under 2"
            )
            yield Row("Peak memory of the webhook", "MiB", peak(), target="at most 256")
        with peak_memory(large.reconcile.process, since_start=True) as peak:
            yield Row("Peak memory of `reconcile`", "MiB", peak(), target="at most 256")
        assert large.webhook.logs(level="error") == large.reconcile.logs(level="error") == []


@contextmanager
def _fleet(folder, size):
    with Cluster(os.environ["KUBEBUILDER_ASSETS"]) as plane:
        _populate(plane, size)
        install(plane, VALUES)
        with (
            reconcile_pod(plane, folder / f"reconcile-{size}") as reconcile,
            webhook_pod(plane, folder / f"webhook-{size}") as webhook,
        ):
            eventually(lambda: _has_surveyed(reconcile, size), **PATIENCE)
            eventually(
                lambda: (r := roster_of(plane)) and min(r["at"].values()) > time.time() - 6,
                **PATIENCE,
            )
            yield Fleet(plane, webhook, reconcile)


def _populate(plane, size):
    """Copy a Deployment of 6 KB, and an extension with its revision."""
    plane.install_crds([our_crd("clusterextensions"), our_crd("clusterobjectsets")])
    settings = [{"name": f"SETTING_{n}", "value": "v" * 30} for n in range(32)]
    container = {"name": "web", "image": "example.com/web:1.0.0", "env": settings}
    app = Deployment(plane, ORIGINAL).create(
        {"spec": {"template": {"spec": {"containers": [container]}}}}
    )
    owner = put(plane, extension(ORIGINAL))
    succeeded = {"status": part("revision", "first")["status"]}
    owned = owned_by(ORIGINAL, owner["metadata"]["uid"])
    originals = {
        "deployments/default": app.read(),
        "olm.operatorframework.io/clusterextensions": owner,
        "olm.operatorframework.io/clusterobjectsets": put(
            plane, merged(revision("ClusterObjectSet", ORIGINAL), owned, succeeded)
        ),
    }
    assert 5500 < len(json.dumps(app.read(), separators=(",", ":"))) < 7000

    def copies(number):
        uids = {each["metadata"]["uid"]: str(uuid4()) for each in originals.values()}
        for folder, source in originals.items():
            text = json.dumps(merged(source, {"metadata": {"resourceVersion": None}}))
            for old, new in {**uids, ORIGINAL: f"m{number}"}.items():
                text = text.replace(old, new)
            yield f"{folder}/{json.loads(text)['metadata']['name']}", text.encode()

    plane.etcd.put(dict(each for number in range(1, size) for each in copies(number)))


def _has_surveyed(reconcile, size):
    assert reconcile.logs(level="error") == []
    text = urllib3.request("GET", f"http://127.0.0.1:{reconcile.port}/metrics").data.decode()
    sample = 'upgradegate_rollouts{{gate="{}",state="Complete"}} {}.0'
    return all(sample.format(gate, size) in text for gate in ("deployment", "clusterextension"))


def _in_turn(work, *fleets):
    """The median milliseconds of some work in each fleet. The first rounds warm it up."""
    rounds = [[work(each, f"m{n}") for each in fleets] for n in range(1, ROUNDS + 3)]
    return [1000 * statistics.median(seconds) for seconds in zip(*rounds[2:], strict=True)]


def _last_decision(fleet, name):
    lines = fleet.webhook.logs(message="decision", hook="validate", object=name)
    return lines[-1]["seconds"]


def _deployment(fleet, name):
    member = Deployment(fleet.plane, name)
    must(member.upgrade())
    seconds = _last_decision(fleet, name)
    member.finish()
    return seconds


def _extension(fleet, name):
    must(patch(fleet.plane, extension(name), olm.pin("2.1.0")))
    seconds = _last_decision(fleet, name)
    done = olm.extension("True/Succeeded", installed="2.1.0", observed=2)
    write_status(fleet.plane, extension(name) | {"status": done["status"]})
    return seconds


def _revisions(fleet, name):
    path = f"/apis/{olm.API_VERSION}/clusterobjectsets?labelSelector={olm.PREFIX}owner-name={name}"
    started = time.perf_counter()
    must(fleet.plane.request("GET", path))
    return time.perf_counter() - started


def _delays(fleet):
    """Queue some members, and time each one's release from the end of the rollout before it."""
    members = [Deployment(fleet.plane, f"m{FEW - n}") for n in range(1, QUEUED + 1)]
    for each in members:
        must(patch(fleet.plane, each.source, {"metadata": {"labels": {"queue": "on"}}}))
        must(each.upgrade())
    eventually(lambda: not members[0].is_held())
    for ahead, member in itertools.pairwise(members):
        assert member.is_held()
        ahead.finish()
        turn = time.perf_counter()
        eventually(lambda member=member: not member.is_held(), interval=0.05)
        yield time.perf_counter() - turn
