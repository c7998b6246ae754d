"""A rule's `fieldPath`, which moves its error to a field below the rule's own."""

import re

from upgradegate._schema.errors import ROOT, FieldPath
from upgradegate._schema.tree.tree import Schema

_QUOTED = r"'(?:[^'\\]|\\[abfnrtv'\\])*'"
_STEP = re.compile(rf"\.(?P<bare>[^.\[\]]+)|\[(?P<quoted>{_QUOTED})\]")
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))


def resolve_field_path(text: str, schema: Schema) -> FieldPath | None:
    """The path from the rule's own value, or None if the text names no field of the schema."""
    path, position = ROOT, 0
    node: Schema | None = schema
    while node and (step := _STEP.match(text, position)):
        name = step["bare"] or _unquote(step["quoted"])
        path = path.child(name) if node.properties else path.key(name)
        node, position = node.field(name), step.end()
    return path if node and position == len(text) else None


def _unquote(quoted: str) -> str:
    return re.sub(r"\\(.)", lambda escape: _CONTROLS.get(escape[1], escape[1]), quoted[1:-1])
