"""Patterns that nothing matches, and patterns that match more than was meant."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice

from upgradegate._analysis.warnings.codes import HazardCode
from upgradegate._analysis.warnings.hazard import Hazard, Suspicion
from upgradegate._analysis.warnings.regexes import PatternSlip, misquoted, slips_in, unwrapped
from upgradegate._analysis.warnings.sites import Site
from upgradegate._analysis.witness.automata import NOTHING, covers
from upgradegate._analysis.witness.patterns import matching
from upgradegate._kube.cel.patterns import PatternError, compile_pattern

_TRIES = 4


@lru_cache(maxsize=1024)
def _slips(pattern: str) -> list[PatternSlip]:
    return [slip for slip in slips_in(pattern) if _compiles(slip.meant)]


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
    if slip := _why_unmatchable(pattern, least, most):
        examine = partial(_unmatchable, site, slip, is_certain=True)
        yield Suspicion(HazardCode.UNMATCHABLE_PATTERN, (pattern, slip), examine)
        return
    if (slip := misquoted(pattern)) and _compiles(slip.meant):
        examine = partial(_unmatchable, site, slip, is_certain=False)
        yield Suspicion(HazardCode.UNMATCHABLE_PATTERN, slip, examine)
        return
    for slip in _slips(pattern):
        yield Suspicion(HazardCode.LOOSE_PATTERN, slip, partial(_loose, site, slip))


@lru_cache(maxsize=1024)
def _why_unmatchable(pattern: str, least: int, most: int | None) -> PatternSlip | None:
    """`meant` is empty where it cannot be guessed."""
    if not covers(NOTHING, pattern, least, most):
        return None
    if not covers(NOTHING, pattern):
        return PatternSlip("the pattern matches nothing of a length that the field allows", "")
    meant = unwrapped(pattern)
    if _compiles(meant) and not covers(NOTHING, meant):
        return PatternSlip("the pattern matches nothing, as it has text outside its anchors", meant)
    return PatternSlip("the pattern matches nothing", "")


def _unmatchable(site: Site, slip: PatternSlip, *, is_certain: bool) -> Hazard | None:
    proof = site.refusing(site.mended({"pattern": slip.meant or None}))
    if not (proof or is_certain):
        return None
    hint = f"write the pattern as `{slip.meant}`" if slip.meant else "remove it, or correct it"
    path = site.node.at("pattern")
    return Hazard(HazardCode.UNMATCHABLE_PATTERN, path, site.says(slip.cause), hint, proof)


def _loose(site: Site, slip: PatternSlip) -> Hazard | None:
    """It is a fault only if the server takes a value that the pattern as meant would refuse."""
    written, meant = compile_pattern(site.node.raw["pattern"]), compile_pattern(slip.meant)
    candidates = (
        text for text in _near_misses(slip) if written.matches(text) and not meant.matches(text)
    )
    if proof := site.accepting(islice(candidates, _TRIES)):
        hint = f"write the pattern as `{slip.meant}`"
        return Hazard(
            HazardCode.LOOSE_PATTERN, site.node.at("pattern"), site.says(slip.cause), hint, proof
        )
    return None


def _near_misses(slip: PatternSlip) -> Iterator[str]:
    for text in matching(slip.meant):
        if not slip.strays:
            yield from (f"{text} !?", f"?! {text}", f"{text}x", f"x{text}")
        for stray in slip.strays:
            for at in range(len(text) + 1):
                yield from (f"{text[:at]}{stray}{text[at:]}", f"{text[:at]}{stray}{text[at + 1 :]}")
