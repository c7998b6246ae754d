"""One request, with what the rules may do on its behalf.

Anyone who can reach the server can post a review. Only a reader of an object knows its uid and its
target, so a review that has them right is trusted, and is then judged by the stored object.

Few clusters give the apiserver a client certificate, and a secret in the URL would show in the
error of every failed call.
"""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Protocol

from upgradegate._gates import (
    ClaimStore,
    Gate,
    LookupFailed,
    Query,
    Reader,
    Resource,
    Write,
    WriteScope,
    is_covered,
    stored_target,
)
from upgradegate._kube.cel import EvaluationError
from upgradegate._kube.objects import JsonObject, metadata_of, namespace_of, owner_uids
from upgradegate._server.admission.review import Request


class Authorizer(Protocol):
    def allows(self, user: JsonObject, verb: str, query: Query, timeout: float) -> bool:
        """Whether the cluster lets a review's `userInfo` do this. Raises LookupFailed."""


class NotStored(Exception):
    """The review's old object is not the stored one: it is made up, or has just been replaced."""


@dataclass(frozen=True)
class RequestContext:
    """A request, and the ways to the cluster that its rules may use."""

    request: Request
    # Each of these is None where there is no cluster.
    reader: Reader | None
    claims: ClaimStore | None
    authorizer: Authorizer | None
    # If not, the review may be a stranger's.
    is_trusted: bool

    def user_may(self, verb: str, query: Query) -> bool:
        """Whether the review's user is known to be allowed this."""
        if not (self.authorizer and self.reader):
            return True
        try:
            seconds = self.reader.remaining()
            user = self.request.user_info
            return self.is_trusted and self.authorizer.allows(user, verb, query, seconds)
        except LookupFailed:
            return False

    def about(self, resource: Resource) -> Query:
        """The query for the object that is being written."""
        request = self.request
        namespace = request.namespace or None
        return Query(resource.group, request.version, resource.plural, namespace, request.name)


def verified(context: RequestContext, gates: Iterable[tuple[Gate, Resource]]) -> RequestContext:
    """Return the context, trusted if the cluster bears it out, or else unable to do harm.

    `gates` are those of the object's kind. Raises NotStored.
    """
    request, reader = context.request, context.reader
    objects = list(filter(None, (request.old_object, request.object)))
    covering = [each for each in gates if any(is_covered(each[0], one) for one in objects)]
    if context.is_trusted or reader is None or not covering:
        return context
    gate, resource = covering[0]
    if not request.old_object:
        if _names_its_owner(gate, resource, request, reader):
            return replace(context, is_trusted=True)
        return replace(context, claims=None)
    try:
        found = reader.find(context.about(resource))
    except LookupFailed as failure:
        return replace(context, reader=reader.failing_with(failure), claims=None)
    if not (found and _is_known(found[0], gate, request)):
        raise NotStored
    return replace(context, request=replace(request, old_object=found[0]), is_trusted=True)


def _is_known(stored: JsonObject, gate: Gate, request: Request) -> bool:
    """Whether the review has its uid and target. The rest may have changed meanwhile."""
    target, *told = (
        stored_target(gate, each) for each in (stored, request.old_object, request.object)
    )
    is_it = _uids([stored]) == _uids([request.old_object])
    is_there = namespace_of(stored) == namespace_of(request.object)
    return is_it and is_there and any(map(target.is_same_upgrade, told))


def _names_its_owner(gate: Gate, resource: Resource, request: Request, reader: Reader) -> bool:
    """Whether a new object has the uid of its `owner`, if the gate asks for one."""
    if not (name := gate.definition.owner):
        return True
    scope = WriteScope(gate, Write(resource, {}, request.object), reader, time.time())
    try:
        owners = scope.objects(name)
    except (EvaluationError, LookupFailed):
        return False
    return any(uid in owner_uids(request.object) for uid in _uids(owners))


def _uids(objects: Iterable[JsonObject]) -> list[object]:
    return [metadata_of(each).get("uid") for each in objects]
