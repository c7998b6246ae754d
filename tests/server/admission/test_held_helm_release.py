"""What is stored of the status that helm-controller reports for a held HelmRelease."""

import pytest
from jsonpatch import apply_patch

from tests.gates.judging import default_config
from tests.gates.situations.model import merged
from upgradegate._gates.hold import Hold, with_hold
from upgradegate._server.admission.held_writes import keep_status
from upgradegate._server.admission.offline import write_request

[GATE] = (each for each in default_config().gates if each.name == "flux-helmrelease")
RELEASE = {
    "apiVersion": "helm.toolkit.fluxcd.io/v2",
    "kind": "HelmRelease",
    "metadata": {"name": "web", "uid": "web", "labels": {"upgradegate/gate": "enabled"}},
    "spec": {},
    "status": {"observedGeneration": 1},
}
HELD = with_hold(GATE, RELEASE, Hold("its turn", GATE.name, 0, [], "", {}, "web", ""))
RELEASED = {"type": "Released", "status": "True"}


def reporting(stored, ready):
    conditions = [{"type": "Ready", "status": ready}, RELEASED]
    return merged(stored, {"status": {"observedGeneration": 2, "conditions": conditions}})


@pytest.mark.parametrize("ready", ["True", "False"])
def test_a_held_release_is_neither_ready_nor_failed(ready):
    sent = reporting(HELD, ready)

    stored = apply_patch(sent, keep_status([GATE], write_request(sent, HELD)).patch)

    conditions = [{"type": "Ready", "status": "Unknown"}, RELEASED]
    assert stored["status"] == {"observedGeneration": 1, "conditions": conditions}


def test_a_release_that_is_not_held_reports_what_it_likes():
    assert keep_status([GATE], write_request(reporting(RELEASE, "False"), RELEASE)) is None
