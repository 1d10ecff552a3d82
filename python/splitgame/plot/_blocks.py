"""Summaries of blocks of cells, for pictures whose cells are too small to see."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

# A cell that is thinner than this cannot be told from its neighbours.
LEAST_PIXELS = 2


def block_side(cells: int, pixels: float) -> int:
    """How many cells a block needs along an axis, to be seen: 1 if a cell can be.

    It is a multiple of the commonest periods. Blocks of 25 would hold 12 and 13 odd piles by
    turns, and show stripes that the game does not have.
    """
    if pixels >= (LEAST_PIXELS - 0.01) * cells or cells == 1:
        return 1
    needed = math.ceil(1.2 * LEAST_PIXELS * cells / max(pixels, 1))
    unit = 6 if needed <= 6 else 12 if needed <= 48 else 60
    return -(-needed // unit) * unit


def block_sums(cells: NDArray[Any], block: tuple[int, int]) -> NDArray[np.float64]:
    """The sum of each block, with no copy of the cells. The last blocks may be partial."""
    for axis in np.argsort(block)[::-1]:  # the longer side first, which leaves least to keep
        bands = np.split(cells, range(block[axis], cells.shape[axis], block[axis]), axis)
        cells = np.stack([band.sum(axis, np.float64) for band in bands], axis)
    return cells


def block_means(
    cells: NDArray[Any], occupied: NDArray[np.bool_] | None, block: tuple[int, int]
) -> NDArray[np.float64]:
    """The mean of each block's occupied cells, or NaN if it has none. Blank cells hold 0."""
    if occupied is None:
        sides = (
            np.minimum(b, n - np.arange(0, n, b)) for n, b in zip(cells.shape, block, strict=True)
        )
        counts = np.outer(*sides)
    else:
        counts = block_sums(occupied, block)
    means: NDArray[np.float64] = block_sums(cells, block) / np.where(counts, counts, np.nan)
    return means


def one_in_each(chosen: NDArray[np.bool_], block: tuple[int, int]) -> list[tuple[int, int]]:
    """The row and column of one chosen cell from each block that has any."""
    cells = []
    for top in range(0, len(chosen), block[0]):
        band = chosen[top : top + block[0]]
        columns = np.flatnonzero(band.any(axis=0))
        for column in columns[np.unique(columns // block[1], return_index=True)[1]]:
            cells.append((top + int(band[:, column].argmax()), int(column)))
    return cells
