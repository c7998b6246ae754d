"""Proving that a rule holds, or has an answer: in one schema, or for all that an old one accepts.

True is a proof. False means only that none was found.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from upgradegate._analysis.pairs import NodePair
from upgradegate._analysis.rules.proof.cases import Assumptions, CaseAnalysis, TooManyCases
from upgradegate._analysis.rules.proof.evaluation import (
    PLACES,
    STATUS_DROPPED,
    Evaluation,
    Trust,
    is_null_item,
)
from upgradegate._analysis.rules.proof.symbols import OptionalValue, Reference, Side, fingerprint
from upgradegate._analysis.rules.proof.translation import junctors_of, keyword_rule
from upgradegate._analysis.rules.syntax import (
    is_unchanged_test,
    reads_old_self,
    syntax_tree,
    terms_of,
)
from upgradegate._kube.cel import RESERVED_WORDS, nodes
from upgradegate._kube.objects import JsonObject
from upgradegate._schema.declarations import escape
from upgradegate._schema.tree import Schema, once_per_schema

_MOST_CHOICES = 20_000
# Every rule of a CRD is asked whether it can fail, and not only those that a release changes.
_MOST_CHOICES_IN_ONE_SCHEMA = 2_000


class _Conjunct(NamedTuple):
    """One term of a rule's `&&`, with when the rule runs."""

    tree: nodes.Node
    is_transition: bool = False
    optional_old: bool = False
    may_be_false: bool = False


@once_per_schema
def always_holds(node: Schema, index: int) -> bool:
    """Return whether one of the node's rules is true whenever the server runs it."""
    entry = node.rules[index]
    if is_unchanged_test(syntax_tree(entry["rule"])) and _is_list_key(node):
        return True
    pair = NodePair.unchanged(node)
    return all(_is_proved(pair, each, "old", Trust.BLOCKING) for each in _conjuncts(entry))


def never_errors(node: Schema, index: int) -> bool:
    """Return whether one of the node's rules is true or false whenever the server runs it."""
    goal = _whole(node.rules[index], may_be_false=True)
    return _is_proved(NodePair.unchanged(node), goal, "old", Trust.BLOCKING)


def _is_list_key(node: Schema) -> bool:
    # An item is compared only with the old item that has the same keys.
    items = node.parent
    return bool(
        items and items.parent and items.keyword == "items" and node.key in items.parent.map_keys
    )


def rule_follows(pair: NodePair, entry: JsonObject) -> bool:
    """Return whether a new rule passes all that the old schema and the new keywords accept."""
    conjuncts = _conjuncts(entry)
    # A value that was absent, or was stored from the old default, now meets the new default.
    if conjuncts[0].is_transition and any(step.has_new_default for step in pair.lineage()):
        return False
    return all(_follows(pair, conjunct, "new") for conjunct in conjuncts)


def new_rule_never_errors(pair: NodePair, entry: JsonObject) -> bool:
    """Return whether a new rule is true or false for all that the old schema accepts."""
    return _follows(pair, _whole(entry, may_be_false=True), "new")


def keyword_follows(pair: NodePair, keyword: str, raw: JsonObject, side: Side = "old") -> bool:
    """Return whether old rules imply a keyword of `raw`. `side` gives the defaults."""
    return _follows(pair, _Conjunct(keyword_rule(keyword, raw, pair.old)), side)


def _whole(entry: JsonObject, *, may_be_false: bool = False) -> _Conjunct:
    tree = syntax_tree(entry["rule"])
    return _Conjunct(tree, reads_old_self(tree), bool(entry.get("optionalOldSelf")), may_be_false)


def _conjuncts(entry: JsonObject) -> list[_Conjunct]:
    rule = _whole(entry)
    return [rule._replace(tree=part) for part in terms_of("_&&_", rule.tree)]


@once_per_schema
def _facts(node: Schema) -> list[_Conjunct]:
    return [
        *(conjunct for entry in node.rules for conjunct in _conjuncts(entry)),
        *(_Conjunct(keyword_rule(junctor, node.raw, node)) for junctor in junctors_of(node)),
    ]


@once_per_schema
def _facts_by_name(node: Schema) -> dict[str | None, list[int]]:
    """The places in `_facts` of those that name each field, and under None of those naming none."""
    found: dict[str | None, list[int]] = {}
    for index, fact in enumerate(_facts(node)):
        for name in _names_in(fact.tree) or [None]:
            found.setdefault(name, []).append(index)
    return found


def _facts_about(goal: _Conjunct, node: Schema) -> list[_Conjunct]:
    """Return the node's facts, less those that name only other fields than the goal does."""
    facts, names = _facts(node), _names_in(goal.tree)
    if not (names and node.properties):
        return facts
    places = {index for name in (None, *names) for index in _facts_by_name(node).get(name, ())}
    return [facts[index] for index in sorted(places)]


def _follows(pair: NodePair, goal: _Conjunct, side: Side) -> bool:
    trust = Trust.OLD_AND_NEW if side == "new" else Trust.OLD
    return _is_restated(pair, goal, side) or _is_proved(pair, goal, side, trust)


def _is_proved(pair: NodePair, goal: _Conjunct, side: Side, trust: Trust) -> bool:
    """Return whether each case that fails the goal fails some old rule too.

    Rules do not block each other, so with `Trust.BLOCKING` no case may fail it.
    """
    is_alone = trust is Trust.BLOCKING
    analysis = CaseAnalysis(_MOST_CHOICES_IN_ONE_SCHEMA if is_alone else _MOST_CHOICES)

    def goal_holds(case: Assumptions) -> bool:
        return _holds(goal, _reach(pair, case), case, Evaluation(case, side, trust))

    def can_hold(fact: _Conjunct, place: Reference, earlier: Assumptions) -> bool:
        cases = analysis.cases(
            lambda c: _holds(fact, place, c, Evaluation(c, "old", trust)), earlier
        )
        return any(holds for holds, _ in cases)

    def is_ruled_out(case: Assumptions) -> bool:
        facts = () if is_alone else _facts_in(case, pair, goal)
        return not all(can_hold(*fact, case) for fact in facts)

    try:
        return all(holds or is_ruled_out(case) for holds, case in analysis.cases(goal_holds))
    except (TooManyCases, RecursionError):
        return False


def _is_restated(pair: NodePair, goal: _Conjunct, side: Side) -> bool:
    """Whether the goal, or an alternative in it, is an old rule. This needs no cases."""
    scope = {name: Reference((name,), pair) for name in ("self", "oldSelf")}
    given = {
        fingerprint(fact.tree, scope, "old")
        for fact in _facts_about(goal, pair.old)
        if not fact.is_transition
        or (goal.is_transition, goal.optional_old) == (fact.is_transition, fact.optional_old)
    }

    def is_given(tree: nodes.Node) -> bool:
        match tree:
            case _ if fingerprint(tree, scope, side) in given:
                return True
            case nodes.Call(_, "_||_" | "_&&_" as operator, operands):
                return (any if operator == "_||_" else all)(map(is_given, operands))
            case nodes.Call(_, "!_", [nodes.Call(_, "!_", [operand])]):
                return is_given(operand)
        return False

    return bool(given) and is_given(goal.tree)


def _reach(pair: NodePair, case: Assumptions) -> Reference:
    """Suppose that the object has a value there."""
    root, *steps = pair.lineage()
    places = [Reference(("self",), root)]
    for step in steps:
        key = (*places[-1].key, ("element", "") if step.name is None else step.name)
        places.append(Reference(key, step))
        case.known["sent", key] = True
        if key == ("self", "status"):
            case.known[STATUS_DROPPED] = False
        if step.name is None:
            case.add(("elements", key[:-1]), places[-1])
    case.known[PLACES] = {place.key: place for place in places}
    return places[-1]


def _facts_in(
    case: Assumptions, nearest: NodePair, goal: _Conjunct
) -> Iterator[tuple[_Conjunct, Reference]]:
    """The old rules of every value that the case has met. The stored object passed them too."""
    lineage = nearest.lineage()
    places: Sequence[Reference] = list(case.known[PLACES].values())[::-1]
    for place in sorted(places, key=lambda place: place.pair.old is not nearest.old):
        above = lineage.index(place.pair) + 1 if place.pair in lineage else len(lineage)
        way_down = {escape(step.name) for step in lineage[above:] if step.name}
        node = place.pair.old
        for fact in _facts_about(goal, node) if node is nearest.old else _facts(node):
            if fact.is_transition and place.key[0] != "self":
                continue
            # A rule of a parent says nothing of a field that it does not name, or take whole.
            names = _names_in(fact.tree)
            if way_down <= names or (fact.is_transition and names <= way_down):
                yield fact, place


@lru_cache(maxsize=4096)
def _names_in(tree: nodes.Node) -> frozenset[str | None]:
    """The fields that it may select. `?.` has its field as text."""
    names, parts = set(), [tree]
    for part in parts:
        parts += nodes.children(part)
        match part:
            case nodes.Select(field=name) | nodes.Call(_, "_?._", [_, nodes.Literal(_, str(name))]):
                names.add(escape(name) if name in RESERVED_WORDS else name)
    return frozenset(names)


def _holds(
    conjunct: _Conjunct, place: Reference, case: Assumptions, evaluation: Evaluation
) -> bool:
    """Return whether the conjunct holds in this case, as it does where it is not run."""
    scope: dict[str, Any] = {"self": place}
    if conjunct.is_transition:
        stored = _stored(place, case, evaluation)
        if stored is None and not conjunct.optional_old:
            return True
        scope["oldSelf"] = OptionalValue(stored) if conjunct.optional_old else stored
    if is_null_item(place, case):
        return True
    answer = evaluation.truth(conjunct.tree, scope)
    return answer is True or (answer is False and conjunct.may_be_false)


def _stored(place: Reference, case: Assumptions, evaluation: Evaluation) -> Any:
    """The value that the update replaces, if any."""
    root, *steps = place.pair.lineage()
    found: Any = Reference(("oldSelf",), root) if case.choose("is an update") else None
    for step, part in zip(steps, place.key[1:], strict=True):
        if found is None:
            break
        if step.name is not None:
            found = evaluation.lookup(found, step.name)
        elif not isinstance(found, Reference):
            raise TooManyCases
        else:
            key = (*found.key, part)
            found = Reference(key, step) if case.choose(("sent", key)) else None
    return found
