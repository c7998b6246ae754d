"""Calling the webhook through the apiserver, and telling its refusals from other ones."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from upgradegate._gates import GatedObject, Group
from upgradegate._kube.client import APPLY_PATCH, ApiError, Client, resource_path
from upgradegate._server.admission import MOST_OBJECTS, Turn, probe, read_turns, write_question

# The chart's test account may write a ConfigMap of this name, and no other.
_NAME = "upgradegate-probe"
_FAILED_CALL = re.compile(r'failed calling webhook "[^"]+\.upgradegate".*', re.DOTALL)


class ProbeResult(NamedTuple):
    """What came of a test call. With no answer and no failure, the apiserver called nobody."""

    is_answered: bool = False
    failure: str = ""
    warnings: Sequence[str] = ()


def send_probe(
    client: Client,
    namespace: str,
    installation: str = probe.ANY_INSTALLATION,
    question: probe.Question | None = None,
) -> ProbeResult:
    """Call the webhook by a dry run. Raises ApiError if something else refuses the write."""
    metadata = {"name": _NAME, "labels": {probe.LABEL: installation}}
    data = question._asdict() if question else {}
    body = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data}
    path = resource_path("", "v1", "configmaps", namespace, _NAME)
    try:
        # RBAC can limit an apply to one name, which it cannot do for a plain create.
        _, warnings = client.dry_run("PATCH", path, body, APPLY_PATCH, fieldManager="upgradegate")
        return ProbeResult(probe.was_answered(warnings), warnings=warnings)
    except ApiError as error:
        if failure := failed_call(error):
            return ProbeResult(failure=failure)
        raise


def ask_for_setups(client: Client, namespace: str) -> list[str]:
    """Ask each server for its settings in a namespace, and return their texts. Raises ApiError."""
    question = probe.Question(_proof(client, namespace))
    pages = probe.read_pages(_ask(client, namespace, question))
    totals = {page.digest: page.total for page in pages}
    for number in range(2, max(totals.values(), default=0) + 1):
        pages += probe.read_pages(_ask(client, namespace, question._replace(page=str(number))))
    parts = {digest: [page.text for page in pages if page.digest == digest] for digest in totals}
    if any(len(parts[digest]) != total for digest, total in totals.items()):
        raise ApiError("the webhook's config changed while it was being read")
    return ["".join(texts) for texts in parts.values()]


def ask_for_places(client: Client, group: Group, namespace: str) -> int | None:
    """Ask how many places are taken for `namespace`. None if untold. Raises ApiError."""
    if group.per_namespace and not namespace:
        return None
    namespace = namespace or client.namespace
    question = probe.Question(_proof(client, namespace), group=group.name)
    return probe.read_places(_ask(client, namespace, question))


def ask_for_turns(
    client: Client, objects: Sequence[GatedObject], namespace: str
) -> list[Turn | None]:
    """Ask what the objects wait for. The list ends where the answers do. Raises ApiError."""
    proof = _proof(client, namespace)
    turns: list[Turn | None] = []
    while rest := objects[len(turns) : len(turns) + MOST_OBJECTS]:
        question = probe.Question(proof, objects=write_question(rest))
        if not (told := read_turns(_ask(client, namespace, question))):
            break
        turns += told
    return turns


def _proof(client: Client, namespace: str) -> str:
    path = resource_path("", "v1", "configmaps", namespace, probe.PROOF_CONFIG_MAP)
    return str(client.get(path)["metadata"]["uid"])


def _ask(client: Client, namespace: str, question: probe.Question) -> Sequence[str]:
    result = send_probe(client, namespace, question=question)
    if result.failure:
        raise ApiError(result.failure)
    return result.warnings


def failed_call(error: ApiError) -> str:
    """The apiserver's words, if it could not get an answer from our webhook."""
    found = _FAILED_CALL.search(str(error))
    return found[0] if found else ""
