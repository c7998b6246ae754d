"""Drafts as the text of a suite, with each object as a short patch to a named one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from textwrap import indent
from typing import Any

import orjson

from upgradegate._analysis.messages import field_name
from upgradegate._analysis.witness import Search, fields_of
from upgradegate._commands.generate.drafts import RefusedCase, VersionDraft
from upgradegate._commands.generate.scope import Scope
from upgradegate._commands.test.expectations import stored_object
from upgradegate._commands.test.shorthand import REPEAT, folded, short_patch
from upgradegate._commands.test.suite import SECTIONS, Case
from upgradegate._kube.files import dump_yaml, dump_yaml_line
from upgradegate._kube.objects import JsonObject, same
from upgradegate._kube.text import printable
from upgradegate._schema.definition import Crd
from upgradegate._schema.tree import Schema

# Each named object is one more thing for a reader to look up.
_LEAST_SAVING = 300


class Spelling:
    """The shortest way found so far to write `obj`."""

    def __init__(self, obj: JsonObject, bases: Iterable[tuple[str, JsonObject]]) -> None:
        self.obj = obj
        self.written: Any = obj if same(short := folded(obj), obj) else [short]
        self._is_whole = True
        for name, base in bases:
            self.consider(name, base)

    def saving(self, name: str, base: JsonObject) -> int:
        parts = self._as_patch(name, base)
        return max(0, _size(self.written) - _size(parts)) if parts else 0

    def consider(self, name: str, base: JsonObject) -> None:
        parts = self._as_patch(name, base)
        if parts and (self._is_whole or _size(parts) < _size(self.written)):
            self.written, self._is_whole = parts, False

    def _as_patch(self, name: str, base: JsonObject) -> str | list[Any] | None:
        if (patch := short_patch(base, self.obj)) is None:
            return None
        return [name, folded(patch)] if patch else name


def share_objects(
    spellings: Iterable[tuple[Schema, Spelling]],
    schema: Schema,
    search: Search,
    minimal: tuple[str, JsonObject],
    prefix: str,
) -> dict[str, Spelling]:
    """Name a valid object for each field whose cases get much shorter by it, and respell those.

    Each of `spellings` comes with the node that its case is about.
    """
    under: defaultdict[Schema, list[Spelling]] = defaultdict(list)
    for node, spelling in spellings:
        for step in node.lineage():
            under[step].append(spelling)
    bases = [minimal]
    named: dict[str, Spelling] = {}
    for field, node in fields_of(schema):
        has_fields = field and (node.properties or node.additional)
        if not has_fields or len(under[node]) < 2 or not (placed := search.reaching(node)):
            continue
        name, base = _unused_name(prefix, field, named), Spelling(placed.object, bases)
        if name in named or any(same(base.obj, obj) for _, obj in bases):
            continue
        saving = sum(spelling.saving(name, base.obj) for spelling in under[node])
        if saving - _size(base.written) >= _LEAST_SAVING:
            named[name] = base
            bases.append((name, base.obj))
            for spelling in under[node]:
                spelling.consider(name, base.obj)
    return named


def _unused_name(prefix: str, field: str, taken: Iterable[str]) -> str:
    """Name an object after its field: `with-azure`, or else `with-platform.azure`."""
    words = field.replace("[*]", "").split(".")
    names = [f"{prefix}with-{'.'.join(words[start:])}" for start in reversed(range(len(words)))]
    return next((name for name in names if name not in taken), names[-1])


def _size(written: object) -> int:
    return len(orjson.dumps(written))


HEADER = "# Written by `upgradegate generate`. The cases record what the CRD does: review them."
_WIDTH = 120


def suite_text(
    crd: Crd, crd_path: str, drafts: Sequence[VersionDraft], scope: Scope, *, accepted: set[str]
) -> str:
    """Return the suite. The versions in `accepted` get no case for their minimal object."""
    sections: dict[str, list[str]] = {section: [] for section in ("objects", *SECTIONS)}
    for draft in drafts:
        wants_minimal = draft.version not in accepted
        for section, entry in _version_entries(crd, draft, wants_minimal=wants_minimal):
            sections[section].append(entry)
    objects = sections.pop("objects")
    lines = [HEADER]
    lines += [printable(f"# They are limited by {scope.options}.")] if scope.options else []
    lines += [_entry("crdName", crd.name)]
    lines += [_entry("crd", crd_path)] if crd_path else []
    lines += ["objects:", *objects] if objects else []
    lines += ["tests:"]
    for section, cases in sections.items():
        lines += [f"  {section}:", *cases] if cases else []
    return "\n".join([*lines, *_closing_comments(drafts)])


def _closing_comments(drafts: Sequence[VersionDraft]) -> Iterator[str]:
    lists = {
        "These have no case:": [
            f"{each.name}: {each.reason}" for draft in drafts for each in draft.unreached
        ],
        "No accepted object was found in which:": [
            name for draft in drafts for name in draft.never_accepted
        ],
        "Inside these types of Kubernetes, only rules have cases. --embedded adds the rest:": [
            printable(f"{field_name(copy.node)}: {copy.name}")
            for draft in drafts
            for copy in draft.left_out
        ],
    }
    for heading, entries in lists.items():
        if entries:
            yield from ("", f"# {heading}", *(f"# - {each}" for each in dict.fromkeys(entries)))


def _version_entries(
    crd: Crd, draft: VersionDraft, *, wants_minimal: bool
) -> Iterator[tuple[str, str]]:
    """The text of each named object and case, after the key that it goes under."""
    prefix = f"{draft.version}-" if len(crd.served_versions) > 1 else ""
    name, minimal = f"{prefix}minimal", draft.minimal
    bases = [(name, minimal.initial)] if minimal else []
    accepted = [(each, _spellings(each.case, bases)) for each in draft.accepted]
    refused = [(refusal, _spellings(refusal.case, bases)) for refusal in draft.refusals]
    if minimal and (wants_minimal or accepted or refused):
        yield "objects", _block_entry(name, folded(minimal.initial))
        about = [(each.constraint.node, one) for each, both in refused for one in both.values()]
        about += [(each.node, one) for each, both in accepted for one in both.values()]
        shared = share_objects(about, crd.schemas[draft.version], draft.search, bases[0], prefix)
        yield from (("objects", f"  {_entry(key, each.written)}") for key, each in shared.items())
    if minimal and wants_minimal:
        yield _section(minimal), "\n".join(_accepted_case(minimal, _spellings(minimal, bases)))
    for each, spellings in accepted:
        yield _section(each.case), "\n".join(_accepted_case(each.case, spellings))
    for refusal, spellings in refused:
        yield _section(refusal.case), "\n".join(_refused_case(refusal, spellings))


def _section(case: Case) -> str:
    return "onCreate" if case.updated is None else "onUpdate"


def _spellings(case: Case, bases: list[tuple[str, JsonObject]]) -> dict[str, Spelling]:
    spellings = {"initial": Spelling(case.initial, bases)}
    if case.updated is not None:
        spellings["updated"] = Spelling(case.updated, [("initial", case.initial)])
    return spellings


def _accepted_case(case: Case, spellings: dict[str, Spelling]) -> Iterator[str]:
    entries = {key: spelling.written for key, spelling in spellings.items()}
    expectation = stored_object(case, case.expected or {})
    parts = expectation.as_parts or [expectation.value]
    entries["expected"] = parts if isinstance(parts, str) else list(map(folded, parts))
    yield f"  - {_entry('name', case.name)}"
    yield from (_wrapped(f"    {key}: ", value, 6) for key, value in entries.items())


def _wrapped(start: str, value: Any, depth: int) -> str:
    """Return flow style that breaks a line only where a long value branches."""
    line = start + dump_yaml_line(value)
    if len(line) <= _WIDTH or type(value) not in (dict, list) or not value or REPEAT in value:
        return line
    opening, closing = "{}" if type(value) is dict else "[]"
    if type(value) is dict:
        parts = [(f"{dump_yaml_line(key)}: ", item) for key, item in value.items()]
    elif len(value) == 2 and type(value[0]) is str:
        parts = [(f"{dump_yaml_line(value[0])}, ", value[1])]
    else:
        parts = [("", item) for item in value]
    if not parts[1:]:
        return _wrapped(start + opening + parts[0][0], parts[0][1], depth) + closing
    lines = (_wrapped(" " * depth + key, item, depth + 2) for key, item in parts)
    return f"{start}{opening}\n" + ",\n".join(lines) + closing


def _refused_case(refusal: RefusedCase, spellings: dict[str, Spelling]) -> Iterator[str]:
    case = refusal.case
    entries = {key: spelling.written for key, spelling in spellings.items()}
    entries |= case.expected_errors
    yield from _case_lines(case.name, {key: value for key, value in entries.items() if value})
    if refusal.others:
        more = f", and {len(refusal.others) - 1} more" if refusal.others[1:] else ""
        yield f"    # Here too, {refusal.others[0]}{more}"


def _case_lines(name: str, entries: JsonObject) -> Iterator[str]:
    yield f"  - {_entry('name', name)}"
    yield from (f"    {_entry(key, value)}" for key, value in entries.items())


def _block_entry(key: str, value: object) -> str:
    # A last text that ends in blank lines makes PyYAML close the document.
    return indent(dump_yaml({key: value}).removesuffix("\n").removesuffix("\n..."), "  ")


def _entry(key: str, value: object) -> str:
    """Return one line of YAML. A text is written outside brackets, where it needs fewer quotes."""
    if isinstance(value, str) and value.isprintable():
        return dump_yaml({key: value}).removesuffix("\n")
    return f"{dump_yaml_line(key)}: {dump_yaml_line(value)}"
