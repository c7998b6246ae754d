"""Keywords that say nothing about their node's type, so the server never applies them."""

from collections.abc import Iterator
from functools import partial

from upgradegate._analysis.automata import covers
from upgradegate._analysis.codes import CrdWarningCode
from upgradegate._analysis.messages import quoted
from upgradegate._analysis.pairs import types_of
from upgradegate._analysis.warnings.intended import intended_texts
from upgradegate._analysis.warnings.sites import CrdWarning, Site, Suspicion
from upgradegate._schema.tree import Schema
from upgradegate._schema.write import Formats, check_openapi, is_known_format

_NUMBERS = ("integer", "number")
_TYPES_BY_KEYWORD = {
    **dict.fromkeys(("pattern", "format", "minLength", "maxLength"), ("string",)),
    **dict.fromkeys(("minimum", "maximum", "multipleOf"), _NUMBERS),
    **dict.fromkeys(("minItems", "maxItems", "items"), ("array",)),
    **dict.fromkeys(("minProperties", "maxProperties", "required", "properties"), ("object",)),
}
BOUNDS_BY_TYPE = {
    "string": ("minLength", "maxLength"),
    "array": ("minItems", "maxItems"),
    "object": ("minProperties", "maxProperties"),
    **dict.fromkeys(_NUMBERS, ("minimum", "maximum")),
}
_NO_LIMITS = frozenset({"type", "description", "x-kubernetes-preserve-unknown-fields"})
_EXCLUSIVE = {"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}


def suspects(site: Site) -> Iterator[Suspicion]:
    node = site.node
    for keyword, value in node.raw.items():
        if keyword in _TYPES_BY_KEYWORD and _is_ignored(site, keyword):
            examine = partial(_ignored, site, keyword)
        elif keyword in _EXCLUSIVE and value and _EXCLUSIVE[keyword] not in node.raw:
            examine = partial(_without_bound, keyword)
        else:
            continue
        wanted = _refused_example(site, keyword)
        copy_key = node.type, keyword, repr(value), wanted
        is_idle = _would_limit_nothing(node, keyword) or (
            wanted is not None and not _counterpart(keyword, node)
        )
        code = CrdWarningCode.IDLE_KEYWORD if is_idle else CrdWarningCode.IGNORED_KEYWORD
        yield Suspicion(code, copy_key, node.at(keyword), examine)


def _would_limit_nothing(node: Schema, keyword: str) -> bool:
    """Return whether the keyword would refuse nothing more in its right place."""
    value, inner = node.raw[keyword], node.items or node.additional
    if keyword == "items":
        return not node.items or _NO_LIMITS.issuperset(node.items.raw)
    if keyword == "pattern":
        return covers(value, "")
    # As a size, every value has it.
    return (keyword, value) == ("minimum", 0) and not (inner and _applies(keyword, inner))


def _refused_example(site: Site, keyword: str) -> str | None:
    """A text that a list or map is meant to hold, and that the keyword would refuse inside it."""
    node = site.node
    inner = node.items or node.additional
    if not inner or _TYPES_BY_KEYWORD.get(keyword) != ("string",) or not _applies(keyword, inner):
        return None
    moved = Schema({"type": "string", keyword: node.raw[keyword]}, inner.path)

    def passes(text: str) -> bool:
        return not check_openapi(moved, text, formats=Formats(site.release))

    texts = (text for each in (inner, node) for text in intended_texts(each, passes))
    return next((text for text in texts if not passes(text)), None)


def _applies(keyword: str, node: Schema) -> bool:
    return not types_of(node).isdisjoint(_TYPES_BY_KEYWORD[keyword])


def _is_ignored(site: Site, keyword: str) -> bool:
    """Return whether the keyword is never applied, limits something, and has no working copy."""
    node = site.node
    if _applies(keyword, node):
        return False
    value, inner = node.raw[keyword], node.items or node.additional
    if keyword == "format" and not is_known_format(value or "", site.release):
        return False
    is_repeated = inner is not None and inner.raw.get(keyword) == value
    is_repeated |= node.raw.get(_counterpart(keyword, node)) == value
    return not is_repeated and (
        bool(value) or (value == 0 and keyword.startswith(("max", "minim")))
    )


def _counterpart(keyword: str, node: Schema) -> str:
    """The bound at the same end that this type does have."""
    bounds = BOUNDS_BY_TYPE.get(node.type, ())
    return next((bound for bound in bounds if bound[:3] == keyword[:3]), "")


def _ignored(site: Site, keyword: str) -> CrdWarning:
    node, value = site.node, site.node.raw[keyword]
    inner, counterpart = node.items or node.additional, _counterpart(keyword, node)
    fixes, example = [], None
    is_count = type(value) is int and value >= 0
    fits_inside = inner is not None and _applies(keyword, inner) and keyword not in inner.raw
    # On a list, `maximum` is meant for its numbers, and a length beside a pattern for its texts.
    is_for_inside = fits_inside and (keyword in ("minimum", "maximum") or "pattern" in node.raw)
    is_about_digits = node.type in _NUMBERS and keyword.endswith("Length")
    if (
        counterpart
        and is_count
        and counterpart not in node.raw
        and not (is_for_inside or is_about_digits)
    ):
        fixes.append(f"rename it to `{counterpart}`")
        example = site.accepted_despite(site.changed({counterpart: value}), counterpart)
    if inner and (wanted := _refused_example(site, keyword)) is not None:
        fixes.append(f"remove it: under `{inner.keyword}` it would refuse {quoted(wanted)}")
    elif inner and fits_inside:
        fixes.append(f"move it under `{inner.keyword}`")
        place = (keyword, 0) if keyword == "required" else (keyword,)
        inside = Site(site.search, inner)
        example = example or inside.accepted_despite(inside.changed({keyword: value}), *place)
    kind = "an integer or a string" if node.int_or_string else f"type {node.type}"
    return CrdWarning(
        f"{keyword} says nothing about {kind}, and is never applied",
        ", or ".join(fixes) or "remove it, and use a keyword of this type or a rule",
        example,
    )


def _without_bound(keyword: str) -> CrdWarning:
    bound = _EXCLUSIVE[keyword]
    message = f"{keyword} says nothing without {bound}"
    return CrdWarning(message, f"remove it, or add `{bound}`")
