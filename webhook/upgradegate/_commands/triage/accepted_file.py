"""The file of accepted findings.

An entry names no file and no line, so it outlasts moves. It has the finding's words, a checksum
of what those leave out, and each CRD, field and version, so it accepts nothing else.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

from upgradegate._kube.files import Document, InputError, dump_yaml, read_file
from upgradegate._kube.files.records import API_VERSION, Matching, kind_of, read_record
from upgradegate._kube.files.replacing import replace_file
from upgradegate._kube.objects import JsonObject

Command: TypeAlias = Literal["diff", "lint"]
_HEADER = "# Say why under `reason`. --write-accepted keeps reasons, but not comments.\n"


@dataclass(frozen=True, kw_only=True)
class Entry:
    code: str
    finding: str
    checksum: str = ""
    at: tuple[Annotated[str, Matching(r"(?s)\S.*", "a CRD's name, and then any field")], ...]
    reason: str = ""


@dataclass(frozen=True, kw_only=True)
class Section:
    """The entries of one command."""

    entries: tuple[Entry, ...] = ()
    copies: dict[str, int] = field(default_factory=dict)
    """How many files define a CRD, where that is several. A run on fewer sees only a part."""


@dataclass(frozen=True, kw_only=True)
class AcceptedFile:
    diff: Section = field(default_factory=Section)
    lint: Section = field(default_factory=Section)


def read_accepted(path: Path) -> tuple[AcceptedFile, Document | None]:
    """Read the file, which may be empty. Raises InputError with the line and the cause."""
    documents = read_file(path)
    if not documents:
        return AcceptedFile(), None
    if documents[1:]:
        raise documents[1].error((), "the file of accepted findings holds one document")
    kind_of(documents[0], ("Accepted",))
    return read_record(AcceptedFile, documents[0]), documents[0]


def write_accepted(path: Path, accepted: AcceptedFile) -> None:
    sections = {"diff": accepted.diff, "lint": accepted.lint}
    data = {name: _section_data(each) for name, each in sections.items() if each.entries}
    text = _HEADER + dump_yaml({"apiVersion": API_VERSION, "kind": "Accepted", **data})
    try:
        replace_file(path.resolve(), text.encode())
    except OSError as error:
        raise InputError(str(path), f"cannot write it: {error.strerror}") from error


def _section_data(section: Section) -> JsonObject:
    entries = [
        {"code": each.code, "finding": each.finding}
        | ({"checksum": each.checksum} if each.checksum else {})
        | {"at": list(each.at), "reason": each.reason}
        for each in section.entries
    ]
    return {"entries": entries} | ({"copies": section.copies} if section.copies else {})
