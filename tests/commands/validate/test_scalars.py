import pytest

from tests.commands.validate.running import check, widget


@pytest.mark.parametrize(
    ("written", "value"),
    [
        *((word, True) for word in ("y", "on", "yes")),
        *((word, False) for word in ("n", "no")),
        ("1e3", 1000),
        ("08", 8),
        ("0o17", 15),
        ("0755", 493),
        ("1_000", 1000),
        ("0x1f", 31),
        *((text, text) for text in ("=", "12:30", "2026-01-01", "2026-01-01T00:00:00Z")),
        ("9223372036854775808", 9223372036854775808.0),
        ("{on: a, 80: b}", {"true": "a", "80": "b"}),
    ],
)
def test_a_scalar_is_stored_as_kubectl_would_send_it(written, value):
    stored = check(widget(f"anything: {written}")).stored["spec"]["anything"]
    assert (type(stored), stored) == (type(value), value)


def test_a_whole_float_is_an_integer():
    assert repr(check(widget("size: 1.0")).stored["spec"]["size"]) == "1"


def test_infinity_is_an_error_at_its_place():
    report = check(widget("anything: .inf"))
    assert (report.exit_code, report.places) == (2, ["new.yaml:5:13"])


@pytest.mark.parametrize(
    ("manifest", "hint"),
    [
        (widget("version: 4.20"), '4.20 is read as a number; quote it: "4.20"'),
        (widget("version: no # comment"), 'no is read as a boolean; quote it: "no"'),
        (
            widget(metadata="name: one, labels: {v: 010}"),
            '010 is read as a number; quote it: "010"',
        ),
    ],
)
def test_unquoted_text_is_refused_with_the_hint_to_quote_it(manifest, hint):
    report = check(manifest)
    assert (report.exit_code, report.findings[0]["hint"]) == (1, hint)


def test_a_number_that_is_merely_wrong_gets_no_hint():
    assert "hint" not in check(widget("size: 11")).finding
