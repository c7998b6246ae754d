import pytest

from upgradegate._kube.cel.checker import check
from upgradegate._kube.cel.checker.constants import preparation_fault
from upgradegate._kube.cel.checker.environment import authorization, declared_functions
from upgradegate._kube.cel.checker.types import DYN, INT, STRING, Type, list_of, map_of
from upgradegate._kube.cel.errors import CompileError
from upgradegate._kube.cel.library import find_overloads
from upgradegate._kube.releases import DEFAULT_RELEASE

VARIABLES = {
    "s": STRING,
    "i": INT,
    "d": DYN,
    "names": list_of(STRING),
    "counts": map_of(STRING, INT),
    "o": Type("Thing", field={"name": STRING}.get),
}


@pytest.mark.parametrize(
    ("source", "result"),
    [
        ("i + 1", "int"),
        ("d + d", "dyn"),
        ("d + 1", "int"),
        ("d.anything", "dyn"),
        ("counts.key", "int"),
        ("[]", "list(dyn)"),
        ("[[], names]", "list(list(string))"),
        ("[] + names", "list(string)"),
        ("true ? i : d", "dyn"),
        ("o == null", "bool"),
        ("o.?name", "optional_type(string)"),
        ("names[?0].orValue('')", "string"),
        ("[?o.?name]", "list(string)"),
        ("o.?name.optMap(n, n.size())", "optional_type(int)"),
        ("names.map(n, n.size())", "list(int)"),
        ("names.map(i, i)", "list(string)"),
        ("counts.filter(k, true)", "list(string)"),
        ("names.transformMap(n, v, v)", "map(int, string)"),
        ("type(i)", "type(int)"),
        ("net.IP", "type(net.IP)"),
        ("cidr(s).ip()", "net.IP"),
        ("format.uri().validate(s)", "optional_type(list(string))"),
    ],
)
def test_infers(source, result):
    assert str(check(source, VARIABLES, DEFAULT_RELEASE.cel).result) == result


@pytest.mark.parametrize(
    ("source", "complaints"),
    [
        ("other.a.b + 1", ["undeclared reference to 'other' (in container '')"]),
        ("o.age", ["undefined field 'age'"]),
        ("s.length", ["type 'string' does not support field selection"]),
        ("names.sum()", ["found no matching overload for 'sum' applied to 'list(string).()'"]),
        ("s == null", ["found no matching overload for '_==_' applied to '(string, null)'"]),
        ("i && s", [f"expected type 'bool' but found '{found}'" for found in ("int", "string")]),
        ("{1: 'a', 2: 3}", ["expected type 'string' but found 'int'"]),
        ("[?s]", ["expected type 'optional_type(string)' but found 'string'"]),
        ("names.sortBy(n, n)", ["undeclared reference to 'sortBy' (in container '')"]),
        ("duration('soon')", ["invalid duration argument"]),
        ("'%s %s'.format([1])", ["index 1 out of range"]),
        ("''.format([1])", ["too many arguments supplied to string.format (expected 0, got 1)"]),
        (
            "'%z'.format([1])",
            ['could not parse formatting clause: unrecognized formatting clause "z"'],
        ),
    ],
)
def test_refuses(source, complaints):
    with pytest.raises(CompileError) as refusal:
        check(source, VARIABLES, DEFAULT_RELEASE.cel)
    assert [issue.message for issue in refusal.value.issues] == complaints


def test_a_constant_that_cannot_be_converted_is_found_before_any_data():
    fault = preparation_fault(check("i == int('x')", VARIABLES, DEFAULT_RELEASE.cel))
    assert fault == "type conversion error from 'string' to 'int'"
    assert preparation_fault(check("i == int(s)", VARIABLES, DEFAULT_RELEASE.cel)) is None


def test_a_type_that_doubles_at_each_step_is_refused():
    with pytest.raises(CompileError, match="the type has more than 1000 parts"):
        check("names" + ".map(a, {a: a})" * 60, VARIABLES, DEFAULT_RELEASE.cel)


def test_every_declared_function_can_be_run():
    done_by_the_compiler = {"or", "orValue"}
    needing_an_authorizer = {signature.name for signature in authorization()}
    missing = [
        signature
        for name, signatures in declared_functions(DEFAULT_RELEASE.cel).items()
        if name.replace(".", "").isalnum()
        and name not in done_by_the_compiler | needing_an_authorizer
        for signature in signatures
        if not any(
            (overload.is_method, len(overload.parameters))
            == (signature.is_method, len(signature.params))
            for overload in find_overloads(name)
        )
    ]
    assert missing == []
