"""What one module leaves on the shared control plane does not reach the next."""

from tests.support.crds import widget, widget_crd
from tests.support.gated import must
from upgradegate._commands.control_plane.crds import CRDS

DEFAULT = "/api/v1/namespaces/default"
VIEW = "/apis/rbac.authorization.k8s.io/v1/clusterroles/view"
HOOKS = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations"


def test_a_reset_undoes_everything(control_plane):
    plane, crd = control_plane, widget_crd({"type": "string"})
    held = {"name": "held", "finalizers": ["example.com/never"]}
    widgets = plane.install_crd(crd)
    must(plane.request("POST", widgets, widget("a", metadata=held)))
    must(plane.request("POST", "/api/v1/namespaces", {"metadata": held}))
    must(plane.request("PATCH", DEFAULT, {"metadata": {"labels": {"team": "blue"}}}))
    must(plane.request("DELETE", VIEW))
    everything = {key: ["*"] for key in ("apiGroups", "apiVersions", "operations", "resources")}
    refuses_everything = {
        "name": "down.example.com",
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
        "clientConfig": {"service": {"namespace": "default", "name": "absent"}},
        "rules": [everything],
    }
    must(plane.request("POST", HOOKS, {"metadata": held, "webhooks": [refuses_everything]}))

    plane.reset()

    assert [must(plane.request("GET", path))["items"] for path in (CRDS, HOOKS)] == [[], []]
    assert plane.request("GET", widgets).status == 404
    assert "team" not in must(plane.request("GET", DEFAULT))["metadata"]["labels"]
    assert plane.request("GET", VIEW).ok
    assert plane.request("POST", "/api/v1/namespaces", {"metadata": held}).ok
    assert must(plane.request("GET", plane.install_crd(crd)))["items"] == []
