"""What `doctor` says of groups. tests/chart/test_ending_holds.py has it on real holds."""

import time

from tests.gates.judging import config_of
from tests.support.gated import must, put
from tests.support.workloads import workload
from upgradegate._commands.doctor.groups import check_holding, check_roster
from upgradegate._commands.doctor.observations import Level
from upgradegate._gates.waiting.roster import READ_LIVE, ROSTER_ANNOTATION, Roster, encoded
from upgradegate._kube.client.connection import connect

LEASES = "/apis/coordination.k8s.io/v1/namespaces/default/leases"
GROUP = "apiVersion: upgradegate/v1\nkind: Group\nname: apps\n"


def test_a_group_that_holds_a_kind_that_cannot_be_held(tmp_path):
    [seen] = check_holding(config_of(tmp_path, f"{GROUP}gates: [daemonset]\nhold: true"), [])

    assert seen.level is Level.WARNING
    assert "gate daemonset cannot, so it denies" in seen.text


def test_only_a_large_group_misses_the_roster(control_plane, tmp_path):
    client = connect(control_plane.kubeconfig)
    config = config_of(tmp_path, f"{GROUP}gates: [deployment]")

    def with_roster(age):
        dates = {"deployment": time.time() - age, "statefulset": 1}
        annotations = {ROSTER_ANNOTATION: encoded(Roster(dates, {}, {}))}
        lease = {"metadata": {"name": "upgradegate-roster", "annotations": annotations}}
        control_plane.request("DELETE", LEASES)
        must(control_plane.request("POST", LEASES, lease))
        [seen] = check_roster(client, config)
        return seen

    for number in range(READ_LIVE):
        put(control_plane, workload("Deployment", "1", f"app-{number}"))
    assert list(check_roster(client, config)) == []
    [seen] = check_roster(client, config_of(tmp_path, f"{GROUP}gates: [deployment]\nsoak: 1m"))
    assert (seen.level, "nothing times the soak" in seen.text) == (Level.PROBLEM, True)
    put(control_plane, workload("Deployment", "1", "last"))
    assert (
        "seconds old in default, so each start in group apps lists its 21" in with_roster(600).text
    )
    assert with_roster(0).level is Level.OK
