"""Patterns in a list of terms: finding a likely one, and using one that has been proved."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._base.arguments import below, window
from .._base.work import run


class Guess(NamedTuple):
    """From `preperiod` on, each term seen is `saltus` above the one a `period` before it."""

    preperiod: int
    period: int
    saltus: int = 0


class Reach(NamedTuple):
    """What a theorem needs to prove a guess, and what it then says of moves."""

    through: int  # the guess must hold through this heap
    stride: int  # from there on, heaps this far apart have moves that are alike


class Pattern(NamedTuple):
    """A guess that is proved."""

    preperiod: int
    period: int
    saltus: int
    through: int
    stride: int

    @property
    def end(self) -> int:
        """The heap just past the first whole period."""
        return self.preperiod + self.period

    def fold(self, heap: int) -> tuple[int, int]:
        """How many periods take a heap below `end`, and the heap that they leave."""
        periods = max(0, (heap - self.preperiod) // self.period)
        return periods, heap - periods * self.period

    def fold_all(self, heaps: range) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """`fold` for ascending heaps of any size; but the periods stop counting at about 2**31."""
        early = below(heaps, self.end)
        late = heaps[len(early) :]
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


# How far a guess must hold to be proved; None if the theorem does not cover it.
Theorem: TypeAlias = Callable[[Guess], Reach | None]


def repeat_in(terms: NDArray[Any], last: int) -> Guess | None:
    """The least period with which the `last` terms recur, and where it starts."""
    state = bytearray(_core.PROOF_BYTES)
    words = np.ascontiguousarray(terms).astype(np.uint32, copy=False)
    run(partial(_core.find_repeat, words, max(1, last), state), "the proof")
    found = _core.proof_read(state)
    return Guess(found["preperiod"], found["period"]) if found["period"] else None


def proved(guess: Guess | None, theorem: Theorem, count: int) -> Pattern | None:
    """The guess, made from the last half of `count` terms, if the theorem needs no more of them."""
    if guess is None or (reach := theorem(guess)) is None:
        return None
    # Any list longer than this leads to the same guess, so no proof depends on when it was tried.
    through = max(reach.through, 2 * (guess.preperiod + guess.period))
    return Pattern(*guess, through, reach.stride) if through < count else None


def next_look(count: int) -> int:
    """The length at which a pattern is next looked for."""
    return max(64, count + count // 4)


def as_slice(heaps: range) -> slice:
    """Ascending heaps, as an index into a list of terms."""
    return slice(heaps.start, heaps.stop, heaps.step)
