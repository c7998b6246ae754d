"""Reading only those documents of a file that may have a word, such as the CRDs of one kind."""

import re
from collections.abc import Collection, Iterator

import yaml

from upgradegate._kube.files.document import Document
from upgradegate._kube.files.reading import (
    OPENS_AS_JSON,
    as_kubectl_cuts_it,
    bad_separator,
    iter_documents,
    iter_manifests,
)
from upgradegate._kube.files.source import Position, Source

# Between double quotes, an escaped line break, letter or digit can hide a word.
_ESCAPE = r"\\([\r\n\x85]|\u2028|\u2029|(x|u00|U000000)(3[0-9]|[46][1-9a-fA-F]|[57][0-9aA]))"
_LOOK_BEHIND = 400
_BEFORE_DOCUMENT = r"\n(?=---[ \r\n])"


def documents_mentioning(source: Source, words: Collection[str]) -> Iterator[Document]:
    """Yield every document that has one of these words as the value of a key, and maybe others.

    libyaml checks the syntax of the rest, but their data is not built. Raises InputError.
    """
    source = as_kubectl_cuts_it(source)
    are_simple = all(word.isascii() and word.isalnum() for word in words)
    if bad_separator(source.text) is not None:
        return iter_manifests(source)
    text = source.text
    if not are_simple or OPENS_AS_JSON.match(text) or _has_tags_or_directives(text):
        return iter_documents(source)
    parts = re.split(_BEFORE_DOCUMENT, text)
    wanted = [_may_hold(part, words) for part in parts]
    if not all(
        is_wanted or _is_well_formed(part) for part, is_wanted in zip(parts, wanted, strict=True)
    ):
        return iter_documents(source)
    if not any(wanted):
        return iter(())
    # A document that is left out keeps its lines, so that positions hold.
    kept = (
        part if is_wanted else _blank_document(part)
        for part, is_wanted in zip(parts, wanted, strict=True)
    )
    return iter_documents(Source(source.name, "\n".join(kept)))


def _blank_document(text: str) -> str:
    # The split took the line feed of a final CR LF, and joining puts it back.
    return "---" + "\n" * (Position.after(text.removesuffix("\r")).line - 1)


def _may_hold(text: str, words: Collection[str]) -> bool:
    """Whether a word may be the value of a key in a YAML text. In a sentence it is not."""
    for word in words:
        end = 0
        while (start := text.find(word, end)) >= 0:
            end = start + len(word)
            goes_on = re.match(r" *\w", text[end : end + 2])
            if not goes_on and _may_open_a_value(text[max(start - _LOOK_BEHIND, 0) : start]):
                return True
    return bool(re.search(_ESCAPE, text))


def _may_open_a_value(before: str) -> bool:
    """Whether a text ends in a colon, a comment, an anchor, a tag or the header of a block."""
    _, is_whole, line = before.rstrip("'\"").rstrip().rpartition("\n")
    if not is_whole or "#" in line:
        return True
    last = line.split()[-1]
    return last.endswith(":") or any(mark in last for mark in "&!|>")


def _has_tags_or_directives(text: str) -> bool:
    return bool(re.search("![!<]", text) or re.search("%(TAG|YAML)", text))


def _is_well_formed(text: str) -> bool:
    try:
        yaml.CBaseLoader(text).raw_parse()
    except yaml.YAMLError:
        return False
    return True
