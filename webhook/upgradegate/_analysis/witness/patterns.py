"""Texts that match a pattern. rstr proposes them, and RE2 has the last word.

rstr builds no automaton, so a text is cheap. We make its choices, so texts are short and
repeatable.
"""

import re
import string
import warnings
from collections.abc import Iterator
from functools import lru_cache
from random import Random
from typing import Any

from upgradegate._analysis.witness.effort import Effort, EffortSpent
from upgradegate._kube.cel import PatternError, compile_pattern

_PLAIN_ATTEMPTS = 12
_ATTEMPTS = 40
# Repeats inside repeats multiply.
_MOST_REPEATS = 3000
_PLAINEST_FIRST = "abcdefghijklmnopqrstuvwxyz1234567890" + string.ascii_uppercase + "-._/:"
# Python lacks these classes. Some members of each are enough to make a text from.
_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "ascii": " -~",
    "blank": r" \t",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": "!-/:-@",
    "space": r"\s",
    "upper": "A-Z",
    "word": r"\w",
    "xdigit": "0-9a-fA-F",
    "cntrl": r"\t",
    "L": "a-zA-Z",
    "Ll": "a-z",
    "Lu": "A-Z",
    "N": "0-9",
    "Nd": "0-9",
    "P": "!.,",
    "S": "+=",
    "Z": " ",
    "Zs": " ",
    "C": r"\t",
    "Cc": r"\t",
    "M": "\u0301",
    "Latin": "a-zA-Z",
}
_TOKEN = re.compile(
    r"\\Q(?P<quoted>.*?)(?:\\E|$)|\\(?P<p>[pP])(?:\{(?P<long>\w+)\}|(?P<short>\w))"
    r"|\\x\{(?P<code>[0-9a-fA-F]+)\}|\[:(?P<posix>\w+):\]|\(\?P?<\w+>"
    r"|\(\?[imsU-]+[:)]|\\.|\[\^?\]?|.",
    re.DOTALL,
)


def matching(pattern: str) -> Iterator[str]:
    """Yield texts that match the pattern, the shortest and plainest first."""
    seen = set()
    for attempt in range(_ATTEMPTS):
        text = _attempt(pattern, attempt)
        if text is not None and text not in seen:
            seen.add(text)
            yield text


@lru_cache(maxsize=2**14)
def _attempt(pattern: str, attempt: int) -> str | None:
    from rstr.xeger import Xeger

    try:
        is_match = compile_pattern(pattern).matches
        with warnings.catch_warnings(action="ignore"):
            text = Xeger(_Choices(attempt)).xeger(_in_python_dialect(pattern))
        return text if is_match(text) else None
    except (EffortSpent, PatternError, re.error, LookupError, UnicodeError, RecursionError):
        return None


class _Choices(Random):
    """Repeatable choices for rstr: attempt 0 takes the plainest, and later ones stray further.

    Of `Random`, only `random()` gives the same in every Python, and rstr's sets have no order.
    """

    def __init__(self, attempt: int) -> None:
        super().__init__(attempt)
        self._attempt = attempt
        self._effort = Effort(_MOST_REPEATS)

    def choice(self, options: Any) -> Any:
        if not isinstance(options[0], str):
            return options[self._below(len(options))]
        plain = (character for character in _PLAINEST_FIRST if character in options)
        if self._attempt < _PLAIN_ATTEMPTS and (plainest := next(plain, None)):
            return plainest
        visible = sorted(filter(str.isprintable, options[:256])) or sorted(options)
        return visible[self._below(len(visible))]

    def randint(self, fewest: int, most: int) -> int:
        self._effort.spend()
        if self._attempt == 1:
            return min(max(fewest, 1), most)
        return min(fewest + self._below(2 if self._attempt < _PLAIN_ATTEMPTS else 4), most)

    def _below(self, count: int) -> int:
        return int(self.random() * count) if self._attempt else 0


@lru_cache(maxsize=1024)
def _in_python_dialect(pattern: str) -> str:
    parts, in_class = [], False
    for token in _TOKEN.finditer(pattern):
        text = token[0]
        if name := token["posix"] or token["long"] or token["short"]:
            members = _CLASSES.get(name, "a")
            if token["p"] == "P":
                members = "0" if "a" in members else "a"
            text = members if in_class else f"[{members}]"
        elif token["quoted"] is not None:
            text = re.escape(token["quoted"])
        elif token["code"]:
            # rstr lists every member of a range.
            text = re.escape(chr(min(int(token["code"], 16), 0x24FF)))
        elif text.startswith("(?") and not in_class:
            text = "" if text.endswith(")") else "(?:"
        elif text == r"\z":
            text = "$"
        elif text.startswith("["):
            in_class = not (in_class and text.endswith("]"))
        elif text == "]":
            in_class = False
        parts.append(text)
    return "".join(parts)
