"""The write path's errors, each with the slot and the constraint that it is about."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from upgradegate._analysis.witness.slots import NEW, Slot
from upgradegate._kube.objects import DataPath, deep_copy
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.errors import Violation
from upgradegate._schema.tree.tree import JUNCTORS, Schema
from upgradegate._schema.write.default import apply_defaults
from upgradegate._schema.write.list_types import check_list_types
from upgradegate._schema.write.openapi import Formats, check_openapi
from upgradegate._schema.write.ratchet import ABSENT
from upgradegate._schema.write.validation import RULES_NOT_CHECKED, run_rules

_KEYWORDS_THAT_STOP_RULES = {
    "type",
    "format",
    "enum",
    "required",
    "maxLength",
    "maxItems",
    "maxProperties",
}


class Problem(NamedTuple):
    """`place` is where in the slot's node the constraint is. The server's own checks have none."""

    slot: Slot
    place: DataPath

    @property
    def location(self) -> DataPath:
        return (*self.slot.node.location, *self.place)

    @property
    def weight(self) -> int:
        """An error that keeps the rules from running may hide many more."""
        return 20 if self.place and self.place[0] in _KEYWORDS_THAT_STOP_RULES else 1


def problems_in(errors: Iterable[Violation], root: Slot) -> list[Problem]:
    """The deepest come first, since mending them often mends what holds them."""
    found = (_problem(error, root) for error in errors if error is not RULES_NOT_CHECKED)
    return sorted(dict.fromkeys(found), key=lambda problem: -len(problem.slot.path))


def keyword_problems(node: Schema, value: Any, version: KubeVersion) -> list[Problem]:
    errors = _keyword_errors(node, defaulted(node, value), version)
    return problems_in(errors, Slot(node, (NEW,))) if errors else []


def local_problems(node: Schema, value: Any, version: KubeVersion) -> list[Problem]:
    """What the keywords and rules at and below a node say to a new value."""
    value = defaulted(node, value)
    errors = _keyword_errors(node, value, version)
    errors += run_rules(node, value, ABSENT, errors, version)[0]
    return problems_in(errors, Slot(node, (NEW,))) if errors else []


def defaulted(node: Schema, value: Any) -> Any:
    return apply_defaults(node, deep_copy(value))


def _keyword_errors(node: Schema, value: Any, version: KubeVersion) -> list[Violation]:
    errors = check_openapi(node, value, formats=Formats(version))
    return errors + check_list_types(node, value) if type(value) in (dict, list) else errors


def _problem(error: Violation, root: Slot) -> Problem:
    parts = error.path.parts
    if error.constraint is None:
        return Problem(root.below(parts), ())
    place, depth = error.constraint[len(root.node.location) :], 0
    while len(place) > 1 and place[0] in ("properties", "items", "additionalProperties"):
        place, depth = place[2 if place[0] == "properties" else 1 :], depth + 1
    # What failed inside a junctor only explains why the junctor did.
    return Problem(root.below(parts[:depth]), place[:1] if place[0] in JUNCTORS else place)
