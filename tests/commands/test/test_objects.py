"""Cases that are written as a named object and patches to it."""

from pathlib import Path

import pytest

from upgradegate._commands.test.suite import only_document, read_suite
from upgradegate._kube.files.source import Source

HEAD = """\
crd: crd.yaml
objects:
  plain: |
    apiVersion: example.com/v1
    kind: Backup
    metadata: {name: nightly}
    spec:
      volume: data
  single: [plain, {spec: {copies: 1}}]
  loop: [plain, loop]
tests:
"""
CASE_LINE = HEAD.count("\n") + 2


def suite(*cases):
    section = "onUpdate" if "updated" in cases[0] else "onCreate"
    return f"{HEAD}  {section}:\n" + "".join(f"  - {{{case}}}\n" for case in cases)


def spec_of(initial):
    text = suite(f"initial: {initial}")
    return read_suite(only_document(Source("suite", text))).cases[0].initial["spec"]


@pytest.mark.parametrize(
    ("initial", "spec"),
    [
        ("plain", {"volume": "data"}),
        ("[single, {spec: {volume: null}}]", {"copies": 1}),
        ("[plain, 'spec: {volume: logs}']", {"volume": "logs"}),
        ("[{spec: [a, {b: 1, c: 2}]}, {spec: {$1: {b: null}}}]", ["a", {"c": 2}]),
        ("[{spec: {volume: null}}]", {"volume": None}),
        ("[plain, {spec: {volume: {$repeat: ab, $times: 2}}}]", {"volume": "abab"}),
        (
            "[{spec: {$repeat: [{a: $n, b: x$n}], $times: 2}}]",
            [{"a": 1, "b": "x1"}, {"a": 2, "b": "x2"}],
        ),
        ("[{spec: {$repeat: {$n: {$repeat: a, $times: 2}}, $times: 2}}]", {"1": "aa", "2": "aa"}),
        ("[{spec: {$repeat: $n, other: $n}}]", {"$repeat": "$n", "other": "$n"}),
    ],
)
def test_parts_are_merged_in_order(initial, spec):
    assert spec_of(initial) == spec


@pytest.mark.parametrize("quote", ["", "'"])
def test_an_object_that_is_written_whole_reserves_no_key(quote):
    whole = (
        quote + "{a: {$repeat: [$n], $times: 2}, b: {$repeat: 1, $times: x}, c: {$0: d}}" + quote
    )
    meant = {"a": {"$repeat": ["$n"], "$times": 2}, "b": {"$repeat": 1, "$times": "x"}}
    meant["c"] = {"$0": "d"}
    text = suite(
        f"initial: {whole}, updated: {whole}, expected: {whole}",
        f"initial: {whole}, updated: [initial, {{}}], expected: updated",
    )
    for case in read_suite(only_document(Source("suite", text))).cases:
        assert case.initial == case.updated == case.expected == meant


def test_an_object_may_build_on_those_before_it_in_its_case(run):
    text = suite(
        "initial: single, updated: [initial, {spec: {copies: 2}}], expected: updated",
        "initial: plain, updated: [initial, {spec: {volume: b}}], expectedError: is immutable",
    )
    assert run("--strict", suite=text).output == "2 passed, 0 failed\n"


@pytest.mark.parametrize(
    ("initial", "points_at", "says"),
    [
        ("plian", "plian", 'did you mean "plain"?'),
        ("[plain, initial]", "initial]", 'no object is called "initial"'),
        ("[plain, 7]", "7", "an object is a mapping"),
        ("[{spec: [a]}, {spec: {$1: b}}]", "$1", "have no item 1"),
        ("[]", "[]", "an object is a mapping"),
        ("[plain, 'a: [']", "'a", "in the text of a part"),
        ("[plain, {spec: {$repeat: 1, $times: 2}}]", "$repeat", "takes a text"),
        ("[plain, {spec: {$repeat: a, $times: true}}]", "$times", "a whole number"),
        ("[{a: {$repeat: [{$repeat: a, $times: 9999}], $times: 999}}]", "$times: 999}", "3 MiB"),
    ],
)
def test_a_mistake_fails_its_case_at_its_place(run, initial, points_at, says):
    text = suite(f"initial: {initial}", "initial: plain")
    column = text.splitlines()[CASE_LINE - 1].index(points_at) + 1
    output = run(suite=text).output
    assert output.startswith(f"a.testsuite.yaml:{CASE_LINE}:{column}: error:")
    assert says in output
    assert output.endswith("1 passed, 1 failed\n")


def test_an_object_cannot_be_built_from_itself(run):
    assert "loop -> loop" in run(suite=suite("initial: loop")).output


def test_a_dropped_field_is_reported_once_where_it_was_written(run):
    text = suite("initial: single", "initial: [plain, {spec: {copise: 1}}]")
    text = text.replace("      volume: data\n", "      volume: data\n      colour: red\n")
    lines = run(suite=text).output.splitlines()
    assert [line.split(": warning")[0] for line in lines if "is dropped" in line] == [
        "a.testsuite.yaml:9:7",
        f"a.testsuite.yaml:{CASE_LINE + 2}:31",
    ]


def test_update_writes_what_is_stored_as_a_patch(run):
    text = (
        suite("initial: plain", "initial: single") + "  - initial: [plain, {spec: {copies: 0}}]\n"
    )
    assert run("--update", suite=text).exit_code == 0
    assert Path("a.testsuite.yaml").read_text().splitlines()[CASE_LINE - 1 :] == [
        "  - {initial: plain, expected: [initial, {spec: {copies: 3}}]}",
        "  - {initial: single, expected: initial}",
        "  - initial: [plain, {spec: {copies: 0}}]",
        "    expectedError: 'spec.copies: Invalid value: 0: spec.copies in body should be greater "
        "than or equal to 1'",
    ]


def test_a_suite_that_keeps_anchors_under_objects_still_runs(run):
    anchors = "objects: [&a {apiVersion: example.com/v1, kind: Backup, spec: {volume: data}}]"
    result = run(suite=f"crd: crd.yaml\n{anchors}\ntests: {{onCreate: [initial: *a]}}")
    assert result.exit_code == 0
    assert "objects must be a mapping" in result.output
