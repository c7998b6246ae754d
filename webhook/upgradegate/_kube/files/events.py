"""libyaml's events for a text, with the one escape that only go-yaml knows."""

import re
from collections.abc import Callable
from typing import Any

import yaml

_ESCAPED_APOSTROPHE = "\\'"
_BACKSLASH_PAIR = re.compile(r"\\[\\']")
# A noncharacter, which Unicode reserves for a program's own use.
_PLACEHOLDER = "\ufdd0"


def event_reader(text: str) -> Callable[[], Any]:
    """A function that returns the next event, or None at the end.

    go-yaml reads `\\'` between double quotes as an apostrophe, and libyaml refuses it. Only the
    parser knows the quoting, so one placeholder character replaces the backslash until then.
    """
    if _ESCAPED_APOSTROPHE not in text or _PLACEHOLDER in text:
        return yaml.CBaseLoader(text).get_event
    next_event = yaml.CBaseLoader(_BACKSLASH_PAIR.sub(_hide_backslash, text)).get_event

    def next_restored() -> Any:
        event = next_event()
        if type(event) is yaml.ScalarEvent:
            event.value = event.value.replace(_PLACEHOLDER, "" if event.style == '"' else "\\")
        return event

    return next_restored


def _hide_backslash(pair: re.Match[str]) -> str:
    return f"{_PLACEHOLDER}'" if pair[0] == _ESCAPED_APOSTROPHE else pair[0]
