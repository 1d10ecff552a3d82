"""Proving that a code's values rise by a saltus for ever, by the theorem of docs/mathematics.md."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._model.packed import PackedCode
from ..._model.periods import Periodicity
from .sumsets import Heaps, NoVerdictError, Sums, Sumsets, holds, least_missing

_UNEQUAL = _core.DISTINCT | _core.MIXED
_ANY = _UNEQUAL | _core.EQUAL
_MULTIPLES_TRIED = 3


class SaltusTheorem:
    """Tests guesses at one code's values, and finds the moves that a proved one promises."""

    def __init__(self, code: PackedCode) -> None:
        self._code = code
        self._failed: set[Periodicity] = set()
        self._moves: _LowerValues | None = None

    def __call__(self, guess: Periodicity, values: NDArray[np.uint32]) -> Periodicity | None:
        """What proves the guess, given the values so far: the first multiple of it that passes."""
        start, tried, splits = max(guess.preperiod, 1), 0, self._code.table[:, 2:].any()
        for doublings in range(31):
            multiple = Periodicity(
                start, guess.period << doublings, saltus=guess.saltus << doublings
            )
            # Where no move splits there is no XOR, and a level may have any height.
            height = multiple.saltus & -multiple.saltus if splits else multiple.saltus
            ceiling = height + multiple.saltus
            if tried == _MULTIPLES_TRIED or values[-guess.period :].min() < ceiling:
                break
            if values[:start].max() < height and values[: start + multiple.period].max() < ceiling:
                tried += 1
                levels = _Levels(self._code, multiple, height, values)
                if multiple not in self._failed and self._passes(levels):
                    return guess._replace(through=levels.last + guess.period, stride=levels.stride)
                self._failed.add(multiple)
        return None

    def _passes(self, levels: "_Levels") -> bool:
        try:
            if not _own_value_is_missed(levels):
                return False
            self._moves = _LowerValues(levels)
            return self._moves.are_reached()
        except NoVerdictError:
            return False

    def move(self, heap: int, value: int) -> tuple[int, ...]:
        """Once a guess is proved: what a move leaves of a large heap, to leave a lower value."""
        assert self._moves is not None
        return self._moves.move(heap, value)


class _Levels:
    """A guess's heaps from level 0 through level `rounds`, after which those from 1 repeat."""

    def __init__(
        self, code: PackedCode, guess: Periodicity, height: int, values: NDArray[np.uint32]
    ) -> None:
        self.ways, self.repeating = code.table, code.repeating
        self.period, self.height, self.rounds = guess.period, height, guess.saltus // height
        self.stride = math.lcm(2 * guess.period, code.repeating or 1)
        self.last = int(np.flatnonzero(values < height + guess.saltus)[-1])
        self.level, self.low = np.divmod(values[: self.last + 1].astype(np.int64), height)
        self.top = int(np.flatnonzero(self.ways.any(axis=0))[-1])  # the last column in use
        self.is_open = self.top + 1 == code.columns

    def heaps(self, level: int) -> Heaps:
        sizes = np.flatnonzero(self.level[1:] == level) + 1
        return Heaps(sizes.astype(np.uint32), self.low[sizes].astype(np.uint32))

    def allowing(self, parts: int, needed: int | None = None) -> NDArray[np.bool_]:
        """The takes that may leave so many parts in all the `needed` ways, or else in some way."""
        ways = self.ways[:, min(parts, self.top)]
        return np.asarray(ways > 0 if needed is None else ways & needed == needed)


# ---- No move keeps the value ----


class _Kind(NamedTuple):
    """What is kept of some parts besides their sum, once they are lowered by whole periods."""

    level: int  # the sum of their levels
    high: int  # how many are above level 0, with 2 for any more


def _own_value_is_missed(levels: _Levels) -> bool:
    period = levels.period
    # A row is a size plus `margin`, since lowering parts may take their total below 0.
    margin = levels.top * period
    sets = Sumsets(2 * margin + levels.last + period + 1, levels.height, 8 * levels.rounds + 8)
    heaps = np.flatnonzero((levels.level >= 1) & (levels.level <= levels.rounds))
    for parts, kinds in _splits(levels, sets, margin):
        for kind, sums in kinds.items() if levels.allowing(parts).any() else ():
            head, tail = sets.after_takes(sums, levels.allowing(parts), levels.repeating)
            reached = head | tail
            for periods in range(sets.rows // period + 1 if kind.high else 0):
                # The parts' levels pass their XOR by twice what they share: nothing, if just one.
                excess = kind.level + periods * levels.rounds - levels.level[heaps]
                fits = excess == 0 if kind.high == 1 else (excess >= 0) & (excess % 2 == 0)
                rows = heaps + margin - periods * period
                if np.any(fits & holds(reached, rows, levels.low[heaps])):
                    return False
    return True


def _splits(levels: _Levels, sets: Sumsets, margin: int) -> Iterator[tuple[int, dict[_Kind, Sums]]]:
    """Each number of parts, with all such sums of heaps, until more parts would add none."""
    every = [levels.heaps(level) for level in range(levels.rounds + 1)]
    # With no end to the parts, a sum that has passed the last row must not be able to come back.
    if levels.is_open and any(
        np.any(heaps.sizes.astype(np.int64) * levels.rounds < level * levels.period)
        for level, heaps in enumerate(every)
    ):
        raise NoVerdictError
    kinds, parts = {_Kind(0, 0): sets.single(margin, 0)}, 0
    seen: dict[_Kind, Sums] = defaultdict(sets.empty)
    while kinds and (parts < levels.top or levels.is_open):
        more: dict[_Kind, Sums] = defaultdict(sets.empty)
        for kind, sums in kinds.items():
            lowered = np.pad(sums[levels.period :], [(0, levels.period), (0, 0)])
            for level, heaps in enumerate(every):
                total, high = kind.level + level, min(2, kind.high + (level > 0))
                if total <= levels.rounds:
                    more[_Kind(total, high)] |= sets.plus(sums, heaps)
                else:
                    more[_Kind(total - levels.rounds, high)] |= sets.plus(lowered, heaps)
        kinds, parts = more, parts + 1
        if parts >= levels.top:
            kinds = {kind: new for kind, sums in more.items() if (new := sums & ~seen[kind]).any()}
            for kind, sums in kinds.items():
                seen[kind] |= sums
        yield parts, kinds


# ---- Every lower value is reached ----


class _Shape(NamedTuple):
    """Moves that leave some heaps of level 0, and perhaps a pair of one level, beside any lead."""

    lows: int
    paired: bool
    takes: NDArray[np.bool_]


class _LowerValues:
    """The moves of the theorem's shapes. A lead is one heap at the level of the value wanted."""

    def __init__(self, levels: _Levels) -> None:
        self._levels = levels
        self._most = most = levels.top + 2 * levels.is_open
        rows = (most + 1) * levels.last + len(levels.ways) + 2 * levels.stride
        self._sets = sets = Sumsets(rows, levels.height, 2 * most + 10)
        # By whether they have a pair, and then by their number of heaps of level 0.
        self._sums = [[sets.single(0, 0)], [sets.empty()]]
        for heaps in map(levels.heaps, range(1, levels.rounds + 1) if most > 1 else ()):
            self._sums[1][0] |= sets.plus(sets.plus(sets.single(0, 0), heaps), heaps)
        self._sums[1][0] = sets.repeated(self._sums[1][0], 2 * levels.period)
        for paired, sums in enumerate(self._sums):
            for _ in range(most - 2 * paired):
                sums.append(sets.plus(sums[-1], levels.heaps(0)))

    def _shapes(self, lead: bool) -> Iterator[_Shape]:
        for parts in range(lead, self._most + 1):
            for paired in (False, True):
                if (lows := parts - lead - 2 * paired) >= 0:
                    # Heaps of level 0 beside others are sure not to be all equal.
                    needed = _UNEQUAL if 0 < lows < parts else _ANY
                    yield _Shape(lows, paired, self._levels.allowing(parts, needed))

    def are_reached(self) -> bool:
        """Whether each heap reaches every value below its own by one of these moves."""
        levels, sets = self._levels, self._sets
        for lead in (False, True):
            bounded, endless = sets.empty(), sets.empty()
            for lows, paired, takes in self._shapes(lead):
                # Taking a whole heap leaves the value of no heap, which in misère play is 1.
                is_nothing = not (lead or paired or lows)
                sums = (
                    sets.single(0, int(levels.low[0])) if is_nothing else self._sums[paired][lows]
                )
                head, tail = sets.after_takes(sums, takes, levels.repeating)
                endless |= tail
                (endless if paired else bounded)[...] |= head
            if not all(
                self._covers(level, bounded, endless)
                for level in (range(1, levels.rounds + 1) if lead else [0])
            ):
                return False
        return True

    def _covers(self, level: int, bounded: Sums, endless: Sums) -> bool:
        """Whether each heap reaches the values of this level that are below its own."""
        levels, sets = self._levels, self._sets
        if level:
            bounded, endless = (sets.plus(sums, levels.heaps(level)) for sums in (bounded, endless))
        # The last stretch stands for all that follow, so only moves that go on repeating count.
        bounded[-levels.stride :] = 0
        wanted = np.full(sets.rows, levels.height)
        own = np.where(levels.level == level, levels.low, levels.height)
        wanted[: levels.last + 1] = np.where(levels.level < max(level, 1), 0, own)
        return bool(np.all(least_missing(bounded | endless) >= wanted))

    def move(self, heap: int, value: int) -> tuple[int, ...]:
        """One of these moves, in normal play."""
        levels = self._levels
        level, low = divmod(value, levels.height)
        periods = max(0, level - 1) // levels.rounds
        size, raised = heap - periods * levels.period, periods * levels.period
        extra = max(0, (size - self._sets.rows) // levels.stride + 1) * levels.stride
        no_lead = Heaps(np.zeros(1, np.uint32), np.zeros(1, np.uint32))
        leads = levels.heaps(level - periods * levels.rounds) if level else no_lead
        head = len(levels.ways) - levels.repeating
        for shape in self._shapes(level > 0):
            takes = np.flatnonzero(shape.takes).tolist()
            again = [
                range(take, size - extra + 1, levels.repeating) for take in takes if take >= head
            ]
            once = [take for take in takes if take < head and (shape.paired or not extra)]
            for take in [*once, *(take for every in again for take in every)]:
                sums = self._sums[shape.paired][shape.lows]
                if found := _step_back(sums, leads, size - extra - take, low):
                    others = self._others(shape, found.rest, found.low, extra)
                    parts = filter(None, [found.size + raised, *others])
                    return tuple(sorted(parts, reverse=True)) or (0,)
        raise AssertionError("the proof promised a move")

    def _others(self, shape: _Shape, size: int, low: int, extra: int) -> list[int]:
        """Heaps of the shape with this sum. A pair shares `extra` tokens more."""
        levels, parts = self._levels, []
        for sums in reversed(self._sums[shape.paired][: shape.lows]):
            found = _step_back(sums, levels.heaps(0), size, low)
            assert found is not None
            parts.append(found.size)
            size, low = found.rest, found.low
        for heaps in map(levels.heaps, range(1, levels.rounds + 1) if shape.paired else ()):
            for first, first_low in zip(heaps.sizes.tolist(), heaps.lows.tolist(), strict=True):
                spare = size - first - heaps.sizes.astype(np.int64)
                fits = (spare >= 0) & (spare % (2 * levels.period) == 0)
                for second in heaps.sizes[fits & (heaps.lows == low ^ first_low)].tolist():
                    rise = (size + extra - first - second) // 2
                    return [*parts, first + rise, second + rise]
        return parts


class _Step(NamedTuple):
    """One heap of a sum, and the sum of the others."""

    size: int
    rest: int
    low: int


def _step_back(sums: Sums, heaps: Heaps, size: int, low: int) -> _Step | None:
    """One of the heaps that makes this sum with a member of `sums`."""
    rests, lows = size - heaps.sizes.astype(np.int64), low ^ heaps.lows.astype(np.int64)
    for index in np.flatnonzero(holds(sums, rests, lows))[:1]:
        return _Step(int(heaps.sizes[index]), int(rests[index]), int(lows[index]))
    return None
