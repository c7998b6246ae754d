"""`versions.inRange`. Each answer is also that of the library that operator-controller uses."""

import pytest

from upgradegate._gates.natives.versions import in_range


@pytest.mark.parametrize(
    ("versions", "held", "left_out"),
    [
        ("1.2.3", "1.2.3 v1.2.3 1.2.3+4", "1.2.4 1.2.3-rc.1"),
        ("= v1.2.3+1", "1.2.3+2", "1.2.2"),
        ("1.2", "1.2.0 1.2.9", "1.1.9 1.3.0"),
        ("1.x", "1.0.0 1.9.0", "0.9.0 2.0.0"),
        ("*", "0.0.0 9.0.0", "9.0.0-rc.1"),
        ("!=1.2.3", "1.2.4", "1.2.3"),
        ("!=1.2.x", "1.3.0", "1.2.9"),
        (">1.2.3", "1.2.4", "1.2.3"),
        (">1.2", "1.3.0", "1.2.9"),
        (">=1.2, <2", "1.2.0 1.10.0", "1.1.9 2.0.0"),
        ("=>1.2 =<1.4", "1.4.9", "1.5.0"),
        ("<= 1.2.3", "1.2.3", "1.2.4"),
        ("1.2 - 1.4.5", "1.2.0 1.4.5", "1.1.0 1.4.6"),
        ("~1.2.3", "1.2.3 1.2.9", "1.2.2 1.3.0"),
        ("~>1", "1.9.0", "2.0.0"),
        ("^1.2.3", "1.9.0", "1.2.2 2.0.0"),
        ("^0.2.3", "0.2.9", "0.3.0"),
        ("^0.0.3", "0.0.3", "0.0.4"),
        ("^0", "0.9.0", "1.0.0"),
        ("1.0.x || >=2.1.0 !=2.2.0", "1.0.5 2.3.0", "2.0.0 2.2.0"),
        (">=1.0.0-rc.2 <2 || 3.x", "1.0.0-rc.10 1.5.0-a", "1.0.0-rc.1 3.1.0-a"),
    ],
)
def test_a_range_holds_these_versions(versions, held, left_out):
    assert [
        each for each in f"{held} {left_out}".split() if in_range(versions, each)
    ] == held.split()


def test_an_empty_range_holds_every_version_and_nothing_else():
    assert [in_range("", each) for each in ("1.0.0", "1.0.0-rc.1", "")] == [True, True, False]


@pytest.mark.parametrize("versions", ["latest", "1.0.0 ||", "1.0.0 || <>2", "1.0.0.0", "* " * 300])
def test_text_that_is_no_range_holds_nothing(versions):
    assert not in_range(versions, "1.0.0")
