"""Kubernetes' quantity library."""

import re
from contextlib import suppress
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, ROUND_UP, Context, Decimal
from functools import cached_property, partial

from upgradegate._kube.cel.cost import scan_first
from upgradegate._kube.cel.errors import CostLimitError, EvaluationError
from upgradegate._kube.cel.library.registry import Library, declare_comparisons, succeeds
from upgradegate._kube.cel.values import INT_MAX, INT_MIN, Ordered
from upgradegate._kube.go.numbers import parse_int, wrapped

LIBRARY = Library()

_SYNTAX = r"([-+]?)([0-9]*)(?:\.([0-9]*))?([eEinumkKMGTP]*[-+]?[0-9]*)"
_BAD_SYNTAX = (
    "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'"
)
_POWERS_OF_TEN = {"n": -9, "u": -6, "m": -3, "": 0} | {
    letter: 3 * rank for rank, letter in enumerate("kMGTPE", 1)
}
_POWERS_OF_TWO = {f"{letter}i": 10 * rank for rank, letter in enumerate("KMGTPE", 1)}
_NANO = -9
EXACT = Context(prec=MAX_PREC, Emin=MIN_EMIN, Emax=MAX_EMAX)
_MAX_DIGITS = 10_000  # sums that need more would only burn time


class Quantity(Ordered):
    """`digits` times ten to the `exponent`.

    The server holds a quantity either in an int64, which is `compact`, or as a big decimal.
    Only a compact one with no decimal places counts as an integer: `1000m` does not.
    """

    type_name = "kubernetes.Quantity"

    def __init__(self, digits: int, exponent: int = 0, *, compact: bool = True) -> None:
        self.digits = digits
        self.exponent = exponent
        self.compact = compact

    @cached_property
    def key(self) -> Decimal:
        return Decimal(self.digits).scaleb(self.exponent, EXACT)

    def digits_at(self, exponent: int) -> int:
        """The digits for a lower exponent."""
        if self.digits and self.exponent - exponent > _MAX_DIGITS:
            raise CostLimitError
        return self.digits and self.digits * int(10 ** (self.exponent - exponent))


@LIBRARY.function("quantity", str, cost=scan_first)
def parse_quantity(text: str) -> Quantity:
    match = re.fullmatch(_SYNTAX, text)
    if not match or not text:
        raise EvaluationError(_BAD_SYNTAX)
    sign, whole, fraction, suffix = match.groups("")
    has_digits, whole = bool(whole or fraction), whole.lstrip("0") or "0"
    digits = int(Decimal(sign + whole + fraction))
    if suffix in _POWERS_OF_TWO:
        bits = _POWERS_OF_TWO[suffix]
        compact = not fraction and len(whole) + bits * 3 // 10 <= 14
        quantity = Quantity(digits << bits, -len(fraction))
    else:
        quantity = Quantity(digits, _power_of_ten(suffix) - len(fraction))
        compact = len(whole + fraction) <= 18 and quantity.exponent >= _NANO
    if compact:
        return quantity
    if not has_digits:
        raise EvaluationError("unable to parse numeric part of quantity")
    quantity = _rounded_up(quantity)
    if suffix in _POWERS_OF_TWO and abs(quantity.digits) > INT_MAX * 10**-_NANO:
        return Quantity(INT_MAX if digits > 0 else -INT_MAX, compact=False)
    return quantity


def _power_of_ten(suffix: str) -> int:
    if suffix in _POWERS_OF_TEN:
        return _POWERS_OF_TEN[suffix]
    if suffix[0] in "eE":
        with suppress(ValueError):
            return wrapped(parse_int(suffix[1:]), bits=32)
    raise EvaluationError("unable to parse quantity's suffix")


def _rounded_up(quantity: Quantity) -> Quantity:
    """Round away from zero, to a whole number of billionths."""
    if quantity.exponent >= _NANO:
        return Quantity(quantity.digits_at(_NANO), _NANO, compact=False)
    billionths = quantity.key.scaleb(-_NANO, EXACT).to_integral_value(ROUND_UP)
    return Quantity(int(billionths), _NANO, compact=False)


def _sum(sign: int, left: Quantity, right: Quantity | int) -> Quantity:
    right = Quantity(right) if isinstance(right, int) else right
    compact = left.compact and right.compact
    if compact and not right.digits:
        return left
    exponent = right.exponent if compact and not left.digits else min(left.exponent, right.exponent)
    if compact and right.digits == INT_MIN:
        sign = 1  # the server's negation overflows
    terms = [left.digits_at(exponent), sign * right.digits_at(exponent)]
    fits = all(INT_MIN <= number <= INT_MAX for number in (*terms, sum(terms)))
    return Quantity(sum(terms), exponent, compact=compact and fits)


@LIBRARY.method("asInteger", Quantity)
def _as_integer(quantity: Quantity) -> int:
    if quantity.compact and quantity.exponent >= 0 and INT_MIN <= quantity.key <= INT_MAX:
        return quantity.digits_at(0)
    raise EvaluationError("cannot convert value to integer")


@LIBRARY.method("asApproximateFloat", Quantity)
def _as_float(quantity: Quantity) -> float:
    # Go builds a large power of ten from two factors, which shows in the last digit.
    low = quantity.exponent % 32 if quantity.exponent > 0 else 0
    power = float(f"1e{quantity.exponent - low}") * float(f"1e{low}")
    return float(Decimal(quantity.digits)) * power


for _name, _sign in {"add": 1, "sub": -1}.items():
    LIBRARY.method(_name, Quantity, Quantity)(partial(_sum, _sign))
    LIBRARY.method(_name, Quantity, int)(partial(_sum, _sign))
declare_comparisons(LIBRARY, Quantity)
LIBRARY.function("isQuantity", str, cost=scan_first)(succeeds(parse_quantity))
LIBRARY.method("isInteger", Quantity)(succeeds(_as_integer))
LIBRARY.function("sign", Quantity)(lambda quantity: (quantity.digits > 0) - (quantity.digits < 0))
