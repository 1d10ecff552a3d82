"""The Grundy values of Wythoff's game in the core, kept as solved rectangles."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._base.arguments import Axes, Kind, Position
from ..._base.settings import require_bytes, require_positions, settings
from ..._base.work import State, run, saved_array
from ..._model.method import Method


class WythoffValues(Method):
    """Rectangles of values from (0, 0), with the larger pile first."""

    tables = ("grundy",)

    def __init__(self, misere: bool) -> None:
        self._misere = misere
        self._solved: list[NDArray[np.int32]] = []

    def value(self, position: Position) -> int:
        larger, smaller = max(position), min(position)
        values = self._kept(larger, smaller)
        if values is None:
            require_positions("Wythoff's recurrence", (larger + 1) * (smaller + 1))
            values = self._solve(larger, smaller, 2 * settings.max_positions)
        return int(values[larger, smaller])

    def table(self, corner: Position, kind: Kind, axes: Axes) -> NDArray[np.int32]:
        n, m = corner
        solved = self._kept(max(n, m), min(n, m))
        if solved is None:
            solved = self._solve(max(n, m), min(n, m), 2**20)
        window = tuple(slice(axis[0], axis[-1] + 1, axis.step) for axis in axes)
        wanted = (solved.T if n < m else solved)[window]
        if wanted.size == solved.size:  # it is never written again, so the table may share it
            return wanted
        require_bytes("the table, with Wythoff's recurrence,", wanted.nbytes + solved.nbytes)
        return wanted.copy()

    def state(self) -> State:
        """The rectangles."""
        return {f"values_{index}": values for index, values in enumerate(self._solved)}

    def restore(self, state: State) -> None:
        """Take the rectangles of `state`."""
        count = sum(name.startswith("values_") for name in state)
        kept = [saved_array(state, f"values_{index}", np.int32, 2) for index in range(count)]
        self._solved = kept

    def _kept(self, larger: int, smaller: int) -> NDArray[np.int32] | None:
        return next((v for v in self._solved if larger < len(v) and smaller < v.shape[1]), None)

    def _solve(self, larger: int, smaller: int, spare_cells: int) -> NDArray[np.int32]:
        rows, columns = larger + 1, smaller + 1
        require_bytes("Wythoff's recurrence, which starts from (0, 0),", 4 * rows * columns)
        # Solving ahead keeps a loop over growing piles from starting again each time.
        room = min(spare_cells, settings.max_bytes // 8)
        for share in (3, 8, 32):
            if (rows + rows // share + 8) * (columns + columns // share + 8) <= room:
                rows, columns = rows + rows // share + 8, columns + columns // share + 8
                break
        kept = [v for v in self._solved if len(v) > rows or v.shape[1] > columns]
        while kept and 4 * (rows * columns + sum(v.size for v in kept)) > settings.max_bytes // 2:
            del kept[0]
        self._solved = kept
        values = np.empty((rows, columns), np.int32)
        solver = _core.wythoff_new(rows, columns, self._misere)
        run(partial(_core.wythoff_advance, solver, values), "the recurrence", values.size)
        self._solved.append(values)
        return values
