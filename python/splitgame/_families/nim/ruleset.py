"""Nim, by Bouton's rule."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._base.arguments import Axes, Kind, Position, below
from ..._base.listing import INT32_LIMIT
from ..._model.periods import Proof
from ..._model.ruleset import Tickets, replaced
from ..._results.period import ArithmeticPeriod, Period
from ..._results.rule import Rule
from ..._solving.tables import filled, new_grid, nim_sum_table
from ..heaps.digits import LEAVE_NONE, LEAVE_ONE, DigitCycle, DigitRules, Take
from ..heaps.methods import nim_sum, nim_sum_reason
from ..misere.methods import HeapTheory

_DIGIT = LEAVE_NONE | LEAVE_ONE


@dataclass(frozen=True)
class NimRules(DigitRules):
    """The rules of `Nim`."""

    label = "Nim"
    spelling = "nim"

    def name(self) -> str:
        return "Nim"

    def move_rule(self) -> str:
        return "A move takes any number from one heap."

    def digit(self, take: int) -> int:
        return _DIGIT if take else 0

    def takes_up_to(self, heap: int) -> Iterator[Take]:
        return (Take(take, _DIGIT) for take in range(1, heap + 1))

    @property
    def largest_take(self) -> None:
        return None

    @property
    def digit_cycle(self) -> DigitCycle:
        return DigitCycle(1, 1)

    @property
    def all_digits(self) -> int:
        return _DIGIT

    def remains_count(self, heap: int) -> int:
        return heap

    def remains_tickets(self, heap: int) -> Tickets:
        return Tickets(heap, lambda rest: (rest,))

    def sample_position(self) -> Position:
        return 3, 4, 5


class NimSolver(HeapTheory[NimRules]):
    """Closed forms, at any size."""

    def _is_endgame(self, position: Position) -> bool:
        """Whether misère play has turned the usual rule round."""
        return self.ruleset.misere and max(position) <= 1

    def value(self, position: Position) -> int:
        return nim_sum(position) ^ self._is_endgame(position)

    def _options_worth(self, position: Position, value: int) -> Iterator[Position]:
        change = nim_sum(position) ^ value
        for index, heap in enumerate(position):
            for rest in (
                (heap ^ change, heap ^ change ^ 1) if self.ruleset.misere else (heap ^ change,)
            ):
                if rest < heap and self.value(move := replaced(position, index, (rest,))) == value:
                    yield move

    def winning_options(self, position: Position) -> Iterator[Position]:
        return self._options_worth(position, 0)

    def move_to_value(self, position: Position, value: int) -> Position:
        return next(self._options_worth(position, value))

    def remoteness(self, position: Position) -> int:
        # The loser can make both players take one coin at a time: see docs/mathematics.md.
        if not self.value(position):
            return int(sum(position) - (self.ruleset.misere and not self._is_endgame(position)))
        return min((1 + self.remoteness(m) for m in self.winning_options(position)), default=0)

    def shortest_line(self, position: Position) -> int:
        return self.remoteness(position)

    def best_move(self, position: Position) -> Position | None:
        if self.value(position) or not any(position):
            return self.best_of(self.winning_options(position))
        _, index = min((heap & -heap, index) for index, heap in enumerate(position) if heap)
        return replaced(position, index, (position[index] - 1,))

    def reason(self, position: Position) -> str:
        if self.ruleset.misere and sum(heap > 1 for heap in position) <= 1:
            if self._is_endgame(position):
                return "Only heaps of 1 are left, and whoever faces an odd number takes the last."
            return "Just one heap has more than 1, so a move can leave an odd number of heaps of 1."
        return nim_sum_reason(position, "the heaps")

    def fill(self, kind: Kind, axes: Axes) -> NDArray[Any]:
        corner = [axis[-1] for axis in axes]
        by_xor = kind in ("win", "grundy")
        if (max(corner) if by_xor else sum(corner) + 1) >= INT32_LIMIT:
            return super().fill(kind, axes)
        if not by_xor:
            return filled(partial(_core.nim_table, self.ruleset.misere), new_grid(kind, axes))
        table = nim_sum_table(kind, axes, _sizes)
        if self.ruleset.misere:
            table[tuple(slice(len(below(axis, 2))) for axis in axes)] ^= True
        return table

    def find_rule(self, limit: int) -> Rule | None:
        losing = bytes([0, 1, 0] if self.ruleset.misere else [1, 0])
        argument = (
            "Proved for every size: any larger heap can be cut down to that in one move. "
            "For several heaps, see explain."
        )
        proof = Proof(len(losing) - 1, 1, len(losing) - 1)
        return (
            Rule(self.ruleset.about(), proof, losing, argument=argument)
            if proof.through <= limit
            else None
        )

    def nim_size(self, heap: int) -> int:
        return heap

    def arithmetic_period(self, limit: int) -> ArithmeticPeriod | None:
        # In misère play the heaps 0 and 1 trade values.
        start = 2 * self.ruleset.misere
        return ArithmeticPeriod(start, 1, 1) if limit > start else None

    def period(self, limit: int) -> Period | None:
        return None  # no two heaps have the same value


def _sizes(heaps: range) -> NDArray[np.int32]:
    return np.arange(heaps[0], heaps[-1] + 1, min(heaps.step, heaps[-1] + 1), dtype=np.int32)
