"""The bundled CRDs say what the real ones say, in our own words."""

import pytest

from tests.support.paths import ROOT
from upgradegate._manifests import read_file

REAL = {
    "clusterversions.config.openshift.io": "openshift-api/config/v1/*/*clusterversions-DevPreview*",
    "clusterextensions.olm.operatorframework.io": "olm/v1.11.0/*_clusterextensions.yaml",
    "clusterextensionrevisions.olm.operatorframework.io": "olm/v1.8.0/*revisions.yaml",
    "clusterobjectsets.olm.operatorframework.io": "olm/v1.11.0/*_clusterobjectsets.yaml",
}


def take_descriptions(value):
    """Remove the descriptions from a CRD, and return them."""
    if isinstance(value, list):
        return {text for item in value for text in take_descriptions(item)}
    if not isinstance(value, dict):
        return set()
    own = {value.pop("description")} if "description" in value else set()
    return own | take_descriptions(list(value.values()))


def test_every_bundled_crd_is_compared():
    assert {path.stem for path in (ROOT / "schemas" / "crds").iterdir()} == set(REAL)


@pytest.mark.parametrize("name", REAL)
def test_only_the_descriptions_differ_from_the_real_crd(corpus, name):
    (real_file,) = corpus.glob(REAL[name])
    ours = read_file(ROOT / "schemas" / "crds" / f"{name}.yaml")[0].data
    real = read_file(real_file)[0].data
    our_words, their_words = take_descriptions(ours), " ".join(take_descriptions(real))
    assert (ours["metadata"]["name"], ours["spec"]) == (name, real["spec"])
    assert [text for text in our_words if text in their_words] == []
