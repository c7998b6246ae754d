"""One file of a catalogue, and what it says to an object."""

from collections.abc import Iterator
from typing import Any

import orjson
from jsonschema import Draft4Validator, validators
from jsonschema.exceptions import UnknownType
from referencing import Registry, Resource
from referencing.exceptions import Unresolvable
from referencing.jsonschema import specification_with

from upgradegate._kube.files import InputError, Source
from upgradegate._kube.objects import DataPath, JsonObject, same, value_at
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema import prepare
from upgradegate._schema.catalogue.keywords import Dialect, as_violation
from upgradegate._schema.catalogue.locations import Location
from upgradegate._schema.errors import ROOT, UnknownField, Violation, bad_request
from upgradegate._schema.metadata import (
    METADATA,
    MalformedMetadata,
    NameCheck,
    check_metadata,
    decode_metadata,
)
from upgradegate._schema.nulls import dropped_nulls
from upgradegate._schema.outcome import WriteResult
from upgradegate._schema.write import ABSENT

_JUNCTORS = ("allOf", "anyOf", "oneOf", "not")
# How jsonschema meets a keyword whose setting has the wrong shape.
_MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, UnknownType)


class JsonSchema:
    """Raises InputError, here or when it is used, if the file is no usable schema."""

    def __init__(self, location: Location, name: str, source: Source, release: KubeVersion) -> None:
        self._location, self._file, self._release = location, source.name, release
        self._root = _parse(source)
        declared = {"$schema": str(self._root.get("$schema"))}
        draft: Any = validators.validator_for(declared, default=Draft4Validator)
        self._dialect = Dialect(draft, release)
        self._specification = specification_with(draft.ID_OF(draft.META_SCHEMA) or "")
        uri = location.uri + name
        self._resources = {uri: self._as_resource(self._root)}
        registry: Registry[Any] = Registry(retrieve=self._retrieve)  # type: ignore[call-arg]
        registry = registry.with_resource(uri, self._resources[uri])
        self._validator = self._dialect.validator_class({"$ref": uri}, registry=registry)

    def may_describe(self, api_version: str) -> bool:
        """False if it names another group. Some layouts have only a group's first word."""
        types = self._root.get("x-kubernetes-group-version-kind")
        groups = [value_at(each, ["group"]) for each in types] if isinstance(types, list) else []
        return not groups or api_version.partition("/")[0] in groups

    def check(self, obj: JsonObject, old: JsonObject | None, name_rule: NameCheck) -> WriteResult:
        """The faults in an object, less those in values that `old` has too."""
        errors, unknown = self._check_metadata(obj, name_rule)
        for failure in self._failures(obj):
            parts = tuple(failure.absolute_path)
            if failure.validator == "additionalProperties":
                path = ROOT.join((*parts, failure.message))
                if path.parts[0] not in ("apiVersion", "kind", "metadata"):
                    unknown.append(UnknownField(path, failure.schema.get("properties", ())))
            # Most kinds have a status subresource, which discards the status of a manifest.
            elif parts[:1] != ("status",) and not _is_unchanged(obj, old, parts):
                errors.append(as_violation(failure))
        return WriteResult(None, errors, unknown_fields=unknown)

    def dropped_nulls(self, obj: JsonObject) -> list[DataPath]:
        """The nulls that a create drops, and that server-side apply refuses."""
        return [
            path for path in dropped_nulls(self._root, obj) if path[0] not in ("metadata", "status")
        ]

    def _check_metadata(
        self, obj: JsonObject, name_rule: NameCheck
    ) -> tuple[list[Violation], list[UnknownField]]:
        try:
            metadata, unknown = decode_metadata(obj.get("metadata"), METADATA)
        except MalformedMetadata as error:
            return [bad_request(error.path, str(error))], []
        ready = prepare.for_create({"metadata": metadata}, namespaced=True, has_status=False)
        return list(check_metadata(ready["metadata"], METADATA, name_rule, self._release)), unknown

    def _failures(self, obj: JsonObject) -> Iterator[Any]:
        self._dialect.start()
        try:
            yield from self._validator.iter_errors(obj)
        except Unresolvable as error:
            raise self._unresolved(error) from None
        except RecursionError:
            raise InputError(self._file, "its references never end") from None
        except _MALFORMED as error:
            cause = str(error).partition("\n")[0].removesuffix(" for validator with schema:")
            raise InputError(self._file, f"this is no usable JSON Schema: {cause}") from None

    def _unresolved(self, error: Unresolvable) -> InputError:
        cause: BaseException | None = error
        while cause := cause and cause.__cause__:
            if isinstance(cause, InputError):
                return cause
        return InputError(self._file, f"the reference {error.ref} leads nowhere")

    def _retrieve(self, uri: str) -> Resource[Any]:
        if uri not in self._resources:
            name = self._location.name_of(uri)
            if name is None:
                raise InputError(self._file, f"a reference leads out of the location, to {uri}")
            if not (source := self._location.read(name)):
                raise InputError(self._file, f"it refers to {name}, which is not there")
            self._resources[uri] = self._as_resource(_parse(source))
        return self._resources[uri]

    def _as_resource(self, schema: JsonObject) -> Resource[Any]:
        try:
            _mend(schema)
        except RecursionError:
            raise InputError(self._file, "it is nested too deeply") from None
        return self._specification.create_resource(schema)


def _parse(source: Source) -> JsonObject:
    try:
        schema = orjson.loads(source.text)
    except orjson.JSONDecodeError as error:
        raise InputError(source.name, f"this is no JSON Schema: {error}") from None
    if not isinstance(schema, dict):
        raise InputError(source.name, "this is no JSON Schema: it holds no JSON object")
    return schema


def _mend(node: Any, *, is_branch: bool = False) -> None:
    """Take out what would make jsonschema leave our dialect, or refuse what a server accepts.

    The usual converter closes every object that has properties. That includes the branches of a
    junctor, which in a CRD only add constraints to some of their parent's fields.
    """
    if isinstance(node, list):
        for item in node:
            _mend(item, is_branch=is_branch)
    elif isinstance(node, dict):
        if isinstance(node.get("$schema"), str):
            del node["$schema"]
        is_open = is_branch or node.get("x-kubernetes-preserve-unknown-fields") is True
        if is_open and node.get("additionalProperties") is False:
            del node["additionalProperties"]
        for key, child in node.items():
            _mend(child, is_branch=is_branch or (key in _JUNCTORS and "properties" in node))


def _is_unchanged(obj: JsonObject, old: JsonObject | None, parts: tuple[Any, ...]) -> bool:
    return old is not None and same(value_at(obj, parts), value_at(old, parts, ABSENT))
