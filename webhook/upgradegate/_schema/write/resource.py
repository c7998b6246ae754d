"""Create, update and status update: decode, prepare, validate, run the rules, read back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from typing import Any

import orjson

from upgradegate._kube.go.text import quote
from upgradegate._kube.objects import JsonObject
from upgradegate._kube.releases import Feature, KubeVersion
from upgradegate._schema.errors import (
    ROOT,
    BadRequest,
    FieldPath,
    Reason,
    UnknownField,
    Violation,
    aggregate,
    bad_request,
    invalid,
)
from upgradegate._schema.tree import Schema, reaches
from upgradegate._schema.write import prepare
from upgradegate._schema.write.defaulting import apply_defaults
from upgradegate._schema.write.embedded import check_embedded, decode_embedded
from upgradegate._schema.write.list_types import check_list_types
from upgradegate._schema.write.metadata import (
    METADATA,
    MalformedMetadata,
    check_metadata_write,
    decode_metadata,
    finalizer_warnings,
)
from upgradegate._schema.write.openapi import check_openapi
from upgradegate._schema.write.openapi.formats import Formats
from upgradegate._schema.write.pruning import prune
from upgradegate._schema.write.ratchet import ABSENT, old_field
from upgradegate._schema.write.rules.check import check_rules, has_rules
from upgradegate._schema.write.scale import check_scale
from upgradegate._schema.write.unknown import IsUnknown, is_about_unknown, marked


class FieldValidation(StrEnum):
    """What becomes of a write with unknown fields. They are never stored."""

    STRICT = "strict"
    WARN = "warn"
    IGNORE = "ignore"


@dataclass(frozen=True)
class WriteResult:
    """The server's answer to one write.

    `stored` is the object as it reads back, or None if the write is refused with `message`.

    `unknown_fields` lists the pruned fields whatever the field validation was.
    """

    stored: JsonObject | None
    errors: list[Violation] = field(default_factory=list)
    message: str = ""
    unknown_fields: list[UnknownField] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


MAX_REQUEST_BYTES = 3 * 2**20
_Check = Callable[[JsonObject, Any], list[Violation]]
_TAKEN_FOR_A_LIST = "*unstructured.Unstructured is not a list: no Items field in this object"


# Rules may assume that types, sizes, enums and required fields hold.
_STOPS_RULES = {
    Reason.TYPE_INVALID,
    Reason.TOO_LONG,
    Reason.TOO_MANY,
    Reason.NOT_SUPPORTED,
    Reason.REQUIRED,
}
RULES_NOT_CHECKED = invalid(
    ROOT,
    None,
    "some validation rules were not checked because the object was invalid; "
    "correct the existing errors to complete validation",
)


@dataclass(frozen=True, kw_only=True)
class WritePath:
    """The endpoint of one version of a custom resource.

    No method changes its arguments. `old` is a stored object; it need not be valid.
    """

    group: str
    version: str
    kind: str
    plural: str
    namespaced: bool
    schema: Schema
    has_status: bool
    scale: JsonObject | None
    storage_schema: Schema | None
    """The schema of another version, if objects are stored under it with no conversion."""
    deprecation: str
    """The warning that every write gets, or an empty string."""
    kube_version: KubeVersion
    is_unknown: IsUnknown | None = None
    """Tells the text that only stands for a value."""
    always_ratchets: bool = False
    """Whether a status write ratchets even in a release whose server's does not."""

    @property
    def api_version(self) -> str:
        return f"{self.group}/{self.version}"

    def create(
        self, obj: JsonObject, fields: FieldValidation = FieldValidation.STRICT
    ) -> WriteResult:
        ready = partial(prepare.for_create, namespaced=self.namespaced, has_status=self.has_status)
        return self._write(obj, ABSENT, fields, ready, self._check_object)

    def update(
        self, obj: JsonObject, old: JsonObject, fields: FieldValidation = FieldValidation.STRICT
    ) -> WriteResult:
        old = self.read(old)
        ready = partial(prepare.for_update, old=old, has_status=self.has_status)
        return self._write(obj, old, fields, ready, self._check_object)

    def update_status(
        self, obj: JsonObject, old: JsonObject, fields: FieldValidation = FieldValidation.STRICT
    ) -> WriteResult:
        old = self.read(old)
        if not self.has_status:
            name = quote(old["metadata"].get("name", ""))
            missing = f"{self.plural}.{self.group} {name} not found"
            return _refusal(ROOT.child("status"), missing)
        ready = partial(prepare.for_status_update, old=old)
        ratchets = self._ratchets_status
        return self._write(obj, old, fields, ready, self._check_status, ratchets=ratchets)

    @property
    def _ratchets_status(self) -> bool:
        return self.always_ratchets or self.kube_version.has(Feature.STATUS_RATCHETS)

    def read(self, stored: JsonObject) -> JsonObject:
        """A stored object as it reads back today: pruned and defaulted."""
        obj = self._through_storage(stored)
        try:
            metadata = decode_metadata(obj.get("metadata"), METADATA)[0]
        except MalformedMetadata:
            metadata = {}
        metadata = prepare.placed({"generation": 1, **metadata}, namespaced=self.namespaced)
        return obj | {"apiVersion": self.api_version, "kind": self.kind, "metadata": metadata}

    def _write(
        self,
        sent: JsonObject,
        old: Any,
        fields: FieldValidation,
        ready: Callable[[JsonObject], JsonObject],
        check: _Check,
        *,
        ratchets: bool = True,
    ) -> WriteResult:
        if refusal := refusal_by_size(sent):
            return refusal
        try:
            prepare.require_type(sent, self.api_version)
            obj, unknown = self._decode(sent)
            if unknown and fields is FieldValidation.STRICT:
                return self._refuse_unknown(unknown)
            obj = ready(obj)
        except MalformedMetadata as error:
            return _refusal(error.path, self._cannot_handle(str(error)))
        except BadRequest as error:
            return _refusal(error.path, str(error))

        warnings = [self.deprecation] if self.deprecation else []
        if fields is FieldValidation.WARN:
            warnings += map(str, unknown)
        warnings += prepare.drop_repeated_owners(obj["metadata"])

        errors, ratcheted = self._validate(obj, old, check)
        if not ratchets:
            errors, ratcheted = errors + ratcheted, []
        warnings += dict.fromkeys(error.render(self.kube_version) for error in ratcheted)
        if errors:
            return WriteResult(None, errors, self._invalid(obj, errors), unknown, warnings)
        if type(obj.get("items")) is list:
            # The server stores the object, and then fails on its own answer.
            return _refusal(ROOT.child("items"), _TAKEN_FOR_A_LIST)
        if "finalizers" in obj["metadata"]:
            old_metadata = {} if old is ABSENT else old["metadata"]
            warnings += finalizer_warnings(obj["metadata"], old_metadata, self.kube_version)
        return WriteResult(self._read_back(obj), [], "", unknown, warnings)

    def _validate(
        self, obj: JsonObject, old: Any, check: _Check
    ) -> tuple[list[Violation], list[Violation]]:
        """The errors, and the violations of rules that are let through as unchanged."""
        if is_unknown := self.is_unknown:
            obj, old = marked(obj, is_unknown), marked(old, is_unknown)
        if obj["kind"] == self.kind:
            errors = check(obj, old)
        else:
            errors = [invalid(ROOT.child("kind"), obj["kind"], f"must be {self.kind}")]
        if is_unknown:
            errors = [error for error in errors if not is_about_unknown(error, obj, is_unknown)]
        rule_errors, ratcheted = run_rules(self.schema, obj, old, errors, self.kube_version)
        return errors + rule_errors, ratcheted

    def _check_object(self, obj: JsonObject, old: Any) -> list[Violation]:
        version, old_metadata = self.kube_version, None if old is ABSENT else old["metadata"]
        return [
            *check_metadata_write(obj["metadata"], old_metadata, version),
            *check_openapi(self.schema, obj, old, formats=Formats(version)),
            *(check_scale(self.scale, obj, status_only=False) if self.scale else ()),
            *check_embedded(self.schema, obj, version),
            *_check_lists(self.schema, obj, old),
        ]

    def _check_status(self, obj: JsonObject, old: Any) -> list[Violation]:
        errors = []
        if "status" in obj and (status := self.schema.properties.get("status")):
            is_named = self.kube_version.has(Feature.STATUS_IN_ERROR_PATHS)
            path = ROOT.child("status") if is_named else ROOT.pointing_at("status")
            old_status = old_field(old, "status") if self._ratchets_status else ABSENT
            formats = Formats(self.kube_version)
            errors += check_openapi(status, obj["status"], old_status, formats=formats, path=path)
        if self.scale:
            errors += check_scale(self.scale, obj, status_only=True)
        return errors + _check_lists(self.schema, obj, old)

    def _decode(self, sent: JsonObject) -> tuple[JsonObject, list[UnknownField]]:
        """Return a pruned and defaulted copy, and its unknown fields. Raises MalformedMetadata."""
        metadata, unknown = decode_metadata(sent.get("metadata"), METADATA)
        obj, pruned = prune(self.schema, sent, is_resource=True)
        obj["metadata"] = metadata
        unknown += pruned + decode_embedded(self.schema, obj, self.kube_version)
        return apply_defaults(self.schema, obj), unknown

    def _read_back(self, obj: JsonObject) -> JsonObject:
        """Return a written object as it reads back.

        Reading changes a written object only by another schema, or by a default status.
        """
        if self.storage_schema or ("status" not in obj and "status" in self.schema.defaults):
            return self._through_storage(obj)
        return obj

    def _through_storage(self, obj: JsonObject) -> JsonObject:
        schema = self.storage_schema or self.schema
        read: JsonObject = apply_defaults(schema, prune(schema, obj, is_resource=True)[0])
        if self.storage_schema:
            read = prune(self.schema, read, is_resource=True)[0]
        return read

    def _invalid(self, obj: JsonObject, errors: list[Violation]) -> str:
        name = quote(obj["metadata"].get("name", ""))
        return (
            f"{obj['kind']}.{self.group} {name} is invalid: {aggregate(errors, self.kube_version)}"
        )

    def _refuse_unknown(self, unknown: list[UnknownField]) -> WriteResult:
        errors = [Violation(each.path, Reason.UNKNOWN_FIELD, detail=str(each)) for each in unknown]
        message = self._cannot_handle(f"strict decoding error: {', '.join(map(str, unknown))}")
        return WriteResult(None, errors, message, unknown)

    def _cannot_handle(self, cause: str) -> str:
        sent = f"{self.kind} in version {quote(self.version)}"
        return f"{sent} cannot be handled as a {self.kind}: {cause}"


def refusal_by_size(sent: JsonObject) -> WriteResult | None:
    if len(orjson.dumps(sent)) > MAX_REQUEST_BYTES:
        return _refusal(ROOT, f"Request entity too large: limit is {MAX_REQUEST_BYTES}")
    return None


def _refusal(path: FieldPath, message: str) -> WriteResult:
    return WriteResult(None, [bad_request(path, message)], message)


def run_rules(
    schema: Schema, obj: JsonObject, old: Any, earlier: list[Violation], version: KubeVersion
) -> tuple[list[Violation], list[Violation]]:
    """The rules' errors and their ratcheted violations, unless an earlier error stops them."""
    if earlier and any(error.reason in _STOPS_RULES for error in earlier):
        return [RULES_NOT_CHECKED] if reaches(schema, has_rules) else [], []
    ratcheted: list[Violation] = []
    errors = check_rules(schema, obj, old, path=ROOT, version=version, ratcheted=ratcheted)
    return errors, ratcheted


def _check_lists(schema: Schema, obj: JsonObject, old: Any) -> list[Violation]:
    """Return the duplicates in set and map lists.

    An object stored with a duplicate anywhere is spared this check everywhere.
    """
    errors = check_list_types(schema, obj)
    return [] if errors and check_list_types(schema, old) else errors
