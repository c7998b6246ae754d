"""Restart markers: what a tool writes in a pod template only to have its pods replaced."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from upgradegate._kube.files.records import Matching
from upgradegate._kube.objects import JsonObject

_Marker = Annotated[str, Matching(r"[-./A-Za-z0-9_]+\*?", "a name, or the start of one and then *")]


@dataclass(frozen=True)
class RestartMarkers:
    """The names of annotations and of environment variables. A final `*` matches any ending."""

    annotations: tuple[_Marker, ...] = ()
    env: tuple[_Marker, ...] = ()

    def with_defaults(self) -> "RestartMarkers":
        """These, and those of kubectl and Reloader. The chart lists the same."""
        return RestartMarkers(
            ("kubectl.kubernetes.io/restartedAt", "reloader.stakater.com/*", *self.annotations),
            ("STAKATER_*", *self.env),
        )


def without_restarts(value: Any, markers: RestartMarkers) -> Any:
    """A pod template without its restart markers. Any other value comes back as it is."""
    match value:
        case {"spec": {"containers": list(containers)} as spec}:
            containers = [_container(each, markers.env) for each in containers]
            template = {**value, "spec": {**spec, "containers": containers}}
        case _:
            return value
    match template:
        case {"metadata": {"annotations": dict(annotations)} as metadata}:
            kept = {k: v for k, v in annotations.items() if not _is_marker(k, markers.annotations)}
            return _with(template, "metadata", _with(metadata, "annotations", kept))
    return template


def _container(container: Any, names: Sequence[str]) -> Any:
    match container:
        case {"env": list(env)}:
            kept = [v for v in env if not (type(v) is dict and _is_marker(v.get("name"), names))]
            return _with(container, "env", kept)
    return container


def _is_marker(name: object, patterns: Sequence[str]) -> bool:
    return isinstance(name, str) and any(
        name.startswith(pattern[:-1]) if pattern.endswith("*") else name == pattern
        for pattern in patterns
    )


def _with(source: Any, key: str, part: Any) -> JsonObject:
    """`source` with `part` under `key`, or without the key if `part` is empty."""
    others = {name: value for name, value in source.items() if name != key}
    return {**others, key: part} if part else others
