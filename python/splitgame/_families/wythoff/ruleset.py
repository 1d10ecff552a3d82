"""Wythoff's game."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._base.arguments import Axes, Kind, Position
from ..._base.settings import require_bytes
from ..._base.text import show
from ..._base.work import State
from ..._model.ruleset import Ruleset, Step, Tickets, in_turn
from ..._solving.solver import Solver
from ..._solving.tables import filled, new_grid
from .values import WythoffValues

# The core's closed forms cover piles below this.
_CORE_PILES = 2**29


def _smaller(difference: int) -> int:
    """floor(difference * golden ratio), exactly."""
    return (difference + math.isqrt(5 * difference * difference)) // 2


@dataclass(frozen=True)
class WythoffRules(Ruleset):
    """The rules of `Wythoff`."""

    label = "Wythoff"
    piles = 2
    spelling = "wythoff"

    def name(self) -> str:
        return "Wythoff’s game"

    def move_rule(self) -> str:
        return "A move takes any number from one pile, or the same number from both."

    def options(self, position: Position) -> Iterator[Position]:
        n, m = position
        yield from ((rest, m) for rest in range(n))
        yield from ((n, rest) for rest in range(m))
        yield from ((n - take, m - take) for take in range(1, min(n, m) + 1))

    def move_count(self, position: Position) -> int:
        return int(sum(position) + min(position))

    def tickets(self, position: Position) -> Tickets:
        n, m = position
        both = Tickets(min(n, m), lambda index: (n - index - 1, m - index - 1))
        return in_turn(
            [Tickets(n, lambda rest: (rest, m)), Tickets(m, lambda rest: (n, rest)), both]
        )

    def canonical(self, position: Position) -> Position:
        return max(position), min(position)

    def describe(self, position: Position, move: Position) -> Step | None:
        if len(move) != 2 or min(move) < 0:
            return None
        takes = (position[0] - move[0], position[1] - move[1])
        take = max(takes)
        if take <= 0 or min(takes) not in (0, take):
            return None
        if min(takes):
            return Step(move, f"take {show(take)} from both piles", None, take)
        index = takes.index(take)
        text = f"take {show(take)} from the pile of {show(position[index])}"
        return Step(move, text, index, take, (move[index],))


class WythoffSolver(Solver[WythoffRules]):
    """Closed forms at any size, and a recurrence for the Grundy values."""

    def __init__(self, ruleset: WythoffRules) -> None:
        super().__init__(ruleset)
        self._values = WythoffValues(ruleset.misere)

    def _lost_pair(self, difference: int) -> tuple[int, int]:
        """The one P-position whose second pile exceeds its first by this much."""
        smaller = _smaller(difference)
        if self.ruleset.misere and difference < 2:
            smaller = 2 - 2 * difference
        return smaller, smaller + difference

    def _partner(self, pile: int) -> int:
        """The one pile that makes a P-position with this one."""
        if pile < 3:
            return ((1, 0, 2) if self.ruleset.misere else (0, 2, 1))[pile]
        # `before` pairs have a smaller pile below this one; it is the next such, or else a larger.
        before = _smaller(pile) - pile
        return pile + before + 1 if _smaller(before + 1) == pile else before

    def is_winning(self, position: Position) -> bool:
        return bool(self._partner(position[0]) != position[1])

    def winning_options(self, position: Position) -> Iterator[Position]:
        n, m = position
        pair = self._lost_pair(abs(n - m))
        for move in ((self._partner(m), m), (n, self._partner(n)), pair if n <= m else pair[::-1]):
            if sum(move) < n + m:
                yield move

    def remoteness(self, position: Position) -> int:
        if self.is_winning(position):
            return min((1 + self.remoteness(m) for m in self.winning_options(position)), default=0)
        # The loser can make play visit every smaller P-position: see docs/mathematics.md.
        visits: int = abs(position[0] - position[1])
        if self.ruleset.misere and visits < 2:
            visits = 1 - visits
        return 2 * visits + self.ruleset.misere

    def shortest_line(self, position: Position) -> int:
        return self.remoteness(position)

    def best_move(self, position: Position) -> Position | None:
        if self.is_winning(position):
            return self.best_of(self.winning_options(position))
        n, m = position
        stalls = ((n - take, m) if n > m else (n, m - take) for take in (1, 2))
        return self.best_of(move for move in stalls if min(move) >= 0)

    def reason(self, position: Position) -> str:
        difference = abs(position[0] - position[1])
        pair = self._lost_pair(difference)
        formula = ""
        if not (self.ruleset.misere and difference < 2):
            formula = ", whose smaller pile is floor(d × golden ratio)"
        return (
            f"For each difference d between the piles there is just one P-position{formula}. "
            f"For d = {show(difference)} it is {show(pair)}."
        )

    def value(self, position: Position) -> int:
        return self._values.at(max(position), min(position)) if self.is_winning(position) else 0

    def fill(self, kind: Kind, axes: Axes) -> NDArray[Any]:
        if kind == "grundy":
            return self._value_table(axes)
        if max(axis[-1] for axis in axes) < _CORE_PILES:
            return filled(partial(_core.wythoff_table, self.ruleset.misere), new_grid(kind, axes))
        return self._win_table(axes) if kind == "win" else super().fill(kind, axes)

    def state(self) -> State:
        return self._values.state()

    def restore(self, state: State) -> None:
        self._values.restore(state)

    def _value_table(self, axes: Axes) -> NDArray[np.int32]:
        n, m = (axis[-1] for axis in axes)
        solved = self._values.covering(max(n, m), min(n, m))
        window = tuple(slice(axis[0], axis[-1] + 1, axis.step) for axis in axes)
        wanted = (solved.T if n < m else solved)[window]
        if wanted.size == solved.size:  # it is never written again, so the table may share it
            return wanted
        require_bytes("the table, with Wythoff's recurrence,", wanted.nbytes + solved.nbytes)
        return wanted.copy()

    def _win_table(self, axes: Axes) -> NDArray[np.bool_]:
        """For piles past the core's. A row has one P-position, so the shorter axis is walked."""
        table = np.ones([len(axis) for axis in axes], np.bool_)
        rows, columns = sorted(axes, key=len)
        view = table if rows is axes[0] else table.T
        for row, pile in enumerate(rows):
            if (partner := self._partner(pile)) in columns:
                view[row, columns.index(partner)] = False
        return table
