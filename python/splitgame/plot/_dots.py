"""The heaps that stand for all in the scatter of a sequence: one for each bin of the picture."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._base.work import run


def one_for_each_bin(
    values: NDArray[np.unsignedinteger[Any]], shown: range, columns: int, rows: int
) -> NDArray[np.int64]:
    """The ascending indices of the last value in each bin, as csrc/core/dots/dots.h lays them out.

    `shown` holds the positive values that the rows share. Zeros have a row of their own.
    """
    rows = min(rows, len(shown))
    bins = np.full((min(columns, len(values)), rows + 1), -1, np.int64)
    task = partial(_core.bin_dots, values, values.itemsize, shown.start, len(shown), rows, bins)
    run(task, "the scatter", len(values))
    return np.sort(bins[bins >= 0])
