"""A result for each CRD in some files, and for each of our own gates, overlays and configs."""

from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

from upgradegate._analysis.codes import CrdWarningCode
from upgradegate._commands.findings import CheckResult, Finding, Severity, Status
from upgradegate._commands.manifests import (
    Input,
    find_inputs,
    identify,
    repeated_keys,
    unknown_field,
)
from upgradegate._kube.files import Document, Glob, InputError
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.definition import Crd
from upgradegate._schema.errors import Violation
from upgradegate._schema.install.explained_error import ExplainedError
from upgradegate._schema.install.verdict import is_meant_as_crd, lint_crd
from upgradegate._schema.registry import NO_CRD, CrdRegistry, crds_in, load_crds

_NOT_RULES = ("GateSuite", "Accepted")


def lint_paths(
    paths: Sequence[Path],
    release: KubeVersion,
    crd_paths: Sequence[Path],
    excludes: Sequence[Glob],
    ignored: Collection[str],
) -> Iterator[CheckResult]:
    """Check CRDs and our own documents. A run that finds nothing to check does not pass."""
    files = find_inputs(paths, excludes)
    rules: list[Document] = []
    without_crds = []
    found_any = False
    for file in files:
        is_checked = False
        for found in _lint_file(file, release, ignored):
            if isinstance(found, Document):
                rules.append(found)
            else:
                yield found
            is_checked |= isinstance(found, Document) or found.status is not Status.SKIPPED
        found_any |= is_checked
        if not is_checked and file.is_named:
            without_crds.append(file.name)
    if rules:
        yield from _lint_rules(rules, files, crd_paths, release)
    if not found_any:
        yield from (CheckResult.unreadable(InputError(str(path), NO_CRD)) for path in paths)
        return
    for name in without_crds:
        yield CheckResult.judged(name, "", [Finding(name, None, "NoCRD", NO_CRD, Severity.WARNING)])


def _lint_file(
    file: Input, release: KubeVersion, ignored: Collection[str]
) -> Iterator[CheckResult | Document]:
    """Check a file's CRDs, and hand back our own documents, which need the CRDs of every file."""
    for document in file.documents():
        if isinstance(document, InputError):
            yield CheckResult.unreadable(document)
            continue
        identity = identify(document.data)
        name = str(identity or "")
        if is_meant_as_crd(document.data):
            yield _lint_crd(document, name, release, ignored)
        elif identity and identity.group == "upgradegate" and identity.kind not in _NOT_RULES:
            yield document
        else:
            yield CheckResult(document.source.name, name, Status.SKIPPED, skip_reason="not a CRD")


def _lint_crd(
    document: Document, name: str, release: KubeVersion, ignored: Collection[str]
) -> CheckResult:
    """Check a CRD as the server does, and if it installs, look for warnings."""
    result = CheckResult.judged(document.source.name, name, crd_findings(document, release))
    if result.status is Status.FAILED or all(code in ignored for code in CrdWarningCode):
        return result
    return result._replace(
        findings=[*result.findings, *warning_findings(document, release, ignored)]
    )


def _lint_rules(
    rules: list[Document], files: list[Input], crd_paths: Sequence[Path], release: KubeVersion
) -> Iterator[CheckResult]:
    # Imported here, so that linting CRDs does not pay for loading the gate engine.
    from upgradegate._commands.lint.gates.documents import lint_rules

    problems: list[InputError] = []
    given = load_crds(crd_paths, problems)
    yield from map(CheckResult.unreadable, problems)
    found = (each for file in files for each in file.documents(containing="CustomResourceDef"))
    # What is wrong with these has been reported.
    beside = crds_in((each for each in found if isinstance(each, Document)), problems=[])
    yield from lint_rules(rules, CrdRegistry(given, beside), release)


def crd_findings(
    document: Document, release: KubeVersion, ignoring: Callable[[Violation], bool] | None = None
) -> list[Finding]:
    """What the server says to a CRD. `validate` asks too, for every CRD in a tree."""
    errors, refused, dropped = lint_crd(document.data, release)
    errors = [error for error in errors if not (ignoring and ignoring(error))]
    findings = [
        *repeated_keys(document),
        *(unknown_field(document, field, Severity.ERROR) for field in refused),
        *(unknown_field(document, field, Severity.WARNING) for field in dropped),
        *(_finding(document, error, release) for error in errors),
    ]
    return sorted(dict.fromkeys(findings), key=lambda finding: finding.position or ())


def _finding(document: Document, error: Violation, release: KubeVersion) -> Finding:
    # The reporters draw their own margin beside the caret lines of a compile error.
    message, *details = error.render(release).replace("\n | ", "\n").split("\n")
    notes, hint = (error.notes, error.hint) if isinstance(error, ExplainedError) else ((), "")
    return Finding.at(
        document.source,
        document.locate(error.path.parts),
        error.reason,
        message,
        field=error.path.text,
        hint=hint,
        detail="\n".join([*details, *notes]),
    )


def warning_findings(
    document: Document, release: KubeVersion, ignored: Collection[str]
) -> Iterator[Finding]:
    # Imported here, so that `validate` does not pay for it.
    from upgradegate._analysis.warnings import find_warnings

    for code, path, warning, cause in find_warnings(Crd(document), release, ignored):
        witness, focus = warning.example or ((), ())
        yield Finding.at(
            document.source,
            document.locate(path.parts),
            code,
            warning.message,
            severity=Severity.WARNING,
            field=path.text,
            hint=warning.hint,
            detail="\n".join(warning.notes),
            witness=witness,
            focus=focus,
            cause=cause,
        )
