"""The files that `make chart` writes are current."""

import pytest

from tools import chart_files


def test_the_chart_holds_no_link():
    """Flux and other tools would drop it."""
    assert [path for path in chart_files.CHART.rglob("*") if path.is_symlink()] == []


def test_its_copies_are_current():
    differences = chart_files.present_copies().items() ^ chart_files.wanted_copies().items()
    assert not {name for name, _ in differences}, "run `make chart`"


@pytest.mark.parametrize("name", chart_files.GOLDEN_VALUES)
def test_it_renders_as_the_golden_file_says(kube_assets, name):
    rendered = chart_files.golden_rendering(kube_assets / "helm", chart_files.GOLDEN_VALUES[name])
    golden = (chart_files.GOLDEN / f"{name}.txt").read_text()
    assert rendered == golden, "run `make chart`, and review the difference"
