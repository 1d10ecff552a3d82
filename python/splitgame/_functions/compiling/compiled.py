"""A user's function, read, compiled and compared with itself; or the reason that it cannot be."""

import math
from collections.abc import Callable
from functools import cached_property
from itertools import combinations
from typing import Any

from ... import _core
from ..._base.arguments import Kind, Position
from ..._base.text import show
from ..algebra import apply, at_least, children, is_op, slope
from ..evaluate import FailedError, moves, value
from ..form import Block, Expr, Final, For, Form, If, Op, Statement, UnreadableError, Var, Yield
from ..programs import Lister, Program
from ..reader import read_heap_moves, read_moves
from ..reading.outside import Outside
from ..samples import called, sample_positions
from ..substitution import Substitution, consequences
from .program import program_of
from .reshaping import in_sorted_order, reshaped
from .safety import Safety, examine

_MOST_LISTED = 1500  # numbers, in all the positions that are compared
_LARGEST_LEAST_PILE = 2**61

Moves = Callable[[Position], Any]


def _all_sorted(block: Block) -> Block:
    steps: list[Statement] = []
    for step in block:
        if isinstance(step, If):
            step = If(step.condition, _all_sorted(step.body))
        elif isinstance(step, For):
            step = For(step.loop, _all_sorted(step.body), step.place)
        steps.append(in_sorted_order(step) if isinstance(step, Yield) else step)
    return tuple(steps)


def _least_moves(block: Block, piles: dict[Var, int]) -> int:
    counts = [0]
    for step in block:
        if isinstance(step, If) and _is_quick(step.condition) and value(step.condition, piles):
            counts.append(_least_moves(step.body, piles))
        elif isinstance(step, For) and step.loop.is_range and step.loop.count:
            parts = getattr(step.body[0], "piles", ())
            moving = any((slope(x, step.loop.index) or (0,))[0] for x in parts)
            if moving and _is_quick(step.loop.count):  # but moves in another order may be the same
                counts.append(value(step.loop.count, piles) // math.factorial(len(parts)))
    return max(counts)


def _is_quick(x: Expr) -> bool:
    """Whether an expression is quick to work out, however large the piles."""
    waiting, seen = [x], {x}
    for part in waiting:
        if isinstance(part, Final) or is_op(part, Op.POW) or is_op(part, Op.LSHIFT):
            return False
        waiting += set(children(part)) - seen
        seen.update(children(part))
    return True


class Compiled:
    """One reading of a function. With `piles` None it is a heap game's.

    `options(position)` gives the function's own moves, checked. Either `form` is trusted, or it is
    None and `refusal` says why.
    """

    def __init__(
        self, function: Callable[..., Any], options: Moves, piles: int | None, least: int
    ) -> None:
        self._outside, self._least, self._heaps = Outside(), least, piles is None
        self.form: Form | None = None
        self.refusal: UnreadableError | None = None
        try:
            if piles is None:
                form = read_heap_moves(function, self._outside)
            elif 0 < piles <= _core.RULE_PILES and least < _LARGEST_LEAST_PILE:
                form = read_moves(function, piles, least, self._outside)
            else:
                raise UnreadableError(
                    f"only games of 1 to {_core.RULE_PILES} piles, from below 2**61, are compiled"
                )
            self._piles, body = form.piles, reshaped(form.body, self._heaps)
            self._proved = (
                Safety(body, False, False) if self._heaps else examine(body, form.piles, least)
            )
            self.program = program_of(self._proved, form.piles, least, heaps=self._heaps)
            self._compare(form, options)
            self.form = form
        except UnreadableError as error:
            self.refusal = error.with_traceback(None)
        except RecursionError:
            self.refusal = UnreadableError("its expressions are nested too deeply; use loops")

    def is_current(self) -> bool:
        """Whether all that the function took from outside is still as it was."""
        return self._outside.unchanged()

    def trusted_form(self) -> Form:
        """The form, or else UnreadableError."""
        if self.form is None:
            assert self.refusal is not None
            raise UnreadableError(self.refusal.reason, self.refusal.place)
        return self.form

    def least_moves(self, position: Position) -> int:
        """At least this many moves exist, as one loop's bounds show."""
        if self.form is None:
            return 0
        return _least_moves(self._proved.body, dict(zip(self._piles, position, strict=True)))

    def program_for(self, kind: Kind, symmetric: bool) -> Program:
        """The quickest program. Sorting costs more than it saves for two piles, or for rays."""
        plain = self.program
        quicker = plain.only_rays or plain.piles < 3 or (plain.factored and kind == "win")
        return self._symmetric if symmetric and kind != "move" and not quicker else plain

    @cached_property
    def _symmetric(self) -> Program:
        ascending = [at_least(y, x) for x, y in combinations(self._piles, 2)]
        body = Substitution(consequences(apply(Op.ALL, *ascending))).block(self._proved.body)
        proved = self._proved._replace(body=_all_sorted(body))
        return program_of(proved, self._piles, self._least, symmetric=True)

    def _compare(self, form: Form, options: Moves) -> None:
        """The core goes first at each position, so the function is not called where it is slow."""
        lister, allowance, agreed = Lister(self.program), _MOST_LISTED, 0
        stuck: Position | None = None
        for position in sample_positions(len(form.piles), max(self._least, self._heaps)):
            listing = lister.moves(position, max(allowance, 0) // 3 + 60)
            if listing.moves is None and not listing.trouble:
                continue
            theirs = called(options, position)
            if listing.moves is None:
                stuck = stuck or (position if theirs is not None else None)
                continue
            allowance -= len(listing.moves) * (len(position) + 1)
            if theirs is None or self._as_set(theirs) != self._as_set(listing.moves):
                raise UnreadableError(
                    f"at {show(position)} the function does not do what its source seems to say; "
                    "it should depend only on its piles and on constants"
                )
            agreed += 1
        if stuck:
            _explain_failure(form, stuck, agreed)

    def _as_set(self, moves: list[Position]) -> set[Position]:
        if self._heaps:
            return {tuple(sorted(filter(None, move))) for move in moves}
        return set(moves)


def _explain_failure(form: Form, position: Position, agreed: int) -> None:
    """The program gave up where the function did not. Large numbers excuse that, if not always."""
    try:
        for _ in moves(form, position):
            pass
    except FailedError as error:
        if not error.fail.rounding:
            raise UnreadableError(error.fail.reason, error.fail.place) from None
    if not agreed:
        raise UnreadableError("its numbers do not fit in 64 bits; keep them smaller")
