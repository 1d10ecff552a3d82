"""Solving the split game: single positions by closed forms, and tables by the recurrences."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._base.arguments import Axes, Kind, Position, below, window
from ..._base.budgets import CHEAP_REMOTENESS
from ..._base.listing import INT32_LIMIT
from ..._base.settings import require_positions
from ..._base.text import show
from ..._base.work import State, part_of, prefixed, run
from ..._model.method import ALL_KINDS, BY_CELLS, Declined, Method
from ..._results.rule import Rule
from ..._solving.tables import by_blocks, join
from .recurrences import SplitRecurrences
from .ruleset import SplitRules
from .runs import LosingRuns
from .standard import StandardForms

_QUICKEST_IS_KNOWN = Declined("the recurrence gives the quickest win")


def methods_of(ruleset: SplitRules) -> list[Method]:
    """Those of the standard game, or of a variant."""
    return [StandardForms()] * (ruleset == SplitRules()) + [ByRuns(ruleset), ByPiles(ruleset)]


class ByRuns(Method):
    """Who wins any variant, and by which splits, at any size."""

    closed_forms = ("outcome",)

    def __init__(self, ruleset: SplitRules) -> None:
        self._ruleset, self._losing = ruleset, LosingRuns(ruleset)

    def outcome(self, position: Position) -> bool:
        if self._ruleset.is_over(position):
            return self._ruleset.misere
        return not all(map(self._losing.includes, position))

    def move(self, position: Position) -> Position | Declined | None:
        if self._ruleset.is_over(position):
            return None
        return _QUICKEST_IS_KNOWN if max(position) <= CHEAP_REMOTENESS else self._split(position)

    def _split(self, position: Position) -> Position:
        for pile in sorted(position):
            if found := self._losing.winning_parts(pile):
                part = max(parts.largest for parts in found)
                return pile - part, part
        return max(position) - self._ruleset.min_part, self._ruleset.min_part

    def shortest_line(self, position: Position) -> int:
        # Where the winner can only peel small parts off, play goes round the same remainders.
        small = 4 * self._losing.period
        floor = CHEAP_REMOTENESS + 4 * small
        seen: dict[tuple[int, int], tuple[int, int]] = {}
        for moves in range(0 if self._ruleset == SplitRules() else 64):
            pile, other = self._ruleset.canonical(position)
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
            position = self._split(position)
        return 0

    def winning_moves(self, position: Position) -> Iterator[Position]:
        splits = [(p, parts) for p in set(position) for parts in self._losing.winning_parts(p)]
        require_positions("the list of moves", sum(parts.size for _, parts in splits))
        return ((pile - part, part) for pile, parts in splits for part in parts.each())

    def reason(self, position: Position, move: Position) -> str:
        if self.outcome(position):
            pile = show(sum(move))
            return (
                f"The pile of {pile} splits into two piles that have no winning split themselves."
            )
        ending = ", or ends the game" if self._ruleset.misere else ""
        return f"Every split of either pile leaves a pile that has a winning split{ending}."


class ByPiles(Method):
    """The recurrences, which keep a summary of each pile's splits."""

    tables = ALL_KINDS

    def __init__(self, ruleset: SplitRules) -> None:
        self._ruleset, self._recurrences = ruleset, SplitRecurrences(ruleset.packed())

    def _cell(self, kind: Kind, position: Position) -> Any:
        axes = tuple(range(pile, pile + 1) for pile in position)
        return self._recurrences.fill(kind, axes)[0, 0].tolist()

    def value(self, position: Position) -> int:
        over = self._ruleset.is_over(position)
        return int(self._ruleset.misere if over else self._cell("grundy", position))

    def remoteness(self, position: Position) -> int:
        return 0 if self._ruleset.is_over(position) else int(self._cell("remoteness", position))

    def move(self, position: Position) -> Position:
        return tuple(self._cell("move", position))

    def table(self, corner: Position, kind: Kind, axes: Axes) -> NDArray[Any] | Declined:
        if kind != "move" or self._recurrences.standard or max(corner) <= CHEAP_REMOTENESS:
            return by_blocks(partial(self._recurrences.fill, kind), axes, 16)
        if max(corner) >= INT32_LIMIT:
            return BY_CELLS
        table = by_blocks(self._moves_by_runs, axes, 16)
        near = tuple(below(axis, CHEAP_REMOTENESS + 1) for axis in axes)
        if all(near):
            table[: len(near[0]), : len(near[1])] = self._recurrences.fill(kind, near)
        return table

    def _moves_by_runs(self, axes: Axes) -> NDArray[Any]:
        def summaries(piles: range) -> NDArray[np.int32]:
            out = np.empty((len(piles), 3), np.int32)
            task = partial(_core.split_run_summaries, self._ruleset.packed(), window(piles), out)
            run(task, "the table", len(piles))
            return out

        return join(_core.JOIN_MOVES, *map(summaries, axes))

    def rule(self, limit: int) -> Rule | None:
        losing = self._recurrences.prove(limit)
        if losing is None:
            return None
        ends_won = self._ruleset.splittable if self._ruleset.misere else 0
        return Rule(self._ruleset.about(), losing.proof, losing.marks, ends_won=ends_won)

    def period(self, limit: int) -> Declined:
        return Declined(
            f"no periodicity theorem covers the Grundy values of {self._ruleset.written()}; "
            "look at grundy_table, or use find_rule for who wins"
        )

    def state(self) -> State:
        return prefixed("split", self._recurrences.state())

    def restore(self, state: State) -> None:
        self._recurrences.restore(part_of(state, "split"))
