"""Choosing the release to answer as."""

import pytest
from click.testing import CliRunner

from tests.support.paths import ROOT
from upgradegate import Validator
from upgradegate._commands.main import main
from upgradegate._kube.releases import KubeVersion

NEWEST = str(max(KubeVersion))
TOO_NEW = f"Kubernetes 1.999 is newer than upgradegate knows: answering as {NEWEST}"


@pytest.mark.parametrize("text", ["1.30", "v1.30", "1.30.3"])
def test_a_release_is_read_with_or_without_its_patch(text):
    assert KubeVersion.parse(text) is KubeVersion.V1_30


@pytest.mark.parametrize("text", ["1.29", "1.3", "2.0", "latest", ""])
def test_anything_older_is_refused(text):
    with pytest.raises(ValueError, match=f"use one from 1.30 to {NEWEST}"):
        KubeVersion.parse(text)


@pytest.mark.parametrize(("release", "said"), [(NEWEST, ""), ("1.999", f"warning: {TOO_NEW}\n")])
def test_a_command_warns_once_of_a_newer_release(release, said):
    crds = str(ROOT / "schemas/crds")
    result = CliRunner().invoke(main, ["lint", "--kube-version", release, crds])
    assert (result.exit_code, result.stderr) == (0, said)


def test_the_api_warns_its_caller_of_a_newer_release():
    with pytest.warns(UserWarning, match=TOO_NEW) as caught:
        Validator(kube_version="1.999")
    assert [warning.filename for warning in caught] == [__file__]
