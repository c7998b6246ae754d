"""`matches`, and Kubernetes' `find` and `findAll`."""

from itertools import islice

from upgradegate._kube.cel.cost import regex_cost
from upgradegate._kube.cel.errors import EvaluationError
from upgradegate._kube.cel.features import CelFeature
from upgradegate._kube.cel.library.registry import Library
from upgradegate._kube.cel.patterns import Pattern, PatternError, compile_pattern

LIBRARY = Library()


def _cost(text: str, pattern: str, *_: int) -> int:
    return regex_cost(len(text), len(pattern))


def _compiled(pattern: str, prefix: str = "") -> Pattern:
    try:
        return compile_pattern(pattern)
    except PatternError as error:
        raise EvaluationError(f"{prefix}{error}") from None


@LIBRARY.function("matches", str, str, until=CelFeature.COST_OF_GLOBAL_MATCHES)
@LIBRARY.function("matches", str, str, cost=_cost)
@LIBRARY.method("matches", str, str, cost=_cost)
def _matches(text: str, pattern: str) -> bool:
    return _compiled(pattern).matches(text)


@LIBRARY.method("findAll", str, str, cost=_cost)
@LIBRARY.method("findAll", str, str, int, cost=_cost)
def _find_all(text: str, pattern: str, limit: int = -1) -> list[str]:
    matches = _compiled(pattern, "Illegal regex: ").find_all(text)
    return list(islice(matches, None if limit < 0 else limit))


@LIBRARY.method("find", str, str, cost=_cost)
def _find(text: str, pattern: str) -> str:
    return "".join(_find_all(text, pattern, 1))
