"""One heap game's sequence of values in the core, and the periods that it has proved."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._base.arguments import Window, below, window
from .._base.errors import LimitError
from .._base.settings import require_bytes, settings, too_big
from .._base.text import show
from .._base.work import Budget, BudgetSpentError, State, run, saved_array
from .periods import PeriodWatch, Proof


class HeapRule(NamedTuple):
    """A heap game's rule, as the core reads it."""

    takes: bytes  # ascending, 64 bits each
    digits: bytes
    unequal: bool
    misere: bool


class Code(NamedTuple):
    """A take-and-break code, as the core reads it; codes.h has the layout."""

    ways: bytes
    columns: int
    repeating: int
    misere: bool

    @property
    def table(self) -> NDArray[np.uint8]:
        """The ways, by take and by number of parts."""
        return np.frombuffer(self.ways, np.uint8).reshape(-1, self.columns)


class Prefix(NamedTuple):
    """The first values of a sequence. If `period` is not 0, the last so many repeat for ever."""

    values: NDArray[np.int32]
    period: int


# No heap that the core sees is this large, so larger takes are all alike to it.
NEVER_TAKEN = 2**62
# One heap up to this size is always solved, however long that takes.
ALWAYS_SOLVED = 2**20

_MAX_HEAPS = 2**32
_WHAT = "the sequence"
_STRETCH = 2**20  # heaps that are copied at a time


class NimSequence:
    """Solves heaps as far as it is asked to, and keeps them.

    `rule(heap)` gives the rule with at least the takes up to `heap`. With `periodic` it gives all
    of them, and the sequence stops growing once it has proved a period.
    """

    def __init__(self, kind: int, rule: Callable[[int], HeapRule], *, periodic: bool) -> None:
        self._solver = _core.sequence_new(kind)
        self._rule = rule
        self._periodic = periodic
        self._lock = threading.RLock()
        self._values, self._outcomes = PeriodWatch(_WHAT), PeriodWatch(_WHAT)

    @property
    def proof(self) -> Proof | None:
        """The period of the values, if it has been proved so far."""
        return self._values.proof

    def at(self, heap: int) -> int:
        """The value of one heap."""
        with self._lock:
            if not self.proof and heap >= _core.sequence_count(self._solver):
                # Heaps are often asked for in turn, and a few more cost less than a call each.
                ahead = min(heap + min(heap // 64, 512), ALWAYS_SOLVED)
                self._cover(max(heap, ahead), patient=heap <= ALWAYS_SOLVED)
            return _core.sequence_at(self._solver, self.proof.reduce(heap) if self.proof else heap)

    def prefix(self, heap: int) -> Prefix:
        """Enough values to give that of every heap up to this one."""
        self.read(range(heap, heap + 1))
        proof = self.proof
        count, period = (proof.end, proof.period) if proof else (heap + 1, 0)
        require_bytes("the table", 4 * count)
        return Prefix(self.read(range(count)), period)

    def state(self) -> State:
        """The values so far, as narrow as they allow."""
        with self._lock:
            count = _core.sequence_count(self._solver)
            values: NDArray[Any] = np.empty(count, np.uint8)
            for start in range(0, count, _STRETCH):
                heaps = range(start, min(count, start + _STRETCH))
                part = np.empty(len(heaps), np.int32)
                self._copy(window(heaps), 0, 0, part)
                kind = np.promote_types(values.dtype, np.min_scalar_type(part.max()))
                values = values.astype(kind, copy=False)
                values[start : heaps.stop] = part
            return {"heaps": values}

    def restore(self, state: State) -> None:
        """Take the values of a `state`, in a new sequence. A period is proved again when needed."""
        values = saved_array(state, "heaps", np.unsignedinteger)
        # A value is at most the number of moves, which a heap's size bounds.
        if values.size and values.max() > min(values.size**2, 2**30):
            raise ValueError("the saved work is malformed: a value is too large for its heap")
        with self._lock:
            for start in range(0, len(values), _STRETCH):
                part = values[start : start + _STRETCH].astype(np.uint32)
                run(partial(_core.sequence_extend, self._solver, part), _WHAT)

    def read(self, heaps: range) -> NDArray[np.int32]:
        """The values of ascending heaps."""
        with self._lock:
            if not self.proof and heaps[-1] >= _core.sequence_count(self._solver):
                self._cover(heaps[-1], patient=heaps[-1] < min(_MAX_HEAPS, settings.max_bytes))
            out = np.empty(len(heaps), np.int32)
            proof = self.proof
            early = below(heaps, proof.end) if proof else heaps
            if early:
                self._copy(window(early), 0, 0, out)
            if proof and (late := heaps[len(early) :]):
                folded = Window(proof.reduce(late.start), late.step % proof.period, len(late))
                self._copy(folded, proof.end, proof.period, out[len(early) :])
            return out

    def prove(self, limit: int, *, outcomes: bool) -> Proof | None:
        """The period of the values, or of who wins, if the heaps up to `limit` prove one."""
        with self._lock:
            watch = self._outcomes if outcomes else self._values
            return watch.extend(limit, self._advance, self._prover(outcomes), to_the_last=True)

    def _prover(self, outcomes: bool) -> Callable[..., tuple[int, int]]:
        return partial(_core.sequence_prove, self._solver, self._rule(0), outcomes)

    def _copy(self, heaps: Window, end: int, period: int, out: NDArray[np.int32]) -> None:
        task = partial(_core.sequence_read, self._solver, heaps, end, period, out)
        run(task, "the table", len(out))

    def _advance(self, count: int, budget: Budget | None) -> None:
        if count > _MAX_HEAPS:
            raise too_big(_WHAT)
        task = partial(_core.sequence_advance, self._solver, self._rule(count), count)
        run(task, _WHAT, count, budget)

    def _cover(self, heap: int, *, patient: bool) -> None:
        """Solve through `heap`, or prove a period; unless `patient`, only within a budget."""
        budget = None if patient else Budget()
        try:
            if self._periodic:
                self._values.extend(heap, self._advance, self._prover(False), budget=budget)
            else:
                if budget and heap >= 16 * ALWAYS_SOLVED:
                    budget.spend(budget.steps)
                self._advance(heap + 1, budget)
        except BudgetSpentError:
            if not budget or budget.steps > 0:  # it was an outer budget
                raise
            if self._periodic:
                solved = _core.sequence_count(self._solver)
                why = (
                    f"the {solved:,} heaps solved so far prove no period; "
                    "look further with grundy_period(limit=...), or ask for a table"
                )
            else:
                why = "no period can be proved for this; a table goes further"
            raise LimitError(
                f"a heap of {show(heap)} is past the 2**20 that is always solved, and {why}"
            ) from None
