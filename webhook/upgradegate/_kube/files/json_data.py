"""A stream of JSON objects, which YAML's grammar does not quite cover."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from upgradegate._kube.files.scalars import json_number
from upgradegate._kube.files.source import MAX_DEPTH, START, InputError, Position, Source
from upgradegate._kube.files.yaml_data import TOO_DEEP, depth_of
from upgradegate._kube.objects import JsonObject

_NEXT_VALUE = re.compile(r"[^ \t\r\n]")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


class JsonDocument(NamedTuple):
    data: Any
    repeats_a_key: bool
    text: str
    position: Position


def json_documents(source: Source) -> Iterator[JsonDocument]:
    """Yield each value of the stream. Raises ValueError where the text is not JSON."""
    repeats: list[bool] = []

    def build_object(pairs: list[tuple[str, Any]]) -> JsonObject:
        built = dict(pairs)
        if len(built) < len(pairs):
            repeats.append(True)
        return built

    decoder = json.JSONDecoder(
        object_pairs_hook=build_object,
        parse_float=_float,
        parse_constant=_float,
        parse_int=lambda digits: json_number(int(digits)) if len(digits) < 21 else _float(digits),
    )
    start = end = 0
    position = START
    while found := _NEXT_VALUE.search(source.text, end):
        position = Position.after(source.text[start : found.start()]).within(position)
        start = found.start()
        repeats.clear()
        try:
            data, end = decoder.raw_decode(source.text, start)
            too_deep = depth_of(data) > MAX_DEPTH
        except RecursionError:
            too_deep = True
        if too_deep:
            raise InputError(source.name, TOO_DEEP, position)
        if _SURROGATE_ESCAPE.search(source.text, start, end):
            data = _without_lone_surrogates(data)
        yield JsonDocument(data, bool(repeats), source.text[start:end], position)


def as_yaml(json_text: str) -> str:
    """Text that libyaml accepts, with every value at the same place: it refuses surrogates."""
    return _SURROGATE_ESCAPE.sub(r"\\u01", json_text)


def _float(digits: str) -> int | float:
    if not math.isfinite(number := float(digits)):
        raise ValueError(f"{digits} is not a JSON number")
    return json_number(number)


def _without_lone_surrogates(data: Any) -> Any:
    """Go reads half a surrogate pair as U+FFFD; Python would keep it and fail to print it."""
    return json.loads(re.sub("[\ud800-\udfff]", "\ufffd", json.dumps(data, ensure_ascii=False)))
