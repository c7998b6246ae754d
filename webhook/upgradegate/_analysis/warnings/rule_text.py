"""A rule's source: where a node stands in it, and its form on one line."""

from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter

from upgradegate._kube.cel import Node, Token, children, tokenize

_DEPTH = {**dict.fromkeys("([{", 1), **dict.fromkeys(")]}", -1)}


@lru_cache(maxsize=16)
def _tokens(source: str) -> list[Token]:
    return tokenize(source)[0]


def on_one_line(source: str) -> str:
    """Return a rule on one line, without its comments, which would swallow the rest."""
    tokens = _tokens(source)
    return "".join(
        token.text + " " * (token.offset + len(token.text) < following.offset)
        for token, following in pairwise(tokens)
    ).rstrip()


def span_of(source: str, node: Node) -> tuple[int, int]:
    """Where the node's text starts and ends. The tree has only one offset for each node."""
    tokens = _tokens(source)
    offsets, nodes = [], [node]
    for each in nodes:
        offsets.append(each.offset)
        nodes += children(each)
    first = bisect_left(tokens, min(offsets), key=attrgetter("offset"))
    last = bisect_right(tokens, max(offsets), key=attrgetter("offset")) - 1
    first -= tokens[first].kind == "("
    last += tokens[last].kind in (".", "-")
    depth = 0
    for token in tokens[first : last + 1]:
        depth += _DEPTH.get(token.kind, 0)
        if depth < 0:
            first, depth = first - 1, 0
    while depth:
        last += 1
        depth += _DEPTH.get(tokens[last].kind, 0)
    return tokens[first].offset, tokens[last].offset + len(tokens[last].text)
