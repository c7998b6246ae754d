import json
import shutil

import pytest

from tests.released.holding import FILES
from upgradegate._commands.control_plane.ports import free_port

BACKUP = "apiVersion: example.com/v1\nkind: Backup\nmetadata: {name: a}\nspec: "


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with a CRD, its suite, and Backups that are named for their faults."""
    monkeypatch.chdir(tmp_path)
    for name in ("backups.crd.yaml", "backups.testsuite.yaml"):
        shutil.copy(FILES / name, tmp_path)
    crd = (FILES / "backups.crd.yaml").read_text()
    files = {
        "valid": BACKUP + "{volume: data}",
        "moved": BACKUP + "{volume: logs}",
        "invalid": BACKUP + "{volume: data, copies: 0}",
        "misspelt": BACKUP + "{volume: data, copise: 1}",
        "substituted": BACKUP + "{volume: data, copies: '${COPIES}'}",
        "built-in": "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\ndat: {}",
        "broken": BACKUP + "{",
        "empty": "",
        "other": "replicas: 1",
        "refused.crd": crd.replace("Namespaced", "Global"),
        "next.crd": crd.replace("minimum: 1", "minimum: 2"),
    }
    for name, text in files.items():
        (tmp_path / f"{name}.yaml").write_text(text)
    return tmp_path


@pytest.fixture
def unreachable(tmp_path):
    """The kubeconfig of a cluster that is down."""
    config = {
        "clusters": [{"name": "a", "cluster": {"server": f"https://127.0.0.1:{free_port()}"}}],
        "users": [{"name": "a", "user": {"token": "a"}}],
        "contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}],
        "current-context": "a",
    }
    (tmp_path / "kubeconfig").write_text(json.dumps(config))
    return tmp_path / "kubeconfig"
