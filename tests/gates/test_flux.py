"""The HelmRelease gate's digests, and its reading of the source that a write refers to."""

import re

import pytest

from tests.gates.built_in_cases import built_in_cases
from tests.gates.judging import update
from tests.gates.situations.model import merged
from upgradegate._gates.natives.flux import rendering_digests, values_digest

[UPGRADING] = (
    case.stored.old for case in built_in_cases("flux-helmrelease") if case.name == "upgrading"
)
TEXTS = {"on": "yes", "1.0": "010", "when": "2026-01-02", "at": "1:30", "empty": ""}
OTHERS = [1, 2.5, 1e21, 1e-5, None, True, {}, [], [{"z": 1, "Z": 2}]]


# Each expected digest was computed by the Go libraries of helm-controller 1.6.2.
@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({}, "e3b0c44298fc1c14"),
        ({"size": 1}, "4078fcf776727362"),
        ({"size": 2.0}, "b6a59bbcfd279d99"),
        ({"b": TEXTS, "a": OTHERS}, "4633328087a70d63"),
        (
            {"script": "a\n b\n\n", "long": "word " * 30 + "end", "odd": "a: b\t😀", "é": " x"},
            "d490b6553b0d4b69",
        ),
    ],
)
def test_values_have_the_digest_that_flux_gives_them(values, expected):
    assert values_digest(values).startswith(f"sha256:{expected}")


def test_post_renderers_and_common_metadata_have_the_digests_that_flux_gives_them():
    images = [{"digest": "", "newTag": "2", "name": "web"}]
    patches = [{"target": {"name": "a", "kind": "Job"}, "patch": "<a>\n"}]
    spec = {
        "postRenderers": [{"kustomize": {"images": images, "patches": patches}}, {}],
        "commonMetadata": {"labels": {"b": "", "a": "1"}, "annotations": {"c": "d"}},
    }

    assert [each[7:23] for each in rendering_digests(spec)] == [
        "71dfc5c96b6af2da",
        "0e262b4e52faf5c1",
    ]
    assert rendering_digests({}) == ["", ""]


def test_a_release_without_the_optional_fields_keeps_the_digest_in_its_overrides():
    denial = update(UPGRADING, {"spec": {"values": {"size": 2}}}).message

    assert re.search(r"sha256-\w+$", denial)[0] == "sha256-f87f8706e483"


@pytest.mark.parametrize(
    ("kind", "held", "is_return"),
    [
        ("HelmChart", {"observedChartName": "web", "artifact": {"revision": "1.0.0"}}, True),
        ("HelmChart", {"observedChartName": "web", "artifact": {"revision": "1.2.0"}}, False),
        ("HelmChart", {"observedChartName": "api", "artifact": {"revision": "1.0.0"}}, False),
        ("HelmChart", {}, False),
        ("OCIRepository", {"artifact": {"revision": "1.0.0@sha256:aa"}}, True),
        ("OCIRepository", {"artifact": {"revision": "1.0.0@sha256:bb"}}, False),
    ],
)
def test_a_chart_ref_goes_back_if_its_source_holds_the_last_good_chart(kind, held, is_return):
    history = [{**UPGRADING["status"]["history"][0], "ociDigest": "sha256:aa"}]
    spec = {"chart": None, "chartRef": {"kind": kind, "name": "new"}}
    stored = merged(UPGRADING, {"spec": spec, "status": {"history": history}})
    source = {
        "apiVersion": "source.toolkit.fluxcd.io/v1",
        "kind": kind,
        "metadata": {"name": "old", "namespace": "default"},
        "status": held,
    }

    verdict = update(stored, {"spec": {"chartRef": {"name": "old"}}}, related=[source])

    assert verdict.allowed == is_return
    assert is_return or "go back to a source that holds 1.0.0" in verdict.message
