"""The server's answer as findings: each at the place where it was written, with a hint."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from upgradegate._commands.findings import CheckResult, Finding, Severity, Status
from upgradegate._kube.files import NO_BREAK_SPACE, NO_BREAK_SPACE_HINT, Document, did_you_mean
from upgradegate._kube.go import text as go_text
from upgradegate._kube.objects import DataPath, value_at
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.errors import Reason, UnknownField, Violation
from upgradegate._schema.outcome import RULES_NOT_CHECKED, WriteResult


def finding_at(
    document: Document, path: DataPath, code: str, message: str, *, key: bool = False, **more: Any
) -> Finding:
    """Return a finding at a value or its key. `more` are its other fields."""
    position = document.locate(path, key=key)
    finding = Finding.at(document.source, position, code, message, path=path, **more)
    if finding.severity is Severity.ERROR and NO_BREAK_SPACE in finding.source_line:
        finding = replace(finding, hint=NO_BREAK_SPACE_HINT)
    return _discreet(document, finding)


def _discreet(document: Document, finding: Finding) -> Finding:
    return replace(finding, source_line="") if is_secret(document.data) else finding


def is_secret(data: object) -> bool:
    """No line of a Secret is quoted: it may have been decrypted only for this run."""
    return isinstance(data, dict) and data.get("kind") == "Secret"


warning_at = partial(finding_at, severity=Severity.WARNING)


def judged(document: Document, name: str, findings: list[Finding], **more: Any) -> CheckResult:
    return CheckResult.judged(
        document.source.name, name, repeated_keys(document) + findings, **more
    )


def skipped(document: Document, name: str, reason: str) -> CheckResult:
    return CheckResult(document.source.name, name, Status.SKIPPED, repeated_keys(document), reason)


def repeated_keys(document: Document) -> list[Finding]:
    if not (notices := document.warnings):
        return []
    findings = (
        Finding.at(
            document.source, each.position, "RepeatedKey", each.message, severity=Severity.WARNING
        )
        for each in notices
    )
    return [_discreet(document, each) for each in findings]


def unknown_field(
    document: Document, field: UnknownField, severity: Severity, hint: str = ""
) -> Finding:
    path = field.path
    return finding_at(
        document,
        path.parts,
        Reason.UNKNOWN_FIELD,
        f"unknown field {go_text.quote(path.text)}",
        severity=severity,
        field=path.text,
        hint=hint or field.history or did_you_mean(str(path.parts[-1]), field.known),
        key=True,
    )


def server_findings(
    document: Document, outcome: WriteResult, release: KubeVersion, crd: Document | None = None
) -> Iterator[Finding]:
    for error in outcome.errors:
        yield finding_at(
            document,
            error.path.parts,
            error.reason,
            error.render(release),
            # This one only says that there may be more, and never comes alone.
            severity=Severity.WARNING if error is RULES_NOT_CHECKED else Severity.ERROR,
            field=error.path.text,
            hint=_hint(document, error, crd),
        )
    for warning in outcome.warnings:
        yield warning_at(document, ("metadata",), "Warning", warning)


def _hint(document: Document, error: Violation, crd: Document | None) -> str:
    written = value_at(document.data, error.path.parts)
    if isinstance(written, int | float) and _expects_string(error):
        read_as = "a boolean" if isinstance(written, bool) else "a number"
        if is_secret(document.data):
            return f"the value is read as {read_as}; quote it"
        spelling = document.spelling(error.path.parts)
        return f'{spelling} is read as {read_as}; quote it: "{spelling}"'
    if error.detail.endswith(str(-(2**63))):
        return "a bound of about 2**63 overflows in a server on amd64; remove it from the CRD"
    if (
        isinstance(written, str)
        and error.reason is Reason.NOT_SUPPORTED
        and crd
        and error.constraint
    ):
        return did_you_mean(written, map(str, crd.child(*error.constraint).data))
    return ""


def _expects_string(error: Violation) -> bool:
    about_type = error.reason in (Reason.TYPE_INVALID, Reason.BAD_REQUEST)
    return about_type and "of type string" in error.detail
