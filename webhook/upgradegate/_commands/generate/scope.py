"""Which parts of a CRD get cases."""

from dataclasses import dataclass

from upgradegate._analysis.messages import field_name
from upgradegate._analysis.witness import fields_of
from upgradegate._commands.generate.upstream import UpstreamCopy, upstream_copies
from upgradegate._commands.options import Only
from upgradegate._schema.tree import Schema


@dataclass(frozen=True)
class Scope:
    """With no `paths`, every field is meant."""

    only: Only | None = None
    paths: tuple[str, ...] = ()
    embedded: bool = False

    @property
    def options(self) -> str:
        """The options that narrow it, as they are typed."""
        only = [f"--only {self.only}"] if self.only else []
        return " ".join(only + [f"--path {path}" for path in self.paths])

    def nodes_for_rules(self, schema: Schema) -> list[Schema]:
        """Kubernetes' types have no rules, so one inside a copy is the project's own, and kept."""
        return [] if self.only is Only.KEYWORDS else self._nodes(schema)

    def nodes_for_keywords(self, schema: Schema) -> list[Schema]:
        if self.only is Only.RULES:
            return []
        left_out = {node for copy in self.copies_left_out(schema) for node in copy.parts}
        return [node for node in self._nodes(schema) if node not in left_out]

    def copies_left_out(self, schema: Schema) -> list[UpstreamCopy]:
        """A path to a copy, or into one, asks for it."""
        if self.embedded or self.only is Only.RULES:
            return []
        return [
            copy
            for copy in upstream_copies(schema)
            if self._has(field := field_name(copy.node))
            and not any(is_within(path, field) for path in self.paths)
        ]

    def _nodes(self, schema: Schema) -> list[Schema]:
        return [node for field, node in fields_of(schema) if self._has(field)]

    def _has(self, field: str) -> bool:
        return not self.paths or any(is_within(field, path) for path in self.paths)


def is_within(field: str, path: str) -> bool:
    """Return whether a field is at or below a path. Either may leave out `[*]`."""
    return f"{field}.".replace("[*]", "").startswith(f"{path.lstrip('.')}.".replace("[*]", ""))
