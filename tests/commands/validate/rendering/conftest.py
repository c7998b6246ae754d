import shutil
from pathlib import Path

import pytest

from tests.commands.validate.rendering.building import git


@pytest.fixture(autouse=True)
def programs(folder, kube_assets, flux, monkeypatch, tmp_path_factory):
    """The only folder on the path. Its Helm is 3, which kubectl's Kustomize can run."""
    links = tmp_path_factory.mktemp("bin")
    for path in (kube_assets / "kubectl", flux, Path(flux).with_name("helm"), shutil.which("git")):
        (links / Path(path).name).symlink_to(Path(path).absolute())
    monkeypatch.setenv("PATH", str(links))
    git("init")
    return links
