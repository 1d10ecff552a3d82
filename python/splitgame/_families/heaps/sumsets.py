"""Sums of heaps as sets of (size, low part), on which the test for a saltus works.

Values are cut into levels of one height, so that XOR works on a value's level and on its low part
separately. A set is an array with a row for each size, and in it a bit for each low part.
"""

from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._base import budgets
from ..._base.settings import require_bytes
from ..._base.work import run

Sums: TypeAlias = NDArray[np.uint64]


class NoVerdictError(Exception):
    """A test cannot be carried through."""


class Heaps(NamedTuple):
    """Some heaps, by size and by the low part of their value."""

    sizes: NDArray[np.uint32]
    lows: NDArray[np.uint32]


class Sumsets:
    """Makes and adds sets of one shape, within a fixed count of steps. Larger sums are lost."""

    def __init__(self, rows: int, height: int, most_sets: int) -> None:
        self.rows, self._words = rows, 1 << max(0, (height - 1).bit_length() - 6)
        self._steps = 0
        self._spend(rows * self._words * most_sets)
        require_bytes("the proof", 8 * rows * self._words * most_sets)

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > budgets.SALTUS_TEST:
            raise NoVerdictError

    def empty(self) -> Sums:
        """The set of no sums."""
        return np.zeros((self.rows, self._words), np.uint64)

    def single(self, size: int, low: int) -> Sums:
        """The set of one sum."""
        sums = self.empty()
        sums[size, low // 64] = 1 << low % 64
        return sums

    def plus(self, sums: Sums, heaps: Heaps) -> Sums:
        """Each sum with each of the heaps."""
        filled = int(np.count_nonzero(sums.any(axis=1)))
        self._spend(
            (filled * len(heaps.sizes) + self.rows) * self._words + 2 * budgets.CALL_OF_THE_CORE
        )
        out = self.empty()
        run(partial(_core.sumset, sums, self._words, *heaps, out), "the proof")
        return out

    def repeated(self, sums: Sums, step: int) -> Sums:
        """With each sum again every `step` sizes further on."""
        padded = np.pad(sums, [(0, -self.rows % step), (0, 0)]).reshape(-1, step, self._words)
        return np.bitwise_or.accumulate(padded).reshape(-1, self._words)[: self.rows]

    def after_takes(
        self, sums: Sums, allowed: NDArray[np.bool_], repeating: int
    ) -> tuple[Sums, Sums]:
        """With each allowed take added to the size: those of a code's head, and of its tail."""
        takes = np.flatnonzero(allowed).astype(np.uint32)
        in_tail = takes >= len(allowed) - repeating
        head, tail = (
            self.plus(sums, Heaps(some, np.zeros_like(some)))
            for some in (takes[~in_tail], takes[in_tail])
        )
        return head, self.repeated(tail, repeating or 1)


def holds(sums: Sums, sizes: NDArray[Any], lows: NDArray[Any]) -> NDArray[np.bool_]:
    """Whether the set has each of some sums. A size may be negative."""
    bits = sums[np.maximum(sizes, 0), lows // 64] >> (lows % 64).astype(np.uint64) & np.uint64(1)
    return np.asarray((sizes >= 0) & (bits != 0))


def least_missing(sums: Sums) -> NDArray[np.int64]:
    """The least low part that each row lacks."""
    gaps = np.pad(~sums, [(0, 0), (0, 1)], constant_values=1)
    word = np.argmax(gaps != 0, axis=1)
    gap = gaps[np.arange(len(gaps)), word]
    return np.asarray(64 * word + np.frexp(gap & (~gap + np.uint64(1)))[1] - 1)
