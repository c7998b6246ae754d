"""The digests by which helm-controller records what a release was made from."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

import yaml

from upgradegate._kube.files import plain_scalar
from upgradegate._kube.go.text import marshal, plain
from upgradegate._kube.objects import JsonObject

_SEXAGESIMAL = re.compile(r"[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+(\.[0-9_]*)?")
_CLOCK = r"(\d\d?):(\d\d?):(\d\d?)(?:[.,]\d+)?"
_TIMESTAMP = re.compile(
    rf"(\d{{4}})-(\d\d?)-(\d\d?)(?:[Tt]{_CLOCK}(?:Z|[-+]\d\d:\d\d)| +{_CLOCK})?", re.ASCII
)

# The fields of Go's types, in the order that it writes them.
_SELECTOR = dict.fromkeys(
    ("group", "version", "kind", "namespace", "name", "annotationSelector", "labelSelector")
)
_IMAGE = dict.fromkeys(("name", "newName", "newTag", "digest"))
_RENDERING = {
    "postRenderers": {
        "kustomize": {"patches": {"patch": None, "target": _SELECTOR}, "images": _IMAGE}
    },
    "commonMetadata": dict.fromkeys(("annotations", "labels")),
}


def values_digest(values: JsonObject) -> str:
    """Return a release's `configDigest`: that of its values as go-yaml writes them, keys sorted.

    It differs from Flux's for text that starts with a byte order mark, or has a Unicode line break.
    """
    if not values:
        return _digest("")
    start = (yaml.StreamStartEvent(), yaml.DocumentStartEvent())
    events = (*start, *_events(values), yaml.DocumentEndEvent())
    # go-yaml is a port of libyaml, so the two fold and quote alike.
    return _digest(yaml.emit(events, Dumper=yaml.CSafeDumper, allow_unicode=True))


def rendering_digests(spec: JsonObject) -> list[str]:
    """Return the digests of `postRenderers` and `commonMetadata`, each "" if the spec lacks it."""
    return [
        _digest(_as_struct(spec[key], fields) + "\n") if key in spec else ""
        for key, fields in _RENDERING.items()
    ]


def _digest(text: str) -> str:
    return f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"


def _as_struct(value: Any, fields: Any) -> str:
    """Return the JSON that Go writes for a struct with these fields."""
    if isinstance(value, list):
        return f"[{','.join(_as_struct(each, fields) for each in value)}]"
    if not (fields and isinstance(value, dict)):
        return marshal(value)
    # An empty struct is behind a pointer, and so is the only empty value that is written.
    kept = (key for key in fields if value.get(key) or (fields[key] and value.get(key) == {}))
    return "{" + ",".join(f'"{key}":{_as_struct(value[key], fields[key])}' for key in kept) + "}"


def _events(value: Any) -> Iterator[yaml.Event]:
    if isinstance(value, dict):
        yield yaml.MappingStartEvent(None, None, implicit=True)
        for key in sorted(value, key=str):
            yield from _events(key)
            yield from _events(value[key])
        yield yaml.MappingEndEvent()
    elif isinstance(value, list):
        yield yaml.SequenceStartEvent(None, None, implicit=True)
        for each in value:
            yield from _events(each)
        yield yaml.SequenceEndEvent()
    elif isinstance(value, str):
        style = "|" if "\n" in value else None if _reads_as_text(value) else '"'
        yield yaml.ScalarEvent(None, None, (True, True), value, style=style)
    else:
        yield yaml.ScalarEvent(None, None, (True, True), _non_string_scalar(value))


def _non_string_scalar(value: object) -> str:
    if value is None:
        return "null"
    if isinstance(value, bool) or not isinstance(value, int | float):
        return plain(value)
    # Every number has been through a float64.
    number = float(value)
    return str(int(number)) if number.is_integer() and -(2**63) <= number < 2**64 else plain(number)


def _reads_as_text(text: str) -> bool:
    """Whether go-yaml would read it back as a string if it had no quotes."""
    if timestamp := _TIMESTAMP.fullmatch(text):
        with suppress(ValueError):
            datetime(*(int(part) for part in timestamp.groups() if part))  # type: ignore[arg-type]
            return False
    try:
        return isinstance(plain_scalar(text), str) and not _SEXAGESIMAL.fullmatch(text)
    except ValueError:
        return False
