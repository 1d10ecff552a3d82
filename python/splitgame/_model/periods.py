"""Periods: the one record of them, finding a likely one, and watching a recurrence for a proof."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._base.arguments import below, window
from .._base.progress import Progress
from .._base.work import run


class Periodicity(NamedTuple):
    """From `preperiod` on, each term is `saltus` above the one a `period` before it."""

    preperiod: int
    period: int
    through: int = 0  # the largest size that its proof relies on
    saltus: int = 0
    stride: int = 0  # from `through` on, heaps this far apart have moves that are alike

    @property
    def end(self) -> int:
        """The size just past the first whole period."""
        return self.preperiod + self.period

    def periods_in(self, size: Any) -> Any:
        """How many periods take a size below `end`; or that for each of an array."""
        return (size >= self.preperiod) * ((size - self.preperiod) // self.period)

    def reduce(self, size: Any) -> Any:
        """The size below `end` that they leave."""
        return size - self.periods_in(size) * self.period

    def fold(self, sizes: range) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Those two for ascending sizes, however large; but the periods stop at about 2**31."""
        early = below(sizes, self.end)
        late = sizes[len(early) :]
        start_periods, start = divmod(late.start - self.preperiod, self.period)
        step_periods, step = divmod(late.step, self.period)
        index = np.arange(len(late))
        periods, rests = np.divmod(start + index * step, self.period)
        periods += min(start_periods, 2**31) + index * min(step_periods, 2**31)
        first, apart, count = window(early) if early else (0, 0, 0)
        return (
            np.concatenate([np.zeros(count, np.int64), periods]),
            np.concatenate([first + apart * np.arange(count), self.preperiod + rests]),
        )

    def stand_in(self, heap: int) -> int:
        """A small heap whose moves are like those of this one."""
        return min(heap, self.through + (heap - self.through) % self.stride)


# Gives a guess its `through` and its `stride`; or None, if the theorem does not cover it.
PeriodTheorem: TypeAlias = Callable[[Periodicity], Periodicity | None]


def found_by(search: Callable[..., tuple[int, int]]) -> Periodicity | None:
    """What a function of the core finds, whose next argument is the state of its search."""
    state = bytearray(_core.PROOF_BYTES)
    run(partial(search, state), "the proof")
    found = Periodicity(**_core.proof_read(state))
    return found if found.period else None


def repeat_in(terms: NDArray[Any], last: int) -> Periodicity | None:
    """The least period with which the `last` terms recur, and where it starts."""
    words = np.ascontiguousarray(terms).astype(np.uint32, copy=False)
    return found_by(partial(_core.find_repeat, words, max(1, last)))


def proved(guess: Periodicity | None, theorem: PeriodTheorem, count: int) -> Periodicity | None:
    """The guess, made from the last half of `count` terms, if the theorem needs no more of them."""
    if guess is None or (needed := theorem(guess)) is None:
        return None
    # Any list longer than this leads to the same guess, so no proof depends on when it was tried.
    through = max(needed.through, 2 * guess.end)
    return needed._replace(through=through) if through < count else None


def next_look(count: int) -> int:
    """When a period is next looked for. That takes linear time, so it waits for a quarter more."""
    return max(64, count + count // 4)


class PeriodWatch:
    """Extends a recurrence until it proves a period.

    `advance(count)` solves the sizes below `count`, and `prove(count)` looks at them.
    """

    def __init__(
        self, what: str, advance: Callable[[int], None], prove: Callable[[int], Periodicity | None]
    ) -> None:
        self.found: Periodicity | None = None
        self._what, self._advance, self._prove = what, advance, prove
        self.looked = 0  # so many sizes have shown no period

    def extend(self, size: int, goes_on: Callable[[int], bool] | None = None) -> int:
        """Solve through `size`, while `goes_on` with so many solved; and say how many those are."""
        count = self.looked
        with Progress(self._what, size + 1) as progress:
            while not self.found and count <= size and (not goes_on or goes_on(count)):
                due = next_look(count)
                self._advance(count := min(due, size + 1))
                if count == due:
                    self.found, self.looked = self._prove(due), due
                progress.update(count)
        return count

    def up_to(self, limit: int, goes_on: Callable[[int], bool] | None = None) -> Periodicity | None:
        """The period, exactly if the sizes through `limit` prove it."""
        count = self.extend(limit, goes_on)
        if not self.found and count > self.looked:
            self.found = self._prove(count)
        return self.found if self.found and self.found.through <= limit else None
