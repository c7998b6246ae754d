"""How rules spell property names that are not CEL identifiers."""

import re

from upgradegate._kube.cel.parser import RESERVED_WORDS

_SPELLABLE = re.compile(r"[A-Za-z_./-][A-Za-z0-9_./-]*")
_ESCAPES = {"__": "__underscores__", ".": "__dot__", "-": "__dash__", "/": "__slash__"}


def escape(name: str) -> str | None:
    """The field's name in a rule, or None if a rule cannot name it."""
    if name in RESERVED_WORDS:
        return f"__{name}__"
    if not _SPELLABLE.fullmatch(name):
        return None
    if name.isalnum():
        return name
    return re.sub("__|[./-]", lambda found: _ESCAPES[found[0]], name)
