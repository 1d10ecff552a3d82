"""The least and the most that an expression can be, from those of its parts."""

import math
from collections.abc import Iterable

from .form import Const, Expr, Linear, Op

INF = math.inf
FAR = 2**256  # bounds past this are dropped, so that they always convert to floats


def terms_of(x: Expr) -> tuple[int, tuple[tuple[Expr, int], ...]]:
    """Any expression as a constant and terms, as a `Linear` has them."""
    if type(x) is Linear:
        return x.constant, x.terms
    return (x.value, ()) if type(x) is Const else (0, ((x, 1),))


def gap_bounds(x: Expr, y: Expr, sign: int = -1) -> tuple[float, float]:
    """Bounds on `x + sign * y`, without making it."""
    (constant, terms), (other, others) = terms_of(x), terms_of(y)
    factors = dict(terms)
    for term, factor in others:
        factors[term] = factors.get(term, 0) + sign * factor
    return sum_bounds(constant + sign * other, factors.items())


def sum_bounds(constant: int, terms: Iterable[tuple[Expr, int]]) -> tuple[float, float]:
    """Bounds on a constant plus some terms."""
    low: float = constant
    high: float = constant
    for term, factor in terms:
        if abs(constant) > FAR or abs(factor) > FAR:
            return -INF, INF
        if factor:
            low += factor * (term.low if factor > 0 else term.high)
            high += factor * (term.high if factor > 0 else term.low)
    return low, high


def bounds_of(op: Op, args: tuple[Expr, ...]) -> tuple[float, float]:
    """Bounds on an operation."""
    x, y = args[0], args[-1]
    if op >= Op.NONNEGATIVE:
        return 0, 1
    if op is Op.IF:
        return min(args[1].low, y.low), max(args[1].high, y.high)
    if op is Op.MIN:
        return min(x.low, y.low), min(x.high, y.high)
    if op is Op.MAX:
        floor = 0 if min(x.low, y.low) < 0 and gap_bounds(x, y, 1) == (0, 0) else -INF
        return max(x.low, y.low, floor), max(x.high, y.high)
    if op in (Op.GCD, Op.ISQRT, Op.BIT_LENGTH, Op.BIT_COUNT):
        return 0, INF
    if op is Op.MOD and y.low >= 0:
        return 0, max(y.high - 1, 0)
    if op is Op.FLOORDIV and y.low == y.high > 0:
        return (x.low if x.low == -INF else x.low // y.low), (
            x.high if x.high == INF else x.high // y.low
        )
    if op is Op.AND and max(x.low, y.low) >= 0:
        return 0, min(arg.high for arg in args if arg.low >= 0)
    if min(x.low, y.low) < 0:
        return (0 if op is Op.MUL and x is y else -INF), INF
    if op is Op.MUL:
        return x.low * y.low, INF
    if op in (Op.POW, Op.LSHIFT):
        return min(x.low, 1), INF
    return 0, (x.high if op in (Op.FLOORDIV, Op.RSHIFT) else INF)
