"""What a create accepts, and server-side apply refuses. Flux and Helm 4 write by the second."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import orjson

from upgradegate._commands.findings import Finding
from upgradegate._commands.manifests import warning_at
from upgradegate._kube.files import Document
from upgradegate._kube.objects import DataPath, JsonObject, value_at
from upgradegate._schema.errors import ROOT
from upgradegate._schema.nulls import dropped_nulls
from upgradegate._schema.tree import LIST_TYPE, follow, values_with

if TYPE_CHECKING:
    from upgradegate._schema.write import WritePath

_FINALIZERS = ("metadata", "finalizers")


def unappliable(document: Document, write_path: "WritePath") -> Iterator[Finding]:
    """Yield the warnings of a custom resource."""
    schema, data = write_path.schema, document.data
    if write_path.has_status and "status" in data:
        # A status that has its own subresource is discarded before anything is checked.
        data = {name: value for name, value in data.items() if name != "status"}
    for path in dropped_nulls(schema.raw, data) if b":null" in orjson.dumps(data) else ():
        yield dropped_null(document, path)
    for _, items, crumbs in values_with(_is_set_of_non_scalars, schema, data):
        if type(items) is list and items:
            fault = "is a set of objects or lists: a create accepts it"
            hint = f"the CRD needs {LIST_TYPE}: atomic or map here"
            path = follow(ROOT, crumbs).parts
            yield _warning(document, path, "SetOfNonScalars", fault, hint, key=True)
    finalizers = value_at(data, _FINALIZERS)
    for index, name in enumerate(finalizers if type(finalizers) is list else ()):
        if finalizers.index(name) < index:
            yield repeated_key(document, (*_FINALIZERS, index), f'[="{name}"]')


def dropped_null(document: Document, path: DataPath) -> Finding:
    fault, hint = "is null: a create drops it", "give it a value, or remove the key"
    return _warning(document, path, "DroppedNull", fault, hint, key=True)


def repeated_key(document: Document, item: DataPath, key: str) -> Finding:
    fault = f"repeats the key {key}: a create accepts it"
    return _warning(document, item, "RepeatedListKey", fault, "remove one of the two items")


def _warning(
    document: Document, path: DataPath, code: str, fault: str, hint: str, *, key: bool = False
) -> Finding:
    field = ROOT.join(path).text
    message = f"{field} {fault}, but server-side apply refuses it"
    return warning_at(document, path, code, message, field=field, hint=hint, key=key)


def _is_set_of_non_scalars(raw: JsonObject) -> bool:
    return raw.get(LIST_TYPE) == "set" and value_at(raw, ("items", "type")) in ("object", "array")
