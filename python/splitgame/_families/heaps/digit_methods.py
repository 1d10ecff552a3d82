"""Solving a game of octal digits by its nim-sequence, or where that fails by the search."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._base.arguments import Axes, Kind, Position
from ..._base.errors import LimitError
from ..._base.listing import INT32_LIMIT
from ..._base.settings import require_positions
from ..._base.text import show
from ..._base.work import State, part_of, prefixed
from ..._model.sequence import ALWAYS_SOLVED, NEVER_TAKEN, NimSequence
from ..._results.period import ArithmeticPeriod, Period
from ..._results.rule import Rule
from ..._solving.search import Solution
from ..._solving.solver import Solver
from ..._solving.tables import nim_sum_table
from ..misere.moves import SearchSize
from . import tables as heap_tables
from .code_sequence import RisingSequence
from .digits import LEAVE_ONE, LEAVE_TWO, DigitRules, may_leave
from .methods import HeapSolver, Remains


class DigitSolver(HeapSolver[DigitRules]):
    """The solving that subtraction games, octal games and Grundy's game share."""

    # Up to here the best move on one heap is the quickest win or the longest defence.
    cheap_remoteness = 2**16

    def __init__(self, ruleset: DigitRules, values: RisingSequence | None = None) -> None:
        super().__init__(ruleset)
        self.rule_for, self._moves_for = ruleset.packer(), ruleset.core_moves()
        periodic = ruleset.largest_take is not None
        self._values = values or NimSequence(_core.GRUNDY, self.rule_for, periodic=periodic)
        self._remoteness = NimSequence(_core.REMOTENESS, self.rule_for, periodic=False)

    def heap_value(self, heap: int) -> int:
        ruleset = self.ruleset
        if heap > ALWAYS_SOLVED and not ruleset.splits and not ruleset.live((heap,)):
            return int(ruleset.misere)
        return self._values.at(heap)

    def heap_values(self, heaps: range) -> NDArray[np.int32]:
        return self._values.read(heaps)

    def _lone_heap(self, position: Position) -> int | None:
        """The heap, if all play stays within one; it is 0 if the game is over."""
        if self.ruleset.splits:
            return None
        live = self.ruleset.live(position) or (0,)
        return live[0] if len(live) == 1 else None

    def values_of(self, position: Position) -> list[int] | None:
        if not self.ruleset.misere:
            values = {heap: self.heap_value(heap) for heap in set(position)}
            return list(map(values.__getitem__, position))
        # Misère values do not combine, but heaps that have no move can be left out.
        lone = self._lone_heap(position)
        if lone is None:
            return None
        index = position.index(lone) if lone else 0
        return [self._values.at(lone) if place == index else 0 for place in range(len(position))]

    def solve(self, position: Position) -> Solution:
        heaps = self._searchable(position)
        return self.search.of_heaps(heaps, self._moves_for(max(heaps, default=0)))

    def _searchable(self, position: Position) -> Position:
        """The live heaps, largest first, unless their search is sure to pass a limit."""
        heaps = tuple(sorted(self.ruleset.live(position), reverse=True))
        # Play can use up any choice of the heaps, and each choice leaves another position.
        choices = math.prod(count + 1 for count in Counter(heaps).values())
        require_positions("the search", max(choices, self.shortest_line(heaps)))
        require_positions("the search", self.ruleset.move_count(heaps))
        if heaps and heaps[0] >= NEVER_TAKEN:
            raise LimitError(f"the search stops at heaps of 2**62, and {show(heaps[0])} is past it")
        if self.ruleset.digits_say_all:
            require_positions("the search", self._search_size.of(heaps))
        return heaps

    @cached_property
    def _search_size(self) -> SearchSize:
        return SearchSize(self.ruleset)

    def out_of_reach(self, position: Position) -> bool:
        try:
            self._searchable(position)
        except LimitError:
            return True
        return False

    def remoteness(self, position: Position) -> int:
        heap = self._lone_heap(position)
        return super().remoteness(position) if heap is None else self._remoteness.at(heap)

    def shortest_line(self, position: Position) -> int:
        most = self.ruleset.largest_take
        if most is None or not self.ruleset.all_digits & (LEAVE_ONE | LEAVE_TWO):
            return 0
        if not self.ruleset.splits and self.ruleset.digit(most) & LEAVE_ONE:
            return sum(max(0, heap - 1) // most for heap in position)
        # A move takes at most `most` and adds at most one heap; a dead heap has at most most + 2.
        return sum(max(0, heap - most - 2) // (2 * most + 2) for heap in position)

    def best_move(self, position: Position) -> Position | None:
        heap = self._lone_heap(position)
        if heap is not None and heap <= self.cheap_remoteness:
            return self.best_of(self.ruleset.options(position))
        return super().best_move(position)

    def remains_worth(self, heap: int, value: int) -> Iterator[Remains]:
        for take, digit in self.ruleset.takes_up_to(heap):
            rest = heap - take
            if may_leave(digit, rest) and self.heap_value(rest) == value:
                yield Remains((rest,))
            if digit & LEAVE_TWO:
                yield from (Remains((rest,), parts) for parts in self._parts_worth(rest, value))

    def _parts_worth(self, rest: int, value: int) -> Iterator[range]:
        """The smaller parts of the splits with `value`. Past the preperiod, progressions."""
        parts, proof = self.ruleset.parts(rest), self._values.proof
        periodic, period = (max(proof.preperiod, 1), proof.period) if proof else (parts.stop, 1)
        start, end = 1, min(parts.stop, periodic + period)
        while start < end:  # in growing stretches, since one move is often all that is wanted
            stop = min(end, start + min(256 + 8 * start, 2**20))
            smaller = self._values.read(range(start, stop))
            larger = self._values.read(range(rest - stop + 1, rest - start + 1))[::-1]
            for part in (np.flatnonzero(smaller ^ larger == value) + start).tolist():
                yield range(part, part + 1) if part < periodic else range(part, parts.stop, period)
            start = stop

    def parts_at_most(self, heap: int) -> int:
        """The most heaps that a move leaves of one up to this size."""
        return 1 + self.ruleset.splits

    def fill(self, kind: Kind, axes: Axes) -> NDArray[Any]:
        if len(axes) == 1 and not self.ruleset.splits:
            return self.fill_without_quotient(kind, axes)
        return super().fill(kind, axes)

    def fill_without_quotient(self, kind: Kind, axes: Axes) -> NDArray[Any]:
        ruleset, corner = self.ruleset, tuple(axis[-1] for axis in axes)
        alone = len(axes) == 1 and not ruleset.splits
        by_xor = alone or not ruleset.misere
        if kind in ("win", "grundy") and by_xor:
            return nim_sum_table(kind, axes, self._values.read)
        if kind == "remoteness" and alone:
            return self._remoteness.read(axes[0])
        if max(corner) >= INT32_LIMIT:
            return Solver.fill(self, kind, axes)
        if kind == "move" and by_xor:
            return self._move_table(axes, max(corner))
        if not ruleset.splits and heap_tables.box_pays(kind, axes):
            return heap_tables.box_table(self.rule_for(max(corner)), kind, axes)
        self._searchable(corner)
        moves, parts = self._moves_for(max(corner)), self.parts_at_most(max(corner))
        return self.search.heap_table(moves, parts, kind, axes)

    def _move_table(self, axes: Axes, largest: int) -> NDArray[np.int32]:
        alone = np.empty(0, np.int32)
        if not self.ruleset.splits:
            alone = self._remoteness.read(range(min(largest, self.cheap_remoteness) + 1))
        prefix, parts = self._values.prefix(largest), self.parts_at_most(largest)
        choose = partial(heap_tables.choose_by_digits, self.rule_for(largest), prefix, alone)
        highest = int(prefix.values.max())
        return heap_tables.move_table(choose, self._values.read, highest, parts, axes)

    @property
    def _has_theorem(self) -> bool:
        ruleset = self.ruleset
        return ruleset.largest_take is not None and not (ruleset.misere and ruleset.splits)

    def find_rule(self, limit: int) -> Rule | None:
        if not self._has_theorem:
            return super().find_rule(limit)
        proof = self._values.prove(limit, outcomes=True)
        if proof is None:
            return None
        losing = self._values.read(range(proof.end)) == 0
        return Rule(self.ruleset.about(), proof, losing.tobytes())

    def period(self, limit: int) -> Period | None:
        if not self._has_theorem:
            return super().period(limit)
        proof = self._values.prove(limit, outcomes=False)
        return proof and Period(proof.preperiod, proof.period)

    def arithmetic_period(self, limit: int) -> ArithmeticPeriod | None:
        if not self._has_theorem:
            return super().arithmetic_period(limit)
        # The values of a finite octal game can have no saltus.
        found = self.period(limit)
        return found and ArithmeticPeriod(*found, saltus=0)

    def state(self) -> State:
        own = prefixed("values", self._values.state())
        return super().state() | own | prefixed("remoteness", self._remoteness.state())

    def restore(self, state: State) -> None:
        super().restore(state)
        self._values.restore(part_of(state, "values"))
        self._remoteness.restore(part_of(state, "remoteness"))
