"""A result for each gate, set of functions, overlay, group and config among some documents."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

from upgradegate._commands.findings import CheckResult, Finding, Status
from upgradegate._commands.lint.gates.expressions import host_types, type_findings
from upgradegate._commands.lint.gates.gates import lint_gate
from upgradegate._commands.lint.gates.overlays import lint_overlay
from upgradegate._gates import (
    RULE_KINDS,
    FunctionDefinition,
    FunctionsDefinition,
    Settings,
    read_config,
    read_documents,
    read_included,
    read_overlay,
)
from upgradegate._kube.bundled import bundled_folder
from upgradegate._kube.cel.checker import DYN
from upgradegate._kube.cel.checker.lenient import infer_leniently
from upgradegate._kube.files import Document, InputError
from upgradegate._kube.files.records import kind_of, read_record
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.registry import CrdRegistry


def lint_rules(
    given: Sequence[Document], crds: CrdRegistry, release: KubeVersion
) -> Iterator[CheckResult]:
    """Check each document. A gate can use the functions and the gates of any other."""
    documents = _with_included(given)
    reported = set()
    # Functions go first, so that a mistake in one is not laid at a gate's door.
    for document in sorted(documents, key=lambda each: each.data.get("kind") != "Functions"):
        file = document.source.name
        name = f"{document.data.get('kind') or ''} {document.data.get('name') or ''}".strip()
        try:
            findings = dict.fromkeys(_findings(document, documents, crds, release))
        except InputError as error:
            if str(error) in reported:
                yield CheckResult(file, name, Status.SKIPPED, skip_reason=f"it needs {error.file}")
                continue
            reported.add(str(error))
            message, *detail = error.cause.replace("\n | ", "\n").split("\n")
            finding = Finding(
                error.file, error.position, "BadRule", message, detail="\n".join(detail)
            )
            findings = {finding: None}
        yield CheckResult.judged(file, name, sorted(findings, key=lambda each: each.position or ()))


def _findings(
    document: Document, documents: Sequence[Document], crds: CrdRegistry, release: KubeVersion
) -> Iterator[Finding]:
    """Check one document. Raises InputError for what would stop `serve` from starting."""
    kind = kind_of(document, ("Config", *RULE_KINDS))
    if kind == "Config":
        read_config([each for each in documents if each.source is document.source])
        return
    if kind == "Overlay":
        yield from lint_overlay(read_overlay(document), document, crds)
        return
    functions = list(_by_name("Functions", documents, document).values())
    if kind == "Group":
        rules = (_by_name(each, documents, document).values() for each in ("Gate", "Group"))
        read_config([*functions, *chain(*rules)])
        return
    gates = _gates_needed(document, documents) if kind == "Gate" else []
    config = read_config([*functions, *gates])
    hosts = host_types(_function_definitions(functions))
    if kind == "Gate":
        [gate] = [each for each in config.gates if each.document is document]
        yield from lint_gate(gate, hosts, crds, release)
        return
    for index, function in enumerate(read_record(FunctionsDefinition, document).functions):
        parameters = dict.fromkeys(function.parameters, DYN)
        inferred = infer_leniently(function.expression, parameters, hosts)
        yield from type_findings([(document.child("functions", index, "expression"), inferred)])


def _with_included(given: Sequence[Document]) -> list[Document]:
    """Add what each config includes, once. The config reports what cannot be read."""
    documents = list(given)
    for config in (each for each in given if each.data.get("kind") == "Config"):
        with suppress(InputError):
            for index in range(len(read_record(Settings, config).include)):
                seen = {os.path.realpath(each.source.name) for each in documents}
                documents += [
                    each
                    for each in read_included(config.child("include", index))
                    if isinstance(each.data, dict)
                    and os.path.realpath(each.source.name) not in seen
                ]
    return documents


def _by_name(kind: str, documents: Sequence[Document], user: Document) -> dict[str, Document]:
    """Folders may hold rules of one name for different clusters. The nearest to `user` is used."""

    def nearness(other: Document) -> tuple[bool, int]:
        paths = [os.path.realpath(each.source.name) for each in (other, user)]
        return other is user, len(os.path.commonpath(paths))

    of_kind = (each for each in documents if each.data.get("kind") == kind)
    return {str(each.data.get("name")): each for each in sorted(of_kind, key=nearness)}


def _gates_needed(gate: Document, documents: Sequence[Document]) -> list[Document]:
    """The gate and those that it asks, so that a mistake in any other does not stop its check."""
    others, needed = _by_name("Gate", documents, gate), [gate]
    for asker in needed:
        related = asker.data.get("related")
        for entry in related.values() if isinstance(related, dict) else ():
            asked = others.get(str(entry.get("gate"))) if isinstance(entry, dict) else None
            if asked and asked not in needed:
                needed.append(asked)
    return needed


def _function_definitions(documents: Sequence[Document]) -> dict[str, FunctionDefinition]:
    built_in = read_documents([bundled_folder("functions")])
    definitions = (read_record(FunctionsDefinition, each) for each in (*built_in, *documents))
    return {
        f"{definition.name}.{function.name}": function
        for definition in definitions
        for function in definition.functions
    }
