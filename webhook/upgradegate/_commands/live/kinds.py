"""`KIND[/NAME]`: reading the argument, and finding the gated kinds that it names."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import click

from upgradegate._commands.live.discovery import served_as
from upgradegate._gates import Gate, Resource
from upgradegate._kube.client import Client
from upgradegate._kube.files.records import suggest
from upgradegate._kube.objects import JsonObject

_KIND_AND_NAME = re.compile(r"([^/]+)(?:/((?!\.\.?$)[^/%]+))?")


class GatedKind(NamedTuple):
    gate: Gate
    resource: Resource
    # The cluster's description of it. Empty if it is not served.
    served: JsonObject


class NoSuchKind(Exception):
    """A kind that no gate covers. The text names those that are covered."""


def kind_and_name(argument: str) -> tuple[str, str | None]:
    """Split `KIND` or `KIND/NAME`. Raises click.UsageError."""
    if not (parts := _KIND_AND_NAME.fullmatch(argument)):
        raise click.UsageError(f"{argument!r} is not KIND or KIND/NAME. Give a namespace with -n.")
    return parts[1], parts[2]


def select_kinds(client: Client, gates: Sequence[Gate], word: str) -> list[GatedKind]:
    """The kinds that `word` names as kubectl would take it, or by their gate. Raises ApiError."""
    kinds = [
        GatedKind(gate, resource, served_as(client, resource))
        for gate in gates
        for resource in gate.definition.resources
    ]
    chosen = [each for each in kinds if not word or word.lower() in _names(each)]
    if word and not chosen:
        choices = sorted({each.resource.kind.lower() for each in kinds})
        raise NoSuchKind(f"no gate covers the kind {word!r}{suggest(word.lower(), choices)}")
    return chosen


def _names(kind: GatedKind) -> set[str]:
    resource = kind.resource
    names = {resource.kind.lower(), resource.plural, *kind.served.get("shortNames", ())}
    return {kind.gate.name, *names, *(f"{name}.{resource.group}" for name in names)}
