"""Two replicas behind a Service, under steady load through the real apiserver."""

import os
import signal
from base64 import b64decode
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime

import pytest

from tests.gates.situations import openshift
from tests.support.certificates import DAY, connect, mount, served_certificate
from tests.support.gated import must, our_crd, patch, path_of, put, try_patch
from tests.support.traffic import Service, SteadyLoad
from tests.support.waiting import eventually
from tests.support.webhook import RELEASE, Webhook, register
from upgradegate._gates.config.settings import CertificateSettings
from upgradegate._kube.client.connection import connect as connect_to_cluster
from upgradegate._server.reconcile.certificates import check_certificates
from upgradegate._server.tls.certificates import read_certificates

UPGRADING = openshift.cluster_version("4.20.1", openshift.UPGRADING, openshift.WORKING)
# Upkeep runs on a clock that starts in the past, so that what it issues is also valid today.
START = datetime.now(UTC) - 70 * DAY
SETTINGS = CertificateSettings(
    namespace="default",
    secret="serving",
    hosts=("127.0.0.1",),
    webhook_configurations=(RELEASE,),
    lifetime_seconds=int(90 * DAY.total_seconds()),
    ca_lifetime_seconds=int(99 * DAY.total_seconds()),
    overlap_seconds=int(DAY.total_seconds()),
)


@pytest.fixture(scope="module")
def plane(control_plane):
    control_plane.install_crd(our_crd("clusterversions"))
    put(control_plane, UPGRADING)
    return control_plane


@pytest.fixture(scope="module")
def service(plane, tmp_path_factory):
    files = upkeep(plane, day=0)
    with ExitStack() as running:
        replicas = []
        for folder in (tmp_path_factory.mktemp("replica") for _ in range(2)):
            mount(folder / "certs", files)
            config = {"server": {"shutdownDelaySeconds": 4}}
            replicas.append(running.enter_context(Webhook(folder, config=config)))
        service = running.enter_context(Service(replicas))
        service.ca_file = replicas[0].ca_file
        register(plane, service, "--set=webhook.timeoutSeconds=30")
        yield service


def upkeep(plane, day):
    """One pass of `reconcile` on that day. Returns the Secret's files."""
    check_certificates(connect_to_cluster(plane.kubeconfig), SETTINGS, START + day * DAY)
    plane.wait_for_webhook_configurations()
    secret = must(plane.request("GET", "/api/v1/namespaces/default/secrets/serving"))
    return {name: b64decode(content) for name, content in secret["data"].items()}


def overlap_is_denied(plane):
    reply = try_patch(plane, UPGRADING, openshift.update_to("4.21.0"))
    assert (reply.status, "4.20.1" in reply.message) == (403, True), reply.message


def return_is_admitted(plane):
    assert must(try_patch(plane, UPGRADING, openshift.update_to("4.19.3")))


@contextmanager
def under_load(plane, service):
    """Also checks the state that the block leaves, with new handshakes to every replica."""
    with SteadyLoad(lambda: overlap_is_denied(plane), lambda: return_is_admitted(plane)) as load:
        load.wait_for_more(10)
        yield load
        load.wait_for_more(10)
    for _ in service.replicas:
        service.hang_up()
        overlap_is_denied(plane)


def test_leaf_and_ca_rotate_with_one_replica_lagging_and_no_call_fails(plane, service):
    prompt, lagging = service.replicas
    first = served_certificate(prompt)

    with under_load(plane, service):
        renewed = upkeep(plane, day=61)
        for replica in service.replicas:
            mount(replica.cert_dir, renewed)
    assert served_certificate(lagging) == served_certificate(prompt) != first
    assert served_certificate(prompt).issuer == first.issuer

    with under_load(plane, service):
        assert len(read_certificates(upkeep(plane, day=66.5)["ca.crt"])) == 2
        assert upkeep(plane, day=66.6)["tls.crt"] == renewed["tls.crt"]
    with under_load(plane, service):
        rotated = upkeep(plane, day=67.7)
        mount(prompt.cert_dir, rotated)
    assert served_certificate(lagging).issuer == first.issuer != served_certificate(prompt).issuer

    with under_load(plane, service):
        assert upkeep(plane, day=68.6) == rotated
        mount(lagging.cert_dir, rotated)
        assert len(read_certificates(upkeep(plane, day=68.8)["ca.crt"])) == 1

    # The control: the old CA really is gone, and these calls would have shown it.
    for replica in service.replicas:
        mount(replica.cert_dir, renewed)
    service.hang_up()
    assert "x509" in try_patch(plane, UPGRADING, openshift.update_to("4.21.0")).message
    for replica in service.replicas:
        mount(replica.cert_dir, rotated)


def test_a_rolling_restart_loses_no_call(plane, service):
    with under_load(plane, service) as load:
        for replica in service.replicas:
            replica.process.send_signal(signal.SIGTERM)
            assert replica.process.wait(timeout=60) == 0
            load.wait_for_more(10)
            replica.start()
            eventually(lambda: service.ready == service.replicas)
    assert all(replica.logs("decision") for replica in service.replicas)


def test_workers_killed_under_load_are_replaced(plane, service):
    def is_never_admitted():
        """A call that a dying worker holds is lost, and the apiserver then refuses the write."""
        assert not try_patch(plane, UPGRADING, openshift.update_to("4.21.0")).ok

    with SteadyLoad(is_never_admitted) as load:
        for replica in service.replicas:
            load.wait_for_more(10)
            [killed] = replica.worker_ids()
            os.kill(killed, signal.SIGKILL)
            eventually(lambda replica=replica, killed=killed: set(replica.worker_ids()) - {killed})
        eventually(lambda: service.ready == service.replicas)
    service.hang_up()
    with under_load(plane, service) as load:
        load.wait_for_more()


def test_slow_clients_hold_up_no_call(plane, service):
    with under_load(plane, service), ExitStack() as clients:
        for replica in service.replicas * 20:
            clients.enter_context(connect(replica)).sendall(b"POST /validate HTTP/1.1\r\nHo")
        overlap_is_denied(plane)


def test_dry_runs_get_the_real_verdict_and_change_nothing(plane, service):
    def answer(reply):
        return reply.status, reply.message, reply.warnings

    for version, status in [("4.21.0", 403), ("4.19.3", 200)]:
        before = must(plane.request("GET", path_of(UPGRADING)))
        change = openshift.update_to(version)
        dry_runs = [answer(try_patch(plane, UPGRADING, change)) for _ in range(2)]
        assert must(plane.request("GET", path_of(UPGRADING))) == before
        assert dry_runs == [answer(patch(plane, UPGRADING, change))] * 2
        assert dry_runs[0][0] == status
