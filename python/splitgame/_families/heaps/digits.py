"""Heap games whose rule gives, for each amount taken, an octal digit."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..._base.arguments import length
from ..._base.settings import require_positions
from ..._model.heaps import HeapRules
from ..._model.patterns import Guess, Reach
from ..._model.ruleset import Tickets, in_turn
from ..._model.sequence import NEVER_TAKEN, Code, HeapRule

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

    def remains_tickets(self, heap: int) -> Tickets:
        def of_take(rest: int, digit: int) -> Tickets:
            def left(ticket: int) -> tuple[int, ...]:
                part = ticket + (not may_leave(digit, rest))
                return (rest - part, part) if part else (rest,)

            return Tickets(self._ways(rest, digit), left)

        return in_turn([of_take(heap - take, digit) for take, digit in self.takes_up_to(heap)])

    def _ways(self, rest: int, digit: int) -> int:
        return may_leave(digit, rest) + (length(self.parts(rest)) if digit & LEAVE_TWO else 0)

    def packer(self) -> Callable[[int], HeapRule]:
        """What gives the core at least the takes up to a heap; and all of them, if they end."""

        @functools.lru_cache(maxsize=2)
        def up_to(bound: int) -> HeapRule:
            if not self.splits:
                require_positions("the list of takes", self.remains_count(bound))
            takes = list(self.takes_up_to(bound))
            amounts = np.array([min(take.amount, NEVER_TAKEN) for take in takes], np.uint64)
            digits = bytes(take.digit for take in takes)
            return HeapRule(amounts.tobytes(), digits, self.unequal, self.misere)

        return lambda heap: up_to(self.largest_take or 1 << heap.bit_length())

    def core_moves(self) -> Callable[[int], HeapRule | Code]:
        return self.packer()

    def reach(self, guess: Guess, value_bits: int | None = None) -> Reach | None:
        if self.largest_take is None:
            return None
        end = max(guess.preperiod, 1) + guess.period
        rest = 2 * end + guess.period * self.unequal if self.splits else end
        return Reach(rest + max(self.largest_take, 1) - 1, guess.period)


def may_leave(digit: int, rest: int) -> bool:
    """Whether a take may leave `rest` in one piece, or as nothing."""
    return bool(digit & (LEAVE_ONE if rest else LEAVE_NONE))
