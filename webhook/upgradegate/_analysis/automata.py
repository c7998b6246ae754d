"""Whether one pattern matches all the text that another does, decided on their automata.

Only the structure of a pattern is parsed here. RE2 says which characters each class holds.
"""

import re
import string
from collections import deque
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Final, TypeAlias

from upgradegate._kube.cel import PatternError, compile_pattern

NOTHING: Final = r"[^\s\S]"
_MOST_STATES = 20_000
_MOST_STEPS = 400_000

_CLASS = r"\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]\\])*\]"
_ESCAPE = r"\\(?:[pPx]\{[^}]*\}|[pP].|x..|[0-7]{1,3}|.)"
_GROUP = r"\((?:\?(?:P?<\w+>|[a-zA-Z-]*[:)]))?"
_REPEAT = r"(?:[*+?]|\{(?:0|[1-9][0-9]*)(?:,(?:0|[1-9][0-9]*)?)?\})\??"
_TOKEN = re.compile("|".join((_CLASS, _ESCAPE, _GROUP, _REPEAT, ".")), re.DOTALL)
_START, _END = "^", "$"
_ANCHORS = {"^": _START, r"\A": _START, "$": _END, r"\z": _END}
# Readable characters first, as the first of each class stands for it in a counterexample.
_ASCII = string.ascii_lowercase + string.digits + string.ascii_uppercase + "-._/:"
_ASCII += string.punctuation + " " + "".join(map(chr, range(128)))
# The two that fold to ASCII letters, and one of each Unicode category.
_OTHERS = (
    "\xe9\u212a\u017f\xc9\u01c5\u02b0\u4e2d\u0300\u0903\u0488\u0660\u2160\xb2\u203f\u2013\u2045"
    "\u2046\xab\xbb\xa1\xb1\xa3\xa8\xa9\xa0\u2028\u2029\x80\xad\ue000\U0010ffff"
)

# A character class or an anchor, or ("all" | "any", parts), or ("repeat", part, least, most).
_PatternTree: TypeAlias = (
    "str | tuple[str, list[_PatternTree]] | tuple[str, _PatternTree, int, int | None]"
)
_States: TypeAlias = frozenset[int]


class Undecidable(Exception):
    """The patterns are too large, or use word boundaries, lines or Unicode scripts."""


@lru_cache(maxsize=1024)
def counterexample(old: str, new: str, shortest: int = 0, longest: int | None = None) -> str | None:
    """The shortest text of such a length that `old` matches and `new` does not, if there is any."""
    kept = _alternatives(new_tree := _parse(new))
    if not (lost := [each for each in _alternatives(_parse(old)) if each not in kept]):
        return None
    before, after = _Automaton(("any", lost)), _Automaton(new_tree)
    alphabet = _alphabet(old + new, sorted(before.classes | after.classes))
    queue = deque([("", before.start, after.start)])
    seen = set()
    work = 0
    while queue:
        text, left, right = queue.popleft()
        is_empty = not text
        is_old = len(text) >= shortest and before.accepts(left, is_empty)
        if is_old and not after.accepts(right, is_empty):
            return text
        if (longest is not None and len(text) >= longest) or not left or after.end in right:
            continue
        for character, classes in alphabet:
            work += 1 + len(left) + len(right)
            states = before.step(left, classes), after.step(right, classes)
            if (key := (min(len(text) + 1, shortest), states)) not in seen:
                seen.add(key)
                queue.append((text + character, *states))
        if work > _MOST_STEPS:
            raise Undecidable
    return None


def covers(new: str, old: str, shortest: int = 0, longest: int | None = None) -> bool:
    """Return whether `new` matches all that `old` does. False also where that is undecidable."""
    try:
        return new == old or counterexample(old, new, shortest, longest) is None
    except Undecidable:
        return False


def _alphabet(sources: str, classes: Sequence[str]) -> list[tuple[str, frozenset[str]]]:
    """One character for each combination of the classes that any character is in."""
    spelt = re.findall(r"\\x\{?([0-9a-fA-F]{2,6})(?:(?<=\\x..)|\})", sources)
    named = {*map(ord, sources), *(int(digits, 16) for digits in spelt)} - set(range(128))
    if named and re.search(r"\\[pP]|\(\?\w*i", sources):
        raise Undecidable
    edges = sorted({point + step for point in named for step in (-1, 0, 1)})
    valid = (chr(point) for point in edges if point < 0xD800 or 0xDFFF < point <= 0x10FFFF)
    characters = "".join(dict.fromkeys((*_ASCII, *_OTHERS, *valid)))
    members = {each: _members(each, characters) for each in classes}
    first: dict[frozenset[str], str] = {}
    for character in characters:
        first.setdefault(frozenset(c for c in classes if character in members[c]), character)
    return [(character, found) for found, character in first.items()]


@lru_cache(maxsize=1024)
def _members(character_class: str, characters: str) -> frozenset[str]:
    try:
        return frozenset(filter(compile_pattern(rf"\A{character_class}\z").matches, characters))
    except PatternError:
        raise Undecidable from None


def _parse(source: str) -> _PatternTree:
    try:
        return _PatternParser(source).group("")
    except RecursionError:
        raise Undecidable from None


def _alternatives(tree: _PatternTree) -> list[_PatternTree]:
    match tree:
        case ("any", list(parts)) | ("all", [_] as parts):
            return [each for part in parts for each in _alternatives(part)]
    return [tree]


class _PatternParser:
    def __init__(self, source: str) -> None:
        self._tokens = deque(_TOKEN.findall(source))

    def group(self, flags: str) -> _PatternTree:
        """Parse up to the closing parenthesis. Each class carries the flags that hold for it."""
        branches: list[list[_PatternTree]] = [[]]
        while self._tokens and (token := self._tokens.popleft()) != ")":
            parts = branches[-1]
            if token == "|":
                branches.append([])
            elif re.fullmatch(_REPEAT, token) and parts:
                parts.append(("repeat", parts.pop(), *_counts(token)))
            elif setting := re.fullmatch(r"\(\?([a-zA-Z-]*)([:)])", token):
                changed = flags + (f"(?{setting[1]})" if setting[1] else "")
                if "m" in setting[1]:
                    raise Undecidable
                if setting[2] == ":":
                    parts.append(self.group(changed))
                else:
                    flags = changed
            elif token.startswith("("):
                parts.append(self.group(flags))
            elif re.fullmatch(r"\\[bBCQE]|\\[2-7][0-7]{2}", token) or re.search(
                r"\\[pP]\{\^?(?![CLMNPSZ][a-z]?\})\w", token
            ):
                raise Undecidable
            else:
                parts.append(_ANCHORS.get(token) or f"(?:{flags}{token})")
        alternatives: list[_PatternTree] = [("all", parts) for parts in branches]
        return "any", alternatives


def _counts(token: str) -> tuple[int, int | None]:
    if token[0] != "{":
        return int(token[0] == "+"), 1 if token[0] == "?" else None
    least, comma, most = token.strip("{}?").partition(",")
    return int(least), int(most) if most else None if comma else int(least)


class _Automaton:
    """Thompson's construction. A pattern may match anywhere, so any text may surround it."""

    def __init__(self, tree: _PatternTree) -> None:
        self._edges: list[list[tuple[str, int]]] = []
        self.classes: set[str] = set()
        self.end = self._state()
        anything: _PatternTree = ("repeat", "(?s:.)", 0, None)
        try:
            first = self._build(tree if _is_anchored(tree) else ("all", [anything, tree]), self.end)
        except RecursionError:
            raise Undecidable from None
        self.start = self._closure([first], ("", _START))

    def step(self, states: _States, classes: frozenset[str]) -> _States:
        if self.end in states:
            return frozenset([self.end])
        moves = (to for state in states for label, to in self._edges[state] if label in classes)
        return self._closure(moves, ("",))

    def accepts(self, states: _States, is_at_start: bool) -> bool:
        return self.end in self._closure(states, ("", _END, _START if is_at_start else ""))

    def _closure(self, states: Iterable[int], free: Sequence[str]) -> _States:
        found = set(pending := list(states))
        for state in pending:
            for label, to in self._edges[state]:
                if label in free and to not in found:
                    found.add(to)
                    pending.append(to)
        return frozenset(found)

    def _state(self, *edges: tuple[str, int]) -> int:
        if len(self._edges) > _MOST_STATES:
            raise Undecidable
        self._edges.append(list(edges))
        return len(self._edges) - 1

    def _build(self, tree: _PatternTree, then: int) -> int:
        """The state from which a match of `tree` leads to `then`."""
        match tree:
            case str():
                self.classes |= {tree} - {_START, _END}
                return self._state((tree, then))
            case ("any", list(parts)):
                return self._state(*[("", self._build(part, then)) for part in parts])
            case (_, list(parts)):
                for part in reversed(parts):
                    then = self._build(part, then)
            case (_, part, int(least), None):
                then = loop = self._state(("", then))
                self._edges[loop].append(("", self._build(part, loop)))
                then = self._build(("all", [part] * least), then)
            case (_, part, int(least), int(most)):
                leave = "", then
                for _ in range(most - least):
                    then = self._state(("", self._build(part, then)), leave)
                then = self._build(("all", [part] * least), then)
        return then


def _is_anchored(tree: _PatternTree) -> bool:
    match tree:
        case ("any", list(branches)):
            return all(map(_is_anchored, branches))
        case ("all", [first, *_]):
            return _is_anchored(first)
    return tree == _START
