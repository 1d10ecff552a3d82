"""Solving Wythoff's game: closed forms at any size, and a recurrence for the Grundy values."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._base.arguments import Axes, Kind, Position
from ..._base.text import show
from ..._model.method import BY_CELLS, Declined, Method, quickest
from ..._solving.tables import filled, new_grid
from .ruleset import WythoffRules
from .values import WythoffValues

# The core's closed forms cover piles below this.
_CORE_PILES = 2**29


def _smaller(difference: int) -> int:
    """floor(difference * golden ratio), exactly."""
    return (difference + math.isqrt(5 * difference * difference)) // 2


def methods_of(ruleset: WythoffRules) -> list[Method]:
    """The closed forms, and the recurrence."""
    return [WythoffForms(ruleset.misere), WythoffValues(ruleset.misere)]


class WythoffForms(Method):
    """All but the values of the positions that are won."""

    closed_forms = ("outcome", "remoteness", "move")
    tables = ("win", "remoteness", "move")

    def __init__(self, misere: bool) -> None:
        self._misere = misere

    def _lost_pair(self, difference: int) -> tuple[int, int]:
        """The one P-position whose second pile exceeds its first by this much."""
        smaller = _smaller(difference)
        if self._misere and difference < 2:
            smaller = 2 - 2 * difference
        return smaller, smaller + difference

    def _partner(self, pile: int) -> int:
        """The one pile that makes a P-position with this one."""
        if pile < 3:
            return ((1, 0, 2) if self._misere else (0, 2, 1))[pile]
        # `before` pairs have a smaller pile below this one; it is the next such, or else a larger.
        before = _smaller(pile) - pile
        return pile + before + 1 if _smaller(before + 1) == pile else before

    def outcome(self, position: Position) -> bool:
        return bool(self._partner(position[0]) != position[1])

    def winning_moves(self, position: Position) -> Iterator[Position]:
        n, m = position
        pair = self._lost_pair(abs(n - m))
        for move in ((self._partner(m), m), (n, self._partner(n)), pair if n <= m else pair[::-1]):
            if sum(move) < n + m:
                yield move

    def remoteness(self, position: Position) -> int:
        if self.outcome(position):
            return min((1 + self.remoteness(m) for m in self.winning_moves(position)), default=0)
        # The loser can make play visit every smaller P-position: see docs/mathematics.md.
        visits: int = abs(position[0] - position[1])
        if self._misere and visits < 2:
            visits = 1 - visits
        return 2 * visits + self._misere

    def shortest_line(self, position: Position) -> int:
        return self.remoteness(position)

    def move(self, position: Position) -> Position | None:
        if self.outcome(position):
            return quickest(self.winning_moves(position), self.remoteness, self._misere)
        n, m = position
        stalls = ((n - take, m) if n > m else (n, m - take) for take in (1, 2))
        return quickest((m for m in stalls if min(m) >= 0), self.remoteness, self._misere)

    def reason(self, position: Position, move: Position) -> str:
        difference = abs(position[0] - position[1])
        pair = self._lost_pair(difference)
        formula = ""
        if not (self._misere and difference < 2):
            formula = ", whose smaller pile is floor(d × golden ratio)"
        return (
            f"For each difference d between the piles there is just one P-position{formula}. "
            f"For d = {show(difference)} it is {show(pair)}."
        )

    def value(self, position: Position) -> int | Declined:
        return Declined("no formula gives it") if self.outcome(position) else 0

    def table(self, corner: Position, kind: Kind, axes: Axes) -> NDArray[Any] | Declined:
        if max(corner) < _CORE_PILES:
            return filled(partial(_core.wythoff_table, self._misere), new_grid(kind, axes))
        return self._win_table(axes) if kind == "win" else BY_CELLS

    def _win_table(self, axes: Axes) -> NDArray[np.bool_]:
        """For piles past the core's. A row has one P-position, so the shorter axis is walked."""
        table = np.ones([len(axis) for axis in axes], np.bool_)
        rows, columns = sorted(axes, key=len)
        view = table if rows is axes[0] else table.T
        for row, pile in enumerate(rows):
            if (partner := self._partner(pile)) in columns:
                view[row, columns.index(partner)] = False
        return table
