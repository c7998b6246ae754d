"""The writes of one case, sent to our engine or to a real kube-apiserver.

`initial` is created with `generateName: test-` in the namespace `default`. A status is written only
if the object has one and the CRD has the subresource. If a write of `initial` is refused, an
`onUpdate` case fails whatever it expects.
"""

from collections.abc import Callable
from enum import Enum
from pathlib import Path
from typing import NamedTuple, ParamSpec, Protocol

import orjson

from upgradegate._commands.test.crd_choice import GENERATED_CRDS
from upgradegate._commands.test.suite import Case
from upgradegate._kube.files import InputError
from upgradegate._kube.objects import JsonObject, deep_copy, value_at
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.definition import Crd
from upgradegate._schema.install import require_usable
from upgradegate._schema.outcome import MAX_REQUEST_BYTES, FieldValidation, WriteResult
from upgradegate._schema.write import WritePath

_Request = ParamSpec("_Request")


class CrdApi(Protocol):
    @property
    def has_status(self) -> bool: ...

    def create(self, obj: JsonObject, fields: FieldValidation) -> WriteResult: ...

    def update(self, obj: JsonObject, old: JsonObject, fields: FieldValidation) -> WriteResult: ...

    def update_status(
        self, obj: JsonObject, old: JsonObject, fields: FieldValidation
    ) -> WriteResult: ...


class ApiServer(Protocol):
    def serve(self, crd: Crd, version: str) -> CrdApi:
        """Serve only this version. Stored objects outlive a change to the same CRD file.

        Raises InputError for a CRD that cannot be used.
        """


class Engine:
    """Our write path as a server. Cases repeat requests, so each answer is worked out once."""

    def __init__(self, kube_version: KubeVersion) -> None:
        self._kube_version = kube_version
        self._by_crd: dict[tuple[Crd, str], CrdApi] = {}
        self._by_spec: dict[tuple[bytes, str, bool], CrdApi] = {}

    def serve(self, crd: Crd, version: str) -> CrdApi:
        if (crd, version) not in self._by_crd:
            key = orjson.dumps(crd.document.data["spec"]), version, _is_openshift_s(crd)
            if key not in self._by_spec:
                require_usable(crd, self._kube_version)
                self._by_spec[key] = _CachingApi(served_alone(crd, version, self._kube_version))
            self._by_crd[crd, version] = self._by_spec[key]
        return self._by_crd[crd, version]


def served_alone(crd: Crd, version: str, kube_version: KubeVersion) -> WritePath:
    """Return the write path of a version, as if it were the only one and so the stored one."""
    resource = crd.resource(version, kube_version)
    return resource._replace(
        storage_schema=None, is_bare_request=True, always_ratchets=_is_openshift_s(crd)
    )


def _is_openshift_s(crd: Crd) -> bool:
    """openshift/api's suites quote the errors of 1.32, but need the ratcheting of 1.33."""
    return Path(crd.document.source.name).parent.name == GENERATED_CRDS


class _CachingApi:
    def __init__(self, resource: WritePath) -> None:
        self.has_status = resource.has_status
        self.create = _cached(resource.create)
        self.update = _cached(resource.update)
        self.update_status = _cached(resource.update_status)


def _cached(write: Callable[_Request, WriteResult]) -> Callable[_Request, WriteResult]:
    answers: dict[bytes, WriteResult] = {}

    def cached_write(*arguments: _Request.args, **named: _Request.kwargs) -> WriteResult:
        request = orjson.dumps([arguments, named])
        if request not in answers:
            answers[request] = write(*arguments, **named)
        return answers[request]

    return cached_write


# As for any client that does not ask for more: unknown fields are dropped, not refused.
_FIELDS = FieldValidation.WARN
NAME_PREFIX = "test-"


class CaseStep(Enum):
    CREATE = "the create"
    STORE_INITIAL = "the create of initial, which only sets the case up,"
    STORE_INITIAL_STATUS = "the status write of initial, which only sets the case up,"
    UPDATE = "the update"
    UPDATE_STATUS = "the status update"

    @property
    def error_key(self) -> str | None:
        """The key with which a case expects this write to be refused."""
        if self is CaseStep.UPDATE_STATUS:
            return "expectedStatusError"
        return "expectedError" if self in (CaseStep.CREATE, CaseStep.UPDATE) else None


class StepResult(NamedTuple):
    """A write of `sent`, which followed the accepted write `previous`."""

    step: CaseStep
    outcome: WriteResult
    sent: JsonObject
    previous: "StepResult | None" = None


def create_initial(endpoint: CrdApi, initial: JsonObject) -> StepResult:
    sent = _with_metadata(initial, {})
    return StepResult(CaseStep.CREATE, endpoint.create(sent, _FIELDS), sent)


def store_initial(endpoint: CrdApi, initial: JsonObject) -> StepResult:
    created = create_initial(endpoint, initial)._replace(step=CaseStep.STORE_INITIAL)
    return _then_status(endpoint, created, initial, CaseStep.STORE_INITIAL_STATUS)


def write_update(endpoint: CrdApi, updated: JsonObject, previous: StepResult) -> StepResult:
    old = previous.outcome.stored or {}
    sent = _with_metadata(updated, {"name": old["metadata"]["name"]})
    if value_at(sent, ("metadata", "uid")):
        # Offline the stored object has none, and no case can know the one that a server gives.
        old = old | {"metadata": {"uid": "random", **old["metadata"]}}
    written = StepResult(CaseStep.UPDATE, endpoint.update(sent, old, _FIELDS), sent, previous)
    return _then_status(endpoint, written, updated, CaseStep.UPDATE_STATUS)


def _then_status(
    endpoint: CrdApi, write: StepResult, obj: JsonObject, step: CaseStep
) -> StepResult:
    stored, status = write.outcome.stored, obj.get("status")
    if stored is None or status is None or not endpoint.has_status:
        return write
    sent = {**stored, "status": status}
    return StepResult(step, endpoint.update_status(sent, stored, _FIELDS), sent, write)


def _with_metadata(obj: JsonObject, identity: JsonObject) -> JsonObject:
    """Add a name prefix and a namespace. Bad metadata is left for the server to refuse."""
    metadata = {} if obj.get("metadata") is None else obj["metadata"]
    if isinstance(metadata, dict):
        metadata = {**metadata, "generateName": NAME_PREFIX, "namespace": "default", **identity}
    return {**obj, "metadata": metadata}


_KEY = "initialCRDPatches"


def serve_patched(server: ApiServer, crd: Crd, version: str, case: Case) -> CrdApi:
    """Serve the CRD as `initialCRDPatches` makes it. Raises InputError if they break it."""
    # The quickest deep copy, and one that separates what a YAML alias shares.
    data = orjson.loads(orjson.dumps(crd.document.data))
    for index in range(len(case.patches)):
        data = _apply(data, case, index)
    try:
        patched = Crd(crd.document.with_data(data))
        if version in patched.versions:
            return server.serve(patched, version)
        cause = f"they remove the version {version}"
    except InputError as error:
        cause = error.cause
    raise case.document.error([_KEY], f"the patches break the CRD: {cause}")


def _apply(data: JsonObject, case: Case, index: int) -> JsonObject:
    from jsonpatch import InvalidJsonPatch, JsonPatch, JsonPatchException
    from jsonpointer import JsonPointerException

    patch = case.patches[index]
    try:
        patched: JsonObject = JsonPatch([deep_copy(patch)]).apply(data, in_place=True)
        size = len(orjson.dumps(patched))
    except InvalidJsonPatch as error:
        raise case.document.error([_KEY, index], f"this is no JSON patch: {error}") from error
    except (JsonPatchException, JsonPointerException, TypeError) as error:
        # The library's own message would quote the whole of the schema.
        cause = f"the patch does not apply to the CRD: cannot {patch['op']} {patch['path']}"
        raise case.document.error([_KEY, index], cause) from error
    # Each `copy` can double the CRD.
    if size > MAX_REQUEST_BYTES:
        cause = f"the patch leaves the CRD over the limit of {MAX_REQUEST_BYTES // 2**20} MiB"
        raise case.document.error([_KEY, index], cause)
    return patched
