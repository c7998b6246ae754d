"""The CRDs that a run of `validate` needs: from `--crd`, its input and its repository.

Every file of `--crd` must be well-formed. To save time, a YAML document there whose text cannot
spell a kind of the input is checked no further, so long as the others define all those kinds.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TypeAlias

from upgradegate._commands.manifests import Identity, Input, find_inputs, identify
from upgradegate._commands.validate.built_in import is_built_in, served_kind
from upgradegate._commands.validate.patches import Patch
from upgradegate._commands.validate.tree import BuiltInput, Tree, text_of
from upgradegate._kube.files import Document, InputError, documents_mentioning, is_file
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.definition import Crd
from upgradegate._schema.registry import crds_in, load_crds

_CRD = "CustomResourceDefinition"
# Finding the kinds takes a reading of the input, which pays only if the CRDs are much larger.
_SIZE_RATIO_WORTH_SELECTING = 4
_BYTES_WORTH_READING_TWICE = 20_000
# A group and a kind. A patch's target may leave the group out.
_Kind: TypeAlias = tuple[str, str]


def crds_around(
    files: Sequence[Input], tree: Tree, named: Sequence[Crd], release: KubeVersion
) -> list[Crd]:
    """Return the CRDs in the input, and those in its repository for the kinds that it has.

    A broken one is left out, and reported when it is checked. The last wins a tie.
    """
    built = _crds_among((file for file in files if isinstance(file, BuiltInput)), tree)
    written = _crds_among((file for file in files if not isinstance(file, BuiltInput)), tree)
    # Whichever costs less comes first: reading the input twice, or searching the repository.
    if _size(files) < _BYTES_WORTH_READING_TWICE or _other_holders(tree):
        kinds = _undefined(_custom_kinds(files, tree, release), [*named, *built])
        written = [*_crds_elsewhere(kinds, written, tree, release), *written]
    overridden = {(crd.group, crd.kind) for crd in built}
    return [*(crd for crd in written if (crd.group, crd.kind) not in overridden), *built]


def _crds_among(files: Iterable[Input], tree: Tree) -> list[Crd]:
    documents = (
        each
        for file in files
        if _CRD in text_of(file)
        for each in tree.contents(file)
        if isinstance(each, Document)
    )
    return crds_in(documents, problems=[])


def _other_holders(tree: Tree) -> list[str]:
    """Return the files that may give CRDs, less those of the input that give them as written."""
    repository = tree.repository
    return [
        path
        for path in repository.mentioning(_CRD)
        if (path in repository.given and tree.chart_of_template(path))
        or (path not in repository.given and repository.has_a_top)
    ]


def _crds_elsewhere(
    kinds: set[_Kind], known: Sequence[Crd], tree: Tree, release: KubeVersion
) -> list[Crd]:
    """Return the CRDs of some kinds from the rest of the repository, or else from its charts.

    For a kind that has none, its group's CRDs are returned too: they tell a slip from a real kind.
    """
    kinds = {each for each in kinds if each[1] != _CRD}
    holders = {path: tree.repository.text(path) for path in _other_holders(tree)} if kinds else {}

    def naming(key: str, values: Iterable[str]) -> list[str]:
        spelt = "|".join(map(re.escape, filter(None, values))) or "(?!)"
        pattern = re.compile(rf"""{key}"?: *["']?({spelt})["']? *([,}}#\r\n]|$)""")
        return [path for path, text in holders.items() if pattern.search(text)]

    def read(paths: Iterable[str]) -> list[Crd]:
        return _crds_among(map(tree.repository.file, paths), tree)

    paths = naming("kind", (kind for _, kind in kinds))
    crds = read(paths)
    if missing := _undefined(kinds, [*known, *crds]):
        related = naming("group", (group for group, _ in missing))
        crds += read(path for path in related if path not in paths)
        for chart in sorted({tree.chart_of_template(path) for path in (*paths, *related)} - {""}):
            from upgradegate._commands.validate.rendering import crds_of_chart

            with suppress(InputError):
                found = crds_of_chart(Path(chart), release)
                crds += [crd for crd in found if _undefined({(crd.group, crd.kind)}, known)]
    return crds


def _undefined(kinds: set[_Kind], crds: Iterable[Crd]) -> set[_Kind]:
    return kinds - {(group, crd.kind) for crd in crds for group in (crd.group, "")}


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
    crds = []
    for chart in filter(_is_chart, paths):
        from upgradegate._commands.validate.rendering import crds_of_chart

        try:
            crds += crds_of_chart(chart, release)
        except InputError as error:
            problems.append(error)
    plain = [path for path in paths if not _is_chart(path)]
    return crds + (_crds_in_files(plain, files, tree, release, problems) if plain else [])


def _is_chart(path: Path) -> bool:
    return path.suffix == ".tgz" or is_file(path / "Chart.yaml")


def _crds_in_files(
    paths: Sequence[Path],
    files: Sequence[Input],
    tree: Tree,
    release: KubeVersion,
    problems: list[InputError],
) -> list[Crd]:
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


def _custom_kinds(files: Iterable[Input], tree: Tree, release: KubeVersion) -> set[_Kind]:
    """Return the group and kind of each object or patch for which the CRDs may be consulted."""
    return {kind for file in files for each in tree.contents(file) for kind in _of(each, release)}


def _of(content: object, release: KubeVersion) -> Iterator[_Kind]:
    if isinstance(content, Patch):
        for each in content.selectors:
            group, kind = str(each.get("group") or ""), str(each.get("kind") or "")
            if kind and not is_built_in(Identity(f"{group}/v1" if group else "v1", kind, "", "")):
                yield group, kind
        return
    identity = identify(content.data) if isinstance(content, Document) else None
    if identity and (identity.kind == _CRD or not served_kind(identity, release)):
        yield identity.group, identity.kind


def _selected(by_path: Iterable[Sequence[Input]], kinds: set[_Kind]) -> list[Crd] | None:
    """Return the CRDs that mention a kind, or None if an answer may depend on the others too."""
    words = {kind for _, kind in kinds}
    crds: list[Crd] = []
    try:
        read = [[file.source() for file in files] for files in by_path]
        if not all(any(word in each.text for each in chain(*read)) for word in words):
            return None
        for sources in read:
            if not any(
                f"kind: {_CRD}" in each.text or f'"{_CRD}"' in each.text for each in sources
            ):
                return None
            crds += crds_in(doc for each in sources for doc in documents_mentioning(each, words))
    except InputError:
        return None
    # The hint for a kind that none defines draws on them all.
    return crds if not _undefined(kinds, crds) else None
