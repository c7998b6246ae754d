"""From the server's words to a place in the object."""

import re
from collections.abc import Iterator
from typing import Any

from upgradegate._kube.go.text import marshal
from upgradegate._kube.objects import DataPath, JsonObject, value_at

_STEP = re.compile(r'\.?([\w-]+)|\[((?:"[^"]*"|[^]"])*)\]')
_QUOTED_VALUE = re.compile(r'(?:value|Not found): (?:\[|\[\]string\{)?"([^"\\]+)"')
_FIELD_IN_MESSAGE = re.compile(
    r"(?:^|is invalid: \[?|\s(?=\.\w))(\.?\w+[.\[]\S+): (?:duplicate entries for key (\[.*?\]))?"
)
_POD_SPECS = (
    ("spec", "jobTemplate", "spec", "template", "spec"),
    ("spec", "template", "spec"),
    ("spec",),
)


def field_place(data: JsonObject, field: str, message: str = "") -> DataPath:
    """The place of a field as the server spells it, or of the value that the message quotes."""
    # A few kinds name the fields of their spec from inside it.
    is_in_spec = field not in data and value_at(data, ("spec", field)) is not None
    parts: DataPath = ("spec",) if is_in_spec else ()
    while step := _STEP.match(field):
        node = value_at(data, parts)
        if step[1]:
            # A custom resource's map keys are spelt as fields, dots and all.
            field = field.removeprefix(".")
            keys = [key for key in node if _starts(field, key)] if isinstance(node, dict) else []
            key = max(keys, key=len, default=step[1])
            parts, field = (*parts, key), field[len(key) :]
        else:
            parts, field = (*parts, _item(node, step[2])), field[step.end() :]
    quoted = _QUOTED_VALUE.search(message)
    holder = parts
    while holder and value_at(data, holder) is None:
        holder = holder[:-1]
    inner = list(_holding(value_at(data, holder), quoted[1], holder)) if quoted and holder else []
    return inner[0] if len(inner) == 1 else parts


def message_place(data: JsonObject, message: str, expressions: str = "") -> DataPath:
    """The place that a message with no field of its own is most likely about."""
    if "PodSecurity" in message:
        spec = next((path for path in _POD_SPECS if value_at(data, path)), ())
        return (*spec, "containers")
    if read := re.search(r"\bobject((?:\.\??\w+(?![\w(]))+)", expressions):
        return field_place(data, read[1].replace("?", ""))
    field = _FIELD_IN_MESSAGE.search(message)
    return field_place(data, field[1] + (field[2] or "")) if field else ("metadata", "name")


def _starts(field: str, key: str) -> bool:
    return bool(key) and field.startswith(key) and field[len(key) : len(key) + 1] in ("", ".", "[")


def _item(node: Any, selector: str) -> str | int:
    """An index, a map's key, or the item that an apply names by its keys, as `[name="web"]`."""
    if isinstance(node, dict):
        return selector
    if selector.isdecimal():
        return int(selector)
    keys = re.findall(r'(\w+)=("[^"]*"|[^,]*)', selector)[:1]
    items = enumerate(node) if isinstance(node, list) else ()
    named = (n for n, it in items if any(marshal(value_at(it, [k])) == v for k, v in keys))
    return next(named, selector)


def _holding(node: Any, text: str, path: DataPath) -> Iterator[DataPath]:
    if node == text or path[-1] == text:
        yield path
    elif isinstance(node, dict | list):
        for part, item in node.items() if isinstance(node, dict) else enumerate(node):
            yield from _holding(item, text, (*path, part))
