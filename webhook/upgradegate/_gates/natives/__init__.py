"""Functions for gates that would be unreadable in CEL. Users' gates call them too."""

from collections.abc import Callable, Sequence
from typing import Any

from upgradegate._gates.natives import flux, olm, pod_summaries, pod_templates, versions
from upgradegate._gates.restarts import RestartMarkers, without_restarts
from upgradegate._kube.cel import EvaluationError, HostFunction, Timestamp, type_name
from upgradegate._kube.objects import JsonObject


def _native(run: Callable[..., Any], *parameters: type) -> HostFunction:
    """Wrap `run` for CEL, checking its arguments' types but not what a map or list holds."""

    def call(arguments: Sequence[Any]) -> tuple[Any, int]:
        if not all(map(isinstance, arguments, parameters)):
            given = ", ".join(map(type_name, arguments))
            return EvaluationError(f"no such overload for ({given})"), 1
        return run(*arguments), 1

    return HostFunction(len(parameters), call)


def _without_restarts(template: JsonObject, markers: JsonObject) -> Any:
    lists = [markers.get("annotations"), markers.get("env")]
    if not all(type(each) is list and all(type(name) is str for name in each) for each in lists):
        return EvaluationError("the markers must be restartMarkers")
    return without_restarts(template, RestartMarkers(markers["annotations"], markers["env"]))


NATIVES = {
    "flux.renderingDigests": _native(flux.rendering_digests, dict),
    "flux.valuesDigest": _native(flux.values_digest, dict),
    "olm.sameContent": _native(olm.same_content, dict, dict),
    "pods.canonical": _native(pod_templates.canonical, dict),
    "pods.withoutRestarts": _native(_without_restarts, dict, dict),
    "pods.summarise": _native(pod_summaries.summarise, list, dict, Timestamp),
    "versions.inRange": _native(versions.in_range, str, str),
    "versions.minor": _native(versions.minor, str),
    "versions.isHigherPatch": _native(versions.is_higher_patch, str, str),
    "versions.isLower": _native(versions.is_lower, str, str),
}
