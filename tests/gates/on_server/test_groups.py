"""Writes that arrive together, through a real apiserver and two replicas of the webhook.

No controller runs here, so that a rollout ends only when a test says so. tests/e2e has real pods.
"""

import json
import os
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from http import HTTPStatus

import pytest

from tests.gates.fleet import group_documents, named, part, pool
from tests.gates.situations.model import annotated, merged
from tests.support.commands import as_stream, run
from tests.support.fuzzing import fuzz_cases
from tests.support.gated import (
    collection_of,
    creatable,
    must,
    our_crd,
    patch,
    path_of,
    put,
    put_extension,
    read_crd,
    stored,
    try_patch,
    write_status,
)
from tests.support.revisions import revision
from tests.support.traffic import Service
from tests.support.waiting import eventually
from tests.support.webhook import Webhook, register
from tests.support.workloads import running, workload
from upgradegate._server.tls.folder import LOOPBACK_HOSTS, write_local_certificate

ROUNDS = fuzz_cases(10)
LEASES = "/apis/coordination.k8s.io/v1/namespaces/default/leases"
GROUPS = {
    "fleet": {"gates": ["deployment"], "labels": {"group": "fleet"}, "maxConcurrent": 2},
    "single": {"gates": ["deployment"], "labels": {"group": "single"}, "maxConcurrent": 1},
}


@contextmanager
def two_replicas(plane, folder, kubeconfig=None, **leases):
    (folder / "groups.yaml").write_text(group_documents(GROUPS))
    write_local_certificate(folder / "certs", LOOPBACK_HOSTS)
    config = {
        "lookupTimeoutSeconds": 25,
        "include": [str(folder / "groups.yaml")],
        "leases": {"namespace": "default", **leases},
    }
    shared = {"kubeconfig": kubeconfig or plane.kubeconfig, "cert_dir": folder / "certs"}
    with ExitStack() as stack:
        replicas = [
            stack.enter_context(Webhook(folder / name, config=config, **shared)) for name in "ab"
        ]
        service = stack.enter_context(Service(replicas))
        service.ca_file = replicas[0].ca_file
        register(plane, service, "--set=webhook.timeoutSeconds=30")
        yield service


def at_once(*calls):
    start = threading.Barrier(len(calls))

    def when_all_are_ready(call):
        start.wait()
        return call()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(when_all_are_ready, calls))


class Member:
    def __init__(self, plane, name, group):
        self.plane, self.name = plane, name
        self.source = named(workload("Deployment", "1.0.0", name), name, labels={"group": group})
        must(plane.request("POST", collection_of(self.source), creatable(self.source)))
        self.finish()

    def upgrade(self, version="2.0.0", *patches):
        return patch(self.plane, self.source, merged(running(version, self.name), *patches))

    def finish(self):
        generation = must(self.plane.request("GET", path_of(self.source)))["metadata"]["generation"]
        counts = ("replicas", "updatedReplicas", "readyReplicas", "availableReplicas")
        status = {"observedGeneration": generation, **dict.fromkeys(counts, 1)}
        write_status(self.plane, self.source | {"status": status})


def claimed(plane):
    leases = must(plane.request("GET", LEASES))["items"]
    texts = (lease["metadata"]["annotations"]["upgradegate/claims"] for lease in leases)
    return {claim["name"] for text in texts for claim in json.loads(text)}


@pytest.fixture(scope="class")
def service(control_plane, tmp_path_factory):
    with two_replicas(control_plane, tmp_path_factory.mktemp("replicas")) as started:
        yield started


@pytest.fixture
def pair(control_plane):
    members = [Member(control_plane, name, "single") for name in ("first", "second")]
    yield members
    for member in members:
        must(control_plane.request("DELETE", path_of(member.source)))


@pytest.mark.usefixtures("service")
class TestAtOnce:
    def test_of_thirty_members_two_are_admitted(self, control_plane, service):
        members = [Member(control_plane, f"web-{number}", "fleet") for number in range(30)]

        for number in range(ROUNDS):
            replies = at_once(*(lambda m=m, n=number: m.upgrade(f"2.0.{n}") for m in members))

            admitted = [each for each, reply in zip(members, replies, strict=True) if reply.ok]
            assert len(admitted) == 2, [reply.message for reply in replies]
            for reply in replies:
                assert reply.ok or all(f"/{each.name} (" in reply.message for each in admitted)
            for member in admitted:
                member.finish()
        for replica in service.replicas:
            assert replica.metric("upgradegate_group_waits_total", group="fleet") > 0

    def test_a_hosted_cluster_or_its_pool_passes_but_not_both(self, control_plane, corpus):
        for path in (corpus / "hypershift").glob("*.crd.yaml"):
            control_plane.install_crd(read_crd(path))
        cluster, workers = part("nodepool", "cluster"), pool("workers")
        upgrade = {"spec": {"release": {"image": "ocp:4.20.4-x86_64"}}}

        for _ in range(ROUNDS):
            with stored(control_plane, None, cluster, workers):
                replies = at_once(
                    lambda: patch(control_plane, cluster, upgrade),
                    lambda: patch(control_plane, workers, part("nodepool", "patch")),
                )

            assert sorted(reply.status for reply in replies) == [200, 403], replies

        with stored(control_plane, None, cluster, workers):
            both = merged(cluster, upgrade), merged(workers, part("nodepool", "patch"))
            release = as_stream(*map(creatable, both))
            checked = run(control_plane.kubeconfig, "check", "--wait=10m", "-", stdin=release)
        assert checked.exit_code == 1, checked.output
        assert "Upgrade them one after the other" in checked.output

        pools = [pool(f"pool-{number}") for number in range(10)]
        with stored(control_plane, None, cluster, *pools):
            upgrade = part("nodepool", "patch")
            replies = at_once(*(lambda p=p: patch(control_plane, p, upgrade) for p in pools))
        assert [reply.message for reply in replies if not reply.ok] == []

    def test_of_eight_new_revisions_one_passes(self, control_plane):
        control_plane.install_crds([our_crd("clusterextensions"), our_crd("clusterobjectsets")])
        succeeded = {"status": part("revision", "first")["status"]}

        for number in range(ROUNDS):
            owner = f"demo{number}"
            put(control_plane, revision("ClusterObjectSet", owner) | succeeded)
            owned = put_extension(control_plane, owner)
            new = [
                merged(revision("ClusterObjectSet", owner, n, f"2.{n}.0"), owned)
                for n in range(2, 10)
            ]
            path = collection_of(new[0])
            replies = at_once(
                *(lambda r=r, p=path: control_plane.request("POST", p, creatable(r)) for r in new)
            )

            assert sorted(reply.status for reply in replies) == [201, *[403] * 7], replies

    def test_a_dry_run_takes_no_place(self, control_plane, pair):
        first, second = pair

        assert try_patch(control_plane, first.source, running("2.0.0", "first")).ok
        assert "first" not in claimed(control_plane)
        assert second.upgrade().ok
        assert not try_patch(control_plane, first.source, running("2.0.0", "first")).ok

    def test_an_override_passes_when_the_group_is_full(self, pair):
        first, second = pair
        assert first.upgrade().ok

        advice = second.upgrade().message.rpartition("=")[2]
        overridden = second.upgrade("2.0.0", annotated(advice))

        assert overridden.ok
        assert "its places are held by Deployment default/first" in overridden.warnings[0]


@contextmanager
def later_webhook(plane, port):
    """One that the apiserver calls beside ours, for `first`, and that never answers well."""
    path = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations"
    rule = {"apiGroups": ["apps"], "apiVersions": ["v1"], "resources": ["deployments"]}
    hook = {
        "name": "later.example.com",
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
        "timeoutSeconds": 2,
        "clientConfig": {"url": f"https://127.0.0.1:{port}"},
        "rules": [rule | {"operations": ["UPDATE"]}],
        "matchConditions": [{"name": "first", "expression": "request.name == 'first'"}],
    }
    must(plane.request("POST", path, {"metadata": {"name": "later"}, "webhooks": [hook]}))
    plane.wait_for_webhook_configurations()
    yield
    must(plane.request("DELETE", f"{path}/later"))


def test_the_place_of_a_write_that_is_never_stored_comes_free(control_plane, pair, tmp_path):
    first, second = pair
    with (
        two_replicas(control_plane, tmp_path, claimSeconds=8) as service,
        socket.create_server(("127.0.0.1", 0)) as silent,
        later_webhook(control_plane, silent.getsockname()[1]),
    ):
        assert "later.example.com" in first.upgrade().message
        assert "default/first (just admitted)" in second.upgrade().message
        [claimer] = [
            replica
            for replica in service.replicas
            if any(line["object"] == "first" for line in replica.logs("decision"))
        ]
        for process_id in (claimer.process.pid, *claimer.worker_ids()):
            os.kill(process_id, signal.SIGKILL)

        eventually(lambda: second.upgrade().ok)

    assert "first" not in claimed(control_plane)


def test_a_lease_that_cannot_be_written_denies_with_the_cause(control_plane, pair, tmp_path):
    control_plane.kubectl("create", "serviceaccount", "reader")
    control_plane.kubectl("create", "clusterrole", "reader", "--verb=get,list", "--resource=*.*")
    binding = ("--clusterrole=reader", "--serviceaccount=default:reader")
    control_plane.kubectl("create", "clusterrolebinding", "reader", *binding)

    with two_replicas(control_plane, tmp_path, control_plane.kubeconfig_for("default", "reader")):
        denial = pair[0].upgrade()

    assert denial.status == HTTPStatus.FORBIDDEN
    assert "group single cannot be checked, because Lease default/upgradegate-" in denial.message
    assert "forbidden" in denial.message
