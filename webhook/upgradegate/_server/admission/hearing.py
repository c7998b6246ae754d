"""One request, with what the rules may do on its behalf.

Anyone who can reach the server can post a review. Only a reader of an object knows its uid and its
target, so a review that has them right is believed, and is then judged by the stored object.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Protocol

from upgradegate._gates import LookupFailed, Query, Reader
from upgradegate._gates.coverage import is_covered
from upgradegate._gates.decision import Write, scope_of
from upgradegate._gates.definition import Resource
from upgradegate._gates.gate import Gate
from upgradegate._gates.related import Surroundings
from upgradegate._gates.scope import Trail
from upgradegate._gates.target import Target, stored_target
from upgradegate._gates.turns.claims import Claims
from upgradegate._kube.cel import EvaluationError
from upgradegate._kube.objects import JsonObject, metadata_of, namespace_of, owner_uids
from upgradegate._server.admission.review import Request


class Authorizer(Protocol):
    def allows(self, user: JsonObject, verb: str, query: Query, timeout: float) -> bool:
        """Whether the cluster lets a review's `userInfo` do this. Raises LookupFailed."""


class NotStored(Exception):
    """The review's old object is not the stored one: it is made up, or has just been replaced."""


@dataclass(frozen=True)
class Hearing:
    request: Request
    # Each of these is None where there is no cluster.
    reader: Reader | None
    claims: Claims | None
    authorizer: Authorizer | None
    # If not, the review may be a stranger's.
    is_believed: bool

    def user_may(self, verb: str, query: Query) -> bool:
        """False too if that cannot be found out."""
        if not (self.authorizer and self.reader):
            return True
        try:
            seconds = self.reader.remaining()
            user = self.request.user_info
            return self.is_believed and self.authorizer.allows(user, verb, query, seconds)
        except LookupFailed:
            return False

    def about(self, resource: Resource) -> Query:
        """The query for the object that is being written."""
        request = self.request
        namespace = request.namespace or None
        return Query(resource.group, request.version, resource.plural, namespace, request.name)


def verified(hearing: Hearing, gates: Iterable[tuple[Gate, Resource]]) -> Hearing:
    """`hearing`, believed if the cluster bears it out, or else unable to do harm.

    `gates` are those of the object's kind. Raises NotStored.
    """
    request, reader = hearing.request, hearing.reader
    objects = list(filter(None, (request.old_object, request.object)))
    covering = [each for each in gates if any(is_covered(each[0], one) for one in objects)]
    if hearing.is_believed or reader is None or not covering:
        return hearing
    gate, resource = covering[0]
    if not request.old_object:
        if _names_its_owner(gate, resource, request, reader):
            return replace(hearing, is_believed=True)
        return replace(hearing, claims=None)
    try:
        found = reader.find(hearing.about(resource))
    except LookupFailed as failure:
        return replace(hearing, reader=reader.failing_with(failure), claims=None)
    if not (found and _is_known(found[0], gate, request)):
        raise NotStored
    return replace(hearing, request=replace(request, old_object=found[0]), is_believed=True)


def _is_known(stored: JsonObject, gate: Gate, request: Request) -> bool:
    """Its status and its other fields may have changed since the apiserver read it."""
    target, *told = (
        stored_target(gate, each, Trail()) for each in (stored, request.old_object, request.object)
    )
    is_it = _uids([stored]) == _uids([request.old_object])
    is_there = namespace_of(stored) == namespace_of(request.object)
    return is_it and is_there and any(map(target.is_same_upgrade, told))


def _names_its_owner(gate: Gate, resource: Resource, request: Request, reader: Reader) -> bool:
    """A new object has nothing stored to compare. Without the key `owner`, it is believed."""
    if not (name := gate.definition.owner):
        return True
    surroundings = Surroundings(reader, 0)
    surroundings.reads_optional = True
    scope = scope_of(gate, Write(resource, {}, request.object), Target(), Target(), surroundings)
    try:
        owners = scope.objects(name)
    except (EvaluationError, LookupFailed):
        return False
    return any(uid in owner_uids(request.object) for uid in _uids(owners))


def _uids(objects: Iterable[JsonObject]) -> list[object]:
    return [metadata_of(each).get("uid") for each in objects]
