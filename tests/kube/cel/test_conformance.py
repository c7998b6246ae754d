"""google/cel-spec's cases. An excluded one is run too, to show that its exclusion is still due."""

import math
import re
from collections import Counter

import pytest

from tests.kube.cel.spec_cases import ERROR, read_cases
from tests.support.paths import CORPUS
from upgradegate._kube.cel.errors import CompileError, EvaluationError
from upgradegate._kube.cel.program import Program

MESSAGES = "needs protobuf messages"
# Why a case does not apply, and a pattern for the names of those cases. Where the reason is
# the server's behaviour, tests/schema/test_rule_differential.py shows that we share it.
EXCLUSIONS = {
    "needs undeclared names to compile, and Kubernetes refuses them": (
        "basic/.*/unbound_is_runtime_error|parse/receiver_function_names/.*"
    ),
    "Kubernetes does not enable back-quoted field names": "fields/quoted_map_fields/.*",
    "Kubernetes pins the strings extension before `reverse`": "string_ext/reverse/.*",
    "Kubernetes pins the strings extension before this formatting": (
        "string_ext/format/(.*scientific.*|.*fixed-point clause with u?int|.* support for decimal"
        "|.* infinity support for fixed-point|(list|map) support.*"
        "|dyntype (NaN/infinity support|support for (lists|maps)))"
    ),
    "the server answers -1 for a start past the end": (
        "string_ext/value_errors/(last)?indexof_out_of_range"
    ),
    "the server allows double and repeated keys in a map literal": (
        "fields/qualified_identifier_resolution/map_(key_float|value_repeat_key.*)"
    ),
    "the server refuses IPv4-mapped addresses": "network_ext/ipv4/ipv4_(not_)?equals_ipv6",
    "the server finds no field in a scalar, without an error": (
        "optionals/optionals/map_(null_entry_no_such_key|present_key_invalid_field)"
    ),
    "the server gives a duration's total milliseconds": (
        "timestamps/duration_converters/get_milliseconds"
    ),
}
CASES = list(read_cases(CORPUS))


def exclusion(case):
    if case.builds_message:
        return MESSAGES
    return next((why for why, names in EXCLUSIONS.items() if re.fullmatch(names, case.name)), None)


def outcome(case):
    try:
        return Program(case.expression, variables=case.bindings).evaluate(case.bindings)
    except EvaluationError:
        return ERROR
    except CompileError:
        # Without a check, the specification leaves such an error to the run time.
        return ERROR if "disable_check" in case.raw else CompileError


def identical(actual, expected):
    if type(actual) is not type(expected):
        return False
    if isinstance(expected, list):
        return len(actual) == len(expected) and all(map(identical, actual, expected))
    if isinstance(expected, dict):
        return actual.keys() == expected.keys() and all(
            identical(actual[key], value) for key, value in expected.items()
        )
    if isinstance(expected, float) and math.isnan(expected):
        return math.isnan(actual)
    return actual == expected


def cases(*, excluded):
    return [pytest.param(c, id=c.name) for c in CASES if bool(exclusion(c)) == excluded]


@pytest.mark.parametrize("case", cases(excluded=False))
def test_applicable_case(case):
    actual = outcome(case)
    assert identical(actual, case.expected), f"{case.expression} gave {actual!r}"


@pytest.mark.parametrize("case", cases(excluded=True))
def test_excluded_case(case):
    if exclusion(case) == MESSAGES:
        with pytest.raises(CompileError, match="undeclared reference"):
            Program(case.expression, variables=())
    else:
        assert not identical(outcome(case), case.expected)


@pytest.mark.usefixtures("corpus")
def test_every_case_is_read_and_every_reason_is_used():
    reasons = Counter(map(exclusion, CASES))
    assert reasons.total() == 1574
    assert set(reasons) == {None, MESSAGES, *EXCLUSIONS}
