"""The checks on a prepared object, in the server's order. `old` is ABSENT on create."""

from typing import Any

from upgradegate._kube.objects import JsonObject
from upgradegate._kube.releases import Feature, KubeVersion
from upgradegate._schema.errors import ROOT, Reason, Violation, invalid
from upgradegate._schema.tree import Schema
from upgradegate._schema.tree.walk import reaches
from upgradegate._schema.write.list_types import check_list_types
from upgradegate._schema.write.metadata.checks import check_metadata_write
from upgradegate._schema.write.metadata.embedded import check_embedded
from upgradegate._schema.write.openapi import Formats, check_openapi
from upgradegate._schema.write.ratchet import ABSENT, old_field
from upgradegate._schema.write.rules import check_rules, has_rules
from upgradegate._schema.write.scale import check_scale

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


def check_object(
    schema: Schema, scale: JsonObject | None, obj: JsonObject, old: Any, version: KubeVersion
) -> list[Violation]:
    return [
        *check_metadata_write(obj["metadata"], None if old is ABSENT else old["metadata"], version),
        *check_openapi(schema, obj, old, formats=Formats(version)),
        *(check_scale(scale, obj, status_only=False) if scale else ()),
        *check_embedded(schema, obj, version),
        *_check_lists(schema, obj, old),
    ]


def check_status(
    schema: Schema, scale: JsonObject | None, obj: JsonObject, old: Any, version: KubeVersion
) -> list[Violation]:
    errors = []
    if "status" in obj and (status := schema.properties.get("status")):
        is_named = version.has(Feature.STATUS_IN_ERROR_PATHS)
        path = ROOT.child("status") if is_named else ROOT.pointing_at("status")
        old_status = old_field(old, "status")
        errors += check_openapi(
            status, obj["status"], old_status, formats=Formats(version), path=path
        )
    if scale:
        errors += check_scale(scale, obj, status_only=True)
    return errors + _check_lists(schema, obj, old)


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
    """An object stored with a duplicate anywhere is spared this check everywhere."""
    errors = check_list_types(schema, obj)
    return [] if errors and check_list_types(schema, old) else errors
