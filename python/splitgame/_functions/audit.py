"""Checks cells of a compiled result against the cells of the moves that the function gives.

Whichever fast path made a cell, it must obey the recurrence. Only the time taken depends on the
clock, and so which cells are checked.
"""

import math
import random
import time
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from .._base import budgets
from .._base.arguments import Axes, Kind, Position
from .._base.text import show
from .compiling.comparison import MismatchError
from .cost import passes_at
from .form import Form

_SECONDS_A_PASS = 10**-6
_LEAST_SECONDS = 10**-4  # that are worth starting on
_MOST_PASSED_OVER = 24  # cells in a row that cost too much


class SolvedCells(NamedTuple):
    """What was solved. A number is 1 or 0 for wins; for moves it is the remoteness."""

    axes: Axes
    cell: Callable[[Position], int | None]  # None if it is not at hand
    after: Callable[[Position], int | None]  # the number of what a move leaves
    chosen: Callable[[Position], Position | None] | None = None  # in a table of moves


class Audit:
    """Audits one kind of answer of one program, for a few percent of the time that solving took."""

    def __init__(
        self,
        form: Form,
        probes: Iterable[Position],
        options: Callable[[Position], Iterable[Position]],
        kind: Kind,
        misere: bool,
    ) -> None:
        self._form, self._options, self._kind, self._misere = form, options, kind, misere
        self._waiting = list(probes)  # until a result reaches them
        self._seconds = budgets.FIRST_AUDIT
        self._random = random.Random(0)

    def is_due(self, seconds_solving: float) -> bool:
        """Earn a share of some time, and say whether there is now enough to spend."""
        self._seconds += budgets.AUDIT_SHARE * seconds_solving
        return self._seconds >= _LEAST_SECONDS

    def check(self, result: SolvedCells) -> None:
        """Raise MismatchError if a cell is found to be wrong."""
        start, earned = time.perf_counter(), self._seconds
        # A branch that nothing has tried yet may take as long as the solving did.
        for position in [p for p in self._waiting if all(map(range.__contains__, result.axes, p))]:
            left = earned / budgets.AUDIT_SHARE - (time.perf_counter() - start)
            if self._checked(result, position, left):
                self._waiting.remove(position)
        passed_over = 0
        for position in self._cells(result.axes):
            left = earned - (time.perf_counter() - start)
            if left <= 0 or passed_over > _MOST_PASSED_OVER:
                break
            passed_over = 0 if self._checked(result, position, left / 2) else passed_over + 1
        self._seconds = min(0, earned - (time.perf_counter() - start))

    def _cells(self, axes: Axes) -> Iterator[Position]:
        """The last cell, then as many as there are. Small ones cost less, and come oftener."""
        yield tuple(axis[-1] for axis in axes)
        chance = self._random.random
        for _ in range(min(math.prod(map(len, axes)), 2**40) - 1):
            scale = chance() ** 2
            yield tuple(axis[int((len(axis) - 1) * scale * chance() + chance())] for axis in axes)

    def _checked(self, result: SolvedCells, position: Position, seconds: float) -> bool:
        most = int(seconds / _SECONDS_A_PASS)
        if most <= 0 or passes_at(self._form, position, most) is None:
            return False
        if (own := result.cell(position)) is None:
            return False
        try:
            moves = list(self._options(position))
        except Exception as error:
            raise MismatchError(f"at {show(position)} the function raises {error!r}") from None
        numbers = list(map(result.after, moves))
        right = self._follows(own, set(numbers))
        if right and result.chosen:
            move = result.chosen(position)
            right = numbers[moves.index(move)] in (None, own - 1) if move in moves else not moves
            right = right and (move is None) == (not moves)
        if not right:
            raise MismatchError(f"its compiled result at {show(position)} does not fit its moves")
        return True

    def _follows(self, own: int, after: set[int | None]) -> bool:
        """Whether a cell can follow from those of its moves, of which some may be unknown."""
        known, is_open = {number for number in after if number is not None}, None in after
        if not after:
            return own == (self._misere if self._kind in ("win", "grundy") else 0)
        if self._kind in ("win", "grundy"):
            reached = is_open or (own <= len(known) and known.issuperset(range(own)))
            return reached and (own not in known or (self._kind == "win" and own == 1))
        lost = [number for number in known if number % 2 == self._misere]
        if own % 2 == self._misere:
            fits = not lost and max(known, default=-1) < own
        else:
            fits = min(lost, default=own) >= own - 1
        return own > 0 and fits and (is_open or own - 1 in known)
