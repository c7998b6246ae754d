"""The sources of an Argo CD Application, as they are written."""

from collections.abc import Iterator
from typing import Any

from upgradegate._commands.validate.kustomize import places_under
from upgradegate._kube.files import Document
from upgradegate._kube.objects import DataPath, JsonObject, value_at

ARGO_GROUP = "argoproj.io"


def sources_of(data: Any) -> Iterator[tuple[DataPath, JsonObject]]:
    """Yield each source with its place, or none if the data is no Application."""
    match data:
        case {"kind": "Application", "apiVersion": str(version)} if version.startswith(ARGO_GROUP):
            key = "sources" if value_at(data, ("spec", "sources")) else "source"
            found = places_under(data, f"spec.{key}")
            yield from ((place, each) for place, each in found if isinstance(each, dict))


def kustomize_settings_of(document: Document) -> Iterator[Document]:
    for place, source in sources_of(document.data):
        if isinstance(source.get("kustomize"), dict):
            yield document.child(*place, "kustomize")


def templated_settings_of(data: Any) -> list[DataPath]:
    """The places of an ApplicationSet's `kustomize` settings, which may be for any folder."""
    if value_at(data, ["kind"]) != "ApplicationSet":
        return []
    keys = (f"spec.template.spec.{key}.kustomize" for key in ("source", "sources"))
    found = (each for key in keys for each in places_under(data, key))
    return [place for place, each in found if each and isinstance(each, dict)]
