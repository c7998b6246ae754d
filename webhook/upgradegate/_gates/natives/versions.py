"""Semantic versions as people write them: a leading `v` is fine, and other text is no error."""

from functools import lru_cache

from upgradegate._kube.cel import EvaluationError
from upgradegate._kube.cel.library.semver import Semver, parse_semver

# This bounds what the cache can hold.
_LONGEST_VERSION = 256


def parse(text: str) -> Semver | None:
    return _parse(text) if len(text) <= _LONGEST_VERSION else None


@lru_cache(maxsize=512)
def _parse(text: str) -> Semver | None:
    try:
        return parse_semver(text, normalize=True)
    except EvaluationError:
        return None


def minor(text: str) -> str:
    """`4.20` for `4.20.1`, and nothing for text that is no version."""
    version = parse(text)
    return ".".join(map(str, version.numbers[:2])) if version else ""


def is_higher_patch(text: str, than: str) -> bool:
    higher, lower = parse(text), parse(than)
    return bool(higher and lower and higher.numbers[:2] == lower.numbers[:2] and lower < higher)


def is_lower(text: str, than: str) -> bool:
    lower, higher = parse(text), parse(than)
    return bool(lower and higher and lower < higher)
