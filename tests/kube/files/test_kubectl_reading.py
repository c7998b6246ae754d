"""kubectl is the judge of how YAML reads."""

import json

import pytest

from tests.kube.files.samples import BAD_SEPARATORS, KEYS, ODD_SPELLINGS, SCALARS, STREAMS
from upgradegate._kube.files.reading import read_text


def test_scalars_keys_and_merges_read_as_in_kubectl(control_plane):
    text = "\n".join(
        [
            "apiVersion: example.com/v1\nkind: Sample\nmetadata: {name: a, labels: {a: b}}",
            "anchors: [&a {x: 1, z: 1}, &b {x: 2}, &b {x: 3, w: 3}]",
            "merged: {x: 0, <<: [*a, *b], z: 4}",
            "values:",
            *(f"- {written}" for written in SCALARS),
            *(f"- {written}: key" for written in KEYS),
        ]
    )
    printed = control_plane.kubectl("label", "--local", "-f-", "a=b", "-ojson", stdin=text).stdout

    [theirs], [ours] = read_text(printed, "kubectl"), read_text(text, "ours")

    assert json.dumps(ours.data, sort_keys=True) == json.dumps(theirs.data, sort_keys=True)


@pytest.mark.parametrize("text", STREAMS)
def test_kubectl_cuts_files_into_the_objects_that_we_expect(control_plane, text):
    printed = control_plane.kubectl("label", "--local", "-f-", "a=b", "-ojson", stdin=text).stdout
    assert [each.data["v"] for each in read_text(printed, "kubectl")] == STREAMS[text]


@pytest.mark.parametrize("text", BAD_SEPARATORS)
def test_kubectl_refuses_the_separators_that_we_expect(control_plane, text):
    done = control_plane.kubectl(
        "label", "--local", "-f-", "a=b", "-ojson", stdin=text, check=False
    )
    assert "invalid Yaml document separator" in done.stderr
    assert [each.data["v"] for each in read_text(done.stdout, "kubectl")] == BAD_SEPARATORS[text][0]


@pytest.mark.parametrize("text", ODD_SPELLINGS)
def test_kubectl_refuses_the_odd_spellings_that_we_note(control_plane, text):
    done = control_plane.kubectl(
        "label", "--local", "-f-", "a=b", "-ojson", stdin=text, check=False
    )
    error = read_text(text, "ours")[-1].go_yaml_error
    assert ("error converting YAML" in done.stderr) is bool(error)
    assert (error and error.position) == ODD_SPELLINGS[text]
