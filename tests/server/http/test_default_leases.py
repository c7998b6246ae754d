"""With a cluster, `serve` keeps claims even if its config says nothing of Leases."""

import yaml

from tests.gates.situations import openshift
from tests.support.gated import must, our_crd, patch, put
from tests.support.webhook import Webhook, register

CONFIG = """
apiVersion: upgradegate/v1
kind: Config
---
apiVersion: upgradegate/v1
kind: Group
name: one
gates: [clusterversion]
maxConcurrent: 1
"""


def test_claims_go_to_the_namespace_of_the_kubeconfigs_context(control_plane, tmp_path):
    plane, config, kubeconfig = control_plane, tmp_path / "config.yaml", tmp_path / "kubeconfig"
    config.write_text(CONFIG)
    access = yaml.safe_load(plane.kubeconfig.read_text())
    access["contexts"][0]["context"]["namespace"] = "team"
    kubeconfig.write_text(yaml.safe_dump(access))
    must(plane.request("POST", "/api/v1/namespaces", {"metadata": {"name": "team"}}))
    plane.install_crd(our_crd("clusterversions"))
    settled = openshift.cluster_version(None, openshift.INSTALLED)
    put(plane, settled)

    with Webhook(tmp_path, config=config, kubeconfig=kubeconfig) as webhook:
        register(plane, webhook)
        must(patch(plane, settled, openshift.update_to("4.20.1")))

    leases = must(plane.request("GET", "/apis/coordination.k8s.io/v1/namespaces/team/leases"))
    [lease] = leases["items"]
    assert "upgradegate/claims" in lease["metadata"]["annotations"]
