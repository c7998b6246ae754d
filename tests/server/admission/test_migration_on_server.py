"""Migrated revisions through a real apiserver, with upstream's CRDs and with ours."""

import pytest

from tests.gates.situations.model import condition, merged
from tests.support.gated import (
    OUR_CRDS,
    collection_of,
    creatable,
    installed,
    must,
    path_of,
    put,
    read_crd,
    write_status,
)
from tests.support.in_cluster import Process
from tests.support.revisions import (
    LABELLED,
    MIGRATED,
    conditions_of,
    extension,
    migration,
    owned_by,
    readoption,
    revision,
)
from tests.support.traffic import SteadyLoad
from tests.support.waiting import eventually
from tests.support.webhook import Webhook, register

ROLLING = {"status": {"conditions": [condition("Progressing=True/RollingOut")]}}


@pytest.fixture(scope="module")
def webhook(control_plane, tmp_path_factory):
    folder, config = tmp_path_factory.mktemp("webhook"), {"lookupTimeoutSeconds": 25}
    with Webhook(folder, config=config, kubeconfig=control_plane.kubeconfig) as webhook:
        register(control_plane, webhook, "--set=webhook.timeoutSeconds=30")
        yield webhook


@pytest.fixture(
    scope="module",
    params=[
        ("v1.7.0", "ClusterExtensionRevision"),
        ("v1.8.0", "ClusterExtensionRevision"),
        ("v1.11.0", "ClusterObjectSet"),
        ("ours", "ClusterExtensionRevision"),
        ("ours", "ClusterObjectSet"),
    ],
    ids="-".join,
)
def kind(request, control_plane, webhook):
    source, kind = request.param
    folder = OUR_CRDS if source == "ours" else request.getfixturevalue("corpus") / "olm" / source
    crds = map(read_crd, folder.glob("*.yaml"))
    wanted = [crd for crd in crds if crd["spec"]["names"]["kind"] in ("ClusterExtension", kind)]
    with installed(control_plane, *wanted):
        yield kind


@pytest.fixture
def plane(control_plane):
    return control_plane


def create(plane, source, query=""):
    """As operator-controller does, with the uid of the extension if there is one."""
    name = source["metadata"]["ownerReferences"][0]["name"]
    if (owner := plane.request("GET", path_of(extension(name)))).ok:
        source = merged(source, owned_by(name, owner.body["metadata"]["uid"]))
    return plane.request("POST", collection_of(source) + query, creatable(source))


def read(plane, source):
    return must(plane.request("GET", path_of(source)))


def test_a_migration_counts_as_installed_at_once_and_gains_its_status(plane, kind):
    put(plane, extension("demo"))
    first = migration(kind, "demo")
    assert must(create(plane, first, "?dryRun=All"))["metadata"]["labels"][MIGRATED] == "true"
    assert must(create(plane, first))["metadata"]["labels"][MIGRATED] == "true"
    second = revision(kind, "demo", 2, "2.1.0")
    admitted = create(plane, second)
    assert (admitted.message, admitted.warnings) == ("", [])

    write_status(plane, merged(first, ROLLING))
    assert conditions_of(read(plane, first)) == {"Progressing": "True", "Succeeded": "True"}
    version = read(plane, first)["metadata"]["resourceVersion"]
    assert write_status(plane, merged(first, ROLLING))["metadata"]["resourceVersion"] == version

    assert conditions_of(write_status(plane, merged(second, ROLLING))) == {"Progressing": "True"}
    refused = create(plane, revision(kind, "demo", 3, "2.2.0"))
    assert refused.status == 403
    assert "demo-2" in refused.message


def test_reconcile_marks_migrations_alone_and_wins_against_another_writer(plane, kind, tmp_path):
    others = [revision(kind, "ordinary"), migration(kind, "failed", "2.1.0")]
    quiet, busy = migration(kind, "quiet"), migration(kind, "rush")
    for name in ("ordinary", "failed", "quiet", "rush"):
        put(plane, extension(name))
    for source in (*others, quiet, busy):
        must(create(plane, source))

    def edit():
        patch = {"metadata": {"annotations": {"edits": str(load.count)}}}
        must(plane.request("PATCH", path_of(busy), patch))

    load = SteadyLoad(edit, pause=0)
    with load, Process(tmp_path, "reconcile", "--kubeconfig", plane.kubeconfig) as reconcile:
        for source in (quiet, busy):
            eventually(lambda source=source: conditions_of(read(plane, source)))
            assert conditions_of(read(plane, source)) == {"Succeeded": "True"}
        load.wait_for_more()
    assert {line["level"] for line in reconcile.logs()} == {"info"}
    for source in others:
        assert MIGRATED not in read(plane, source)["metadata"]["labels"]
        assert conditions_of(read(plane, source)) == {}


def test_a_second_revision_that_only_takes_over_gains_its_status(plane, kind):
    must(create(plane, merged(migration(kind, "unready"), LABELLED)))
    second = readoption(kind, "unready")
    must(create(plane, second))
    assert conditions_of(write_status(plane, second)) == {"Available": "False", "Succeeded": "True"}


def test_an_existing_revision_cannot_be_declared_migrated(plane, kind):
    source = revision(kind, "unfinished")
    must(create(plane, source))
    refused = plane.request("PATCH", path_of(source), LABELLED)
    assert refused.status == 403
    assert "unfinished rollout" in refused.message
    forged = must(plane.request("PATCH", f"{path_of(source)}/status", LABELLED | ROLLING))
    assert conditions_of(forged) == {"Progressing": "True"}
    assert MIGRATED not in forged["metadata"]["labels"]


def test_the_webhook_is_not_called_for_writes_that_it_would_leave_alone(plane, kind, webhook):
    before = webhook.metric("upgradegate_decisions_total", hook="mutate")
    ordinary, labelled = revision(kind, "plain"), merged(migration(kind, "labelled"), LABELLED)
    for source in (ordinary, labelled):
        must(create(plane, source))
    write_status(plane, merged(ordinary, ROLLING))
    write_status(plane, merged(labelled, {"status": {"conditions": [condition("Succeeded=True")]}}))
    assert webhook.metric("upgradegate_decisions_total", hook="mutate") == before
    assert conditions_of(write_status(plane, merged(labelled, ROLLING)))["Succeeded"] == "True"
    assert webhook.metric("upgradegate_decisions_total", hook="mutate") == before + 1
