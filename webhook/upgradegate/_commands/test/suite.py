"""Reading a suite file: which CRD it tests, and what each case writes and expects."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from upgradegate._commands.findings import Finding, Severity
from upgradegate._commands.test.objects import (
    Part,
    is_name,
    merge_parts,
    named_objects,
    parts_of,
    read_yaml,
)
from upgradegate._kube.files import Document, InputError, Source, iter_documents
from upgradegate._kube.files.records import optional, unknown_keys
from upgradegate._kube.objects import JsonObject

EXPECTATIONS = ("expected", "expectedError", "expectedStatusError")
SECTIONS = {
    "onCreate": ("name", "initial", "expected", "expectedError"),
    "onUpdate": ("name", "initialCRDPatches", "initial", "updated", *EXPECTATIONS),
}
_ONLY_IN_UPDATES = ("updated", "expectedStatusError", "initialCRDPatches")
MISPLACED = dict.fromkeys(_ONLY_IN_UPDATES, "it belongs in a case under onUpdate")
MISPLACED |= dict.fromkeys(SECTIONS, "it belongs directly under tests, and its cases do not run")


@dataclass(frozen=True)
class Case:
    """One case. If it is written wrongly it has a `fault`, and fails without stopping others."""

    document: Document = field(compare=False)
    name: str
    initial: JsonObject = field(default_factory=dict)
    updated: JsonObject | None = None
    patches: list[JsonObject] = field(default_factory=list)
    expected: JsonObject | None = None
    expected_error: str = ""
    expected_status_error: str = ""
    fault: InputError | None = field(default=None, compare=False)
    warnings: list[InputError] = field(default_factory=list, compare=False)
    parts: dict[str, list[Part]] = field(default_factory=dict, compare=False)
    """What each object was put together from, by its key."""

    @property
    def has_expectation(self) -> bool:
        return bool(self.expected or self.expected_error or self.expected_status_error)

    @property
    def expected_errors(self) -> dict[str, str]:
        return {
            "expectedError": self.expected_error,
            "expectedStatusError": self.expected_status_error,
        }

    def spells_out(self, key: str) -> bool:
        """Whether that object is written whole, and not built on another."""
        parts = self.parts.get(key, [])
        return len(parts) == 1 and parts[0].entry.data is self.document.data[key]

    def expecting(self, key: str, value: str | JsonObject) -> "Case":
        """This case with one of `EXPECTATIONS` in place of those that it has."""
        text = value if isinstance(value, str) else ""
        return replace(
            self,
            expected=None if isinstance(value, str) else value,
            expected_error=text if key == "expectedError" else "",
            expected_status_error=text if key == "expectedStatusError" else "",
        )


def read_case(document: Document, section: str, index: int, named: Mapping[str, Document]) -> Case:
    written = document.data.get("name") if isinstance(document.data, dict) else None
    name = f"{section}[{index}]" if written is None else str(written)
    try:
        return _read(document, section, name, named)
    except InputError as fault:
        return Case(document, name, fault=fault)


def _read(case: Document, section: str, name: str, named: Mapping[str, Document]) -> Case:
    if not isinstance(case.data, dict):
        raise case.error((), "a case must be a mapping with a name and an initial object")
    if unknown := next(unknown_keys(case, SECTIONS["onUpdate"], MISPLACED), None):
        raise unknown
    # openshift/api ignores an update's keys in a create, so a case that can do without them runs.
    warnings = list(unknown_keys(case, SECTIONS[section], MISPLACED))
    if warnings and not (case.data.get("expected") or case.data.get("expectedError")):
        raise warnings[0]
    possible = set(EXPECTATIONS) & set(SECTIONS[section])
    stated = [key for key, value in case.data.items() if value and key in possible]
    if len(stated) > 1:
        cause = f"only one of {' and '.join(stated)} is checked: a case has one result"
        warnings.append(case.error([stated[-1]], cause, key=True))

    parts: dict[str, list[Part]] = {}

    def read_object(key: str) -> JsonObject | None:
        earlier = {name: case.child(name) for name in parts}
        if not (found := _parts(case, key, named, earlier)):
            return None
        # openshift/api's format, in which an object is written whole, reserves no key.
        parts[key] = found = [
            part._replace(is_literal=_is_whole_object_of(case, part)) for part in found
        ]
        warnings.extend(warning for part in found for warning in part.warnings(key))
        return merge_parts(found)

    def required(key: str) -> JsonObject:
        if found := read_object(key):
            return found
        raise case.error([key], f"the case needs an object in {key}")

    expected_error = optional(case, "expectedError", str)
    return Case(
        case,
        name,
        initial=required("initial"),
        updated=required("updated") if section == "onUpdate" else None,
        patches=optional(case, "initialCRDPatches", list),
        expected=None if expected_error else read_object("expected"),
        expected_error=expected_error,
        expected_status_error=optional(case, "expectedStatusError", str),
        warnings=warnings,
        parts=parts,
    )


def _is_whole_object_of(case: Document, part: Part) -> bool:
    return any(part.entry.data is value for value in case.data.values())


def _parts(
    case: Document, key: str, named: Mapping[str, Document], earlier: dict[str, Document]
) -> list[Part]:
    """Return the parts of one of a case's objects, which may build on those in `earlier`."""
    value = case.data.get(key)
    if value is None:
        return []
    if isinstance(value, str) and not (value in earlier or (named and is_name(value, named))):
        return [part] if (part := read_yaml(case.child(key), key)) else []
    if not isinstance(value, str | list | dict):
        raise case.error([key], f"{key} must be an object, with apiVersion and kind")
    return parts_of(case.child(key), {**named, **earlier})


_KEYS = ("apiVersion", "name", "crdName", "crd", "featureGates", "version", "objects", "tests")


@dataclass(frozen=True)
class Suite:
    document: Document
    crd_name: str
    crd_path: str
    feature_gates: list[str]
    version: str
    cases: list[Case]
    warnings: list[InputError]

    @property
    def path(self) -> Path:
        return Path(self.document.source.name)

    def key_findings(self, *, strict: bool) -> list[Finding]:
        severity = Severity.ERROR if strict else Severity.WARNING
        return [
            Finding(warning.file, warning.position, "SuspectKey", warning.cause, severity)
            for warning in self.warnings
        ]


def is_gate_suite(document: Document) -> bool:
    """Return whether a suite tests a gate."""
    # Either key will do, so that a mistake in the other is reported as that.
    data = document.data if isinstance(document.data, dict) else {}
    return data.get("kind") == "GateSuite" or ("cases" in data and "tests" not in data)


def read_suite(document: Document) -> Suite:
    """Read a CRD suite. Raises InputError if the file as a whole cannot be run."""
    if not isinstance(document.data, dict) or "tests" not in document.data:
        raise document.error((), "this is not a suite: it has no tests")
    file = document.source.name
    optional(document, "tests", dict)
    if not (document.data.get("crdName") or document.data.get("crd")):
        raise document.error((), "the suite needs crdName, such as widgets.example.com")
    warnings = [
        *unknown_keys(document, _KEYS, MISPLACED),
        *(InputError(file, notice.message, notice.position) for notice in document.warnings),
    ]
    named = named_objects(document)
    if document.data.get("objects") and not named:
        warnings.append(document.error(["objects"], "objects must be a mapping, by name"))
    cases: list[Case] = []
    if document.data["tests"]:
        tests = document.child("tests")
        warnings += unknown_keys(tests, SECTIONS, MISPLACED)
        cases += [
            read_case(tests.child(section, index), section, index, named)
            for section in SECTIONS
            for index in range(len(optional(tests, section, list)))
        ]
    if not cases:
        reasons = "".join(f"; {warning.cause}" for warning in warnings)
        raise document.error(["tests"], f"tests has no case under onCreate or onUpdate{reasons}")
    # Cases that share a named object share its warnings.
    warnings += {
        (each.position, each.cause): each for case in cases for each in case.warnings
    }.values()
    return Suite(
        document,
        crd_name=optional(document, "crdName", str),
        crd_path=optional(document, "crd", str),
        feature_gates=_feature_gates(document),
        version=optional(document, "version", str),
        cases=cases,
        warnings=warnings,
    )


def only_document(source: Source) -> Document:
    documents = list(iter_documents(source))
    if not documents:
        raise InputError(
            source.name, "the file is empty; a suite has crdName and tests, or gate and cases"
        )
    if len(documents) > 1:
        raise documents[1].error((), "a second document starts here; a file holds one suite")
    return documents[0]


def _feature_gates(document: Document) -> list[str]:
    gates: list[str] = optional(document, "featureGates", list)
    for index, gate in enumerate(gates):
        if not isinstance(gate, str):
            cause = "a feature gate is a name, or -Name for one that must be off"
            raise document.error(["featureGates", index], cause)
    return gates
