"""Other people's text, made safe for a terminal, a log or XML."""

from collections.abc import Callable


def printable(text: str, quote: Callable[[str], str] = ascii) -> str:
    """Spell out whatever could move a cursor, start a line or reorder one, as `quote` does."""
    if text.isprintable():
        return text
    return text.translate(
        {ord(char): quote(char)[1:-1] for char in set(text) if not char.isprintable()}
    )
