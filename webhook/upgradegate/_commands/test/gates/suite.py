"""From a `GateSuite` document to cases whose objects are whole and whose gate is loaded."""

import time
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from upgradegate._commands.test.gates.cluster import as_stored, reader_of
from upgradegate._commands.test.gates.definition import (
    CaseDefinition,
    RecordDefinition,
    SuiteDefinition,
    VerdictName,
    WriteDefinition,
)
from upgradegate._commands.test.objects import Part, build_object, named_objects, parts_of
from upgradegate._gates import (
    HOLD_ANNOTATION,
    RECORD_ANNOTATION,
    Gate,
    Record,
    Resource,
    State,
    Write,
    annotation_for,
    hold_of,
    permissions_of,
    read_config,
    read_included,
    stored_target,
)
from upgradegate._kube.files import Document, InputError
from upgradegate._kube.files.records import API_VERSION, kind_of, read_part, read_record, suggest
from upgradegate._kube.objects import JsonObject, metadata_of, with_value


class Wording(NamedTuple):
    """The texts that a case or a write expects, each with its place in the suite."""

    says: list[Document]
    never_says: list[Document]
    errors: list[Document]


class Attempt(NamedTuple):
    document: Document
    name: str
    write: Write
    verdict: VerdictName
    wording: Wording
    # A merge patch that must change nothing in the object, as the webhook stores it.
    stores: list[Part]


@dataclass(frozen=True)
class GateCase:
    document: Document
    name: str
    gate: Gate
    # None where the writes are creates. It has no new object.
    stored: Write | None
    related: list[JsonObject]
    unreadable: tuple[str, ...]
    now: float | None
    state: State | None
    healthy: bool | None
    wording: Wording
    attempts: list[Attempt]


class FaultyCase(NamedTuple):
    """A case that is written wrongly. It fails without stopping the others."""

    document: Document
    name: str
    fault: InputError


class GateSuite(NamedTuple):
    gate: Gate
    cases: list[GateCase | FaultyCase]


def read_gate_suite(suite: Document) -> GateSuite:
    """Raises InputError if the file as a whole cannot be run."""
    kind_of(suite, ("GateSuite",))
    definition = read_record(SuiteDefinition, suite)
    entries = (suite.child("include", index) for index in range(len(definition.include)))
    included = [document for entry in entries for document in read_included(entry)]
    gate = _load_gate(suite, included)
    cases: list[GateCase | FaultyCase] = []
    for index in range(len(definition.cases)):
        case = suite.child("cases", index)
        try:
            cases.append(_read_case(case, suite, gate, included))
        except InputError as fault:
            name = case.data.get("name") if isinstance(case.data, dict) else None
            cases.append(FaultyCase(case, str(name or f"cases[{index}]"), fault))
    return GateSuite(gate, cases)


def _load_gate(suite: Document, documents: list[Document]) -> Gate:
    config, name = read_config(documents), suite.data["gate"]
    gates = {gate.name: gate for gate in (*config.gates, *config.disabled_gates)}
    if name not in gates:
        cause = f"no gate {name!r} is built in or in the files of include{suggest(name, gates)}"
        raise suite.error(["gate"], cause)
    return gates[name]


def _read_case(case: Document, suite: Document, gate: Gate, included: list[Document]) -> GateCase:
    definition = read_part(CaseDefinition, case, "the case")
    if own := _own_documents(case, definition, gate):
        gate = _load_gate(suite, [*included, *own])
    _check_unreadable(case, definition.unreadable, gate)
    related = _related(case, definition, suite, gate)
    now = None if definition.now is None else _seconds(case.child("now"))
    stored, wording = None, _wording(case)
    if definition.stored is not None:
        old = _whole_object(case.child("stored"), suite)
        if definition.record:
            old = _with_record(old, definition.record, case.child("record"), suite, gate)
        stored = Write(_resource_of(old, gate, case.child("stored")), old)
        if definition.held is not None:
            stored = _held(stored, case.child("held"), suite, gate, related, now)
    elif texts := wording.says + wording.never_says:
        raise texts[0].error([], "with no stored object to describe, this belongs in a write")
    attempts = [
        _read_attempt(case.child("writes", index), write, suite, gate, stored)
        for index, write in enumerate(definition.writes)
    ]
    return GateCase(
        case,
        definition.name,
        gate,
        stored,
        related=related,
        unreadable=definition.unreadable,
        now=now,
        state=definition.state,
        healthy=definition.healthy,
        wording=wording,
        attempts=attempts,
    )


def _own_documents(case: Document, definition: CaseDefinition, gate: Gate) -> list[Document]:
    """Return the case's config and groups, as the documents of a config file."""
    documents = []
    if definition.config is not None:
        data = {**definition.config, "apiVersion": API_VERSION, "kind": "Config"}
        documents.append(case.child("config").with_data(data))
    for name, keys in definition.groups.items():
        data = {"name": name, "gates": [gate.name], **keys}
        data |= {"apiVersion": API_VERSION, "kind": "Group"}
        documents.append(case.child("groups", name).with_data(data))
    return documents


def _related(
    case: Document, definition: CaseDefinition, suite: Document, gate: Gate
) -> list[JsonObject]:
    entries = (case.child("related", index) for index in range(len(definition.related)))
    related = [_whole_object(entry, suite) for entry in entries]
    kinds = {each.kind for each in gate.definition.resources}
    gated = {metadata_of(e).get("name"): i for i, e in enumerate(related) if e["kind"] in kinds}
    for name, record in definition.related_records.items():
        if (index := gated.get(name)) is None:
            cause = f"related has no object of gate {gate.name} that is called {name!r}"
            raise case.error(["relatedRecords", name], cause, key=True)
        entry = case.child("relatedRecords", name)
        related[index] = _with_record(related[index], record, entry, suite, gate)
    return related


def _held(
    stored: Write,
    entry: Document,
    suite: Document,
    gate: Gate,
    related: list[JsonObject],
    now: float | None,
) -> Write:
    """Return `stored` as it is once the entry's write has been held."""
    write = stored._replace(new=build_object(entry, suite, base=stored.old))
    reader = reader_of([*related, stored.old], ())
    held = as_stored(gate, write, reader, time.time() if now is None else now)
    if not hold_of(gate, held):
        cause = "this write is not held: that takes an idle object, a new target and a hold group"
        raise entry.error([], cause)
    return Write(stored.resource, held)


def _with_record(
    stored: JsonObject, definition: RecordDefinition, entry: Document, suite: Document, gate: Gate
) -> JsonObject:
    """`stored`, with the annotation that the webhook would have kept on it."""
    digests = (stored_target(gate, stored).digest,)
    record = Record(digests, definition.since, definition.by, restarted=definition.restarted)
    if definition.last_good is not None:
        earlier = build_object(entry.child("lastGood"), suite, base=stored)
        good = stored_target(gate, earlier)
        record = record._replace(last_good=(good.digest,), last_good_name=good.name)
    metadata = metadata_of(stored)
    annotations = metadata.get("annotations")
    annotations = {
        **(annotations if isinstance(annotations, dict) else {}),
        RECORD_ANNOTATION: annotation_for({gate.name: record}, stored),
    }
    return {**stored, "metadata": {**metadata, "annotations": annotations}}


def _read_attempt(
    entry: Document, definition: WriteDefinition, suite: Document, gate: Gate, stored: Write | None
) -> Attempt:
    if definition.create is not None:
        if stored:
            raise entry.error(["create"], "a case that creates has no stored; move that to related")
        part, old = entry.child("create"), {}
        new = _whole_object(part, suite)
    elif definition.release:
        if not (stored and hold_of(gate, stored.old)):
            raise entry.error(["release"], "there is nothing to release: the case has no held")
        part, old = entry.child("release"), stored.old
        new = with_value(old, ("metadata", "annotations", HOLD_ANNOTATION), None)
    elif stored:
        part, old = entry.child("patch"), stored.old
        new = build_object(part, suite, base=old)
    else:
        raise entry.error(["patch"], "there is nothing to patch: the case has no stored")
    write = Write(_resource_of(new, gate, part), old, new)
    has_stores = definition.stores is not None
    stores = parts_of(entry.child("stores"), named_objects(suite)) if has_stores else []
    return Attempt(entry, definition.name, write, definition.verdict, _wording(entry), stores)


def _whole_object(entry: Document, suite: Document) -> JsonObject:
    built = build_object(entry, suite)
    for key in ("apiVersion", "kind"):
        if not isinstance(built.get(key), str):
            raise entry.error([], f"the object has no {key}")
    return built


def _resource_of(source: JsonObject, gate: Gate, entry: Document) -> Resource:
    covered = {
        f"{each.kind} in {each.group}{'/' if each.group else ''}{version}": each
        for each in gate.definition.resources
        for version in each.api_versions
    }
    given = f"{source.get('kind')} in {source.get('apiVersion')}"
    if given not in covered:
        raise entry.error([], f"gate {gate.name} does not cover {given}, only {', '.join(covered)}")
    return covered[given]


def _check_unreadable(case: Document, plurals: tuple[str, ...], gate: Gate) -> None:
    looked_up = sorted({permission.plural for permission in permissions_of(gate)})
    for index, plural in enumerate(plurals):
        if plural not in looked_up:
            hint = suggest(plural, looked_up) if looked_up else ""
            raise case.error(["unreadable", index], f"gate {gate.name} reads no {plural}{hint}")


def _seconds(entry: Document) -> float:
    try:
        moment = datetime.fromisoformat(entry.data)
        if moment.tzinfo:
            return moment.timestamp()
    except ValueError:
        pass
    raise entry.error([], "now must be a time with its zone, such as 2026-03-14T10:00:00Z")


def _wording(owner: Document) -> Wording:
    return Wording(_texts(owner, "says"), _texts(owner, "neverSays"), _texts(owner, "errors"))


def _texts(owner: Document, key: str) -> list[Document]:
    value = owner.data.get(key)
    if isinstance(value, list):
        texts = [owner.child(key, index) for index in range(len(value))]
    else:
        texts = [] if value is None else [owner.child(key)]
    for text in texts:
        if not (isinstance(text.data, str) and text.data.strip()):
            raise text.error([], f"{key} takes texts that are not empty; quote a number or a colon")
    return texts
