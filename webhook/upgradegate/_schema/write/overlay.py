"""Extra constraints on a kind whose CRD someone else owns. Nothing is pruned or defaulted."""

from collections.abc import Callable
from typing import Any

from upgradegate._kube.objects import JsonObject, same, value_at
from upgradegate._kube.releases import DEFAULT_RELEASE
from upgradegate._schema.errors import ROOT, Violation
from upgradegate._schema.tree import Schema
from upgradegate._schema.write.list_types import check_list_types
from upgradegate._schema.write.openapi import check_openapi
from upgradegate._schema.write.openapi.formats import Formats
from upgradegate._schema.write.pruning import prune
from upgradegate._schema.write.ratchet import ABSENT
from upgradegate._schema.write.rules.check import check_rules

Check = Callable[[Schema, JsonObject, Any], list[Violation]]

_FORMATS = Formats(DEFAULT_RELEASE)


def check_overlay(schema: Schema, obj: JsonObject, old: JsonObject | None) -> list[Violation]:
    """The errors that the write brings in; a bad value that it leaves alone is none."""
    return _new_errors(_keywords, schema, obj, old) or _new_errors(_rules, schema, obj, old)


def _keywords(schema: Schema, obj: JsonObject, old: Any) -> list[Violation]:
    return check_openapi(schema, obj, old, formats=_FORMATS) + check_list_types(schema, obj)


def _rules(schema: Schema, obj: JsonObject, old: Any) -> list[Violation]:
    return check_rules(schema, obj, old, path=ROOT, version=DEFAULT_RELEASE)


def _new_errors(
    check: Check, schema: Schema, obj: JsonObject, old: JsonObject | None
) -> list[Violation]:
    errors = check(schema, obj, ABSENT if old is None else old)
    if old is None or not errors:
        return errors
    # Ratcheting takes a field with no schema for a change, and an overlay leaves most fields out.
    existing = {(error.path, error.constraint) for error in check(schema, old, ABSENT)}
    after, before = (prune(schema, each, is_resource=False)[0] for each in (obj, old))
    return [
        error
        for error in errors
        if (error.path, error.constraint) not in existing
        or not same(*(value_at(each, error.path.parts, ABSENT) for each in (after, before)))
    ]
