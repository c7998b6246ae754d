"""What accepted objects must show for a schema to be unable to get stricter unnoticed.

A twin is the accepted side of a refusal: a bound met exactly, a value of an enum, a field left out.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

from upgradegate._analysis.messages import quoted
from upgradegate._analysis.rules import reads_old_self, syntax_tree
from upgradegate._analysis.witness import keywords
from upgradegate._analysis.witness.candidates import Candidates, is_scalar
from upgradegate._analysis.witness.clues import NO_CLUES, SIZE_STEPS
from upgradegate._analysis.witness.constraints import Constraint, constraints_at
from upgradegate._analysis.witness.drafts import NEW, OLD, Draft, Slot, node_of_part, with_part
from upgradegate._analysis.witness.effort import Effort, distinct
from upgradegate._analysis.witness.goals import Evaluator, rule_term
from upgradegate._analysis.witness.variants import NEVER, variants_of
from upgradegate._kube.cel import Node
from upgradegate._kube.objects import JsonObject, same
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.tree import Schema, once_per_schema
from upgradegate._schema.write import ABSENT, old_field, old_items

# The values that a write has at each node, each with the old value that it is paired with, if any.
NodeValues: TypeAlias = dict[Schema, list[Draft]]
_Proposer: TypeAlias = Callable[[Candidates, Any], Iterator[Any]]
# Each value may take an object of its own, and a refusal lists them all anyway.
_MOST_OF_AN_ENUM = 32


class Theme(Enum):
    """The twins that read well in one object. Those of a later theme often come for free."""

    RULES = auto()
    ENUMS = auto()
    LARGEST_VALUES = auto()
    LONGEST_LISTS = auto()
    SMALLEST_VALUES = auto()
    REPEATS = auto()
    OMISSIONS = auto()


class Twin(NamedTuple):
    """`holds` is asked of a value at the node, and `propose` makes some from the present one.

    A twin with a `label` is one that a constraint calls for, so its lack is worth a word.
    """

    node: Schema
    theme: Theme
    holds: Callable[[Draft], bool]
    propose: _Proposer = lambda candidates, current: iter([current])
    label: str = ""

    def is_in(self, values: NodeValues) -> bool:
        return any(map(self.holds, values.get(self.node, ())))


def values_by_node(schema: Schema, sent: JsonObject, old: Any = ABSENT) -> NodeValues:
    """Return what the server checks of an object: its values, and the defaults that it gets."""
    found: NodeValues = defaultdict(list)
    pending: list[tuple[Schema, Any, Any]] = [(schema, sent, old)]
    for node, value, before in pending:
        found[node].append([value] if before is ABSENT or before is None else [value, before])
        if type(value) is list and node.items:
            pairs = zip(value, old_items(node, value, before), strict=True)
            pending += [(node.items, *pair) for pair in pairs]
        elif type(value) is dict:
            before = node.defaults | before if type(before) is dict else ABSENT
            for name, item in (node.defaults | value).items():
                # A create drops the default of a status unchecked.
                is_checked = name in value or node.parent or name != "status"
                if is_checked and (child := node.field(name)):
                    pending.append((child, item, old_field(before, name)))
    return found


def is_transition(constraint: Constraint) -> bool:
    return constraint.keyword == "rule" and reads_old_self(rule_tree(constraint))


def is_checked(constraint: Constraint, pair: Draft) -> bool:
    """Return whether the server holds a value at the constraint's node to the constraint."""
    if pair[NEW] is None:
        return False
    is_due = len(pair) > OLD or not is_transition(constraint)
    return is_due or bool(_entry(constraint).get("optionalOldSelf"))


def _entry(rule: Constraint) -> JsonObject:
    return rule.node.rules[int(rule.place[1])]


def rule_tree(rule: Constraint) -> Node:
    return syntax_tree(_entry(rule)["rule"])


def rule_variants(rule: Constraint) -> list[Node]:
    return _variants_at(rule.node, int(rule.place[1]))


@once_per_schema
def _variants_at(node: Schema, index: int) -> list[Node]:
    return variants_of(syntax_tree(node.rules[index]["rule"]))


def variant_refuses(rule: Constraint, variant: Node, release: KubeVersion, pair: Draft) -> bool:
    if not is_checked(rule, pair):
        return False
    term = rule_term(Slot(rule.node, (NEW,)), int(rule.place[1]), pair).part(variant)
    return variant is NEVER or Evaluator(release, Effort(sys.maxsize)).value(term, pair) is not True


def rule_twin(rule: Constraint, variant: Node, release: KubeVersion) -> Twin:
    """Return the twin that a variant of the rule would refuse."""
    return Twin(rule.node, Theme.RULES, partial(variant_refuses, rule, variant, release))


@once_per_schema
def twins_at(node: Schema, release: KubeVersion) -> list[Twin]:
    """Return the twins of a node's keywords and fields. Those of its rules come from a search."""
    twins = [twin for each in constraints_at(node, release) for twin in _of_keyword(each)]
    if any(step.is_resource_field for step in node.lineage()):
        return twins
    return [*twins, *_of_type(node), *_of_list(node), *_of_optional_fields(node)]


def _of_keyword(constraint: Constraint) -> Iterator[Twin]:
    node, keyword = constraint.node, constraint.keyword
    limit = node.raw.get(keyword, 0)
    theme = Theme.LARGEST_VALUES if keyword.startswith("max") else Theme.SMALLEST_VALUES
    # A pattern or a rule often asks for more than this does.
    label = "" if keyword == "minLength" else f"at its {keyword} of {constraint.value}"
    if keyword == "enum":
        for value in islice(distinct(each for each in limit if each is not None), _MOST_OF_AN_ENUM):
            yield _equal_to(node, Theme.ENUMS, value, f"as {quoted(value)}")
    elif node.raw.get("enum"):
        return
    elif keyword in SIZE_STEPS:
        if theme is Theme.LARGEST_VALUES and not is_scalar(node):
            theme = Theme.LONGEST_LISTS
        propose = partial(keywords.sized_values, node=node, size=limit)
        yield Twin(node, theme, partial(_has_size, limit), propose, label)
    elif keyword in ("minimum", "maximum") and abs(limit) < 2**53:
        yield _equal_to(node, theme, keywords.last_within(node, keyword), label)


def _has_size(size: int, pair: Draft) -> bool:
    return type(pair[NEW]) in (str, list, dict) and len(pair[NEW]) == size


def _equal_to(node: Schema, theme: Theme, value: Any, label: str = "") -> Twin:
    def holds(pair: Draft) -> bool:
        return same(pair[NEW], value)

    return Twin(node, theme, holds, lambda candidates, current: iter([value]), label)


def _of_type(node: Schema) -> Iterator[Twin]:
    """A value of each type that the node takes."""

    def such_that(test: Callable[[Any], bool], theme: Theme) -> Twin:
        def propose(candidates: Candidates, current: Any) -> Iterator[Any]:
            values = filter(test, candidates.values(node, current, NO_CLUES))
            return islice(candidates.ranked(node, values), 2)

        return Twin(node, theme, lambda pair: test(pair[NEW]), propose)

    yield Twin(node, Theme.SMALLEST_VALUES, lambda pair: pair[NEW] is not None, label="at all")
    if node.int_or_string:
        yield such_that(lambda value: type(value) is int, Theme.SMALLEST_VALUES)
        yield such_that(lambda value: type(value) is str, Theme.LARGEST_VALUES)
    if node.type == "number":
        yield such_that(lambda value: type(value) is float and value % 1 > 0, Theme.SMALLEST_VALUES)
    if node.preserves_unknown and node.type in ("object", ""):
        yield Twin(
            node,
            Theme.SMALLEST_VALUES,
            lambda pair: type(pair[NEW]) is dict and "unknown" in pair[NEW],
            lambda _, current: iter([(current if type(current) is dict else {}) | {"unknown": 1}]),
        )
    if node.nullable:
        yield _equal_to(node, Theme.OMISSIONS, None)


def _of_list(node: Schema) -> Iterator[Twin]:
    """Equal items where the list is no set, and items that only one of several keys tells apart."""
    if node.type != "array" or node.raw.get("maxItems", 2) < 2:
        return
    item = node_of_part(node, 0)

    def alike_but_for(key: str | None) -> Twin:
        def identity(each: Any) -> Any:
            if key is None or type(each) is not dict:
                return each
            return [(item.defaults | each).get(name) for name in node.map_keys if name != key]

        def holds(pair: Draft) -> bool:
            items = pair[NEW] if type(pair[NEW]) is list else []
            return len(list(distinct(map(identity, items)))) < len(items)

        def propose(candidates: Candidates, current: Any) -> Iterator[Any]:
            items = current or [candidates.plain(item)]
            if key is None:
                yield [*items, items[-1]]
                return
            for value in islice(candidates.series(node_of_part(item, key)), 3):
                yield [*items, with_part(items[-1], key, value)]

        return Twin(node, Theme.REPEATS, holds, propose)

    if node.list_type == "atomic" and is_scalar(item):
        yield alike_but_for(None)
    yield from map(alike_but_for, node.map_keys if node.map_keys[1:] else ())


def _of_optional_fields(node: Schema) -> Iterator[Twin]:
    """Each field left out, which shows that it is not required, and what its default is."""

    def without(name: str) -> Twin:
        return Twin(
            node,
            Theme.OMISSIONS,
            lambda pair: type(pair[NEW]) is dict and name not in pair[NEW],
            lambda candidates, current: iter([with_part(current, name, ABSENT)]),
        )

    owner = Slot(node, (NEW,))
    if node.type == "object":
        yield from (without(name) for name in node.properties if owner.child(name).is_optional)
