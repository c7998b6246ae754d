"""Patterns that nothing matches, and patterns that match more than was meant."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple

from upgradegate._analysis.automata import NOTHING, covers
from upgradegate._analysis.codes import CrdWarningCode
from upgradegate._analysis.warnings.intended import intended_texts
from upgradegate._analysis.warnings.sites import CrdWarning, Site, Suspicion, is_deprecated
from upgradegate._analysis.witness import matching
from upgradegate._kube.cel import PatternError, compile_pattern
from upgradegate._kube.go.text import quote
from upgradegate._schema.tree import Schema

_CLASS = r"\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]"
_TOKEN = re.compile(
    rf"\\[pPx]\{{[^}}]*\}}|\\.|{_CLASS}|\(\?[imsU-]+\)|\((?:\?(?:[imsU-]*:|P?<\w+>))?|.", re.S
)
_CLASS_ITEM = r"(\[:\^?\w+:\]|\\[pPx]\{[^}]*\}|\\x..|\\.|.)"
_RANGE = re.compile(rf"{_CLASS_ITEM}(?:-{_CLASS_ITEM})?", re.S)
_FLAGS = re.compile(r"(?:\(\?[imsU-]+\))?")
_STARTS, _ENDS = ("^", r"\A"), ("$", r"\z")
_ESCAPABLE = set("-dDwWsS.+*?/()[{}|$")
_RUNS = ("0123456789", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz")


class PatternSlip(NamedTuple):
    cause: str
    meant: str
    strays: str = ""
    """Characters that the slip lets in."""
    is_prefix_test: bool = False


def _slips(pattern: str) -> Iterator[PatternSlip]:
    """What makes a pattern match more than its author is likely to have meant."""
    flags = _FLAGS.findall(pattern)[0]
    tokens = _TOKEN.findall(pattern.removeprefix(flags))
    for slip in (_wide_range(tokens), _unanchored(tokens)):
        if slip and _compiles(flags + slip.meant):
            yield slip._replace(meant=flags + slip.meant)


def _wide_range(tokens: list[str]) -> PatternSlip | None:
    found: list[tuple[str, str]] = []

    def narrowed(match: re.Match[str]) -> str:
        low, high = match[1], match[2] or ""
        if len(low) != 1 or len(high) != 1 or not (meant := _range_as_meant(low, high)):
            return match[0]
        spanned = map(chr, range(ord(low) + 1, ord(high)))
        found.append((match[0], "".join(each for each in spanned if not each.isalnum())))
        return meant

    def changed(token: str) -> str:
        is_class = token.startswith("[") and not token.startswith("[^")
        return f"[{_RANGE.sub(narrowed, token[1:-1])}]" if is_class and token[1:] else token

    meant = "".join(map(changed, tokens))
    if not found:
        return None
    written, strays = found[0]
    return PatternSlip(
        f"the range {written} takes in punctuation that lies between its ends", meant, strays
    )


def _range_as_meant(low: str, high: str) -> str:
    """Return a range without its stray punctuation, or "" for one like `a-f` or `!-~`."""
    runs = [run for run in _RUNS if low <= run[-1] and run[0] <= high]
    if (low + high).isascii() and (low + high).isalnum():
        return "".join(f"{max(low, run[0])}-{min(high, run[-1])}" for run in runs if runs[1:])
    is_list = (low in "*+,./:_" or low.isalnum()) and high in "./:=@_" and low + high != ":@"
    return rf"{low}\-{high}" if is_list and low.isascii() else ""


def _unanchored(tokens: list[str]) -> PatternSlip | None:
    branches = _branches(tokens)
    if len(branches) == 1 and tokens[:1] in (["("], ["(?:"]) and _branches(tokens[1:-1]):
        branches = _branches(tokens[1:-1])
    if not branches or not all(branches):
        return None
    starts = [_first(branch) in _STARTS for branch in branches]
    ends = [_last(branch) in _ENDS for branch in branches]
    if (starts[0] and not all(starts)) or (ends[-1] and not all(ends)):
        start, end = any(starts), any(ends)
        bare = (_between_anchors(branch, start, end) for branch in branches)
        meant = f"{'^' * start}({'|'.join(bare)}){'$' * end}"
        return PatternSlip("an anchor binds only to its own side of a |", meant)
    if not any(each in _STARTS + _ENDS for each in tokens) and _describes_a_whole(tokens):
        body = "".join(tokens)
        meant = f"^({body})$" if len(_branches(tokens)) > 1 else f"^{body}$"
        return PatternSlip(
            "the pattern has no anchors, so any text may stand around a match",
            meant,
            is_prefix_test=_is_joint(_last(tokens)) or _ends_in_anything(tokens),
        )
    return None


def _between_anchors(branch: list[str], start: bool, end: bool) -> str:
    """Return a branch for use between anchors. A prefix such as `https://` stays a prefix."""
    before = ".*" * (start and _first(branch) in (r"\.", "@"))
    after = ".*" * (end and _is_joint(_last(branch)))
    bare = branch[branch[0] in _STARTS : len(branch) - (branch[-1] in _ENDS)]
    return f"{before}{''.join(bare)}{after}"


def _first(tokens: list[str]) -> str:
    return next((each for each in tokens if each[0] != "("), "")


def _last(tokens: list[str]) -> str:
    return next((each for each in reversed(tokens) if each != ")"), "")


def _is_joint(token: str) -> bool:
    """Return whether the token is punctuation that more text is sure to follow."""
    return token == r"\." or token.removeprefix("\\") in ("/", ":", "-", "_", "=", "@")


def _ends_in_anything(tokens: list[str]) -> bool:
    return tokens[-1] in ("*", "+") and tokens[-2] in (".", r"\S", r"[^\s]")


def _branches(tokens: list[str]) -> list[list[str]]:
    """The sides of each `|` outside all groups. Empty if the parentheses do not pair up."""
    branches: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token[0] == "(" and token[-1] != ")") - (token == ")")
        if depth < 0:
            return []
        if token == "|" and not depth:
            branches.append([])
        else:
            branches[-1].append(token)
    return [] if depth else branches


def _describes_a_whole(tokens: list[str]) -> bool:
    """Return whether a pattern is meant for a whole text, as `[a-z]+` is and `[0-9]` is not."""
    first = _first(tokens)
    starts_with_class = first in (r"\d", r"\w") or (first[:1] == "[" and first[1:2] != "^")
    return starts_with_class and any(each in "*+{" for each in tokens)


def unwrapped(pattern: str) -> str:
    """Strip the quotes or slashes of the language that the pattern was copied from."""
    match = re.fullmatch(r"""\s*r?(['"`/]?)(\^.*?|.*?\$)\1g?\s*""", pattern, re.S)
    return match[2] if match else pattern


def misquoted(pattern: str) -> PatternSlip | None:
    """A pattern that can be matched, but only by text with its quotes or its extra backslashes."""
    if match := re.fullmatch(r"(['`])([^'`]+)\1", pattern):
        return PatternSlip("the quotes are part of the pattern, so it asks for them", match[2])
    escaped = re.findall(r"\\\\(.?)", pattern, re.S)
    is_doubled = pattern.count("\\") == 2 * len(escaped) and set(escaped) <= _ESCAPABLE
    if is_doubled and set(escaped) & set("dws."):
        cause = "the pattern's backslashes are doubled, so it asks for a backslash"
        return PatternSlip(cause, pattern.replace("\\\\", "\\"))
    return None


_TRIES = 4


def _compiles(pattern: str) -> bool:
    with suppress(PatternError):
        return bool(compile_pattern(pattern))
    return False


def suspects(site: Site) -> Iterator[Suspicion]:
    node = site.node
    pattern = node.raw.get("pattern")
    if not pattern or node.type not in ("", "string"):
        return
    least, most = node.raw.get("minLength") or 0, node.raw.get("maxLength")
    if most is not None and most < least:
        return
    path = node.at("pattern")
    if slip := _why_unmatchable(pattern, least, most):
        examine = partial(_unmatchable, site, slip, is_certain=True)
        yield Suspicion(CrdWarningCode.UNMATCHABLE_PATTERN, (pattern, slip), path, examine, pattern)
        return
    if (slip := misquoted(pattern)) and _compiles(slip.meant):
        examine = partial(_unmatchable, site, slip, is_certain=False)
        yield Suspicion(CrdWarningCode.UNMATCHABLE_PATTERN, slip, path, examine, pattern)
        return
    for slip in _slips(pattern):
        doubt = _doubt(node, slip)
        is_idle = doubt or any(map(is_deprecated, node.lineage()))
        code = CrdWarningCode.LAX_PATTERN if is_idle else CrdWarningCode.LOOSE_PATTERN
        examine = partial(_loose, site, slip, doubt)
        # The more a pattern spells out, the plainer it is that its author meant it strictly.
        yield Suspicion(code, (slip, doubt), path, examine, pattern, rank=(-len(pattern),))


def _doubt(node: Schema, slip: PatternSlip) -> str:
    """Return advice in place of the tighter pattern, where that would refuse what is wanted."""
    written, meant = compile_pattern(node.raw["pattern"]), compile_pattern(slip.meant)
    for text in intended_texts(node, meant.matches):
        if written.matches(text) and not meant.matches(text):
            return f"if you tighten it, see that it still takes {quote(text)}"
    return "if it tests how the text starts, put `^` before it" * slip.is_prefix_test


@lru_cache(maxsize=1024)
def _why_unmatchable(pattern: str, least: int, most: int | None) -> PatternSlip | None:
    """Return why nothing matches, if so. `meant` is empty where it cannot be guessed."""
    if not covers(NOTHING, pattern, least, most):
        return None
    if not covers(NOTHING, pattern):
        return PatternSlip("the pattern matches nothing of a length that the field allows", "")
    meant = unwrapped(pattern)
    if _compiles(meant) and not covers(NOTHING, meant):
        return PatternSlip("the pattern matches nothing, as it has text outside its anchors", meant)
    return PatternSlip("the pattern matches nothing", "")


def _unmatchable(site: Site, slip: PatternSlip, *, is_certain: bool) -> CrdWarning | None:
    example = site.refused_unlike(site.changed({"pattern": slip.meant or None}))
    if not (example or is_certain):
        return None
    hint = f"write the pattern as `{slip.meant}`" if slip.meant else "remove it, or correct it"
    return CrdWarning(slip.cause, hint, example)


def _loose(site: Site, slip: PatternSlip, doubt: str) -> CrdWarning | None:
    """Return a warning if the server takes a value that the pattern as meant would refuse."""
    written, meant = compile_pattern(site.node.raw["pattern"]), compile_pattern(slip.meant)
    candidates = (
        text for text in _near_misses(slip) if written.matches(text) and not meant.matches(text)
    )
    if example := site.accepted_with(islice(candidates, _TRIES)):
        hint = doubt or f"write the pattern as `{slip.meant}`, if the values in use all match that"
        mend = slip.cause if slip.strays else "anchors"
        return CrdWarning(slip.cause, hint, example, cause=mend)
    return None


def _near_misses(slip: PatternSlip) -> Iterator[str]:
    for text in matching(slip.meant):
        if not slip.strays:
            yield from (f"{text} !?", f"?! {text}", f"{text}x", f"x{text}")
        for stray in slip.strays:
            for at in range(len(text) + 1):
                yield from (f"{text[:at]}{stray}{text[at:]}", f"{text[:at]}{stray}{text[at + 1 :]}")
