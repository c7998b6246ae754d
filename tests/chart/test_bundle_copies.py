from datetime import UTC, datetime

from tests.support.gated import must
from tests.support.webhook import CHART, RELEASE
from upgradegate._gates.config.settings import CertificateSettings
from upgradegate._kube.client.connection import connect
from upgradegate._server.reconcile.certificates import check_certificates

PATH = f"/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/{RELEASE}"
SETTINGS = CertificateSettings("default", f"{RELEASE}-tls", ("gate.example.svc",), (RELEASE,))


def test_flux_is_told_not_to_restore_a_copied_bundle(control_plane):
    def drift_detection():
        annotations = must(control_plane.request("GET", PATH))["metadata"]["annotations"]
        return annotations.get("helm.toolkit.fluxcd.io/driftDetection")

    control_plane.helm("install", RELEASE, CHART, "--set=gates.deployment.action=Disabled")
    check_certificates(connect(control_plane.kubeconfig), SETTINGS, datetime.now(UTC))
    assert drift_detection() is None
    control_plane.helm("upgrade", RELEASE, CHART, "--reset-values")
    assert drift_detection() == "disabled"
