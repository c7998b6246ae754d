"""The Python API's names, signatures and fields."""

import inspect

import pytest

import upgradegate
from tests.released.holding import FILES, read
from upgradegate import InputError, Validator, diff_crds, read_objects

CRD = FILES / "backups.crd.yaml"
# Each call, with stand-ins for the released parameters.
SIGNATURES = {
    Validator: lambda *crds, kube_version="", field_validation="": None,
    Validator.create: lambda self, obj: None,
    Validator.update: lambda self, obj, *, old: None,
    Validator.update_status: lambda self, obj, *, old: None,
    diff_crds: lambda old, new, *, objects=(), kube_version="": None,
    read_objects: lambda path: None,
}


def backup(**spec):
    identity = {"apiVersion": "example.com/v1", "kind": "Backup", "metadata": {"name": "a"}}
    return {**identity, "spec": {"volume": "data", **spec}}


def test_names():
    names = "CrdChange FieldError InputError Result Validator diff_crds read_objects"
    assert {*names.split()} <= {*upgradegate.__all__}


@pytest.mark.parametrize("function", SIGNATURES, ids=lambda function: function.__qualname__)
def test_a_signature_gains_only_optional_parameters(function):
    def is_required(parameter):
        return parameter.default is parameter.empty and "VAR" not in parameter.kind.name

    now = inspect.signature(function).parameters
    released = inspect.signature(SIGNATURES[function]).parameters
    for index, (name, parameter) in enumerate(released.items()):
        assert now[name].kind == parameter.kind
        assert parameter.kind == parameter.KEYWORD_ONLY or list(now)[index] == name
    required = [{name for name in each if is_required(each[name])} for each in (now, released)]
    assert required[0] <= required[1]


@pytest.mark.parametrize("source", [CRD, str(CRD), read(CRD)], ids=["path", "text", "mapping"])
def test_writes(source):
    validator = Validator(source, kube_version="1.33")
    created = validator.create(backup())
    assert (bool(created), created.errors, created.message, created.warnings) == (True, (), "", ())
    assert created.stored["spec"] == {"volume": "data", "copies": 3}
    done = validator.update_status(backup() | {"status": {"phase": "Done"}}, old=created.stored)
    assert done.stored["status"] == {"phase": "Done"}

    refused = validator.update(backup(volume="logs"), old=created.stored)
    assert (bool(refused), refused.stored) == (False, None)
    message = 'spec.volume: Invalid value: "string": volume is immutable'
    [error] = refused.errors
    assert (error.field, error.path) == ("spec.volume", ("spec", "volume"))
    assert (error.reason, error.message) == ("FieldValueInvalid", message)
    assert refused.message == f'Backup.example.com "a" is invalid: {message}'


def test_field_validation():
    def create(**options):
        return Validator(CRD, **options).create(backup(colour="red"))

    assert create() == create(field_validation="strict")
    assert [error.reason for error in create().errors] == ["UnknownField"]
    assert create(field_validation="warn").warnings == ('unknown field "spec.colour"',)
    assert create(field_validation="ignore").warnings == ()


@pytest.mark.parametrize(
    "kind",
    [
        "config.openshift.io/v1 ClusterVersion",
        "olm.operatorframework.io/v1 ClusterExtension",
        "olm.operatorframework.io/v1 ClusterExtensionRevision",
        "olm.operatorframework.io/v1 ClusterObjectSet",
    ],
)
def test_a_bundled_crd(kind):
    identity = dict(zip(("apiVersion", "kind"), kind.split(), strict=True))
    assert "Required value" in Validator().create(backup() | identity | {"spec": {}}).message


def test_diff_crds(folder):
    [change] = diff_crds(read(CRD), "next.crd.yaml")
    assert (change.is_breaking, change.code, change.field) == (True, "NowRefused", "spec.copies")
    assert (type(change.subject), type(change.message), type(change.detail)) == (str, str, str)
    steps = [(step["crd"], step["accepted"]) for step in change.witness]
    assert steps == [("old", True), ("new", False)]
    assert len(diff_crds(CRD, "next.crd.yaml", objects=[backup(copies=1)])) == 2


def test_a_release_that_is_too_new_warns():
    with pytest.warns(UserWarning, match="1.99"):
        Validator(kube_version="1.99")


def test_files_and_exceptions(folder):
    assert read_objects("valid.yaml") == [backup()]
    with pytest.raises(InputError) as raised:
        read_objects(folder / "broken.yaml")
    error = raised.value
    assert (error.file, type(error.cause)) == (str(folder / "broken.yaml"), str)
    assert tuple(error.position) == (error.position.line, error.position.column)
    with pytest.raises(LookupError):
        Validator().create(backup())
    with pytest.raises(ValueError, match="next"):
        Validator(kube_version="next")
    with pytest.raises(TypeError):
        Validator(CRD).create(backup(copies={1}))
