import pytest

from tests.commands.validate.running import WIDGET_CRD


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The current folder, holding only `crd.yaml`."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "crd.yaml").write_text(WIDGET_CRD)
    return tmp_path
