"""Solving a heap game from the values of single heaps, which in normal play combine by XOR."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from operator import xor
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..._base.arguments import Axes, Kind, Position, length
from ..._base.errors import LimitError
from ..._base.settings import require_positions
from ..._base.text import show
from ..._base.work import Budget, BudgetSpentError, spending
from ..._model.heaps import HeapRules
from ..._model.ruleset import replaced
from ..._solving.tables import nim_sum_table
from ..misere.methods import HeapTheory
from ..misere.moves import winning_move
from ..misere.quotients import Monoid

_Rules_co = TypeVar("_Rules_co", bound=HeapRules, covariant=True)
_Answer = TypeVar("_Answer")

# In misère play the search goes first, since it soon answers small positions of any game.
_FIRST_SEARCH_STEPS = 50_000_000
_QUOTIENT_STEPS = 1_000_000_000
_MOST_SEARCHED_TOKENS = 40


class Remains(NamedTuple):
    """What some moves leave of a heap: `left` itself; or its total, split at each of `parts`."""

    left: tuple[int, ...]
    parts: range | None = None

    def each(self) -> Iterator[tuple[int, ...]]:
        """The parts of each move."""
        if self.parts is None:
            return iter([self.left])
        return ((sum(self.left) - part, part) for part in self.parts)


class HeapSolver(HeapTheory[_Rules_co]):
    """A subclass gives `heap_value` and `heap_values`. What XOR cannot answer is searched.

    In misère play a quotient says who wins, where one can be found.
    """

    def heap_value(self, heap: int) -> int:
        """The value of one heap."""
        raise NotImplementedError

    def heap_values(self, heaps: range) -> NDArray[np.int32]:
        """The values of ascending heaps."""
        raise NotImplementedError

    def values_of(self, position: Position) -> list[int] | None:
        """A value for each heap, whose XOR is the position's; None if there are none."""
        return None if self.ruleset.misere else list(map(self.heap_value, position))

    def remains_worth(self, heap: int, value: int) -> Iterator[Remains]:
        """The moves that leave parts of that value in place of a heap."""
        for left in self.ruleset.remains(heap):
            if nim_sum(list(map(self.heap_value, left))) == value:
                yield Remains(left)

    def first_worth(self, heap: int, value: int) -> tuple[int, ...]:
        """What one move leaves of a heap, of those that leave a value below its own."""
        return next(next(self.remains_worth(heap, value)).each())

    def out_of_reach(self, position: Position) -> bool:
        """Whether a misère move is left to a quotient, if there is one, before any search."""
        return sum(self.ruleset.live(position)) > _MOST_SEARCHED_TOKENS

    def _quotient_for(self, position: Position) -> Monoid | None:
        return self.quotients.covering(max(position), _QUOTIENT_STEPS)

    def _misere(
        self, corner: Position, search: Callable[[], _Answer], look_up: Callable[[Monoid], _Answer]
    ) -> _Answer:
        """An answer about the heaps up to those of `corner`, by whichever way gives it."""
        monoid = self.quotients.at_hand(max(corner))
        if monoid is None:
            try:
                with spending(Budget(_FIRST_SEARCH_STEPS)):
                    return search()
            except (BudgetSpentError, LimitError):
                monoid = self._quotient_for(corner)
        return search() if monoid is None else look_up(monoid)

    def is_winning(self, position: Position) -> bool:
        values = self.values_of(position)
        if values is not None:
            return nim_sum(values) != 0
        return self._misere(
            position,
            lambda: self.solve(position).value != 0,
            lambda monoid: not monoid.is_lost(position),
        )

    def value(self, position: Position) -> int:
        values = self.values_of(position)
        return super().value(position) if values is None else nim_sum(values)

    def best_move(self, position: Position) -> Position | None:
        values = self.values_of(position)
        if values is None:
            return self._misere_move(position)
        if nim_sum(values) and not (self.ruleset.misere and self.ruleset.is_over(position)):
            return self._move_by_xor(position, values, 0)
        return next(self.ruleset.options(position), None)

    def _misere_move(self, position: Position) -> Position | None:
        monoid = self._quotient_for(position) if self.out_of_reach(position) else None
        if monoid is None:
            try:
                return super().best_move(position)
            except LimitError:
                if (monoid := self._quotient_for(position)) is None:
                    raise
        move = None if monoid.is_lost(position) else winning_move(self.ruleset, monoid, position)
        return move or next(self.ruleset.options(position), None)

    def move_to_value(self, position: Position, value: int) -> Position:
        values = self.values_of(position)
        if values is None:
            return super().move_to_value(position, value)
        return self._move_by_xor(position, values, value)

    def _move_by_xor(self, position: Position, values: list[int], value: int) -> Position:
        change = nim_sum(values) ^ value
        index = next(index for index, own in enumerate(values) if own ^ change < own)
        return replaced(position, index, self.first_worth(position[index], values[index] ^ change))

    def winning_options(self, position: Position) -> Iterator[Position]:
        values = self.values_of(position)
        if values is None:
            yield from super().winning_options(position)
            return
        total = nim_sum(values)
        changes = [
            (index, remains)
            for index, heap in enumerate(position)
            for remains in self.remains_worth(heap, values[index] ^ total)
        ]
        count = sum(1 if each.parts is None else length(each.parts) for _, each in changes)
        require_positions("the list of moves", count)
        for index, remains in changes:
            yield from (replaced(position, index, left) for left in remains.each())

    def reason(self, position: Position) -> str:
        values, misere = self.values_of(position), self.ruleset.misere
        if values is None:
            monoid = self._quotient_for(position) if self.out_of_reach(position) else None
            if monoid is None:
                return super().reason(position)
            place = "inside" if monoid.is_lost(position) else "outside"
            return f"In the misère quotient, its element lies {place} the P-portion."
        if not misere and len(position) > 1:
            return nim_sum_reason(values, "the heaps' Grundy values")
        value, name = nim_sum(values), "misère value" if misere else "Grundy value"
        ending = "so a move reaches value 0" if value else "so no move reaches value 0"
        return f"Its {name}, the least that no move reaches, is {value}, {ending}."

    def fill(self, kind: Kind, axes: Axes) -> NDArray[Any]:
        if kind != "win" or not self.ruleset.misere:
            return self.fill_without_quotient(kind, axes)
        return self._misere(
            tuple(axis[-1] for axis in axes),
            lambda: self.fill_without_quotient(kind, axes),
            lambda monoid: monoid.win_table(axes),
        )

    def fill_without_quotient(self, kind: Kind, axes: Axes) -> NDArray[Any]:
        """A table's array, by XOR or by the search."""
        if kind in ("win", "grundy") and not self.ruleset.misere:
            return nim_sum_table(kind, axes, self.heap_values)
        return super().fill(kind, axes)


def nim_sum(values: Sequence[int]) -> int:
    """The XOR of the values."""
    return reduce(xor, values, 0)


def nim_sum_reason(values: Sequence[int], subject: str) -> str:
    """Why the XOR of some values, which `subject` names, decides the game."""
    total = nim_sum(values)
    shown = " xor ".join([*map(show, values[:8]), *["..."] * (len(values) > 8)])
    ending = "so a move can make it 0" if total else "and every move changes that"
    return f"The nim-sum of {subject} is {shown} = {show(total)}, {ending}."
