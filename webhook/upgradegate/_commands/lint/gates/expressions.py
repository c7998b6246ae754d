"""Findings about one expression, each at its own character in the file."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial

from upgradegate._commands.findings import Finding, Severity
from upgradegate._gates import NATIVES, FunctionDefinition
from upgradegate._kube.cel import CompileError
from upgradegate._kube.cel.checker import DYN, Type, check
from upgradegate._kube.cel.checker.lenient import HostTypes, Inferred, MissingField, infer_leniently
from upgradegate._kube.files import Document, Position, did_you_mean
from upgradegate._kube.releases import KubeVersion

_SERVER_HINTS = {
    "expected type": "the values of a list or a map must have one type there; wrap each in dyn()",
    "undeclared reference": "matchConditions have fewer libraries than the rest of a gate",
}


def host_types(functions: Mapping[str, FunctionDefinition]) -> HostTypes:
    """Type each shared function by what its expression gives for the arguments of a call."""

    @cache
    def result(name: str, *arguments: Type) -> Type:
        # A built-in function may call one that the user has replaced with other parameters.
        if name not in functions or len(arguments) != len(functions[name].parameters):
            return DYN
        parameters = dict(zip(functions[name].parameters, arguments, strict=True))
        return infer_leniently(functions[name].expression, parameters, hosts).result

    def call(name: str, arguments: Sequence[Type]) -> Type:
        return result(name, *arguments)

    hosts: HostTypes = {name: partial(call, name) for name in (*NATIVES, *functions)}
    return hosts


def type_findings(expressions: Sequence[tuple[Document, Inferred]]) -> Iterator[Finding]:
    """Report type errors. A missing field that is tested for may be of another release."""
    missing = [(entry, field) for entry, inferred in expressions for field in inferred.missing]
    guarded = {(field.owner.label, field.name) for _, field in missing if field.is_guarded}
    for entry, field in missing:
        yield _missing_field(entry, field, (field.owner.label, field.name) in guarded)
    for entry, inferred in expressions:
        for offset, message in inferred.issues:
            yield Finding.at(entry.source, _locate(entry, offset), "BadExpression", message)


def server_findings(entry: Document, release: KubeVersion) -> Iterator[Finding]:
    """Report what the apiserver would refuse in `matchConditions`, where `self` has no type."""
    try:
        check(entry.data, {"self": DYN}, release.cel)
    except CompileError as error:
        offset, cause = error.issues[0]
        message = f"Kubernetes {release} would refuse to register the webhook: {cause}"
        hint = next((text for start, text in _SERVER_HINTS.items() if cause.startswith(start)), "")
        yield Finding.at(entry.source, _locate(entry, offset), "BadExpression", message, hint=hint)


def _missing_field(entry: Document, field: MissingField, is_guarded: bool) -> Finding:
    return Finding.at(
        entry.source,
        _locate(entry, field.offset),
        "UnknownField",
        f'{field.owner.label} has no field "{field.name}"',
        severity=Severity.WARNING if is_guarded else Severity.ERROR,
        hint=did_you_mean(field.name, sorted(field.owner.names)),
    )


def _locate(entry: Document, offset: int) -> Position:
    """Find a character in the file. YAML folds and quotes a text, but keeps it in order."""
    wanted = [char for char in entry.data[: offset + 1] if not char.isspace()][::-1]
    for position, char in _written(entry):
        if wanted and char == wanted[-1]:
            wanted.pop()
            if not wanted:
                return position
    return entry.locate()


def _written(entry: Document) -> Iterator[tuple[Position, str]]:
    """The characters of a scalar, after its opening quote or its block's header."""
    span = entry.node()
    first, column = span.start
    opening = entry.source.line(first)[column - 1 : column]
    if opening in ("|", ">"):
        first, column = first + 1, 1
    elif opening in ("'", '"'):
        column += 1
    for line in range(first, span.end.line + 1):
        for at, char in enumerate(entry.source.line(line)[column - 1 :], column):
            yield Position(line, at), char
        column = 1
