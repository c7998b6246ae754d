"""Create, update and status update: decode, prepare, validate, run the rules, read back."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from upgradegate._kube.go.text import quote
from upgradegate._kube.objects import JsonObject
from upgradegate._kube.releases import Feature, KubeVersion
from upgradegate._schema import prepare
from upgradegate._schema.errors import (
    ROOT,
    BadRequest,
    Reason,
    UnknownField,
    Violation,
    aggregate,
    invalid,
)
from upgradegate._schema.metadata import (
    METADATA,
    MalformedMetadata,
    changed_deletion,
    check_metadata_write,
    decode_metadata,
    finalizer_warnings,
)
from upgradegate._schema.outcome import (
    RULES_NOT_CHECKED,
    FieldValidation,
    WriteResult,
    refusal,
    refusal_by_size,
)
from upgradegate._schema.tree import Schema, has_rules, reaches
from upgradegate._schema.unknown import IsUnknown, is_about_unknown, marked
from upgradegate._schema.write.defaulting import apply_defaults
from upgradegate._schema.write.embedded import check_embedded, decode_embedded
from upgradegate._schema.write.list_types import check_list_types
from upgradegate._schema.write.openapi import check_openapi
from upgradegate._schema.write.openapi.formats import Formats
from upgradegate._schema.write.pruning import prune
from upgradegate._schema.write.ratchet import ABSENT, old_field
from upgradegate._schema.write.rules.check import check_rules
from upgradegate._schema.write.scale import check_scale

_Check = Callable[[JsonObject, Any], list[Violation]]
_VERSION_ON_CREATE = "resourceVersion should not be set on objects to be created"
_TAKEN_FOR_A_LIST = "*unstructured.Unstructured is not a list: no Items field in this object"


# Rules may assume that types, sizes, enums and required fields hold.
_STOPS_RULES = {
    Reason.TYPE_INVALID,
    Reason.TOO_LONG,
    Reason.TOO_MANY,
    Reason.NOT_SUPPORTED,
    Reason.REQUIRED,
}


class WritePath(NamedTuple):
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
    is_bare_request: bool = False
    """Whether a sent `uid`, `resourceVersion` or deletion field is judged, and not cleared."""
    is_for_patches: bool = False
    """Whether required fields and rules go unchecked, as a patch is only a part of an object."""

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
            return refusal(ROOT.child("status"), missing)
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
        if too_large := refusal_by_size(sent):
            return too_large
        try:
            prepare.require_type(sent, self.api_version)
            obj, unknown = self._decode(sent)
            if unknown and fields is FieldValidation.STRICT:
                return self._refuse_unknown(unknown)
            metadata = obj["metadata"] if self.is_bare_request else {}
            obj = ready(obj)
            if metadata and old is not ABSENT:
                prepare.require_current(metadata, old["metadata"], self.group, self.plural)
        except MalformedMetadata as error:
            return refusal(error.path, self._cannot_handle(str(error)))
        except BadRequest as error:
            return refusal(error.path, str(error))

        warnings = [self.deprecation] if self.deprecation else []
        if fields is FieldValidation.WARN:
            warnings += map(str, unknown)
        warnings += prepare.drop_repeated_owners(obj["metadata"])

        errors, ratcheted = self._validate(obj, old, check)
        if metadata and old is not ABSENT and check == self._check_object:
            errors = [*changed_deletion(metadata, old["metadata"]), *errors]
        if not ratchets:
            errors, ratcheted = errors + ratcheted, []
        warnings += dict.fromkeys(error.render(self.kube_version) for error in ratcheted)
        if errors:
            return WriteResult(None, errors, self._invalid(obj, errors), unknown, warnings)
        if metadata and old is ABSENT and prepare.has_resource_version(metadata):
            return refusal(METADATA.child("resourceVersion"), _VERSION_ON_CREATE)
        if type(obj.get("items")) is list:
            # The server stores the object, and then fails on its own answer.
            return refusal(ROOT.child("items"), _TAKEN_FOR_A_LIST)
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
        if self.is_for_patches:
            return errors, []
        rule_errors, ratcheted = run_rules(self.schema, obj, old, errors, self.kube_version)
        return errors + rule_errors, ratcheted

    def _check_object(self, obj: JsonObject, old: Any) -> list[Violation]:
        version, old_metadata = self.kube_version, None if old is ABSENT else old["metadata"]
        formats = Formats(version, in_patch=self.is_for_patches)
        return [
            *check_metadata_write(obj["metadata"], old_metadata, version),
            *check_openapi(self.schema, obj, old, formats=formats),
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
