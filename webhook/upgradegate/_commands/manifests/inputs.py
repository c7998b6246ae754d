"""The files of a run. They are read when their turn comes, so that memory stays flat."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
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
        return 0 if self.piped else Path(self.name).stat().st_size


def find_inputs(paths: Iterable[Path], excludes: Sequence[Glob] = ()) -> list[Input]:
    """Each file once, in the order given."""
    found: dict[str, Path] = {}
    for given in paths:
        for file in find_manifests([given]):
            if str(file) == STANDARD_INPUT or not any(e.matches(file, given) for e in excludes):
                found.setdefault(str(file), given)
    return [_open(name, given) for name, given in found.items()]


def _open(name: str, given: Path) -> Input:
    if name != STANDARD_INPUT and is_file(Path(name)):
        return Input(name, given)
    try:
        return Input(name, given, Source.from_argument(Path(name)))
    except InputError as error:
        return Input(name, given, error)
