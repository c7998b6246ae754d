"""Sequences of writes that get past simpler gates, through a real apiserver."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from click.testing import CliRunner

from tests.gates.guide import write_files, write_stored
from tests.gates.situations import olm, openshift
from tests.gates.situations.model import annotated, merged
from tests.gates.situations.openshift import (
    INSTALLED,
    UPGRADED,
    UPGRADING,
    cluster_version,
    refusal,
    update_to,
)
from tests.support.gated import (
    must,
    our_crd,
    patch,
    path_of,
    read_crd,
    registered,
    stored,
    try_create,
    try_patch,
    write_status,
)
from tests.support.revisions import migration
from tests.support.workloads import IDLE_DEPLOYMENT, ROLLING_DEPLOYMENT, running
from upgradegate._commands.main import main

IDLE = cluster_version(None, INSTALLED)
ROLLING = cluster_version("4.20.1", UPGRADING, openshift.WORKING)
LABEL = {"metadata": {"labels": {"team": "blue"}}}
KIND = "ClusterObjectSet"
ROOT_OVERLAY = """
---
apiVersion: upgradegate/v1
kind: Overlay
name: no-extra
resources: [{group: example.com, version: v1, kind: Database, plural: databases}]
schema:
  type: object
  properties: {extra: {type: string}}
  x-kubernetes-validations: [{rule: "!has(self.extra)", message: extra is not allowed}]
"""


@pytest.fixture(scope="module")
def guide(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guide")
    write_files(folder)
    write_stored(folder)
    with (folder / "overlay.yaml").open("a") as overlays:
        overlays.write(ROOT_OVERLAY)
    return folder


@pytest.fixture(scope="module")
def webhook(control_plane, guide):
    gate, overlay = guide / "gate.yaml", guide / "overlay.yaml"
    values = (f"--set-file=customGates.database={gate}", f"--set-file=customOverlays.a={overlay}")
    crds = map(our_crd, ("clusterversions", "clusterextensions", "clusterobjectsets"))
    for crd in (*crds, read_crd(guide / "crd.yaml")):
        control_plane.install_crd(crd)
    with registered(control_plane, guide / "webhook", *values, include=(gate, overlay)) as running:
        yield running


@pytest.fixture
def plane(control_plane, webhook):
    return control_plane


def test_a_second_upgrade_before_the_status_has_moved_is_denied(plane):
    with stored(plane, IDLE):
        must(patch(plane, IDLE, update_to("4.20.1")))
        second = patch(plane, IDLE, update_to("4.21.0"))

    assert second.status == 403
    assert "4.20.1 has been requested" in second.message


def test_a_mistyped_version_can_be_corrected(plane):
    with stored(plane, IDLE):
        must(patch(plane, IDLE, update_to("4.20.99")))
        assert try_patch(plane, IDLE, update_to("4.19.3")).ok

        write_status(plane, cluster_version(None, INSTALLED, refusal("4.20.99")))
        assert try_patch(plane, IDLE, update_to("4.19.3")).ok
        assert patch(plane, IDLE, update_to("4.20.9")).ok

        assert patch(plane, IDLE, update_to("4.21.0")).status == 403


def test_housekeeping_passes_during_a_rollout_and_while_terminating(plane, webhook):
    with stored(plane, ROLLING):
        calls = len(webhook.logs())
        assert patch(plane, ROLLING, {"metadata": {"finalizers": ["example.com/hold"]}}).ok
        assert plane.request("DELETE", path_of(ROLLING)).body["metadata"]["deletionTimestamp"]
        assert patch(plane, ROLLING, LABEL).ok
        assert write_status(plane, cluster_version("4.20.1", UPGRADING, openshift.FAILING))
        assert patch(plane, ROLLING, {"metadata": {"finalizers": None}}).ok

    assert len(webhook.logs()) == calls


def test_a_forged_status_or_a_removed_label_does_not_help(plane):
    finished = {"status": cluster_version("4.20.1", UPGRADED)["status"]}
    unlabelled = {**running("2.0.0"), "metadata": {"labels": None}}
    with stored(plane, ROLLING, ROLLING_DEPLOYMENT):
        assert patch(plane, ROLLING, {**update_to("4.21.0"), **finished}).status == 403
        assert patch(plane, ROLLING_DEPLOYMENT, unlabelled).status == 403


def test_an_override_is_spent_on_its_own_target(plane):
    with stored(plane, ROLLING):
        must(patch(plane, ROLLING, annotated("4.21.0")))

        assert patch(plane, ROLLING, update_to("4.21.0")).ok
        assert patch(plane, ROLLING, update_to("4.22.0")).status == 403


def test_an_older_unfinished_revision_is_named(plane):
    extension = olm.extension("True/Succeeded", installed="2.1.0")
    older = olm.revision(KIND, 1, "2.0.0", "Progressing=True/RollingOut")
    with stored(plane, extension, older, olm.revision(KIND, 2, "2.1.0", "Succeeded=True")):
        assert "revision demo-1 (2.0.0)" in patch(plane, extension, olm.pin("2.2.0")).message


def test_of_clients_that_upgrade_at_once_one_wins(plane):
    versions = [f"4.20.{number}" for number in range(6)]
    start = Barrier(len(versions))

    def upgrade(version):
        start.wait()
        return patch(plane, IDLE, update_to(version)).status

    with stored(plane, IDLE), ThreadPoolExecutor(len(versions)) as pool:
        assert sorted(pool.map(upgrade, versions)) == [200, 403, 403, 403, 403, 403]


def test_the_guides_gate_and_overlay_work_from_chart_values(plane, guide):
    database = read_crd(guide / "stored.yaml")
    with stored(plane, database):
        upgrade = patch(plane, database, {"spec": {"version": "17.0"}})
        enlargement = patch(plane, database, {"spec": {"replicas": 6}})

        assert "1 of 3 replicas upgraded" in upgrade.message
        assert "less than or equal to 5" in enlargement.message
        assert patch(plane, database, {"spec": {"version": "15.8", "replicas": 5}}).ok


def test_a_rule_at_an_overlays_root_ignores_only_metadata(plane, webhook, guide):
    database = read_crd(guide / "stored.yaml")
    with stored(plane, database):
        calls = len(webhook.logs())
        assert patch(plane, database, LABEL).ok
        assert len(webhook.logs()) == calls
        assert "extra is not allowed" in patch(plane, database, {"extra": "x"}).message


def test_status_shows_what_would_be_admitted(plane):
    extension = olm.extension("True/Retrying", olm.RESOLVED)
    not_opted_in = merged(ROLLING_DEPLOYMENT, {"metadata": {"name": "other", "labels": None}})
    with stored(plane, ROLLING, extension, IDLE_DEPLOYMENT, not_opted_in):
        result = CliRunner().invoke(main, ["status", f"--kubeconfig={plane.kubeconfig}"])

    table, reasons = result.output.split("\n\n")
    assert [" ".join(line.split()) for line in table.splitlines()] == [
        "KIND NAME INSTALLED TARGET STATE UPGRADE",
        "ClusterExtension demo 2.0.0 2.1.0 Retrying fix only",
        "ClusterVersion version 4.19.3 4.20.1 RollingOut denied",
        "Deployment default/web example.com/web:1.1.0 example.com/web:1.1.0 Complete admitted",
    ]
    assert "waiting on etcd" in reasons
    assert result.exit_code == 0


def test_status_shortens_a_digest(plane):
    by_digest = merged(IDLE, update_to(None, image=openshift.DIGEST))
    with stored(plane, by_digest):
        result = CliRunner().invoke(main, ["status", f"--kubeconfig={plane.kubeconfig}"])

    assert "example.com/release@sha256:aaaaaaaaaaaa...   Unobserved" in result.output


def test_status_names_what_it_may_not_list(plane):
    plane.kubectl("create", "serviceaccount", "nobody")

    arguments = ["status", f"--kubeconfig={plane.kubeconfig_for('default', 'nobody')}"]
    result = CliRunner().invoke(main, arguments)

    assert result.exit_code == 2
    [error] = [line for line in result.stderr.splitlines() if line.startswith("Error: cannot list")]
    assert "clusterversions" in error


def test_with_the_webhook_stopped_only_upgrades_are_refused(plane, webhook, guide):
    extension, database = olm.extension("True/Succeeded"), read_crd(guide / "stored.yaml")
    revision = olm.revision(KIND, 1, "2.0.0")
    not_opted_in = merged(ROLLING_DEPLOYMENT, {"metadata": {"name": "other", "labels": None}})
    with (
        stored(plane, database),
        webhook.stopped(),
        stored(plane, ROLLING, extension, revision, ROLLING_DEPLOYMENT, not_opted_in),
    ):
        others = [
            *(
                patch(plane, each, LABEL)
                for each in (ROLLING, extension, ROLLING_DEPLOYMENT, database)
            ),
            patch(plane, ROLLING, {"spec": {"channel": "fast-4.20"}}),
            patch(plane, ROLLING, update_to("4.20.1", acceptRisks=[{"name": "A"}])),
            patch(plane, ROLLING_DEPLOYMENT, {"spec": {"replicas": 9}}),
            patch(plane, not_opted_in, running("2.0.0")),
            try_create(plane, migration(KIND, "migrated")),
            try_create(plane, olm.revision(KIND, 2, "2.1.0")),
            patch(plane, revision, {"spec": {"lifecycleState": "Archived"}}),
            plane.request("DELETE", path_of(revision)),
        ]
        upgrades = [
            patch(plane, ROLLING, update_to("4.21.0")),
            patch(plane, extension, olm.pin("2.2.0")),
            patch(plane, ROLLING_DEPLOYMENT, running("2.0.0")),
            patch(plane, database, {"spec": {"version": "17.0"}}),
        ]

    assert [reply.message for reply in others if not reply.ok] == []
    assert all("failed calling webhook" in reply.message for reply in upgrades)
