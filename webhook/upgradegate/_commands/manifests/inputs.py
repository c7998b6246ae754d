"""The files of a run, which are read when their turn comes.

A run looks into a file several times. Small ones are remembered, up to a total, so that memory
stays flat. So are those with CRDs, whose data the run holds anyway.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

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


@dataclass(frozen=True, slots=True)
class Input:
    """A file, which can be read again, or what came of reading a pipe, which cannot."""

    name: str
    given: Path
    """The argument that led to it: the file itself, or a folder."""
    piped: Source | InputError | None = None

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


@dataclass(frozen=True)
class _File(Input):
    is_small: bool = False
    _remembered: list[Source] = field(default_factory=list, init=False, compare=False)

    def source(self) -> Source:
        if self._remembered:
            return self._remembered[0]
        source = super().source()
        if self.is_small or "\nkind: CustomResourceDefinition" in source.text:
            self._remembered.append(source)
        return source

    def documents(self, *, containing: str = "") -> Iterator[Document | InputError]:
        if containing or not (self.is_small or self._remembered):
            return super().documents(containing=containing)
        return iter(self._documents)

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
        files.append(_File(name, given, is_small=is_small))
    return files


def _piped(path: Path, given: Path) -> Input:
    try:
        return Input(str(path), given, Source.from_argument(path))
    except InputError as error:
        return Input(str(path), given, error)
