"""One kind of answer for a compiled game: the core's solver, and the box that it is given."""

import math
import threading
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._base.arguments import Axes, Kind, Position
from ..._base.errors import LimitError
from ..._base.settings import require_bytes, settings, too_many
from ..._base.text import show
from ..._base.work import (
    Budget,
    BudgetSpentError,
    CycleFoundError,
    Slice,
    State,
    Task,
    run,
    saved_array,
)
from ..._functions.programs import Box, Program, SharedLoop, new_solver
from ..._solving.tables import new_grid
from .reach import reaches_more_than

LARGEST_PILE = 2**62

_FIRST_PATIENCE = 512  # positions outside the box
_CELLS_A_POSITION = 64  # a position in the hash table costs about as much as so many cells
_STEPS_BEFORE_CENSUS = 10**9
_SOLVED = 2  # what the core adds to an answer


class Report(NamedTuple):
    """How a solver stands."""

    crowded: bool
    box_cells: int
    cell_bytes: int
    outside: int
    reach: Position
    path_length: int


class TroubleError(Exception):
    """The program cannot go on. It was at the last of `path`; or `path` is a cycle."""

    def __init__(self, path: list[Position], is_cycle: bool) -> None:
        self.path, self.is_cycle = path, is_cycle


def report(solver: Any) -> Report:
    """How a solver stands."""
    return Report(*_core.rules_status(solver))


class Answers:
    """Solves positions and tables, and keeps its work.

    Positions in a box are kept in an array, and others in a hash table. When those others are many
    enough to pay for a box that holds them, the work starts again in that box.
    """

    def __init__(self, program: Program, kind: Kind, misere: bool) -> None:
        self._program, self._kind, self._misere = program, kind, misere
        self._factored = program.factored and kind == "win"
        self._cell_kind = new_grid(kind, (range(1),)).kind
        self._lock = threading.RLock()
        self._forget()

    def _forget(self) -> None:
        self._start((0,) * self._program.piles)

    def _start(self, box: Box) -> None:
        self._box = (max(box),) * len(box) if self._program.symmetric or self._factored else box
        self._solver = new_solver(self._program, self._cell_kind, self._misere, self._box)
        self._fresh = True
        self._be_patient(_FIRST_PATIENCE)

    def _be_patient(self, patience: int) -> None:
        _core.rules_set_patience(self._solver, patience)

    def _cells(self, box: Box) -> int:
        """How many records a box needs, roughly."""
        if self._factored:
            keys = [
                len(store.reach) for store in self._program.stores if isinstance(store, SharedLoop)
            ]
            return sum(max(box) ** count for count in keys)
        if self._program.symmetric:
            return math.comb(max(box) + len(box) - 1, len(box))
        return math.prod(box)

    def _bytes(self, box: Box) -> int:
        return self._cells(box) * (1 if self._kind == "win" else 2)

    def _box_of(self, corner: Position) -> Box:
        return tuple(max(pile - self._program.least + 1, 0) for pile in corner)

    def at(self, position: Position) -> int:
        """The answer for one position."""
        return self._search(
            position, lambda *rest: _core.rules_solve(self._solver, position, *rest)
        )

    def move_at(self, position: Position) -> Position | None:
        """The best move, for the kind "move"."""
        grid = new_grid("move", tuple(range(pile, pile + 1) for pile in position))
        self._search(position, lambda *rest: _core.rules_fill(self._solver, grid, *rest))
        move = tuple(grid.out.ravel().tolist())
        return move if move[0] >= 0 else None

    def _search(self, position: Position, solve: Task) -> int:
        """A box may hold more positions than a search may. It then gets only a few seconds.

        Without such a box, a search of positions with many moves is slow to meet its limit. So
        after a second or two, the positions in reach are counted.
        """
        budget, until_census = Budget(), _STEPS_BEFORE_CENSUS

        def task(cursor: int, work: Slice) -> tuple[int, int]:
            nonlocal until_census
            status, cursor = solve(cursor, work)
            if status == _core.MORE and math.prod(self._box) > work.max_positions:
                budget.spend(work.steps)
            elif status == _core.MORE and until_census > 0:
                until_census -= work.steps
                if until_census <= 0 and self._outgrows(position, work.max_positions):
                    self._forget()
                    raise too_many("the search")
            return status, cursor

        try:
            return int(self._run(task, position, None))
        except BudgetSpentError:
            if budget.steps > 0:
                raise
            raise LimitError(
                f"the search for {show(position)} may need more positions than the limit of "
                f"{settings.max_positions:,}, and was not done in a few seconds; ask for a table, "
                "or raise the limit with splitgame.configure(max_positions=...)"
            ) from None

    def _outgrows(self, position: Position, most: int) -> bool:
        is_large = math.prod(self._box_of(position)) > most
        return is_large and reaches_more_than(self._program, position, most)

    def table(self, axes: Axes) -> NDArray[Any]:
        """A table's array."""
        grid, cells = new_grid(self._kind, axes), math.prod(map(len, axes))
        corner = tuple(axis[-1] for axis in axes)
        wanted = self._box_of(corner)
        with self._lock:
            covered = all(map(int.__le__, wanted, self._box))
            if not covered and self._cells(wanted) <= _CELLS_A_POSITION * cells:
                both = tuple(map(max, wanted, self._box))
                box = both if self._cells(both) <= 2 * self._cells(wanted) else wanted
                if self._bytes(box) <= settings.max_bytes:
                    self._start(box)
            self._run(lambda *rest: _core.rules_fill(self._solver, grid, *rest), corner, cells)
        return grid.out

    def _run(self, task: Task, corner: Position, cells: int | None) -> Any:
        retry = False

        def attempt(cursor: int, work: Slice) -> tuple[int, int]:
            nonlocal retry
            status, cursor = task(cursor, work)
            if status == _core.STOPPED:
                self._make_room(corner)
                return _core.MORE, cursor
            if status in (_core.TOO_BIG, _core.TOO_MANY):
                # Earlier work must not use up the limit of this work, or the next.
                box = self._box_of(corner) if cells and all(self._box) else (0,) * len(corner)
                self._start(box) if retry else self._forget()
                status, retry = _core.MORE if retry else status, False
            return status, cursor

        with self._lock:
            retry, self._fresh = not self._fresh, False
            try:
                return run(attempt, "the table" if cells else "the search", cells)
            except CycleFoundError:
                path = self._path(0)
                raise TroubleError(path[path.index(path[-1]) : -1], is_cycle=True) from None
            finally:
                self._fresh = False

    def _path(self, start: int) -> list[Position]:
        places = range(report(self._solver).path_length)[start:]
        return [_core.rules_path_at(self._solver, place) for place in places]

    def _make_room(self, corner: Position) -> None:
        now = report(self._solver)
        if not now.crowded:
            raise TroubleError(self._path(-1), is_cycle=False)
        asked, reach = self._box_of(corner), self._box_of(now.reach)
        # Room to spare, where piles have grown or the box is being outgrown bit by bit.
        box = tuple(
            size if far <= size else far if far <= wanted and not size else far + far // 2
            for size, far, wanted in zip(self._box, reach, asked, strict=True)
        )
        pays = self._cells(box) <= _CELLS_A_POSITION * now.outside
        if pays and box != self._box and 2 * self._bytes(box) <= settings.max_bytes:
            self._start(box)
        else:
            self._be_patient(2 * now.outside)

    def state(self) -> State:
        """The answers so far, as rules.h lays them out."""
        with self._lock:
            now = report(self._solver)
            cells = np.empty(now.box_cells, f"u{now.cell_bytes}")
            outside = np.empty((now.outside, self._program.piles + 1), np.int64)
            self._copy(True, cells, outside)
            layout = np.array([self._program.symmetric, self._factored, *self._box], np.int64)
        return {"layout": layout, "cells": cells, "outside": outside}

    def restore(self, state: State) -> None:
        """Take a `state`. One that is laid out for another program is of no use, and is left."""
        symmetric, factored, *box = saved_array(state, "layout", np.signedinteger).tolist()
        cells = saved_array(state, "cells", np.unsignedinteger).copy()
        outside = saved_array(state, "outside", np.signedinteger, 2).astype(np.int64)
        program = self._program
        if (symmetric, factored) != (program.symmetric, self._factored):
            return
        largest = _SOLVED + 1 if self._kind == "win" else 2**31 - 1
        sound = len(box) == program.piles == outside.shape[1] - 1 and min(box) >= 0
        sound = sound and cells.itemsize <= 4 and cells.max(initial=0) <= largest
        sound = sound and len(cells) == (0 if factored else self._cells(tuple(box)))
        piles, answers = outside[:, :-1], outside[:, -1:]
        sound = (
            sound
            and np.all(piles >= program.least)
            and np.all((answers >= 0) & (answers <= largest))
        )
        if not sound or (symmetric and np.any(np.diff(piles) < 0)):
            raise ValueError("the saved work is malformed: its positions do not fit the game")
        require_bytes("the saved work", self._bytes(tuple(box)))
        with self._lock:
            self._start(tuple(box))
            self._be_patient(2 * len(outside) + _FIRST_PATIENCE)
            self._copy(False, cells, outside)
            self._fresh = False

    def _copy(self, saving: bool, cells: NDArray[Any], outside: NDArray[np.int64]) -> None:
        task = partial(_core.rules_copy_work, self._solver, saving, cells, cells.itemsize, outside)
        run(task, "the saved work", len(cells) + len(outside))
