"""The cases for each version of a CRD, each run as `test` will run it.

A refused case breaks one constraint, or a comment names what else it breaks. A rule gets as many as
it takes for each clause to matter. They quote a pattern or an enum in full, so any edit to one
fails its case. Accepted cases show each bound exactly, up to 32 values of each enum, the ways to
pass each rule, allowed updates, and each field both present and left out.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

import orjson

from upgradegate._analysis.steps import Witness, without_status
from upgradegate._analysis.witness import (
    Constraint,
    Draft,
    Search,
    Theme,
    Twin,
    constraints_of,
    fields_of,
    rule_twin,
    rule_variants,
    twins_at,
    values_by_node,
)
from upgradegate._commands.generate.case_text import (
    case_names,
    expected_text,
    pack_names,
    passing_name,
    twin_name,
)
from upgradegate._commands.generate.existing import Existing
from upgradegate._commands.generate.packing import Example, packed
from upgradegate._commands.generate.scope import Scope
from upgradegate._commands.generate.upstream import UpstreamCopy
from upgradegate._commands.processes import map_in_processes
from upgradegate._commands.test.runner import Runner
from upgradegate._commands.test.shorthand import regular_forms
from upgradegate._commands.test.suite import Case
from upgradegate._commands.test.writes import CaseStep, StepResult, served_alone
from upgradegate._kube.objects import DataPath, JsonObject, value_at
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.definition import Crd
from upgradegate._schema.errors import Violation
from upgradegate._schema.tree import Schema

_Objects = tuple[JsonObject, JsonObject | None]
_Key = TypeVar("_Key")
_Task = TypeVar("_Task")
_Answer = TypeVar("_Answer")
_UPPER_SIZES = ("maxLength", "maxItems", "maxProperties")
_WORTH_A_PROCESS = 50
# Neighbouring constraints share much of their search.
_CHUNK = 20
_NO_CASE_FITS = "the writes that break it are not those that a case makes"


class RefusedCase(NamedTuple):
    """A case that breaks `constraint`. `others` name what had to be broken with it."""

    case: Case
    constraint: Constraint
    others: list[str]


class AcceptedCase(NamedTuple):
    """A case that shows twins at and below `node`."""

    case: Case
    node: Schema


class Unreached(NamedTuple):
    name: str
    constraint: Constraint
    reason: str


@dataclass
class VersionDraft:
    """`refusals` has a constraint's first case, and for a rule, those that break it otherwise."""

    version: str
    search: Search
    left_out: list[UpstreamCopy]
    minimal: Case | None = None
    accepted: list[AcceptedCase] = field(default_factory=list)
    refusals: list[RefusedCase] = field(default_factory=list)
    unreached: list[Unreached] = field(default_factory=list)
    never_accepted: list[str] = field(default_factory=list)


class _Found(NamedTuple):
    """For one constraint: the objects of its refusals or why it has none, and a rule's twins.

    Objects come with the variants of the rule that would let them through.
    """

    refused: list[tuple[_Objects, list[int]]]
    accepted: dict[int, Draft]
    reason: str


class Drafter:
    """Finds the cases for the parts of a CRD that are in `scope`, less what `existing` has."""

    def __init__(
        self, crd: Crd, release: KubeVersion, scope: Scope, existing: Existing, jobs: int | None
    ) -> None:
        self._crd, self._release, self._scope = crd, release, scope
        self._existing, self._jobs = existing, jobs
        self._runner = Runner(kube_version=release)
        # Versions often differ only in name, so what is found for one is kept for the next.
        self._found: dict[bytes, dict[object, Any]] = {}

    def draft(self, version: str) -> VersionDraft:
        schema, scope = self._crd.schemas[version], self._scope
        search = Search(served_alone(self._crd, version, self._release))
        draft = VersionDraft(version, search, scope.copies_left_out(schema))
        if minimal := search.minimal():
            draft.minimal = self._expecting_stored(draft, "a minimal object is accepted", [minimal])
        constraints = list(constraints_of(schema, self._release))
        constraints += _whole_numbers(schema)
        named = dict(zip(case_names(constraints), constraints, strict=True))
        for_rules, for_keywords = (
            set(scope.nodes_for_rules(schema)),
            scope.nodes_for_keywords(schema),
        )
        keyworded = set(for_keywords)
        wanted = {
            name: each
            for name, each in named.items()
            if each.node in (for_rules if each.keyword == "rule" else keyworded)
        }
        found = self._each(draft, wanted, partial(_search_around, search))
        names = {constraint.location: name for name, constraint in named.items()}
        for name, constraint in wanted.items():
            self._add_refusals(draft, name, constraint, found[name], names)
        rules = [(each, found[name]) for name, each in wanted.items() if each.keyword == "rule"]
        examples = [*self._rule_examples(draft, rules), *self._examples(draft, for_keywords)]
        self._add_accepted(draft, examples)
        return draft

    def _each(
        self, draft: VersionDraft, tasks: dict[_Key, _Task], find: Callable[[_Task], _Answer]
    ) -> dict[_Key, _Answer]:
        entry = self._crd.versions[draft.version]
        known = self._found.setdefault(
            orjson.dumps([entry["schema"], entry.get("subresources")]), {}
        )
        keys = [key for key in tasks if key not in known]
        todo, worthwhile = [tasks[key] for key in keys], len(keys) // _WORTH_A_PROCESS
        answers = map_in_processes(find, todo, self._jobs, worthwhile=worthwhile, chunk=_CHUNK)
        known.update(zip(keys, answers, strict=True))
        return {key: known[key] for key in tasks}

    def _prefixed(self, draft: VersionDraft, name: str) -> str:
        return f"{draft.version}: {name}" if len(self._crd.served_versions) > 1 else name

    def _case(self, draft: VersionDraft, name: str, objects: _Objects) -> Case:
        (initial, updated), typed = objects, {"apiVersion": draft.search.resource.api_version}
        name = self._prefixed(draft, name)
        return Case(self._crd.document, name, initial | typed, updated and updated | typed)

    def _add_refusals(
        self,
        draft: VersionDraft,
        name: str,
        constraint: Constraint,
        found: _Found,
        names: dict[DataPath, str],
    ) -> None:
        run = partial(self._runner.run_steps, crd=self._crd, version=draft.version)
        is_broken = constraint.location in self._existing.refused
        ways = int(is_broken)
        for objects, positions in found.refused:
            variants = (rule_variants(constraint)[position] for position in positions)
            tells_apart = partial(self._existing.tells_apart, constraint, release=self._release)
            if is_broken and all(map(tells_apart, variants)):
                continue
            case = self._case(draft, f"{name} (way {ways + 1})" if ways else name, objects)
            if refusal := _refusal(case, constraint, run, names):
                draft.refusals.append(refusal)
                ways += 1
        if not ways and constraint.keyword != "type":
            reason = found.reason or _NO_CASE_FITS
            draft.unreached.append(Unreached(self._prefixed(draft, name), constraint, reason))

    def _rule_examples(
        self, draft: VersionDraft, rules: list[tuple[Constraint, _Found]]
    ) -> Iterator[Example]:
        for rule, found in rules:
            for position, variant in enumerate(rule_variants(rule)):
                twin = rule_twin(rule, variant, self._release)
                if position in found.accepted or not position:
                    name = "" if position else passing_name(rule)
                    yield _example(draft, twin, found.accepted.get(position), name)

    def _examples(self, draft: VersionDraft, nodes: list[Schema]) -> Iterator[Example]:
        root = len(draft.search.resource.schema.location)
        twins = {
            (node.location[root:], position): twin
            for node in nodes
            for position, twin in enumerate(twins_at(node, self._release))
        }
        for key, shown in self._each(draft, twins, draft.search.showing).items():
            twin = twins[key]
            if shown and twin.theme is Theme.LONGEST_LISTS:
                shown = self._made_regular(draft, twin, shown)
            # Of the fields that no object can have, only the outermost is worth a word.
            is_named = twin.label and draft.search.reaching(twin.node.parent or twin.node)
            yield _example(draft, twin, shown, twin_name(twin) if is_named else "")

    def _made_regular(self, draft: VersionDraft, twin: Twin, shown: Draft) -> Draft:
        """Of the many lists that are as long as they may be, some are short to write."""
        placed = draft.search.reaching(twin.node)
        forms = ([each] for each in _with_regular_value(shown[0], placed.path if placed else ()))
        schema = draft.search.resource.schema
        full = (form for form in forms if twin.is_in(values_by_node(schema, *form)))
        return next((form for form in full if self._stored(draft, form)), shown)

    def _add_accepted(self, draft: VersionDraft, examples: list[Example]) -> None:
        schema = draft.search.resource.schema
        shown = [values_by_node(schema, draft.minimal.initial)] if draft.minimal else []
        if draft.version in self._existing.versions:
            shown = []
        wanted = [
            each
            for each in examples
            if not self._existing.shows(each.twin) and not any(map(each.twin.is_in, shown))
        ]
        packs = packed(wanted, lambda objects: bool(self._stored(draft, objects)))
        for name, pack in zip(pack_names(packs), packs, strict=True):
            if case := self._expecting_stored(draft, name, pack.draft):
                draft.accepted.append(AcceptedCase(case, pack.node))
                shown.append(pack.values)
        draft.never_accepted = [
            self._prefixed(draft, each.name)
            for each in wanted
            if each.name and not any(map(each.twin.is_in, shown))
        ]

    def _accepted_case(self, draft: VersionDraft, name: str, objects: Draft) -> Case:
        new, *old = objects
        if not old and "status" in new and draft.search.resource.has_status:
            old = [without_status(new)]
        return self._case(draft, name, (old[0], new) if old else (new, None))

    def _stored(self, draft: VersionDraft, objects: Draft) -> JsonObject | None:
        case = self._accepted_case(draft, "", objects)
        return self._runner.run_steps(case, self._crd, draft.version).outcome.stored

    def _expecting_stored(self, draft: VersionDraft, name: str, objects: Draft) -> Case | None:
        stored = self._stored(draft, objects)
        case = self._accepted_case(draft, name, objects)
        return case.expecting("expected", stored) if stored else None


def _whole_numbers(schema: Schema) -> list[Constraint]:
    """Coverage counts no types, but no accepted case would notice an integer made a number."""
    nodes = (node for _, node in fields_of(schema) if node.type == "integer")
    free = (node for node in nodes if not node.raw.keys() & {"enum", "multipleOf"})
    return [Constraint(node, "type", ("type",), "") for node in free]


def _search_around(search: Search, constraint: Constraint) -> _Found:
    witness = search.breaking(constraint)
    accepted: dict[int, Draft] = {}
    refused: list[tuple[Witness, list[int]]] = [(witness, [])] if witness else []
    if constraint.keyword == "rule":
        accepted, refused = search.sides_of(constraint, witness)
    reason = "" if refused else search.why_unreached(constraint)
    return _Found([(_objects(each), variants) for each, variants in refused], accepted, reason)


def _example(draft: VersionDraft, twin: Twin, shown: Draft | None, name: str) -> Example:
    typed = {"apiVersion": draft.search.resource.api_version}
    placed = draft.search.reaching(twin.node)
    objects = [each | typed for each in shown or ()]
    return Example(twin, objects, placed.object if placed else {}, name)


def _refusal(
    case: Case,
    constraint: Constraint,
    run: Callable[[Case], StepResult],
    names: dict[DataPath, str],
) -> RefusedCase | None:
    write = run(case)
    errors = _by_constraint(write)
    if constraint.location not in errors or write.step.error_key is None:
        return None
    own = errors[constraint.location]
    if constraint.keyword in _UPPER_SIZES:
        # Of the many values that are too large, some are short to write.
        for obj in _with_regular_value(case.updated or case.initial, own.path.parts):
            plainer = replace(case, updated=obj) if case.updated else replace(case, initial=obj)
            found = _by_constraint(again := run(plainer))
            is_no_worse = again.step is write.step and found.keys() <= errors.keys()
            if is_no_worse and constraint.location in found:
                case, errors, own = plainer, found, found[constraint.location]
                break
    text = expected_text(own, constraint, in_status=write.step is CaseStep.UPDATE_STATUS)
    others = [names[at] for at in errors if at and at in names and at != constraint.location]
    return RefusedCase(case.expecting(write.step.error_key, text), constraint, others)


def _by_constraint(write: StepResult) -> dict[DataPath | None, Violation]:
    return {error.constraint: error for error in write.outcome.errors}


def _with_regular_value(sent: JsonObject, path: DataPath) -> Iterator[JsonObject]:
    value = value_at(sent, path)
    for form in regular_forms(value) if path and value else ():
        obj = orjson.loads(orjson.dumps(sent))
        value_at(obj, path[:-1])[path[-1]] = form
        yield obj


def _objects(witness: Witness) -> _Objects:
    """Return a witness as `initial` and `updated`, each with the status that is written to it."""
    created, *later = witness
    if not later:
        return created.object, None
    initial = created.object
    if later[0].write == "status" and later[1:]:
        initial = _with_status(initial, later.pop(0).object)
    updated = initial
    for step in later:
        updated = _with_status(updated, step.object) if step.write == "status" else step.object
    return initial, updated


def _with_status(obj: JsonObject, source: JsonObject) -> JsonObject:
    return {**obj, "status": source.get("status") or {}}
