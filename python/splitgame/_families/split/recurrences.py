"""One split game's recurrences in the core, and what they have proved."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._base.arguments import Kind, below, window
from ..._base.errors import LimitError
from ..._base.settings import require_bytes
from ..._base.text import show
from ..._base.work import State, run, saved_array
from ..._model.periods import Periodicity, PeriodWatch, found_by
from ..._solving.tables import join

# A variant's Grundy values can grow with the pile, which makes their recurrence cubic.
MAX_VARIANT_VALUE_PILE = 2**16

_WHAT = "the recurrence"
_METHODS = {
    "win": (_core.WINS, _core.JOIN_WINS),
    "grundy": (_core.VALUES, _core.JOIN_VALUES),
    "remoteness": (_core.SCORES, _core.JOIN_REMOTENESS),
    "move": (_core.SCORES, _core.JOIN_MOVES),
}
_TOP_SCORE = 2**31 - 1


class SplitRule(NamedTuple):
    """A split game's rule, as the core reads it."""

    min_part: int
    unequal: bool
    misere: bool


class Losing(NamedTuple):
    """Which piles have no winning split: those marked below the proof's end, and so on for ever."""

    marks: bytes
    proof: Periodicity


class SplitRecurrences:
    """Runs each recurrence as far as it is asked to, and keeps it."""

    def __init__(self, rule: SplitRule) -> None:
        self.rule = rule
        self.splittable = 2 * rule.min_part + rule.unequal
        self.standard = rule == SplitRule(min_part=1, unequal=False, misere=False)
        self._solvers = {kind: _core.split_new(self.rule, kind) for kind, _ in _METHODS.values()}
        # A proof rests on nothing that was restored, so it has a recurrence of its own.
        self._proved_wins = _core.split_new(self.rule, _core.WINS)
        prove = partial(_core.split_prove, self._proved_wins)
        self._watch = PeriodWatch(
            _WHAT, partial(_advance, self._proved_wins), lambda n: found_by(partial(prove, n))
        )

    def fill(self, kind: Kind, axes: tuple[range, ...]) -> NDArray[Any]:
        """A table's array, from the recurrence for every pile up to the largest."""
        summary, how = _METHODS[kind]
        solver, count = self._solvers[summary], max(axis[-1] for axis in axes) + 1
        self._check_reach(summary, count)
        _advance(solver, count)
        rows = _summaries(solver, axes[0], kind == "move")
        columns = rows
        if axes[1] != axes[0]:
            columns = _summaries(solver, axes[1], kind == "move")
        table = join(how, rows, columns)
        if self.rule.misere and kind in ("win", "grundy"):  # a finished misère game is won
            table[tuple(slice(len(below(axis, self.splittable))) for axis in axes)] = 1
        return table

    def prove(self, limit: int) -> Losing | None:
        """The losing piles with their proof, if the piles up to `limit` give one."""
        proof = self._watch.up_to(min(limit, _core.MAX_PILE))
        if not proof and limit > _core.MAX_PILE:
            raise LimitError(
                "the recurrence stops at piles of 2**22, and these prove no rule; "
                "winner and best_move answer at any size"
            )
        if not proof:
            return None
        won = _summaries(self._proved_wins, range(proof.end))
        return Losing((won == 0).tobytes(), proof)

    def state(self) -> State:
        """What each recurrence knows of the piles from 0 on.

        `wins` says whether a pile has a winning split. A row of `values` is the set of the values
        of its splits, 64 to a number and lowest bit first. `remoteness` is that of a position in
        which its best split is played, or 0 if it has no split.
        """
        kept = {
            summary: _summaries(solver, range(_core.split_count(solver)))
            for summary, solver in self._solvers.items()
        }
        scores = kept[_core.SCORES].view(np.int32)[:, 0]
        return {
            "wins": kept[_core.WINS][:, 0].view(np.bool_),
            "values": kept[_core.VALUES].view(np.uint64),
            "remoteness": (_TOP_SCORE - abs(scores)).astype(np.uint32),
        }

    def restore(self, state: State) -> None:
        """Take a `state` of the same rule, in place of all but the proof."""
        saved = {
            _core.WINS: saved_array(state, "wins", np.bool_),
            _core.VALUES: saved_array(state, "values", np.uint64, ndim=2),
            _core.SCORES: saved_array(state, "remoteness", np.uint32),
        }
        if not all(self._is_possible(summary, records) for summary, records in saved.items()):
            raise ValueError("the saved work is malformed: no split game has such piles")
        solvers = {summary: _core.split_new(self.rule, summary) for summary in saved}
        for summary, records in saved.items():
            if len(records):
                task = partial(_core.split_extend, solvers[summary], records, records[0].nbytes)
                run(task, _WHAT, len(records))
        self._solvers = solvers

    def _is_possible(self, summary: int, records: NDArray[Any]) -> bool:
        """What can be checked of saved piles without solving them again."""
        count = len(records)
        if count > self._largest_pile(summary) + 1 or records[: self.splittable].any():
            return False
        split = records[self.splittable :]
        if summary == _core.VALUES:  # a value is at most the number of moves
            return bool(0 < records.shape[1] <= count // 64 + 1 and split.any(axis=1).all())
        return summary == _core.WINS or bool(split.all() and (records <= np.arange(count)).all())

    def _largest_pile(self, summary: int) -> int:
        cubic = summary == _core.VALUES and not self.standard
        return MAX_VARIANT_VALUE_PILE if cubic else _core.MAX_PILE

    def _check_reach(self, summary: int, count: int) -> None:
        most = self._largest_pile(summary)
        if count > most + 1:
            others = "single positions" if self.standard else "winner and best_move"
            raise LimitError(
                f"this recurrence stops at piles of 2**{most.bit_length() - 1}, "
                f"and {show(count - 1)} is past that; {others} answer at any size"
            )


def _advance(solver: "_core._Solver", count: int) -> None:
    run(partial(_core.split_advance, solver, count), _WHAT, count)


def _summaries(
    solver: "_core._Solver", piles: range, with_splits: bool = False
) -> NDArray[np.uint8]:
    size = _core.split_summary_bytes(solver)
    require_bytes("the table", len(piles) * size)
    out = np.empty((len(piles), size), np.uint8)
    if piles:
        task = partial(_core.split_summarise, solver, window(piles), with_splits, out)
        run(task, "the table", len(piles))
    return out
