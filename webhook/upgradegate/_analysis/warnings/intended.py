"""Texts that a field is plainly meant to take, which no proposed pattern may refuse."""

import re
from collections.abc import Callable, Iterator

from upgradegate._analysis.warnings.sites import description_of
from upgradegate._schema.tree import Schema

_EXAMPLES = re.compile(
    r"\b(?:e\.?g\b\.?|examples?(?=[:,\s])|such as|defaults? (?:to|is)|default(?=:)|values are)"
    r"[:,\s]+(.+?)(?=\.\s|\.?$)",
    re.I | re.S,
)
_QUOTED = re.compile(r"""(?<!\w)(["'`])(.+?)\1""")
_WORD = re.compile(r"[^\s,;()]+")
# What these names stand for has more forms than a pattern usually spells out.
_FORMS_BY_NAME = {
    re.compile(r"(?i)(image|repository|registry)$"): ("registry.example.com:5000/my_team/app",),
    re.compile(r"(?i)(url|uri)s?$"): ("https://example.com:8443/a?b=c",),
    re.compile(r"(?i)(schedule|cron)$"): ("0-30/5 * * * *", "0 0 * * MON,WED"),
}


def intended_texts(node: Schema, is_match: Callable[[str], bool]) -> Iterator[str]:
    """Yield the field's default and examples, and the longer forms of what it holds."""
    # The items of a list are described on the list.
    for each in (node, node.parent) if node.parent and node.keyword == "items" else (node,):
        for value in (each.default, each.raw.get("example")):
            values = value if isinstance(value, list) else [value]
            yield from (text for text in values if isinstance(text, str))
        yield from _examples_in(description_of(each))
        for name, forms in _FORMS_BY_NAME.items():
            yield from forms if name.search(str(each.key)) else ()
    if all(map(is_match, ("1h", "30m", "5s"))):
        yield "1h30m"


def _examples_in(description: str) -> Iterator[str]:
    for passage in _EXAMPLES.findall(description):
        quoted = [text for _, text in _QUOTED.findall(passage)]
        # A bare word of letters alone may be prose.
        yield from quoted or (word for word in _WORD.findall(passage) if not _is_prose(word))


def _is_prose(word: str) -> bool:
    return not any(map(str.isalnum, word)) or word.strip(":.").replace("'", "").isalpha()
