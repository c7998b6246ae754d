"""One version of one custom resource: create, update and status update, stage by stage."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from upgradegate._cel.go import text as go_text
from upgradegate._crd import prepare
from upgradegate._crd.default import apply_defaults
from upgradegate._crd.errors import ROOT, FieldError, FieldPath, Reason, aggregate
from upgradegate._crd.list_types import check_list_types
from upgradegate._crd.metadata.checks import check_metadata, finalizer_warnings, subdomain_problems
from upgradegate._crd.metadata.decoding import MalformedMetadata, decode_metadata
from upgradegate._crd.metadata.embedded import check_embedded, decode_embedded
from upgradegate._crd.openapi import check_openapi
from upgradegate._crd.outcome import FieldValidation, Outcome
from upgradegate._crd.prune import UnknownField, prune
from upgradegate._crd.ratchet import ABSENT, old_field
from upgradegate._crd.rules import check_rules
from upgradegate._crd.scale import check_scale
from upgradegate._crd.schema import Schema
from upgradegate._crd.versions import KubeVersion
from upgradegate._crd.walk import occurs_in
from upgradegate._manifests import JsonObject

_METADATA = ROOT.child("metadata")
# Rules may assume that types, sizes, enums and required fields hold.
_STOPS_RULES = {
    Reason.TYPE_INVALID,
    Reason.TOO_LONG,
    Reason.TOO_MANY,
    Reason.NOT_SUPPORTED,
    Reason.REQUIRED,
}
RULES_NOT_CHECKED = FieldError(
    ROOT,
    Reason.INVALID,
    None,
    "some validation rules were not checked because the object was invalid; "
    "correct the existing errors to complete validation",
)


@dataclass(frozen=True, kw_only=True)
class Resource:
    """No method changes its arguments. `old` is a stored object; it need not be valid."""

    group: str
    version: str
    kind: str
    namespaced: bool
    schema: Schema
    has_status: bool
    scale: JsonObject | None
    kube_version: KubeVersion

    def create(self, obj: JsonObject, fields: FieldValidation = FieldValidation.STRICT) -> Outcome:
        ready = partial(prepare.for_create, namespaced=self.namespaced, has_status=self.has_status)
        return self._write(obj, ABSENT, fields, ready, self._check_object)

    def update(
        self, obj: JsonObject, old: JsonObject, fields: FieldValidation = FieldValidation.STRICT
    ) -> Outcome:
        old = self.read(old)
        ready = partial(prepare.for_update, old=old, has_status=self.has_status)
        return self._write(obj, old, fields, ready, self._check_object)

    def update_status(
        self, obj: JsonObject, old: JsonObject, fields: FieldValidation = FieldValidation.STRICT
    ) -> Outcome:
        if not self.has_status:
            missing = "the server could not find the requested resource"
            return _bad_request(ROOT.child("status"), missing)
        old = self.read(old)
        ready = partial(prepare.for_status_update, old=old)
        return self._write(obj, old, fields, ready, self._check_status)

    def read(self, stored: JsonObject) -> JsonObject:
        """A stored object as it reads back under this schema: pruned and defaulted."""
        obj: JsonObject = apply_defaults(
            self.schema, prune(self.schema, stored, is_resource=True)[0]
        )
        obj["apiVersion"] = f"{self.group}/{self.version}"
        try:
            metadata = decode_metadata(obj.get("metadata"), _METADATA)[0]
        except MalformedMetadata:
            metadata = {}
        obj["metadata"] = prepare.placed({"generation": 1, **metadata}, namespaced=self.namespaced)
        return obj

    def _write(
        self,
        sent: JsonObject,
        old: Any,
        fields: FieldValidation,
        ready: Callable[[JsonObject], JsonObject],
        check: Callable[[JsonObject, Any], list[FieldError]],
    ) -> Outcome:
        try:
            obj, unknown = self._decode(sent)
            notes = [f"unknown field {go_text.quote(field.path.text)}" for field in unknown]
            if unknown and fields is FieldValidation.STRICT:
                return self._refuse_unknown(unknown, notes)
            obj = ready(obj)
        except MalformedMetadata as error:
            return _bad_request(error.path, self._cannot_handle(str(error)))
        except prepare.WrongObject as error:
            return _bad_request(error.path, str(error))
        warnings = notes if fields is FieldValidation.WARN else []
        if errors := self._check_kind(obj) or self._with_rules(check(obj, old), obj, old):
            name = go_text.quote(obj["metadata"].get("name", ""))
            heading = f"{self.kind}.{self.group} {name} is invalid"
            message = f"{heading}: {aggregate(errors, self.kube_version)}"
            return Outcome(None, errors, message, unknown, warnings)
        warnings += finalizer_warnings(obj["metadata"], {} if old is ABSENT else old["metadata"])
        return Outcome(self._with_default_status(obj), [], "", unknown, warnings)

    def _decode(self, sent: JsonObject) -> tuple[JsonObject, list[UnknownField]]:
        if sent.get("apiVersion") != (expected := f"{self.group}/{self.version}"):
            raise prepare.WrongObject(
                ROOT.child("apiVersion"),
                f"the API version in the data ({sent.get('apiVersion', '')}) does not match the "
                f"expected API version ({expected})",
            )
        metadata, unknown = decode_metadata(sent.get("metadata"), _METADATA)
        obj, pruned = prune(self.schema, sent, is_resource=True)
        obj["metadata"] = metadata
        unknown += pruned + decode_embedded(self.schema, obj, self.kube_version)
        return apply_defaults(self.schema, obj), unknown

    def _check_kind(self, obj: JsonObject) -> list[FieldError]:
        if (kind := obj.get("kind", "")) == self.kind:
            return []
        return [FieldError(ROOT.child("kind"), Reason.INVALID, kind, f"must be {self.kind}")]

    def _check_object(self, obj: JsonObject, old: Any) -> list[FieldError]:
        return [
            *check_metadata(obj["metadata"], _METADATA, subdomain_problems),
            *check_openapi(self.schema, obj, old, version=self.kube_version),
            *(check_scale(self.scale, obj, status_only=False) if self.scale else ()),
            *check_embedded(self.schema, obj),
            *self._check_lists(obj, old),
        ]

    def _check_status(self, obj: JsonObject, old: Any) -> list[FieldError]:
        errors = []
        if "status" in obj and (schema := self.schema.properties.get("status")):
            path, old_status = ROOT.child("status"), old_field(old, "status")
            errors += check_openapi(
                schema, obj["status"], old_status, path=path, version=self.kube_version
            )
        if self.scale:
            errors += check_scale(self.scale, obj, status_only=True)
        return errors + self._check_lists(obj, old)

    def _check_lists(self, obj: JsonObject, old: Any) -> list[FieldError]:
        """An object stored with a duplicate anywhere is spared this check everywhere."""
        errors = check_list_types(self.schema, obj)
        return [] if errors and check_list_types(self.schema, old) else errors

    def _with_rules(self, errors: list[FieldError], obj: JsonObject, old: Any) -> list[FieldError]:
        if any(error.reason in _STOPS_RULES for error in errors):
            return [*errors, RULES_NOT_CHECKED] if self._has_rules else errors
        return errors + check_rules(self.schema, obj, old, path=ROOT, version=self.kube_version)

    @cached_property
    def _has_rules(self) -> bool:
        return occurs_in(lambda raw: bool(raw.get("x-kubernetes-validations")), self.schema.raw)

    def _with_default_status(self, obj: JsonObject) -> JsonObject:
        """A status that the write dropped gets its default again when it is read back."""
        schema = self.schema.properties.get("status")
        if "status" not in obj and schema and schema.default is not None:
            apply_defaults(self.schema, obj)
        return obj

    def _refuse_unknown(self, unknown: list[UnknownField], notes: list[str]) -> Outcome:
        errors = [
            FieldError(field.path, Reason.UNKNOWN_FIELD, detail=note)
            for field, note in zip(unknown, notes, strict=True)
        ]
        message = self._cannot_handle(f"strict decoding error: {', '.join(notes)}")
        return Outcome(None, errors, message, unknown)

    def _cannot_handle(self, cause: str) -> str:
        return (
            f'{self.kind} in version "{self.version}" cannot be handled as a {self.kind}: {cause}'
        )


def _bad_request(path: FieldPath, message: str) -> Outcome:
    return Outcome(None, [FieldError(path, Reason.BAD_REQUEST, detail=message)], message)
