"""Functions for gates that would be unreadable in CEL. Users' gates call them too."""

from collections.abc import Callable, Sequence
from typing import Any

from upgradegate._cel import EvaluationError, HostFunction
from upgradegate._cel.values import Timestamp, type_name
from upgradegate._gates.natives import flux, olm, pod_summaries, pods, ranges, versions


def _native(run: Callable[..., Any], *parameters: type) -> HostFunction:
    """`run` may rely on its arguments' types, but not on what a map or list holds."""

    def call(arguments: Sequence[Any]) -> tuple[Any, int]:
        if not all(map(isinstance, arguments, parameters)):
            given = ", ".join(map(type_name, arguments))
            return EvaluationError(f"no such overload for ({given})"), 1
        return run(*arguments), 1

    return HostFunction(len(parameters), call)


NATIVES = {
    "flux.renderingDigests": _native(flux.rendering_digests, dict),
    "flux.valuesDigest": _native(flux.values_digest, dict),
    "olm.sameContent": _native(olm.same_content, dict, dict),
    "pods.canonical": _native(pods.canonical, dict),
    "pods.summarise": _native(pod_summaries.summarise, list, dict, Timestamp),
    "versions.inRange": _native(ranges.in_range, str, str),
    "versions.minor": _native(versions.minor, str),
    "versions.isHigherPatch": _native(versions.is_higher_patch, str, str),
    "versions.isLower": _native(versions.is_lower, str, str),
}
