"""Finding a cluster, and reading it: also when it is slow, down or forbidding."""

import json
import os
import socketserver
import threading
from base64 import b64encode
from contextlib import suppress

import pytest
from kubernetes.config import incluster_config, kube_config

from tests.support.gated import installed, must, our_crd, try_create
from tests.support.revisions import revision
from tests.support.webhook import Webhook, register
from upgradegate._commands.control_plane.ports import free_port
from upgradegate._gates.lookup import LookupFailed, Query, Reader
from upgradegate._kube.client import connection
from upgradegate._kube.client.connection import connect, connect_like_kubectl
from upgradegate._kube.files.source import InputError
from upgradegate._server.cluster.lookup import LiveLookup

CONFIG_MAPS = "/api/v1/namespaces/default/configmaps"


@pytest.fixture(autouse=True)
def nowhere(monkeypatch, tmp_path):
    """No test here may find the machine's own cluster."""
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("KUBECONFIG", "KUBERNETES_SERVICE_HOST"):
        monkeypatch.delenv(name, raising=False)


def changed_kubeconfig(plane, path, **cluster):
    config = json.loads(plane.kubeconfig.read_text())
    config["clusters"][0]["cluster"] = {"server": plane.url, **cluster}
    path.write_text(json.dumps(config))
    return path


def reaches(client):
    return client.get("/api/v1/namespaces/default")["kind"] == "Namespace"


def test_a_server_ignores_the_users_kubeconfig(control_plane, tmp_path, monkeypatch):
    (tmp_path / ".kube").mkdir()
    (tmp_path / ".kube" / "config").symlink_to(control_plane.kubeconfig)
    assert reaches(connect_like_kubectl(None))
    monkeypatch.setenv("KUBECONFIG", str(control_plane.kubeconfig))
    assert connect(None) is None


def test_the_first_listed_kubeconfig_chooses_the_context(control_plane, tmp_path, monkeypatch):
    (tmp_path / "later").write_text("current-context: elsewhere\n")
    files = (tmp_path / "absent", control_plane.kubeconfig, tmp_path / "later")
    monkeypatch.setenv("KUBECONFIG", os.pathsep.join(map(str, files)))
    assert reaches(connect_like_kubectl(None))


def test_a_pod_uses_its_own_account(control_plane, tmp_path, monkeypatch):
    token = tmp_path / "token"
    token.write_text(control_plane.token)
    monkeypatch.setattr(connection, "_POD_TOKEN", token)
    monkeypatch.setattr(incluster_config, "SERVICE_TOKEN_FILENAME", str(token))
    monkeypatch.setattr(incluster_config, "SERVICE_CERT_FILENAME", str(control_plane.ca_file))
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", str(control_plane.port))
    assert reaches(connect(None))
    assert reaches(connect_like_kubectl(None))


def test_an_inline_ca_outlives_the_exit_of_another_worker(control_plane, tmp_path):
    inline = {"certificate-authority-data": b64encode(control_plane.ca_file.read_bytes()).decode()}
    client = connect(changed_kubeconfig(control_plane, tmp_path / "config", **inline))
    kube_config._cleanup_temp_files()
    assert reaches(client)


def test_the_apiservers_certificate_is_verified(control_plane, tmp_path):
    lookup = LiveLookup(connect(changed_kubeconfig(control_plane, tmp_path / "config")))
    with pytest.raises(LookupFailed, match="certificate verify failed"):
        lookup.find(Query("", "v1", "namespaces"), 60)


@pytest.mark.parametrize("text", ["", "[1]", "{", "current-context: absent", "contexts: 3"])
def test_a_bad_kubeconfig_is_named(tmp_path, text):
    (tmp_path / "broken").write_text(text)
    with pytest.raises(InputError, match="broken"):
        connect_like_kubectl(tmp_path / "broken")


def test_no_kubeconfig_says_how_to_name_one():
    with pytest.raises(InputError, match="--kubeconfig"):
        connect_like_kubectl(None)


def test_objects_are_found_by_name_and_by_label(control_plane):
    for number in range(105):
        metadata = {"name": f"map-{number}", "labels": {"a/set": "x", "odd": str(number % 2)}}
        must(control_plane.request("POST", CONFIG_MAPS, {"metadata": metadata}))
    reader = Reader(LiveLookup(connect(control_plane.kubeconfig)), 120)

    def count(**query):
        return len(reader.find(Query("", "v1", "configmaps", **query)))

    assert count(labels={"a/set": "x"}) == 105
    assert count(namespace="default", labels={"a/set": "x", "odd": "1"}) == 52
    assert count(namespace="default", name="map-7") == 1
    assert reader.find(Query("example.com", "v1", "unserved")) == []
    for name in ("absent", "", "map-7?x=1", "map-7#", "map-7/", "..", "{map}", "máp 7"):
        assert count(namespace="default", name=name) == 0
    for value in ("x,odd=1", "x&limit=1", "x\n"):
        assert count(labels={"a/set": value}) == 0


@pytest.fixture
def denial(control_plane, tmp_path):
    """The answer to an upgrade that needs a lookup. A late one would be the apiserver's 500."""

    def ask(kubeconfig, timeout):
        config = {"lookupTimeoutSeconds": timeout}
        with Webhook(tmp_path, config=config, kubeconfig=kubeconfig) as webhook:
            register(control_plane, webhook, f"--set=webhook.timeoutSeconds={round(timeout) + 5}")
            reply = try_create(control_plane, revision("ClusterObjectSet", "demo", 2, "2.1.0"))
        assert reply.status == 403, reply.message
        return reply.message

    with installed(control_plane, our_crd("clusterobjectsets")):
        yield ask


def test_a_forbidden_lookup_denies_with_the_servers_words(control_plane, denial):
    accounts = "/api/v1/namespaces/default/serviceaccounts"
    must(control_plane.request("POST", accounts, {"metadata": {"name": "powerless"}}))
    kubeconfig = control_plane.kubeconfig_for("default", "powerless")
    assert 'powerless" cannot list resource "clusterobjectsets"' in denial(kubeconfig, 25)


def test_an_api_that_is_down_denies(control_plane, denial, tmp_path):
    server = f"https://127.0.0.1:{free_port()}"
    kubeconfig = changed_kubeconfig(control_plane, tmp_path / "config", server=server)
    assert f"the API at {server} is unreachable" in denial(kubeconfig, 25)


@pytest.mark.parametrize("drip", [b"", b" "], ids=["silent", "trickling"])
def test_an_api_that_never_finishes_denies(control_plane, denial, tmp_path, drip):
    finished = threading.Event()

    class Endless(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError):
                self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n" if drip else b"")
                while not finished.wait(0.05):
                    self.request.sendall(drip)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Endless) as api:
        threading.Thread(target=api.serve_forever).start()
        server = f"http://127.0.0.1:{api.server_address[1]}"
        try:
            kubeconfig = changed_kubeconfig(control_plane, tmp_path / "config", server=server)
            assert "did not answer" in denial(kubeconfig, 0.5)
        finally:
            finished.set()
            api.shutdown()


def test_an_empty_list_of_metadata_is_empty(control_plane):
    query = Query("batch", "v1", "jobs", "default", fields=())
    assert LiveLookup(connect(control_plane.kubeconfig)).find(query, 120) == []


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "---\n"])
def test_an_empty_kubeconfig_is_passed_over(control_plane, tmp_path, monkeypatch, text):
    (tmp_path / "empty").write_text(text)
    monkeypatch.setenv("KUBECONFIG", f"{tmp_path / 'empty'}{os.pathsep}{control_plane.kubeconfig}")
    assert reaches(connect_like_kubectl(None))


@pytest.mark.parametrize("plural", ["namespaces", "configmaps"])
def test_discovery_says_whether_a_list_is_of_one_namespace(control_plane, plural):
    lookup = LiveLookup(connect(control_plane.kubeconfig))
    query = Query("", "v1", plural, "default", may_be_cluster_scoped=True, is_packed=True)

    namespaces = {each["metadata"].get("namespace") for each in lookup.find(query, 120)}

    assert namespaces == {None if plural == "namespaces" else "default"}
