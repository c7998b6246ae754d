"""The real server judges what `diff` claims."""

import json

import pytest
from click.testing import CliRunner

from tests.analysis.diff.cases import CASES, ENDPOINTS
from tests.support.control_plane import collection_path
from tests.support.crds import widget
from tests.support.waiting import eventually
from tests.support.witnesses import Replayer
from upgradegate._analysis.diff.schemas import CAN_BE_UPDATED, IS_STUCK, IS_STUCK_ANYWAY
from upgradegate._analysis.diff.stored import with_finalizer
from upgradegate._commands.control_plane.crds import CRDS
from upgradegate._commands.main import main
from upgradegate._schema.registry import load_crds


@pytest.fixture
def findings(control_plane, tmp_path):
    """The findings of `-o json`, for two files or two mappings."""

    def run(old, new):
        paths = []
        for name, crd in (("old", old), ("new", new)):
            paths.append(tmp_path / f"{name}.json" if isinstance(crd, dict) else crd)
            if isinstance(crd, dict):
                paths[-1].write_text(json.dumps(crd))
        options = ["-o", "json", "--kube-version", control_plane.version]
        printed = CliRunner().invoke(main, ["diff", *options, *map(str, paths)]).stdout
        [result] = json.loads(printed)["results"]
        return result["findings"], dict(zip(("old", "new"), load_crds(paths), strict=True))

    return run


def check_claims(replayer, finding, crds):
    steps, detail = finding["witness"], finding["detail"]
    answers = replayer.check(steps, **crds)
    refusals = " ".join(answer.message for answer in answers)
    for line in detail.splitlines():
        assert not line.startswith("refused: ") or line.removeprefix("refused: ") in refusals
    if IS_STUCK in detail:
        assert finding["code"] in ("Stuck", "NeedsSpec")
        stuck = answers[-2].stored
        assert stuck["metadata"]["finalizers"]
        assert not replayer.remove_finalizers(stuck, crds["new"]).ok
        assert replayer.remove_finalizers(stuck, crds["old"]).ok
        return
    assert (CAN_BE_UPDATED in detail) != (IS_STUCK_ANYWAY in detail)
    accepted = steps[: [step["crd"] for step in steps].index("new")]
    held = [step | {"object": with_finalizer(step["object"])} for step in accepted]
    stored = replayer.check(held, **crds)[-1].stored
    assert replayer.remove_finalizers(stored, crds["new"]).ok == (CAN_BE_UPDATED in detail)


def test_every_witness_of_the_small_cases_behaves_as_claimed(control_plane, findings):
    replayed = 0
    with Replayer(control_plane) as replayer:
        for old, new, _ in CASES.values():
            found, crds = findings(old, new)
            for finding in (each for each in found if "witness" in each):
                check_claims(replayer, finding, crds)
                replayed += 1
    assert replayed > 40


def test_the_witnesses_between_two_releases_of_olm_behave_as_claimed(
    control_plane, corpus, findings
):
    name = "olm.operatorframework.io_clusterextensionrevisions.yaml"
    found, crds = findings(corpus / "olm/v1.7.0" / name, corpus / "olm/v1.8.0" / name)
    errors = [each for each in found if each["severity"] == "error"]
    assert "Stuck" in [each["code"] for each in errors]
    with Replayer(control_plane) as replayer:
        for finding in errors:
            check_claims(replayer, finding, crds)


def test_the_server_refuses_an_update_in_the_same_words(control_plane, findings):
    cases = [case for case in ENDPOINTS.values() if "UpdateRefused" in str(case.expected)]
    control_plane.install_crd(cases[0].old)
    for old, new, _ in cases:
        [finding], _ = findings(old, new)
        path = f"{CRDS}/{new['metadata']['name']}?dryRun=All"
        reply = control_plane.request("PATCH", path, {"spec": new["spec"]})
        assert reply.message.endswith(f"is invalid: {finding['message']}")


def test_a_storage_version_drops_what_it_lacks(control_plane, findings):
    old, new, _ = CASES["a storage version that lacks a field"]
    [finding], _ = findings(old, new)
    sent = finding["witness"][-1]["object"]

    def stored_spec():
        collection = collection_path(old, "v1")
        control_plane.request("DELETE", collection)
        assert control_plane.request("POST", collection, sent).ok
        return control_plane.request("GET", collection).body["items"][0]["spec"]

    control_plane.install_crd(old)
    assert "b" in stored_spec()
    control_plane.install_crd(new)
    eventually(lambda: "b" not in stored_spec())


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("the last storage version loses a field", {}),
        ("a new storage version has a default", {"a": 1, "b": 1}),
    ],
)
def test_a_storage_version_shows_through_the_served_one(control_plane, name, read):
    old, new, _ = CASES[name]
    [served] = (each["name"] for each in old["spec"]["versions"] if each["served"])
    collection = collection_path(old, served)
    sent = widget({"b": 1}) | {"apiVersion": f"example.com/{served}"}

    def stored_spec(*, afresh):
        if afresh:
            control_plane.request("DELETE", collection)
            assert control_plane.request("POST", collection, sent).ok
        return control_plane.request("GET", collection).body["items"][0]["spec"]

    control_plane.reset()
    control_plane.install_crd(old)
    assert stored_spec(afresh=True) == {"b": 1}
    control_plane.install_crd(new)
    # Only an object that is written after the change is in the new storage version.
    eventually(lambda: stored_spec(afresh=bool(read)) == read)


def test_server_side_apply_refuses_a_set_of_objects(control_plane):
    old, new, _ = CASES["a list becomes a set of objects"]

    def apply():
        sent = json.dumps(widget({"x": [{"a": 1}]}))
        arguments = "apply", "--server-side", "--dry-run=server", "--validate=false", "-f-"
        return control_plane.kubectl(*arguments, stdin=sent, check=False).stderr

    control_plane.reset()
    control_plane.install_crd(old)
    eventually(lambda: apply() == "")
    control_plane.install_crd(new)
    eventually(lambda: "associative list" in apply())
