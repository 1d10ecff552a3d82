"""Positions chosen from a form, at which a slip in reading or compiling it would show.

They are found by a short search, which may miss a branch whose condition is hard to meet.
"""

import math
from collections.abc import Iterator
from itertools import pairwise, starmap
from typing import NamedTuple, assert_never

from .._base.arguments import Position
from .algebra import FALSE, ZERO, add, apply, at_least, children, equal, final, negate, variable
from .bounds import terms_of
from .form import Apply, Block, Expr, Fail, For, Form, Gather, If, Loop, Op, Predicate, Var, Yield
from .substitution import Substitution
from .witnesses import Wish, Witnesses, holds

_SMALL = 4  # the smallest positions lie on both sides of any constant up to this
_LARGE = 16  # and the scattered ones lie well past any up to this
_MOST_CONSTANTS = 24


class _Route(NamedTuple):
    """What holds on the way to a statement, of the piles and of the passes of its loops."""

    wishes: tuple[Wish, ...]
    passes: tuple[Var, ...]

    def given(self, *wishes: Wish) -> "_Route":
        return _Route(self.wishes + wishes, self.passes)


def probes(form: Form | Predicate, least: int) -> tuple[Position, ...]:
    """Positions that reach each branch and `yield`, and lie on both sides of each threshold.

    Others lie beside the constants of the function, in case the form has lost their branch. The
    smallest come first. They are the same on every run.
    """
    search, goals = Witnesses(form.piles, least), _Goals()
    if isinstance(form, Predicate):
        goals.of_block((*form.checks, If(form.condition, ())), _Route((), ()))
    else:
        goals.of_block(form.as_read or form.body, _Route((), ()))
    found = {search.find(*way) for way in dict.fromkeys(goals.branches)}
    for way, beside, sides in dict.fromkeys(goals.edges):
        tries = (way.given(*more, side) for more in dict.fromkeys((beside, ())) for side in sides)
        found.add(next(filter(None, starmap(search.find, tries)), None))
    found.update(_beside_constants(form.constants, len(form.piles), least))
    return tuple(sorted(filter(None, found), key=lambda position: (sum(position), position)))


class _Goals:
    def __init__(self) -> None:
        self.branches: list[_Route] = []
        self.edges: list[tuple[_Route, tuple[Wish, ...], tuple[Wish, ...]]] = []
        self._plain: dict[Expr, bool] = {}

    def _is_plain(self, x: Expr) -> bool:
        """Whether an expression has only small constants."""
        if x not in self._plain:
            constant, terms = terms_of(x)
            small = all(abs(number) <= _SMALL for number in (constant, *dict(terms).values()))
            self._plain[x] = small and all(map(self._is_plain, children(x)))
        return self._plain[x]

    def of_block(self, block: Block, way: _Route) -> None:
        for step in block:
            match step:
                case If():
                    self._of_expression(step.condition, way, (), set())
                    inside = way.given(holds(step.condition))
                    self.branches += inside, way.given(holds(step.condition, False))
                    self.of_block(step.body, inside)
                case For():
                    self._of_loop(step, way)
                case Gather():
                    self.of_block(step.body, way)
                case Yield() | Fail():
                    self.branches.append(way)
                    for pile in step.piles if isinstance(step, Yield) else ():
                        self._of_expression(pile, way, (), set())
                case _:
                    assert_never(step)

    def _of_loop(self, step: For, way: _Route) -> None:
        loop, body = step.loop, step.body
        number, until, wishes = loop.index, loop.until, []
        if loop.carried:
            number = variable("pass", 0)
            so_far = Loop(loop.index, number, FALSE, loop.carried)
            now = Substitution(
                {loop.index: number} | {c.var: final(so_far, c.var) for c in loop.carried}
            )
            until, body = now(until), now.block(body)
        if loop.count:
            self._of_expression(loop.count, way, (), set())
            wishes.append(holds(at_least(loop.count, number, 1)))
        if until is not FALSE:
            went_on = negate(Substitution({number: add(number, -1)})(until))
            wishes.append(holds(apply(Op.ANY, equal(number, ZERO), went_on)))
        inside = _Route((*way.wishes, *wishes), (*way.passes, number))
        self._of_expression(until, inside, (), set())
        self.of_block(body, inside)

    def _of_expression(
        self, x: Expr, way: _Route, beside: tuple[Wish, ...], seen: set[Expr]
    ) -> None:
        """The edges of the tests in `x`. `beside` says where its value matters."""
        if x in seen or self._is_plain(x):
            return
        seen.add(x)
        parts = children(x)
        op = x.op if isinstance(x, Apply) else None
        if op in (Op.NONNEGATIVE, Op.ZERO, Op.NONZERO) and _has_threshold(parts[0]):
            # Each side is tried at the edge itself, and failing that anywhere.
            near = [(0, 0), (0, math.inf if op is Op.NONNEGATIVE else 0)]
            for spans in (near, [(-1, -1), (-math.inf, -1)]):
                sides = tuple(dict.fromkeys(Wish(parts[0], *span) for span in spans))
                self.edges.append((way, beside, sides))
        elif op in (Op.MIN, Op.MAX) and any(map(_has_threshold, parts)):
            apart = at_least(parts[0], parts[1], 1), at_least(parts[1], parts[0], 1)
            self.edges += [(way, beside, (holds(side),)) for side in apart]
        for i, part in enumerate(parts):
            others: tuple[Wish, ...] = ()
            if op in (Op.ALL, Op.ANY):
                others = tuple(holds(y, op is Op.ALL) for y in parts if y is not part)
            elif op is Op.IF and i:
                others = (holds(parts[0], i == 1),)
            self._of_expression(part, way, beside + others, seen)


def _has_threshold(x: Expr) -> bool:
    constant, terms = terms_of(x)
    return abs(constant) > _SMALL or any(
        abs(factor) > _SMALL or any(part.low == part.high > _SMALL for part in children(term))
        for term, factor in terms
    )


def _beside_constants(constants: tuple[int, ...], piles: int, least: int) -> Iterator[Position]:
    sizes = [size for size in dict.fromkeys(map(abs, constants)) if size > least + _SMALL]
    sizes = sizes[:_MOST_CONSTANTS]
    small = tuple(least + 2 + i % 2 for i in range(piles))
    for size in sizes:
        for near in (size - 1, size, size + 1):
            yield (near,) * piles
            yield from ((*small[:i], near, *small[i + 1 :]) for i in range(piles))
        # At a threshold itself, the loops behind it may have no passes yet.
        for far in range(size + size // 8 + 11, size + size // 8 + 14) if size > _LARGE else ():
            yield tuple(far + i * (far % 3) for i in range(piles))
    # Constants that are written side by side may be one position.
    for pair in pairwise(sizes if piles > 1 else ()):
        yield from ((*two, *small[2:]) for two in (pair, pair[::-1]))
