"""The CRD that `initialCRDPatches` makes, under which an outdated object can be stored."""

from dataclasses import replace

import orjson

from upgradegate._commands.test.case import Case
from upgradegate._commands.test.server import ApiServer, CrdApi
from upgradegate._kube.files import InputError
from upgradegate._kube.objects import JsonObject, deep_copy
from upgradegate._schema.definition import Crd
from upgradegate._schema.write.resource import MAX_REQUEST_BYTES

_KEY = "initialCRDPatches"


def serve_patched(server: ApiServer, crd: Crd, version: str, case: Case) -> CrdApi:
    """Raises InputError, at the patches, if they do not apply or leave no usable CRD."""
    # The quickest deep copy, and one that separates what a YAML alias shares.
    data = orjson.loads(orjson.dumps(crd.document.data))
    for index in range(len(case.patches)):
        data = _apply(data, case, index)
    try:
        patched = Crd(replace(crd.document, data=data))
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
