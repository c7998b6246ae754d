"""The estimated cost of a schema's rules against the server's budgets, and what would lower it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

from upgradegate._kube.cel.checker import types
from upgradegate._kube.cel.estimate import CEILING, ELEMENTS, KEYS, Unsized, estimate_cost
from upgradegate._kube.releases import Feature, KubeVersion
from upgradegate._schema.declarations import Declaration, is_implied
from upgradegate._schema.errors import FieldPath, Reason, Violation
from upgradegate._schema.install.explained_error import ExplainedError
from upgradegate._schema.install.rules import Expression
from upgradegate._schema.outcome import MAX_REQUEST_BYTES
from upgradegate._schema.tree import Schema

_CONTENT_BYTES = MAX_REQUEST_BYTES - 2  # less the quotes or brackets
_BYTES_PER_CHARACTER = 4
# The fewest and the most bytes of JSON.
_FORMAT_BYTES = {"date": (12, 12), "date-time": (21, 32), "duration": (3, 32)}
_FEWEST_BYTES = {types.BOOL: 4, types.DOUBLE: 1, types.DYN: 1, types.INT: 1}
_LONGEST_NAMES = {"name": 253, "generateName": 252}


EXPRESSION_BUDGET = 10_000_000
SCHEMA_BUDGET = 100_000_000
_MOST_BLAMED = 4
_EXCERPT_LENGTH = 50
_CONTRIBUTED = (
    "contributed to estimated rule cost total exceeding cost limit for entire OpenAPIv3 schema"
)
_TOTAL = "x-kubernetes-validations estimated rule cost total for entire OpenAPIv3 schema"
_DECLARE_ALL = (
    ", and declare the resource's apiVersion, kind, metadata.name and metadata.generateName as "
    "strings: the server ignores the bounds of these four unless all are declared"
)


class Bound(NamedTuple):
    """A keyword that limits a value, whether or not the schema has it."""

    node: Schema
    keyword: str

    @property
    def limit(self) -> int | None:
        limit = self.node.raw.get(self.keyword)
        return None if limit is None else max(limit, 0)


@dataclass(frozen=True)
class Extent:
    """A declared value, as the cost estimate sees it."""

    declared: Declaration
    release: KubeVersion

    @property
    def bound(self) -> Bound | None:
        """The keyword that would shrink `max_size`."""
        found, node = self.declared.type, self.declared.node
        is_name = node.key in _LONGEST_NAMES and is_implied(node)
        if is_name and self.release.has(Feature.BOUNDED_RESOURCE_NAMES):
            return _name_bound(node)
        if found in (types.STRING, types.BYTES):
            is_enum = found == types.STRING and node.raw.get("enum") and "maxLength" not in node.raw
            return None if is_enum else Bound(node, "maxLength")
        if found == types.DYN and self.release.has(Feature.MAX_LENGTH_BOUNDS_INT_OR_STRING):
            return Bound(node, "maxLength")
        return _count_bound(node) if self.declared.elements else None

    @property
    def max_size(self) -> int:
        found, raw, bound = self.declared.type, self.declared.node.raw, self.bound
        if bound and bound.limit is not None:
            return bound.limit * (_BYTES_PER_CHARACTER if found in (types.STRING, types.DYN) else 1)
        if found in (types.DURATION, types.TIMESTAMP):
            return _FORMAT_BYTES[raw["format"]][1]
        if found == types.STRING and bound is None:
            return max(len(value.encode()) if type(value) is str else 0 for value in raw["enum"])
        if found in (types.STRING, types.BYTES, types.DYN):
            return _CONTENT_BYTES
        if elements := self.declared.elements:
            punctuation = 1 if raw["type"] == "array" else 6
            return _CONTENT_BYTES // (_fewest_bytes(elements) + punctuation)
        return 0

    def part(self, name: str) -> Extent | _Keys | None:
        declared = self.declared
        if name == KEYS:
            return _Keys() if declared.elements and declared.node.type == "object" else None
        found = declared.elements if name == ELEMENTS else declared.fields.get(name)
        return Extent(found, self.release) if found and found.type else None


class _Keys:
    """The extent of a map's keys, for whose length the server counts nothing."""

    max_size = 0

    def part(self, name: str) -> None:
        return None


def enclosing_bounds(node: Schema) -> list[Bound]:
    """Return the bound of each list and map that the node is in."""
    return [bound for step in node.lineage()[:-1] if (bound := _count_bound(step))]


def most_occurrences(declared: Declaration, enclosing: list[Bound]) -> int:
    limits = [bound.limit for bound in enclosing if bound.limit is not None]
    if len(limits) == len(enclosing):
        return prod(limits)
    return MAX_REQUEST_BYTES // (_fewest_bytes(declared) + 1)


def _name_bound(implied: Schema) -> Bound:
    """Return the bound of a resource's name: the longest allowed, unless its schema says less."""
    *_, resource, metadata, _ = implied.lineage()
    written = resource.properties.get("metadata")
    name = written.properties.get(implied.key) if written else None
    longest = _LONGEST_NAMES[implied.key]
    limit = min(name.raw.get("maxLength", longest), longest) if name else longest
    return Bound(Schema({"maxLength": limit}, metadata, "properties", implied.key), "maxLength")


def _count_bound(node: Schema) -> Bound | None:
    if node.type == "array":
        return Bound(node, "maxItems")
    is_map = node.type == "object" and "additionalProperties" in node.raw
    return Bound(node, "maxProperties") if is_map else None


def _fewest_bytes(declared: Declaration) -> int:
    found, raw = declared.type, declared.node.raw
    if found in (types.DURATION, types.TIMESTAMP):
        return _FORMAT_BYTES[raw["format"]][0]
    if found is None or found.field is None:
        return _FEWEST_BYTES.get(found or types.STRING, 2)
    return 2 + sum(
        len(name.encode()) + _fewest_bytes(field) + 4
        for name, field in declared.properties.items()
        if name in raw.get("required", ()) and "default" not in field.node.raw and field.type
    )


class Estimate(NamedTuple):
    expression: Expression
    each: int
    times: int
    bounds: Sequence[Bound]
    """The keywords that the cost depends on."""
    unsized: Sequence[Unsized]

    @property
    def cost(self) -> int:
        return min(self.each * self.times, CEILING)


def estimate(expression: Expression, version: KubeVersion) -> Estimate:
    assert expression.checked is not None
    each = estimate_cost(expression.checked, Extent(expression.declared, version), version.cel)
    # The server counts a message expression once, however many values there are.
    enclosing = enclosing_bounds(expression.node) if expression.keyword == "rule" else []
    read = [cause.bound for cause in each.causes if isinstance(cause, Extent) and cause.bound]
    return Estimate(
        expression,
        each.most,
        most_occurrences(expression.declared, enclosing),
        enclosing + sorted(read, key=lambda bound: bound.node.path.text),
        sorted(cause for cause in each.causes if isinstance(cause, Unsized)),
    )


def budget_errors(root: Schema, estimates: Sequence[Estimate]) -> Iterator[Violation]:
    for found in estimates:
        if found.cost > EXPRESSION_BUDGET:
            subject = f"estimated {found.expression.keyword} cost"
            yield _blame(found, _exceeds(subject, found.cost, EXPRESSION_BUDGET), EXPRESSION_BUDGET)
    total = min(sum(found.cost for found in estimates), CEILING)
    if total > SCHEMA_BUDGET:
        ranked = sorted(estimates, key=lambda found: -found.cost)
        large = [found for found in ranked if found.cost >= SCHEMA_BUDGET // 100]
        for found in large[:_MOST_BLAMED]:
            yield _blame(found, _CONTRIBUTED, SCHEMA_BUDGET)
        notes = list(_breakdown(ranked, max(len(large), _MOST_BLAMED)))
        yield _refusal(root.path, _exceeds(_TOTAL, total, SCHEMA_BUDGET), notes)


def _exceeds(subject: str, cost: int, budget: int) -> str:
    ratio = cost / budget
    factor = "more than 100" if ratio > 100 else f"{ratio:.{6 if ratio < 1.5 else 1}f}"
    return (
        f"{subject} exceeds budget by factor of {factor}x (try simplifying the rule, or adding "
        "maxItems, maxProperties, and maxLength where arrays, maps, and strings are declared)"
    )


def _refusal(path: FieldPath, detail: str, notes: Sequence[str], hint: str = "") -> Violation:
    return ExplainedError(path, Reason.FORBIDDEN, detail=detail, notes=notes, hint=hint)


def _blame(found: Estimate, detail: str, budget: int) -> Violation:
    whose = "one rule" if budget == EXPRESSION_BUDGET else "the whole schema"
    notes = [f"cost {_figure(found.cost)}: {_share(found.cost, budget)} of the budget for {whose}"]
    if found.times > 1 and found.cost < CEILING:
        notes.append(f"{found.each:,} for each of up to {found.times:,} values")
    return _refusal(found.expression.path, detail, notes, _advice(found))


def _breakdown(ranked: Sequence[Estimate], listed: int) -> Iterator[str]:
    yield f"shares of the budget of {SCHEMA_BUDGET:,}:"
    for found in ranked[:listed]:
        expression = found.expression
        name = f"{_field_name(expression.node)}: {_excerpt(expression.source)}"
        yield f"{_share(found.cost, SCHEMA_BUDGET):>13}  {name}"
    if rest := ranked[listed:]:
        share = _share(sum(found.cost for found in rest), SCHEMA_BUDGET)
        yield f"{share:>13}  the other {len(rest)}"


def _advice(found: Estimate) -> str:
    if found.unsized and found.each > CEILING // 100:
        upto = found.expression.source[: found.unsized[0].offset + 1]
        place = _excerpt(upto[::-1])[::-1]
        return f"the server cannot bound the size of the value at `{place}`: do without it"
    if missing := [bound for bound in found.bounds if bound.limit is None]:
        wanted = ", ".join(f"{keyword} to {_field_name(node)}" for node, keyword in missing)
        return f"add {wanted}{_DECLARE_ALL if any(is_implied(node) for node, _ in missing) else ''}"
    present = (f"{bound.keyword} of {_field_name(bound.node)}" for bound in found.bounds)
    return "simplify the rule" + "".join(f", or lower {bound}" for bound in present)


def _field_name(node: Schema) -> str:
    """The values that a node describes, such as `spec.ports[*].name`."""
    steps = node.lineage()[1:]
    name = "".join(f".{step.key}" if step.keyword == "properties" else "[*]" for step in steps)
    return name.removeprefix(".") or "the root"


def _excerpt(source: str) -> str:
    words = " ".join(source.split())
    return words if len(words) <= _EXCERPT_LENGTH else f"{words[:_EXCERPT_LENGTH]}..."


def _figure(cost: int) -> str:
    return f"{cost:,}" if cost < CEILING // 100 else "without bound"


def _share(cost: int, budget: int) -> str:
    return f"{cost / budget:,.1%}" if cost <= 100 * budget else "over 10,000%"
