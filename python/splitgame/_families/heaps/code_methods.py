"""Solving the heap games whose values may rise for ever: general codes, and all-but games."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._base.arguments import Axes, Kind, Position
from ..._base.errors import LimitError
from ..._base.settings import require_positions
from ..._base.text import show
from ..._model.patterns import Pattern
from ..._results.period import ArithmeticPeriod
from ..._solving.solver import Solver
from . import tables as heap_tables
from .code_sequence import AllButSequence, CodeSequence, RisingSequence
from .codes import CodeRules
from .digit_methods import DigitSolver
from .digits import DigitRules
from .lifting import lifted
from .methods import HeapSolver, Remains, nim_sum
from .subtraction import SubtractionRules
from .subtraction_methods import SubtractionSolver

# Up to here a move to a value is the core's first, whatever pattern has been proved.
_NEVER_LIFTED = 2**12
_LARGEST_BY_VALUES = 2**29


def solver_of_code(ruleset: CodeRules) -> DigitSolver:
    """The solver of octal games, if those digits say all."""
    if ruleset.is_octal:
        return DigitSolver(ruleset)
    values = CodeSequence(ruleset.for_core, ruleset.reach)
    return (SplittingSolver if ruleset.splits else RisingSolver)(ruleset, values)


def solver_of_subtraction(ruleset: SubtractionRules) -> DigitSolver:
    """The solver of a subtraction game, of all but its takes or not."""
    return AllButSolver(ruleset) if ruleset.all_but else SubtractionSolver(ruleset)


class RisingSolver(DigitSolver):
    """By itself it serves the games that never split."""

    # A heap may have as many moves as tokens.
    cheap_remoteness = 2**12

    def __init__(self, ruleset: DigitRules, values: RisingSequence) -> None:
        super().__init__(ruleset, values)
        self._rising = values

    @property
    def _has_theorem(self) -> bool:
        return not (self.ruleset.misere and self.ruleset.splits)

    def arithmetic_period(self, limit: int) -> ArithmeticPeriod | None:
        if not self._has_theorem:
            return Solver.arithmetic_period(self, limit)
        found = self._rising.find_pattern(limit)
        return found and ArithmeticPeriod(found.preperiod, found.period, found.saltus)

    def out_of_reach(self, position: Position) -> bool:
        return HeapSolver.out_of_reach(self, position)

    def _rises(self, heap: int) -> bool:
        """Whether the heaps up to this one prove a saltus."""
        self.heap_value(heap)
        return bool(self._rising.pattern and self._rising.pattern.saltus)

    def remains_worth(self, heap: int, value: int) -> Iterator[Remains]:
        if not self._rises(heap):
            return HeapSolver.remains_worth(self, heap, value)
        lefts = ((rest,) for rest in self._rising.heaps_worth(value))
        return (Remains(left) for left in lefts if self.ruleset.may_remain(heap, left))

    def fill_without_quotient(self, kind: Kind, axes: Axes) -> NDArray[Any]:
        largest = max(axis[-1] for axis in axes)
        # Who wins fits a table even where the values may not.
        by_values = not (self.ruleset.misere and (self.ruleset.splits or len(axes) > 1))
        if kind == "win" and by_values and largest > _LARGEST_BY_VALUES and self._rises(largest):
            return Solver.fill(self, kind, axes)
        return super().fill_without_quotient(kind, axes)


class AllButSolver(RisingSolver, SubtractionSolver):
    """A subtraction game of all but some amounts."""

    def __init__(self, ruleset: SubtractionRules) -> None:
        barred = SubtractionRules(ruleset.takes, misere=ruleset.misere)
        super().__init__(ruleset, AllButSequence(barred.packer(), barred.largest_take))

    @property
    def _has_theorem(self) -> bool:
        return isinstance(self._rising, AllButSequence) and self._rising.largest is not None


class SplittingSolver(RisingSolver):
    """A code that splits, and is not octal."""

    ruleset: CodeRules

    def __init__(self, ruleset: CodeRules, values: CodeSequence) -> None:
        super().__init__(ruleset, values)
        self._sequence = values

    def _searchable(self, position: Position) -> Position:
        # Between two of a heap's moves the core may try each smaller number.
        require_positions("the search", max(position))
        return super()._searchable(position)

    def shortest_line(self, position: Position) -> int:
        ruleset = self.ruleset
        most, parts = ruleset.largest_take, ruleset.most_parts
        if most is None or parts is None:
            return 0
        # A heap stays live once it has a move that is not into equal parts.
        dead = most + parts * parts
        if all(len(set(left)) == 1 and left[1:] for left in ruleset.remains(dead + 1)):
            return 0
        return sum(max(0, heap - dead) // (most + parts * dead) for heap in position)

    def remains_worth(self, heap: int, value: int) -> Iterator[Remains]:
        if heap > (most := self._sequence.always_solved):
            raise LimitError(
                f"the winning moves of {self.ruleset.written()} are listed for heaps up to "
                f"{most:,}, not {show(heap)}; best_move finds one at any size"
            )
        return map(Remains, self._sequence.moves_worth(heap, value))

    def _lifting(self, heap: int) -> Pattern | None:
        """The pattern, if the moves of this heap come from its proof."""
        self.heap_value(heap)
        pattern = self._sequence.pattern
        # By twice what its proof needs, a pattern has been found whatever was asked before.
        return pattern if pattern and heap > max(_NEVER_LIFTED, 2 * pattern.through) else None

    def first_worth(self, heap: int, value: int) -> tuple[int, ...]:
        pattern = self._lifting(heap)
        if pattern is None:
            return next(self._sequence.moves_worth(heap, value))
        if pattern.saltus:
            return self._sequence.rising.move(heap, value)
        small = pattern.stand_in(heap)
        return next(
            grown
            for left in self._sequence.moves_worth(small, value)
            for grown in lifted(self.ruleset, heap, left, heap - small)
            if nim_sum(list(map(self.heap_value, grown))) == value
        )

    def parts_at_most(self, heap: int) -> int:
        return max(1, min(self.ruleset.most_parts or heap, heap))

    def fill_without_quotient(self, kind: Kind, axes: Axes) -> NDArray[Any]:
        largest = max(axis[-1] for axis in axes)
        if kind == "move" and (
            len(axes) + self.parts_at_most(largest) > _core.MOST_PILES
            if self.ruleset.misere
            else self._lifting(largest)
        ):
            return Solver.fill(self, kind, axes)
        return super().fill_without_quotient(kind, axes)

    def _move_table(self, axes: Axes, largest: int) -> NDArray[np.int32]:
        sequence, most = self._sequence, self.parts_at_most(largest)
        highest = int(sequence.read(range(largest + 1)).max())
        # The first move to a value seldom has many more parts than the code asks for.
        parts = min(most, self.ruleset.last_column + 2)
        while True:
            try:
                return heap_tables.move_table(sequence.choose, sequence.read, highest, parts, axes)
            except LimitError:
                if parts == most:
                    raise
                parts = min(most, 4 * parts)
