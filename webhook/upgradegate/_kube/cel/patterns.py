"""Regular expressions in Go's dialect, matched in linear time.

RE2 has that dialect. Python's `re` does not: its `$` also matches before a final line break.
"""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any

_LONGEST_REMEMBERED = 63

# RE2's words for a fault, where Go has others.
_GO_WORDS = {
    "invalid named capture group": "invalid named capture",
    "invalid perl operator": "invalid or unsupported Perl syntax",
    "invalid repetition size": "invalid repeat count",
    "bad repetition operator": "invalid nested repetition operator",
    "missing )": "missing closing )",
    "missing ]": "missing closing ]",
    "no argument for repetition operator": "missing argument to repetition operator",
    "pattern too large - compile failed": "expression too large",
    "trailing \\": "trailing backslash at end of expression",
}


class PatternError(ValueError):
    """A pattern that does not compile, in Go's words."""


@cache
def _options() -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    options.max_mem = 64 << 20
    return options


class Pattern:
    # Matching bytes spares the binding from translating every offset.
    def __init__(self, source: str) -> None:
        import re2

        try:
            self._search = re2.compile(source.encode(), _options()).search
        except re2.error as error:
            fault, _, text = error.args[0].decode(errors="replace").partition(": ")
            words = _GO_WORDS.get(fault, fault)
            raise PatternError(f"error parsing regexp: {words}: `{text}`") from None

    def matches(self, text: str) -> bool:
        """Whether the pattern matches anywhere in the text."""
        if len(text) <= _LONGEST_REMEMBERED:
            return _matches_short(self._search, text)
        return self._search(text.encode()) is not None

    def find_all(self, text: str) -> Iterator[str]:
        """Successive matches. As in Go, an empty one right after another does not count."""
        data = text.encode()
        position, previous_end = 0, -1
        while position <= len(data) and (match := self._search(data, position)):
            start, end = match.span()
            inside_character = start < len(data) and data[start] & 0xC0 == 0x80
            if end != previous_end and not inside_character:
                yield data[start:end].decode(errors="replace")
            position, previous_end = end + (start == end), end


# Kinds, groups and durations recur, and the binding takes far longer than RE2 does.
@lru_cache(maxsize=512)
def _matches_short(search: Callable[[bytes], object], text: str) -> bool:
    return search(text.encode()) is not None


@lru_cache(maxsize=2048)
def compile_pattern(source: str) -> Pattern:
    """Compile a pattern. Raises PatternError."""
    return Pattern(source)
