"""ClusterVersion's mode, through a real apiserver."""

import json

import pytest

from tests.gates.situations.model import merged
from tests.gates.situations.openshift import UPGRADED, UPGRADING, cluster_version, update_to
from tests.support.gated import (
    cluster_version_crd,
    creatable,
    installed,
    must,
    our_crd,
    patch,
    path_of,
    registered,
    stored,
    try_create,
    try_patch,
)
from tests.support.waiting import eventually

IDLE = cluster_version("4.20.1", UPGRADED)
PREFLIGHT = update_to("4.21.0", mode="Preflight")


@pytest.fixture(scope="module")
def plane(control_plane, tmp_path_factory):
    with registered(control_plane, tmp_path_factory.mktemp("webhook")):
        yield control_plane


@pytest.fixture(params=["OpenShift's CRD", "our CRD"])
def crd(request):
    if request.param == "our CRD":
        return our_crd("clusterversions")
    return cluster_version_crd(request.getfixturevalue("corpus"), "DevPreviewNoUpgrade")


def update_fields(crd):
    root = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    return root["properties"]["spec"]["properties"]["desiredUpdate"]["properties"]


def apply(plane, *patches):
    manifest = json.dumps(creatable(merged(IDLE, *patches)))
    return plane.kubectl("apply", "--validate=warn", "-f", "-", stdin=manifest, check=False)


def test_the_webhook_refuses_a_bad_mode_in_the_words_of_the_enum(plane, crd):
    writes = [update_to("4.21.0", mode=mode) for mode in ("", "InvalidMode")]
    with installed(plane, crd):
        replies = [try_create(plane, merged(IDLE, write)) for write in writes]
    assert [reply.status for reply in replies] == [422, 422]
    errors = [reply.body["details"]["causes"][0]["message"] for reply in replies]

    del update_fields(crd)["mode"]["enum"]
    with installed(plane, crd):
        creations = [try_create(plane, merged(IDLE, write)) for write in writes]
        with stored(plane, IDLE):
            updates = [try_patch(plane, IDLE, write) for write in writes]

    for reply, error in zip([*creations, *updates], errors * 2, strict=True):
        assert "admission webhook" in reply.message
        assert f"spec.desiredUpdate.mode: {error}" in reply.message


def test_preflight_is_gated_like_any_upgrade(plane, crd):
    with installed(plane, crd), stored(plane, cluster_version("4.20.1", UPGRADING)):
        checked = patch(plane, IDLE, PREFLIGHT)

    assert "4.20.1 is still rolling out" in checked.message


def test_a_bad_mode_that_is_already_stored_blocks_no_other_edit(plane):
    crd = our_crd("clusterversions")
    del update_fields(crd)["mode"]["enum"]
    update_fields(crd)["mode"]["default"] = "Bad"
    with installed(plane, our_crd("clusterversions")), stored(plane, IDLE):
        plane.install_crd(crd)
        eventually(
            lambda: "mode" in plane.request("GET", path_of(IDLE)).body["spec"]["desiredUpdate"]
        )

        upgraded = must(patch(plane, IDLE, update_to("4.21.0")))

    assert upgraded["spec"]["desiredUpdate"] == {"version": "4.21.0", "mode": "Bad"}


def test_applying_a_mode_that_the_crd_prunes_is_refused(plane, corpus):
    with installed(plane, cluster_version_crd(corpus, "Default")), stored(plane, IDLE):
        eventually(lambda: apply(plane).returncode == 0)

        refused = apply(plane, PREFLIGHT)
        admitted = apply(plane, update_to("4.21.0"))

    assert "the applied manifest sets spec.desiredUpdate.mode" in refused.stderr
    assert (refused.returncode, admitted.returncode) == (1, 0)


def test_a_pruned_mode_passes_only_in_a_write_that_is_not_strict(plane, corpus):
    manifest = json.dumps(creatable(merged(IDLE, PREFLIGHT)))
    server_side = ("apply", "--server-side", "--force-conflicts", "--validate=false", "-f", "-")
    with installed(plane, cluster_version_crd(corpus, "Default")), stored(plane, IDLE):
        applied = plane.kubectl(*server_side, stdin=manifest, check=False)
        strict = plane.request("PATCH", f"{path_of(IDLE)}?fieldValidation=Strict", PREFLIGHT)
        patched = patch(plane, IDLE, PREFLIGHT)

    assert "mode: field not declared in schema" in applied.stderr
    assert 'unknown field "spec.desiredUpdate.mode"' in strict.message
    assert must(patched)["spec"]["desiredUpdate"] == {"version": "4.21.0"}
    assert 'unknown field "spec.desiredUpdate.mode"' in str(patched.warnings).replace("\\", "")
