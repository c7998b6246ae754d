"""How one case is played and judged."""

import pytest

from tests.commands.test.cases import DONE, FAILING, NO_MINIMUM, PASSING, PAUSED
from tests.commands.test.samples import HEAD, SPEC, backup, backup_crd, closing_line, save, suite_of


@pytest.mark.parametrize("name", PASSING)
def test_a_case_passes(run, name):
    result = run(suite=suite_of(PASSING[name]))
    assert (result.exit_code, result.output) == (0, "1 passed, 0 failed\n")


@pytest.mark.parametrize("words", FAILING)
def test_a_case_fails_with_its_reason_and_the_others_still_run(run, words):
    result = run(suite=suite_of(FAILING[words], {"initial": backup()}))
    assert words in result.output
    assert (result.exit_code, closing_line(result)) == (1, "1 passed, 1 failed")


@pytest.mark.parametrize(
    ("patch", "words"),
    [
        ({"op": "remove", "path": f"{SPEC}/nothing"}, "does not apply to the CRD: cannot remove"),
        ({"op": "add", "path": "/a/b", "value": 1}, "does not apply to the CRD: cannot add /a/b"),
        ({"op": "add", "path": "/kind/0/a", "value": 1}, "does not apply"),
        ({"op": "erase", "path": "/spec"}, "no JSON patch"),
        ({"op": "replace", "path": "/spec"}, "no JSON patch"),
        ({"op": "remove", "path": 5}, "no JSON patch"),
        ("remove", "no JSON patch"),
        (5, "no JSON patch"),
        ({"op": "replace", "path": "", "value": 5}, "the patches break the CRD"),
        ({"op": "replace", "path": f"{SPEC}/required", "value": 5}, "the patches break the CRD"),
        ({"op": "replace", "path": "/spec/versions/0/name", "value": "v2"}, "remove the version"),
    ],
)
def test_a_bad_patch_fails_its_case(run, patch, words):
    case = {"initialCRDPatches": [patch], "initial": backup(), "updated": backup()}
    result = run(suite=suite_of(case))
    assert words in result.output
    assert closing_line(result) == "0 passed, 1 failed"


def test_patches_cannot_grow_the_crd_without_end(run):
    patches = [{"op": "copy", "from": "/spec", "path": f"/spec/{index}"} for index in range(60)]
    case = {"initialCRDPatches": patches, "initial": backup(), "updated": backup()}
    assert "over the limit of 3 MiB" in run(suite=suite_of(case)).output


def test_a_patch_does_not_reach_the_next_case(run):
    patched = PASSING["a patch lets an old value in"]
    unpatched = {"initial": backup(copies=0), "updated": backup(copies=0)}
    assert closing_line(run(suite=suite_of(patched, unpatched))) == "1 passed, 1 failed"


def test_without_the_subresource_status_goes_with_the_object(run):
    crd = backup_crd()
    del crd["spec"]["versions"][0]["subresources"]
    save("crd.yaml", crd)
    case = {"initial": backup(status=DONE), "updated": backup(status=PAUSED)}
    assert run(suite=suite_of({**case, "expectedError": "Paused"})).exit_code == 0


def test_a_diff_stands_at_the_line_of_its_case(run):
    result = run(suite=suite_of({"initial": backup(), "expected": backup(copies=4)}))
    assert result.output.splitlines() == [
        "a.testsuite.yaml:5:5: error: the case: the stored object is not the expected one",
        "      | --- expected",
        "      | +++ stored",
        "      | @@ -1,5 +1,5 @@",
        "      |  apiVersion: example.com/v1",
        "      |  kind: Backup",
        "      |  spec:",
        "      | -  copies: 4",
        "      | +  copies: 3",
        "      |    volume: data",
        "0 passed, 1 failed",
    ]


def test_broken_yaml_in_an_object_is_found_in_the_suite_file(run):
    result = run(suite=HEAD + "  onCreate:\n  - initial: |\n      kind: Backup\n      a: b: c\n")
    assert result.output.startswith("a.testsuite.yaml:7:11: error: onCreate[0]: in the text of")


def test_a_create_that_expects_something_only_warns_of_an_update_s_key(run):
    case = {"initial": backup(), "expected": backup(copies=3), "initialCRDPatches": NO_MINIMUM}
    result = run(suite=suite_of(case))
    assert 'warning: unknown key "initialCRDPatches"; it belongs in a case under' in result.output
    assert closing_line(result) == "1 passed, 0 failed"


def test_a_key_repeated_in_an_object_is_a_warning(run):
    result = run(suite=suite_of({"initial": backup() + "spec: {volume: logs}\n"}))
    assert result.output.startswith("a.testsuite.yaml:11:7: warning: ")
    assert closing_line(result) == "1 passed, 0 failed"


@pytest.mark.parametrize(
    ("error_key", "updated", "expected"),
    [
        ("expectedError", backup(volume="logs"), "{"),
        ("expectedStatusError", backup(status=PAUSED), backup()),
    ],
)
def test_a_second_expectation_is_not_dropped_in_silence(run, error_key, updated, expected):
    case = {"initial": backup(), "updated": updated, error_key: "invalid", "expected": expected}
    result = run(suite=suite_of(case))
    assert result.exit_code == 0
    assert f"warning: only one of {error_key} and expected is checked" in result.output
    assert run("--strict", suite=suite_of(case)).exit_code == 1
