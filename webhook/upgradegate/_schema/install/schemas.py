"""All checks of one `openAPIV3Schema`. As on the server, each waits for those that it relies on."""

from collections.abc import Iterable, Sequence

from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.errors import Violation
from upgradegate._schema.install import keywords
from upgradegate._schema.install.budget import budget_errors, estimate
from upgradegate._schema.install.defaults import default_errors
from upgradegate._schema.install.repeats import distinct_nodes
from upgradegate._schema.install.rules import (
    Expression,
    compile_rules,
    rule_field_errors,
    transition_errors,
)
from upgradegate._schema.install.structure import structure_errors
from upgradegate._schema.tree import Schema

_NODE_CHECKS = (
    keywords.unknown_type,
    keywords.unsupported_keywords,
    keywords.misplaced_keywords,
    keywords.topology_errors,
    rule_field_errors,
)


def schema_errors(root: Schema, version: KubeVersion, *, has_status: bool) -> list[Violation]:
    errors = _errors_among(distinct_nodes(root), version, has_status)
    return errors and _errors_among(root.subtree(), version, has_status)


def _errors_among(
    nodes: Sequence[Schema], version: KubeVersion, has_status: bool
) -> list[Violation]:
    root = nodes[0]
    by_node = {node: [error for check in _NODE_CHECKS for error in check(node)] for node in nodes}
    errors = [*keywords.root_errors(root, has_status=has_status)]
    errors += (error for found in by_node.values() for error in found)
    if any(keywords.is_never_structural(e) for e in nodes if by_node[e] or "$schema" in e.raw):
        return errors or [error for node in nodes for error in keywords.declared_dialect(node)]
    if not_structural := list(structure_errors(nodes, version)):
        return errors + not_structural
    flawed = _with_ancestors(node for node in nodes if by_node[node])
    expressions = [
        expression
        for node in nodes
        if node.rules
        for expression in compile_rules(node, version.cel)
    ]
    unrunnable = _with_ancestors(
        each.node for each in expressions if each.keyword == "rule" and each.error
    )
    if bad_defaults := [e for node in nodes for e in default_errors(node, version, unrunnable)]:
        return errors + bad_defaults
    sound = [expression for expression in expressions if expression.node not in flawed]
    return errors + _expression_errors(root, sound, version)


def _expression_errors(
    root: Schema, expressions: Sequence[Expression], version: KubeVersion
) -> list[Violation]:
    errors, estimates = [], []
    for expression in expressions:
        if error := expression.error:
            errors.append(error)
        else:
            estimates.append(estimate(expression, version))
        if expression.keyword == "rule" and expression.has_typed_schema:
            errors += transition_errors(expression)
    return [*errors, *budget_errors(root, estimates)]


def _with_ancestors(nodes: Iterable[Schema]) -> set[Schema]:
    return {step for node in nodes for step in node.lineage()}
