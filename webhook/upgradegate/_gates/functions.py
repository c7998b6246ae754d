"""The `Functions` document: CEL that several gates share, called as `NAME.function(...)`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from upgradegate._gates.compiling import find_cycle
from upgradegate._gates.definition import Identifier
from upgradegate._kube.cel import CompileError, HostFunction, Program
from upgradegate._kube.files import Document
from upgradegate._kube.files.records import read_record


@dataclass(frozen=True)
class FunctionDefinition:
    name: Identifier
    expression: str
    parameters: tuple[Identifier, ...] = ()


@dataclass(frozen=True)
class FunctionsDefinition:
    name: Identifier
    functions: tuple[FunctionDefinition, ...]


def read_functions(
    documents: Iterable[Document], known: Mapping[str, HostFunction]
) -> dict[str, HostFunction]:
    """Compile functions, and add them to `known` or replace its own. Raises InputError."""
    found: dict[str, tuple[FunctionDefinition, Document]] = {}
    for document in documents:
        definition = read_record(FunctionsDefinition, document)
        for index, function in enumerate(definition.functions):
            name, entry = f"{definition.name}.{function.name}", document.child("functions", index)
            if name in found:
                raise entry.error(["name"], f"another function is already called {name}")
            if len(set(function.parameters)) < len(function.parameters):
                raise entry.error(["parameters"], "two parameters have the same name")
            found[name] = function, entry

    programs: dict[str, Program] = {}
    functions = dict(known)
    for name, (function, _) in found.items():
        functions[name] = HostFunction(len(function.parameters), partial(_run, programs, name))
    for name, (function, entry) in found.items():
        try:
            programs[name] = Program(
                function.expression, parameters=function.parameters, functions=functions
            )
        except CompileError as error:
            raise entry.error(["expression"], f"{name} does not compile: {error}") from error
    if cycle := find_cycle({name: program.names_used for name, program in programs.items()}):
        cause = f"{cycle[0]} calls itself: {' -> '.join(cycle)}"
        raise found[cycle[0]][1].error(["expression"], cause)
    return functions


def _run(programs: Mapping[str, Program], name: str, arguments: Sequence[Any]) -> tuple[Any, int]:
    return programs[name].run(arguments)
