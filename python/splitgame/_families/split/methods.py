"""Solving the split game: single positions by closed forms, and tables by the recurrences."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._base.arguments import Axes, Kind, Position, below, window
from ..._base.listing import INT32_LIMIT
from ..._base.settings import require_positions
from ..._base.text import show
from ..._base.work import State, part_of, prefixed, run
from ..._results.period import Period
from ..._results.rule import Rule
from ..._solving.solver import Solver
from ..._solving.tables import by_blocks, join
from . import standard as split_standard
from .recurrences import SplitRecurrences
from .ruleset import SplitRules
from .runs import LosingRuns

# Up to here a variant's best move is the quickest win or the longest defence.
_CHEAP_REMOTENESS = 2**16


class SplitSolver(Solver[SplitRules]):
    """The solver of the standard game and of every variant."""

    def __init__(self, ruleset: SplitRules) -> None:
        super().__init__(ruleset)
        self._recurrences = SplitRecurrences(ruleset.packed())
        self._standard = ruleset == SplitRules()
        self._losing = LosingRuns(ruleset)

    def _cell(self, kind: Kind, position: Position) -> Any:
        axes = tuple(range(pile, pile + 1) for pile in position)
        return self._recurrences.fill(kind, axes)[0, 0].tolist()

    def is_winning(self, position: Position) -> bool:
        if self._standard:
            try:
                return _core.standard_wins(position)
            except OverflowError:
                return split_standard.wins(position)
        if self.ruleset.is_over(position):
            return self.ruleset.misere
        return not all(map(self._losing.includes, position))

    def value(self, position: Position) -> int:
        if not self._standard:
            over = self.ruleset.is_over(position)
            return int(self.ruleset.misere if over else self._cell("grundy", position))
        try:
            return _core.standard_value(position)
        except OverflowError:
            return split_standard.value(position)

    def remoteness(self, position: Position) -> int:
        if not self._standard:
            return 0 if self.ruleset.is_over(position) else int(self._cell("remoteness", position))
        try:
            return _core.standard_remoteness(position)
        except OverflowError:
            return split_standard.remoteness(position)

    def best_move(self, position: Position) -> Position | None:
        if self._standard:
            try:
                return _core.standard_move(position)
            except OverflowError:
                return split_standard.best_move(position)
        if self.ruleset.is_over(position):
            return None
        if max(position) <= _CHEAP_REMOTENESS:
            return tuple(self._cell("move", position))
        for pile in sorted(position):
            if found := self._losing.winning_parts(pile):
                part = max(parts.largest for parts in found)
                return pile - part, part
        return max(position) - self.ruleset.min_part, self.ruleset.min_part

    def shortest_line(self, position: Position) -> int:
        # Where the winner can only peel small parts off, play goes round the same remainders.
        small = 4 * self._losing.period
        floor = _CHEAP_REMOTENESS + 4 * small
        seen: dict[tuple[int, int], tuple[int, int]] = {}
        for moves in range(0 if self._standard else 64):
            pile, other = self.ruleset.canonical(position)
            if pile <= floor:
                break
            # Which split is the most even depends on the remainder of half the pile.
            key = pile % (2 * self._losing.period), other
            if other > small:
                seen.clear()
            elif key in seen:
                moves_then, pile_then = seen[key]
                return int((pile - floor) // (pile_then - pile) * (moves - moves_then))
            else:
                seen[key] = moves, pile
            position = self.best_move(position) or position
        return 0

    def winning_options(self, position: Position) -> Iterator[Position]:
        splits = [(p, parts) for p in set(position) for parts in self._losing.winning_parts(p)]
        require_positions("the list of moves", sum(parts.size for _, parts in splits))
        return ((pile - part, part) for pile, parts in splits for part in parts.each())

    def move_to_value(self, position: Position, value: int) -> Position:
        if self._standard:
            return split_standard.move_to_value(position, value)
        return super().move_to_value(position, value)

    def reason(self, position: Position) -> str:
        move = self.best_move(position)
        assert move is not None
        pile, wins = show(sum(move)), self.is_winning(position)
        if self._standard and wins:
            return (
                f"The pile of {pile} is even, so it splits into two odd piles, "
                "and two odd piles are lost."
            )
        if self._standard:
            return "Both piles are odd, so every split leaves an even pile, and an even pile wins."
        if wins:
            return (
                f"The pile of {pile} splits into two piles that have no winning split themselves."
            )
        ending = ", or ends the game" if self.ruleset.misere else ""
        return f"Every split of either pile leaves a pile that has a winning split{ending}."

    def fill(self, kind: Kind, axes: Axes) -> NDArray[Any]:
        largest = max(axis[-1] for axis in axes)
        if kind != "move" or self._standard or largest <= _CHEAP_REMOTENESS:
            return by_blocks(partial(self._recurrences.fill, kind), axes, 16)
        if largest >= INT32_LIMIT:
            return super().fill(kind, axes)
        table = by_blocks(self._moves_by_runs, axes, 16)
        near = tuple(below(axis, _CHEAP_REMOTENESS + 1) for axis in axes)
        if all(near):
            table[: len(near[0]), : len(near[1])] = self._recurrences.fill(kind, near)
        return table

    def _moves_by_runs(self, axes: Axes) -> NDArray[Any]:
        def summaries(piles: range) -> NDArray[np.int32]:
            out = np.empty((len(piles), 3), np.int32)
            task = partial(_core.split_run_summaries, self.ruleset.packed(), window(piles), out)
            run(task, "the table", len(piles))
            return out

        return join(_core.JOIN_MOVES, *map(summaries, axes))

    def find_rule(self, limit: int) -> Rule | None:
        losing = self._recurrences.prove(limit)
        if losing is None:
            return None
        ends_won = self.ruleset.splittable if self.ruleset.misere else 0
        return Rule(self.ruleset.about(), losing.proof, losing.marks, ends_won=ends_won)

    def state(self) -> State:
        return super().state() | prefixed("split", self._recurrences.state())

    def restore(self, state: State) -> None:
        super().restore(state)
        self._recurrences.restore(part_of(state, "split"))

    def period(self, limit: int) -> Period | None:
        raise NotImplementedError(
            f"no periodicity theorem covers the Grundy values of {self.ruleset.written()}; "
            "look at grundy_table, or use find_rule for who wins"
        )
