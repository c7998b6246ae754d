"""CRDs from files, and the ones that ship with the package."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from upgradegate._bundled import bundled_folder
from upgradegate._crd.definition import Crd, is_crd
from upgradegate._manifests import Document, InputError, expand_lists, find_manifests, read_file


def crds_in(documents: Iterable[Document]) -> Iterator[Crd]:
    return (Crd(document) for document in expand_lists(documents) if is_crd(document.data))


def load_crds(paths: Iterable[Path]) -> list[Crd]:
    """The CRDs in files and folders. Other documents are passed over; a path needs one CRD."""
    crds: list[Crd] = []
    for path in paths:
        found = [crd for file in find_manifests([path]) for crd in crds_in(read_file(file))]
        if not found:
            raise InputError(str(path), "no CustomResourceDefinition is here")
        crds += found
    return crds


@cache
def bundled_crd(group: str, kind_or_plural: str) -> Crd | None:
    """Each is in `schemas/crds/PLURAL.GROUP.yaml`, so the others need not be read."""
    wanted = kind_or_plural.lower()
    for file in sorted(bundled_folder("crds").iterdir()):
        plural, _, file_group = file.stem.partition(".")
        if file_group == group and plural.startswith(wanted[:-1]):
            crd = Crd(read_file(file)[0])
            if kind_or_plural in (crd.kind, crd.plural):
                return crd
    return None
