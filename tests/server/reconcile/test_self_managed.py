"""The Secret and the caBundles of the chart's default mode, on the real apiserver."""

import json
import logging
import threading
from base64 import b64decode, b64encode
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from tests.support.gated import must
from tests.support.in_cluster import Pod
from tests.support.waiting import eventually
from tests.support.webhook import CHART, RELEASE
from upgradegate._gates.config.settings import CertificateSettings
from upgradegate._kube.client.connection import connect
from upgradegate._server.reconcile.certificates import (
    check_certificates,
    keep_certificates,
    watch_for_new_entries,
)
from upgradegate._server.tls.certificates import CertificateError, Pair, read_certificates

SECRETS = "/api/v1/namespaces/default/secrets"
SECRET = f"{SECRETS}/{RELEASE}-tls"
CONFIGURATIONS = [
    f"/apis/admissionregistration.k8s.io/v1/{kind}webhookconfigurations/{RELEASE}"
    for kind in ("validating", "mutating")
]
SETTINGS = CertificateSettings("default", f"{RELEASE}-tls", ("gate.example.svc",), (RELEASE,))


@pytest.fixture(scope="module")
def cluster(control_plane):
    return control_plane


@pytest.fixture(autouse=True)
def release(cluster):
    quick = {"lifetimeSeconds": 6, "caLifetimeSeconds": 12, "overlapSeconds": 1}
    values = [f"--set=tls.selfManaged.{key}={value}" for key, value in quick.items()]
    cluster.helm("install", RELEASE, CHART, *values)
    yield
    cluster.helm("uninstall", RELEASE)
    cluster.request("DELETE", SECRET)


def check(cluster):
    check_certificates(connect(cluster.kubeconfig), SETTINGS, datetime.now(UTC))


def files(cluster):
    data = must(cluster.request("GET", SECRET))["data"]
    return {name: b64decode(content) for name, content in data.items()}


def bundles(cluster):
    configurations = [must(cluster.request("GET", path)) for path in CONFIGURATIONS]
    hooks = [hook for configuration in configurations for hook in configuration["webhooks"]]
    return {b64decode(hook["clientConfig"].get("caBundle", "")) for hook in hooks}


def test_reconcile_replaces_the_ca_by_itself_with_the_charts_rights(cluster, tmp_path):
    def has_moved_on():
        now = files(cluster)
        serving = Pair.from_pem(now["tls.crt"], now["tls.key"])
        trusted = [ca.subject for ca in read_certificates(now["ca.crt"])]
        assert trusted == [serving.certificate.issuer] != [first.subject]
        return bundles(cluster) == {now["ca.crt"]}

    with Pod(cluster, "default", f"{RELEASE}-reconcile", tmp_path) as reconcile:
        first = read_certificates(eventually(lambda: files(cluster))["ca.crt"])[0]
        eventually(has_moved_on)
    assert reconcile.logs(level="error") == []


def test_a_missing_or_stale_bundle_is_mended_without_waiting_for_a_check(cluster):
    """The watch runs alone here, and with the chart's rights."""
    check(cluster)
    client, stop = (
        connect(cluster.kubeconfig_for("default", f"{RELEASE}-reconcile")),
        threading.Event(),
    )
    arguments = (client, SETTINGS, "validatingwebhookconfigurations", RELEASE, stop)
    threading.Thread(target=watch_for_new_entries, args=arguments, daemon=True).start()
    try:
        for bundle in ("", b64encode(b"stale").decode()):
            change = {"op": "add", "path": "/webhooks/0/clientConfig/caBundle", "value": bundle}
            cluster.kubectl(
                "patch", arguments[2], RELEASE, "--type=json", "-p", json.dumps([change])
            )
            eventually(lambda: bundles(cluster) == {files(cluster)["ca.crt"]})
    finally:
        stop.set()


def test_a_second_pass_writes_nothing(cluster):
    def everything():
        return [must(cluster.request("GET", path)) for path in (SECRET, *CONFIGURATIONS)]

    check(cluster)
    before = everything()
    check(cluster)
    assert everything() == before
    assert before[0]["type"] == "kubernetes.io/tls"


def test_what_others_add_to_the_secret_is_kept(cluster):
    check(cluster)
    change = {"data": {"note": b64encode(b"mine").decode(), "tls.key": ""}}
    must(cluster.request("PATCH", SECRET, change))
    check(cluster)
    mended = files(cluster)
    assert Pair.from_pem(mended["tls.crt"], mended["tls.key"])
    assert mended["note"] == b"mine"


def test_a_deleted_secret_is_made_again_and_the_old_ca_stays_trusted(cluster):
    check(cluster)
    old = files(cluster)
    must(cluster.request("DELETE", SECRET))
    check(cluster)
    assert bundles(cluster) == {files(cluster)["ca.crt"]}
    assert old["ca.crt"] in files(cluster)["ca.crt"]
    assert old["tls.key"] != files(cluster)["tls.key"]


def test_someone_elses_secret_is_left_alone(cluster):
    theirs = {"metadata": {"name": SETTINGS.secret}, "stringData": {"tls.key": "theirs"}}
    must(cluster.request("POST", SECRETS, theirs))
    with pytest.raises(CertificateError, match="left alone"):
        check(cluster)
    assert files(cluster) == {"tls.key": b"theirs"}
    assert bundles(cluster) == {b""}


def test_rivals_agree_and_log_no_error(cluster, caplog):
    client, stop = connect(cluster.kubeconfig), threading.Event()
    with ThreadPoolExecutor() as rivals:
        try:
            for _ in range(4):
                rivals.submit(keep_certificates, client, SETTINGS, stop)
            eventually(lambda: bundles(cluster) == {files(cluster)["ca.crt"]})
        finally:
            stop.set()
    assert len(read_certificates(files(cluster)["ca.crt"])) == 1
    assert [record for record in caplog.records if record.levelno >= logging.ERROR] == []
