"""Which files of a repository are for the same cluster, as far as their paths tell.

Sibling folders are taken for different clusters if they hold objects of the same name, or lie in
a folder such as `clusters`. Their names then count anywhere, so `apps/dev` is not `policies/prod`.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from upgradegate._commands.validate.server.questions import Question
from upgradegate._kube.files import absolute

_HOLD_CLUSTERS = ("clusters", "environments", "envs", "overlays")
_SHARED = {"base", "bases", "common", "components", "shared"}
_Parts = tuple[str, ...]


class Clusters:
    def __init__(self, questions: Sequence[Question]) -> None:
        self._parts = cache(_parts)
        namesakes: dict[object, set[_Parts]] = defaultdict(set)
        for each in questions:
            parts = self._parts(each.file)
            if each.name:
                namesakes[each.key].add(parts)
            for depth in (n + 1 for n, part in enumerate(parts) if part in _HOLD_CLUSTERS):
                if parts[depth + 1 :]:
                    namesakes[parts[:depth]].add(parts[: depth + 1])
        self._rivalries: dict[str, set[int]] = defaultdict(set)
        rivals = {names for paths in namesakes.values() for names in _branches(paths)}
        for number, names in enumerate(rivals):
            for name in names - _SHARED:
                self._rivalries[name].add(number)

    def nearest(self, candidates: Iterable[Question], file: str) -> list[Question]:
        """The namesakes that apply to a file: none, one, or several that differ and tie."""
        parts = self._parts(file)
        own = [each for each in candidates if not self._are_apart(self._parts(each.file), parts)]
        # A cluster's name may be anywhere in a path, so each shared part counts.
        scores = [len(set(parts) & set(self._parts(each.file))) for each in own]
        best = max(scores, default=0)
        tied = (each for each, score in zip(own, scores, strict=True) if score == best)
        return list({each.content: each for each in tied}.values())

    def _are_apart(self, one: _Parts, other: _Parts) -> bool:
        def rivalries(names: set[str]) -> set[int]:
            return set().union(*(self._rivalries.get(name, ()) for name in names))

        return bool(rivalries({*one} - {*other}) & rivalries({*other} - {*one}))


def _parts(file: str) -> _Parts:
    """The names of a file's folders, and its whole path, since its name alone says nothing."""
    path = absolute(Path(file))
    return *path.parent.parts, str(path)


def _branches(paths: set[_Parts]) -> list[frozenset[str]]:
    """The names at each place where the paths part."""
    children: dict[_Parts, set[str]] = defaultdict(set)
    for parts in paths if len(paths) > 1 else ():
        for depth, name in enumerate(parts):
            children[parts[:depth]].add(name)
    return [frozenset(names) for names in children.values() if len(names) > 1]
