"""The package works outside the checkout, however it was installed."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.paths import ROOT

pytestmark = pytest.mark.slow


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def built_wheel(folder):
    """Built from the sdist, as a release is."""
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    for name in ("webhook", "schemas"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=test"]):
        run("git", *identity, *step, cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("package", [built_wheel, git_url])
def test_an_installed_package_finds_its_crds_and_gates(tmp_path, package):
    source, site = tmp_path / "source", tmp_path / "site"
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    run(sys.executable, "-m", "pip", "install", *offline, "--target", site, package(source))
    shutil.copytree(ROOT / "schemas" / "suites", tmp_path / "suites")
    options = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(site)}}
    script = (
        "import upgradegate._gates.config.loading as config, upgradegate._kube.bundled as bundled;"
        "print(config.__file__, bundled.bundled_folder('gates'), sep='\\n');"
        "assert config.load_config(None).gates"
    )

    places = run(sys.executable, "-c", script, **options).splitlines()
    summary = run(sys.executable, site / "bin" / "upgradegate", "test", "suites", **options)

    assert [place.startswith(str(site)) for place in places] == [True, True]
    assert summary.endswith(" passed, 0 failed\n")
