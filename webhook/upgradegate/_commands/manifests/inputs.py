"""The files of a run, which are read when their turn comes.

A run looks into a file several times. Small ones are remembered, up to a total, so that memory
stays flat. So are those with CRDs, whose data the run holds anyway.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from upgradegate._commands.processes import map_in_processes
from upgradegate._kube.files import (
    STANDARD_INPUT,
    Document,
    Glob,
    InputError,
    Source,
    expand_lists,
    find_manifests,
    is_file,
    iter_manifests,
)

_SMALL_FILE_BYTES = 16_000
_BYTES_REMEMBERED = 2_000_000
_BYTES_WORTH_A_PROCESS = 1_500_000
_STARTS_A_CRD = "\nkind: CustomResourceDefinition"


class Input:
    """A file, which can be read again, or what came of reading a pipe, which cannot.

    `given` is the argument that led to it: the file itself, or a folder.
    """

    def __init__(self, name: str, given: Path, piped: Source | InputError | None = None) -> None:
        self.name = name
        self.given = given
        self.piped = piped

    def source(self) -> Source:
        if isinstance(self.piped, InputError):
            raise self.piped
        return self.piped or Source.from_file(Path(self.name))

    def documents(self, *, containing: str = "") -> Iterator[Document | InputError]:
        """Each document or list item. An error comes last, after whatever was readable."""
        try:
            source = self.source()
            if containing in source.text:
                yield from expand_lists(iter_manifests(source))
        except InputError as error:
            yield error

    @property
    def is_at_hand(self) -> bool:
        """Whether `source` needs no disk."""
        return self.piped is not None

    @property
    def is_named(self) -> bool:
        return self.name == str(self.given)

    @property
    def is_standard_input(self) -> bool:
        return self.name == STANDARD_INPUT

    @property
    def size(self) -> int:
        if isinstance(self.piped, Source):
            return len(self.piped.text)
        return 0 if self.piped else os.path.getsize(self.name)  # noqa: PTH202


class _File(Input):
    def __init__(self, name: str, given: Path, size: int, *, is_small: bool) -> None:
        super().__init__(name, given)
        self._size = size
        self._is_small = is_small
        self._remembered: Source | None = None

    @property
    def is_at_hand(self) -> bool:
        return self._remembered is not None

    @property
    def size(self) -> int:
        return self._size

    def source(self) -> Source:
        source = self._remembered or super().source()
        if not self._remembered and (self._is_small or _STARTS_A_CRD in source.text):
            self._remembered = source
        return source

    def documents(self, *, containing: str = "") -> Iterator[Document | InputError]:
        if containing or not (self._is_small or self._remembered):
            return super().documents(containing=containing)
        return iter(self._documents)

    def is_large_with_crds(self) -> bool:
        with suppress(InputError):
            return not self._is_small and self.source() is self._remembered
        return False

    @cached_property
    def _documents(self) -> list[Document | InputError]:
        return list(super().documents())


def find_inputs(paths: Iterable[Path], excludes: Sequence[Glob] = ()) -> list[Input]:
    """Each file once, in the order given."""
    found: dict[str, tuple[Path, Path]] = {}
    for given in paths:
        for file in find_manifests([given]):
            if str(file) == STANDARD_INPUT or not any(e.matches(file, given) for e in excludes):
                found.setdefault(str(file), (file, given))
    files: list[Input] = []
    room = _BYTES_REMEMBERED
    for name, (path, given) in found.items():
        if name == STANDARD_INPUT or not is_file(path):
            files.append(_piped(path, given))
            continue
        size = path.stat().st_size
        is_small = size <= min(room, _SMALL_FILE_BYTES)
        room -= size * is_small
        files.append(_File(name, given, size, is_small=is_small))
    return files


def read_ahead(files: Iterable[Input], jobs: int | None) -> None:
    """Parse the large files that hold CRDs on several cores, if there are enough of them."""
    large = [file for file in files if isinstance(file, _File) and file.is_large_with_crds()]
    worthwhile = sum(file.size for file in large) // _BYTES_WORTH_A_PROCESS
    if worthwhile > 1:
        parsed = map_in_processes(lambda file: file._documents, large, jobs, worthwhile=worthwhile)
        for file, documents in zip(large, parsed, strict=True):
            file._documents = documents


def _piped(path: Path, given: Path) -> Input:
    try:
        return Input(str(path), given, Source.from_argument(path))
    except InputError as error:
        return Input(str(path), given, error)
