"""A suite file: which CRD it tests, and its cases."""

from dataclasses import dataclass
from pathlib import Path

from upgradegate._commands.findings import Finding, Severity
from upgradegate._commands.test.case import MISPLACED, SECTIONS, Case, read_case
from upgradegate._commands.test.objects import named_objects
from upgradegate._kube.files import Document, InputError, Source, iter_documents
from upgradegate._kube.files.records import optional, unknown_keys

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
    """Either key will do, so that a mistake in the other is reported as that."""
    data = document.data if isinstance(document.data, dict) else {}
    return data.get("kind") == "GateSuite" or ("cases" in data and "tests" not in data)


def read_suite(document: Document) -> Suite:
    """Raises InputError if the file as a whole cannot be run."""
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
