"""Recognises the networks of MIN and MAX that sorting leaves in the form."""

from itertools import pairwise

from .algebra import apply, is_op
from .form import Expr, Op


def network(numbers: list[Expr]) -> list[Expr]:
    """The numbers in ascending order. The oldest go in first, so that sorts share their work."""
    row = sorted(numbers, key=lambda x: x.rank)
    for end in range(1, len(row)):
        for i in range(end, 0, -1):
            row[i - 1 : i + 1] = (apply(op, row[i - 1], row[i]) for op in (Op.MIN, Op.MAX))
    return row


def unsorted(piles: tuple[Expr, ...]) -> tuple[Expr, ...]:
    """The same numbers in some order, with each pair `min(x, y), max(x, y)` back as `x, y`."""
    loose = list(piles)
    while True:
        highs = {is_op(x, Op.MAX): j for j, x in enumerate(loose)}
        for i, x in enumerate(loose):
            if (pair := is_op(x, Op.MIN)) and pair in highs:
                loose[i], loose[highs[pair]] = pair
                break
        else:
            return tuple(loose)


def is_ascending(piles: tuple[Expr, ...]) -> bool:
    """Whether the piles are `sorted(unsorted(piles))`, whatever those are.

    A network sorts all numbers if it sorts all rows of 0s and 1s. Each bit here is one such row.
    """
    inputs = dict.fromkeys(unsorted(piles))
    if len(inputs) > 12:
        return False
    rows = range(1 << len(inputs))
    bits = {x: sum(1 << row for row in rows if row >> i & 1) for i, x in enumerate(inputs)}

    def of(x: Expr) -> int:
        if x not in bits:
            low, high = is_op(x, Op.MIN), is_op(x, Op.MAX)
            bits[x] = of(low[0]) & of(low[1]) if low else of(high[0]) | of(high[1])
        return bits[x]

    return all(of(x) & ~of(y) == 0 for x, y in pairwise(piles))
