"""The cases for each version of a CRD, each run as `test` will run it."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import orjson

from upgradegate._analysis.steps import Witness
from upgradegate._analysis.witness import Constraint, Search, constraints_of
from upgradegate._commands.generate.case_text import case_names, expected_text
from upgradegate._commands.processes import map_in_processes
from upgradegate._commands.test.coverage import tripped
from upgradegate._commands.test.runner import Runner
from upgradegate._commands.test.shorthand import regular_forms
from upgradegate._commands.test.suite import Case, is_gate_suite, only_document, read_suite
from upgradegate._commands.test.writes import CaseStep, StepResult, served_alone
from upgradegate._kube.files import Source
from upgradegate._kube.objects import DataPath, JsonObject, deep_copy, value_at
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.definition import Crd
from upgradegate._schema.errors import Violation

_Objects = tuple[JsonObject, JsonObject | None]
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


class Unreached(NamedTuple):
    name: str
    constraint: Constraint
    reason: str


@dataclass
class VersionDraft:
    version: str
    search: Search
    minimal: Case | None = None
    refusals: list[RefusedCase] = field(default_factory=list)
    unreached: list[Unreached] = field(default_factory=list)


class Drafter:
    """Finds a case for each constraint of a CRD whose location is not in `covered`."""

    def __init__(
        self, crd: Crd, release: KubeVersion, covered: Collection[object], jobs: int | None
    ) -> None:
        self._crd, self._release, self._covered, self._jobs = crd, release, covered, jobs
        self._runner = Runner(kube_version=release)
        # Versions often differ only in name, so what is found for one is kept for the next.
        self._found: dict[bytes, dict[str, _Objects | str]] = {}

    def draft(self, version: str) -> VersionDraft:
        crd = self._crd
        search = Search(served_alone(crd, version, self._release))
        draft = VersionDraft(version, search)
        prefix = f"{version}: " if len(crd.served_versions) > 1 else ""
        run = partial(self._runner.run_steps, crd=crd, version=version)
        if minimal := search.minimal():
            case = Case(crd.document, f"{prefix}a minimal object is accepted", minimal)
            if stored := run(case).outcome.stored:
                draft.minimal = case.expecting("expected", stored)
        constraints = list(constraints_of(crd.schemas[version], self._release))
        named = dict(zip(case_names(constraints), constraints, strict=True))
        names = {constraint.location: name for name, constraint in named.items()}
        wanted = {name: each for name, each in named.items() if each.location not in self._covered}
        found = self._find(search, wanted)
        typed = {"apiVersion": search.resource.api_version}
        for name, constraint in wanted.items():
            if isinstance(objects := found[name], str):
                draft.unreached.append(Unreached(prefix + name, constraint, objects))
                continue
            initial, updated = objects
            case = Case(crd.document, prefix + name, initial | typed, updated and updated | typed)
            if refusal := _refusal(case, constraint, run, names):
                draft.refusals.append(refusal)
            else:
                draft.unreached.append(Unreached(case.name, constraint, _NO_CASE_FITS))
        return draft

    def _find(self, search: Search, wanted: dict[str, Constraint]) -> dict[str, _Objects | str]:
        """By name, the objects that break each constraint, or why there are none."""
        entry = self._crd.versions[search.resource.version]
        found = self._found.setdefault(
            orjson.dumps([entry["schema"], entry.get("subresources")]), {}
        )
        names = [name for name in wanted if name not in found]

        def find(name: str) -> _Objects | str:
            witness = search.breaking(wanted[name])
            return _objects(witness) if witness else search.why_unreached(wanted[name])

        worthwhile = len(names) // _WORTH_A_PROCESS
        answers = map_in_processes(find, names, self._jobs, worthwhile=worthwhile, chunk=_CHUNK)
        found.update(zip(names, answers, strict=True))
        return found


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
        for plainer in _with_regular_value(case, own.path.parts):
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


def _with_regular_value(case: Case, path: DataPath) -> Iterator[Case]:
    sent = case.updated or case.initial
    value = value_at(sent, path)
    for form in regular_forms(value) if path and value else ():
        obj = deep_copy(sent)
        value_at(obj, path[:-1])[path[-1]] = form
        yield replace(case, updated=obj) if case.updated else replace(case, initial=obj)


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


@dataclass
class ExistingCoverage:
    suites: int = 0
    covered: set[DataPath | None] = field(default_factory=set)
    accepted: set[str] = field(default_factory=set)
    """The versions for which some case's writes are accepted."""


def read_existing(files: Iterable[Path], crd: Crd, release: KubeVersion) -> ExistingCoverage:
    """Run the suites that are for this CRD. Raises InputError for one that cannot be read."""
    existing, runner = ExistingCoverage(), Runner(kube_version=release)
    applies = runner.chooser.applies
    for file in files:
        document = only_document(Source.from_file(file))
        if is_gate_suite(document) or not applies(suite := read_suite(document), crd):
            continue
        existing.suites += 1
        for run in runner.run(suite, suite.cases, [crd]):
            existing.covered |= tripped(run)
            if run.write and run.write.outcome.stored:
                existing.accepted.add(run.version)
    return existing
