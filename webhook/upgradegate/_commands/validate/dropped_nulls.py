"""Nulls that a create drops, but that server-side apply, as Flux uses, keeps and refuses."""

from collections.abc import Iterator
from typing import Any

import orjson

from upgradegate._commands.findings import Finding, Severity
from upgradegate._commands.manifests.document_findings import finding_at
from upgradegate._kube.files import Document
from upgradegate._kube.objects import DataPath
from upgradegate._schema.errors import ROOT
from upgradegate._schema.tree import Schema
from upgradegate._schema.write.resource import WritePath


def dropped_nulls(document: Document, write_path: WritePath) -> Iterator[Finding]:
    if b":null" not in orjson.dumps(document.data):
        return
    for path in _nulls(write_path.schema, document.data, ()):
        # A status that has its own subresource is discarded before anything is checked.
        if not (path[0] == "status" and write_path.has_status):
            field = ROOT.join(path).text
            yield finding_at(
                document,
                path,
                "DroppedNull",
                f"{field} is null: a create drops it, but server-side apply refuses it",
                severity=Severity.WARNING,
                field=field,
                hint="give it a value, or remove the key",
                key=True,
            )


def _nulls(schema: Schema, value: Any, path: DataPath) -> Iterator[DataPath]:
    if type(value) is list and schema.items:
        for index, item in enumerate(value):
            yield from _nulls(schema.items, item, (*path, index))
    elif type(value) is dict:
        for name, item in value.items():
            if not (child := schema.properties.get(name) or schema.additional):
                continue
            if item is not None:
                yield from _nulls(child, item, (*path, name))
            elif (
                (child.type or child.int_or_string) and not child.nullable and child.default is None
            ):
                yield *path, name
