"""The CRDs that a run of `validate` needs: from `--crd`, and from among its own input."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from upgradegate._commands.manifests import Input, find_inputs, identify
from upgradegate._commands.validate.built_in import served_kind
from upgradegate._commands.validate.tree import Tree
from upgradegate._kube.files import Document, InputError, documents_mentioning
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.definition import Crd, is_crd
from upgradegate._schema.registry import crds_in, load_crds

_CRD = "CustomResourceDefinition"
# Finding the kinds takes a reading of the input, which pays only if the CRDs are much larger.
_SIZE_RATIO_WORTH_SELECTING = 4


def crds_among(files: Iterable[Input], tree: Tree) -> list[Crd]:
    """Return the CRDs in the input. A broken one is left out, and reported when it is checked."""
    documents = (
        each
        for file in files
        for each in file.documents(containing=_CRD)
        if isinstance(each, Document) and not tree.is_patch(file)
    )
    return crds_in(documents, problems=[])


def given_crds(
    paths: Sequence[Path],
    files: Sequence[Input],
    tree: Tree,
    release: KubeVersion,
    problems: list[InputError],
) -> list[Crd]:
    """Return the CRDs under `paths`, or just those that can bear on the objects in `files`.

    If those are sound and define every kind, the others need only be well-formed YAML.
    """
    if not paths:
        return []
    by_path = {path: find_inputs([path]) for path in paths}
    by_name = {file.name: file for found in by_path.values() for file in found}
    faults: list[InputError] = []
    if _size(files) * _SIZE_RATIO_WORTH_SELECTING > _size(by_name.values()):
        everything = load_crds(paths, faults, lambda file: by_name[str(file)].source())
        if not faults:
            return everything
    # With faults too, so that the size of the input never decides whether one is reported.
    selected = _selected([by_path[path] for path in paths], _custom_kinds(files, tree, release))
    if selected is not None:
        return selected
    return load_crds(paths, problems, lambda file: by_name[str(file)].source())


def _size(files: Iterable[Input]) -> int:
    return sum(file.size for file in files)


def _custom_kinds(files: Iterable[Input], tree: Tree, release: KubeVersion) -> set[tuple[str, str]]:
    """Return the group and kind of each object for which the CRDs may be consulted."""
    documents = (each for file in files for each in tree.contents(file))
    return {
        (identity.group, identity.kind)
        for each in documents
        if isinstance(each, Document) and (identity := identify(each.data))
        if is_crd(each.data) or not served_kind(identity, release)
    }


def _selected(by_path: Iterable[Sequence[Input]], kinds: set[tuple[str, str]]) -> list[Crd] | None:
    """Return the CRDs that mention a kind, or None if an answer may depend on the others too."""
    words = {kind for _, kind in kinds}
    crds: list[Crd] = []
    try:
        for files in by_path:
            sources = [file.source() for file in files]
            if not any(
                f"kind: {_CRD}" in each.text or f'"{_CRD}"' in each.text for each in sources
            ):
                return None
            crds += crds_in(doc for each in sources for doc in documents_mentioning(each, words))
    except InputError:
        return None
    # The hint for a kind that none defines draws on them all.
    return crds if kinds <= {(crd.group, crd.kind) for crd in crds} else None
