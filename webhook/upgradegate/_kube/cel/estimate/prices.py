"""What one call costs beyond its operands, and how large its result can be."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import ceil
from typing import NamedTuple

from upgradegate._kube.cel.checker import types
from upgradegate._kube.cel.checker.environment import Signature
from upgradegate._kube.cel.checker.types import BYTES, STRING
from upgradegate._kube.cel.cost import NEW_LIST
from upgradegate._kube.cel.estimate.operands import CEILING, NOTHING, ONE, Amount, Operand
from upgradegate._kube.cel.features import CelFeature, CelFeatures
from upgradegate._kube.cel.nodes import Literal

_PER_CHARACTER = 0.1
_PER_PATTERN_CHARACTER = 0.25
_NAMED_FORMAT_PATTERN_LENGTH = 128


class Price(NamedTuple):
    cost: Amount = ONE
    result_size: Amount | None = None


def price(signature: Signature, operands: Sequence[Operand], features: CelFeatures) -> Price:
    for until, formula in reversed(_FORMULAS.get(signature.name, ())):
        if until not in features:
            return formula(signature, *operands)
    return Price()


_Formula = Callable[..., Price]
_FORMULAS: dict[str, list[tuple[CelFeature | None, _Formula]]] = {}


def _prices(names: str, until: CelFeature | None = None) -> Callable[[_Formula], _Formula]:
    """Register a price formula. An older one comes after the one that replaced it."""

    def register(formula: _Formula) -> _Formula:
        for name in names.split():
            _FORMULAS.setdefault(name, []).append((until, formula))
        return formula

    return register


def _scan(size: Amount, times: int = 1) -> Amount:
    return size.scaled(times * _PER_CHARACTER)


def _shorter_scan(left: Operand, right: Operand) -> Amount:
    return _scan(min(left.size, right.size, key=lambda size: size.most))


@_prices("_==_ _!=_")
def _equality(signature: Signature, left: Operand, right: Operand) -> Price:
    if signature.name == "_==_" and left.type == right.type:
        if left.type in (types.IP, types.CIDR, types.QUANTITY, types.SEMVER):
            return Price()
        if left.type == types.FORMAT:
            return Price(_scan(Amount(64)))
        if left.type == types.URL:
            return Price(_scan(right.known_size or ONE))
    return Price(_shorter_scan(left, right))


@_prices("_==_", until=CelFeature.COST_OF_LIBRARY_VALUES)
def _equality_by_size(_: Signature, left: Operand, right: Operand) -> Price:
    return Price(_shorter_scan(left, right))


@_prices("_<_ _<=_ _>_ _>=_")
def _ordering(signature: Signature, left: Operand, right: Operand) -> Price:
    return Price(_shorter_scan(left, right)) if signature.params[0] in (STRING, BYTES) else Price()


@_prices("_+_")
def _addition(signature: Signature, left: Operand, right: Operand) -> Price:
    size = left.size + right.size
    if signature.result in (STRING, BYTES):
        return Price(_scan(size), size)
    return Price(ONE, size) if signature.result.name == "list" else Price()


@_prices("@in")
def _membership(signature: Signature, _: Operand, container: Operand) -> Price:
    return Price(container.size) if signature.params[1].name == "list" else Price()


@_prices("bytes string")
def _recoding(signature: Signature, value: Operand) -> Price:
    if {*signature.params, signature.result} != {STRING, BYTES}:
        return Price()
    size = value.size
    if signature.result == BYTES:
        return Price(_scan(size), replace(size * Amount(4), least=size.least))
    return Price(_scan(size), replace(size, least=size.least // 4))


@_prices("startsWith endsWith")
def _affix(_: Signature, text: Operand, affix: Operand) -> Price:
    return Price(_scan(affix.size))


@_prices("contains")
def _substring_search(_: Signature, text: Operand, part: Operand) -> Price:
    return Price(_scan(text.size) * _scan(part.size))


@_prices("matches find findAll")
def _pattern_search(signature: Signature, text: Operand, pattern: Operand, *_: Operand) -> Price:
    cost = _scan(text.size + 1) * pattern.size.scaled(_PER_PATTERN_CHARACTER)
    return Price(cost, None if signature.name == "matches" else replace(text.size, least=0))


@_prices("matches", until=CelFeature.COST_OF_GLOBAL_MATCHES)
def _pattern_search_if_method(signature: Signature, *operands: Operand) -> Price:
    return _pattern_search(signature, *operands) if signature.is_method else Price()


@_prices("cidr ip ip.isCanonical isCIDR isIP isQuantity isSemver quantity semver")
def _parsing(signature: Signature, text: Operand, *_: Operand) -> Price:
    passes = 2 if signature.name == "ip.isCanonical" else 1
    return Price() if signature.is_method else Price(_scan(text.size, passes))


@_prices("validate")
def _named_format(_: Signature, named: Operand, text: Operand) -> Price:
    return Price(_scan(text.size).scaled(_NAMED_FORMAT_PATTERN_LENGTH * _PER_PATTERN_CHARACTER))


@_prices("format")
def _interpolation(_: Signature, template: Operand, values: Operand) -> Price:
    return Price(_scan(template.size))


@_prices("lowerAscii upperAscii substring trim url")
def _rewriting(signature: Signature, text: Operand, *_: Operand) -> Price:
    return Price(_scan(text.size), text.size)


@_prices("url", until=CelFeature.COST_OF_LIBRARY_VALUES)
def _unsized_url(_: Signature, text: Operand) -> Price:
    return Price(_scan(text.size))


@_prices("strings.quote")
def _quoting(_: Signature, text: Operand) -> Price:
    return Price(_scan(text.size), (text.size + replace(text.size, least=0)) + 2)


@_prices("replace")
def _replacement(
    signature: Signature, text: Operand, old: Operand, new: Operand, *_: Operand
) -> Price:
    size, before, after = text.size, old.size, new.size
    most = _replaced_length(size.most, before.least, after.most, after.most > before.least)
    least = _replaced_length(size.least, before.most, after.least, after.least < before.most)
    return Price(_scan(size, 2), Amount(most, least, size.causes | after.causes))


def _replaced_length(length: int, old: int, new: int, is_more_extreme: bool) -> int:
    if old == 0:  # the empty string is found around every character
        length += (length + 1) * new
    elif is_more_extreme:
        length = ceil(length / old) * new
    return min(length, CEILING)


@_prices("split")
def _splitting(signature: Signature, text: Operand, _: Operand, *limit: Operand) -> Price:
    count = replace(text.size, least=0)
    match limit:
        case [Operand(node=Literal(value=int(most)))]:
            count = Amount(most % (CEILING + 1))
    return Price(_scan(text.size, 2), count)


@_prices("join")
def _joining(_: Signature, items: Operand, *separators: Operand) -> Price:
    count = items.size
    size = count * items.element_size if items.type.params else NOTHING
    gaps = Amount(max(count.most - 1, 0), max(count.least - 1, 0), count.causes)
    for separator in separators:
        size += separator.size * gaps
    return Price(_scan(size), size)


@_prices("isSorted sum max min indexOf lastIndexOf includes")
def _visiting(signature: Signature, items: Operand, *_: Operand) -> Price:
    if not items.type.params:
        return Price(items.size if signature.name == "includes" else _scan(items.size))
    has_text = items.type.params[0] in (STRING, BYTES)
    return Price(items.size * (_scan(items.element_size) + 1 if has_text else ONE))


def _new_list(size: Amount, per_item: float = 1) -> Price:
    return Price(size.scaled(per_item) + 1 + NEW_LIST, size)


def _constant(number: Operand, otherwise: Amount) -> Amount:
    match number.node:
        case Literal(value=int(value)):
            return Amount.exactly(max(value, 0))
    return replace(otherwise, least=otherwise.most)


@_prices("lists.range")
def _counting(_: Signature, count: Operand) -> Price:
    return _new_list(_constant(count, count.unbounded))


@_prices("slice")
def _slicing(_: Signature, items: Operand, start: Operand, end: Operand) -> Price:
    stop = _constant(end, items.size)
    length = (stop.most - _constant(start, NOTHING).most) % (CEILING + 1)
    return _new_list(Amount(length, length, stop.causes))


@_prices("reverse flatten")
def _copying(_: Signature, items: Operand, *depths: Operand) -> Price:
    """The price of copying a list. The server takes a flattened list to be no longer."""
    per_item = _constant(depths[0], depths[0].unbounded) if depths else ONE
    return _new_list(items.size, float(per_item.most))


@_prices("distinct sort @sortByAssociatedKeys")
def _comparing_all_pairs(signature: Signature, *operands: Operand) -> Price:
    """The price of comparing all items. The server sizes the result by the number of pairs."""
    keys = operands[-1]
    has_text = signature.params[-1].params[0] in (STRING, BYTES)
    return _new_list(keys.size * keys.size, 2 + _PER_CHARACTER * has_text)


@_prices("sets.contains sets.intersects sets.equivalent")
def _set_comparison(signature: Signature, left: Operand, right: Operand) -> Price:
    directions = 2.0 if signature.name == "sets.equivalent" else 1.0
    return Price((left.size * right.size).scaled(directions) + 1)


@_prices("containsIP containsCIDR")
def _network_membership(signature: Signature, network: Operand, member: Operand) -> Price:
    cost = Amount(4 if signature.name == "containsIP" else 7)
    return Price(cost + _scan(member.size) if signature.params[1] == STRING else cost)


@_prices("check")
def _authorization(signature: Signature, *_: Operand) -> Price:
    return Price(Amount(350_000))
