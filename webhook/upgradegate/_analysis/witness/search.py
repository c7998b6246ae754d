"""Finding objects that reach a node of a schema, and writes that break one of its constraints.

The search builds the smallest accepted object that reaches a node, from the one that reaches its
parent. It then proposes edits that break the constraint: a rule is split into smaller goals, and
each is met by trying values from the keywords and the rule's literals. Last, it mends each other
error by the constraint that the error names, and takes out what the witness does not need.

There is no solver, which would need a second model of CEL and its libraries. A text of over 1 MiB,
a list of over 10,000 items and a field that needs more values than that are not built. A witness
has at most two states of an object, the stored and the sent, and what is nested too deeply for
Python's stack gets none.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice, product
from typing import Any, NamedTuple

from upgradegate._analysis.rules import never_errors
from upgradegate._analysis.steps import Step, Witness, replay, send, without_status
from upgradegate._analysis.witness import keywords
from upgradegate._analysis.witness.candidates import Candidates
from upgradegate._analysis.witness.clues import SIZE_STEPS, Spared, clues_at, clues_in, joined
from upgradegate._analysis.witness.constraints import Constraint
from upgradegate._analysis.witness.drafts import (
    NEW,
    OLD,
    Draft,
    Problem,
    Slot,
    local_problems,
    problems_in,
)
from upgradegate._analysis.witness.effort import (
    LONGEST_LIST,
    LONGEST_TEXT,
    distinct,
    fewest_values,
    key_of,
)
from upgradegate._analysis.witness.goals import Fault, RuleResult, rule_term
from upgradegate._analysis.witness.repair import STEPS, Aim, JudgedDraft, Repair
from upgradegate._analysis.witness.twins import (
    Twin,
    is_checked,
    is_transition,
    rule_tree,
    rule_variants,
    values_by_node,
    variant_refuses,
)
from upgradegate._analysis.witness.variants import NEVER, guides_to
from upgradegate._kube.cel import Node
from upgradegate._kube.objects import DataPath, JsonObject, same
from upgradegate._schema.tree import JUNCTORS, Schema, once_per_schema
from upgradegate._schema.write import ABSENT, WritePath

_MOST_VARIATIONS = 200
# Many a variant means the same as its rule, and the search for it uses up all that it is given.
_STEPS_FOR_A_TWIN = 1200
_MOST_MISSES = 24


class Placed(NamedTuple):
    object: JsonObject
    path: DataPath


class RuleSides(NamedTuple):
    """Writes that tell a rule from its variants, each of which goes by its place among them."""

    accepted: dict[int, Draft]
    refused: list[tuple[Witness, list[int]]]


class Search:
    """Finds witnesses in one version of a CRD. No answer depends on what was asked before.

    Objects share their parts with each other and with the schema, so copy one to change it.
    """

    def __init__(self, resource: WritePath) -> None:
        self.resource = resource
        self._root = Slot(resource.schema, (NEW,))
        self._candidates = Candidates(resource.kube_version, self._mended)
        self._reached: dict[Schema, JudgedDraft] = {}

    def minimal(self) -> JsonObject | None:
        """The smallest object that a create accepts."""
        placed = self.reaching(self.resource.schema)
        return placed and placed.object

    def writes(self, obj: JsonObject) -> Witness:
        """A create, and a status write if one is needed. It ends at the first that is refused."""
        return _storing_writes(self.resource, obj)

    def reaching(self, node: Schema) -> Placed | None:
        """An accepted object with a value at the node."""
        return self._as_placed(self._reach(node), node)

    def having(self, node: Schema, value: Any) -> Placed | None:
        """An accepted object with this value at the node, or for ABSENT, with its parent alone."""
        slot, key = self._slot(node), key_of(value)
        if slot.parent is None:
            if value is ABSENT:
                return None
            return self._as_placed(_judge_accepted(self.resource, [value]), node)
        parent = slot.parent
        base = self._reach(node.parent if value is ABSENT and node.parent else node).draft

        def holds(draft: Draft) -> bool:
            return key_of(slot.sent(draft)) == key and parent.sent(draft) is not ABSENT

        seed = self._candidates.placed(base, slot, value)
        return self._as_placed(self._accepted(seed, base, holds), node)

    def variations(self, node: Schema, hints: Iterable[Schema] = ()) -> Iterator[Placed]:
        """Accepted objects with different values at the node. `hints` suggest more values."""
        slot = self._slot(node)
        clues = joined(map(clues_at, [*hints, node]))
        values = self._candidates.values(node, slot.read(self._reach(node).draft), clues)
        valid = (value for value in values if not self._candidates.problems(node, value))
        special = [None] * node.nullable + [ABSENT] * slot.is_optional
        for value in chain(islice(valid, 1), special, islice(valid, _MOST_VARIATIONS)):
            if placed := self.having(node, value):
                yield placed

    def breaking(
        self, constraint: Constraint, accepted_by: WritePath | None = None, *, steps: int = STEPS
    ) -> Witness | None:
        """Writes whose last is refused for this constraint and, if possible, for nothing else.

        `accepted_by` is another schema's write path, which must accept every one of them.
        `steps` bounds each attempt on a rule.
        """
        if _is_too_large(constraint.node):
            return None
        found: Iterator[JudgedDraft]
        if constraint.keyword == "rule":
            found = chain.from_iterable(
                self._breaking_rule(constraint, outcome, accepted_by, steps)
                for outcome in (False, Fault.ERROR)
            )
        else:
            found = self._breaking_keyword(constraint, accepted_by)
        best = None
        for judged in found:
            if judged.is_clean:
                return judged.steps
            if judged.usable and (best is None or judged.flaws < best.flaws):
                best = judged
        return best and best.steps

    def faulting(
        self, constraint: Constraint, accepted_by: WritePath | None = None
    ) -> Witness | None:
        """Writes whose last is refused only because this rule ends in an evaluation error."""
        found = self._breaking_rule(constraint, Fault.ERROR, accepted_by, STEPS)
        return next((judged.steps for judged in found if judged.is_clean), None)

    def showing(self, twin: Twin) -> Draft | None:
        """An accepted draft that shows a twin of a keyword or a field."""
        slot, reached = self._slot(twin.node), self._reach(twin.node)

        def holds(draft: Draft) -> bool:
            return (value := slot.read(draft)) is not ABSENT and twin.holds([value])

        if not reached.is_clean or holds(reached.draft):
            return reached.draft if reached.is_clean else None
        values = twin.propose(self._candidates, slot.read(reached.draft))
        seeds = (self._candidates.placed(reached.draft, slot, value) for value in values)
        repair = Repair(self._candidates, steps=_STEPS_FOR_A_TWIN)
        judged = repair.best(seeds, _aim(partial(_judge_accepted, self.resource), holds))
        return judged.draft if judged and judged.is_clean else None

    def sides_of(self, rule: Constraint, broken: Witness | None) -> RuleSides:
        """Few writes that tell a rule from each of its variants. `broken` is the first refusal."""
        sides = RuleSides({}, [(broken, [])] if broken else [])
        refused = [_last_draft(broken)] if broken else []
        misses = _MOST_MISSES if _is_too_large(rule.node) else 0
        for position, variant in enumerate(rule_variants(rule)):
            refuses = partial(self._variant_refuses, rule, variant)
            known = (at for at, draft in enumerate(refused) if not refuses(draft))
            if (at := next(known, None)) is not None:
                sides.refused[at][1].append(position)
            elif draft := next(filter(refuses, distinct(sides.accepted.values())), None):
                sides.accepted[position] = draft
            elif misses < _MOST_MISSES:
                guides = guides_to(rule_tree(rule), variant)
                attempts = product(self._starts(rule), guides)
                tries = (self._telling_apart(rule, variant, *each) for each in attempts)
                if (judged := next(filter(None, tries), None)) is None:
                    misses += 1
                elif judged.steps[-1].accepted:
                    sides.accepted[position] = judged.draft
                else:
                    sides.refused.append((judged.steps, [position]))
                    refused.append(judged.draft)
        return sides

    def _variant_refuses(self, rule: Constraint, variant: Node, draft: Draft) -> bool:
        pairs = values_by_node(self.resource.schema, *draft)[rule.node]
        return any(variant_refuses(rule, variant, self.resource.kube_version, at) for at in pairs)

    def _telling_apart(
        self, rule: Constraint, variant: Node, start: Draft, guide: Node
    ) -> JudgedDraft | None:
        """Writes on which a rule and its variant disagree. The last may be accepted or refused."""
        term = rule_term(self._slot(rule.node), int(rule.place[1]), start)
        spared = Spared(rule.location, clues_in(term.expression))
        repair = Repair(self._candidates, spared, STEPS if variant is NEVER else _STEPS_FOR_A_TWIN)
        passes = partial(repair.steering.has_outcome, term, True)

        def holds(draft: Draft) -> bool:
            passes_variant = repair.steering.has_outcome(term.part(variant), True, draft)
            # The old value that the steering sees is not always one that the server pairs.
            return passes(draft) is not passes_variant and (
                self._variant_refuses(rule, variant, draft) is not passes_variant
            )

        def judge(draft: Draft) -> JudgedDraft:
            if passes(draft):
                return _judge_accepted(self.resource, draft)
            return _judge_refused(self.resource, draft, rule.location, None)

        aim = _aim(judge, holds)
        judged = repair.best(repair.steering.ways_apart(term, variant, guide, start), aim)
        if judged and judged.usable:
            return repair.shrunk(judged, self._root, start[NEW], aim)
        return None

    def _starts(self, rule: Constraint) -> list[Draft]:
        """A create that runs the rule and then, if that reads `oldSelf`, an update."""
        base = self._reach(rule.node).draft
        return [base] * is_checked(rule, base) + [base * 2] * is_transition(rule)

    def why_unreached(self, constraint: Constraint) -> str:
        """A few words on a constraint for which `breaking` finds nothing."""
        node, keyword = constraint.node, constraint.keyword
        longest = LONGEST_TEXT if keyword == "maxLength" else LONGEST_LIST
        if SIZE_STEPS.get(keyword) == 1 and node.raw[keyword] >= longest:
            return "a value that breaks it is too large to write"
        if _is_too_large(node):
            return "an object that has this field is too large to write"
        if self.reaching(node) is None:
            return "no valid object was found that has this field"
        if keyword == "rule":
            return "no value was found that the keywords accept and the rule refuses"
        return "no value was found that breaks it"

    def _slot(self, node: Schema) -> Slot:
        slot = self._root
        for step in node.lineage()[1:]:
            slot = slot.child({"properties": step.key, "items": 0}.get(step.keyword, "a"))
        return slot

    def _as_placed(self, judged: JudgedDraft, node: Schema) -> Placed | None:
        return Placed(judged.draft[NEW], self._slot(node).path[1:]) if judged.is_clean else None

    def _reach(self, node: Schema) -> JudgedDraft:
        """Return an accepted draft with a value at the node, or else the nearest that was found."""
        for step in () if node in self._reached else node.lineage():
            if step not in self._reached:
                self._reached[step] = self._reach_from_parent(step)
        return self._reached[node]

    def _reach_from_parent(self, node: Schema) -> JudgedDraft:
        slot = self._slot(node)
        if node.parent is None:
            names = {"apiVersion": self.resource.api_version, "kind": self.resource.kind}
            identity = {**names, "metadata": {"name": "a"}}
            base = seed = [identity | self._candidates.outline(node) | identity]
        else:
            above = self._reached[node.parent]
            if _is_too_large(node):
                return above._replace(usable=False)
            base, value = above.draft, slot.read(above.draft)
            if slot.sent(base) is not ABSENT:
                return above
            plain = self._candidates.plain(node) if value is ABSENT else value
            seed = self._candidates.placed(base, slot, plain)
        return self._accepted(seed, base, lambda draft: slot.sent(draft) is not ABSENT)

    def _accepted(self, seed: Draft, base: Draft, holds: Callable[[Draft], bool]) -> JudgedDraft:
        aim = _aim(partial(_judge_accepted, self.resource), holds)
        repair = Repair(self._candidates)
        judged = repair.best(iter([seed]), aim) or JudgedDraft(seed, [], False)
        if judged.is_clean and judged.draft is not seed:
            return repair.shrunk(judged, self._root, seed[NEW], aim)
        return judged

    def _mended(self, node: Schema, value: Any) -> Any:
        """A value whose parts are valid, changed until it is valid as a whole."""
        if not (node.rules or node.raw.keys() & {*JUNCTORS, "minProperties", "enum"}):
            return value

        def judge(draft: Draft) -> JudgedDraft:
            problems = local_problems(node, draft[NEW], self.resource.kube_version)
            return JudgedDraft(draft, problems, not problems)

        judged = Repair(self._candidates).best(iter([[value]]), Aim(judge))
        return judged.draft[NEW] if judged else value

    def _breaking_keyword(
        self, constraint: Constraint, accepted_by: WritePath | None
    ) -> Iterator[JudgedDraft]:
        slot, place = self._slot(constraint.node), constraint.place
        base = self._reach(constraint.node).draft
        values = keywords.breaking_values(self._candidates, slot.node, place, slot.read(base))
        seeds = (self._candidates.placed(base, slot, value) for value in values)

        def holds(draft: Draft) -> bool:
            return keywords.breaks(self._candidates, slot.node, place, slot.read(draft))

        repair = Repair(self._candidates, Spared(constraint.location, clues_at(slot.node)))
        yield from self._refused(repair, seeds, holds, constraint, accepted_by)

    def _breaking_rule(
        self, constraint: Constraint, outcome: RuleResult, accepted_by: WritePath | None, steps: int
    ) -> Iterator[JudgedDraft]:
        """Try to break a rule by a create, and then, if it reads `oldSelf`, by an update."""
        slot, index = self._slot(constraint.node), int(constraint.place[1])
        if outcome is Fault.ERROR and never_errors(constraint.node, index):
            return
        for start in self._starts(constraint):
            term = rule_term(slot, index, start)
            spared = Spared(constraint.location, clues_in(term.expression))
            repair = Repair(self._candidates, spared, steps)
            holds = partial(repair.steering.has_outcome, term, outcome)
            seeds = repair.steering.rule_ways(term, outcome, start)
            yield from self._refused(repair, seeds, holds, constraint, accepted_by)

    def _refused(
        self,
        repair: Repair,
        seeds: Iterator[Draft],
        holds: Callable[[Draft], bool],
        constraint: Constraint,
        accepted_by: WritePath | None,
    ) -> Iterator[JudgedDraft]:
        def judge(draft: Draft) -> JudgedDraft:
            return _judge_refused(self.resource, draft, constraint.location, accepted_by)

        aim = _aim(judge, holds)
        if (judged := repair.best(seeds, aim)) and judged.usable:
            yield repair.shrunk(judged, self._root, self._reach(constraint.node).draft[NEW], aim)


def _aim(judge: Callable[[Draft], JudgedDraft], holds: Callable[[Draft], bool]) -> Aim:
    # A root can have an enum of texts, or be an int-or-string, but a request holds an object.
    return Aim(judge, lambda draft: all(type(each) is dict for each in draft) and holds(draft))


@once_per_schema
def _is_too_large(node: Schema) -> bool:
    return any(fewest_values(step.raw) > LONGEST_LIST for step in node.lineage())


def _last_draft(witness: Witness) -> Draft:
    *earlier, last = witness
    return [last.object, *(step.result.stored for step in earlier[-1:])]


def _storing_writes(resource: WritePath, obj: JsonObject) -> list[Step]:
    """A create and, where only the subresource can store the object's status, a status write."""
    is_apart = resource.has_status and "status" in obj
    steps = [send(resource, "create", without_status(obj) if is_apart else obj)]
    if is_apart and steps[0].accepted:
        steps.append(send(resource, "status", obj, steps))
    return steps


def _judge_accepted(resource: WritePath, draft: Draft) -> JudgedDraft:
    """Judges a draft whose writes are all meant to be accepted."""
    steps = _storing_writes(resource, draft[-1])
    if len(draft) > OLD:
        if not steps[-1].accepted:
            return JudgedDraft(draft, _problems(resource, steps, OLD), False)
        steps = _updated(resource, steps, draft)
    return JudgedDraft(draft, _problems(resource, steps, NEW), steps[-1].accepted, steps)


def _judge_refused(
    resource: WritePath, draft: Draft, location: DataPath, accepted_by: WritePath | None
) -> JudgedDraft:
    """Judges a draft whose last write is meant to be refused for one constraint."""
    if len(draft) > OLD and _takes_two_writes(resource, *draft):
        # An update keeps the stored status, so a rule that reads both needs the status first.
        new, old = draft
        judged = _judge_last_write(
            resource, [new, old | {"status": new["status"]}], location, accepted_by
        )
        if judged.usable:
            return judged
    return _judge_last_write(resource, draft, location, accepted_by)


def _takes_two_writes(resource: WritePath, new: JsonObject, old: JsonObject) -> bool:
    return (
        resource.has_status
        and "status" in new
        and not same(new["status"], old.get("status"))
        and not same(without_status(new), without_status(old))
    )


def _judge_last_write(
    resource: WritePath, draft: Draft, location: DataPath, accepted_by: WritePath | None
) -> JudgedDraft:
    steps = _storing_writes(resource, draft[-1])
    old_steps = len(steps) if len(draft) > OLD else 0
    if old_steps:
        if not steps[-1].accepted:
            return JudgedDraft(draft, _problems(resource, steps, OLD), False)
        steps = _updated(resource, steps, draft)
    problems = _problems(resource, steps, NEW)
    others = [problem for problem in problems if problem.location != location]
    usable = len(others) < len(problems)
    if accepted_by and not (again := replay(accepted_by, steps))[-1].accepted:
        side = OLD if len(again) <= old_steps else NEW
        return JudgedDraft(draft, _problems(accepted_by, again, side) + others, False)
    return JudgedDraft(draft, others, usable, steps)


def _updated(resource: WritePath, steps: list[Step], draft: Draft) -> list[Step]:
    new, old = draft
    if not resource.has_status or same(new.get("status"), old.get("status")):
        return [*steps, send(resource, "update", new, steps)]
    if not same(without_status(new), without_status(old)):
        steps = [*steps, send(resource, "update", new, steps)]
    return [*steps, send(resource, "status", new, steps)] if steps[-1].accepted else steps


def _problems(resource: WritePath, steps: Witness, side: int) -> list[Problem]:
    return problems_in(steps[-1].result.errors, Slot(resource.schema, (side,)))
