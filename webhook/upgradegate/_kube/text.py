"""Other people's text, made safe for a terminal, a log or XML."""

import re
from collections.abc import Callable

# CI runners obey `##[error]`, `##vso[...]` and `##teamcity[...]` anywhere in a line.
_CI_COMMAND = r"(##\w*)\["
JSON_BRACKET = r"\u005b"


def printable(text: str, quote: Callable[[str], str] = ascii) -> str:
    """Spell out whatever could move a cursor, start a line or reorder one, as `quote` does."""
    if text.isprintable():
        return text
    return text.translate(
        {ord(char): quote(char)[1:-1] for char in set(text) if not char.isprintable()}
    )


def without_ci_commands(text: str, bracket: str = r"\x5b") -> str:
    """Spell the bracket of each command to a CI runner as `bracket`."""
    return re.sub(_CI_COMMAND, lambda found: found[1] + bracket, text) if "##" in text else text


def json_without_ci_commands(text: bytes) -> bytes:
    return without_ci_commands(text.decode(), JSON_BRACKET).encode()


def loggable(text: str) -> str:
    """Return the text as a line that neither a terminal nor a CI runner acts on."""
    return without_ci_commands(printable(text))
