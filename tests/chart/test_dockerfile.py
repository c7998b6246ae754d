"""The steps of the Dockerfile that need neither a container engine nor a network."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.paths import ROOT

pytestmark = pytest.mark.slow

STEPS = [line.split() for line in (ROOT / "Dockerfile").read_text().splitlines() if line]


def test_the_copied_files_are_enough_to_build_a_working_package(tmp_path):
    source, target = tmp_path / "source", tmp_path / "installed"
    source.mkdir()
    copies = [step[1:-1] for step in STEPS if step[0] == "COPY" and "--from" not in step[1]]
    for name in (name for names in copies for name in names):
        assert f"!{name}" in (ROOT / ".dockerignore").read_text().split()
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-twheel"], cwd=source, check=True)
    [wheel] = source.glob("dist/*.whl")
    shutil.unpack_archive(wheel, target, "zip")
    shutil.rmtree(source)
    probe = (
        "import upgradegate._gates.config.loading as config;"
        "print(config.__file__, config.load_config(None).gates[0].name)"
    )
    environment = {**os.environ, "PYTHONPATH": str(target)}
    output = subprocess.check_output([sys.executable, "-c", probe], env=environment, text=True)
    assert output.startswith(str(target))


def test_the_user_is_a_number_other_than_root():
    [user] = [step[1] for step in STEPS if step[0] == "USER"]
    assert all(int(part) > 0 for part in user.split(":"))
