"""The nim-sequence of a user's heap game, from its compiled program or else from its function."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._base.progress import Progress
from ..._base.settings import require_bytes, require_positions
from ..._base.work import Budget, Slice, run
from ..._functions.programs import Program, new_solver
from ..._model.sequence import HeapRule, NimSequence
from .answers import report

_WHAT = "the sequence"
_STRETCH = 2**20
_STEPS_A_CALLED_MOVE = 1000


class RuleSequence(NimSequence):
    """`remains(heap)` gives what each move leaves. It decides wherever `program` stops."""

    def __init__(self, remains: Callable[[int], Iterable[tuple[int, ...]]]) -> None:
        super().__init__(
            _core.GRUNDY_PLAIN, lambda _: HeapRule(b"", b"", False, False), periodic=False
        )
        self.program: Program | None = None
        self._remains = remains
        self._compiled: Any = None
        self._listed: list[int] = []

    def _count(self) -> int:
        return _core.sequence_count(self._solver)

    def _advance(self, count: int, budget: Budget | None) -> None:
        require_bytes(_WHAT, 4 * count)
        with Progress(_WHAT, count) as progress:
            while self._count() < count:
                stop = min(count, self._count() + _STRETCH)
                if self.program:
                    self._by_program(self.program, stop, budget)
                if self._count() < stop:
                    self._by_function(budget)
                progress.update(self._count())

    def _by_program(self, program: Program, stop: int, budget: Budget | None) -> None:
        """Solve up to `stop`, or up to a heap that the program cannot."""
        start = self._count()
        if self._compiled is None or report(self._compiled).box_cells > start:
            self._compiled = new_solver(program, _core.CELL_VALUE, False, (0,))
        solver = self._compiled
        if missed := range(report(solver).box_cells, start):
            run(partial(_core.rules_add_heaps, solver, self.read(missed)), _WHAT)
        out = np.empty(stop - start, np.uint32)

        def task(cursor: int, work: Slice) -> tuple[int, int]:
            status, cursor = _core.rules_heaps(solver, stop, out, cursor, work)
            return _core.DONE if status == _core.STOPPED else status, cursor

        try:
            run(task, _WHAT, stop, budget)
        finally:
            self._append(out[: report(solver).box_cells - start])

    def _by_function(self, budget: Budget | None) -> None:
        """Solve the next heap."""
        heap, values = self._count(), self._listed
        if missed := range(len(values), heap):
            values += self.read(missed).tolist()
        reached, moves = set(), 0
        for parts in self._remains(heap):
            total, moves = 0, moves + 1
            for part in parts:
                total ^= values[part]
            reached.add(total)
            if not moves % 2**16:
                require_positions("the list of moves", moves)
        value = min(set(range(len(reached) + 1)) - reached)
        self._append(np.array([value], np.uint32))
        if budget:
            budget.spend(_STEPS_A_CALLED_MOVE * (moves + 20))

    def _append(self, values: NDArray[np.uint32]) -> None:
        run(partial(_core.sequence_extend, self._solver, values), _WHAT)
