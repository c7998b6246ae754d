"""The chart stands alone, as Flux and other tools drop a symbolic link."""

from tools.chart_files import CHART, present, wanted


def test_the_chart_holds_no_link():
    assert [path for path in CHART.rglob("*") if path.is_symlink()] == []


def test_its_copies_are_current():
    stale = {name for name, _ in present().items() ^ wanted().items()}
    assert not stale, "run `make chart`"
