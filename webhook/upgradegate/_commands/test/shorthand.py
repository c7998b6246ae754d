"""A suite's shorthands for objects: merge patches with `$0` for an item, and `$repeat`."""

import re
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import Any

import orjson

from upgradegate._kube.objects import DataPath, JsonObject, merge_patch, same
from upgradegate._schema.outcome import MAX_REQUEST_BYTES

_ITEM = re.compile(r"\$[0-9]{1,9}")


class PartError(Exception):
    """A mistake at `path` in one of the parts of an object."""

    def __init__(self, path: DataPath, cause: str) -> None:
        super().__init__(cause)
        self.path = path


def patched(base: Any, patch: Any, path: DataPath = ()) -> Any:
    """Merge mappings; null removes a key, and anything else replaces. Raises PartError."""
    if not isinstance(patch, dict):
        return patch
    if patch and not isinstance(base, dict) and all(map(_ITEM.fullmatch, patch)):
        return _with_items(base if isinstance(base, list) else [], patch, path)
    merged = dict(base) if isinstance(base, dict) else {}
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = patched(merged.get(key), value, (*path, key))
    return merged


def short_patch(base: JsonObject, obj: JsonObject) -> JsonObject | None:
    """Return a short patch from `base` to `obj`. None if there is none, as for a new null."""
    patch = _shortened(base, obj)
    try:
        return patch if same(patched(base, patch), obj) else None
    except PartError:
        return None


def _with_items(base: list[Any], patch: JsonObject, path: DataPath) -> list[Any]:
    items = list(base)
    for key, value in patch.items():
        if (index := int(key[1:])) >= len(items):
            raise PartError((*path, key), f"the parts before this one have no item {index} here")
        items[index] = patched(items[index], value, (*path, key))
    return items


def _shortened(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: _shortened(old.get(key), new.get(key)) for key in merge_patch(old, new)}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        changed = (index for index, item in enumerate(new) if not same(old[index], item))
        by_item = {f"${index}": _shortened(old[index], new[index]) for index in changed}
        # Folding pays only for a long list, and is slow.
        as_written = folded if len(new) > 2 else lambda patch: patch
        return min(new, by_item, key=lambda patch: len(orjson.dumps(as_written(patch))))
    return new


REPEAT, TIMES, COUNTER = "$repeat", "$times", "$n"
_BEFORE, _AFTER = "$before", "$after"
_RUN = re.compile(r"(.{1,4}?)\1{12,}", re.DOTALL)
# A value that is no longer than this, as JSON, reads better written out.
_LONGEST_UNFOLDED = 48
_MOST_MODELS = 5


def expanded(obj: JsonObject) -> JsonObject:
    """Write out each `$repeat`. Raises PartError for one that is wrong, or too large to send."""
    room = MAX_REQUEST_BYTES

    def expand(value: Any, path: DataPath) -> Any:
        nonlocal room
        if type(value) is list:
            return [expand(item, (*path, index)) for index, item in enumerate(value)]
        if type(value) is not dict:
            return value
        if value.keys() - {_BEFORE, _AFTER} != {REPEAT, TIMES} or not path:
            return {key: expand(item, (*path, key)) for key, item in value.items()}
        unit, times = expand(value[REPEAT], (*path, REPEAT)), value[TIMES]
        if type(unit) not in (str, list, dict) or not unit:
            raise PartError((*path, REPEAT), f"{REPEAT} takes a text, a list or a mapping")
        if type(times) is not int or times < 1:
            raise PartError((*path, TIMES), f"{TIMES} takes a whole number from 1 up")
        room -= times * (len(orjson.dumps(unit)) - len("[]"))
        if room < 0:
            cause = f"this leaves the object over the limit of {MAX_REQUEST_BYTES // 2**20} MiB"
            raise PartError((*path, TIMES), cause)
        return _between(repeated(unit, times), value, path)

    whole: JsonObject = expand(obj, ())
    return whole


def _between(run: Any, written: JsonObject, path: DataPath) -> Any:
    for key in (_BEFORE, _AFTER):
        if key in written and not type(written[key]) is type(run) is str:
            raise PartError((*path, key), f"{key} takes a text, beside a text to repeat")
    return written.get(_BEFORE, "") + run + written.get(_AFTER, "") if type(run) is str else run


def folded(value: Any) -> Any:
    """The reverse of `expanded`, for the long values that are regular enough."""
    if type(value) not in (str, list, dict) or len(orjson.dumps(value)) <= _LONGEST_UNFOLDED:
        return value
    unit = _unit(value)
    times = len(value) // len(unit) if unit else 0
    if times > 2 and same(repeated(unit, times), value):
        return {REPEAT: folded(unit), TIMES: times}
    if type(value) is dict:
        return {key: folded(item) for key, item in value.items()}
    return list(map(folded, value)) if type(value) is list else _with_run_folded(value)


def _with_run_folded(text: str) -> str | JsonObject:
    run = max(_RUN.finditer(text), key=lambda found: len(found[0]), default=None)
    if run is None or len(run[0]) <= _LONGEST_UNFOLDED:
        return text
    before, after = text[: run.start()], text[run.end() :]
    parts = {_BEFORE: before, REPEAT: run[1], TIMES: len(run[0]) // len(run[1]), _AFTER: after}
    return {key: part for key, part in parts.items() if part}


def regular_forms(value: str | list[Any] | JsonObject) -> Iterator[Any]:
    """Values of the same size that can be folded, each modelled on a part of this one."""
    if isinstance(value, str):
        yield from (character * len(value) for character in dict.fromkeys(value[-1:] + value[:1]))
        return
    for start in range(min(len(value) - 1, _MOST_MODELS)):
        rest = value[start:] if isinstance(value, list) else dict([*value.items()][start:])
        yield repeated(_unit(rest), len(value))


def _unit(value: Any) -> Any:
    """What `value` would be a repeat of, going by its start."""
    if type(value) is str:
        return value[: (value + value).find(value, 1)]
    if type(value) is list:
        return value[1:] and [_counted(*value[:2])]
    entries = [list(entry) for entry in islice(value.items(), 2)]
    return entries[1:] and dict([_counted(*entries)])


def _counted(first: Any, second: Any) -> Any:
    """`first`, with the counter wherever it has 1 and `second` has 2."""
    if same(first, second) or type(first) is not type(second):
        return first
    if type(first) is list and len(first) == len(second):
        return list(map(_counted, first, second))
    if type(first) is dict:
        return {key: _counted(item, second.get(key)) for key, item in first.items()}
    if type(first) is str:
        pairs = zip_longest(first, second[: len(first)])
        return "".join(COUNTER if pair == ("1", "2") else pair[0] for pair in pairs)
    return COUNTER


def repeated(unit: str | list[Any] | JsonObject, times: int) -> Any:
    if isinstance(unit, str):
        return unit * times
    copies = (_numbered(unit, number) for number in range(1, times + 1))
    if isinstance(unit, list):
        return [item for copy in copies for item in copy]
    return {key: item for copy in copies for key, item in copy.items()}


def _numbered(value: Any, number: int) -> Any:
    if type(value) is str:
        return number if value == COUNTER else value.replace(COUNTER, str(number))
    if type(value) is list:
        return [_numbered(item, number) for item in value]
    if type(value) is dict:
        return {str(_numbered(key, number)): _numbered(item, number) for key, item in value.items()}
    return value
