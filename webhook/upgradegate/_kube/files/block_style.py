"""A quick reader of the YAML that most manifests keep to: block style, one scalar on a line.

It accepts only what it reads exactly as libyaml does, and words no errors.
"""

import re
from functools import lru_cache
from typing import Any

from upgradegate._kube.files.scalars import KEYWORDS, plain_scalar
from upgradegate._kube.files.source import MAX_DEPTH

_LINE = re.compile(
    r"""
    (?P<indent>\ *+) (?P<dash>-\ ++)?
    (?: (?P<key>[A-Za-z][-\w./]{0,400}+) : (?:\ ++|$) )?
    (?: (?P<plain> (?:[\w/.$(~+]|-[^ ]) .* )
      | (?: (?P<quoted>"[^"\\]*+"|'[^']*+') | (?P<empty>\{\}|\[\]) )? \ *+ (?: (?<![^ ])\#.* )?
    )
    """,
    re.VERBOSE,
)
_USUAL_BYTES = b"\n" + bytes(range(ord(" "), ord("~") + 1))
# A column holds at most two levels, a mapping and a list.
_MOST_COLUMNS = MAX_DEPTH // 2 - 2
# The value of a key with nothing after it: the lines below, or else null.
_BELOW = object()

# The level where it starts, the level past its dash if it has one, its key, and its value.
# A level is twice a column, and one more for a dash, since a list may stand right under its key.
_Line = tuple[int, int, str | None, Any]


class _NeedsParser(ValueError):
    pass


def is_plain_text(text: str) -> bool:
    """Free of tabs, rare line endings, and the characters that YAML refuses."""
    return text.encode().translate(None, _USUAL_BYTES).decode().isprintable()


def read_block_style(text: str) -> Any:
    """The data of one document of plain text. None if it needs a full parser, or has no data."""
    try:
        return _nested(list(filter(None, map(_read_line, text.split("\n")))))
    except ValueError:
        return None


def _nested(lines: list[_Line]) -> Any:
    document: dict[str, Any] = {"": None}
    holder: Any = document
    level = -1
    open_key: str | None = ""
    outer = []
    inner: Any
    for start, past_dash, key, value in lines:
        if open_key is not None and start > level:
            outer.append((holder, level))
            holder[open_key] = inner = [] if start % 2 else {}
            holder, level = inner, start
        while start < level:
            holder, level = outer.pop()
        if start != level:
            raise _NeedsParser
        open_key = None
        if callable(value):
            value = value()
        if key is None:
            holder.append(value)
            continue
        if past_dash != start:
            outer.append((holder, level))
            holder.append(inner := {})
            holder, level = inner, past_dash
        elif key in holder:
            raise _NeedsParser
        if value is _BELOW:
            open_key, value = key, None
        holder[key] = value
    return document[""]


@lru_cache(maxsize=4096)
def _read_line(line: str) -> _Line | None:
    """None for a line without data. `{}` and `[]` give their types, so that each use is new."""
    if line == "---":
        return None
    if not (match := _LINE.fullmatch(line)):
        raise _NeedsParser
    indent, dash, key, plain, quoted, empty = match.groups()
    value: Any
    if plain:
        plain = plain.partition(" #")[0].rstrip(" ")
        if ": " in plain or plain[-1] == ":":
            raise _NeedsParser
        value = plain_scalar(plain)
    elif quoted:
        value = quoted[1:-1]
    elif empty:
        value = dict if empty == "{}" else list
    elif key:
        value = _BELOW
    elif dash:
        raise _NeedsParser
    else:
        return None
    column = len(indent) + len(dash or "")
    if not (key or dash) or key in KEYWORDS or column > _MOST_COLUMNS:
        raise _NeedsParser
    return 2 * len(indent) + bool(dash), 2 * column, key, value
