"""The apiserver, set up as the docs say, proves itself to a webhook that requires it."""

import json

from tests.gates.situations import openshift
from tests.support.certificates import client_pem, new_authority
from tests.support.gated import our_crd, put, try_patch
from tests.support.webhook import Webhook, register


def admission_config(folder, webhook, authority):
    identity, kubeconfig, config = folder / "client.pem", folder / "users.json", folder / "a.json"
    identity.write_bytes(client_pem(authority, "kube-apiserver"))
    user = {"client-certificate": str(identity), "client-key": str(identity)}
    users = [{"name": f"127.0.0.1:{webhook.port}", "user": user}]
    kubeconfig.write_text(json.dumps({"apiVersion": "v1", "kind": "Config", "users": users}))
    version = {"apiVersion": "apiserver.config.k8s.io/v1"}
    settings = version | {
        "kind": "WebhookAdmissionConfiguration",
        "kubeConfigFile": str(kubeconfig),
    }
    plugins = [{"name": "ValidatingAdmissionWebhook", "configuration": settings}]
    config.write_text(json.dumps(version | {"kind": "AdmissionConfiguration", "plugins": plugins}))
    return config


def test_only_the_apiserver_gets_a_verdict(new_control_plane, tmp_path):
    authority = new_authority()
    (tmp_path / "clients.crt").write_bytes(authority.chain_pem())
    server = {"clientCaFile": "clients.crt", "clientNames": ["kube-apiserver"]}
    webhook = Webhook(tmp_path, config={"server": server})
    flag = f"--admission-control-config-file={admission_config(tmp_path, webhook, authority)}"
    with webhook, new_control_plane(apiserver_flags=[flag]) as plane:
        upgrading = openshift.cluster_version("4.20.1", openshift.UPGRADING, openshift.WORKING)
        plane.install_crd(our_crd("clusterversions"))
        put(plane, upgrading)
        register(plane, webhook, "--set=webhook.timeoutSeconds=30")
        assert "4.20.1" in try_patch(plane, upgrading, openshift.update_to("4.21.0")).message
        assert webhook.request("POST", "/validate", b"{}").status == 403
