"""A test call that anyone who may create a ConfigMap can make through the apiserver.

It is a dry run, and the answer comes back as warnings. Anyone who can reach the server can make up
such a call, so a caller learns only that it answers, unless it shows the uid of a ConfigMap that
every namespace has. Then it is told how the gates and groups are set for that namespace.
"""

import hashlib
import hmac
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from upgradegate._gates import (
    ClaimStore,
    Gate,
    LookupFailed,
    Members,
    Query,
    Reader,
    place_holders,
)
from upgradegate._kube.objects import metadata_entry, metadata_of
from upgradegate._server.admission.probe_config import write_setup
from upgradegate._server.admission.probe_turns import write_turns
from upgradegate._server.admission.review import Request
from upgradegate._server.admission.verdict import Verdict

# Its value is the name of one webhook configuration, or `ANY_INSTALLATION`.
LABEL = "upgradegate/probe"
ANY_INSTALLATION = "any"
PROOF_CONFIG_MAP = "kube-root-ca.crt"

_GREETING = "upgradegate answers"
# The apiserver cuts a reply's warnings short past 4,096 characters, and two servers may answer.
_PAGE_LENGTH = 1800
_PAGE = re.compile(r"upgradegate setup (\w+) (\d+)/(\d+): (.*)")
_PLACES = re.compile(r"upgradegate group: (\d+) taken")


class Question(NamedTuple):
    """The ConfigMap's data. It asks about a group or objects, or else for a page of the setup."""

    proof: str = ""
    page: str = "1"
    group: str = ""
    objects: str = ""


class Page(NamedTuple):
    # Of the whole text, so that the pages of different servers are kept apart.
    digest: str
    number: int
    total: int
    text: str


def answer(
    gates: Sequence[Gate],
    request: Request,
    reader: Reader | None,
    claims: ClaimStore | None,
    *,
    is_exempt: bool,
) -> Verdict | None:
    is_probe = request.dry_run and (request.group, request.kind) == ("", "ConfigMap")
    if not is_probe or metadata_entry(request.object, "labels", LABEL) is None:
        return None
    question, here = _question_in(request), request.namespace
    said = [_GREETING]
    with suppress(LookupFailed):
        if reader and _is_proven(question.proof, here, reader):
            if question.group:
                said += _about_a_group(gates, question.group, here, reader)
            elif asked := question.objects:
                said.append(write_turns(gates, asked, here, reader, claims, _PAGE_LENGTH))
            else:
                said += _page_of(write_setup(gates, here, is_exempt=is_exempt), question.page)
    return Verdict(warnings=tuple(said))


def _question_in(request: Request) -> Question:
    data = request.object.get("data")
    entries = data.items() if isinstance(data, dict) else ()
    return Question(**{k: v for k, v in entries if k in Question._fields and isinstance(v, str)})


def _is_proven(proof: str, namespace: str, reader: Reader) -> bool:
    if not (proof and namespace):
        return False
    found = reader.find(Query("", "v1", "configmaps", namespace, PROOF_CONFIG_MAP))
    uids = (str(metadata_of(each).get("uid", "")) for each in found)
    return any(hmac.compare_digest(uid.encode(), proof.encode()) for uid in uids)


def _page_of(text: str, wanted: str) -> Iterator[str]:
    digest = hashlib.sha256(text.encode()).hexdigest()[:12]
    starts = range(0, len(text), _PAGE_LENGTH)
    for number, start in enumerate(starts, 1):
        if str(number) == wanted:
            part = text[start : start + _PAGE_LENGTH]
            yield f"upgradegate setup {digest} {number}/{len(starts)}: {part}"


def _about_a_group(gates: Sequence[Gate], name: str, here: str, reader: Reader) -> Iterator[str]:
    group = gates[0].groups.get(name) if gates else None
    if group and (not group.namespaces or here in group.namespaces):
        members = Members(gates[0], reader, time.time())
        taken = min(len(place_holders(group, here, members)), group.max_concurrent or 0)
        yield f"upgradegate group: {taken} taken"


def was_answered(warnings: Iterable[str]) -> bool:
    return any(text.startswith(_GREETING) for text in warnings)


def read_pages(warnings: Iterable[str]) -> list[Page]:
    found = filter(None, map(_PAGE.fullmatch, warnings))
    return [Page(each[1], int(each[2]), int(each[3]), each[4]) for each in found]


def read_places(warnings: Iterable[str]) -> int | None:
    """Return the most places that any server says are taken, or None if none says."""
    return max((int(each[1]) for each in map(_PLACES.fullmatch, warnings) if each), default=None)
