"""The objects that a release would write."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from upgradegate._kube.files import Document, expand_lists, read_text
from upgradegate._kube.objects import JsonObject, metadata_entry

_HOOK_ANNOTATIONS = ("helm.sh/hook", "argocd.argoproj.io/hook")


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
        """Empty where the server is to generate one."""
        return str(self.data["metadata"].get("name") or "")

    @property
    def is_hook(self) -> bool:
        """A hook or a test is made afresh each time, if at all, so it upgrades nothing."""
        return any(metadata_entry(self.data, "annotations", key) for key in _HOOK_ANNOTATIONS)


def read_manifests(documents: Iterable[Document], namespace: str) -> Iterator[Manifest]:
    """A document may also be a whole release, as `helm upgrade -o json` prints it.

    Raises InputError.
    """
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
