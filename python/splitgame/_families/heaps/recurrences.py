"""The core's recurrences for one heap: of octal digits, of general codes, and of all-but games."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._base import budgets
from ..._base.arguments import Window, below, window
from ..._base.work import State, run, saved_array
from ..._model.packed import PackedCode, PackedDigits
from ..._model.periods import Periodicity, PeriodTheorem, found_by, proved, repeat_in
from ..._model.sequence import WHAT, Recurrence
from .saltus import SaltusTheorem


class DigitRecurrence(Recurrence):
    """Values or remoteness, which the core keeps. `packed(heap)` has the takes up to it."""

    most_heaps = 2**32
    looks_ahead = True

    def __init__(self, kind: int, packed: Callable[[int], PackedDigits], has_theorem: bool) -> None:
        self._solver, self._packed = _core.sequence_new(kind), packed
        self.has_theorem = has_theorem

    def count(self) -> int:
        return _core.sequence_count(self._solver)

    def advance(self, count: int) -> None:
        run(partial(_core.sequence_advance, self._solver, self._packed(count), count), WHAT, count)

    def prove(self, count: int, outcomes: bool = False) -> Periodicity | None:
        """The period of the values, or of who wins."""
        rule = self._packed(0)
        return found_by(partial(_core.sequence_prove, self._solver, rule, outcomes, count))

    def largest_value(self, count: int) -> int:
        return min(count**2, 2**30)  # it is at most the number of moves

    def extend(self, values: NDArray[np.uint32]) -> None:
        run(partial(_core.sequence_extend, self._solver, values), WHAT)

    def at(self, heap: int) -> int:
        return _core.sequence_at(self._solver, heap)

    def read(self, heaps: range, period: Periodicity | None = None) -> NDArray[np.int32]:
        out = np.empty(len(heaps), np.int32)
        if early := below(heaps, period.end) if period else heaps:
            self._copy(window(early), 0, 0, out)
        if period and (late := heaps[len(early) :]):
            folded = Window(period.reduce(late.start), late.step % period.period, len(late))
            self._copy(folded, period.end, period.period, out[len(early) :])
        return out

    def _copy(self, heaps: Window, end: int, period: int, out: NDArray[np.int32]) -> None:
        task = partial(_core.sequence_read, self._solver, heaps, end, period, out)
        run(task, "the table", len(out))


def _rising_period(values: NDArray[np.uint32], theorem: PeriodTheorem) -> Periodicity | None:
    """A period of the values, perhaps with a saltus, that the theorem proves from them."""
    if (guess := repeat_in(np.diff(values), (len(values) - 1) // 2)) is None:
        return None
    saltus = int(values[guess.end]) - int(values[guess.preperiod])
    return proved(guess._replace(saltus=saltus), theorem, len(values)) if saltus >= 0 else None


class AllButRecurrence(Recurrence):
    """The values of a game that bars some takes. `largest` is None if those never end."""

    may_rise = True

    def __init__(self, barred: Callable[[int], PackedDigits], largest: int | None) -> None:
        super().__init__()
        self._solver, self._barred, self._largest = _core.splits_new(), barred, largest
        self.has_theorem = largest is not None

    def count(self) -> int:
        return max(self.solved, _core.splits_count(self._solver))

    def advance(self, count: int) -> None:
        self.make_room(count)
        task = partial(_core.all_but_advance, self._solver, self._barred(count), self.room, count)
        run(task, WHAT, count)

    def steps(self, count: int) -> int:
        return count * (200 + 4 * min(count, len(self._barred(count).digits)))

    def prove(self, count: int) -> Periodicity | None:
        return _rising_period(self.room[:count], self._theorem)

    def _theorem(self, guess: Periodicity) -> Periodicity | None:
        if self._largest is None:
            return None
        span = 2 * self._largest
        through = max(guess.preperiod, span + 2) + guess.period + span - 1
        return guess._replace(through=through, stride=guess.period)

    def restore(self, state: State) -> None:
        run(partial(_core.all_but_restore, self._solver, self.room, self.solved), WHAT)


class CodeRecurrence(Recurrence):
    """The values of a code. `periodic` is its theorem for periods with no saltus."""

    has_theorem = may_rise = True

    def __init__(
        self, code: PackedCode, periodic: Callable[[Periodicity, int], Periodicity | None]
    ) -> None:
        super().__init__()
        self._solver, self._code, self._periodic = _core.splits_new(), code, periodic
        self.rising, ways = SaltusTheorem(code), code.table
        # About the steps that one heap takes for each smaller one, and for each word of its set.
        unequal = np.flatnonzero((ways[:, 2:] & _core.MIXED).any(axis=0))
        distinct = np.flatnonzero(
            (ways[:, 2:] & ~np.uint8(_core.EQUAL) == _core.DISTINCT).any(axis=0)
        )
        self._splits = bool(len(unequal) or len(distinct))
        self._layers = sum(1 / (layer + 2) for layer in range(1, unequal.max(initial=-1) + 1))
        self._layers += ways[:, -1].any() / 2 + 8 * (distinct.max(initial=-1) + 1)
        if self._splits:
            self.always_solved = budgets.ALWAYS_SOLVED_IF_SLOW

    def count(self) -> int:
        return max(self.solved, _core.splits_count(self._solver))

    def advance(self, count: int) -> None:
        """The core holds those heaps then, even if a file brought only their values."""
        self.make_room(count)
        run(partial(_core.splits_advance, self._solver, self._code, self.room, count), WHAT, count)

    def steps(self, count: int) -> int:
        words = 1 + int(self.room[:count].max(initial=0)) // 64
        splitting = count * (1 + self._layers * words) / 2 if self._splits else 0
        return int(count * (splitting + words * len(self._code.ways)))

    def prove(self, count: int) -> Periodicity | None:
        values = self.room[:count]

        def theorem(guess: Periodicity) -> Periodicity | None:
            if guess.saltus:
                return self.rising(guess, values)
            return self._periodic(guess, int(values.max()).bit_length())

        return _rising_period(values, theorem)

    def moves_worth(self, heap: int, value: int) -> Iterator[tuple[int, ...]]:
        """What each move of a heap leaves, of those that leave the value, in the core's order."""
        walk = bytearray(_core.WALK_BYTES)
        while True:
            self.advance(heap + 1)
            known = self._solver, self._code, self.room
            parts = run(partial(_core.code_next_worth, *known, heap, value, walk), "the moves")
            if parts is None:
                return
            yield tuple(np.frombuffer(parts, np.uint64).tolist()) or (0,)

    def choose(self, heaps: range, out: NDArray[np.int32]) -> None:
        """Fill in the choices of each heap, for a table of moves."""
        self.advance(heaps[-1] + 1)
        known, (_, slots, parts) = (self._solver, self._code, self.room), out.shape
        run(partial(_core.code_choices, *known, window(heaps), slots, parts, out), "the table")

    def state(self) -> State:
        """The values of each total's splits, as codes.h lays them out."""
        save = partial(_core.splits_save, self._solver, self._code)
        save(out := np.empty(save(np.empty(0, np.uint64)), np.uint64))
        return {"splits": out}

    def restore(self, state: State) -> None:
        if "splits" in state:
            saved = saved_array(state, "splits", np.uint64)
            known = self._solver, self._code, self.room, self.solved
            run(partial(_core.splits_restore, *known, saved), WHAT)
