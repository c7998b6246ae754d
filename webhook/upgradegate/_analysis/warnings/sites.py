"""What a check finds at a schema node, and trying writes there to show it."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from upgradegate._analysis.codes import CrdWarningCode
from upgradegate._analysis.messages import field_name
from upgradegate._analysis.steps import Witness, replay
from upgradegate._analysis.witness import Constraint, constraints_at
from upgradegate._kube.objects import DataPath, JsonObject
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.errors import FieldPath
from upgradegate._schema.tree import RULES, Schema
from upgradegate._schema.write import WritePath


class Example(NamedTuple):
    """Writes that show a fault, and the fields of their object that matter."""

    witness: Witness = ()
    focus: Sequence[DataPath] = ()


class CrdWarning(NamedTuple):
    code: CrdWarningCode
    path: FieldPath
    """The keyword or rule, in the CRD's document."""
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
    examine: Callable[[], CrdWarning | None]
    """This may search for a witness, so it is called only when needed."""


if TYPE_CHECKING:
    from upgradegate._analysis.witness import Search


class SearchedVersion:
    """A version's write path, with one search that all its sites share."""

    def __init__(self, resource: WritePath) -> None:
        self.resource = resource

    @cached_property
    def search(self) -> "Search":
        # Most CRDs have no suspect, and need not wait for this import.
        from upgradegate._analysis.witness import Search

        return Search(self.resource)


@dataclass(frozen=True, slots=True)
class Site:
    """One node of a version's schema."""

    version: SearchedVersion
    node: Schema

    @property
    def field(self) -> str:
        return field_name(self.node)

    @property
    def release(self) -> KubeVersion:
        return self.version.resource.kube_version

    def message(self, words: str) -> str:
        return f"{self.field}: {words}" if self.field else words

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
        return Site(SearchedVersion(replace(self.version.resource, schema=schema)), node)

    def with_rule(self, index: int, source: str) -> "Site":
        return self.changed({RULES: replaced(list(self.node.rules), (index, "rule"), source)})

    def accepted_with(self, values: Iterable[Any]) -> Example | None:
        """Accepted writes with the first of these values that the field takes."""
        search = self.version.search
        for value in values:
            if placed := search.having(self.node, value):
                return Example(search.writes(placed.object), [placed.path])
        return None

    def refused_unlike(self, changed: "Site", *value: Any) -> Example | None:
        """Writes that only the changed version accepts, with the value if one is given."""
        search = changed.version.search
        placed = search.having(changed.node, *value) if value else search.reaching(changed.node)
        if not placed:
            return None
        witness = replay(self.version.resource, search.writes(placed.object))
        return None if witness[-1].accepted else Example(witness, [placed.path])

    def accepted_despite(self, changed: "Site", *place: str | int) -> Example | None:
        """Accepted writes that break the constraint at that place in the changed node."""
        constraint = changed.constraint(*place)
        resource = self.version.resource
        refused = constraint and changed.version.search.breaking(constraint, accepted_by=resource)
        if not constraint or not refused:
            return None
        errors = refused[-1].result.errors
        focus = [error.path.parts for error in errors if error.constraint == constraint.location]
        return Example(replay(resource, refused), focus)


def replaced(data: Any, path: DataPath, value: Any) -> Any:
    """A copy that shares all that is not on the path."""
    if not path:
        return value
    copy = data.copy()
    copy[path[0]] = replaced(data[path[0]], path[1:], value) if path[1:] else value
    return copy
