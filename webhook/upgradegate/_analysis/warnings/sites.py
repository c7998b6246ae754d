"""What a check finds at a schema node, and trying writes there to show it."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from upgradegate._analysis.codes import CrdWarningCode
from upgradegate._analysis.messages import field_name
from upgradegate._analysis.steps import Witness, replay
from upgradegate._analysis.witness import Constraint, Search, constraints_at
from upgradegate._kube.objects import DataPath, JsonObject
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.errors import FieldPath
from upgradegate._schema.tree import RULES, Schema

_DEPRECATED = re.compile(r"\bDeprecated:|\bDEPRECATED\b|\bfield is deprecated")


class Example(NamedTuple):
    """Writes that show a fault, and the fields of their object that matter."""

    witness: Witness = ()
    focus: Sequence[DataPath] = ()


class CrdWarning(NamedTuple):
    message: str
    hint: str
    example: Example | None = None
    notes: Sequence[str] = ()
    cause: Hashable = None
    """Set where one fix mends warnings that are written differently."""


class Suspicion(NamedTuple):
    """A possible warning. Those with one code and one `copy_key` are reported once."""

    code: CrdWarningCode
    copy_key: Hashable
    path: FieldPath
    """The keyword or rule, in the CRD's document."""
    examine: Callable[[], CrdWarning | None]
    """This may search for a witness, so it is called only when needed."""
    unsaid: str = ""
    """What is at fault, such as a rule, where the warning's message does not quote it."""
    rank: tuple[int, ...] = ()
    """Of the warnings with one cause, the lowest is shown."""


@dataclass(frozen=True, slots=True)
class Site:
    """One node of a version's schema, with the search that all its nodes share."""

    search: Search
    node: Schema

    @property
    def field(self) -> str:
        return field_name(self.node)

    @property
    def is_in_a_status(self) -> bool:
        """Whether it is below a `status`: the object's own, or one kept in its `spec`."""
        return self.field == "status" or "status" in self.field.split(".")[:-1]

    @property
    def release(self) -> KubeVersion:
        return self.search.resource.kube_version

    def rule_path(self, index: int) -> FieldPath:
        return self.node.at(RULES).index(index).child("rule")

    def constraint(self, *place: str | int) -> Constraint | None:
        """Return the constraint at that place in the node, or None if no write can break it."""
        constraints = constraints_at(self.node, self.release)
        return next((each for each in constraints if each.place == place), None)

    def changed(self, changes: JsonObject) -> "Site":
        """The same node in a copy of the version. A change to None removes the keyword."""
        root, *below = self.node.lineage()
        raw = {key: value for key, value in (self.node.raw | changes).items() if value is not None}
        place: DataPath = self.node.location[len(root.location) :]
        node = schema = Schema(replaced(root.raw, place, raw), root.path)
        for step in below:
            node = node.child(step.keyword, step.key) or node
        return Site(Search(self.search.resource._replace(schema=schema)), node)

    def with_rule(self, index: int, source: str) -> "Site":
        return self.changed({RULES: replaced(list(self.node.rules), (index, "rule"), source)})

    def accepted_with(self, values: Iterable[Any]) -> Example | None:
        """Accepted writes with the first of these values that the field takes."""
        for value in values:
            if placed := self.search.having(self.node, value):
                return Example(self.search.writes(placed.object), [placed.path])
        return None

    def refused_unlike(self, changed: "Site", *value: Any) -> Example | None:
        """Writes that only the changed version accepts, with the value if one is given."""
        search = changed.search
        placed = search.having(changed.node, *value) if value else search.reaching(changed.node)
        if not placed:
            return None
        witness = replay(self.search.resource, search.writes(placed.object))
        return None if witness[-1].accepted else Example(witness, [placed.path])

    def accepted_despite(self, changed: "Site", *place: str | int) -> Example | None:
        """Accepted writes that break the constraint at that place in the changed node."""
        constraint = changed.constraint(*place)
        resource = self.search.resource
        refused = constraint and changed.search.breaking(constraint, accepted_by=resource)
        if not constraint or not refused:
            return None
        errors = refused[-1].result.errors
        focus = [error.path.parts for error in errors if error.constraint == constraint.location]
        return Example(replay(resource, refused), focus)


def description_of(node: Schema) -> str:
    return node.raw.get("description") or ""


def is_deprecated(node: Schema) -> bool:
    return bool(_DEPRECATED.search(description_of(node)))


def replaced(data: Any, path: DataPath, value: Any) -> Any:
    """A copy that shares all that is not on the path."""
    if not path:
        return value
    copy = data.copy()
    copy[path[0]] = replaced(data[path[0]], path[1:], value) if path[1:] else value
    return copy
