"""The CRD that `initialCRDPatches` makes, under which an outdated object can be stored."""

from dataclasses import replace

from upgradegate._crd.definition import Crd
from upgradegate._crd.lint.usability import require_usable
from upgradegate._crd.values import deep_copy
from upgradegate._crd.versions import KubeVersion
from upgradegate._manifests import InputError, JsonObject
from upgradegate._suites.case import Case

_KEY = "initialCRDPatches"


def patched_crd(crd: Crd, case: Case, version: str, kube_version: KubeVersion) -> Crd:
    """Raises InputError, at the patches, if they do not apply or leave no usable CRD."""
    data = deep_copy(crd.document.data)
    for index in range(len(case.patches)):
        data = _apply(data, case, index)
    try:
        patched = Crd(replace(crd.document, data=data))
        require_usable(patched, kube_version)
    except InputError as error:
        raise case.document.error([_KEY], f"the patches break the CRD: {error.cause}") from error
    if version not in patched.versions:
        raise case.document.error([_KEY], f"the patches remove the version {version}")
    return patched


def _apply(data: JsonObject, case: Case, index: int) -> JsonObject:
    from jsonpatch import InvalidJsonPatch, JsonPatch, JsonPatchException
    from jsonpointer import JsonPointerException

    patch = case.patches[index]
    try:
        patched: JsonObject = JsonPatch([deep_copy(patch)]).apply(data, in_place=True)
    except InvalidJsonPatch as error:
        raise case.document.error([_KEY, index], f"this is no JSON patch: {error}") from error
    except (JsonPatchException, JsonPointerException, TypeError) as error:
        # The library's own message would quote the whole of the schema.
        cause = f"the patch does not apply to the CRD: cannot {patch['op']} {patch['path']}"
        raise case.document.error([_KEY, index], cause) from error
    return patched
