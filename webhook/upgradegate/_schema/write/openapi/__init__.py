"""The OpenAPI keywords of a schema, checked by jsonschema in Kubernetes' dialect."""

from typing import Any

from upgradegate._schema.errors import ROOT, FieldPath, Violation
from upgradegate._schema.tree import Schema
from upgradegate._schema.write.openapi.formats import Formats
from upgradegate._schema.write.openapi.screen import screen_for
from upgradegate._schema.write.ratchet import ABSENT, Comparison


def check_openapi(
    schema: Schema, value: Any, old: Any = ABSENT, *, formats: Formats, path: FieldPath = ROOT
) -> list[Violation]:
    """The errors in `value`, less those in parts that are unchanged from `old`."""
    if screen_for(schema, formats).passes(value):
        return []
    # Importing jsonschema would be a third of a small run.
    from upgradegate._schema.write.openapi import dialect

    found = dialect.check_for(schema, formats).explain(value)
    if found and old is not ABSENT:
        comparison = Comparison(schema, value, old)
        found = [failure for failure in found if not _is_ratcheted([*failure.path], comparison)]
    return [error for failure in found for error in dialect.as_violations(failure, path)]


def _is_ratcheted(path: list[str | int], comparison: Comparison) -> bool:
    # The server takes these two for the object's type, even at the top of a status.
    return comparison.leaves_alone([] if path[:1] in (["apiVersion"], ["kind"]) else path)
