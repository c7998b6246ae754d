"""A macro such as `all` or `filter`, traced back to the list or map that it runs over."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from upgradegate._analysis.witness.candidates import Candidates
from upgradegate._analysis.witness.effort import LONGEST_LIST
from upgradegate._analysis.witness.expressions import Binding, Evaluator, Fixed, Term, unbound
from upgradegate._analysis.witness.slots import Draft, Slot
from upgradegate._analysis.witness.syntax import syntax_tree
from upgradegate._kube.cel.nodes import Comprehension

# Read by its key, a map's value is still found once the key is changed.
_ENTRY = syntax_tree("map[key]")


class LoopMember(NamedTuple):
    """An item or an entry. The macro sees it, through `scope`, only if all of `guards` hold."""

    slot: Slot
    scope: dict[str, Binding]
    guards: list[Term]


class Iteration(NamedTuple):
    """`stages` holds the macro itself, after any `filter` and `map` that feed it."""

    slot: Slot
    stages: list[tuple[Term, Comprehension]]

    def members(self, draft: Draft) -> list[LoopMember]:
        held = self.slot.read(draft)
        if type(held) is list:
            return [self._member(index, Fixed(index)) for index in range(len(held))]
        keys = enumerate(held if type(held) is dict else ())
        return [self._member(key, self.slot.key(position)) for position, key in keys]

    def grown(
        self, draft: Draft, candidates: Candidates, like: Sequence[Slot] = ()
    ) -> Iterator[Draft]:
        """Drafts whose last member is new: a copy of one in `like`, a different one, or two."""
        node, held = self.slot.node, self.slot.read(draft)
        if node.type != "array":
            held = held if type(held) is dict else {}
            larger = (candidates.resized(node, held, len(held) + more) for more in (1, 2))
            options = [each for each in larger if each]
        else:
            held = held if type(held) is list else []
            new = list(islice(candidates.new_items(node, held), 2))
            options = [[*held, slot.read(draft)] for slot in like[:1]]
            options += [held + new[:1], held + (held[-1:] or new[:1] * 2)]
            options += [] if held else [new]
        for option in options:
            if len(option) > len(held):
                yield candidates.placed(draft, self.slot, option)

    def with_copies(self, draft: Draft, member: Slot, count: int, candidates: Candidates) -> Draft:
        held: Any = self.slot.read(draft)
        if type(held) is not list or not 0 < count < LONGEST_LIST // 100:
            return draft
        return candidates.placed(draft, self.slot, held + [member.read(draft)] * count)

    def _member(self, part: str | int, key: Binding) -> LoopMember:
        slot = self.slot.child(part)
        element: Binding = slot if isinstance(part, int) else key
        entry = Term(_ENTRY, {"map": self.slot, "key": key})
        guards: list[Term] = []
        scope: dict[str, Binding] = {}
        for position, (term, macro) in enumerate(self.stages, 1):
            is_pair = len(macro.variables) == 2
            values = (key, element if isinstance(part, int) else entry) if is_pair else (element,)
            scope = {**term.scope, **dict(zip(macro.variables, values, strict=True))}
            if position < len(self.stages):
                guards += [Term(macro.predicate, scope)] if macro.predicate else []
                element = Term(macro.transform, scope) if macro.transform else element
        return LoopMember(slot, scope, guards)


def loop_of(term: Term, evaluator: Evaluator, draft: Draft) -> Iteration | None:
    """None if the macro runs over something computed, such as the parts of a text."""
    macro = term.expression
    if not isinstance(macro, Comprehension):
        return None
    source = unbound(term.part(macro.range))
    if slot := evaluator.slot(source, draft):
        return Iteration(slot, [(term, macro)]) if slot.node.type in ("array", "object") else None
    inner = loop_of(source, evaluator, draft)
    return inner and Iteration(inner.slot, [*inner.stages, (term, macro)])
