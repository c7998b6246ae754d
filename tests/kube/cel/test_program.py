"""Compiling and evaluating: errors, limits, bindings and threads."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.fuzzing import fuzz_cases
from upgradegate._kube.cel.errors import CompileError, CostLimitError, EvaluationError
from upgradegate._kube.cel.program import Program
from upgradegate._kube.releases import KubeVersion

DOUBLED = "[[1]]" + ".map(x, [x, x])" * 40
DOUBLED_MAP = "[[]]" + ".map(x, {'a': x, 'b': x})" * 40


def evaluate(source, **bindings):
    return Program(source, variables=bindings).evaluate(bindings)


def test_a_compile_error_points_at_each_place():
    with pytest.raises(CompileError) as raised:
        Program("a &&\n  b.shout()", variables=["a"])
    assert str(raised.value).splitlines() == [
        "ERROR: <input>:2:3: undeclared reference to 'b' (in container '')",
        " |   b.shout()",
        " | ..^",
        "ERROR: <input>:2:10: undeclared reference to 'shout' (in container '')",
        " |   b.shout()",
        " | .........^",
    ]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("true || shout(1)", "undeclared reference to 'shout'"),
        ("true || 'a'.startsWith()", "found no matching overload for 'startsWith'"),
        ("__import__('os')", "undeclared reference to '__import__'"),
        ("[1].all(x, true) && x", "undeclared reference to 'x'"),
        ("1" * 5000, "invalid int literal"),
        ("'" + "a" * 100_000 + "'", "code point size exceeds limit"),
        ("(" * 5000 + "1" + ")" * 5000, "recursion limit exceeded"),
        ("1" + " + 1" * 5000, "max recursion depth exceeded"),
        ("optional.none()" + ".optMap(x, x)" * 40, "max recursion depth exceeded"),
        ("$" * 50_000, "more errors were truncated"),
    ],
    ids=lambda value: value[:30],
)
def test_what_does_not_compile(source, message):
    with pytest.raises(CompileError, match=message):
        Program(source, variables=())


def test_long_and_deep_expressions_within_the_limits_run():
    assert evaluate(" && ".join(["x"] * 5000), x=True) is True
    assert evaluate("x" + " + x" * 200, x=1) == 201
    assert evaluate("[x].all(x, " * 30 + "x" + ")" * 30, x=True) is True


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x.__class__", "no such key: __class__"),
        ("x.a.upper", "no such key: upper"),
        ("x.list[-1]", "index out of bounds: -1"),
        ("x.list[true]", "unsupported index type 'bool' in list"),
        ("x.a ? 1 : 2", "no such overload"),
        ("x.list.all(n, n)", "no such overload"),
        ("true + 1", "no such overload: _+_"),
        ("x.a.matches('(')", "error parsing regexp: missing closing ): `(`"),
        ("[1, 'a'].sort()", "list elements must have the same type"),
        ("[1].slice(0, 2)", "cannot slice(0, 2), list is length 1"),
    ],
)
def test_evaluation_errors(source, message):
    with pytest.raises(EvaluationError) as raised:
        evaluate(source, x={"a": "text", "list": [1]})
    assert str(raised.value) == message


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("[dyn(true) == 1, [true] == [1], 1 in [true], true in {1: 0}]", [False] * 4),
        ("{1: 'a', true: 'b'}.map(key, type(key) == bool)", [False, True]),
        (r"['12\n', '٣', '12'].map(s, s.matches('^\\d+$'))", [False, False, True]),
        ("cel.bind(n, 2, cel.bind(n, n * n, n + 1))", 5),
        ("['10.0.0.1'].all(ip, ip.startsWith('1') && ip.isCanonical(ip))", True),
        ("['bb', 'a', 'cc'].sortBy(s, -size(s))", ["bb", "cc", "a"]),
        ("[[3, 1], [3]].flatten().distinct().sort().reverse()", [3, 1]),
        ("lists.range(4).slice(1, 3)", [1, 2]),
    ],
)
def test_values(source, expected):
    assert repr(evaluate(source)) == repr(expected)


@pytest.mark.parametrize(
    ("source", "minor", "expected"),
    [
        ("cidr('10.0.0.0/8').containsCIDR('10.1.0.0/16')", 32, False),
        ("cidr('10.0.0.0/8').containsCIDR('10.1.0.0/16')", 33, True),
        ("''.lastIndexOf('a')", 33, EvaluationError("index out of range: -1")),
        ("''.lastIndexOf('a')", 34, -1),
    ],
)
def test_functions_follow_the_release(source, minor, expected):
    assert repr(Program(source, features=KubeVersion(minor).cel).run(())[0]) == repr(expected)


@pytest.mark.parametrize(
    "source",
    [
        "items.all(a, items.all(b, items.all(c, true))) || true",
        "items.all(a, items.filter(b, false) == [])",
        "[text]" + ".map(s, s + s)" * 40,
        "[items]" + ".map(l, l + l)" * 40,
        "text.replace('', text)",
        "'%.999999999999f'.format([1.0])",
        "lists.range(9000000000000)",
        f"{DOUBLED} == {DOUBLED}",
        f"[{DOUBLED}].all(big, big == big)",
        f"{DOUBLED_MAP} != {DOUBLED_MAP}",
        f"{DOUBLED}[0] in {DOUBLED}",
        f"sets.contains({DOUBLED}, {DOUBLED})",
        f"({DOUBLED} + {DOUBLED}).distinct()",
        f"{DOUBLED}.indexOf(1)",
        f"{DOUBLED}.flatten(50)",
        f"{DOUBLED}.join()",
        f"'%s'.format({DOUBLED_MAP})",
        "quantity('1e999999999').add(1)",
    ],
    ids=lambda source: source[:30],
)
def test_a_runaway_expression_is_stopped(source):
    with pytest.raises(CostLimitError):
        evaluate(source, items=list(range(50_000)), text="x" * 100_000)


def test_a_binding_is_read_only_when_reached_and_its_own_errors_pass_through():
    class Unavailable(dict):
        def __missing__(self, name):
            raise TimeoutError(name)

    program = Program("near || far.field || true", variables=["near", "far"])
    assert program.evaluate(Unavailable(near=True)) is True
    with pytest.raises(TimeoutError, match="far"):
        program.evaluate(Unavailable(near=False))


def test_threads_can_share_a_program():
    program = Program("lists.range(3000).map(i, n).sum()", variables=["n"])
    with ThreadPoolExecutor(8) as pool:
        sums = list(pool.map(lambda n: program.evaluate({"n": n}), range(64)))
    assert sums == [n * 3000 for n in range(64)]


ATOMS = st.sampled_from(
    [
        *("0", "-1", "9223372036854775807", "2u", "1.5", "0.0/0.0", "1e308*9.0", "true", "null"),
        *("''", "'é%s%.2e'", "'9:99999999999999999'", r"b'\xff'", "[]", "{}", "{true: 1}", "int"),
        *("timestamp(0)", "duration('1h')", "optional.none()", "optional.of([1])", "ip('::')"),
        *("cidr('::/0')", "url('/')", "quantity('1e400')", "semver('1.0.0')", "format.uri()"),
    ]
)
FUNCTIONS = ["size", "int", "uint", "double", "string", "bytes", "timestamp", "duration", "type"]
FUNCTIONS += ["optional.ofNonZeroValue", "optional.unwrap", "lists.range", "sign", "quantity"]
METHODS = ["sum", "min", "isSorted", "sort", "distinct", "flatten", "join", "asApproximateFloat"]
BINARY_METHODS = ["format", "indexOf", "split", "findAll", "getHours", "orValue", "add", "charAt"]
FORMS = [
    *(f"{name}(A)" for name in FUNCTIONS),
    *(f"(A).{name}()" for name in METHODS),
    *(f"(A).{name}(B)" for name in BINARY_METHODS),
    *(f"(A) {operator} (B)" for operator in ["+", "-", "*", "/", "%", "<", "==", "in", "&&"]),
    *("-(A)", "(A)[B]", "(A)[?B]", "(A).f", "has((A).f)", "[A, B]", "[?A]", "{A: B}"),
    *("(A).map(x, B)", "(A).transformMapEntry(k, v, B)", "(A).sortBy(x, B)", "'%s'.format([A])"),
    *("sets.contains(A, B)", "(A).transformMap(k, v, B)", "(A) in [1, 'a']"),
]
EXPRESSIONS = st.recursive(
    ATOMS,
    lambda inner: st.builds(
        lambda form, a, b: re.sub(r"\b[AB]\b", lambda hole: a if hole[0] == "A" else b, form),
        st.sampled_from(FORMS),
        inner,
        inner,
    ),
    max_leaves=8,
)


@settings(max_examples=fuzz_cases(500))
@given(EXPRESSIONS)
def test_ill_typed_expressions_raise_only_evaluation_errors(source):
    _, cost = Program(source, variables=()).run(())
    assert cost >= 0


@settings(max_examples=fuzz_cases(300))
@given(st.text("ab1.0xu'\"\\()[]{}?:,!-+=&|<` \né", max_size=20))
def test_any_text_compiles_or_gives_a_compile_error(source):
    with suppress(CompileError):
        assert Program(source, variables="ab").source == source
