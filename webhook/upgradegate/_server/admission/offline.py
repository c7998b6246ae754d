"""Running the rules on files, with no apiserver to send a review or answer a lookup."""

from collections import defaultdict
from collections.abc import Iterable
from uuid import uuid4

from upgradegate._gates import Query
from upgradegate._kube.objects import JsonObject, metadata_entry, metadata_of
from upgradegate._server.admission.review import Request


def write_request(new: JsonObject, old: JsonObject | None = None) -> Request:
    """The request that the apiserver would send for creating `new`, or updating `old` to it."""
    group, _, version = str(new.get("apiVersion")).rpartition("/")
    metadata = metadata_of(new)
    return Request(
        uid=str(uuid4()),
        operation="UPDATE" if old else "CREATE",
        group=group,
        version=version,
        kind=str(new.get("kind")),
        object=new,
        old_object=old or {},
        name=str(metadata.get("name", "")),
        namespace=str(metadata.get("namespace", "")),
    )


class ObjectsLookup:
    """Answers lookups from the given objects, as if they were all that the cluster held."""

    def __init__(self, objects: Iterable[JsonObject]) -> None:
        self._objects: dict[tuple[str, str], list[JsonObject]] = defaultdict(list)
        for stored in objects:
            group = str(stored.get("apiVersion")).rpartition("/")[0]
            for plural in _plurals(str(stored.get("kind")).lower()):
                self._objects[group, plural].append(stored)

    def find(self, query: Query, timeout: float) -> list[JsonObject]:
        return [
            query.trim(stored)
            for stored in self._objects.get((query.group, query.plural), ())
            if query.name in (None, metadata_of(stored).get("name"))
            and _is_in_scope(stored, query)
            and all(
                metadata_entry(stored, "labels", key) == value
                for key, value in query.labels.items()
            )
        ]


def _is_in_scope(stored: JsonObject, query: Query) -> bool:
    namespace = metadata_of(stored).get("namespace")
    return query.namespace in (None, namespace) or (query.may_be_cluster_scoped and not namespace)


def _plurals(kind: str) -> set[str]:
    """An object does not name its resource, so file it under each regular plural of its kind."""
    return {kind, f"{kind}s", f"{kind}es", f"{kind.removesuffix('y')}ies"}
