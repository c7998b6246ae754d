"""Reading the CRDs of two releases, and pairing each with its successor."""

import os
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from upgradegate._commands.manifests import Input, find_inputs
from upgradegate._commands.manifests.git_base import files_at
from upgradegate._commands.validate.tree import Tree
from upgradegate._kube.files import Document, Glob, InputError
from upgradegate._kube.objects import identity, value_at
from upgradegate._schema.definition import Crd
from upgradegate._schema.registry import NO_CRD, crds_in


@dataclass
class Release:
    crds: list[Crd] = field(default_factory=list)
    problems: list[InputError] = field(default_factory=list)
    file_names: dict[Crd, str] = field(default_factory=dict)
    """Each CRD's file, by its path inside the folder that was named."""


def read_release(path: Path, excludes: Sequence[Glob] = (), allow_empty: bool = False) -> Release:
    release = _read(find_inputs([path], excludes), lambda file: os.path.relpath(file.name, path))
    if not (release.crds or release.problems or allow_empty):
        release.problems.append(InputError(str(path), NO_CRD))
    return release


def read_since(
    ref: str, paths: Sequence[Path], excludes: Sequence[Glob], allow_empty: bool
) -> tuple[Release, Release]:
    """The CRDs under some paths, in a commit and now. One that has moved here is followed."""
    files = find_inputs(paths, excludes)
    old, new = (
        _read(each, lambda file: os.path.realpath(file.name))
        for each in (files_at(ref, paths, files), files)
    )
    stayed = [crd for crd in old.crds if _is_under(Path(old.file_names[crd]), paths, excludes)]
    arrived = {crd.name for crd in new.crds} - {crd.name for crd in stayed}
    old.crds = stayed + [crd for crd in old.crds if crd.name in arrived]
    # What could not be read then was never installed, and may be mended by now.
    old.problems = []
    if not (old.crds or new.crds or new.problems or allow_empty):
        new.problems = [InputError(str(path), NO_CRD) for path in paths]
    return old, new


def _is_under(file: Path, paths: Sequence[Path], excludes: Sequence[Glob]) -> bool:
    """Whether the file would be found, if it were still there."""
    for given in paths:
        if file.is_relative_to(root := os.path.realpath(given)):
            inside = file.relative_to(root)
            is_hidden = any(part.startswith(".") for part in inside.parts)
            if not (is_hidden or any(glob.matches(given / inside, given) for glob in excludes)):
                return True
    return False


def _read(files: Sequence[Input], name_of: Callable[[Input], str]) -> Release:
    """Read the CRDs in files, passing over Helm's templates and Kustomize's patches."""
    release, tree = Release(), Tree(files)
    documents: dict[Document, str] = {}
    for file in filter(_may_hold_a_crd, files):
        for found in tree.contents(file):
            if isinstance(found, Document):
                documents[found] = name_of(file)
            elif isinstance(found, InputError):
                release.problems.append(found)
    release.crds = crds_in(documents, release.problems)
    release.file_names = {crd: documents[crd.document] for crd in release.crds}
    return release


def _may_hold_a_crd(file: Input) -> bool:
    try:
        return "CustomResourceDefinition" in file.source().text
    except InputError:
        return True


# A CRD in the old release and in the new one. It is None where it is added or removed.
Succession = tuple[Crd | None, Crd | None]


def pair_up(old: Release, new: Release) -> Iterator[Succession]:
    """Pair CRDs by name. One may have several files, such as one for each feature set."""
    by_name: dict[str, tuple[list[Crd], list[Crd]]] = {}
    for side, release in ((1, new), (0, old)):
        for crd in release.crds:
            by_name.setdefault(crd.name, ([], []))[side].append(crd)
    names = old.file_names | new.file_names
    for before, after in by_name.values():
        yield from _pair_files(before, after, names)


def _pair_files(before: list[Crd], after: list[Crd], names: dict[Crd, str]) -> Iterator[Succession]:
    clues: list[Callable[[Crd], Hashable]] = [
        lambda crd: (names.get(crd), *crd.versions),
        names.get,
        lambda crd: identity(value_at(crd.document.data, ("metadata", "annotations"))),
    ]
    pairs: dict[Crd, Crd] = {}
    for clue in clues:
        free = {clue(crd): crd for crd in reversed(after) if crd not in pairs.values()}
        for crd in before:
            if crd not in pairs and clue(crd) in free:
                pairs[crd] = free.pop(clue(crd))
    left_before = [crd for crd in before if crd not in pairs]
    left_after = [crd for crd in after if crd not in pairs.values()]
    yield from pairs.items()
    # Files that were split from one, or merged into one, have it as their counterpart.
    if len(before) == 1 and after:
        yield from ((before[0], crd) for crd in left_after)
    elif len(after) == 1 and before:
        yield from ((crd, after[0]) for crd in left_before)
    elif len(left_before) == len(left_after) == 1:
        yield left_before[0], left_after[0]
    else:
        yield from ((crd, None) for crd in left_before)
        yield from ((None, crd) for crd in left_after)
