"""The objects that a release would write, read from manifests or from what Helm prints."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from upgradegate._commands.manifests import find_inputs
from upgradegate._kube.files import Document, Source, expand_lists, iter_manifests, read_text
from upgradegate._kube.objects import JsonObject, metadata_entry

_HOOK_ANNOTATIONS = ("helm.sh/hook", "argocd.argoproj.io/hook")
_HELM_RELEASE_START = re.compile(r'^(?:\{"name":.*"manifest":|---\r?\n# Source: )', re.MULTILINE)
_PART_OF_AN_OBJECT = re.compile(r"""\b(?:apiVersion|kind|manifest)["']?\s*:""")
_HELM_PULL_LINE = re.compile(r"^(?:Pulled|Digest): \S+\r?$", re.MULTILINE)


class Manifest(NamedTuple):
    data: JsonObject
    # Its own, or else the release's. A cluster-scoped kind has no use for it.
    namespace: str

    @property
    def group(self) -> str:
        return str(self.data["apiVersion"].rpartition("/")[0])

    @property
    def version(self) -> str:
        return str(self.data["apiVersion"].rpartition("/")[2])

    @property
    def kind(self) -> str:
        return str(self.data["kind"])

    @property
    def name(self) -> str:
        """Its name, or "" where the server is to generate one."""
        return str(self.data["metadata"].get("name") or "")

    @property
    def is_hook(self) -> bool:
        """Whether it is a hook or a test, which is made afresh and so upgrades nothing."""
        return any(metadata_entry(self.data, "annotations", key) for key in _HOOK_ANNOTATIONS)


def read_documents(paths: Sequence[Path]) -> Iterator[Document]:
    for file in find_inputs(paths):
        yield from iter_manifests(_without_helm_progress(file.source()))


def read_manifests(documents: Iterable[Document], namespace: str) -> Iterator[Manifest]:
    """Yield the objects, also of a release from `helm upgrade -o json`. Raises InputError."""
    for document in expand_lists(documents):
        data = document.data
        if isinstance(data, dict) and "kind" not in data and isinstance(data.get("manifest"), str):
            rendered = read_text(data["manifest"], f"the manifest in {document.source.name}")
            yield from read_manifests(rendered, str(data.get("namespace") or namespace))
        else:
            _check_identity(document)
            yield Manifest(data, data["metadata"].get("namespace") or namespace)


def _check_identity(document: Document) -> None:
    data = document.data if isinstance(document.data, dict) else {}
    for key in ("apiVersion", "kind"):
        if not (isinstance(data.get(key), str) and data[key]):
            raise document.error([key], f"this is not a Kubernetes object: it has no {key}")
    metadata = data.get("metadata")
    if not (isinstance(metadata, dict) and (metadata.get("name") or metadata.get("generateName"))):
        raise document.error(["metadata"], f"this {data['kind']} has no name")
    shapes = {"name": str, "namespace": str, "labels": dict, "annotations": dict}
    for key, shape in shapes.items():
        if not isinstance(metadata.get(key), shape | None):
            wanted = "a string" if shape is str else "a mapping"
            raise document.error(["metadata", key], f"metadata.{key} must be {wanted}")


def _without_helm_progress(source: Source) -> Source:
    """Blank the progress that Helm prints before a release, but nothing that may be an object."""
    text = _HELM_PULL_LINE.sub("", source.text)
    start = _HELM_RELEASE_START.search(text)
    if start and not _PART_OF_AN_OBJECT.search(text, 0, start.start()):
        text = "\n" * text.count("\n", 0, start.start()) + text[start.start() :]
    return Source(source.name, text)
