"""The split game's textbook recurrences in the core."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._base.work import run
from .recurrences import SplitRule

_TALLY = np.dtype([(name, np.uint64) for name in ("steps", "wins", "larger", "smaller")])


class Filled(NamedTuple):
    """One run."""

    wins: bool
    move: tuple[int, int] | None
    order: NDArray[np.uint32]  # a row for each entry: a position, or a pile
    steps: int


def fill(rule: SplitRule, n: int, m: int, *, by_cells: bool) -> Filled:
    """Decide (n, m), with an entry for each position or for each pile."""
    size = max(n, m)
    entries = size * (size - 1) // 2 + 1 if by_cells else size
    won = np.zeros((size + 1) ** (1 + by_cells), np.uint8)
    order = np.empty((entries, 1 + by_cells), np.uint32)
    tally = np.zeros(1, _TALLY)
    task = partial(_core.split_textbook, rule, n, m, by_cells, won, order, tally)
    run(task, "the recurrence", entries)
    (found,) = tally
    move = (int(found["larger"]), int(found["smaller"])) if found["larger"] else None
    return Filled(bool(found["wins"]), move, order, int(found["steps"]))
