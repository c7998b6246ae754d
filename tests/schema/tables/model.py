"""A table is one CRD, some writes to it, and kube-apiserver's answer to each."""

from dataclasses import dataclass, field

from tests.support.crds import crd_of, served, served_open, with_fields
from upgradegate import Validator

# The release whose wording the tables have.
RELEASE = "1.34"
AS_SENT = "stored as it was sent"
_NEEDS_A_CLOCK_OR_STORAGE = ("uid", "resourceVersion", "creationTimestamp", "managedFields")

TEXT = {"type": "string"}
SHORT = {"type": "string", "maxLength": 2}
INTEGER = {"type": "integer"}
NUMBER = {"type": "number"}
ANYTHING = {"x-kubernetes-preserve-unknown-fields": True}


def list_of(items, **keywords):
    return {"type": "array", "items": items, **keywords}


def set_of(items, **keywords):
    return list_of(items, **keywords) | {"x-kubernetes-list-type": "set"}


def keyed_by(*keys, **fields):
    """A map list, whose keys are strings."""
    items = with_fields(**dict.fromkeys(keys, TEXT), **fields) | {"required": list(keys)}
    return list_of(items) | {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": [*keys]}


def map_of(values, **keywords):
    return {"type": "object", "additionalProperties": values, **keywords}


def ruled(schema, rule, **options):
    return schema | {"x-kubernetes-validations": [{"rule": rule, **options}]}


@dataclass(frozen=True)
class Case:
    """A create, or with `old` an update. Objects leave out their type, and may leave out metadata.

    `expected` is AS_SENT, the stored object, an error, or a list of errors in any order. Stored
    metadata is compared only where it is given.
    """

    name: str
    sent: dict
    expected: object
    old: dict | None = None
    warnings: tuple = ()
    to_status: bool = False
    field_validation: str = "strict"

    @property
    def expected_answer(self):
        expected = self.sent if self.expected is AS_SENT else self.expected
        if isinstance(expected, dict):
            return {"stored": expected, "warnings": sorted(self.warnings)}
        return refusal([expected] if isinstance(expected, str) else expected)

    def acceptance(self, stored, warnings):
        stored = _without(stored, ("apiVersion", "kind"))
        metadata = _without(stored.pop("metadata"), _NEEDS_A_CLOCK_OR_STORAGE)
        if isinstance(self.expected, dict) and "metadata" in self.expected:
            stored["metadata"] = metadata
        return {"stored": stored, "warnings": sorted(warnings)}


def refusal(errors):
    return {"errors": sorted(errors)}


def _without(mapping, keys):
    return {key: value for key, value in mapping.items() if key not in keys}


@dataclass(frozen=True)
class Table:
    """`fields` are the schemas of an object's top-level fields."""

    name: str
    fields: dict
    cases: list
    subresources: dict = field(default_factory=dict)
    scope: str = "Namespaced"

    @property
    def group(self):
        return f"{self.name}.example.com"

    @property
    def crd(self):
        version = served("v1", with_fields(**self.fields), subresources=self.subresources)
        return crd_of("Widget", self.group, version, served_open("unchecked"), scope=self.scope)

    def whole(self, content, version="v1"):
        identity = {"apiVersion": f"{self.group}/{version}", "kind": "Widget"}
        return {**identity, "metadata": {"name": "a"}, **content}

    def our_answer(self, case, release=RELEASE):
        validator = Validator(
            self.crd, kube_version=release, field_validation=case.field_validation
        )
        if case.old is None:
            result = validator.create(self.whole(case.sent))
        else:
            write = validator.update_status if case.to_status else validator.update
            result = write(self.whole(case.sent), old=self.whole(case.old))
        if result:
            return case.acceptance(result.stored, result.warnings)
        if result.errors[0].reason in ("BadRequest", "UnknownField"):
            return refusal([result.message])
        return refusal(error.message for error in result.errors)


def by_field(name, **fields):
    """A table from `field=[schema, *rows]`, where each row writes that one top-level field.

    A row is `(value, expected)` for a create, and `(old value, value, expected)` for an update.
    `expected` is AS_SENT, `stored(value)`, an error, or a list of errors.
    """
    cases = [_case(key, *row) for key, (_, *rows) in fields.items() for row in rows]
    return Table(name, {key: schema for key, (schema, *_) in fields.items()}, cases)


@dataclass(frozen=True)
class _Stored:
    value: object
    warnings: tuple


def stored(value, *warnings):
    return _Stored(value, warnings)


def _case(key, *row):
    *values, expected = row
    name = f"{key} {' to '.join(repr(value)[:60] for value in values)}"
    old = {key: values[0]} if len(values) == 2 else None
    if isinstance(expected, _Stored):
        return Case(name, {key: values[-1]}, {key: expected.value}, old, expected.warnings)
    return Case(name, {key: values[-1]}, expected, old)


def undecodable(cause):
    return f'Widget in version "v1" cannot be handled as a Widget: {cause}'


def unknown(*paths):
    listed = ", ".join(f'unknown field "{path}"' for path in paths)
    return undecodable(f"strict decoding error: {listed}")


def too_long(path):
    """The error for a SHORT string."""
    return f"{path}: Too long: may not be more than 2 bytes"


def in_body(path, value, complaint):
    """The wording that most OpenAPI keywords share. `value` is as the server prints it."""
    return f"{path}: Invalid value: {value}: {path} in body {complaint}"


def wrong_type(path, wanted, found):
    return in_body(path, f'"{found}"', f'must be of type {wanted}: "{found}"')
