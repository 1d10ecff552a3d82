"""Heap games whose rule gives, for each amount taken, an octal digit."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..._base.arguments import Position, length
from ..._base.settings import require_positions
from ..._functions.form import Form, UnreadableError
from ..._model.heaps import HeapRules
from ..._model.packed import NEVER_TAKEN, PackedCode, PackedDigits
from ..._model.periods import Periodicity
from ..._model.ruleset import NumberedMoves, in_turn
from ..._proofs.heaps import side_by_side
from .form import form_of_takes

# The bits of an octal digit: what may be left of the heap after a take.
LEAVE_NONE, LEAVE_ONE, LEAVE_TWO = 1, 2, 4


class Take(NamedTuple):
    """An amount that may be taken, and what may then be left."""

    amount: int
    digit: int


class DigitCycle(NamedTuple):
    """From the take `start` on, the digits repeat."""

    start: int
    period: int


@dataclass(frozen=True)
class DigitRules(HeapRules):
    """A subclass gives the digits."""

    @property
    def unequal(self) -> bool:
        """Whether the two parts of a split must differ."""
        return False

    def digit(self, take: int) -> int:
        """The digit of any take from 0 up."""
        raise NotImplementedError

    def takes_up_to(self, heap: int) -> Iterator[Take]:
        """Each take whose digit is not 0, ascending and lazily."""
        raise NotImplementedError

    @property
    def largest_take(self) -> int | None:
        """None if there is no end to them."""
        raise NotImplementedError

    @property
    def digit_cycle(self) -> DigitCycle | None:
        """Where there is no end to the takes, how their digits repeat; None if they do not."""
        return None

    @property
    def digits_say_all(self) -> bool:
        """Whether the moves are just those of `digit` and `unequal`."""
        return True

    @property
    def all_digits(self) -> int:
        """The OR of the digits."""
        raise NotImplementedError

    @property
    def splits(self) -> bool:
        """Whether a move may leave two heaps."""
        return bool(self.all_digits & LEAVE_TWO)

    def parts(self, rest: int) -> range:
        """The smaller part of each way to split what a take leaves."""
        return range(1, (rest - self.unequal) // 2 + 1)

    def remains(self, heap: int) -> Iterator[tuple[int, ...]]:
        for take, digit in self.takes_up_to(heap):
            rest = heap - take
            if may_leave(digit, rest):
                yield (rest,)
            if digit & LEAVE_TWO:
                yield from ((rest - part, part) for part in self.parts(rest))

    def may_remain(self, heap: int, left: tuple[int, ...]) -> bool:
        rest = sum(left)
        if left[-1] < 0 or rest > heap or len(left) > 2:
            return False
        digit = self.digit(heap - rest)
        if len(left) == 1:
            return may_leave(digit, rest)
        return bool(digit & LEAVE_TWO) and left[1] in self.parts(rest)

    def remains_count(self, heap: int) -> int:
        return sum(self._ways(heap - take, digit) for take, digit in self.takes_up_to(heap))

    def numbered_remains(self, heap: int) -> NumberedMoves:
        def of_take(rest: int, digit: int) -> NumberedMoves:
            def left(number: int) -> tuple[int, ...]:
                part = number + (not may_leave(digit, rest))
                return (rest - part, part) if part else (rest,)

            return NumberedMoves(self._ways(rest, digit), left)

        return in_turn([of_take(heap - take, digit) for take, digit in self.takes_up_to(heap)])

    def _ways(self, rest: int, digit: int) -> int:
        return may_leave(digit, rest) + (length(self.parts(rest)) if digit & LEAVE_TWO else 0)

    def fewest_moves(self, position: Position) -> int:
        most = self.largest_take
        if most is None or not self.all_digits & (LEAVE_ONE | LEAVE_TWO):
            return 0
        if not self.splits and self.digit(most) & LEAVE_ONE:
            return sum(max(0, heap - 1) // most for heap in position)
        # A move takes at most `most` and adds at most one heap; a dead heap has at most most + 2.
        return sum(max(0, heap - most - 2) // (2 * most + 2) for heap in position)

    def parts_at_most(self, heap: int) -> int:
        """The most heaps that a move leaves of one up to this size."""
        return 1 + self.splits

    def lone_heap(self, position: Position) -> int | None:
        """The heap, if all play stays within one; it is 0 if the game is over."""
        if self.splits:
            return None
        live = self.live(position) or (0,)
        return live[0] if len(live) == 1 else None

    @functools.cached_property
    def _packings(self) -> dict[int, PackedDigits]:
        return {}

    def packed(self, heap: int) -> PackedDigits:
        """For the core: at least the takes up to a heap; and all of them, if they end."""
        bound = self.largest_take or 1 << heap.bit_length()
        if bound not in self._packings:
            if not self.splits:
                require_positions("the list of takes", self.remains_count(bound))
            takes = list(self.takes_up_to(bound))
            amounts = np.array([min(take.amount, NEVER_TAKEN) for take in takes], np.uint64)
            digits = bytes(take.digit for take in takes)
            self._packings[bound] = PackedDigits(
                amounts.tobytes(), digits, self.unequal, self.misere
            )
        return self._packings[bound]

    def form(self, piles: int) -> Form:
        largest, cycle = self.largest_take, self.digit_cycle
        if self.splits or not self.digits_say_all:
            raise UnreadableError("a move may break a heap into several")
        if largest is None and cycle is None:
            raise UnreadableError("the amounts that may be taken neither end nor repeat")
        start, period = cycle or (0, 0)
        takes = (
            (amount, bool(digit & LEAVE_NONE), bool(digit & LEAVE_ONE))
            for amount, digit in self.takes_up_to(
                start + period - 1 if largest is None else largest
            )
        )
        return side_by_side(form_of_takes(takes, start if largest is None else None, period), piles)

    def core_moves(self) -> Callable[[int], PackedDigits | PackedCode]:
        return self.packed

    def reach(self, guess: Periodicity, value_bits: int | None = None) -> Periodicity | None:
        if self.largest_take is None:
            return None
        end = max(guess.preperiod, 1) + guess.period
        rest = 2 * end + guess.period * self.unequal if self.splits else end
        return guess._replace(through=rest + max(self.largest_take, 1) - 1, stride=guess.period)


def may_leave(digit: int, rest: int) -> bool:
    """Whether a take may leave `rest` in one piece, or as nothing."""
    return bool(digit & (LEAVE_ONE if rest else LEAVE_NONE))
