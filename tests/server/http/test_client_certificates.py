import ssl
from contextlib import closing

import pytest

from tests.server.http.reviews import DENIED, open_connection, review_on
from tests.support.certificates import client_pem, new_authority
from tests.support.waiting import eventually
from tests.support.webhook import Webhook

CLIENT_CA = new_authority()


@pytest.fixture(scope="module")
def webhook(tmp_path_factory):
    folder = tmp_path_factory.mktemp("webhook")
    (folder / "clients.crt").write_bytes(CLIENT_CA.chain_pem())
    server = {"clientCaFile": "clients.crt", "clientNames": ["kube-apiserver"]}
    with Webhook(folder, config={"server": server}) as running:
        yield running


def connect_as(webhook, name, authority):
    file = webhook.folder / "client.pem"
    file.write_bytes(client_pem(authority, name))
    context = ssl.create_default_context(cafile=webhook.ca_file)
    context.load_cert_chain(file)
    return closing(open_connection(webhook, context))


def test_the_named_client_gets_a_verdict(webhook):
    with connect_as(webhook, "kube-apiserver", CLIENT_CA) as connection:
        assert review_on(connection).status == 200


@pytest.mark.parametrize("path", ["/validate", "/mutate"])
def test_a_review_without_a_certificate_is_refused(webhook, path):
    reply = webhook.request("POST", path, DENIED)
    assert (reply.status, reply.data) == (403, b"a client certificate is required\n")


@pytest.mark.parametrize("path", ["/healthz", "/readyz", "/metrics"])
def test_probes_and_metrics_need_none(webhook, path):
    assert webhook.request("GET", path).status == 200


def test_another_client_of_the_same_ca_is_refused(webhook):
    with connect_as(webhook, "a-kubelet", CLIENT_CA) as connection:
        connection.request("POST", "/validate", DENIED)
        reply = connection.getresponse()
        assert reply.status == 403
        assert b"'a-kubelet' is not one of server.clientNames" in reply.read()


def test_the_right_name_from_another_ca_is_refused(webhook):
    with connect_as(webhook, "kube-apiserver", new_authority()) as connection:
        with pytest.raises(OSError):
            review_on(connection)
        assert eventually(lambda: webhook.logs("TLS handshake failed"))
