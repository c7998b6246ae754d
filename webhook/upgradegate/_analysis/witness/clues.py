"""What keywords and rules say about the values that are worth trying."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from upgradegate._analysis.rules import syntax_tree, within
from upgradegate._kube.cel import Call, Literal, Node, UInt
from upgradegate._kube.objects import DataPath
from upgradegate._schema.tree import JUNCTORS, Schema, once_per_schema

# Each limit on a size, with the step that goes past it.
SIZE_STEPS = {
    f"{end}{unit}": step
    for unit in ("Length", "Items", "Properties")
    for end, step in (("min", -1), ("max", 1))
}
_TAKE_PATTERNS = ("matches", "find", "findAll")


class Clues(NamedTuple):
    """Hints at values to try. `kinds` are formats, and functions like `isURL` that imply one."""

    values: tuple[Any, ...] = ()
    sizes: tuple[int, ...] = ()
    patterns: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    segments: tuple[tuple[str, int], ...] = ()
    """The separator and the index of each part of a text that is read as `split(...)[...]`."""

    def __or__(self, other: Clues) -> Clues:
        return Clues._make(mine + theirs for mine, theirs in zip(self, other, strict=True))


NO_CLUES = Clues()


class Spared(NamedTuple):
    """The constraint that is meant to stay broken while all else is mended."""

    location: DataPath = ()
    clues: Clues = NO_CLUES


def joined(several: Iterable[Clues]) -> Clues:
    return reduce(Clues.__or__, several, NO_CLUES)


@lru_cache(maxsize=2**14)
def clues_in(expression: Node) -> Clues:
    parts = list(within(expression))
    calls = [part for part in parts if isinstance(part, Call)]
    patterns = [call.args[-1] for call in calls if call.function in _TAKE_PATTERNS and call.args]
    names = [call.args[1] for call in calls if call.function == "_?._"]
    literals = [part for part in parts if isinstance(part, Literal) and part not in names]
    values = [
        int(each.value) if isinstance(each.value, UInt) else each.value
        for each in literals
        if each not in patterns and isinstance(each.value, str | int | float)
    ]
    kinds = tuple(dict.fromkeys(call.function for call in calls))
    return Clues(
        values=tuple(values),
        sizes=tuple(value for value in values if type(value) is int and "size" in kinds),
        patterns=tuple(str(each.value) for each in literals if each in patterns),
        kinds=kinds,
        segments=tuple(filter(None, map(_segment_read, calls))),
    )


def _segment_read(call: Call) -> tuple[str, int] | None:
    match call.function, call.args:
        case "_[_]", [
            Call(function="split", args=[Literal(value=str(mark)), *_]),
            Literal(value=int(at)),
        ]:
            return (mark, at) if mark else None
    return None


@once_per_schema
def clues_at(node: Schema) -> Clues:
    """Return the clues in the node's keywords, junctors and rules."""
    raw = node.raw
    bounds = [raw.get(keyword) for keyword in ("default", "minimum", "maximum", "multipleOf")]
    own = Clues(
        values=(*(raw.get("enum") or ()), *(bound for bound in bounds if bound is not None)),
        sizes=tuple(raw[keyword] for keyword in SIZE_STEPS if raw.get(keyword) is not None),
        patterns=(raw["pattern"],) if raw.get("pattern") else (),
        kinds=(node.format.replace("-", ""),) if node.format else (),
    )
    nested = [child for child in node.children if child.keyword in JUNCTORS or child.is_nested]
    in_rules = (clues_in(syntax_tree(rule.get("rule") or "")) for rule in node.rules)
    return joined([own, *map(clues_at, nested), *in_rules])
