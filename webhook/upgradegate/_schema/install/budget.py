"""The estimated cost of a schema's rules against the server's budgets, and what would lower it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from upgradegate._kube.cel.estimate import Unsized, estimate_cost
from upgradegate._kube.cel.estimate.amounts import CEILING
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.errors import FieldPath, Reason, Violation
from upgradegate._schema.install.bounds import Bound, Extent, enclosing_bounds, most_occurrences
from upgradegate._schema.install.compilation import Expression
from upgradegate._schema.install.wording import ExplainedError
from upgradegate._schema.tree import Schema
from upgradegate._schema.tree.declarations import is_implied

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
