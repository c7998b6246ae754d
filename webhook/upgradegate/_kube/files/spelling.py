"""Suggesting the name that was probably meant."""

from collections.abc import Iterable


def closest(written: str, known: Iterable[str]) -> str:
    """Return the known name that is closest in any case, or "" if none is close."""
    from difflib import get_close_matches

    by_lower_case = {name.lower(): name for name in known}
    close = get_close_matches(written.lower(), by_lower_case, n=1, cutoff=0.7)
    return by_lower_case[close[0]] if close else ""


def did_you_mean(written: str, known: Iterable[str]) -> str:
    meant = closest(written, known)
    return f'did you mean "{meant}"?' if meant else ""
