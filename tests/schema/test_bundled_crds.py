"""The bundled CRDs give the real ones' answers, with rules and descriptions of our own."""

import pytest
from click.testing import CliRunner

from tests.support.paths import ROOT
from upgradegate._commands.main import main
from upgradegate._kube.files.reading import read_file

REAL = {
    "clusterversions.config.openshift.io": "openshift-api/config/v1/*/*clusterversions-DevPreview*",
    "clusterextensions.olm.operatorframework.io": "olm/v1.11.0/*_clusterextensions.yaml",
    "clusterextensionrevisions.olm.operatorframework.io": "olm/v1.8.0/*revisions.yaml",
    "clusterobjectsets.olm.operatorframework.io": "olm/v1.11.0/*_clusterobjectsets.yaml",
}


def take(key, value):
    """Remove the texts under a key from all of a CRD, and return them."""
    if isinstance(value, list):
        return {text for item in value for text in take(key, item)}
    if not isinstance(value, dict):
        return set()
    own = {value.pop(key)} if key in value else set()
    return own | take(key, list(value.values()))


def test_every_bundled_crd_but_our_own_is_compared():
    bundled = {path.stem for path in (ROOT / "schemas" / "crds").iterdir()}
    assert bundled == {*REAL, "freezes.policy.upgradegate"}


@pytest.mark.parametrize("name", REAL)
def test_only_descriptions_and_the_form_of_rules_differ_from_the_real_crd(corpus, name):
    (real_file,) = corpus.glob(REAL[name])
    ours = read_file(ROOT / "schemas" / "crds" / f"{name}.yaml")[0].data
    real = read_file(real_file)[0].data
    our_words, their_words = take("description", ours), " ".join(take("description", real))
    take("rule", [ours, real])
    assert (ours["metadata"]["name"], ours["spec"]) == (name, real["spec"])
    assert [text for text in our_words if text in their_words] == []


def test_our_suites_pass_on_the_real_crds(corpus):
    real = [f"--crd={file}" for pattern in REAL.values() for file in corpus.glob(pattern)]
    # The Freeze's CRD is our own, so the bundled one is the real one.
    real.append(f"--crd={ROOT / 'schemas' / 'crds' / 'freezes.policy.upgradegate.yaml'}")
    result = CliRunner().invoke(main, ["test", *real, str(ROOT / "schemas" / "suites")])
    assert result.exit_code == 0, result.output


def test_the_public_clusterversion_suites_pass_on_our_crd(corpus):
    suites = corpus / "openshift-api/config/v1/tests/clusterversions.config.openshift.io"
    ours = ROOT / "schemas" / "crds"
    result = CliRunner().invoke(main, ["test", "--kube-version=1.32", f"--crd={ours}", str(suites)])
    assert result.exit_code == 0, result.output
