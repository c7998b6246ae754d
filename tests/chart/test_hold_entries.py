"""Which of the chart's entries a write reaches, and what it may do, with no pod running."""

import json

import pytest

from tests.gates.situations.model import merged
from tests.support.apps import calls, override
from tests.support.gated import must, path_of, put
from tests.support.waiting import eventually
from tests.support.webhook import CHART
from tests.support.workloads import running, workload

HOLD = "upgradegate/hold"
VALUES = {
    "namespaces": {"shop": {"optIn": True}},
    "exempt": {"users": ["robot"]},
    "groups": {
        "apps": {
            "gates": ["deployment", "statefulset", "flux-helmrelease"],
            "namespaces": ["default", "shop"],
            "hold": True,
        }
    },
}
RECONCILE = "--as=system:serviceaccount:guard:upgradegate-reconcile"
RECORD, HELD = "gate-deployment.mutate", "held.gate-deployment.validate"


def annotated(value, key=HOLD):
    return {"metadata": {"annotations": {key: value}}}


def labelled(value):
    return {"metadata": {"labels": {"upgradegate/gate": value}}}


def replicas(number):
    return {"spec": {"replicas": number}}


def replica_set(name, hold, surge=1, desired=2):
    noted = {
        "deployment.kubernetes.io/desired-replicas": str(desired),
        "deployment.kubernetes.io/max-replicas": str(desired + surge),
    }
    source = merged(workload("ReplicaSet", "1", name, replicas=2), annotated(hold))
    return merged(source, {"metadata": {"annotations": noted}})


def held(kind, name, namespace="default"):
    place = {"metadata": {"namespace": namespace}}
    return merged(merged(workload(kind, "1", name), annotated("{}")), place)


OBJECTS = {
    "idle": workload("Deployment", "1", "idle"),
    "held": held("Deployment", "held"),
    "opted": merged(held("Deployment", "opted", "shop"), labelled(None)),
    "elsewhere": held("Deployment", "elsewhere", "other"),
    "database": held("StatefulSet", "database"),
    "free-database": workload("StatefulSet", "1", "free-database"),
    "new": replica_set("new", "{}"),
    "marked": replica_set("marked", "running", surge=0),
    "rolling": replica_set("rolling", None),
    "recreated": replica_set("recreated", None, surge=0),
    "unwanted": replica_set("unwanted", None, surge=0, desired=0),
    "chart": {
        "apiVersion": "helm.toolkit.fluxcd.io/v2",
        "kind": "HelmRelease",
        "metadata": {"name": "chart", "namespace": "default", **annotated("{}")["metadata"]},
        "spec": {"interval": "1m", "dependsOn": [{"name": "its turn in upgradegate"}]},
    },
}
HELM_RELEASES = {
    "apiVersion": "apiextensions.k8s.io/v1",
    "kind": "CustomResourceDefinition",
    "metadata": {"name": "helmreleases.helm.toolkit.fluxcd.io"},
    "spec": {
        "group": "helm.toolkit.fluxcd.io",
        "scope": "Namespaced",
        "names": {"plural": "helmreleases", "kind": "HelmRelease"},
        "versions": [
            {
                "name": "v2",
                "served": True,
                "storage": True,
                "schema": {
                    "openAPIV3Schema": {
                        "type": "object",
                        "x-kubernetes-preserve-unknown-fields": True,
                    }
                },
            }
        ],
    },
}


@pytest.fixture(scope="module")
def cluster(control_plane):
    control_plane.install_crd(HELM_RELEASES)
    for name in ("guard", "shop", "other"):
        must(control_plane.request("POST", "/api/v1/namespaces", {"metadata": {"name": name}}))
    for source in OBJECTS.values():
        put(control_plane, source)
    install = ("install", "upgradegate", CHART, "--namespace=guard", "--values=-")
    assert "warning" not in control_plane.helm(*install, stdin=json.dumps(VALUES)).stderr.lower()
    control_plane.wait_for_webhook_configurations()
    return control_plane


def write(cluster, name, change, manager="someone"):
    """Whether a dry run is admitted, and the entries that it reaches."""
    before = calls(cluster, ".upgradegate")
    path = path_of(OBJECTS[name]) + ("/status" if "status" in change else "")
    reply = cluster.request("PATCH", f"{path}?dryRun=All&fieldManager={manager}", change)
    assert reply.ok or "failed calling webhook" in reply.message, reply.message
    return reply.ok, set(calls(cluster, ".upgradegate") - before)


@pytest.mark.parametrize("manager", ["someone", "helm-controller"])
@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("idle", annotated("{}")),
        ("held", annotated("other")),
        ("held", annotated(None)),
        ("held", merged(annotated(None), running("2", "held"))),
        ("held", merged(merged(annotated(None), override("2")), running("2", "held"))),
        ("held", {"spec": {"progressDeadlineSeconds": 60}}),
        ("held", {"spec": {"strategy": {"type": "Recreate", "rollingUpdate": None}}}),
        ("held", labelled(None)),
    ],
)
def test_a_write_that_touches_a_hold_fails_closed_at_one_entry(cluster, name, change, manager):
    assert write(cluster, name, change, manager) == (False, {RECORD, HELD})


@pytest.mark.parametrize(
    ("name", "change", "is_admitted", "entries"),
    [
        ("held", replicas(5), True, {RECORD}),
        ("held", running("2", "held"), False, {RECORD, "gate-deployment.validate"}),
        ("idle", {"spec": {"progressDeadlineSeconds": 60}}, True, set()),
        ("elsewhere", annotated(None), True, set()),
        ("elsewhere", annotated("forged"), False, {RECORD, "gate-deployment.validate"}),
        (
            "opted",
            labelled("disabled"),
            False,
            {f"by-namespace.{RECORD}", "held.by-namespace.gate-deployment.validate"},
        ),
        (
            "database",
            {"status": {"observedGeneration": 1}},
            False,
            {"status.hold-statefulset.mutate"},
        ),
        ("database", {"status": {"replicas": 1}}, True, set()),
        ("free-database", {"status": {"observedGeneration": 1}}, True, set()),
        ("new", replicas(3), False, {"replica-sets.hold.mutate"}),
        ("new", replicas(3) | annotated(None), False, {"replica-sets.hold.mutate"}),
        ("new", annotated(None), True, set()),
        ("marked", replicas(0), False, {"replica-sets.hold.mutate"}),
        ("marked", replicas(3), True, set()),
        ("recreated", replicas(0), True, {"recreate.hold.mutate"}),
        ("recreated", replicas(1), True, set()),
        ("rolling", replicas(0), True, set()),
        ("unwanted", replicas(0), True, set()),
    ],
)
def test_other_writes_reach_only_what_they_must(cluster, name, change, is_admitted, entries):
    assert write(cluster, name, change) == (is_admitted, entries)


def patch_as(cluster, name, change, *arguments):
    source = OBJECTS[name]
    return cluster.kubectl(
        *("patch", source["kind"], name, "-n", source["metadata"]["namespace"], "--type=merge"),
        *("--dry-run=server", "--patch", json.dumps(change), *arguments),
        check=False,
    ).stderr


def test_only_the_release_command_of_one_who_may_override_needs_no_webhook(cluster):
    command = "upgradegate-release"
    assert write(cluster, "held", annotated(None), command) == (True, {RECORD})
    assert write(cluster, "held", annotated("other"), command) == (False, {RECORD, HELD})
    refusal = patch_as(cluster, "held", annotated(None), RECONCILE, f"--field-manager={command}")
    assert HELD in refusal


def test_neither_an_exempt_writer_nor_an_opened_gate_can_strand_a_held_object(cluster):
    robot = "--as=robot", "--as-group=system:masters"
    assert HELD in patch_as(cluster, "held", annotated(None), *robot)
    binding = ("clusterrolebinding", "open")
    cluster.kubectl(
        *("create", *binding, "--clusterrole=upgradegate-open"),
        "--serviceaccount=guard:upgradegate-open",
    )
    try:
        eventually(lambda: write(cluster, "idle", running("2", "idle"))[0])
        assert write(cluster, "held", annotated(None)) == (False, {RECORD, HELD})
    finally:
        cluster.kubectl("delete", *binding)


@pytest.mark.parametrize(
    ("name", "change", "refusal"),
    [
        # The policies come before the webhook, which is down.
        ("held", merged(annotated(None), {"spec": {"progressDeadlineSeconds": 60}}), HELD),
        ("held", merged(annotated(None), running("2", "held")), "may only end a hold"),
        ("held", merged(annotated(None), replicas(0)), "may only end a hold"),
        ("held", merged(annotated(None), labelled("no")), "no metadata but annotations"),
        ("idle", {"spec": {"progressDeadlineSeconds": 60}}, "may only end a hold"),
        ("elsewhere", annotated(None), "may only end a hold"),
        ("rolling", replicas(3), ""),
        ("rolling", replicas(1), "may only end a hold"),
        ("rolling", running("2", "rolling"), "may only end a hold"),
        ("chart", annotated(None) | {"spec": {"dependsOn": None}}, ""),
        ("chart", merged(annotated(None), {"spec": {"values": {}}}), "may only end a hold"),
        ("chart", annotated("now", "reconcile.fluxcd.io/resetAt"), ""),
        ("chart", {"spec": {"dependsOn": None}}, "may change no field"),
    ],
)
def test_reconcile_may_patch_only_to_end_a_hold(cluster, name, change, refusal):
    eventually(lambda: "may only end" in patch_as(cluster, "idle", replicas(7), RECONCILE))
    error = patch_as(cluster, name, change, RECONCILE)
    assert refusal in error if refusal else not error
