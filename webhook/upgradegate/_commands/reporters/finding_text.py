"""Findings and their witnesses as lines of text that a terminal, a log or XML can hold."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from upgradegate._commands.findings import CheckResult, Finding
from upgradegate._kube.files import dump_yaml_line
from upgradegate._kube.objects import DataPath, same
from upgradegate._kube.text import printable

_LONGEST_TEXT = 60
_MOST_ITEMS = 6
_ABSENT = object()
_IDENTITY = ("apiVersion", "kind", "metadata")


def line_start(file: str) -> str:
    """Return a file's name, made safe to start a line.

    GitHub's runner takes a line that starts with `::` for a command.
    """
    return printable(f"./{file}" if file.lstrip().startswith("::") else file)


def headline(result: CheckResult, finding: Finding) -> str:
    return printable(f"{result.name}: {finding.message}" if result.name else finding.message)


def explanation(result: CheckResult, finding: Finding) -> Iterator[str]:
    """The lines that follow the headline."""
    if finding.detail:
        yield from map(printable, finding.detail.rstrip("\n").split("\n"))
    if finding.witness:
        yield from map(printable, witness_lines(finding))
    if finding.hint:
        yield printable(f"hint: {finding.hint}")
    if result.old_file:
        yield update_note(result)


def update_note(result: CheckResult) -> str:
    return printable(f"checked as an update of the object in {result.old_file}")


def full_message(result: CheckResult, finding: Finding) -> str:
    return "\n".join([headline(result, finding), *explanation(result, finding)])


def witness_lines(finding: Finding) -> Iterator[str]:
    """Yield each write of a witness, cut down to what matters, with its verdict.

    What matters is the finding's focus, what changes between writes, and what is refused.

    Of a refused value that holds a part of the focus, only that part is shown.
    """
    steps = finding.witness
    refused = (error.path.parts for step in steps for error in step.result.errors)
    paths = [
        *finding.focus,
        *(path for old, new in pairwise(steps) for path in _changes(old.object, new.object)),
        *(path for path in refused if all(path != each[: len(path)] for each in finding.focus)),
    ]
    yield "witness (in part; -o json has the whole objects):"
    for step in steps:
        shown = _only(step.object, paths or [()])
        if isinstance(shown, dict):
            named = {path[0] for path in paths if path}
            shown = {key: shown[key] for key in shown if key in named or key not in _IDENTITY}
        verdict = "accepted" if step.accepted else "refused"
        judge = f" by the {step.crd} CRD" if step.crd else ""
        yield f"- {step.write}: {dump_yaml_line(shown)}  # {verdict}{judge}"


def _changes(before: Any, after: Any, path: DataPath = ()) -> Iterator[DataPath]:
    if type(before) is dict and type(after) is dict:
        for key in before | after:
            yield from _changes(before.get(key, _ABSENT), after.get(key, _ABSENT), (*path, key))
    elif type(before) is list and type(after) is list and len(before) == len(after):
        for index, pair in enumerate(zip(before, after, strict=True)):
            yield from _changes(*pair, (*path, index))
    elif not same(before, after):
        yield path


def _only(value: Any, paths: Sequence[DataPath]) -> Any:
    """The parts of a value that lie on the paths or below their ends."""
    if () in paths or type(value) not in (dict, list):
        return _shortened(value)
    kept = {
        key: _only(item, below)
        for key, item in (value.items() if type(value) is dict else enumerate(value))
        if (below := [path[1:] for path in paths if path[0] == key])
    }
    if type(value) is dict:
        return kept
    # An item that is left out still holds its place.
    return _few([kept.get(index, "...") for index in range(len(value))], keeping=set(kept))


def _shortened(value: Any) -> Any:
    if type(value) is str and len(value) > _LONGEST_TEXT:
        return f"{value[: _LONGEST_TEXT // 3]}... ({len(value)} characters)"
    if type(value) is list:
        return _few([_shortened(item) for item in value], keeping={0})
    if type(value) is not dict:
        return value
    if len(value) > _MOST_ITEMS * 3:
        first = {key: _shortened(value[key]) for key in list(value)[:_MOST_ITEMS]}
        return first | {"...": f"{len(value)} keys"}
    return {_shortened(key): _shortened(item) for key, item in value.items()}


def _few(items: list[Any], keeping: set[int]) -> list[Any]:
    if len(items) <= _MOST_ITEMS:
        return items
    return [*(items[index] for index in sorted(keeping)[:_MOST_ITEMS]), f"... ({len(items)} items)"]
