"""Freezes through a real apiserver, with the chart's CRD and roles."""

import json
import time

import pytest

from tests.gates.fleet import group_documents, named
from tests.gates.freezing import BAD_SCHEDULE, WEEKEND, freeze
from tests.support.gated import (
    collection_of,
    must,
    patch,
    path_of,
    put,
    registered,
    try_create,
    try_patch,
)
from tests.support.in_cluster import Process
from tests.support.waiting import eventually
from tests.support.webhook import CHART, RELEASE, unregister
from tests.support.workloads import IDLE_DEPLOYMENT, running
from upgradegate._commands.doctor.freezes import check_freezes
from upgradegate._commands.doctor.observations import Level
from upgradegate._gates.config.loading import load_config
from upgradegate._gates.freezes import FREEZES
from upgradegate._gates.hold import HOLD_ANNOTATION
from upgradegate._gates.lookup import LookupFailed
from upgradegate._kube.client.connection import connect
from upgradegate._kube.objects import timestamp
from upgradegate._server.cluster.lookup import LiveLookup

CRD = "crd/freezes.policy.upgradegate"


@pytest.fixture
def plane(control_plane):
    yield control_plane
    control_plane.reset()


def store(plane, source):
    must(plane.request("POST", collection_of(source), source))


def test_a_freeze_binds_the_very_next_write(plane, tmp_path):
    def upgrade():
        return try_patch(plane, IDLE_DEPLOYMENT, running("2.0.0"))

    with registered(plane, tmp_path) as webhook:
        put(plane, IDLE_DEPLOYMENT)
        eventually(lambda: try_create(plane, freeze()).ok)
        for _ in range(5):
            assert upgrade().ok
            store(plane, freeze())
            assert "by Freeze default/stop: An incident" in upgrade().message
            must(plane.request("DELETE", path_of(freeze())))

        invalid = freeze(during=BAD_SCHEDULE)
        assert "has a bad hour" in try_create(plane, invalid).message
        with webhook.stopped():
            store(plane, invalid)
        assert "Freeze default/stop counts as in force" in upgrade().message


def test_reconcile_passes_over_what_is_frozen_until_the_freeze_opens(plane, tmp_path):
    def is_held(source):
        annotations = must(plane.request("GET", path_of(source)))["metadata"]["annotations"]
        return HOLD_ANNOTATION in annotations

    groups = {"all": {"gates": ["deployment"], "maxConcurrent": 2, "hold": True}}
    (tmp_path / "groups.yaml").write_text(group_documents(groups))
    first, second = (named(IDLE_DEPLOYMENT, name, labels={"name": name}) for name in "ab")
    stop, values = freeze(labels={"name": "a"}), f"--set-json=groups={json.dumps(groups)}"
    options = (f"--config={tmp_path / 'config.json'}", f"--kubeconfig={plane.kubeconfig}")
    with registered(plane, tmp_path, values, include=[tmp_path / "groups.yaml"]):
        for each in (first, second):
            put(plane, each)
            must(patch(plane, each, running("2.0.0")))
            assert is_held(each)
        store(plane, stop)
        with Process(tmp_path / "reconcile", "reconcile", *options):
            eventually(lambda: not is_held(second))
            assert is_held(first)
            must(patch(plane, stop, {"spec": {"during": [{"until": timestamp(time.time() + 1)}]}}))
            eventually(lambda: not is_held(first))


def test_the_crd_from_before_its_installation_until_after_an_uninstall(plane):
    def doctor():
        return [(each.level, each.text) for each in check_freezes(admin, load_config(None))]

    def may(account, verb):
        user = f"--as=system:serviceaccount:default:{account}"
        return plane.kubectl("auth", "can-i", verb, "freezes", user, check=False).returncode == 0

    for role in ("admin", "edit", "nobody"):
        plane.kubectl("create", "serviceaccount", role)
        binding = (f"--clusterrole={role}", f"--serviceaccount=default:{role}")
        plane.kubectl("create", "rolebinding", role, *binding)
    admin = connect(plane.kubeconfig)
    lookup = LiveLookup(connect(plane.kubeconfig_for("default", "nobody")))
    assert lookup.find(FREEZES, 30) == []
    [(level, text)] = doctor()
    assert (level, "is missing" in text) == (Level.PROBLEM, True)

    plane.helm("install", RELEASE, CHART, "--set-json=freezes.readerGroups=[]")
    plane.helm(
        "install", "second", CHART, '--set-json=freezes={"installCrd":false,"readerGroups":[]}'
    )
    plane.start_controller_manager("clusterrole-aggregation-controller")
    eventually(lambda: doctor() == [(Level.OK, "no Freeze is in force")])
    with pytest.raises(LookupFailed, match="forbidden"):
        lookup.find(FREEZES, 30)
    eventually(lambda: may("admin", "create") and may("edit", "list"))
    assert not may("edit", "create") and not may("nobody", "list")

    stale = [{"op": "remove", "path": "/spec/versions/0/additionalPrinterColumns"}]
    plane.kubectl("patch", CRD, "--type=json", "--field-manager=helm", "-p", json.dumps(stale))
    plane.helm("upgrade", RELEASE, CHART, "--reset-values", "--force-conflicts")
    store(plane, freeze("a", during=BAD_SCHEDULE))
    store(plane, freeze("b", gates=["deploy"]))
    store(
        plane, freeze("c", during=WEEKEND["spec"]["during"], but=[{"from": "2020-01-01T00:00:00Z"}])
    )
    eventually(lambda: "0 16 * * FRI" in plane.kubectl("get", "freezes").stdout)
    assert may("nobody", "list")
    invalid, misspelt, in_force = doctor()
    assert invalid[0] is Level.PROBLEM and "default/a counts as in force" in invalid[1]
    assert misspelt == (
        Level.WARNING,
        "Freeze default/b names the gate deploy, which is not enabled",
    )
    assert in_force[1] == "Freeze default/b is in force with no known end: An incident"

    plane.helm("uninstall", "second")
    unregister(plane)
    assert len(doctor()) == 3
