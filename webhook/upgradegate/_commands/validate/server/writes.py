"""The requests that get one object's verdict. They leave the server as they found it.

A new object is created and applied, both as dry runs. For an update, the old object is stored
first. A custom resource goes straight into etcd, as it need not be valid any more, and is replaced,
as it is offline. A built-in object needs what the server sets on a create and a replace would drop,
such as a Job's selector, so it is applied both times.
"""

from http import HTTPStatus
from uuid import uuid4

import orjson

from upgradegate._commands.control_plane.crds import erase_crd, established, storage_key
from upgradegate._commands.control_plane.plane import Reply, ThrowawayPlane, api_path
from upgradegate._commands.findings import Unchecked
from upgradegate._commands.validate.server.questions import (
    BINDING,
    CRD,
    MUTATING_BINDING,
    MUTATING_POLICY,
    NAMESPACE,
    POLICY,
    Answer,
    Question,
)
from upgradegate._kube.objects import JsonObject, same, value_at, with_value
from upgradegate._schema.metadata import path_segment_problems

NOT_SERVED = Unchecked("the rules of kinds that this server does not serve")
NOT_STORED = Unchecked("updates of objects that the server would not store")
# Storing one would change how the server treats others. None has rules of its own for an update.
_ALWAYS_CREATED = (
    ("apiregistration.k8s.io", "APIService"),
    POLICY,
    BINDING,
    MUTATING_POLICY,
    MUTATING_BINDING,
)
_JUDGED = (HTTPStatus.UNPROCESSABLE_ENTITY, HTTPStatus.FORBIDDEN)
_JOB_LABELS = ("controller-uid", "batch.kubernetes.io/controller-uid")


def ask(plane: ThrowawayPlane, question: Question) -> Answer:
    if question.old is None or question.kind in _ALWAYS_CREATED or not has_path(question):
        return _create(plane, question)
    if question.crd:
        return _update_custom(plane, question, question.old)
    if same(question.old, question.data):
        answer = _create(plane, question)
        if not answer.verdict or answer.verdict.ok:
            return answer
    return _update_built_in(plane, question, question.old)


def has_path(question: Question) -> bool:
    """Whether its name can be part of a URL. One with a slash would lead to a subresource."""
    return bool(question.name) and not path_segment_problems(question.name, False)


def _create(plane: ThrowawayPlane, question: Question) -> Answer:
    reply = plane.request("POST", f"{question.collection}?dryRun=All", question.data)
    if reply.status in (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED):
        return Answer(None, gaps=(NOT_SERVED,))
    # The server says so only after every check has passed.
    exists = value_at(reply.body, ["reason"]) == "AlreadyExists"
    if exists:
        reply = Reply(HTTPStatus.OK, None, reply.warnings)
    if not (reply.ok and has_path(question)):
        return Answer(reply)
    applied = plane.apply(question.path, question.data, dry_run=True)
    return Answer(reply, _apply_refusal(applied, is_owner=not exists))


def _apply_refusal(applied: Reply, *, is_owner: bool) -> str:
    """An apply keeps the fields of other managers, so then only its form is judged fairly."""
    is_unsupported = applied.status in (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED)
    return "" if is_unsupported or (applied.status in _JUDGED and not is_owner) else applied.message


def _update_custom(plane: ThrowawayPlane, question: Question, old: JsonObject) -> Answer:
    assert question.crd
    identity = {"name": question.name, "uid": str(uuid4()), "generation": 1}
    metadata = old["metadata"] | identity | {"creationTimestamp": "2020-01-01T00:00:00Z"}
    key = storage_key(question.crd, metadata)
    plane.etcd.put({key: orjson.dumps(old | {"metadata": metadata})})
    replaced = _replace(plane, question)
    applied = plane.apply(question.path, question.data, dry_run=True) if replaced.ok else None
    plane.etcd.erase(key)
    return Answer(replaced, _apply_refusal(applied, is_owner=False) if applied else "")


def _update_built_in(plane: ThrowawayPlane, question: Question, old: JsonObject) -> Answer:
    api_version = str(old.get("apiVersion"))
    path = api_path(api_version, question.plural, question.namespace, question.name)
    if not (stored := _store(plane, question, path, _storable(question, old))).ok:
        answer = _create(plane, question)
        return answer._replace(gaps=answer.gaps or (NOT_STORED,))
    if status := _status_in_use(question, old, stored.body):
        plane.request("PATCH", f"{path}/status", {"status": status})
    applied = plane.apply(question.path, question.data, dry_run=True)
    replaced = applied if applied.ok else _replace(plane, question)
    if question.kind == CRD:
        erase_crd(plane, question.name)
    elif question.kind != NAMESPACE:
        remove(plane, path)
    if replaced.ok:
        return Answer(replaced, _apply_refusal(applied, is_owner=not question.is_old_exported))
    if applied.status == HTTPStatus.NOT_FOUND:
        return Answer(None, gaps=(NOT_SERVED,))
    return Answer(applied if applied.status in _JUDGED else replaced)


def _store(plane: ThrowawayPlane, question: Question, path: str, old: JsonObject) -> Reply:
    """Apply a manifest. Create an export, or an apply would remove what the server had set."""
    if not question.is_old_exported and (applied := plane.apply(path, old)).ok:
        return applied
    if question.kind == NAMESPACE:
        return plane.request("PATCH", path, old)
    return plane.request("POST", f"{path.rpartition('/')[0]}?fieldManager=other", old)


def remove(plane: ThrowawayPlane, path: str) -> None:
    plane.request("DELETE", f"{path}?gracePeriodSeconds=0&propagationPolicy=Background")


def without_finalizers(data: JsonObject) -> JsonObject:
    return with_value(data, ("metadata", "finalizers"), None)


def _storable(question: Question, old: JsonObject) -> JsonObject:
    old = with_value(without_finalizers(old), ["status"], None)
    if question.kind == CRD:
        return with_value(old, ("spec", "conversion"), None)
    is_job = question.kind == ("batch", "Job")
    if is_job and question.is_old_exported and not value_at(old, ("spec", "manualSelector")):
        for label in _JOB_LABELS:
            old = with_value(old, ("spec", "template", "metadata", "labels", label), None)
        return with_value(old, ("spec", "selector"), None)
    return old


def _status_in_use(question: Question, old: JsonObject, stored: JsonObject) -> object:
    """The status that controllers would have given it. Only a bound claim may grow."""
    if question.kind == CRD:
        return established(stored)
    if question.kind == ("", "PersistentVolumeClaim") and not value_at(old, ("status", "phase")):
        return {"phase": "Bound", "capacity": value_at(stored, ("spec", "resources", "requests"))}
    return old.get("status") if question.is_old_exported else None


def _replace(plane: ThrowawayPlane, question: Question) -> Reply:
    path = ("metadata", "resourceVersion")
    version = value_at(plane.request("GET", question.path).body, path)
    data = with_value(question.data, path, version)
    return plane.request("PUT", f"{question.path}?dryRun=All", data)
