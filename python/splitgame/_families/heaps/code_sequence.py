"""The values of a take-and-break code or an all-but game, and the pattern that they prove."""

import threading
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._base.arguments import window
from ..._base.errors import LimitError
from ..._base.listing import INT32_LIMIT, past_int32
from ..._base.progress import Progress
from ..._base.settings import require_bytes, too_big
from ..._base.text import show
from ..._base.work import State, Task, run, saved_array
from ..._model.patterns import Guess, Pattern, Reach, as_slice, next_look, proved, repeat_in
from ..._model.periods import Proof
from ..._model.sequence import ALWAYS_SOLVED, Code, HeapRule, Prefix
from .saltus import SaltusTheorem

_MAX_HEAPS = 2**30
_WHAT = "the sequence"
_STRETCH = 2**18  # heaps that are read at a time
_BYTES_A_HEAP = 16  # its value, room to grow, and the search for a pattern
_STEPS_A_HEAP = 2**10  # that a search for a pattern may take, for each heap of its limit


class RisingSequence:
    """Solves heaps as far as it is asked to, until it proves a period, perhaps with a saltus."""

    always_solved = ALWAYS_SOLVED

    def __init__(self) -> None:
        self._solver = _core.splits_new()
        self._lock = threading.RLock()
        self._room: NDArray[np.uint32] = np.empty(0, np.uint32)
        self._count = self._looked = 0
        self.pattern: Pattern | None = None

    def _task(self, count: int) -> Task:
        """The core's function for the heaps below `count`."""
        raise NotImplementedError

    def _steps(self, count: int) -> int:
        """About how many steps the heaps below `count` take, by the values that they have."""
        raise NotImplementedError

    def _theorem(self, guess: Guess, values: NDArray[np.uint32]) -> Reach | None:
        raise NotImplementedError

    @property
    def proof(self) -> Proof | None:
        """The period of the values, if one with no saltus has been proved so far."""
        return _as_proof(self.pattern)

    def at(self, heap: int) -> int:
        """The value of one heap."""
        with self._lock:
            if not self.pattern and heap >= self._count:
                self._extend(heap, None if heap <= self.always_solved else ALWAYS_SOLVED)
            if pattern := self.pattern:
                periods, like = pattern.fold(heap)
                return int(self._room[like]) + periods * pattern.saltus
            if heap >= self._count:
                raise LimitError(
                    f"a heap of {show(heap)} is past the {self.always_solved:,} that are always "
                    f"solved, and the {self._count:,} solved so far prove no period; look further "
                    "with arithmetic_period(limit=...), or ask for a table"
                )
            return int(self._room[heap])

    def read(self, heaps: range) -> NDArray[np.int32]:
        """The values of ascending heaps."""
        with self._lock:
            if not self.pattern and self._count <= heaps[-1] < _MAX_HEAPS:
                self._extend(heaps[-1], None)
            self.at(heaps[-1])
            pattern, values = self.pattern, self._room
        if not pattern:
            return values[as_slice(heaps)].astype(np.int32)
        out = np.empty(len(heaps), np.int32)
        for start in range(0, len(heaps), _STRETCH):
            periods, like = pattern.fold_all(heaps[start : start + _STRETCH])
            part = values[like] + np.minimum(periods, INT32_LIMIT) * pattern.saltus
            if part.max() >= INT32_LIMIT:
                raise past_int32("these values")
            out[start : start + _STRETCH] = part
        return out

    def prefix(self, heap: int) -> Prefix:
        """Enough values to give that of every heap up to this one."""
        self.read(range(heap, heap + 1))
        proof = self.proof
        count, period = (proof.end, proof.period) if proof else (heap + 1, 0)
        require_bytes("the table", 4 * count)
        return Prefix(self.read(range(count)), period)

    def heaps_worth(self, value: int) -> list[int]:
        """Every heap that has the value, descending, once a saltus is proved."""
        pattern = self.pattern
        assert pattern is not None
        first = self._room[: pattern.end]
        heaps = np.flatnonzero(first[: pattern.preperiod] == min(value, INT32_LIMIT)).tolist()
        alike = first[pattern.preperiod :] % pattern.saltus == value % pattern.saltus
        for heap in (np.flatnonzero(alike) + pattern.preperiod).tolist():
            if (rise := value - int(first[heap])) >= 0:
                heaps.append(heap + rise // pattern.saltus * pattern.period)
        return sorted(heaps, reverse=True)

    def find_pattern(self, limit: int) -> Pattern | None:
        """The pattern, if the heaps up to `limit` prove it within the steps that `limit` allows."""
        with self._lock:
            self._extend(limit, max(limit, ALWAYS_SOLVED))
            self._look(min(self._count, limit + 1))
            return self.pattern if self.pattern and self.pattern.through <= limit else None

    def prove(self, limit: int, *, outcomes: bool) -> Proof | None:
        """The period of the values, or of who wins, if the heaps up to `limit` prove one."""
        pattern = self.find_pattern(limit)
        if not (pattern and outcomes):
            return _as_proof(pattern)
        # With a saltus, no heap past the first period has value 0.
        lost = self.read(range(pattern.end + 2 * pattern.period)) == 0
        found = repeat_in(lost, pattern.period)
        return found and Proof(found.preperiod, found.period, pattern.through)

    def state(self) -> State:
        """The values so far, as narrow as they allow."""
        with self._lock:
            values = self._room[: self._count]
            return {"heaps": values.astype(np.min_scalar_type(values.max(initial=0)))}

    def restore(self, state: State) -> None:
        """Take the values of a `state`, in a new sequence. A period is proved again when needed."""
        values = saved_array(state, "heaps", np.unsignedinteger)
        if values.max(initial=0) >= INT32_LIMIT:
            raise ValueError("the saved work is malformed: a value is too large")
        with self._lock:
            self._room, self._count = values.astype(np.uint32), len(values)

    def _solve(self, count: int) -> None:
        """Make the core hold the heaps below `count`, whatever has been restored."""
        if count > _MAX_HEAPS:
            raise too_big(_WHAT)
        if count > len(self._room):
            require_bytes(_WHAT, _BYTES_A_HEAP * count)
            room = max(count, min(next_look(len(self._room)), _MAX_HEAPS))
            self._room = np.pad(self._room, (0, room - len(self._room)))
        self._count = max(self._count, run(self._task(count), _WHAT, count))

    def _extend(self, heap: int, patience: int | None) -> None:
        """Solve through `heap` or prove the pattern, within steps for `patience` heaps if given."""
        with Progress(_WHAT, heap + 1) as progress:
            while not self.pattern and self._looked <= heap:
                if patience and self._steps(self._looked) > _STEPS_A_HEAP * patience:
                    return
                due = next_look(self._looked)
                if self._count < min(due, heap + 1):
                    self._solve(min(due, heap + 1))
                if due > heap + 1:
                    return
                self._look(due)
                self._looked = due
                progress.update(due)

    def _look(self, count: int) -> None:
        values = self._room[:count]
        found = None if self.pattern else repeat_in(np.diff(values), (count - 1) // 2)
        if found:
            start, period, _ = found
            guess = Guess(start, period, int(values[start + period]) - int(values[start]))
            if guess.saltus >= 0:
                self.pattern = proved(guess, partial(self._theorem, values=values), count)


def _as_proof(pattern: Pattern | None) -> Proof | None:
    if pattern is None or pattern.saltus:
        return None
    return Proof(pattern.preperiod, pattern.period, pattern.through)


class AllButSequence(RisingSequence):
    """The values of a game that bars some takes. `largest` is None if those never end."""

    def __init__(self, barred: Callable[[int], HeapRule], largest: int | None) -> None:
        super().__init__()
        self._barred, self.largest = barred, largest

    def _task(self, count: int) -> Task:
        return partial(_core.all_but_advance, self._solver, self._barred(count), self._room, count)

    def _steps(self, count: int) -> int:
        return count * (200 + 4 * min(count, len(self._barred(count).digits)))

    def _theorem(self, guess: Guess, values: NDArray[np.uint32]) -> Reach | None:
        if self.largest is None:
            return None
        span = 2 * self.largest
        return Reach(max(guess.preperiod, span + 2) + guess.period + span - 1, guess.period)


class CodeSequence(RisingSequence):
    """The values of a code. `periodic` is its theorem for periods with no saltus."""

    def __init__(self, code: Code, periodic: Callable[[Guess, int], Reach | None]) -> None:
        super().__init__()
        self._code, self._periodic, self.rising = code, periodic, SaltusTheorem(code)
        ways = code.table
        # About the steps that one heap takes for each smaller one, and for each word of its set.
        unequal = np.flatnonzero((ways[:, 2:] & _core.MIXED).any(axis=0))
        distinct = np.flatnonzero(
            (ways[:, 2:] & ~np.uint8(_core.EQUAL) == _core.DISTINCT).any(axis=0)
        )
        self._splits = bool(len(unequal) or len(distinct))
        self._layers = sum(1 / (layer + 2) for layer in range(1, unequal.max(initial=-1) + 1))
        self._layers += ways[:, -1].any() / 2 + 8 * (distinct.max(initial=-1) + 1)
        if self._splits:
            self.always_solved = 2**15

    def _task(self, count: int) -> Task:
        return partial(_core.splits_advance, self._solver, self._code, self._room, count)

    def _steps(self, count: int) -> int:
        words = 1 + int(self._room[:count].max(initial=0)) // 64
        splitting = count * (1 + self._layers * words) / 2 if self._splits else 0
        return int(count * (splitting + words * len(self._code.ways)))

    def _theorem(self, guess: Guess, values: NDArray[np.uint32]) -> Reach | None:
        if guess.saltus:
            return self.rising(guess, values)
        return self._periodic(guess, int(values.max()).bit_length())

    def moves_worth(self, heap: int, value: int) -> Iterator[tuple[int, ...]]:
        """What each move of a heap leaves, of those that leave the value, in the core's order."""
        walk = bytearray(_core.WALK_BYTES)
        while True:
            with self._lock:
                self._solve(heap + 1)
                known = self._solver, self._code, self._room
                parts = run(partial(_core.code_next_worth, *known, heap, value, walk), "the moves")
            if parts is None:
                return
            yield tuple(np.frombuffer(parts, np.uint64).tolist()) or (0,)

    def choose(self, heaps: range, out: NDArray[np.int32]) -> None:
        """Fill in the choices of each heap, for a table of moves."""
        with self._lock:
            self._solve(heaps[-1] + 1)
            known, (_, slots, parts) = (self._solver, self._code, self._room), out.shape
            run(partial(_core.code_choices, *known, window(heaps), slots, parts, out), "the table")
