"""Phrases that the findings of `lint`, `diff` and `generate` share."""

import json
from collections.abc import Iterable, Sequence

from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.errors import Violation
from upgradegate._schema.outcome import RULES_NOT_CHECKED
from upgradegate._schema.tree import Schema


def field_name(node: Schema) -> str:
    """Return the node's path in an object, such as `spec.ports[*].name`."""
    steps = node.lineage()[1:]
    return "".join(
        f".{each.key}" if each.keyword == "properties" else "[*]" for each in steps
    ).removeprefix(".")


def quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def listed(names: Sequence[str], most: int = 8) -> str:
    shown, rest = names[:most], names[most:]
    return ", ".join(shown) + (f" and {len(rest)} more" if rest else "")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def borrowed_note(field: str) -> str:
    """For a copy of a finding, whose own field was not tried."""
    return f"What follows was found at {field or 'the root'}, which has the same cause."


def refusal_notes(errors: Iterable[Violation], release: KubeVersion) -> list[str]:
    """The server's words, as a finding quotes them."""
    causes = (error for error in errors if error is not RULES_NOT_CHECKED)
    return list(dict.fromkeys(f"refused: {error.render(release)}" for error in causes))
