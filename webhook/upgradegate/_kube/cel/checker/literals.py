"""What the server refuses in a well-typed expression, going by its literals alone."""

from collections.abc import Iterable, Iterator

from upgradegate._kube.cel.checker.constants import evaluation_fault, pattern_fault
from upgradegate._kube.cel.checker.format_strings import format_issue
from upgradegate._kube.cel.checker.inference import Checked, mismatch
from upgradegate._kube.cel.checker.types import is_optional
from upgradegate._kube.cel.errors import Issue
from upgradegate._kube.cel.features import CelFeatures
from upgradegate._kube.cel.nodes import Call, ListLiteral, Literal, MapLiteral, Node, children


def literal_issues(checked: Checked, features: CelFeatures) -> Iterator[Issue]:
    may_be_mixed: set[Node] = set()
    for call, resolved in checked.calls.items():
        if resolved.name == "format":
            may_be_mixed.update(_descendants(call))
            if issue := format_issue(call, checked.types, features):
                yield issue
        elif _has_invalid_argument(call):
            yield Issue(call.args[0].offset, f"invalid {call.function} argument")
    for node in checked.types:
        if isinstance(node, ListLiteral) and node not in may_be_mixed:
            yield from list(_misfits(node.elements, checked))[:1]
        elif isinstance(node, MapLiteral) and node not in may_be_mixed:
            yield from _misfits(((entry.key, False) for entry in node.entries), checked)
            yield from _misfits(((entry.value, entry.optional) for entry in node.entries), checked)


def _has_invalid_argument(call: Call) -> bool:
    match call.function, call.args:
        case "matches", [Literal(value=str(pattern)), *_]:
            return bool(pattern_fault(pattern))
        case "duration" | "timestamp", [Literal()]:
            return bool(evaluation_fault(call))
    return False


def _misfits(parts: Iterable[tuple[Node, bool]], checked: Checked) -> Iterator[Issue]:
    """The parts of a list or map that lack the type of the first."""
    first = None
    for part, is_marked in parts:
        found = checked.types[part]
        if is_marked and is_optional(found):
            found = found.params[0]
        first = first or found
        if found != first:
            yield mismatch(part, first, found)


def _descendants(node: Node) -> Iterator[Node]:
    for child in children(node):
        yield child
        yield from _descendants(child)
