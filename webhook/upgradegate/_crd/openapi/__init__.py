"""The OpenAPI keywords of a schema, checked by jsonschema in Kubernetes' dialect."""

from typing import Any

from upgradegate._crd.errors import ROOT, FieldError, FieldPath
from upgradegate._crd.openapi.dialect import violations
from upgradegate._crd.openapi.wording import field_errors
from upgradegate._crd.ratchet import ABSENT, Change
from upgradegate._crd.schema import Schema
from upgradegate._crd.versions import KubeVersion


def check_openapi(
    schema: Schema, value: Any, old: Any = ABSENT, *, path: FieldPath = ROOT, version: KubeVersion
) -> list[FieldError]:
    """The errors in `value`, less those in parts that are unchanged from `old`."""
    found = violations(schema, value, version)
    if found and old is not ABSENT:
        change = Change(schema, value, old)
        found = [violation for violation in found if not change.leaves_alone(violation.path)]
    return [error for violation in found for error in field_errors(violation, path)]
