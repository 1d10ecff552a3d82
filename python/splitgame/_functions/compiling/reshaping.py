"""Cuts a form's loops into pieces, so that as many as can be yield moves in equal steps.

The moves are a set, so a loop may be parted by statement, or by the ranges of its index.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from ..algebra import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    apply,
    at_least,
    bound_by,
    children,
    is_op,
    negate,
    parts_of,
    slope,
    terms_of,
)
from ..form import Apply, Block, Expr, For, Gather, If, Op, Statement, Var, Yield
from ..ranges import narrowed
from ..sorting import is_ascending, unsorted
from ..substitution import Substitution, consequences, guarded

_MOST_CUTS = 4  # of one loop, one inside another

# A condition, and what expressions become where it holds.
_Case = tuple[Expr, dict[Expr, Expr]]


@dataclass(frozen=True)
class SortedYield(Yield):
    """A move to these piles, once they are sorted."""


def in_sorted_order(step: Yield) -> SortedYield:
    """The move sorted. The piles are put in one order, so that like moves are written alike."""

    def order(pile: Expr) -> tuple[int, int, int, int]:
        newest = max(pile.free, key=lambda var: var.rank, default=None)
        factor = dict(terms_of(pile)[1]).get(newest or pile, 0)
        return newest.rank if newest else 0, len(pile.free), -factor, pile.rank

    return SortedYield(tuple(sorted(unsorted(step.piles), key=order)), step.place)


def reshaped(block: Block, heaps: bool) -> Block:
    """The same moves. Loops with nothing in them go, so the function is trusted to end."""
    steps: list[Statement] = []
    for step in block:
        if isinstance(step, If):
            steps += guarded(step.condition, reshaped(step.body, heaps))
        elif isinstance(step, For) and step.loop.is_range:
            steps += _pieces(For(step.loop, reshaped(step.body, heaps), step.place), _MOST_CUTS)
        elif isinstance(step, For):
            body = reshaped(step.body, heaps)
            steps += [For(step.loop, body, step.place)] if body else []
        elif isinstance(step, Gather):
            steps.append(_without_guards(step))
        elif isinstance(step, Yield) and heaps:
            steps.append(Yield(unsorted(step.piles), step.place))
        elif isinstance(step, Yield) and step.piles[2:] and unsorted(step.piles) != step.piles:
            steps.append(in_sorted_order(step) if is_ascending(step.piles) else step)
        else:
            steps.append(step)
    return tuple(steps)


def _without_guards(step: Gather) -> Statement:
    """A heap that is left out is as good as an empty one."""

    def heaps(block: Block, condition: Expr) -> Iterator[Expr | None]:
        for inner in block:
            if isinstance(inner, If):
                yield from heaps(inner.body, apply(Op.ALL, condition, inner.condition))
            else:
                yield (
                    apply(Op.IF, condition, inner.piles[0], ZERO)
                    if isinstance(inner, Yield)
                    else None
                )

    found = list(heaps(step.body, TRUE))
    return Yield(tuple(filter(None, found)), step.place) if all(found) else step


def _each_in_pieces(block: Block, cuts: int) -> Block:
    steps: list[Statement] = []
    for step in block:
        if isinstance(step, If):
            steps += guarded(step.condition, _each_in_pieces(step.body, cuts))
        elif isinstance(step, For) and step.loop.is_range:
            steps += _pieces(step, cuts)
        else:
            steps.append(step)
    return tuple(steps)


def _pieces(step: For, cuts: int) -> Block:
    loop, count = step.loop, step.loop.count
    assert count is not None
    if len(step.body) != 1:
        return sum((_pieces(For(loop, (one,), step.place), cuts) for one in step.body), ())
    if count.high <= 1 or loop.index not in free_variables(step.body):
        return guarded(at_least(count, ONE), Substitution({loop.index: ZERO}).block(step.body))
    if (narrow := narrowed(step)) != (step,):
        return _each_in_pieces(narrow, cuts)
    (inside,) = step.body
    roots = (inside.condition,) if isinstance(inside, If) else getattr(inside, "piles", ())
    cases = next(_cases(roots, loop.index), None) if cuts else None
    if cases is None:
        return (step,)
    pieces: Block = ()
    for condition, changes in cases:
        body = guarded(condition, Substitution(changes).block(step.body))
        pieces += _pieces(For(loop, body, step.place), cuts - 1)
    return pieces


def _cases(roots: tuple[Expr, ...], index: Var) -> Iterator[list[_Case]]:
    """Ways to part the passes by a linear test, which settles some piece of these expressions."""
    waiting, seen = [x for x in roots if index in x.free and not x.delicate], set()
    if len(roots) > 2 and len(waiting) > 2:
        return  # such as a sort, whose pieces would be many
    for x in waiting:
        if x in seen:
            continue
        seen.add(x)
        waiting += children(x) if index in x.free else ()
        if not isinstance(x, Apply) or not all(map(partial(slope, var=index), x.args)):
            continue
        if x.op is Op.NONNEGATIVE or (x.op > Op.NONNEGATIVE and index not in x.free):
            yield [(side, consequences(side)) for side in (x, negate(x))]
        elif x.op in (Op.MIN, Op.MAX) and index in x.free:
            y, z = x.args
            first = at_least(z, y) if x.op is Op.MIN else at_least(y, z)
            yield [(first, {x: y}), (negate(first), {x: z})]
        elif x.op in (Op.ZERO, Op.NONZERO):
            (y,) = x.args
            zero = x if is_op(x, Op.ZERO) else negate(x)
            above, below = at_least(y, ONE), at_least(ZERO, y, 1)
            level = apply(Op.ALL, negate(above), negate(below))
            apart = {zero: FALSE, negate(zero): TRUE}
            yield [(below, apart), (level, consequences(zero)), (above, apart)]


def expressions_in(block: Block) -> Iterator[Expr]:
    """The outermost expressions of some statements, in order."""
    for step in block:
        if isinstance(step, Yield):
            yield from step.piles
        elif isinstance(step, If | For | Gather):
            yield from [step.condition] if isinstance(step, If) else []
            yield from parts_of(step.loop) if isinstance(step, For) else []
            yield from expressions_in(step.body)


def statements_in(block: Block) -> Iterator[Statement]:
    """Every statement, at any depth."""
    for step in block:
        yield step
        if isinstance(step, If | For | Gather):
            yield from statements_in(step.body)


def free_variables(block: Block) -> frozenset[Var]:
    """The variables from outside that some statements use."""
    own = [
        var for step in statements_in(block) if isinstance(step, For) for var in bound_by(step.loop)
    ]
    return frozenset().union(*[x.free for x in expressions_in(block)]).difference(own)
