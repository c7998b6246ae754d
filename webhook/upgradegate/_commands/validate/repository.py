"""The files around the input, which say what it is: a hook names only those that changed."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from upgradegate._commands.manifests import Input
from upgradegate._kube.files import (
    MANIFEST_SUFFIXES,
    MAX_FILE_BYTES,
    Document,
    Glob,
    InputError,
    absolute,
    is_file,
    is_folder,
)

KUSTOMIZATION_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
# A home folder can be a repository too.
_MOST_FOLDERS = 20_000
_SEVERAL = 3


class Repository:
    """The manifests in the repositories of some files. Every path is absolute, and is text.

    A repository's top has `.git`. With none, only the folders by which the
    arguments lead to the files are searched.
    """

    def __init__(self, files: Sequence[Input], excludes: Sequence[Glob] = ()) -> None:
        self.given = {path_of(file): file for file in files if not file.is_standard_input}
        self._excludes = excludes
        self._documents: dict[str, list[Document | InputError]] = {}
        self._mentioning: dict[str, list[str]] = {}

    @cached_property
    def _tops(self) -> dict[Path, Path | None]:
        """The top of the repository, if there is one, by the folder of each argument."""
        arguments = {file.given: None for file in self.given.values()}
        folders = {each if is_folder(each) else each.parent: None for each in arguments}
        return {folder: top_of(absolute(folder)) for folder in folders}

    @property
    def has_a_top(self) -> bool:
        return any(self._tops.values())

    @cached_property
    def root(self) -> str:
        """Where a path that names no other folder starts."""
        return str(next(filter(None, self._tops.values()), Path.cwd()))

    @cached_property
    def paths(self) -> list[str]:
        tops = {top or _first_step(folder) for folder, top in self._tops.items()} - {None}
        found = [path for top in sorted(map(str, tops)) for path in _manifests_under(top)]
        loose = (absolute(folder) for folder, top in self._tops.items() if not top)
        above = {each for folder in loose for each in (folder, *folder.parents)}
        candidates = (folder / name for folder in sorted(above) for name in KUSTOMIZATION_NAMES)
        return list(dict.fromkeys([*found, *map(str, filter(is_file, candidates)), *self.given]))

    def holds(self, path: str) -> bool:
        """Whether a path stays in the repository, links followed."""
        if "\0" in path:
            return False
        real = Path(os.path.realpath(path))
        return any(top is None or real.is_relative_to(top.resolve()) for top in self._tops.values())

    def is_below_root(self, path: str) -> bool:
        return is_under(self.root, path)

    def file(self, path: str) -> Input:
        return self.given.get(path) or Input(os.path.relpath(path), Path(self.root))

    def is_excluded(self, path: str) -> bool:
        return path not in self.given and any(
            glob.matches(Path(path), Path(self.root)) for glob in self._excludes
        )

    def text(self, path: str) -> str:
        """Return a file's text, to be searched. It is empty if the file cannot be read."""
        with suppress(InputError, OSError):
            if (file := self.given.get(path)) and file.is_at_hand:
                return file.source().text
            # Every file of a repository may be searched, and this way costs the least.
            with open(path, "rb", buffering=0) as stream:  # noqa: PTH123
                if os.fstat(stream.fileno()).st_size <= MAX_FILE_BYTES:
                    return stream.readall().decode("utf-8-sig", "replace")
        return ""

    def contents(self, path: str) -> list[Document | InputError]:
        if path not in self._documents:
            can_be_read = path in self.given or is_file(Path(path))
            self._documents[path] = list(self.file(path).documents()) if can_be_read else []
        return self._documents[path]

    def documents(self, path: str) -> list[Document]:
        return [each for each in self.contents(path) if isinstance(each, Document)]

    def mentioning(self, word: str) -> list[str]:
        """Return the files that have a word, less those that are excluded."""
        if word not in self._mentioning:
            found = (path for path in self.paths if word in self.text(path))
            self._mentioning[word] = [path for path in found if not self.is_excluded(path)]
        return self._mentioning[word]


def path_of(file: Input) -> str:
    return os.path.abspath(file.name)  # noqa: PTH100


def folder_of(path: str) -> str:
    return path.rpartition(os.sep)[0] or os.sep


def folders_above(path: str) -> Iterator[str]:
    while path != (path := folder_of(path)):
        yield path


def joined(folder: str, name: str) -> str:
    return os.path.normpath(f"{folder}/{name}")


def is_under(folder: str, path: str) -> bool:
    return f"{path}{os.sep}".startswith(folder.rstrip(os.sep) + os.sep)


def is_top(path: str) -> bool:
    return not path.strip("./")


def is_ours(are_here: Collection[bool]) -> bool:
    """Whether a deployer's source is this repository: half of its paths are here, or several.

    A URL cannot tell, since clones, forks and mirrors differ in theirs.
    """
    return any(are_here) and (2 * sum(are_here) >= len(are_here) or sum(are_here) >= _SEVERAL)


def top_of(folder: Path) -> Path | None:
    tops = (each for each in (folder, *folder.parents) if os.path.lexists(each / ".git"))
    return next(tops, None)


def _first_step(folder: Path) -> Path | None:
    """Return the folder below the working one in which a relative path starts."""
    is_below = folder.parts and not folder.is_absolute() and folder.parts[0] != ".."
    return absolute(Path(folder.parts[0])) if is_below else None


def _manifests_under(top: str) -> Iterator[str]:
    for folder, subfolders, names in islice(os.walk(top), _MOST_FOLDERS):
        subfolders[:] = sorted(n for n in subfolders if n[0] != "." and n != "node_modules")
        for name in sorted(names):
            if name[0] != "." and name.endswith((*MANIFEST_SUFFIXES, "Kustomization")):
                path = f"{folder}{os.sep}{name}"
                # Opening a named pipe would wait for ever.
                if os.path.isfile(path):  # noqa: PTH113
                    yield path
