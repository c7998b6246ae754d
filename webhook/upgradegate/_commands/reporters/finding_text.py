"""Findings and their witnesses as lines of text that a terminal, a log or XML can hold."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from upgradegate._analysis.messages import listed
from upgradegate._commands.findings import CheckResult, Finding
from upgradegate._kube.files import dump_yaml_line
from upgradegate._kube.objects import DataPath, same
from upgradegate._kube.text import printable

_LONGEST_TEXT = 60
_MOST_ITEMS = 6
_MOST_PLACES = 8
_ABSENT = object()
_IDENTITY = ("apiVersion", "kind", "metadata")


def line_start(file: str) -> str:
    """Return a file's name, made safe to start a line.

    GitHub's runner takes a line that starts with `::` for a command.
    """
    return printable(f"./{file}" if file.lstrip().startswith("::") else file)


def headline(result: CheckResult, finding: Finding) -> str:
    return printable(f"{result.name}: {finding.message}" if result.name else finding.message)


def explanation(result: CheckResult, finding: Finding, *, is_brief: bool = False) -> Iterator[str]:
    """The lines that follow the headline."""
    if finding.detail:
        yield from map(printable, finding.detail.rstrip("\n").split("\n"))
    if finding.witness:
        yield from map(printable, witness_lines(finding))
    if finding.hint:
        yield printable(f"hint: {finding.hint}")
    yield from map(printable, repeat_lines(result.name, finding, is_brief=is_brief))
    if first := finding.same_as:
        yield printable(f"the same cause as in {first.name}, at {first.finding.place}")
    if result.old_file:
        yield update_note(result)


def repeat_lines(name: str, finding: Finding, *, is_brief: bool = False) -> Iterator[str]:
    """Yield the places of what is merged into a finding: in its own CRD, then in the others."""
    most = _MOST_PLACES if is_brief else len(finding.repeats)
    by_crd: dict[tuple[str, str], list[str]] = {(name, finding.file): []}
    for other, each in finding.repeats:
        by_crd.setdefault((other, each.file), []).append(_place(each, finding))
    if own := by_crd.pop((name, finding.file)):
        yield f"also at {listed(own, most)}"
    names = Counter([name, *(other for other, _ in by_crd)])
    by_places: dict[str, list[str]] = {}
    for (other, file), places in by_crd.items():
        label = file if names[other] > 1 else other.removeprefix("CustomResourceDefinition ")
        by_places.setdefault(listed(places, most), []).append(label)
    lines = list(by_places.items())
    for spelt, crds in lines[:most]:
        yield f"also in {listed(crds, most)}" + f", at {spelt}" * bool(spelt)
    if rest := sum(len(crds) for _, crds in lines[most:]):
        yield f"also in {rest} more; -o json has each of them"


def _place(repeat: Finding, first: Finding) -> str:
    """Return a repeat's field, with whatever else tells it from the first finding."""
    cause = repeat.cause
    assert cause and first.cause
    if cause.versions != first.cause.versions:
        return f"{cause.field} ({', '.join(cause.versions)})".lstrip()
    if (cause.field, repeat.file) == (first.cause.field, first.file) and repeat.position:
        return f"line {repeat.position.line}"
    return cause.field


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
